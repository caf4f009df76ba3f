package finish

// A prologue or an epilogue is built once, in p.insts. As it goes, frame.now follows the stack pointer
// and the saved registers, and each instruction that changes them is marked for the unwind table.

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/round"
	"github.com/tdgen/tdgen/runtime/target"
)

// maxProbes bounds the probes of a prologue, which has no loop. Large variables do not count: they are allocated later.
const maxProbes = 1 << 14

// progress is how much of the frame is there.
type progress struct {
	depth   int64 // of the stack pointer
	touched int64 // the greatest depth that has been written
	saved   int   // how many of the saves are in their places
	// viaFramePointer is set where the caller's frame is found from the frame pointer.
	viaFramePointer bool
	signed          bool // of the return address
}

// insertPrologues puts the prologue on each way into the framed blocks.
func (p *Finisher) insertPrologues() {
	f := p.f
	fr := &p.frame
	u := &p.f.Unwind
	for _, s := range fr.saves {
		u.Saves = append(u.Saves, mir.Save{Reg: s.reg, Offset: -s.depth})
	}
	fr.now = progress{depth: fr.entry, touched: fr.entry}
	u.States = append(u.States, mir.FrameState{}, p.frameState(), mir.FrameState{})
	p.prologue()
	u.States[mir.WholeFrame] = p.frameState()
	p.insts[len(p.insts)-1].Frame = mir.WholeFrame
	for _, id := range f.Order {
		b := &f.Blocks[id]
		switch {
		case !p.blocks[id].framed:
		case p.opensFrame(id):
			f.Insert(b, 0, p.insts...)
		default:
			b.InFrame = true
		}
	}
}

// insertEpilogues puts the epilogue before each return of the framed blocks.
func (p *Finisher) insertEpilogues() {
	p.epilogue()
	for _, id := range p.returns {
		if p.blocks[id].framed {
			p.insertBeforeLast(&p.f.Blocks[id], p.insts...)
		}
	}
}

func (p *Finisher) prologue() {
	fr, m := &p.frame, p.f.Machine
	p.insts = p.insts[:0]
	if fr.signing != nil {
		p.toggleSignature(fr.signing.Sign)
	}
	if m.Frame.Push != 0 {
		p.growStack(fr.top)
	}
	for _, s := range fr.saves {
		if s.pushed {
			fr.now.depth = s.depth
			p.save(s, p.newInst(m.Frame.Push, int64(s.reg)))
			if p.f.UsesFramePointer && s.reg == m.Frame.FramePointer {
				p.setFramePointer()
			}
		}
	}
	p.growStack(fr.saving)
	for _, s := range fr.saves {
		if !s.pushed {
			p.save(s, p.stackAccess(m.MovesOf(s.class).Store, s.reg, s.depth))
		}
	}
	if p.f.UsesFramePointer && m.Frame.Push == 0 {
		p.setFramePointer()
	}
	p.growStack(fr.body)
	if fr.signing != nil && p.f.ReadsLink {
		p.insts = append(p.insts, p.newInst(fr.signing.Strip))
	}
}

// epilogue undoes the prologue. A register that is loaded again counts as saved until its place is given up.
func (p *Finisher) epilogue() {
	fr, m := &p.frame, p.f.Machine
	p.insts = p.insts[:0]
	pushes := 0
	for pushes < len(fr.saves) && fr.saves[pushes].pushed {
		pushes++
	}
	if p.f.MovesStack {
		fr.now.depth = fr.saving
		if pushes == len(fr.saves) {
			fr.now.depth = fr.pushed
		}
		p.resetStack()
	} else {
		p.moveStack(fr.saving)
	}
	stored := slices.All(fr.saves[pushes:])
	if fr.deepestFirst {
		stored = slices.Backward(fr.saves)
	}
	for _, s := range stored {
		p.restore(s, p.stackAccess(m.MovesOf(s.class).Load, s.reg, s.depth))
	}
	fr.now.saved = pushes
	p.moveStack(fr.pushed)
	for _, s := range slices.Backward(fr.saves[:pushes]) {
		fr.now.depth = s.depth - int64(m.Pointer.Bytes())
		fr.now.saved--
		p.restore(s, p.newInst(m.Frame.Pop, int64(s.reg)))
	}
	p.moveStack(fr.entry)
	if fr.signing != nil {
		p.toggleSignature(fr.signing.Check)
	}
	p.insts[len(p.insts)-1].Frame = mir.NoFrame
}

// resetStack sets the stack pointer from the frame pointer, which is about to be restored. It takes
// one write, since an interrupt would overwrite whatever lay below a stack pointer on its way.
func (p *Finisher) resetStack() {
	fr, frame := &p.frame, &p.f.Machine.Frame
	bytes := fr.pointer - fr.now.depth
	if bytes == 0 || !p.isTied(p.adder(bytes)) {
		p.offset(frame.StackPointer, frame.FramePointer, bytes)
		return
	}
	p.offset(frame.FramePointer, frame.FramePointer, bytes)
	fr.pointer = fr.now.depth
	p.markState()
	p.offset(frame.StackPointer, frame.FramePointer, 0)
}

// stackAccess returns a load or a store of a register at a depth.
func (p *Finisher) stackAccess(opcode target.Opcode, r target.Reg, depth int64) mir.Inst {
	return p.newInst(opcode, int64(r), int64(p.f.Machine.Frame.StackPointer), p.frame.now.depth-depth)
}

func (p *Finisher) save(s save, inst mir.Inst) {
	now := &p.frame.now
	now.saved++
	now.touched = max(now.touched, s.depth)
	p.insts = append(p.insts, inst)
	p.markState()
}

func (p *Finisher) restore(s save, inst mir.Inst) {
	if s.reg == p.f.Machine.Frame.FramePointer {
		p.frame.now.viaFramePointer = false
	}
	p.insts = append(p.insts, inst)
	p.markState()
}

func (p *Finisher) setFramePointer() {
	fr, m := &p.frame, p.f.Machine
	p.offset(m.Frame.FramePointer, m.Frame.StackPointer, fr.now.depth-fr.pointer)
	fr.now.viaFramePointer = true
	p.markState()
}

// growStack moves the stack pointer down to a depth. A function that is probed leaves at most half
// an interval untouched, so that it cannot step over a guard page together with its caller or callee.
func (p *Finisher) growStack(depth int64) {
	f, now := p.f, &p.frame.now
	if interval := f.Scope.Function.ProbeInterval; interval != 0 {
		align := int64(f.Machine.Frame.Align)
		step := max(interval/2&^(align-1), align)
		if depth/step > maxProbes {
			f.Scope.Unsupported(fmt.Sprintf("probing more than %d bytes of spills and stack arguments", maxProbes*step))
		}
		store := f.Machine.MovesOf(f.Machine.ClassOf(f.Machine.Pointer)).Store
		for depth > now.depth && depth-now.touched > step {
			next := max((now.touched+step)&^(align-1), round.Align(now.depth+1, align))
			p.moveStack(min(next, depth))
			now.touched = now.depth
			p.insts = append(p.insts, p.stackAccess(store, f.Machine.Frame.FramePointer, now.depth))
		}
	}
	p.moveStack(depth)
}

func (p *Finisher) moveStack(depth int64) {
	now := &p.frame.now
	stack := p.f.Machine.Frame.StackPointer
	if depth != now.depth {
		p.offset(stack, stack, now.depth-depth)
		now.depth = depth
		p.markState()
	}
}

// markState says that the last instruction leaves the frame as it is now.
func (p *Finisher) markState() {
	u := &p.f.Unwind
	p.insts[len(p.insts)-1].Frame = mir.FrameStateID(len(u.States))
	u.States = append(u.States, p.frameState())
}

func (p *Finisher) frameState() mir.FrameState {
	fr, m := &p.frame, p.f.Machine
	state := mir.FrameState{Base: m.Frame.StackPointer, Offset: fr.now.depth, Saved: fr.now.saved, Signed: fr.now.signed}
	if fr.now.viaFramePointer {
		state.Base = m.Frame.FramePointer
		state.Offset = fr.pointer
	}
	return state
}

// offset adds to p.insts what sets one register to another plus some bytes.
func (p *Finisher) offset(to, from target.Reg, bytes int64) {
	m, add := p.f.Machine, p.adder(bytes)
	if to != from && (bytes == 0 || p.isTied(add)) {
		p.insts = append(p.insts, p.newCopy(m.ClassOf(m.Pointer), to, from))
		from = to
	}
	if bytes != 0 {
		p.insts = append(p.insts, p.newInst(add, int64(to), int64(from), bytes))
	}
}

// adder returns the instruction that adds some bytes to a register.
func (p *Finisher) adder(bytes int64) target.Opcode {
	frame := &p.f.Machine.Frame
	if frame.AddFar != 0 && (bytes < frame.AddMin || bytes > frame.AddMax) {
		return frame.AddFar
	}
	return frame.Add
}

func (p *Finisher) isTied(add target.Opcode) bool { return p.f.Machine.Insts[add].Operands[1].Tied }

// expandAddresses replaces the Frame's made-up instruction for addresses.
func (p *Finisher) expandAddresses() {
	f := p.f
	for _, id := range f.Order {
		b := &f.Blocks[id]
		p.insts = p.insts[:0]
		for _, inst := range b.Insts {
			if inst.Op != f.Machine.Frame.Address {
				p.insts = append(p.insts, inst)
				continue
			}
			operands := f.OperandsOf(&inst)
			first := len(p.insts)
			p.offset(target.Reg(operands[0].ID), target.Reg(operands[1].ID), operands[mir.AddressParts].Imm)
			if first < len(p.insts) {
				p.insts[first].Pos = inst.Pos
			}
		}
		p.f.SetInsts(b, p.insts)
	}
}
