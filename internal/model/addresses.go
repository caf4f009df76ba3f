package model

import (
	"math"
	"math/bits"
	"regexp"
	"slices"

	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

const maxAddressForms = 32

func (b *builder) readAddressMode(r *tdlang.Record) {
	mode := target.AddressMode{Name: r.Name(), Class: b.classID(ref(r, "Registers"))}
	for _, form := range refs(r, "Forms") {
		mode.Forms = append(mode.Forms, b.readAddressForm(form, mode.Class))
	}
	if len(mode.Forms) > maxAddressForms {
		failf("an address mode has at most %d forms", maxAddressForms)
	}
	if mode.Find(target.AddressShape{Parts: target.HasBase}) != 0 {
		failf("the first form of an address mode has a base and no index, and its displacement may be zero")
	}
	if len(b.modes) > math.MaxUint8 {
		failf("a target has at most %d address modes", math.MaxUint8+1)
	}
	b.modes[r] = uint8(len(b.modes))
	b.Tables.AddressModes = append(b.Tables.AddressModes, mode)
}

// readAddressForm blames the mode for faults, as a form is often made in the prelude.
func (b *builder) readAddressForm(r *tdlang.Record, base target.ClassID) target.AddressForm {
	form := target.AddressForm{Text: text(r, "Text")}
	least, greatest, multiple := number(r, "Min"), number(r, "Max"), number(r, "Multiple")
	if least > greatest || least < math.MinInt32 || greatest > math.MaxInt32 {
		failf("the displacement of %q is from %d to %d, but must be a range of signed 32-bit numbers", form.Text, least, greatest)
	}
	if multiple < 1 || multiple&(multiple-1) != 0 || (least|greatest)&(multiple-1) != 0 {
		failf("the Multiple of %q must be a power of two that divides Min and Max", form.Text)
	}
	form.Displacement = target.Range{Min: least, Max: greatest, LowZeros: uint8(bits.TrailingZeros64(uint64(multiple)))}
	for _, scale := range numbers(r, "Scales") {
		if scale < 1 || scale > 128 || scale&(scale-1) != 0 {
			failf("a scale is a power of two up to 128, but %q has %d", form.Text, scale)
		}
		form.Scales |= uint8(scale)
		form.Parts |= target.HasIndex
		form.IndexClass = base
	}
	if class := optional(r, "IndexRegisters"); class != nil {
		if !form.Has(target.HasIndex) {
			failf("the IndexRegisters of %q would be ignored, as there are no Scales", form.Text)
		}
		form.IndexClass = b.classID(class)
		if t := b.classes[class].Types[0]; !t.IsInt() || t.IsVector() || t.Bits() != 8*b.Tables.Classes[form.IndexClass].Bytes {
			failf("the first type of %s must be an integer that fills it, as it holds an index", class)
		}
	}
	if flag(r, "SignExtends") {
		if !form.Has(target.HasIndex) || b.Tables.Classes[form.IndexClass].Bytes >= b.Tables.Pointer.Bytes() {
			failf("SignExtends needs an index that is narrower than a pointer, which %q lacks", form.Text)
		}
		form.Parts |= target.SignedIndex
	}
	if flag(r, "HasBase") {
		form.Parts |= target.HasBase
	}
	if flag(r, "Symbolic") {
		if multiple != 1 || least > 0 || greatest < 0 {
			failf("%q is Symbolic, so its displacement may be zero, and has no Multiple", form.Text)
		}
		form.Parts |= target.HasSymbol
	}
	form.OmitZero = flag(r, "OmitZero") && form.Has(target.HasBase) && !form.Has(target.HasSymbol)
	checkAddressText(&form)
	return form
}

var addressPart = regexp.MustCompile(`\$(\$|\w*)`)

func checkAddressText(form *target.AddressForm) {
	var parts []string
	if form.Has(target.HasBase) {
		parts = append(parts, "$b")
	}
	if form.Has(target.HasIndex) {
		parts = append(parts, "$i", "$s")
	}
	parts = append(parts, "$d")
	printed := addressPart.FindAllString(form.Text, -1)
	for _, part := range printed {
		if part != "$$" && !slices.Contains(parts, part) {
			failf("the text %q names %s, but the parts of its form are %v", form.Text, part, parts)
		}
	}
	hasOneValue := map[string]bool{
		"$d": form.Displacement.Min == form.Displacement.Max && !form.Has(target.HasSymbol),
		"$s": len(form.ScaleList()) == 1,
	}
	for _, part := range parts {
		if !hasOneValue[part] && !slices.Contains(printed, part) {
			failf("the text %q leaves out %s, which an address of its form may have", form.Text, part)
		}
	}
}

func (b *builder) checkAddressMode(r *tdlang.Record) {
	class := b.classes[ref(r, "Registers")]
	if class.Types[0] != b.Tables.Pointer {
		failAt(r, "Registers", "the first type of %s must be %s, that of pointers", class.Record, b.Tables.Pointer)
	}
	b.holdsFrameRegisters(r, class, "the bases of addresses", b.Tables.Frame.Scratch)
}
