package encode

import (
	"slices"
	"strings"

	"github.com/tdgen/tdgen/runtime/target"
)

// This file matches one line against the text of one form. It backtracks: each function calls
// its last argument once for every way in which it can read what is at a place in the line.

// way is one reading of a line or of an operand, as a tree. It becomes a target.Step.
type way struct {
	form  target.FormID
	label uint8
	args  []arg
	lines [][]way
}

// arg is one reading of an operand.
type arg struct {
	target.Arg
	cases   *choice
	text    string // as it was written
	written int64  // the value of a number
}

// choice holds the cases that take the same text.
type choice struct {
	ways   []way
	length int
	start  uint32 // among the steps, once it is there
}

// scan is the matching of a line.
type scan struct {
	*matcher
	text string
	// stop is the furthest place at which a form failed, and wanted is what it needed there.
	stop   int
	wanted expectation
}

// expectation is an operand's kind, or else some text.
type expectation struct {
	kind *target.Kind
	text string
}

func (s *scan) fail(at int, wanted expectation) {
	if at > s.stop {
		s.stop, s.wanted = at, wanted
	}
}

// isWordy reports whether a character can be part of a name or a number. Those of holes are.
func isWordy(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '.' || c >= 0x80 || c <= uniqueMark
}

// FirstWord returns the word that a text starts with, which may be empty.
func FirstWord(text string) string {
	for i := range len(text) {
		if !isWordy(text[i]) {
			return text[:i]
		}
	}
	return text
}

func (s *scan) skipSpaces(at int) int {
	for at < len(s.text) && (s.text[at] == ' ' || s.text[at] == '\t') {
		at++
	}
	return at
}

// char matches a character of a form's text, and returns the place after it, or -1.
func (s *scan) char(c byte, at int) int {
	if c == ' ' {
		if 0 < at && at < len(s.text) && isWordy(s.text[at-1]) && isWordy(s.text[at]) {
			return -1
		}
		return s.skipSpaces(at)
	}
	wordy := isWordy(c)
	if !wordy {
		at = s.skipSpaces(at)
	}
	switch {
	case at == len(s.text) || s.text[at] != c:
		return -1
	case wordy:
		return at + 1
	}
	return s.skipSpaces(at + 1)
}

// literal is char for a text without operands.
func (s *scan) literal(text string, at int) int {
	for i := 0; i < len(text) && at >= 0; i++ {
		at = s.char(text[i], at)
	}
	return at
}

// pattern matches the rest of a form's text. The args that found gets are its own only for the call.
func (s *scan) pattern(form *target.Form, rest string, at int, args []arg, found func(end int, args []arg)) {
	for ; rest != ""; rest = rest[1:] {
		if rest[0] == '$' {
			if rest = rest[1:]; rest[0] != '$' {
				s.operandOf(form, rest, at, args, found)
				return
			}
		}
		next := s.char(rest[0], at)
		if next < 0 {
			s.literalRegister(form, rest, s.skipSpaces(at), args, found)
			return
		}
		at = next
	}
	found(at, args)
}

// operandOf matches the operand whose letter the rest starts with, and then what follows it.
func (s *scan) operandOf(form *target.Form, rest string, at int, args []arg, found func(int, []arg)) {
	slot := rest[0] - 'a'
	earlier := slices.IndexFunc(args, func(a arg) bool { return a.Slot == slot })
	var few [2]reading
	for _, r := range s.operand(few[:0], form.Operands[slot], at) {
		r.Slot, r.Tied, r.text = slot, earlier >= 0, s.text[at:r.end]
		if r.Tied && r.Source == target.FromValue && args[earlier].Source == target.FromValue && r.Value != args[earlier].Value {
			s.fail(at, expectation{text: args[earlier].text})
			continue
		}
		s.pattern(form, rest[1:], r.end, append(args, r.arg), found)
	}
}

// literalRegister matches a hole against a register that the rest of the form's text spells out.
func (s *scan) literalRegister(form *target.Form, rest string, at int, args []arg, found func(int, []arg)) {
	s.fail(at, expectation{text: rest[:max(1, len(FirstWord(rest)))]})
	h := s.holeAt(s.text, at)
	if h == nil || h.names == nil || rest[0] == ',' {
		return
	}
	for reg, name := range h.names.byReg {
		after, ok := strings.CutPrefix(rest, name)
		if ok && name != "" && FirstWord(after) == "" {
			test := target.Arg{Source: target.FromRegister, Slot: target.MaxFormOperands, Operand: h.operand, Index: s.onlyRegister(h.names, reg)}
			s.pattern(form, after, at+holeBytes, append(args, arg{Arg: test}), found)
		}
	}
}

// reading is an operand and where it ends.
type reading struct {
	arg
	end int
}

// operand appends the readings of an operand of a kind.
func (s *scan) operand(out []reading, id target.KindID, at int) []reading {
	kind := &s.tables.Kinds[id]
	switch {
	case kind.Cases != nil:
		for _, c := range s.choices(id, at) {
			out = append(out, reading{arg{Arg: target.Arg{Source: target.FromCases}, cases: c}, at + c.length})
		}
	case kind.Names != nil:
		out = s.names(out, id, at)
	default:
		out = s.number(out, kind, at)
	}
	if len(out) == 0 {
		s.fail(s.skipSpaces(at), expectation{kind: kind})
	}
	return out
}

// choiceKey is all that the readings of a choice depend on.
type choiceKey struct {
	kind      target.KindID
	afterWord bool
	rest      string
}

// choices returns the cases that match, grouped by their length.
func (s *scan) choices(id target.KindID, at int) []*choice {
	key := choiceKey{id, at > 0 && isWordy(s.text[at-1]), s.text[at:]}
	if known, ok := s.knownChoices[key]; ok {
		return known
	}
	var all []*choice
	for _, caseID := range s.tables.Kinds[id].Cases {
		form := &s.tables.Forms[caseID]
		s.pattern(form, form.Text, at, nil, func(end int, args []arg) {
			i := slices.IndexFunc(all, func(c *choice) bool { return c.length == end-at })
			if i < 0 {
				i, all = len(all), append(all, &choice{length: end - at})
			}
			all[i].ways = append(all[i].ways, way{form: caseID, args: slices.Clone(args)})
		})
	}
	if s.knownChoices != nil {
		s.knownChoices[key] = all
	}
	return all
}

func (s *scan) names(out []reading, id target.KindID, at int) []reading {
	kind := &s.tables.Kinds[id]
	add := func(name, end int) {
		out = append(out, reading{arg{Arg: target.Arg{Value: kind.Numbers[name]}}, end})
	}
	if h := s.holeAt(s.text, at); h != nil && h.names != nil {
		if table, ok := s.numbersOf(h.names, id); ok {
			out = append(out, reading{arg{Arg: target.Arg{Source: target.FromRegister, Operand: h.operand, Index: table}}, at + holeBytes})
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
	sorted := kind.Sorted
	for end := at + 1; end <= len(s.text); end++ {
		prefix := s.text[at:end]
		sorted = fromName(kind, sorted, prefix)
		if len(sorted) == 0 || !strings.HasPrefix(kind.Names[sorted[0]], prefix) {
			break
		}
		if kind.Names[sorted[0]] == prefix {
			add(int(sorted[0]), end)
		}
	}
	return out
}

// fromName drops from the sorted places of a kind's names those that come before a name.
func fromName(kind *target.Kind, sorted []uint16, name string) []uint16 {
	at, _ := slices.BinarySearchFunc(sorted, name, func(i uint16, name string) int { return strings.Compare(kind.Names[i], name) })
	return sorted[at:]
}

func (s *scan) number(out []reading, kind *target.Kind, at int) []reading {
	if r, ok := s.writtenNumber(kind, at); ok {
		out = append(out, r)
	}
	if kind.Is(target.Optional) {
		if zero, ok := numberOf(kind, 0); ok {
			out = append(out, reading{arg{Arg: target.Arg{Value: int64(zero)}}, at})
		}
	}
	return out
}

func (s *scan) writtenNumber(kind *target.Kind, at int) (r reading, ok bool) {
	start := s.literal(kind.Before, at)
	if start < 0 {
		return r, false
	}
	value, length := s.expression(s.text[start:])
	if r.end = s.literal(kind.After, start+length); length == 0 || r.end < 0 {
		return r, false
	}
	if rest := s.text[s.skipSpaces(r.end):]; kind.Before == "" && kind.After != "" && rest != "" && (rest[0] == '+' || rest[0] == '-') {
		if more, n := s.expression(rest); n > 0 && more.source == target.FromValue {
			value.offset += more.offset
			r.end = len(s.text) - len(rest) + n
		}
	}
	r.Arg = target.Arg{Source: value.source, Operand: value.operand, Index: value.index, Value: value.offset}
	switch {
	case value.symbolic:
		// Where a number could stand, the name of a register is a slip and no symbol.
		isRegister := !kind.Is(target.OnlySymbols) && s.isRegister(strings.TrimSpace(s.text[start:start+length]))
		s.sawSymbol = true
		return r, kind.Fixup != 0 && !isRegister
	case kind.Is(target.OnlySymbols):
		return r, false
	case value.source != target.FromValue:
		return r, true
	}
	number, ok := numberOf(kind, value.offset)
	r.Value, r.written = int64(number), value.offset
	return r, ok
}
