package encode

import (
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/support/operand"
	"github.com/tdgen/tdgen/runtime/target"
)

// FormOf returns which of a mode's forms an address has.
func FormOf(mode *target.AddressMode, address *[operand.AddressParts]operand.Operand) int {
	if isFirstForm(&mode.Forms[0].Displacement, &address[0], &address[1], &address[2]) {
		return 0
	}
	form := mode.Find(operand.ShapeOf(address[:]))
	if form < 0 {
		panic("an address has a form that " + mode.Name + " lacks")
	}
	return form
}

// isFirstForm reports whether an address is a base and a displacement that a mode's first form holds, as most are.
func isFirstForm(holds *target.Range, base, index, displacement *operand.Operand) bool {
	return index.Kind == operand.None && displacement.Kind == operand.Imm && base.Kind != operand.None && holds.Holds(displacement.Imm)
}

// choices returns how many variants an operand gives an instruction.
func choices(d *target.Description, o *target.Operand) int {
	switch o.Kind {
	case target.Address:
		return len(d.AddressModes[o.Table].Forms)
	case target.Named:
		return len(d.Enums[o.Table].Names)
	}
	if format := d.FormatOf(o); format != nil {
		return max(len(format.Values), 1)
	}
	return 1
}

// pickersOf returns the operands that choose an instruction's variant, or that print as other numbers.
func pickersOf(d *target.Description, info *target.Inst) (pickers []target.Picker) {
	for i := range info.Operands {
		o := &info.Operands[i]
		p := target.Picker{Operand: uint8(operand.Index(info, i)), Table: o.Table, Choices: uint32(choices(d, o))}
		switch format := d.FormatOf(o); {
		case o.Kind == target.Address:
			p.By = target.PickAddress
			p.Displacement = d.AddressModes[o.Table].Forms[0].Displacement
		case o.Kind == target.Named:
			p.By = target.PickName
		case format == nil:
			continue
		case format.Values != nil:
			p.By, p.Table = target.PickValue, o.Table-1
		case format.Divisor == 1 && format.Times == 1 && format.Plus == 0:
			continue
		default:
			p.By, p.Table = target.PickPrinted, o.Table-1
		}
		pickers = append(pickers, p)
	}
	return pickers
}

// variantOf returns the variant that some operands choose, and those with the numbers that the text has.
func (e *Encoder) variantOf(pickers []target.Picker, operands []operand.Operand) (variant uint32, _ []operand.Operand) {
	d := e.description
	for _, p := range pickers {
		pick := 0
		switch o := operands[p.Operand:]; p.By {
		case target.PickAddress:
			pick = FormOf(&d.AddressModes[p.Table], (*[operand.AddressParts]operand.Operand)(o))
		case target.PickName:
			pick = int(o[0].Imm)
		case target.PickValue:
			pick = slices.Index(d.Formats[p.Table].Values, o[0].Imm)
		default:
			e.printed = append(e.printed[:0], operands...)
			operands = e.printed
			operands[p.Operand].Imm = d.Formats[p.Table].Number(o[0].Imm)
		}
		if uint(pick) >= uint(p.Choices) {
			panic("an operand has a value without a name")
		}
		variant = variant*p.Choices + uint32(pick)
	}
	return variant, operands
}

// variantsOf lists what each variant picks for each operand.
func variantsOf(d *target.Description, info *target.Inst) [][]int {
	all := [][]int{{}}
	for i := range info.Operands {
		o := &info.Operands[i]
		var longer [][]int
		for _, picks := range all {
			for pick := range choices(d, o) {
				longer = append(longer, append(slices.Clip(picks), pick))
			}
		}
		all = longer
	}
	return all
}

func declaredOperand(info *target.Inst, at int) (declared int) {
	for declared+1 < len(info.Operands) && operand.Index(info, declared+1) <= at {
		declared++
	}
	return declared
}

// filler spells the operands of a machine instruction.
type filler interface {
	// register spells the one that lies some words after that in the operand.
	register(at int, class target.ClassID, word int, orConstant bool) string
	value(at int, kind target.OperandKind) string
	displacement(at int, isSymbol bool) string
	scale(at int) string
	block() string
	unique() string
}

// fillText returns the text of one variant of an instruction.
func fillText(d *target.Description, info *target.Inst, asm string, picks []int, f filler) string {
	return replaceDollars(asm, func(rest string) (string, int) {
		switch rest[0] {
		case 't':
			return f.block(), 1
		case 'u':
			return f.unique(), 1
		}
		declared := int(rest[0] - '0')
		o, at := &info.Operands[declared], operand.Index(info, declared)
		switch o.Kind {
		case target.Named:
			return d.Enums[o.Table].Names[picks[declared]], 1
		case target.Address:
			return fillAddress(&d.AddressModes[o.Table], picks[declared], at, f), 1
		case target.Signed, target.Unsigned, target.Symbol:
			switch format := d.FormatOf(o); {
			case format == nil:
			case format.Values != nil:
				return format.Texts[picks[declared]], 1
			case format.Number(0) != 0 || format.Times != 1:
				return f.value(at, target.Signed), 1
			}
			return f.value(at, o.Kind), 1
		}
		if d.Wave.Lanes == 0 {
			return f.register(at, o.Class, 0, false), 1
		}
		class := d.Wave.Classes[o.Class]
		if len(rest) < 3 || rest[1] != '.' || rest[2] < '0' || rest[2] >= '0'+target.MaxWords {
			return f.register(at, o.Class, 0, class.Inline || class.Literal), 1
		}
		words := d.Wave.Scalars[0]
		if class.Vector {
			words = d.Wave.Vectors[0]
		}
		return f.register(at, words, int(rest[2]-'0'), false), 3
	})
}

func fillAddress(mode *target.AddressMode, pick, at int, f filler) string {
	form := &mode.Forms[pick]
	return replaceDollars(form.Text, func(rest string) (string, int) {
		switch {
		case rest[0] == 'b':
			return f.register(at, mode.Class, 0, false), 1
		case rest[0] == 'i':
			return f.register(at+1, form.IndexClass, 0, false), 1
		case rest[0] == 's':
			return f.scale(at + 1), 1
		case rest[0] != 'd':
			return rest[:1], 1
		}
		return f.displacement(at+2, form.Has(target.HasSymbol)), 1
	})
}

// replaceDollars has each dollar sign, and some bytes of what follows it, replaced. Two of them stand for one.
func replaceDollars(text string, replace func(rest string) (with string, length int)) string {
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(text, "$")
		if rest == "" {
			return out.String() + text
		}
		with, length := "$", 1
		if rest[0] != '$' {
			with, length = replace(rest)
		}
		out.WriteString(before)
		out.WriteString(with)
		text = rest[length:]
	}
}
