package encode

import (
	"encoding/binary"
	"slices"

	"github.com/tdgen/tdgen/runtime/target"
)

// planWriter lays trees of ways out as a plan.
type planWriter struct {
	plan *target.Plan
	// If these are set, equal runs are written once, and each arg goes through adapt first.
	knownSteps, knownArgs map[string]uint32
	adapt                 func(*arg) target.Arg
}

// clearPlan leaves only the unused first step.
func clearPlan(plan *target.Plan) {
	plan.Steps = append(plan.Steps[:0], target.Step{})
	plan.Args = plan.Args[:0]
}

// sequence writes lines, and returns their first step.
func (w *planWriter) sequence(lines [][]way) uint32 {
	var few [8]target.Step
	steps := few[:0]
	for _, ways := range lines {
		for i := range ways {
			steps = append(steps, w.step(&ways[i]))
		}
		steps[len(steps)-1].Next = target.AnotherLine
	}
	if len(steps) == 0 {
		steps = append(steps, target.Step{})
	}
	steps[len(steps)-1].Next = target.Done
	return keepRun(&w.plan.Steps, steps, w.knownSteps, func(key []byte, s target.Step) []byte {
		key = append(key, byte(s.Form), byte(s.Form>>8), s.Label, byte(s.Next), s.Count)
		return binary.LittleEndian.AppendUint64(key, uint64(s.First)<<32|uint64(s.Lines))
	})
}

func (w *planWriter) step(from *way) target.Step {
	s := target.Step{Form: from.form, Label: from.label, Next: target.AnotherWay, Count: uint8(len(from.args))}
	if from.lines != nil {
		s.Lines = w.sequence(from.lines)
	}
	var few [8]target.Arg
	args := few[:0]
	for i := range from.args {
		a := &from.args[i]
		written := a.Arg
		if w.adapt != nil {
			written = w.adapt(a)
		}
		if written.Source == target.FromCases {
			if a.cases.start == 0 {
				a.cases.start = w.sequence([][]way{a.cases.ways})
			}
			written.Index = a.cases.start
		}
		args = append(args, written)
	}
	if len(args) > 0 {
		s.First = keepRun(&w.plan.Args, args, w.knownArgs, func(key []byte, a target.Arg) []byte {
			key = append(key, byte(a.Source), a.Slot, a.Operand)
			key = binary.LittleEndian.AppendUint32(key, a.Index)
			if a.Tied {
				key[len(key)-7] |= 0x80
			}
			return binary.LittleEndian.AppendUint64(key, uint64(a.Value))
		})
	}
	return s
}

// keepRun appends a run to a table unless known has it there already, and returns where it starts.
func keepRun[T any](table *[]T, run []T, known map[string]uint32, appendKey func([]byte, T) []byte) uint32 {
	at := uint32(len(*table))
	if known != nil {
		key := make([]byte, 0, 128)
		for _, element := range run {
			key = appendKey(key, element)
		}
		if earlier, ok := known[string(key)]; ok {
			return earlier
		}
		known[string(key)] = at
	}
	*table = append(slices.Grow(*table, len(run)), run...)
	return at
}
