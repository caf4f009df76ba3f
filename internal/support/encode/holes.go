package encode

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/runtime/target"
)

// In the text that is matched, holeMark and two more bytes stand for a hole, and uniqueMark for
// the suffix that makes a label unique.
const (
	holeMark   = 0
	uniqueMark = 1
	holeBytes  = 3
)

// hole is an operand whose value comes later. It also serves for the value of an expression.
type hole struct {
	source   source // of its number or symbol; fromRegister if it has none
	operand  uint8
	symbolic bool
	index    uint32
	offset   int64
	names    *registerNames // if it may be a register
}

// registerNames spells the registers of a hole.
type registerNames struct {
	byReg  []string
	tables map[target.KindID]int // among the matcher's, or -1 if the kind has none of the names
}

// mark returns the text that stands for a hole.
func (m *matcher) mark(h hole) string {
	n := slices.Index(m.holes, h)
	if n < 0 {
		n, m.holes = len(m.holes), append(m.holes, h)
	}
	return string([]byte{holeMark, 0x80 | byte(n>>7), 0x80 | byte(n)})
}

func (m *matcher) holeAt(text string, at int) *hole {
	if at+holeBytes > len(text) || text[at] != holeMark {
		return nil
	}
	return &m.holes[int(text[at+1]&0x7f)<<7|int(text[at+2]&0x7f)]
}

// numbersOf returns the table that gives a hole's registers the numbers of their names in a kind.
func (m *matcher) numbersOf(names *registerNames, id target.KindID) (uint32, bool) {
	at, known := names.tables[id]
	if !known {
		kind := &m.tables.Kinds[id]
		at = -1
		table := slices.Repeat([]int32{-1}, len(names.byReg))
		for reg, name := range names.byReg {
			if place, ok := m.indexOf(id).places[name]; ok && name != "" {
				table[reg] = int32(kind.Numbers[place])
			}
		}
		if slices.Max(table) >= 0 {
			at = int(m.keepNumbers(table))
		}
		names.tables[id] = at
	}
	return uint32(at), at >= 0
}

// onlyRegister returns a table that takes just one of a hole's registers.
func (m *matcher) onlyRegister(names *registerNames, reg int) uint32 {
	table := slices.Repeat([]int32{-1}, len(names.byReg))
	table[reg] = 0
	return m.keepNumbers(table)
}

func (m *matcher) keepNumbers(table []int32) uint32 {
	key := make([]byte, 0, 4*len(table))
	for _, n := range table {
		key = binary.LittleEndian.AppendUint32(key, uint32(n))
	}
	at, ok := m.knownNumbers[string(key)]
	if !ok {
		at = uint32(len(m.registerNumbers))
		m.knownNumbers[string(key)] = at
		m.registerNumbers = append(m.registerNumbers, table)
	}
	return at
}

// expression returns the value and the length of the expression that a text starts with, or no length.
func (m *matcher) expression(text string) (hole, int) {
	if m.expressions == nil || m.holeAt(text, 0) != nil {
		return m.sum(text)
	}
	text, _, _ = strings.Cut(text, string(rune(holeMark)))
	value, length := m.expressions(text)
	if value.Kind == Constant {
		return hole{offset: value.Offset}, length
	}
	return hole{source: fromSymbol, symbolic: true, index: uint32(value.Symbol), offset: value.Offset}, length
}

// sum reads what a description's own texts may hold: numbers, and at most one hole or name, added up.
func (m *matcher) sum(text string) (total hole, length int) {
	for {
		rest := strings.TrimLeft(text[length:], " ")
		negative := strings.HasPrefix(rest, "-")
		if negative || strings.HasPrefix(rest, "+") {
			rest = strings.TrimLeft(rest[1:], " ")
		} else if length > 0 {
			return total, length
		}
		word := FirstWord(rest)
		term, ok := m.term(word)
		switch {
		case !ok || term.source != fromValue && (negative || total.source != fromValue):
			return total, length
		case term.source != fromValue:
			term.offset += total.offset
			total = term
		case negative:
			total.offset -= term.offset
		default:
			total.offset += term.offset
		}
		length = len(text) - len(rest) + len(word)
	}
}

func (m *matcher) term(word string) (hole, bool) {
	if h := m.holeAt(word, 0); h != nil {
		return *h, len(word) == holeBytes && h.source != fromRegister
	}
	if word == "" || word == "." || strings.ContainsAny(word, "\x00\x01") {
		return hole{}, false
	}
	if '0' <= word[0] && word[0] <= '9' {
		n, err := strconv.ParseUint(word, 0, 64)
		return hole{offset: int64(n)}, err == nil
	}
	if m.expressions != nil {
		return hole{}, false
	}
	at := slices.Index(m.words, word)
	if at < 0 {
		at, m.words = len(m.words), append(m.words, word)
	}
	return hole{source: fromExternal, symbolic: true, index: uint32(at)}, true
}

func (m *matcher) isRegister(name string) bool {
	if m.registers == nil {
		m.registers = map[string]bool{}
		for _, class := range m.description.Classes {
			for _, name := range class.Names {
				m.registers[name] = true
			}
		}
	}
	return m.registers[name]
}
