package encode

import (
	"slices"
	"strings"

	"github.com/tdgen/tdgen/runtime/target"
)

// This file matches one line against the text of one form. It backtracks: each function calls
// its last argument once for every way in which it can read what is at a place in the line.

// scan is the matching of a line.
type scan struct {
	*matcher
	text           string
	serial         uint64
	lastExpression knownExpression
	// explains is set where the scan is to say why a line has no reading.
	explains bool
	// stop is the furthest place at which a form failed, and wanted is what it needed there.
	stop   int
	wanted expectation
}

func (m *matcher) scanOf(text string) scan {
	m.scans++
	return scan{matcher: m, text: text, serial: m.scans, lastExpression: knownExpression{at: -1}}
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

// match matches a form's text. The args that found gets are its own only for the call.
func (s *scan) match(form *target.Form, at int, found func(end int, args []arg)) {
	if s.depth == len(s.partialArgs) {
		s.partialArgs = append(s.partialArgs, make([]arg, 0, slots))
	}
	s.depth++
	s.pattern(form, form.Text, at, s.partialArgs[s.depth-1], found)
	s.depth--
}

// pattern matches the rest of a form's text.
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
	readings := s.operand(form.Operands[slot], at)
	if len(readings) == 0 {
		return
	}
	earlier := slices.IndexFunc(args, func(a arg) bool { return a.slot == slot })
	for _, r := range readings {
		r.slot, r.tied, r.text = slot, earlier >= 0, s.text[at:r.end]
		if r.tied && r.source == fromValue && args[earlier].source == fromValue && r.value != args[earlier].value {
			s.fail(at, expectation{text: args[earlier].text})
			continue
		}
		s.pattern(form, rest[1:], r.end, append(args, r.arg), found)
	}
}

// literalRegister matches a hole against a register that the rest of the form's text spells out.
func (s *scan) literalRegister(form *target.Form, rest string, at int, args []arg, found func(int, []arg)) {
	if s.explains {
		s.fail(at, expectation{text: rest[:max(1, len(FirstWord(rest)))]})
	}
	h := s.holeAt(s.text, at)
	if h == nil || h.names == nil || rest[0] == ',' {
		return
	}
	for reg, name := range h.names.byReg {
		after, ok := strings.CutPrefix(rest, name)
		if ok && name != "" && FirstWord(after) == "" {
			test := binding{source: fromRegister, slot: target.MaxFormOperands, operand: h.operand, index: s.onlyRegister(h.names, reg)}
			s.pattern(form, after, at+holeBytes, append(args, arg{binding: test}), found)
		}
	}
}
