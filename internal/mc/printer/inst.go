package printer

import (
	"strconv"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/mc/stream"
	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

// StartCode finds the blocks that need a label.
func (p *Printer) StartCode(int) {
	f := p.f
	p.targeted = grow.Zeroed(p.targeted, len(f.Blocks))
	p.tableInUse = grow.Zeroed(p.tableInUse, len(f.JumpTables))
	for _, id := range f.Order {
		p.findTargets(id)
	}
	if f.Scope.Function.Personality == 0 || !f.Unwind.Wanted {
		return
	}
	for i := range f.Calls {
		if pad := f.Calls[i].Pad; pad != 0 {
			p.targeted[pad] = true
		}
	}
}

// findTargets notes the blocks that need a label because of this one.
func (p *Printer) findTargets(id mir.BlockID) {
	f, b := p.f, &p.f.Blocks[id]
	for i := len(b.Insts) - 1; i >= 0 && len(b.Succs) > 0; i-- {
		inst := &b.Insts[i]
		if f.InDelaySlot(b, i) {
			continue
		}
		if inst.Op != f.Machine.Frame.Jump && !f.Info(inst).Is(target.Branches) {
			break
		}
		p.targeted[stream.TargetOf(f, id, inst)] = true
	}
	if b.Table != 0 && !p.tableInUse[b.Table-1] {
		p.tableInUse[b.Table-1] = true
		for _, to := range f.JumpTables[b.Table-1].Targets {
			p.targeted[to] = true
		}
	}
}

// EndCode prints nothing.
func (p *Printer) EndCode() {}

// StartBlock prints the block's label, if something goes there.
func (p *Printer) StartBlock(id mir.BlockID) {
	if p.targeted[id] {
		p.Text = append(p.blockLabel(p.Text, id), ':', '\n')
	}
}

// Insts fills the holes of each instruction's text.
func (p *Printer) Insts(block mir.BlockID, insts []mir.Inst) {
	out := p.Text
	p.block = block
	for i := range insts {
		inst := &insts[i]
		t := p.templates.byOpcode[inst.Op]
		if t == 0 || len(p.distances.spans) > 0 {
			t = p.templateOf(inst)
		}
		start := len(out)
		out = p.fill(out, t, inst, p.f.Operands[inst.First:][:inst.Count])
		if p.usedUnique {
			// Functions take turns at the numbers, so none needs to know how many the others use.
			p.unique += int64(len(p.module.Functions))
			p.usedUnique = false
		}
		if p.Annotate {
			out = p.annotate(out, start, inst)
		}
	}
	p.Text = out
}

func (p *Printer) templateOf(inst *mir.Inst) template {
	if p.distances.mayBeFar(inst.Op, p.block, stream.TargetOf(p.f, p.block, inst)) {
		return p.templates.ofFar(inst.Op)
	}
	return p.templates.ofInst(inst.Op)
}

// fill appends a template with its holes filled.
func (p *Printer) fill(out []byte, t template, inst *mir.Inst, operands []mir.Operand) []byte {
	for ; ; t++ {
		piece := &p.templates.pieces[t]
		out = piece.text.appendTo(grow.Room(out, 2*len(short{})))
		switch piece.hole {
		case endHole:
			return out
		case registerHole:
			out = p.templates.registers[piece.names+operands[piece.at].ID].appendTo(out)
		default:
			out = p.fillHole(out, piece, inst, operands)
		}
	}
}

func (p *Printer) fillHole(out []byte, piece *piece, inst *mir.Inst, operands []mir.Operand) []byte {
	d := p.description
	switch piece.hole {
	case noHole:
		return out
	case targetHole:
		return p.blockLabel(out, stream.TargetOf(p.f, p.block, inst))
	case uniqueHole:
		p.usedUnique = true
		return appendInt(append(out, '$'), p.unique)
	}
	switch o := &operands[piece.at]; piece.hole {
	case addressHole:
		return p.address(out, piece.table, (*[mir.AddressParts]mir.Operand)(operands[piece.at:]))
	case nonZeroHole:
		if o.Imm == 0 {
			return out
		}
		return p.operand(out, o)
	case signedHole:
		return p.operand(out, o)
	case unsignedHole:
		return strconv.AppendUint(out, uint64(o.Imm), 10)
	case signedFormatHole:
		return d.Formats[piece.table-1].Append(out, o.Imm, target.Signed)
	case unsignedFormatHole:
		return d.Formats[piece.table-1].Append(out, o.Imm, target.Unsigned)
	case namedHole:
		return append(out, d.Enums[piece.table].Names[o.Imm]...)
	case scaleHole:
		return appendInt(out, int64(o.Scale()))
	default:
		if o.Kind == mir.Imm {
			return appendInt(out, o.Imm)
		}
		return append(out, d.Classes[piece.table].Names[o.ID+int32(piece.words)]...)
	}
}

func (p *Printer) operand(out []byte, o *mir.Operand) []byte {
	if o.Kind == mir.Symbol {
		return appendOffset(p.declared(out, module.SymbolID(o.ID)), o.Imm)
	}
	return appendInt(out, o.Imm)
}

func (p *Printer) address(out []byte, mode uint8, parts *[mir.AddressParts]mir.Operand) []byte {
	form := encode.FormOf(&p.description.AddressModes[mode], parts)
	return p.fill(out, p.templates.ofForm(mode, form), nil, parts[:])
}
