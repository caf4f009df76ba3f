package encode

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

// matcher finds the ways to encode lines.
type matcher struct {
	description *target.Description
	tables      *target.Encodings
	// A form is tried unless it needs one of lacked, or forbids one of features.
	features, lacked target.FeatureSet
	// expressions is nil for a description's own texts.
	expressions Expressions

	holes     []hole
	words     []string // what fromExternal counts until the program is written
	registers map[string]bool
	// These belong to the instruction at hand.
	labels    int
	expanding []target.FormID
	prefixes  int
	sawSymbol bool

	// Only a Planner has these.
	knownChoices map[choiceKey][]choice
	knownNumbers map[string]uint32
	// registerNumbers holds tables that give each register its number in some kind of operand, or -1.
	registerNumbers [][]int32

	kinds         []*kindIndex
	scans         uint64 // how many there have been
	knownOperands [256]knownOperand
	// partialArgs has room for the args of each text that is being matched, and depth counts those.
	partialArgs [][]arg
	depth       int
	readings    grow.Slab[reading]
	trees
}

func newMatcher(d *target.Description) matcher {
	return matcher{description: d, tables: &d.Encodings, kinds: make([]*kindIndex, len(d.Encodings.Kinds))}
}

const maxPrefixes = 8

func (m *matcher) formsOf(mnemonic string) []target.FormID {
	all := m.tables.Mnemonics
	at, found := slices.BinarySearchFunc(all, mnemonic, func(e target.Mnemonic, name string) int { return strings.Compare(e.Name, name) })
	if !found {
		return nil
	}
	return all[at].Forms
}

func (m *matcher) allows(form *target.Form) bool {
	return form.When.Has&m.lacked == 0 && form.When.Lacks&m.features == 0
}

// line returns the ways to encode a line, the best first.
func (m *matcher) line(text string) []way { return m.lineUnless(text, nil) }

// lineUnless is line, but looks no further than the first form that takes it if its ways suffice.
func (m *matcher) lineUnless(text string, suffice func([]way) bool) []way {
	s := m.scanOf(text)
	ways := m.ways.Take(2)[:0]
	for _, id := range m.formsOf(FirstWord(text)) {
		form := &m.tables.Forms[id]
		// With all its operands known, an instruction never falls back on an alias.
		isSettled := len(ways) > 0 && m.expressions != nil && !m.sawSymbol
		if !m.allows(form) || isSettled && form.Is(target.IsAlias) {
			continue
		}
		isFirst := len(ways) == 0
		ways = s.appendWays(ways, id)
		if isFirst && len(ways) > 0 && suffice != nil && suffice(ways) {
			break
		}
	}
	if len(ways) == 0 {
		return nil
	}
	return ways
}

// appendWays appends the ways in which a form or an alias takes the whole line.
func (s *scan) appendWays(ways []way, id target.FormID) []way {
	form := &s.tables.Forms[id]
	s.match(form, 0, func(end int, args []arg) {
		w := way{form: id}
		rest := s.text[s.skipSpaces(end):]
		switch {
		case rest != "" && form.Is(target.IsPrefix) && s.prefixes < maxPrefixes:
			s.prefixes++
			w.lines = [][]way{s.line(rest)}
			if s.prefixes--; w.lines[0] == nil {
				return
			}
		case rest != "":
			s.fail(len(s.text)-len(rest), expectation{})
			return
		case form.Is(target.IsAlias):
			if w.lines = s.expand(id, args); w.lines == nil {
				return
			}
		}
		w.args = s.args.Copy(args)
		ways = append(ways, w)
	})
	return ways
}

// expand returns the lines for which an alias stands, or nil.
func (m *matcher) expand(id target.FormID, args []arg) [][]way {
	hasLabels := func(id target.FormID) bool { return strings.Contains(m.tables.Forms[id].Lines, "${}") }
	// A long branch skips a jump with a short one, which must not become a long one in its turn.
	if slices.Contains(m.expanding, id) || hasLabels(id) && slices.ContainsFunc(m.expanding, hasLabels) {
		return nil
	}
	text, ok := substitute(m.tables.Forms[id].Lines, args)
	if !ok {
		return nil
	}
	m.expanding = append(m.expanding, id)
	lines, _ := m.sequence(text)
	m.expanding = m.expanding[:len(m.expanding)-1]
	return lines
}

// substitute puts an alias's operands in its lines. It fails if it needs bits of what is not a number yet.
func substitute(lines string, args []arg) (string, bool) {
	operand := func(letter byte) *arg {
		return &args[slices.IndexFunc(args, func(a arg) bool { return a.slot == letter-'a' })]
	}
	var out []byte
	for {
		before, rest, found := strings.Cut(lines, "$")
		out = append(out, before...)
		switch {
		case !found:
			return string(out), true
		case rest[0] == '$':
			out, lines = append(out, '$'), rest[1:]
		case rest[0] != '{':
			out, lines = append(out, operand(rest[0]).text...), rest[1:]
		case rest[1] == '}':
			out, lines = append(out, uniqueMark), rest[2:]
		default:
			a := operand(rest[1])
			if a.source != fromValue {
				return "", false
			}
			var slice string
			slice, lines, _ = strings.Cut(rest[len("{a:"):], "}")
			first, last, _ := strings.Cut(slice, "-")
			high, _ := strconv.Atoi(first) // the model wrote both
			low, _ := strconv.Atoi(last)
			out = strconv.AppendUint(out, uint64(a.written)<<(63-high)>>(63-high+low), 10)
		}
	}
}

// Lines returns the lines of a description's text, less comments and space. Those of labels end in a colon.
func Lines(syntax *target.Syntax, text string) (lines []string) {
	for line := range strings.Lines(text) {
		if syntax.Comment != "" {
			line, _, _ = strings.Cut(line, syntax.Comment)
		}
		if line = strings.Trim(line, " \t\r\n"); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// sequence returns the ways for each line of a text. If there is a line without any, it returns that instead.
func (m *matcher) sequence(text string) (all [][]way, bad string) {
	syntax := m.description.Syntax
	if m.expressions != nil {
		syntax.Comment = "" // a name in quotes may hold it
	}
	lines := Lines(&syntax, text)
	first := m.labels
	var labels []string
	for _, line := range lines {
		if name, ok := strings.CutSuffix(line, ":"); ok {
			labels = append(labels, name)
		}
	}
	if m.labels += len(labels); m.labels > maxLabels {
		return nil, lines[0]
	}
	all = make([][]way, 0, len(lines))
	for _, line := range lines {
		if name, ok := strings.CutSuffix(line, ":"); ok {
			all = append(all, []way{{label: uint8(1 + first + slices.Index(labels, name))}})
			continue
		}
		line = m.markLabels(line, labels, first)
		ways := m.line(line)
		if ways == nil {
			return nil, line
		}
		all = append(all, ways)
	}
	return all, ""
}

// markLabels puts holes for the labels in a line. They are numbered from first on.
func (m *matcher) markLabels(line string, labels []string, first int) string {
	if len(labels) == 0 {
		return line
	}
	var out strings.Builder
	for line != "" {
		word := line[:max(1, len(FirstWord(line)))]
		line = line[len(word):]
		if at := slices.Index(labels, word); at >= 0 {
			word = m.mark(hole{source: fromLabel, symbolic: true, index: uint32(first + at)})
		}
		out.WriteString(word)
	}
	return out.String()
}
