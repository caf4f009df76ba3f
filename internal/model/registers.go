package model

import (
	"regexp"
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

func (b *builder) registerRecord(reg target.Reg) *tdlang.Record {
	return b.records.Def(b.registerName(reg))
}

func (b *builder) registerName(reg target.Reg) string { return b.Tables.Registers[reg].Name }

func (b *builder) isReserved(reg target.Reg) bool { return flag(b.registerRecord(reg), "Reserved") }

// legalClasses returns the classes that LegalTypes give to a type, on any processor.
func (b *builder) legalClasses(t prim.Type) (classes []*Class) {
	for _, row := range b.Tables.Types {
		if row.Type == t {
			classes = append(classes, b.classes[b.records.Def(b.Tables.Classes[row.Class].Name)])
		}
	}
	return classes
}

func (b *builder) pointerClasses() []*Class { return b.legalClasses(b.Tables.Pointer) }

// checkRegisters makes sure that the text of each operand says which register or address it is.
func (b *builder) checkRegisters() {
	b.each("ZeroRegister", func(r *tdlang.Record) {
		if !flag(r, "Reserved") {
			failf("%s always reads as zero, so it must be Reserved", r)
		}
	})
	b.checkRegisterNames()
	b.each("NamedImmediate", func(r *tdlang.Record) {
		if bounds := numbers(r, "Range"); len(bounds) != 2 || bounds[0] < 0 || bounds[1] >= int64(len(texts(r, "Names"))) {
			failAt(r, "Range", "%s needs a name for each value in its Range", r)
		}
	})
	b.each("LegalTypes", b.checkLegalTypes)
	b.each("AddressMode", b.checkAddressMode)
}

// checkRegisterNames refuses one name for two registers that an operand could both take. Separate
// register files may use the same names, which their instructions then tell apart.
func (b *builder) checkRegisterNames() {
	type use struct {
		class *Class
		reg   target.Reg
	}
	first := map[string]use{}
	b.each("RegisterClass", func(r *tdlang.Record) {
		class := b.classes[r]
		for i, name := range texts(r, "Names") {
			reg := class.Members[i]
			earlier, known := first[name]
			switch {
			case name == "":
				failAt(r, "Names", "%s has no name in %s", b.registerName(reg), r)
			case known && earlier.reg != reg && slices.Contains(earlier.class.Members, reg) && slices.Contains(class.Members, earlier.reg):
				failAt(r, "Names", "%s and %s are both called %q", b.registerName(earlier.reg), b.registerName(reg), name)
			case !known || earlier.reg != reg:
				first[name] = use{class, reg}
			}
		}
	})
}

func (b *builder) checkLegalTypes(r *tdlang.Record) {
	class := b.classes[ref(r, "Registers")]
	if len(b.Tables.Classes[class.ID].Regs) == 0 {
		failf("all of %s is Reserved, so it can hold no value", class.Record)
	}
	for _, t := range typeList(r, "Types") {
		width := t.Width()
		if isWhole := width >= 8 && width <= 128 && width&(width-1) == 0; t.Kind() == prim.FlagsKind || !isWhole && width != 1 {
			failf("%s cannot be legal: an element has 1, 8, 16, 32, 64 or 128 bits, and flags need no class", t)
		}
		if t == b.Tables.Pointer && !b.hasWaves() {
			b.holdsFrameRegisters(r, class, "pointers")
		}
	}
}

// holdsFrameRegisters makes sure that a class has the registers from which the frame is reached.
func (b *builder) holdsFrameRegisters(r *tdlang.Record, class *Class, purpose string, more ...target.Reg) {
	frame := &b.Tables.Frame
	for _, reg := range append(more, frame.StackPointer, frame.FramePointer) {
		if reg != 0 && !slices.Contains(class.Members, reg) {
			failAt(r, "Registers", "%s holds %s, so it needs the Frame's %s", class.Record, purpose, b.registerName(reg))
		}
	}
}

var addressPart = regexp.MustCompile(`\$(\$|\w*)`)

func (b *builder) checkAddressMode(r *tdlang.Record) {
	mode, class := &b.Tables.AddressModes[b.modes[r]], b.classes[ref(r, "Registers")]
	if class.Types[0] != b.Tables.Pointer {
		failAt(r, "Registers", "the first type of %s must be %s, that of pointers", class.Record, b.Tables.Pointer)
	}
	b.holdsFrameRegisters(r, class, "the bases of addresses", b.Tables.Frame.Scratch)
	if slices.ContainsFunc(mode.Scales, func(scale uint8) bool { return scale&(scale-1) != 0 }) {
		failAt(r, "Scales", "a scale is a power of two")
	}
	if mode.Index != "" && len(mode.Scales) == 0 {
		failAt(r, "Index", "Index would be ignored, as there are no Scales")
	}

	// A text may leave out a part that has only one value.
	isFixed := map[string]bool{"$d": mode.Min == mode.Max, "$s": len(mode.Scales) == 1}
	checkAddressText(r, "Base", isFixed, "$b", "$d")
	checkAddressText(r, "BaseIndex", isFixed, "$b", "$i", "$s", "$d")
	checkAddressText(r, "Index", isFixed, "$i", "$s", "$d")
	checkAddressText(r, "Symbol", nil, "$d")
}

func checkAddressText(r *tdlang.Record, form string, isFixed map[string]bool, parts ...string) {
	asm := text(r, form)
	printed := addressPart.FindAllString(asm, -1)
	for _, part := range printed {
		if part != "$$" && !slices.Contains(parts, part) {
			failAt(r, form, "the text %q names %s, but the parts of %s are %v", asm, part, form, parts)
		}
	}
	for _, part := range parts {
		if asm != "" && !isFixed[part] && !slices.Contains(printed, part) {
			failAt(r, form, "the text %q leaves out %s, which an address of the form %s may have", asm, part, form)
		}
	}
}
