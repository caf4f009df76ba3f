package doc

import (
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/tdlang"
)

// Manual returns the instructions of a target, each with its text, its meaning and its bits.
func (b *Book) Manual() string {
	var p page
	p.blockf("# The instructions of %s", b.index.DerivedFrom("Target")[0].Name())
	p.block("In a diagram, `a{4-0}` is those bits of the operand `$a`, and `~` inverts them. Each line is one word in the\n" +
		"target's byte order, and the lines follow each other in memory.")
	section := func(title string, count int) {
		if count > 0 {
			p.block("## " + title)
		}
	}
	ops := b.model.Ops[b.model.FirstTargetOp:]
	section("Operations of its own", len(ops))
	for _, op := range ops {
		b.title(&p, op.Record)
		p.code("tablegen", operation(op.Record)...)
	}
	section("Instructions", len(b.model.Insts))
	for _, inst := range b.model.Insts {
		b.manualEntry(&p, inst)
	}
	forms := b.bareForms()
	section("Further forms and aliases of the assembler", len(forms))
	for _, form := range forms {
		b.form(&p, form)
	}
	return p.String()
}

func (b *Book) title(p *page, r *tdlang.Record) {
	p.block("### " + r.Name())
	if s := b.index.Declaration(r); s != nil {
		p.comment(s.Comment())
	}
}

func (b *Book) manualEntry(p *page, inst *model.Inst) {
	b.title(p, inst.Record)
	b.instruction(p, inst)
	b.otherForms(p, inst)
}

func (b *Book) instruction(p *page, inst *model.Inst) {
	r := inst.Record
	var meaning []string
	for _, statement := range listOf(r, "Meaning") {
		meaning = append(meaning, spell(statement))
	}
	lines := strings.Split(strings.TrimSpace(textOf(r, "Asm")), "\n")
	if slices.Contains(b.formsOf(inst), r) {
		lines = slices.Concat(lines, []string{""}, diagram(r))
	}
	p.code("", lines...)
	p.code("tablegen", meaning...)
	p.labelled("Operands", typesOf(b.terms(r)))
	for _, field := range []string{"Requires", "Forbids", "Clobbers"} {
		p.labelled(field, spelled(listOf(r, field)))
	}
}

func (b *Book) otherForms(p *page, inst *model.Inst) {
	forms := slices.DeleteFunc(b.formsOf(inst), func(form *tdlang.Record) bool { return form == inst.Record })
	switch {
	case !encode.HasBits(&b.model.Tables, inst.Opcode):
		p.block("It has no encoding.")
	case len(forms) > 0:
		p.block("It may be encoded with:")
	}
	for _, form := range forms {
		b.form(p, form)
	}
}

func spelled(list tdlang.List) (texts []string) {
	for _, v := range list {
		texts = append(texts, spell(v))
	}
	return texts
}

func (b *Book) formsOf(inst *model.Inst) (records []*tdlang.Record) {
	if inst.Assembled == nil {
		return nil
	}
	for _, id := range inst.Assembled.Forms() {
		if r := b.model.FormRecords[id]; !slices.Contains(records, r) {
			records = append(records, r)
		}
	}
	return records
}

// bareForms returns the forms and aliases that are not an instruction's own.
func (b *Book) bareForms() []*tdlang.Record {
	return slices.Concat(b.index.DerivedFrom("InstForm"), b.index.DerivedFrom("InstAlias"))
}

func (b *Book) diagram(form *tdlang.Record) []string {
	b.drawing.Lock()
	defer b.drawing.Unlock()
	if b.diagrams[form] == nil {
		b.diagrams[form] = diagram(form)
	}
	return b.diagrams[form]
}

// form adds the text of a form with its bits, or that of an alias with its lines.
func (b *Book) form(p *page, r *tdlang.Record) {
	text := textOf(r, "Asm")
	var remarks []string
	for _, arg := range kindsOf(r) {
		isWritten := strings.Contains(text, "$"+arg.Name) || strings.Contains(text, "${"+arg.Name+"}")
		if _, isKind := arg.Value.(*tdlang.Record); isKind && isWritten {
			remarks = append(remarks, spellArg(arg))
		}
	}
	if features := spelled(listOf(r, "Requires")); len(features) > 0 {
		remarks = append(remarks, "requires "+strings.Join(features, " and "))
	}
	if len(remarks) > 0 {
		text += "    (" + strings.Join(remarks, ", ") + ")"
	}
	lines := append([]string{text}, b.diagram(r)...)
	for _, element := range listOf(r, "Lines") {
		if line, ok := element.(tdlang.String); ok {
			lines = append(lines, "  = "+string(line))
		}
	}
	p.code("", lines...)
}
