package encode

import (
	"strconv"

	"github.com/tdgen/tdgen/runtime/target"
)

// Labels appends a name for the place at a distance from the start of an instruction.
type Labels func(out []byte, distance int64) []byte

// AppendText appends an instruction's text. Without labels, the target of a branch is like .+8.
func AppendText(out []byte, d *target.Description, inst *Instruction, labels Labels) []byte {
	if labels == nil {
		labels = appendDistance
	}
	p := printer{&d.Encodings, labels, inst.Size}
	return p.form(out, inst)
}

func appendDistance(out []byte, distance int64) []byte {
	out = append(out, '.')
	if distance >= 0 {
		out = append(out, '+')
	}
	return strconv.AppendInt(out, distance, 10)
}

type printer struct {
	tables *target.Encodings
	labels Labels
	size   int
}

func (p *printer) form(out []byte, inst *Instruction) []byte {
	form := &p.tables.Forms[inst.Form]
	for i := 0; i < len(form.Text); i++ {
		if form.Text[i] == '$' {
			if i++; form.Text[i] != '$' {
				slot := form.Text[i] - 'a'
				out = p.operand(out, &p.tables.Kinds[form.Operands[slot]], &inst.Operands[slot])
				continue
			}
		}
		out = append(out, form.Text[i])
	}
	return out
}

func (p *printer) operand(out []byte, kind *target.Kind, o *Operand) []byte {
	switch {
	case o.Case != nil:
		return p.form(out, o.Case)
	case kind.Names != nil:
		return append(out, kind.Names[o.Value]...)
	case o.Symbol != "":
		return append(out, kind.Before+o.Symbol+kind.After...)
	case kind.Is(target.OnlySymbols) && p.tables.Fixups[kind.Fixup].FromEnd:
		return p.labels(out, o.Value+int64(p.size))
	case kind.Is(target.OnlySymbols):
		return p.labels(out, o.Value+int64(o.at))
	case kind.Is(target.OmitZero) && o.Value == 0:
		return out
	}
	out = append(out, kind.Before...)
	if kind.Is(target.Hex) && o.Value >= 0 {
		out = strconv.AppendInt(append(out, "0x"...), o.Value, 16)
	} else {
		out = strconv.AppendInt(out, o.Value, 10)
	}
	return append(out, kind.After...)
}
