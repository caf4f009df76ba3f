package simt

// Two accesses at constant distances from one register become one instruction, where the description has a
// PairedAccess for them. This runs on selected code, which is still in SSA form. The later of two loads moves
// up, and the earlier of two stores down, past no instruction that could notice.
//
//	a = load [p+1032]          q = p + 1024
//	b = load [p+1096]    =>    t = load_two [q+4*2], [q+4*18]
//	                           a = t.0; b = t.1

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

// maxPairDistance bounds how far an access moves, and so how much longer its value lives.
const maxPairDistance = 24

// movedBase is a base register plus a constant.
type movedBase struct {
	base  mir.Reg
	bytes int64
}

// An access has a value, a base and an offset, in this order.
const (
	valueOperand = iota
	baseOperand
	offsetOperand
)

func (p *Passes) pairAccesses() {
	if !p.c.Optimize || len(p.w.Pairs) == 0 {
		return
	}
	for at := range p.blocks {
		b := &p.f.Blocks[at]
		if !slices.ContainsFunc(b.Insts, p.mayPair) {
			continue
		}
		bases := map[movedBase]mir.Reg{}
		p.out = p.out[:0]
		for i := range b.Insts {
			inst := &b.Insts[i]
			if !p.mayPair(*inst) || !p.pairWithLater(b.Insts[i:], bases) {
				p.out = append(p.out, *inst)
			}
		}
		p.f.SetInsts(b, p.out)
	}
}

func (p *Passes) mayPair(inst mir.Inst) bool {
	space := p.w.Insts[inst.Op].Space
	return space > 0 && p.volatileSpaces>>p.w.Spaces[space-1].Role&1 == 0 &&
		slices.ContainsFunc(p.w.Pairs, func(pair target.PairedAccess) bool { return pair.Single == inst.Op })
}

// pairWithLater looks for a partner of the first instruction, and reports whether that is dealt with.
func (p *Passes) pairWithLater(insts []mir.Inst, bases map[movedBase]mir.Reg) bool {
	f := p.f
	first := &insts[0]
	barriers := target.Stores | target.HasEffects | target.Calls
	if f.Info(first).Is(target.Stores) {
		barriers |= target.Loads
	}
	for i := 1; i < min(len(insts), maxPairDistance); i++ {
		second := &insts[i]
		if second.Op == first.Op && f.OperandsOf(second)[baseOperand].ID == f.OperandsOf(first)[baseOperand].ID {
			if pair, moved := p.choosePair(first, second); pair != nil {
				p.joinAccesses(pair, first, second, p.movedBy(pair, f.OperandsOf(first)[baseOperand], moved, bases), moved)
				return true
			}
		}
		if second.Op == mir.Barrier || f.Info(second).Is(barriers) || p.w.Insts[second.Op].Drained {
			break
		}
	}
	return false
}

// choosePair returns the row that reaches both offsets, and how far the base must move for that.
func (p *Passes) choosePair(first, second *mir.Inst) (best *target.PairedAccess, moved int64) {
	a := p.f.OperandsOf(first)[offsetOperand].Imm
	b := p.f.OperandsOf(second)[offsetOperand].Imm
	for i := range p.w.Pairs {
		pair := &p.w.Pairs[i]
		if pair.Single != first.Op || a == b || (a-b)%pair.Unit != 0 {
			continue
		}
		// A round distance lets other pairs share the moved base.
		reach := pair.Unit * (pair.MaxOffset + 1)
		start := min(a, b)/reach*reach + a%pair.Unit
		if max(a, b)-start < reach && (best == nil || start == 0 && moved != 0) {
			best, moved = pair, start
		}
	}
	return best, moved
}

func (p *Passes) movedBy(pair *target.PairedAccess, base mir.Operand, bytes int64, bases map[movedBase]mir.Reg) mir.Operand {
	if bytes == 0 {
		return base
	}
	key := movedBase{base.Reg(), bytes}
	if class := p.w.Vectors[0]; bases[key] == 0 {
		distance := p.f.NewReg(class)
		bases[key] = p.f.NewReg(class)
		p.emit(mir.Copy, mir.RegOperand(mir.Def, distance, class), immediate(bytes))
		p.emit(pair.Add, mir.RegOperand(mir.Def, bases[key], class), mir.RegOperand(mir.Use, distance, class), base)
	}
	return mir.RegOperand(mir.Use, bases[key], base.Class)
}

func (p *Passes) joinAccesses(pair *target.PairedAccess, first, second *mir.Inst, base mir.Operand, moved int64) {
	f := p.f
	a := slices.Clone(f.OperandsOf(first))
	b := slices.Clone(f.OperandsOf(second))
	inUnits := func(access []mir.Operand) mir.Operand {
		return immediate((access[offsetOperand].Imm - moved) / pair.Unit)
	}
	if f.Info(first).Is(target.Stores) {
		*second = f.NewInst(pair.Both, a[valueOperand], base, inUnits(a), b[valueOperand], inUnits(b))
		return
	}
	words := p.wordsIn(a[valueOperand].Class)
	class := p.classFor(true, 2*words)
	both := f.NewReg(class)
	p.emit(pair.Both, mir.RegOperand(a[valueOperand].Kind, both, class), base, inUnits(a), inUnits(b))
	naming := func(result mir.Operand, from int) mir.Inst {
		result.Kind = mir.Def
		operands := []mir.Operand{result}
		for k := range words {
			operands = append(operands, mir.Operand{Kind: mir.Use, Class: class, ID: int32(both), Imm: int64(from + k)})
		}
		return f.NewInst(mir.Copy, operands...)
	}
	p.out = append(p.out, naming(a[valueOperand], 0))
	*second = naming(b[valueOperand], words)
}
