package printer

import (
	"strconv"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/support/grow"
)

// Inst fills the holes of the instruction's text.
func (p *Printer) Inst(inst *mir.Inst, from, to mir.BlockID) {
	pieces := p.templates[inst.Op]
	if pieces == nil {
		pieces = parseTemplate(p.description, p.f.Info(inst))
		p.templates[inst.Op] = pieces
	}
	if p.distances.mayBeFar(inst.Op, from, to) {
		info := *p.f.Info(inst)
		info.Asm = info.Far
		pieces = parseTemplate(p.description, &info)
	}
	operands := p.f.OperandsOf(inst)
	usesUnique := false
	const usualLength = 128
	out := grow.Room(p.Text, usualLength)
	for i := range pieces {
		piece := &pieces[i]
		out = append(out, piece.text...)
		switch piece.hole {
		case registerHole:
			out = append(out, piece.names[operands[piece.at].ID]...)
		case sourceHole:
			out = appendSource(out, piece, &operands[piece.at])
		case signedHole:
			out = p.operand(out, &operands[piece.at])
		case unsignedHole:
			out = strconv.AppendUint(out, uint64(operands[piece.at].Imm), 10)
		case formattedHole:
			out = p.description.FormatOf(piece.declared).Append(out, operands[piece.at].Imm, piece.declared.Kind)
		case namedHole:
			out = append(out, piece.names[operands[piece.at].Imm]...)
		case addressHole:
			out = p.address(out, piece, (*[mir.AddressParts]mir.Operand)(operands[piece.at:]))
		case targetHole:
			out = p.blockLabel(out, to)
		case uniqueHole:
			out = appendInt(append(out, '$'), p.unique)
			usesUnique = true
		}
	}
	if usesUnique {
		// Functions take turns at the numbers, so none needs to know how many the others use.
		p.unique += int64(len(p.module.Functions))
	}
	if p.Annotate {
		out = p.annotate(out, len(p.Text), inst)
	}
	p.Text = out
}

func (p *Printer) operand(out []byte, o *mir.Operand) []byte {
	if o.Kind == mir.Symbol {
		return appendOffset(p.declared(out, module.SymbolID(o.ID)), o.Imm)
	}
	return appendInt(out, o.Imm)
}

func (p *Printer) address(out []byte, piece *piece, parts *[mir.AddressParts]mir.Operand) []byte {
	base, index, displacement := &parts[0], &parts[1], &parts[2]
	at := piece.mode.Find(mir.ShapeOf(parts[:]))
	if at < 0 {
		panic("an address has a form that " + piece.mode.Name + " lacks")
	}
	form := &piece.mode.Forms[at]
	text := form.Text
	for i := 0; i < len(text); i++ {
		if text[i] != '$' || i+1 == len(text) {
			out = append(out, text[i])
			continue
		}
		i++
		switch text[i] {
		case 'b':
			out = append(out, piece.names[base.ID]...)
		case 'i':
			out = append(out, p.description.Classes[index.Class].Names[index.ID]...)
		case 's':
			out = appendInt(out, int64(index.Scale()))
		case 'd':
			if displacement.Imm != 0 || !form.OmitZero {
				out = p.operand(out, displacement)
			}
		default:
			out = append(out, text[i])
		}
	}
	return out
}
