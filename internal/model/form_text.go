package model

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/internal/support/suggest"
	"github.com/tdgen/tdgen/runtime/target"
)

// cutName returns the name that follows a dollar sign, and what follows that.
func cutName(text string) (name, rest string) {
	if inner, ok := strings.CutPrefix(text, "{"); ok {
		name, rest, _ = strings.Cut(inner, "}")
		return name, rest
	}
	name, _, _ = strings.Cut(encode.FirstWord(text), ".")
	return name, text[len(name):]
}

// pattern turns a text into what target.Form.Text has for it, and gives its operands their slots.
func (d *draft) pattern(asm string) string {
	if strings.ContainsAny(asm, "\n\x00\x01") {
		failf("the text %q of a form must be one line", asm)
	}
	var out []byte
	for rest := strings.ReplaceAll(asm, "\t", " "); rest != ""; {
		word := encode.FirstWord(rest)
		n, err := int64(0), strconv.ErrSyntax
		if word != "" && word[0] <= '9' && len(out) > 0 && strings.IndexByte(" ,($#", out[len(out)-1]) >= 0 {
			n, err = strconv.ParseInt(word, 0, 64)
		}
		switch {
		case err == nil:
			// A number is matched by its value, however it is written.
			kind := d.keepKind(target.Kind{Name: word, Min: n, Max: n})
			out, rest = append(out, '$', 'a'+d.newSlot(kind)), rest[len(word):]
		case strings.HasPrefix(rest, "$$"):
			out, rest = append(out, "$$"...), rest[2:]
		case rest[0] == '$':
			var name string
			name, rest = cutName(rest[1:])
			out = append(out, '$', 'a'+d.slotOf(name, asm))
		default:
			length := max(1, len(word))
			out, rest = append(out, rest[:length]...), rest[length:]
		}
	}
	return string(out)
}

func (d *draft) newSlot(kind target.KindID) uint8 {
	if len(d.form.Operands) == target.MaxFormOperands {
		failf("a form has at most %d operands", target.MaxFormOperands)
	}
	d.form.Operands = append(d.form.Operands, kind)
	return uint8(len(d.form.Operands) - 1)
}

// named returns the operand that a text names.
func (d *draft) named(name, asm string) *formOperand {
	o := d.operand(name)
	if o == nil || o.isConstant {
		var names []string
		for _, o := range d.operands {
			names = append(names, o.name)
		}
		failf("the text %q names $%s, which has no kind among the operands%s", asm, name, suggest.Hint(name, slices.Values(names)))
	}
	return o
}

func (d *draft) slotOf(name, asm string) uint8 {
	o := d.named(name, asm)
	if o.slot < 0 {
		o.slot = int(d.newSlot(o.kind))
	} else if d.tables.Kinds[o.kind].Cases != nil {
		failf("the text %q names $%s twice, which a choice cannot be", asm, name)
	}
	return uint8(o.slot)
}

var aliasPlaceholder = regexp.MustCompile(`\$(\$|\{(\w+)(?::(\d+)-(\d+))?\}|\w*)`)

// lines turns an alias's lines into what target.Form.Lines has for them.
func (d *draft) lines(all []string) string {
	asm := strings.Join(all, "\n")
	return aliasPlaceholder.ReplaceAllStringFunc(asm, func(match string) string {
		groups := aliasPlaceholder.FindStringSubmatch(match)
		name := groups[1]
		if groups[2] != "" {
			name = groups[2]
		}
		switch name {
		case "$":
			return "$$"
		case "unique":
			return "${}"
		}
		o := d.named(name, asm)
		if o.slot < 0 {
			failf("the lines name $%s, which the text leaves out", name)
		}
		if groups[3] == "" {
			return "$" + string(rune('a'+o.slot))
		}
		high, _ := strconv.Atoi(groups[3])
		low, _ := strconv.Atoi(groups[4])
		if kind := &d.tables.Kinds[o.kind]; high > 63 || low > high || kind.Names != nil || kind.Cases != nil {
			failf("%s must name bits of a number, the highest first", match)
		}
		return fmt.Sprintf("${%c:%d-%d}", 'a'+o.slot, high, low)
	})
}

// mnemonics calls add with each word that the rest of a form's text can make of a start.
// Where the word goes on beyond that text, it calls more instead.
func (f *formBuilder) mnemonics(form *target.Form, start, rest string, more, add func(word string)) {
	word := encode.FirstWord(rest)
	start, rest = start+word, rest[len(word):]
	switch {
	case rest == "":
		more(start)
		return
	case rest[0] != '$' || rest[1] == '$':
		add(start)
		return
	}
	after := func(start string) { f.mnemonics(form, start, rest[2:], more, add) }
	kind := &f.tables.Kinds[form.Operands[rest[1]-'a']]
	if kind.Names == nil && kind.Cases == nil {
		failf("a number cannot be part of a mnemonic")
	}
	for _, name := range kind.Names {
		if word := encode.FirstWord(name); word == name {
			after(start + word)
		} else {
			add(start + word)
		}
	}
	for _, id := range kind.Cases {
		c := &f.tables.Forms[id]
		f.mnemonics(c, start, c.Text, after, add)
	}
}
