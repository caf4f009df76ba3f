package model

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

// layout is a field of type bits<n>, whose bits are constants or belong to operands.
type layout struct {
	width int
	fixed uint64
	runs  []run
}

// run places the bits of a named operand that are in mask, rotated to the left.
type run struct {
	operand string
	rotate  uint8
	mask    uint64
}

type layoutKey struct {
	record *tdlang.Record
	field  string
}

// layoutOf reads a field, and returns nil if the record has none of that name and of type bits.
func (f *formBuilder) layoutOf(r *tdlang.Record, name string) *layout {
	key := layoutKey{r, name}
	if l, ok := f.layouts[key]; ok {
		return l
	}
	var l *layout
	if value, ok := r.Value(name).(tdlang.Bits); ok {
		l = readLayout(r, name, value)
	}
	f.layouts[key] = l
	return l
}

func readLayout(r *tdlang.Record, name string, value tdlang.Bits) *layout {
	if len(value) > 64 {
		failf("%s has %d bits, but can have at most 64; a longer instruction has Parts", name, len(value))
	}
	l := &layout{width: len(value)}
	for to, bit := range value {
		if known, ok := bit.(tdlang.Bit); ok {
			if known {
				l.fixed |= 1 << to
			}
			continue
		}
		operand, index, _ := strings.Cut(strings.TrimSuffix(bit.String(), "}"), "{")
		from, err := strconv.ParseUint(index, 10, 6)
		if err != nil || operand == name {
			failf("bit %d of %s%s is left unset", to, name, ofPart(r))
		}
		rotate := uint8(to-int(from)) % 64
		at := slices.IndexFunc(l.runs, func(r run) bool { return r.operand == operand && r.rotate == rotate })
		if at < 0 {
			at, l.runs = len(l.runs), append(l.runs, run{operand: operand, rotate: rotate})
		}
		l.runs[at].mask |= 1 << from
	}
	return l
}

// ofPart names a record for a message, if it is a part and so not the one that is blamed.
func ofPart(r *tdlang.Record) string {
	if !r.IsA("InstPart") {
		return ""
	}
	return " of the part " + nameOf(r)
}

// nameOf returns a record's name, or that of its class if it has none.
func nameOf(r *tdlang.Record) string {
	if classes := r.Classes(); r.Anonymous() && len(classes) > 0 {
		return classes[len(classes)-1]
	}
	return r.Name()
}

// fields places a form's operands as a field of a record says.
func (d *draft) fields(r *tdlang.Record, name string) (fixed uint64, fields []target.Field) {
	l := d.layoutOf(r, name)
	if l == nil {
		return 0, nil
	}
	fixed = l.fixed
	for _, run := range l.runs {
		o := d.operand(run.operand)
		switch {
		case o == nil || !o.isConstant && o.slot < 0:
			first := bits.TrailingZeros64(bits.RotateLeft64(run.mask, int(run.rotate)))
			failf("bit %d of %s%s is left unset, as the text has no operand $%s", first, name, ofPart(r), run.operand)
		case o.isConstant:
			fixed |= bits.RotateLeft64(uint64(o.constant)&run.mask, int(run.rotate))
		default:
			fields = append(fields, target.Field{Operand: uint8(o.slot), Rotate: run.rotate, Mask: run.mask})
		}
		o.held |= run.mask
	}
	return fixed, fields
}

// parts returns the parts of a list that can have bytes.
func (d *draft) parts(records []*tdlang.Record) (ids []target.PartID) {
	for _, r := range records {
		if part, ok := d.part(r); ok {
			ids = append(ids, d.keepPart(part))
		}
	}
	return ids
}

func (d *draft) part(r *tdlang.Record) (part target.Part, hasBytes bool) {
	if _, ok := r.Value("Operand").(tdlang.String); ok && (r.IsA("HeadOf") || r.IsA("TailOf")) {
		return d.caseBytes(r)
	}
	l := d.layoutOf(r, "Bits")
	if l == nil || l.width == 0 || l.width%8 != 0 {
		failf("the field Bits%s must have whole bytes", ofPart(r))
	}
	part.Bytes = uint8(l.width / 8)
	part.Fixed, part.Fields = d.fields(r, "Bits")
	if r.IsA("InstPart") {
		part.Fixed ^= uint64(number(r, "Inverted")) & (1<<l.width - 1)
	}
	var always, never, refused uint64
	always, part.IfAny = d.fields(r, "IfAny")
	never, part.IfNone = d.fields(r, "IfNone")
	refused, part.Refuses = d.fields(r, "Refuses")
	switch {
	case never != 0 || always == 0 && part.IfAny == nil && d.layoutOf(r, "IfAny") != nil:
		return part, false
	case refused != 0:
		failf("the part %s refuses the form, whatever its operands", nameOf(r))
	case always != 0:
		part.IfAny = nil
	}
	if len(part.IfAny)+len(part.IfNone)+len(part.Refuses) > 0 {
		part.Role = target.Guarded
	}
	return part, true
}

// caseBytes reads a HeadOf or a TailOf.
func (d *draft) caseBytes(r *tdlang.Record) (part target.Part, hasBytes bool) {
	name := text(r, "Operand")
	o := d.operand(name)
	if o == nil {
		failf("%s names $%s, which is no operand", nameOf(r), name)
	}
	part.Role = target.TailOf
	if r.IsA("HeadOf") {
		part.Role = target.HeadOf
	}
	if o.slot < 0 {
		return part, false
	}
	part.Operand = uint8(o.slot)
	o.placed[part.Role] = true
	return part, d.brings(o.kind, part.Role)
}

// brings reports whether some case of a kind has a head, or a tail.
func (f *formBuilder) brings(kind target.KindID, role target.PartRole) bool {
	return slices.ContainsFunc(f.tables.Kinds[kind].Cases, func(id target.FormID) bool {
		return len(encode.CaseParts(&f.tables.Forms[id], role)) > 0
	})
}

func (f *formBuilder) keepPart(part target.Part) target.PartID {
	key := append(make([]byte, 0, 128), byte(part.Role), part.Operand, part.Bytes)
	key = binary.LittleEndian.AppendUint64(key, part.Fixed)
	for _, fields := range [...][]target.Field{part.Fields, part.IfAny, part.IfNone, part.Refuses} {
		key = append(key, byte(len(fields)))
		for _, field := range fields {
			key = binary.LittleEndian.AppendUint64(append(key, field.Operand, field.Rotate), field.Mask)
		}
	}
	id, _ := keep(&f.tables.Parts, f.partIDs, key, part, "parts")
	return id
}

// keep adds a row to a table, unless that has one with the same key.
func keep[ID ~uint16, Row any](table *[]Row, ids map[string]ID, key []byte, row Row, what string) (id ID, isNew bool) {
	if id, ok := ids[string(key)]; ok {
		return id, false
	}
	if len(*table) > int(^ID(0)) {
		failf("a target has at most %d different %s", len(*table), what)
	}
	id = ID(len(*table))
	ids[string(key)] = id
	*table = append(*table, row)
	return id, true
}
