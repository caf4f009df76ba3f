package simt

// After allocation, copies become instructions, the frame is set up, and the blocks get their jumps.
//
// A lane's frame holds its slots, then the spilled vectors, then the saved registers. The frame
// pointer, where there is one, points at the second part.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/round"
	"github.com/tdgen/tdgen/runtime/target"
)

// Finish leaves code that is ready to be emitted.
func (p *Passes) Finish() {
	f, own := p.f, p.own
	slots := len(p.vectorSlots)
	if !p.isKernel() {
		slots += len(p.savedVectors) + len(p.holders)
	}
	if int64(slots*wordBytes) > p.w.SpaceFor(target.Private).MaxOffset+1 {
		p.refuse("a function with so many values at once")
	}
	own.PrivateBytes = round.Up(p.localsBytes+int64(slots*wordBytes), int64(p.m.Frame.Align))
	for _, id := range f.Order {
		b := &f.Blocks[id]
		p.out = p.out[:0]
		p.constants = p.constants[:0]
		for _, inst := range b.Insts {
			switch {
			case p.repeatsConstant(&inst):
			case inst.Op == mir.Copy:
				p.move(f.OperandsOf(&inst)[0], f.OperandsOf(&inst)[1])
			case inst.Op == mir.Entry && p.isKernel():
				p.startKernel()
			case inst.Op == mir.Entry:
				p.prologue()
			case inst.Op == mir.Unreachable || f.Info(&inst).Is(target.Returns) && p.isKernel():
				p.emit(p.w.Kernels.End)
			case f.Info(&inst).Is(target.Returns):
				p.epilogue()
				fallthrough
			default:
				p.out = append(p.out, inst)
			}
		}
		p.f.SetInsts(b, p.out)
	}
	// A callee counts the arguments on the stack as its own, but one that is not known cannot.
	if own.callsUnknown {
		own.PrivateBytes += round.Up(f.OutgoingBytes, int64(p.m.Frame.Align))
	}
	p.layOutBlocks()
	p.dropShortSkips()
	p.insertWaits()
	p.separateHazards()
	p.checkReach()
	p.countRegisters()
}

// heldConstant is a vector register that has a number in all lanes that run the current block.
type heldConstant struct {
	reg target.Reg
	n   int64
}

// repeatsConstant follows the constants in vector registers, and reports whether an instruction only sets one again.
func (p *Passes) repeatsConstant(inst *mir.Inst) bool {
	const maxConstants = 16
	operands := p.f.OperandsOf(inst)
	var set heldConstant
	if inst.Op == mir.Copy && operands[1].Kind == mir.Imm && p.inVectors(operands[0].Reg()) {
		set = heldConstant{target.Reg(operands[0].ID), operands[1].Imm}
	}
	if slices.Contains(p.constants, set) {
		return true
	}
	p.constants = slices.DeleteFunc(p.constants, func(c heldConstant) bool {
		overwrites := func(o mir.Operand) bool { return o.IsDef() && p.covers(&o, c.reg) }
		return inst.Call != 0 || slices.ContainsFunc(operands, overwrites) || slices.Contains(p.f.Info(inst).Clobbers, c.reg)
	})
	if set.reg != 0 && len(p.constants) < maxConstants {
		p.constants = append(p.constants, set)
	}
	return false
}

// move emits a copy of a word. Two that make a pair of scalars become one.
func (p *Passes) move(to, from mir.Operand) {
	w := p.w
	switch {
	case from.IsReg() && from.ID == to.ID:
	case p.inVectors(to.Reg()):
		p.emit(w.MoveVector, to, from)
	case from.IsReg() && p.inVectors(from.Reg()):
		p.emit(w.FirstLane, to, from)
	case !p.completesPair(to, from):
		p.emit(w.MoveScalar, to, from)
	}
}

func (p *Passes) completesPair(to, from mir.Operand) bool {
	if len(p.out) == 0 || p.out[len(p.out)-1].Op != p.w.MoveScalar {
		return false
	}
	last := &p.out[len(p.out)-1]
	pairs := p.w.Scalars[1]
	low := p.f.OperandsOf(last)
	follows := func(low, high mir.Operand) bool {
		return low.IsReg() && high.IsReg() && high.ID == low.ID+1 && slices.Contains(p.m.Classes[pairs].Regs, target.Reg(low.ID))
	}
	n := from.Imm<<wordBits | int64(uint32(low[1].Imm))
	switch {
	case !follows(low[0], to):
		return false
	case low[1].Kind == mir.Imm && from.Kind == mir.Imm && p.w.IsInline(n, 2):
		low[1].Imm = n
	case !follows(low[1], from):
		return false
	}
	last.Op = p.w.MoveMask
	low[0].Class = pairs
	low[1].Class = pairs
	return true
}

// scaled returns what the stack pointer counts for so many bytes in each lane.
func (p *Passes) scaled(bytes int64) mir.Operand { return immediate(bytes * int64(p.w.Lanes)) }

func (p *Passes) hasFramePointer() bool { return p.own.calls() || len(p.vectorSlots) > 0 }

func (p *Passes) startKernel() {
	k := &p.w.Kernels
	own := p.own
	frame := &p.m.Frame
	offset := p.physical(mir.Use, p.scratchOffset)
	if own.PrivateBytes > 0 || own.calls() || p.flatScratch != 0 || p.usesPrivate() {
		own.Inputs |= 1 << p.w.InputFor(target.ScratchOffset)
		p.emit(k.SetUpScratch, offset)
	}
	if p.flatScratch != 0 {
		p.emit(k.SetUpFlatScratch, mir.RegOperand(mir.Use, mir.Reg(p.flatScratch), p.w.Scalars[1]), offset)
	}
	if len(p.vectorSlots) > 0 {
		p.emit(p.w.MoveScalar, p.physical(mir.Def, frame.FramePointer), p.scaled(p.localsBytes))
	}
	if own.calls() {
		p.emit(p.w.MoveScalar, p.physical(mir.Def, frame.StackPointer), p.scaled(own.PrivateBytes))
	}
}

func (p *Passes) usesPrivate() bool {
	return slices.ContainsFunc(p.f.Order, func(id mir.BlockID) bool {
		return slices.ContainsFunc(p.f.Blocks[id].Insts, func(inst mir.Inst) bool {
			space := p.w.Insts[inst.Op].Space
			return space > 0 && p.w.Spaces[space-1].Role == target.Private
		})
	})
}

func (p *Passes) addTo(to, from target.Reg, bytes int64) {
	p.emit(p.w.AddScalar, p.physical(mir.Def, to), p.physical(mir.Use, from), p.scaled(bytes))
}

// saveOrRestoreVectors saves or restores vector registers. All lanes of a holder are written, even those that belong to the caller.
func (p *Passes) saveOrRestoreVectors(save bool) {
	w := p.w
	slot := len(p.vectorSlots)
	for i, r := range p.savedVectors {
		p.spillOrReload(r, slot+i, w.SpareWord, save)
	}
	if len(p.holders) == 0 {
		return
	}
	pair := w.Scalars[1]
	p.emit(w.SaveOr, mir.RegOperand(mir.Def, mir.Reg(w.SpareMask), pair), immediate(-1))
	for i, r := range p.holders {
		p.spillOrReload(r, slot+len(p.savedVectors)+i, w.SpareWord, save)
	}
	p.emit(w.MoveMask, mir.RegOperand(mir.Def, mir.Reg(w.Mask), pair), mir.RegOperand(mir.Use, mir.Reg(w.SpareMask), pair))
}

func (p *Passes) saveOrRestoreScalars(save bool) {
	for i, r := range p.savedScalars {
		p.spillOrReload(r, len(p.scalarSlots)+i, 0, save)
	}
}

func (p *Passes) prologue() {
	if len(p.savedVectors)+len(p.holders) == 0 {
		return
	}
	frame := &p.m.Frame
	p.addTo(p.w.SpareWord, frame.StackPointer, p.localsBytes)
	p.saveOrRestoreVectors(true)
	p.saveOrRestoreScalars(true)
	if p.hasFramePointer() {
		p.emit(p.w.MoveScalar, p.physical(mir.Def, frame.FramePointer), p.physical(mir.Use, p.w.SpareWord))
	}
	if p.own.calls() {
		p.addTo(frame.StackPointer, frame.StackPointer, p.own.PrivateBytes)
	}
}

func (p *Passes) epilogue() {
	if len(p.savedVectors)+len(p.holders) == 0 {
		return
	}
	frame := &p.m.Frame
	if p.own.calls() {
		p.addTo(frame.StackPointer, frame.StackPointer, -p.own.PrivateBytes)
	}
	p.addTo(p.w.SpareWord, frame.StackPointer, p.localsBytes)
	p.saveOrRestoreScalars(false)
	p.saveOrRestoreVectors(false)
}

// layOutBlocks drops empty blocks and adds the jumps that are needed.
func (p *Passes) layOutBlocks() {
	f := p.f
	forward := make([]mir.BlockID, len(f.Blocks))
	for _, id := range slices.Backward(f.Order) {
		// A loop keeps its header, so that one without code is still there.
		b := &f.Blocks[id]
		at := p.placeOf[id]
		forward[id] = id
		if id != 0 && len(b.Insts) == 0 && !p.blocks[at].isHeader(at) {
			forward[id] = b.Succs[0]
			if forward[b.Succs[0]] != 0 {
				forward[id] = forward[b.Succs[0]]
			}
		}
		b.Preds = b.Preds[:0]
	}
	f.Order = slices.DeleteFunc(f.Order, func(id mir.BlockID) bool { return forward[id] != id })
	for i, id := range f.Order {
		b := &f.Blocks[id]
		next := mir.BlockID(0)
		if i+1 < len(f.Order) {
			next = f.Order[i+1]
		}
		for k, s := range b.Succs {
			b.Succs[k] = forward[s]
		}
		if len(b.Succs) == 2 {
			branch := &b.Insts[len(b.Insts)-1]
			opposite := f.Info(branch).Opposite
			if b.Succs[0] == b.Succs[1] {
				b.Insts = b.Insts[:len(b.Insts)-1]
				b.Succs = b.Succs[:1]
			} else if b.Succs[0] == next && opposite != 0 {
				branch.Op = opposite
				slices.Reverse(b.Succs)
			}
		}
		if len(b.Succs) > 0 && b.Succs[len(b.Succs)-1] != next {
			b.Insts = append(b.Insts, f.NewInst(p.m.Frame.Jump))
		}
		for _, s := range b.Succs {
			f.Blocks[s].Preds = append(f.Blocks[s].Preds, id)
		}
	}
	f.LaidOut = true
}

func (p *Passes) checkReach() {
	f := p.f
	starts := make([]int, len(f.Blocks))
	ends := make([]int, len(f.Blocks))
	at := 0
	for _, id := range f.Order {
		starts[id] = at
		for i := range f.Blocks[id].Insts {
			at += p.w.Insts[f.Blocks[id].Insts[i].Op].Bytes
		}
		ends[id] = at
	}
	for _, id := range f.Order {
		for _, s := range f.Blocks[id].Succs {
			if max(starts[s]-ends[id], ends[id]-starts[s]) >= p.w.BranchReach {
				p.refuse("a branch across so much code")
			}
		}
	}
}

func (p *Passes) countRegisters() {
	f, own := p.f, p.own
	firstVector := p.m.Classes[p.w.Vectors[0]].Regs[0]
	firstScalar := p.w.Numbered[0]
	note := func(first target.Reg, words int) {
		if p.isVectorReg(first) {
			own.Vectors = max(own.Vectors, int(first-firstVector)+words)
		} else if int(first-firstScalar) < len(p.w.Numbered) {
			own.Scalars = max(own.Scalars, int(first-firstScalar)+words)
		}
	}
	note(firstVector, 1)
	note(p.w.Kernels.FirstInput, 0)
	for i, r := range InputRegisters(p.w, own) {
		if r != 0 {
			note(r, p.w.Inputs[i].Words)
		}
	}
	for _, id := range f.Order {
		for i := range f.Blocks[id].Insts {
			for _, o := range f.OperandsOf(&f.Blocks[id].Insts[i]) {
				if o.IsReg() {
					note(target.Reg(o.ID), p.wordsIn(o.Class))
				}
			}
		}
	}
	if !p.isKernel() {
		note(p.m.Frame.FramePointer, 1)
	}
}
