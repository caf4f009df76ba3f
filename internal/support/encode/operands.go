package encode

import (
	"slices"
	"strings"

	"github.com/tdgen/tdgen/runtime/target"
)

// This file reads one operand of a line. Many forms and cases ask for the same kind at the same place,
// so the answers are kept.

// reading is an operand and where it ends.
type reading struct {
	arg
	end int
}

// knownOperand holds the readings of a kind at a place in some scan.
type knownOperand struct {
	scan     uint64
	at       int
	kind     target.KindID
	readings []reading
}

// operand returns the readings of an operand of a kind.
func (s *scan) operand(id target.KindID, at int) []reading {
	known := &s.knownOperands[uint8(int(id)+37*at)]
	if known.scan == s.serial && known.kind == id && known.at == at {
		return known.readings
	}
	var few [2]reading
	out := few[:0]
	kind := &s.tables.Kinds[id]
	switch {
	case kind.Cases != nil:
		choices := s.choices(id, at)
		for i := range choices {
			out = append(out, reading{arg{binding: binding{source: fromCases, cases: &choices[i]}}, at + choices[i].length})
		}
	case kind.Names != nil:
		out = s.names(out, id, at)
	default:
		out = s.number(out, kind, at)
	}
	if len(out) == 0 {
		s.fail(s.skipSpaces(at), expectation{kind: kind})
	}
	*known = knownOperand{s.serial, at, id, s.readings.Copy(out)}
	return known.readings
}

// kindIndex speeds the reading of a kind. It is made when that is first read.
type kindIndex struct {
	// places gives the place of each name among the kind's.
	places     map[string]uint16
	lengths    []int
	firstBytes byteSet
	// punctuation holds that of each case's text.
	punctuation []string
}

type byteSet [4]uint64

func (s *byteSet) add(b byte)      { s[b/64] |= 1 << (b % 64) }
func (s *byteSet) has(b byte) bool { return s[b/64]>>(b%64)&1 != 0 }

func (m *matcher) indexOf(id target.KindID) *kindIndex {
	if m.kinds[id] == nil {
		m.kinds[id] = newKindIndex(m.tables, &m.tables.Kinds[id])
	}
	return m.kinds[id]
}

func newKindIndex(tables *target.Encodings, kind *target.Kind) *kindIndex {
	x := &kindIndex{places: make(map[string]uint16, len(kind.Names))}
	for i, name := range slices.Backward(kind.Names) {
		x.places[name] = uint16(i)
		if name != "" {
			x.firstBytes.add(name[0])
		}
		if at, found := slices.BinarySearch(x.lengths, len(name)); !found {
			x.lengths = slices.Insert(x.lengths, at, len(name))
		}
	}
	for _, id := range kind.Cases {
		x.punctuation = append(x.punctuation, strings.Map(func(c rune) rune {
			if !strings.ContainsRune("()[]{},:", c) {
				return -1
			}
			return c
		}, tables.Forms[id].Text))
	}
	return x
}

// hasInOrder reports whether a text has some characters, with any others between them.
func hasInOrder(text, characters string) bool {
	for i := range len(characters) {
		at := strings.IndexByte(text, characters[i])
		if at < 0 {
			return false
		}
		text = text[at+1:]
	}
	return true
}

// choiceKey is all that the readings of a choice depend on.
type choiceKey struct {
	kind      target.KindID
	afterWord bool
	rest      string
}

// choices returns the cases that match, grouped by their length.
func (s *scan) choices(id target.KindID, at int) []choice {
	key := choiceKey{id, at > 0 && isWordy(s.text[at-1]), s.text[at:]}
	if known, ok := s.knownChoices[key]; ok {
		return known
	}
	// A hole may stand for a name with punctuation, and an error wants to know how far each case gets.
	triesAll := s.expressions == nil || s.explains
	punctuation := s.indexOf(id).punctuation
	var few [2]choice
	all := few[:0]
	for i, caseID := range s.tables.Kinds[id].Cases {
		if !triesAll && !hasInOrder(key.rest, punctuation[i]) {
			continue
		}
		s.match(&s.tables.Forms[caseID], at, func(end int, args []arg) {
			i := slices.IndexFunc(all, func(c choice) bool { return c.length == end-at })
			if i < 0 {
				i, all = len(all), append(all, choice{length: end - at, ways: s.ways.Take(3)[:0]})
			}
			all[i].ways = append(all[i].ways, way{form: caseID, args: s.args.Copy(args)})
		})
	}
	kept := s.choiceSlab.Copy(all)
	if s.knownChoices != nil {
		s.knownChoices[key] = kept
	}
	return kept
}

func (s *scan) names(out []reading, id target.KindID, at int) []reading {
	kind := &s.tables.Kinds[id]
	add := func(name, end int) {
		out = append(out, reading{arg{binding: binding{value: kind.Numbers[name]}}, end})
	}
	if h := s.holeAt(s.text, at); h != nil && h.names != nil {
		if table, ok := s.numbersOf(h.names, id); ok {
			out = append(out, reading{arg{binding: binding{source: fromRegister, operand: h.operand, index: table}}, at + holeBytes})
		}
	}
	if kind.Is(target.Loose) {
		for i, name := range kind.Names {
			if end := s.literal(name, at); end >= 0 {
				add(i, end)
			}
		}
		return out
	}
	x := s.indexOf(id)
	if at == len(s.text) || !x.firstBytes.has(s.text[at]) {
		return out
	}
	for _, length := range x.lengths {
		if at+length > len(s.text) {
			break
		}
		if place, ok := x.places[s.text[at:at+length]]; ok {
			add(int(place), at+length)
		}
	}
	return out
}

func (s *scan) number(out []reading, kind *target.Kind, at int) []reading {
	if r, ok := s.writtenNumber(kind, at); ok {
		out = append(out, r)
	}
	if kind.Is(target.Optional) {
		if zero, ok := numberOf(kind, 0); ok {
			out = append(out, reading{arg{binding: binding{value: int64(zero)}}, at})
		}
	}
	return out
}

func (s *scan) writtenNumber(kind *target.Kind, at int) (r reading, ok bool) {
	start := s.literal(kind.Before, at)
	if start < 0 {
		return r, false
	}
	value, length := s.expressionAt(start)
	if r.end = s.literal(kind.After, start+length); length == 0 || r.end < 0 {
		return r, false
	}
	if rest := s.text[s.skipSpaces(r.end):]; kind.Before == "" && kind.After != "" && rest != "" && (rest[0] == '+' || rest[0] == '-') {
		if more, n := s.expression(rest); n > 0 && more.source == fromValue {
			value.offset += more.offset
			r.end = len(s.text) - len(rest) + n
		}
	}
	r.binding = binding{source: value.source, operand: value.operand, index: value.index, value: value.offset}
	switch {
	case value.symbolic:
		// Where a number could stand, the name of a register is a slip and no symbol.
		isRegister := !kind.Is(target.OnlySymbols) && s.isRegister(strings.TrimSpace(s.text[start:start+length]))
		s.sawSymbol = true
		return r, kind.Fixup != 0 && !isRegister
	case kind.Is(target.OnlySymbols):
		return r, false
	case value.source != fromValue:
		return r, true
	}
	number, ok := numberOf(kind, value.offset)
	r.value, r.written = int64(number), value.offset
	return r, ok
}

// knownExpression is the one that a scan has read last.
type knownExpression struct {
	at, length int
	value      hole
}

func (s *scan) expressionAt(at int) (hole, int) {
	if known := &s.lastExpression; known.at != at {
		known.at = at
		known.value, known.length = s.expression(s.text[at:])
	}
	return s.lastExpression.value, s.lastExpression.length
}
