package encode

import "github.com/tdgen/tdgen/runtime/target"

// Longest bounds the bytes of an instruction that has bits, whatever its operands, its reach and the features.
func Longest(d *target.Description, opcode target.Opcode) (most int) {
	tables := &d.Encodings
	plan := tables.Insts[opcode]
	variants := 1
	for i := 0; plan.Varies>>i != 0; i++ {
		variants *= choices(d, &d.Insts[opcode].Operands[i])
	}
	for _, start := range tables.Starts[plan.First:][:variants] {
		most = max(most, longestLines(tables, start))
	}
	return most
}

// longestLines adds up the longest way of each line of a sequence, or gives that of a list of cases.
func longestLines(tables *target.Encodings, at uint32) (total int) {
	if at == 0 {
		return 0
	}
	for most := 0; ; at++ {
		s := &tables.Plan.Steps[at]
		most = max(most, longestStep(tables, s))
		if s.Next != target.AnotherWay {
			total += most
			most = 0
		}
		if s.Next == target.Done {
			return total
		}
	}
}

func longestStep(tables *target.Encodings, s *target.Step) int {
	bytes := longestLines(tables, s.Lines)
	if s.Form == 0 {
		return bytes
	}
	form := &tables.Forms[s.Form]
	for _, parts := range [...][]target.PartID{form.Head, form.Parts} {
		for _, id := range parts {
			bytes += int(tables.Parts[id].Bytes)
		}
	}
	for _, arg := range tables.Plan.Args[s.First:][:s.Count] {
		if arg.Source == target.FromCases {
			bytes += longestLines(tables, arg.Index)
		}
	}
	return bytes
}
