package model

import (
	"math"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

var fieldOps = map[string]target.FieldOp{
	"add": target.FieldAdd, "sub": target.FieldSub, "mul": target.FieldMul, "udiv": target.FieldDiv, "umax": target.FieldMax,
}

func (b *builder) readBlocks() {
	b.each("NoteBlock", b.readNoteBlock)
	if len(b.records.DerivedFrom("DescriptorBlock")) == 0 {
		for _, class := range []string{"DescriptorSetting", "DescriptorField"} {
			b.each(class, func(*tdlang.Record) { failf("this has no effect without a DescriptorBlock") })
		}
		return
	}
	b.one("DescriptorBlock", b.readDescriptorBlock)
	if len(b.faults) == 0 {
		b.each("DescriptorSetting", b.readDescriptorSetting)
		b.each("DescriptorField", b.readDescriptorField)
	}
}

func blockDirective(r *tdlang.Record, name string) string {
	directive := text(r, name)
	if !strings.HasPrefix(directive, ".") || strings.ContainsAny(directive, " \t\n") {
		failAt(r, name, "%s is %q, but must be one word that starts with a dot", name, directive)
	}
	return directive
}

func (b *builder) readNoteBlock(r *tdlang.Record) {
	blocks := &b.Tables.Objects.Blocks
	blocks.Notes = append(blocks.Notes, target.NoteBlock{
		Start:   blockDirective(r, "Start"),
		End:     blockDirective(r, "End"),
		Owner:   text(r, "Owner"),
		Section: text(r, "Section"),
		Type:    unsigned32(r, "Type"),
	})
}

func (b *builder) readDescriptorBlock(r *tdlang.Record) {
	pointer := b.Tables.Pointer.Bytes()
	bytes := ranged(r, "Bytes", pointer, 1<<16)
	b.Tables.Objects.Blocks.Descriptor = target.DescriptorBlock{
		Start:      blockDirective(r, "Start"),
		End:        blockDirective(r, "End"),
		Suffix:     text(r, "Suffix"),
		Bytes:      bytes,
		DistanceAt: ranged(r, "DistanceAt", 0, bytes-pointer),
	}
	if text(r, "Suffix") == "" {
		failAt(r, "Suffix", "a descriptor needs a suffix, to have a name of its own")
	}
}

func (b *builder) readDescriptorSetting(r *tdlang.Record) {
	d := &b.Tables.Objects.Blocks.Descriptor
	bounds := numbers(r, "Range")
	if len(bounds) != 2 || bounds[0] < 0 || bounds[0] > bounds[1] || bounds[1] > math.MaxUint32 {
		failAt(r, "Range", "Range needs a least and a greatest number, which 32 bits hold")
	}
	s := target.DescriptorSetting{Name: blockDirective(r, "Name"), Min: bounds[0], Max: bounds[1], Required: true}
	if slices.ContainsFunc(d.Settings, func(other target.DescriptorSetting) bool { return other.Name == s.Name }) {
		failf("there is already a setting called %q", s.Name)
	}
	if _, ok := r.Value("Otherwise").(tdlang.Int); ok {
		s.Otherwise = int64(ranged(r, "Otherwise", int(s.Min), int(s.Max)))
		s.Required = false
	}
	d.Settings = append(d.Settings, s)
}

func (b *builder) readDescriptorField(r *tdlang.Record) {
	d := &b.Tables.Objects.Blocks.Descriptor
	f := target.DescriptorField{Width: ranged(r, "Width", 1, 32)}
	f.First = ranged(r, "First", 0, 8*d.Bytes-f.Width)
	overlaps := func(other target.DescriptorField) bool {
		return f.First < other.First+other.Width && other.First < f.First+f.Width
	}
	distance := target.DescriptorField{First: 8 * d.DistanceAt, Width: b.Tables.Pointer.Width()}
	if overlaps(distance) || slices.ContainsFunc(d.Fields, overlaps) {
		failf("the %s from %d on are partly those of another field", count(f.Width, "bit"), f.First)
	}
	if value := stated(r, "Value"); value == nil && r.IsA("DescriptorSetting") {
		f.Value = b.fieldSteps(r)
	} else {
		f.Value = b.fieldSteps(field[*tdlang.Dag](r, "Value"))
	}
	d.Fields = append(d.Fields, f)
}

// fieldSteps returns the steps that compute a value. An operation may have more than two operands.
func (b *builder) fieldSteps(value tdlang.Value) []target.FieldStep {
	switch v := value.(type) {
	case tdlang.Int:
		return []target.FieldStep{{Op: target.FieldNumber, Number: int64(v)}}
	case *tdlang.Record:
		if at := slices.Index(b.records.DerivedFrom("DescriptorSetting"), v); at >= 0 {
			return []target.FieldStep{{Op: target.FieldSetting, Number: int64(at)}}
		}
	case *tdlang.Dag:
		op, ok := fieldOps[v.Operator.String()]
		if !ok || len(v.Args) < 2 {
			break
		}
		steps := b.fieldSteps(v.Args[0].Value)
		for _, arg := range v.Args[1:] {
			if divisor, _ := arg.Value.(tdlang.Int); op == target.FieldDiv && divisor <= 0 {
				failf("%s must divide by a number above zero", v)
			}
			steps = append(steps, b.fieldSteps(arg.Value)...)
			steps = append(steps, target.FieldStep{Op: op})
		}
		return steps
	}
	failf("%v is not a number, a setting, or add, sub, mul, udiv or umax of several", value)
	return nil
}
