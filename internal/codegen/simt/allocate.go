package simt

// Register allocation is first fit over the live ranges of live.go, one bank at a time. Each group of
// coalesced registers takes the first physical registers with which none of its words interferes:
//
//	%a  |-------|          v0
//	%b     |--------|      v1  interferes with %a
//	%c            |-----|  v0  %a is dead by now
//
// If a group finds none, its bank starts again with a few spare registers set aside, by falling spill
// weight. The groups left over are spilled everywhere: they live in slots, and pass through the spare
// registers at each use. A vector's slot is a word of the frame, and a scalar's is a lane of a vector register.

import (
	"cmp"
	"math"
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/internal/support/liverange"
	"github.com/tdgen/tdgen/runtime/target"
)

type allocator struct {
	placeOf []int // by mir.BlockID
	groups  []group
	arena   []liverange.Segment
	moves   []move
	// units holds what each register holds, and callPoints where calls clobber the caller-saved ones.
	units       []liverange.Range
	callPoints  []int32
	calleeSaved []bool
	// spare marks the registers that spilled values pass through, and limit is the first vector register that may not be used.
	spare []bool
	limit target.Reg

	vectorSlots, scalarSlots []liverange.Range
	// holders are the vector registers whose lanes are the scalar slots, and saved are the callee-saved registers that the function uses.
	holders, savedVectors, savedScalars []target.Reg
}

const (
	// spareRegisters is enough for the operands of any instruction.
	spareRegisters = 16
	maxHolders     = 8
)

// Allocate replaces the virtual registers.
func (p *Passes) Allocate() {
	p.calleeSaved = grow.Zeroed(p.calleeSaved, len(p.m.Registers))
	p.spare = grow.Zeroed(p.spare, len(p.m.Registers))
	for _, r := range p.f.Convention.Preserved {
		p.calleeSaved[r] = true
	}
	p.limit = p.m.Classes[p.w.Vectors[0]].Regs[0] + target.Reg(vectorLimit(p.m, p.own.Function.GroupSize))
	p.vectorSlots = p.vectorSlots[:0]
	p.scalarSlots = p.scalarSlots[:0]
	p.holders = p.holders[:0]
	p.findLiveRanges()
	p.coalesce()

	var scalars, vectors []mir.Reg
	for i := range p.groups {
		g := &p.groups[i]
		r := mir.FirstVirtual + mir.Reg(i)
		switch fixed := p.virtual(r).fixed; {
		case g.parent != 0 || g.weight == 0:
		case fixed != 0:
			g.home = int(fixed)
			p.occupy(p.units, r)
		case p.inVectors(r):
			vectors = append(vectors, r)
		default:
			scalars = append(scalars, r)
		}
	}
	if !p.assignAll(scalars) {
		p.setAside(p.w.Numbered)
		p.assignOrSpill(scalars, &p.scalarSlots)
	}
	p.savedScalars = p.toSave(p.savedScalars, p.w.Numbered)
	if p.own.calls() {
		p.saveFramePointer()
	}
	p.reserveHolders()
	allVectors := p.m.Classes[p.w.Vectors[0]].Regs
	if !p.assignAll(vectors) {
		p.saveFramePointer()
		p.reserveHolders()
		p.setAside(allVectors)
		p.assignOrSpill(vectors, &p.vectorSlots)
	}
	p.savedVectors = slices.DeleteFunc(p.toSave(p.savedVectors, allVectors), func(r target.Reg) bool { return slices.Contains(p.holders, r) })
	p.rewrite()
}

func (p *Passes) usable(r target.Reg) bool { return !p.spare[r] && (r < p.limit || !p.isVectorReg(r)) }

// setAside makes spare the last of a bank's registers that are caller-saved.
func (p *Passes) setAside(bank []target.Reg) {
	left := spareRegisters
	for _, r := range slices.Backward(bank) {
		if left > 0 && p.usable(r) && !p.calleeSaved[r] && len(p.units[r]) == 0 {
			p.spare[r] = true
			left--
		}
	}
}

func (p *Passes) toSave(list, bank []target.Reg) []target.Reg {
	list = list[:0]
	for _, r := range bank {
		if !p.isKernel() && p.calleeSaved[r] && len(p.units[r]) > 0 {
			list = append(list, r)
		}
	}
	return list
}

func (p *Passes) saveFramePointer() {
	if r := p.m.Frame.FramePointer; !p.isKernel() && !slices.Contains(p.savedScalars, r) {
		p.savedScalars = append(p.savedScalars, r)
	}
}

// reserveHolders takes whole vector registers for the scalar slots and the saved scalars.
func (p *Passes) reserveHolders() {
	needed := (len(p.scalarSlots) + len(p.savedScalars) + p.w.Lanes - 1) / p.w.Lanes
	for _, r := range p.m.Classes[p.w.Vectors[0]].Regs {
		free := len(p.units[r]) == 0 && p.usable(r)
		survivesCalls := p.calleeSaved[r] || !p.own.calls()
		if len(p.holders) < needed && free && survivesCalls {
			p.holders = append(p.holders, r)
			p.units[r] = liverange.Range{{To: math.MaxInt32, Value: -1}}
		}
	}
	if len(p.holders) < needed || needed > maxHolders {
		p.refuse("a function with so many scalar values at once")
	}
}

func (p *Passes) occupy(units []liverange.Range, r mir.Reg) {
	g := p.group(r)
	for k, t := range g.ranges[:p.wordsIn(p.f.ClassOf(r))] {
		units[g.home+k] = units[g.home+k].With(t...)
	}
}

func (g *group) extent() (start, length int32) {
	start = math.MaxInt32
	for _, t := range g.ranges {
		for _, s := range t {
			start = min(start, s.From)
		}
		length += t.Length()
	}
	return start, length
}

// sortBy sorts registers by a key of their groups.
func (p *Passes) sortBy(regs []mir.Reg, key func(g *group) float64) {
	keys := make([]float64, len(p.groups))
	for _, r := range regs {
		keys[r-mir.FirstVirtual] = key(p.group(r))
	}
	slices.SortFunc(regs, func(a, b mir.Reg) int {
		return cmp.Or(cmp.Compare(keys[a-mir.FirstVirtual], keys[b-mir.FirstVirtual]), cmp.Compare(a, b))
	})
}

// assignAll reports whether all groups find registers. If not, it takes none.
func (p *Passes) assignAll(regs []mir.Reg) bool {
	p.sortBy(regs, func(g *group) float64 {
		start, _ := g.extent()
		if g.hint == 0 {
			return float64(start)
		}
		return 0
	})
	before := slices.Clone(p.units)
	for i, t := range before {
		before[i] = slices.Clone(t)
	}
	for _, r := range regs {
		if !p.assign(r) {
			copy(p.units, before)
			return false
		}
	}
	return true
}

func (p *Passes) assignOrSpill(regs []mir.Reg, slots *[]liverange.Range) {
	p.sortBy(regs, func(g *group) float64 {
		_, length := g.extent()
		return -float64(g.weight) / float64(length+pointsPerInst)
	})
	most := int(p.w.SpaceFor(target.Private).MaxOffset+1) / wordBytes
	for _, r := range regs {
		if p.assign(r) {
			continue
		}
		g := p.group(r)
		width := p.wordsIn(p.f.ClassOf(r))
		g.spilled = true
		for g.home = 0; ; g.home++ {
			for len(*slots) < g.home+width {
				*slots = append(*slots, nil)
			}
			if isFree((*slots)[g.home:], g.ranges[:width]) {
				break
			}
		}
		p.occupy(*slots, r)
		if len(*slots) > most {
			p.refuse("a function with so many values at once")
		}
	}
}

func isFree(units, ranges []liverange.Range) bool {
	for k, t := range ranges {
		if units[k].Interferes(t) {
			return false
		}
	}
	return true
}

func (p *Passes) crossesCall(t liverange.Range) bool {
	return len(p.callPoints) > 0 && slices.ContainsFunc(t, func(s liverange.Segment) bool {
		i, _ := slices.BinarySearch(p.callPoints, s.From)
		return i < len(p.callPoints) && p.callPoints[i] <= s.To
	})
}

func (p *Passes) assign(r mir.Reg) bool {
	g := p.group(r)
	class := &p.m.Classes[p.f.ClassOf(r)]
	ranges := g.ranges[:class.Bytes/wordBytes]
	crosses := slices.ContainsFunc(ranges, p.crossesCall)
	take := func(first target.Reg, evenCalleeSaved bool) bool {
		for k := range target.Reg(len(ranges)) {
			u := first + k
			clobbered := crosses && !p.calleeSaved[u]
			unwanted := !evenCalleeSaved && p.calleeSaved[u]
			if !p.usable(u) || clobbered || unwanted {
				return false
			}
		}
		if !isFree(p.units[first:], ranges) {
			return false
		}
		g.home = int(first)
		p.occupy(p.units, r)
		return true
	}
	if g.hint != 0 && slices.Contains(class.Regs, g.hint) && take(g.hint, true) {
		return true
	}
	// A function that uses a callee-saved register has to save it.
	for _, evenCalleeSaved := range [...]bool{p.isKernel() || crosses, true} {
		for _, first := range class.Regs {
			if take(first, evenCalleeSaved) {
				return true
			}
		}
	}
	return false
}

func (p *Passes) physical(kind mir.Kind, r target.Reg) mir.Operand {
	return mir.RegOperand(kind, mir.Reg(r), p.classFor(p.isVectorReg(r), 1))
}

// spillOrReload moves a register to or from a slot of its bank. A vector's slots start at base.
func (p *Passes) spillOrReload(r target.Reg, slot int, base target.Reg, toSlot bool) {
	w := p.w
	if p.isVectorReg(r) {
		offset := immediate(int64(slot * wordBytes))
		if toSlot {
			p.emit(w.Spill, p.physical(mir.Use, r), p.physical(mir.Use, base), offset)
		} else {
			p.emit(w.Reload, p.physical(mir.Def, r), p.physical(mir.Use, base), offset)
		}
		return
	}
	holder := p.holders[slot/w.Lanes]
	lane := immediate(int64(slot % w.Lanes))
	if toSlot {
		p.emit(w.WriteLane, p.physical(mir.Def, holder), p.physical(mir.Use, holder), p.physical(mir.Use, r), lane)
	} else {
		p.emit(w.ReadLane, p.physical(mir.Def, r), p.physical(mir.Use, holder), lane)
	}
}

// borrowed is a spare register that stands for a slot during one instruction.
type borrowed struct {
	reg   target.Reg
	slot  int
	isDef bool
}

func (p *Passes) rewrite() {
	f := p.f
	var loans []borrowed
	for _, id := range f.Order {
		b := &f.Blocks[id]
		p.out = p.out[:0]
		for _, inst := range b.Insts {
			operands := f.OperandsOf(&inst)
			if inst.Op == mir.Undefined || inst.Op == mir.Copy && p.sameHome(operands[0], operands[1]) {
				continue
			}
			loans = loans[:0]
			for i := range operands {
				if declared := f.Info(&inst).Operands; i < len(declared) && declared[i].Tied {
					loans = p.rewriteTied(&operands[i], operands[declared[i].TiedTo], loans)
				} else if o := &operands[i]; o.IsReg() {
					loans = p.rewriteOperand(o, loans)
				}
			}
			for _, l := range loans {
				if !l.isDef {
					p.spillOrReload(l.reg, l.slot, p.m.Frame.FramePointer, false)
				}
			}
			p.out = append(p.out, inst)
			for _, l := range loans {
				if l.isDef {
					p.spillOrReload(l.reg, l.slot, p.m.Frame.FramePointer, true)
				}
			}
		}
		p.f.SetInsts(b, p.out)
	}
}

func (p *Passes) sameHome(a, b mir.Operand) bool {
	if !b.IsReg() || !b.Reg().IsVirtual() || a.Class != b.Class {
		return false
	}
	x, i := p.rootOf(a)
	y, j := p.rootOf(b)
	return p.group(x).spilled == p.group(y).spilled && p.group(x).home+i == p.group(y).home+j
}

// rewriteTied puts an input into the registers of its result, which are reloaded if they are borrowed.
func (p *Passes) rewriteTied(o *mir.Operand, result mir.Operand, loans []borrowed) []borrowed {
	o.ID = result.ID
	o.Imm = 0
	for _, l := range loans {
		if l.isDef && p.covers(o, l.reg) {
			loans = append(loans, borrowed{l.reg, l.slot, false})
		}
	}
	return loans
}

// rewriteOperand puts an operand into its registers, which it borrows if its value is spilled.
func (p *Passes) rewriteOperand(o *mir.Operand, loans []borrowed) []borrowed {
	if !o.Reg().IsVirtual() {
		o.ID += int32(o.Imm)
		o.Imm = 0
		return loans
	}
	r, offset := p.rootOf(*o)
	g := p.group(r)
	width := p.wordsIn(o.Class)
	o.ID = int32(g.home + offset)
	o.Imm = 0
	if !g.spilled {
		return loans
	}
	isLent := func(first target.Reg) bool {
		for k := range target.Reg(width) {
			if !p.spare[first+k] || slices.ContainsFunc(loans, func(l borrowed) bool { return l.reg == first+k }) {
				return true
			}
		}
		return false
	}
	slot := g.home + offset
	// Reading one scalar twice counts as one read, so it must stay one register.
	for _, l := range loans {
		if width == 1 && !o.IsDef() && !l.isDef && l.slot == slot && p.isVectorReg(l.reg) == p.inVectors(r) {
			o.ID = int32(l.reg)
			return loans
		}
	}
	for _, first := range p.m.Classes[p.classFor(p.inVectors(r), width)].Regs {
		if !isLent(first) {
			for k := range width {
				loans = append(loans, borrowed{first + target.Reg(k), slot + k, o.IsDef()})
			}
			o.ID = int32(first)
			return loans
		}
	}
	p.refuse("an instruction with so many spilled operands")
	return nil
}
