package model

import (
	"cmp"
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

// formBuilder reads the records of Encodings.td. Equal forms, kinds and parts get one row.
type formBuilder struct {
	*builder
	tables *target.Encodings

	formIDs       map[string]target.FormID
	kindIDs       map[string]target.KindID
	partIDs       map[string]target.PartID
	kindsByRecord map[*tdlang.Record]target.KindID
	layouts       map[layoutKey]*layout
	reading       []*tdlang.Record // kinds
	// These are indexed by kind.
	needed []uint64
	depths []int

	byMnemonic map[string][]rankedForm
}

type rankedForm struct {
	id                target.FormID
	preference, bytes int
}

// draft is a form that is being read.
type draft struct {
	*formBuilder
	form     target.Form
	operands []formOperand
}

type formOperand struct {
	name       string
	kind       target.KindID
	isConstant bool
	constant   int64
	slot       int    // -1 while the text has not named it
	held       uint64 // the bits that the form uses
	placed     [target.TailOf + 1]bool
}

func (d *draft) operand(name string) *formOperand {
	for i := range d.operands {
		if d.operands[i].name == name {
			return &d.operands[i]
		}
	}
	return nil
}

func hasBits(r *tdlang.Record) bool {
	_, ok := r.Value("Bits").(tdlang.Bits)
	parts, _ := r.Field("Parts")
	return ok || parts.Type == "list<InstPart>"
}

func (b *builder) readForms() {
	var records []*tdlang.Record
	for _, inst := range b.Insts {
		if hasBits(inst.Record) {
			records = append(records, inst.Record)
		}
	}
	records = slices.Concat(records, b.records.DerivedFrom("InstForm"), b.records.DerivedFrom("InstAlias"))
	if len(records) == 0 {
		return
	}
	tables := &b.Tables.Encodings
	tables.Forms = make([]target.Form, 1)
	tables.Fixups = make([]target.Fixup, 1)
	b.FormRecords = make([]*tdlang.Record, 1)
	f := &formBuilder{
		builder:       b,
		tables:        tables,
		formIDs:       map[string]target.FormID{},
		kindIDs:       map[string]target.KindID{},
		partIDs:       map[string]target.PartID{},
		kindsByRecord: map[*tdlang.Record]target.KindID{},
		layouts:       map[layoutKey]*layout{},
		byMnemonic:    map[string][]rankedForm{},
	}
	f.keepPart(target.Part{})
	for _, r := range records {
		b.guard(r.Pos(), r.Origins, func() { f.readForm(r) })
	}
	for _, name := range slices.Sorted(maps.Keys(f.byMnemonic)) {
		ranked := f.byMnemonic[name]
		slices.SortStableFunc(ranked, func(a, b rankedForm) int { return cmp.Or(b.preference-a.preference, a.bytes-b.bytes) })
		mnemonic := target.Mnemonic{Name: name}
		for _, r := range ranked {
			mnemonic.Forms = append(mnemonic.Forms, r.id)
		}
		tables.Mnemonics = append(tables.Mnemonics, mnemonic)
	}
}

// Preference returns that of a form's record.
func Preference(r *tdlang.Record) int {
	if !r.IsA("FormTraits") {
		return 0
	}
	return ranged(r, "Preference", math.MinInt16, math.MaxInt16)
}

// readForm reads an InstForm, an InstAlias or an Inst with bits, once for each of its texts.
func (f *formBuilder) readForm(r *tdlang.Record) {
	all := []string{text(r, "Asm")}
	if r.IsA("FormTraits") {
		all = append(all, texts(r, "OtherTexts")...)
	}
	for i, asm := range all {
		d := f.newDraft(r)
		if inst := f.insts[r]; inst != nil {
			asm = d.addOperandsOf(inst, asm)
		}
		d.form.Text = d.pattern(strings.TrimSpace(asm))
		d.form.Traits = formTraits(r)
		if i > 0 {
			d.form.Traits |= target.NotDecoded
		}
		if r.IsA("InstAlias") {
			d.form.Lines = d.lines(texts(r, "Lines"))
		} else {
			d.readBits(r)
		}
		if id, isNew := f.keepForm(d.form, r); isNew {
			f.index(id, r)
		}
	}
}

func formTraits(r *tdlang.Record) (traits target.FormTraits) {
	if r.IsA("InstAlias") {
		return target.IsAlias
	}
	if r.IsA("InstForm") && flag(r, "IsPrefix") {
		traits |= target.IsPrefix
	}
	if r.IsA("FormTraits") && !flag(r, "Decoded") {
		traits |= target.NotDecoded
	}
	if r.IsA("FormTraits") && flag(r, "Specializes") {
		traits |= target.Specializes
	}
	return traits
}

func (f *formBuilder) newDraft(r *tdlang.Record) *draft {
	d := &draft{formBuilder: f, form: target.Form{When: f.condition(r)}}
	if !r.Anonymous() {
		d.form.Name = r.Name()
	}
	if !r.IsA("FormTraits") && !r.IsA("OperandCase") {
		return d
	}
	for _, arg := range field[*tdlang.Dag](r, "OperandKinds").Args {
		o := formOperand{name: arg.Name, slot: -1}
		if o.name == "" || d.operand(o.name) != nil {
			failf("each operand of a form needs a name of its own, but there is %s", arg)
		}
		o.isConstant = true
		switch value := arg.Value.(type) {
		case *tdlang.Record:
			o.kind, o.isConstant = f.kindOf(value), false
		case tdlang.Int:
			o.constant = int64(value)
		case tdlang.Bit:
			if value {
				o.constant = 1
			}
		case tdlang.Bits:
			n, known := value.Uint64()
			if o.constant = int64(n); !known {
				failf("$%s has a bit that is left unset", o.name)
			}
		default:
			failf("$%s needs a kind or a number", o.name)
		}
		d.operands = append(d.operands, o)
	}
	return d
}

// addOperandsOf gives a draft the operands of an Inst that it does not have yet. It returns the text with its address spelt out.
func (d *draft) addOperandsOf(inst *Inst, asm string) string {
	add := func(name string, kind func() target.KindID) {
		if d.operand(name) == nil && slices.ContainsFunc(strings.Split(asm, "$")[1:], func(s string) bool {
			named, _ := cutName(s)
			return named == name
		}) {
			d.operands = append(d.operands, formOperand{name: name, kind: kind(), slot: -1})
		}
	}
	for _, t := range inst.Variables() {
		switch {
		case d.operand(t.Name) != nil || t.IsSymbol():
		case t.Mode != nil:
			base, offset := t.Name+"_base", t.Name+"_offset"
			plain := &t.Mode.Forms[0]
			address := strings.NewReplacer("$b", "${"+base+"}", "$d", "${"+offset+"}").Replace(plain.Text)
			asm = aliasPlaceholder.ReplaceAllStringFunc(asm, func(match string) string {
				if strings.Trim(match[1:], "{}") == t.Name {
					return address
				}
				return match
			})
			add(base, func() target.KindID { return d.kindOf(d.records.Def(d.Tables.Classes[t.Mode.Class].Name)) })
			add(offset, func() target.KindID {
				kind := target.Kind{Name: "offset", Min: plain.Displacement.Min, Max: plain.Displacement.Max, LowZeros: plain.Displacement.LowZeros, Traits: target.Optional}
				if plain.OmitZero {
					kind.Traits |= target.OmitZero
				}
				return d.keepKind(kind)
			})
		case t.Class != nil:
			add(t.Name, func() target.KindID { return d.classKind(t) })
		case t.Immediate.Record.IsA("Computed") || t.Immediate.Record.IsA("TableImmediate"):
			failf("%s does not print its value, so the bits of %s belong in a Form of their own", t.brief(), inst.Name)
		case t.Immediate.Ranged:
			add(t.Name, func() target.KindID { return d.kindOf(t.Immediate.Record) })
		default:
			add(t.Name, func() target.KindID { return d.keepKind(wholeKind(t.Type.Type.Width())) })
		}
	}
	return asm
}

func (f *formBuilder) classKind(t *Term) target.KindID {
	if t.Fixed == 0 {
		return f.kindOf(t.Class.Record)
	}
	register := f.records.Def(f.Tables.Registers[t.Fixed].Name)
	kind := registerKind(t.Class.Record, []*tdlang.Record{register})
	kind.Name = kind.Names[0]
	return f.keepKind(kind)
}

func (d *draft) readBits(r *tdlang.Record) {
	_, hasParts := r.Value("Parts").(tdlang.List)
	if hasParts == (d.layoutOf(r, "Bits") != nil) {
		failf("a form needs either a field Bits or a field Parts")
	}
	parts := []*tdlang.Record{r}
	if hasParts {
		parts = refs(r, "Parts")
	}
	d.form.Parts = d.parts(parts)
	marksPlace := slices.ContainsFunc(d.form.Operands, func(id target.KindID) bool { return d.tables.Kinds[id].Is(target.OnlySymbols) })
	if len(d.form.Parts) == 0 && (!marksPlace || flag(r, "Decoded")) {
		failf("a form needs at least a byte, unless it only leaves a relocation and is not Decoded")
	}
	d.checkOperands()
}

func (f *formBuilder) readCase(r *tdlang.Record) target.FormID {
	d := f.newDraft(r)
	d.form.Traits = target.IsCase
	if flag(r, "Shared") {
		d.form.Traits |= target.Shared
	}
	if !flag(r, "Decoded") {
		d.form.Traits |= target.NotDecoded
	}
	d.form.Text = d.pattern(text(r, "Asm"))
	d.form.Head = d.parts(refs(r, "Head"))
	d.form.Parts = d.parts(refs(r, "Tail"))
	var value target.Part
	value.Fixed, value.Fields = d.fields(r, "Bits")
	d.form.Value = f.keepPart(value)
	d.checkOperands()
	id, _ := f.keepForm(d.form, r)
	return id
}

// checkOperands fails unless the bits hold all that the text says.
func (d *draft) checkOperands() {
	for i := range d.operands {
		o := &d.operands[i]
		if o.isConstant && o.held != 0 && o.constant >= 0 && uint64(o.constant)&^o.held != 0 {
			failf("the fields of $%s cannot hold %d", o.name, o.constant)
		}
		if o.slot < 0 {
			continue
		}
		d.checkHeld(o)
		if d.brings(o.kind, target.HeadOf) && !o.placed[target.HeadOf] {
			failf("$%s may have a Head, but no part is HeadOf<%q>", o.name, o.name)
		}
		if d.brings(o.kind, target.TailOf) && !o.placed[target.TailOf] {
			failf("$%s may have a Tail, but no part is TailOf<%q>", o.name, o.name)
		}
	}
}

func (f *formBuilder) keepForm(form target.Form, r *tdlang.Record) (id target.FormID, isNew bool) {
	key := append(make([]byte, 0, 128), form.Text...)
	key = append(append(key, 0), form.Lines...)
	key = append(key, 0, byte(form.Traits), byte(len(form.Parts)), byte(len(form.Head)), byte(form.Value), byte(form.Value>>8))
	key = binary.LittleEndian.AppendUint64(key, uint64(form.When.Has))
	key = binary.LittleEndian.AppendUint64(key, uint64(form.When.Lacks))
	for _, id := range slices.Concat(form.Parts, form.Head) {
		key = binary.LittleEndian.AppendUint16(key, uint16(id))
	}
	for _, id := range form.Operands {
		key = binary.LittleEndian.AppendUint16(key, uint16(id))
	}
	if id, isNew = keep(&f.tables.Forms, f.formIDs, key, form, "forms"); isNew {
		f.FormRecords = append(f.FormRecords, r)
	}
	return id, isNew
}

// index lists a form under its mnemonics.
func (f *formBuilder) index(id target.FormID, r *tdlang.Record) {
	form := &f.tables.Forms[id]
	ranked := rankedForm{id, Preference(r), encode.LeastBytes(f.tables, form, form.Parts)}
	if form.Is(target.IsAlias) {
		ranked.bytes = math.MaxInt16
	}
	add := func(word string) {
		if !slices.Contains(f.byMnemonic[word], ranked) {
			f.byMnemonic[word] = append(f.byMnemonic[word], ranked)
		}
	}
	f.mnemonics(form, "", form.Text, add, add)
}
