package encode

import (
	"fmt"
	"strings"

	"github.com/tdgen/tdgen/internal/support/suggest"
	"github.com/tdgen/tdgen/runtime/target"
)

// explain says why no form takes a line, by the form that reads the most of it.
func (m *matcher) explain(line string) *SyntaxError {
	mnemonic := FirstWord(line)
	forms := m.formsOf(mnemonic)
	if forms == nil {
		return &SyntaxError{Message: m.unknown(mnemonic)}
	}
	nearest, furthest := forms[0], scan{stop: -1}
	for _, id := range forms {
		s := m.scanOf(line)
		s.explains = true
		s.stop = -1
		if when := m.tables.Forms[id].When; s.appendWays(nil, id) != nil {
			return &SyntaxError{Message: m.needs(mnemonic, when)}
		}
		// Of forms that get equally far the later is the more general, but not an alias or one with more operands.
		form := &m.tables.Forms[id]
		isAsGeneral := !form.Is(target.IsAlias) && strings.Count(form.Text, ",") <= strings.Count(m.tables.Forms[nearest].Text, ",")
		if s.stop > furthest.stop || s.stop == furthest.stop && isAsGeneral {
			nearest, furthest = id, s
		}
	}
	form := &m.tables.Forms[nearest]
	wanted := "expected the end of the instruction"
	switch {
	case furthest.stop < 0:
		wanted = "these operands cannot be encoded"
	case furthest.wanted.kind != nil:
		wanted = "expected " + describeKind(furthest.wanted.kind)
	case furthest.wanted.text != "" && furthest.wanted.text[0] != holeMark:
		wanted = "expected '" + furthest.wanted.text + "'"
	}
	return &SyntaxError{max(furthest.stop, 0), fmt.Sprintf("%s; the nearest form is '%s'", wanted, Synopsis(m.tables, form))}
}

func (m *matcher) unknown(mnemonic string) string {
	switch {
	case len(m.tables.Mnemonics) == 0:
		return m.description.Name + " has no encodings"
	case mnemonic == "" || strings.ContainsRune(mnemonic, holeMark):
		return "expected an instruction"
	}
	hint := suggest.Hint(mnemonic, func(yield func(string) bool) {
		for _, known := range m.tables.Mnemonics {
			if !yield(known.Name) {
				return
			}
		}
	})
	return fmt.Sprintf("there is no instruction '%.100s'%s", mnemonic, hint)
}

func (m *matcher) needs(mnemonic string, when target.Condition) string {
	var features []string
	for i, f := range m.description.Features {
		if (when.Has&m.lacked)>>i&1 != 0 {
			features = append(features, "+"+f.Name)
		}
		if (when.Lacks&m.features)>>i&1 != 0 {
			features = append(features, "-"+f.Name)
		}
	}
	return fmt.Sprintf("this form of '%s' needs the features %s", mnemonic, strings.Join(features, ","))
}

// Synopsis returns a form's text with the names of its operands' kinds.
func Synopsis(tables *target.Encodings, form *target.Form) string {
	return replaceDollars(form.Text, func(rest string) (string, int) {
		return tables.Kinds[form.Operands[rest[0]-'a']].Name, 1
	})
}

func describeKind(kind *target.Kind) string {
	switch {
	case kind.Names != nil:
		return fmt.Sprintf("an operand of the kind %s, such as '%s'", kind.Name, kind.Names[len(kind.Names)/4])
	case kind.Cases != nil || kind.Values != nil:
		return "an operand of the kind " + kind.Name
	case kind.Is(target.OnlySymbols):
		return kind.Before + "a symbol" + kind.After
	case kind.Min == kind.Max:
		return fmt.Sprint(kind.Min)
	}
	what := "a number"
	if kind.LowZeros > 0 {
		what = fmt.Sprint("a multiple of ", 1<<kind.LowZeros)
	}
	if kind.Is(target.NonZero) {
		what += " other than 0"
	}
	return fmt.Sprintf("%s from %d to %d", what, kind.Min, kind.Max)
}
