package doc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/tdlang"
)

// Describe returns the entry of what a reference names.
func (b *Book) Describe(ref tdlang.Reference) string {
	var p page
	switch s := ref.Symbol; s.Kind {
	case tdlang.FileSymbol:
		p.block(quoted(s.Name))
	case tdlang.ClassSymbol:
		b.class(&p, s)
		b.inherited(&p, s)
	case tdlang.DefSymbol, tdlang.DefmSymbol:
		b.def(&p, s, ref.Record)
	default:
		p.code("tablegen", Heading(s))
		p.comment(s.Comment())
		if s.Owner != nil && s.Owner.Name != "" && s.Kind != tdlang.IteratorSymbol {
			p.blockf("Declared in %s.", quoted(s.Owner.Name))
		}
	}
	return p.String()
}

// Heading returns a declaration without its body.
func Heading(s *tdlang.Symbol) string {
	text := s.Source()
	switch s.Kind {
	case tdlang.IteratorSymbol:
		return strings.TrimSpace(s.Pos.Text)
	case tdlang.FieldSymbol, tdlang.ArgumentSymbol:
		return text
	}
	isDefvar := strings.HasPrefix(text, "defvar")
	depth := 0
	for _, t := range tdlang.Tokens(text) {
		switch t.Text {
		case "<", "(", "[":
			depth++
		case ">", ")", "]":
			depth--
		case "{", ";":
			if depth == 0 && (t.Text == ";" || !isDefvar) {
				return strings.TrimSpace(text[:t.Offset])
			}
		}
	}
	return text
}

func (b *Book) class(p *page, class *tdlang.Symbol) {
	p.code("tablegen", Heading(class))
	p.comment(class.Comment())
	var items []string
	for _, member := range class.Members {
		if member.Kind != tdlang.FieldSymbol {
			continue
		}
		item := "- " + quoted(strings.TrimSuffix(oneLine(member.Source()), ";"))
		if comment := member.Comment(); comment != "" {
			item += ": " + prose(oneLine(comment))
		}
		items = append(items, item)
	}
	p.block(strings.Join(items, "\n"))
}

func (b *Book) inherited(p *page, class *tdlang.Symbol) {
	var owners []*tdlang.Symbol
	names := map[*tdlang.Symbol][]string{}
	for _, field := range class.Fields() {
		if field.Owner != class && !slices.Contains(owners, field.Owner) {
			owners = append(owners, field.Owner)
		}
		names[field.Owner] = append(names[field.Owner], quoted(field.Name))
	}
	for _, owner := range owners {
		p.labelled("From "+quoted(owner.Name), names[owner])
	}
}

// def describes one record of a def or a defm. If none is given, that is the first.
func (b *Book) def(p *page, s *tdlang.Symbol, r *tdlang.Record) {
	if r == nil && len(s.Records) == 1 {
		r = s.Records[0]
	}
	if r != nil && !r.Anonymous() {
		p.blockf("**%s**", r.Name())
	} else if r == nil {
		p.code("tablegen", Heading(s))
	}
	p.comment(s.Comment())
	if r == nil && len(s.Records) > 0 {
		r = s.Records[0]
		p.labelled(fmt.Sprintf("It makes %d records", len(s.Records)), b.briefly(s.Records))
		p.block("The first:")
	}
	if r != nil {
		b.record(p, r)
	}
}

func (b *Book) briefly(records []*tdlang.Record) (names []string) {
	const most = 12
	for _, r := range records[:min(len(records), most)] {
		name := r.Name()
		if rule := b.rules[r]; rule != nil {
			name = rule.Name
		}
		names = append(names, quoted(name))
	}
	if len(records) > most {
		names = append(names, fmt.Sprintf("and %d more", len(records)-most))
	}
	return names
}

// largestRecord bounds the bytes of a record whose fields are shown.
const largestRecord = 4 << 20

func (b *Book) record(p *page, r *tdlang.Record) {
	switch {
	case isHuge(r):
		p.blockf("Its values have about %d MB; `tdgen records` prints them.", r.Size()>>20)
		return
	case b.ops[r] != nil:
		p.code("tablegen", operation(r)...)
		p.labelled("Traits", traits(r))
	case b.insts[r] != nil:
		b.instruction(p, b.insts[r])
	case b.model != nil && (r.IsA("InstForm") || r.IsA("InstAlias")):
		b.form(p, r)
	}
	if rule := b.rules[r]; rule != nil {
		b.rule(p, rule)
	}
	if inst := b.insts[r]; inst != nil {
		b.otherForms(p, inst)
	}
	p.code("tablegen", expanded(r)...)
}

// operation returns the signature of an operation or a fragment, and its meaning if it has one.
func operation(r *tdlang.Record) []string {
	signature := &tdlang.Dag{Operator: r}
	if operands, ok := r.Value("Operands").(*tdlang.Dag); ok {
		signature.Args = operands.Args
	}
	lines := []string{spell(signature) + " -> " + spell(r.Value("Result"))}
	for _, field := range []string{"Meaning", "Body"} {
		if meaning, ok := r.Value(field).(*tdlang.Dag); ok && meaning.Operator.String() != "unstated" {
			lines = append(lines, "  = "+spell(meaning))
		}
	}
	return lines
}

// traits names the fields of type bit that are set.
func traits(r *tdlang.Record) (names []string) {
	for _, field := range r.Fields() {
		if field.Value == tdlang.Bit(true) {
			names = append(names, field.Name)
		}
	}
	return names
}

func expanded(r *tdlang.Record) []string {
	const longest = 300
	head := "def " + r.Name()
	if r.Anonymous() {
		head = "def"
	}
	if classes := r.Classes(); len(classes) > 0 {
		head += " : " + strings.Join(classes, ", ")
	}
	if len(r.Fields()) == 0 {
		return []string{head + ";"}
	}
	lines := []string{head + " {"}
	for _, field := range r.Fields() {
		value := spell(field.Value)
		if len(value) > longest {
			value = strings.ToValidUTF8(value[:longest], "") + " ..."
		}
		lines = append(lines, fmt.Sprintf("  %s %s = %s;", field.Type, field.Name, value))
	}
	return append(lines, "}")
}

// spell writes a value as an author would: bits in runs, and an anonymous record by its class.
func spell(v tdlang.Value) string {
	var parts []string
	switch v := v.(type) {
	case tdlang.String:
		return fmt.Sprintf("%q", string(v))
	case tdlang.Bits:
		return spellBits(v)
	case tdlang.List:
		for _, element := range v {
			parts = append(parts, spell(element))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case *tdlang.Dag:
		for _, arg := range v.Args {
			parts = append(parts, spellArg(arg))
		}
		return "(" + strings.TrimSpace(spellArg(tdlang.Arg{Value: v.Operator, Name: v.Name})+" "+strings.Join(parts, ", ")) + ")"
	case *tdlang.Record:
		return spellRecord(v)
	}
	return v.String()
}

func spellArg(arg tdlang.Arg) string {
	switch {
	case arg.Name == "":
		return spell(arg.Value)
	case arg.Value == tdlang.Unset{}:
		return "$" + arg.Name
	}
	return spell(arg.Value) + ":$" + arg.Name
}

// spellRecord gives a record that a value such as C<1> made as that is written.
func spellRecord(r *tdlang.Record) string {
	classes := r.Classes()
	if !r.Anonymous() || len(classes) == 0 {
		return r.Name()
	}
	class := classes[len(classes)-1]
	pos := r.Pos()
	if written := pos.Text[max(pos.Column-1, 0):]; strings.HasPrefix(written, class+"<") {
		depth := 0
		for _, t := range tdlang.Tokens(written) {
			switch t.Text {
			case "<":
				depth++
			case ">":
				depth--
				if depth == 0 {
					return written[:t.Offset+1]
				}
			}
		}
	}
	return class + "<...>"
}
