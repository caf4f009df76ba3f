package regalloc

// The scan numbers the instructions, and collects each value's definition and uses. It takes the phis and the
// constants out of the blocks, since those become moves on edges and are rematerialized where they are needed.

import (
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

// sizeWeight is added to each frequency, since even code that never runs takes room.
const sizeWeight = 0.005

type scanner struct {
	// trace is where the one at hand starts. Fence is the same, or else the last call in it:
	// a value from before that is not local.
	trace, fence position
	// preserved is the last call's list of registers, and notPreserved the set of the others.
	preserved    []target.Reg
	notPreserved regSet
	// These are set where the function is not in SSA form.
	redefined position
	usedEarly bool
	// blankStep is one of the block at hand, and lastDefined the latest result.
	blankStep   step
	lastDefined valueID
}

func (a *Allocator) scan() {
	f := a.f
	a.values = grow.Zeroed(a.values, len(f.Classes))
	a.blocks = grow.Zeroed(a.blocks, len(f.Blocks))
	a.uses = append(grow.Room(a.uses[:0], len(f.Operands)+1), use{at: never})
	a.extended = grow.Room(a.extended[:0], len(f.Classes))
	a.phis = a.phis[:0]
	a.constants = a.constants[:0]
	a.constraints = append(a.constraints[:0], constraint{})
	a.returnsTwice = a.returnsTwice[:0]
	a.callClobbers = 0
	a.preserved = nil
	a.notPreserved = allRegs
	a.redefined = 0
	a.usedEarly = false
	a.loopsUnknown = false
	steps := 1
	for _, id := range f.Order {
		code := &f.Blocks[id]
		steps += len(code.Insts) + 1
		if len(code.Preds) > 1 {
			steps -= a.scanJoin(id)
		}
	}
	a.steps = grow.Room(a.steps[:0], steps)[:steps]
	a.chunks = grow.Zeroed(a.chunks, position(2*steps).chunk()+1)
	a.blocks[0].firstPred = -1
	at := position(1)
	for i, id := range f.Order {
		a.blocks[id].order = int32(i)
		at = a.scanBlock(id, at) + 1
	}
	a.chunks = a.chunks[:at.chunk()+1]
	if a.usedEarly {
		a.fail("a virtual register is used before its definition")
	}
	if a.redefined != 0 {
		a.fail("a virtual register is defined twice")
	}
}

// scanJoin lists the phis of a block with several predecessors, and returns how many there are.
func (a *Allocator) scanJoin(id mir.BlockID) int {
	f := a.f
	code := &f.Blocks[id]
	b := &a.blocks[id]
	b.isJoin = true
	b.firstPred = int32(never)
	for i, pred := range code.Preds {
		a.blocks[pred].join = id
		a.blocks[pred].predIndex = int32(i)
		if f.Terminator(&f.Blocks[pred]) != nil {
			a.fail("the edge from block %d to block %d has no place for moves", pred, id)
		}
	}
	b.firstPhi = int32(len(a.phis))
	for i := range code.Insts {
		inst := &code.Insts[i]
		if inst.Op == mir.Phi {
			result := &f.Operands[inst.First]
			v := &a.values[valueOf(result)]
			a.redefined |= v.def
			v.define(-1, f.Classes[valueOf(result)]) // until its block has a position
			v.isPhi = true
			v.source = inst.First + 1
			a.phis = append(a.phis, valueOf(result))
			inst.Op = mir.Nop
		} else if inst.Op != mir.Nop {
			break
		}
	}
	b.endPhi = int32(len(a.phis))
	return int(b.endPhi - b.firstPhi)
}

// scanBlock returns the block's end.
func (a *Allocator) scanBlock(id mir.BlockID, start position) position {
	code := &a.f.Blocks[id]
	b := &a.blocks[id]
	b.start = start
	b.runs = code.Frequency
	b.frequency = code.Frequency + sizeWeight
	if code.Depth > 0 {
		b.loop = code.Header
	}
	for i := b.firstPhi; i < b.endPhi; i++ {
		v := &a.values[a.phis[i]]
		v.def = start
		v.end = start
	}
	a.here = b
	a.hereID = id
	if len(code.Preds) != 1 || a.blocks[code.Preds[0]].end+1 != start {
		a.trace = start
		a.fence = start
	}
	a.at = start + 1
	a.blankStep.block = id
	a.blankStep.frequency = b.frequency
	if len(code.Insts) > 0 {
		a.scanInsts(code)
	}
	end := a.at
	*a.stepAt(end) = a.blankStep
	b.end = end
	b.horizon = end
	if len(code.Preds) == 1 {
		b.pred = code.Preds[0]
		pred := &a.blocks[b.pred]
		b.firstPred = pred.order
		if pred.horizon+1 == start {
			pred.horizon = end
		} else if pred.start == 0 || pred == b {
			a.fail("block %d comes before its only predecessor", id)
		}
	}
	if b.join != 0 {
		a.scanEdge(b)
	}
	return end
}

func (a *Allocator) scanInsts(code *mir.Block) {
	insts := code.Insts
	kept := 0
	for i := range insts {
		inst := &insts[i]
		if inst.Op == mir.Nop {
			continue
		}
		if inst.Op == mir.Phi || inst.Op == mir.Copy {
			a.scanCopy(inst)
		}
		id := a.shapeOf[inst.Op]
		if id == 0 {
			id = a.describeOpcode(inst.Op)
		}
		switch a.scanOperands(inst, &a.shapes[id]) {
		case unusual:
			if !a.scanUnusual(inst) && a.scanConstant(inst) {
				continue
			}
		case noInputs:
			if a.scanConstant(inst) {
				continue
			}
		}
		if kept != i {
			insts[kept] = *inst
		}
		kept++
		a.at += 2
	}
	code.Insts = code.Insts[:kept]
}

// scanCopy makes a copy of a phi with one input, and the target's instruction of a copy that names a register.
func (a *Allocator) scanCopy(inst *mir.Inst) {
	ops := a.f.OperandsOf(inst)
	if inst.Op == mir.Phi {
		inst.Op = mir.Copy
	} else if !isVirtual(&ops[0]) || !isVirtual(&ops[1]) || ops[0].Fixed|ops[1].Fixed != 0 {
		moves := a.machine.MovesOf(ops[0].Class)
		inst.Op = moves.Copy
		ops[0].Class = moves.Class
		ops[1].Class = moves.Class
	}
}

// finding says what else there is to do for an instruction whose operands have been scanned.
type finding uint8

const (
	ordinary finding = iota
	noInputs         // so it may be a constant
	unusual          // so it may not be plain
)

// scanOperands records an instruction's step, definitions and uses. It is the hottest loop, and so makes no calls.
func (a *Allocator) scanOperands(inst *mir.Inst, s *shape) finding {
	st := a.stepAt(a.at)
	*st = a.blankStep
	st.shape = s.id
	ops := a.f.Operands[:inst.First+inst.Count]
	first := int(inst.First)
	var oddities uint16
	for i := first; i < len(ops); i++ {
		o := &ops[i]
		id := valueOf(o)
		switch {
		case o.Kind == mir.Use && id >= 0:
			st.inputs |= 1 << ((i - first) & (maxPlainOperands - 1))
			oddities |= uint16(o.Fixed) | a.lacks[o.Class]
			v := &a.values[id]
			if v.origin != computed && (v.origin == undefined || o.Fixed != 0) {
				continue // it is rematerialized where it must be
			}
			u := a.addUse(v)
			u.fixed = o.Fixed
			u.role = s.roles[(i-first)&(maxPlainOperands-1)]
			u.heir = a.lastDefined
			v.roles |= u.role
			if v.def < a.fence && v.extent != unranged {
				a.extend(v, id)
			}
		case !o.IsDef():
		case id < 0:
			oddities = 1
		default:
			oddities |= uint16(o.Fixed) | a.lacks[o.Class] | uint16(i-first)
			st.hasResult = true
			a.lastDefined = id
			v := &a.values[id]
			a.redefined |= v.def
			v.define(a.at+1, a.f.Classes[id])
		}
	}
	switch {
	case oddities != 0 || !s.plain || inst.Call != 0 || inst.Count > maxPlainOperands:
		return unusual
	case st.inputs == 0:
		return noInputs
	}
	return ordinary
}

func (v *value) define(at position, class target.ClassID) {
	v.def = at
	v.end = at
	v.defUnit = noUnit
	v.hint = noUnit
	v.class = class
	v.narrowest = class
}

// addUse returns one at the position at hand, for the caller to complete.
func (a *Allocator) addUse(v *value) *use {
	index := len(a.uses)
	a.uses = a.uses[:index+1]
	if v.firstUse == 0 {
		v.firstUse = int32(index)
	} else {
		a.uses[v.lastUse].next = int32(index)
	}
	v.lastUse = int32(index)
	v.end = a.at
	u := &a.uses[index]
	u.at = a.at
	u.next = 0
	return u
}

// extend notes that a value is used beyond a call, or in another trace.
func (a *Allocator) extend(v *value, id valueID) {
	if v.extent == local {
		a.extended = a.extended[:len(a.extended)+1]
		a.extended[len(a.extended)-1] = id
	}
	v.extent = acrossCall
	if v.def < a.trace {
		v.extent = unranged // until it is given a range
		a.usedEarly = a.usedEarly || v.def <= 0
	}
}

// scanConstant sets aside a plain instruction that reads no value, if it can run anywhere.
func (a *Allocator) scanConstant(inst *mir.Inst) bool {
	if st := a.stepAt(a.at); st.inputs != 0 || !st.hasResult {
		return false
	}
	result := &a.f.Operands[inst.First]
	v := &a.values[valueOf(result)]
	switch {
	case inst.Op == mir.Undefined:
		v.origin = undefined
	case !a.f.IsConstant(inst) || a.classRegs[v.class]&^a.classRegs[result.Class] != 0:
		return false
	case a.f.Info(inst).Is(target.Loads):
		v.origin = pooled
	default:
		v.origin = constant
	}
	v.def = a.at
	v.end = a.at
	v.source = int32(len(a.constants))
	grow.Reserve(&a.constants, 1)
	a.constants = append(a.constants, *inst)
	return true
}

// scanEdge records what the phis of a block's join read at its end.
func (a *Allocator) scanEdge(b *block) {
	join := &a.blocks[b.join]
	join.firstPred = min(join.firstPred, b.order)
	if join.start != 0 {
		b.isLatch = true
		join.lastLatch = b.order
		a.loopsUnknown = a.loopsUnknown || join.loop != b.join
	}
	for i := join.firstPhi; i < join.endPhi; i++ {
		phi := a.phis[i]
		id := a.phiInput(&a.values[phi], b)
		v := &a.values[id]
		if v.origin != computed {
			continue
		}
		u := a.addUse(v)
		u.heir = phi
		u.fixed = 0
		u.role = feedsPhi
		v.roles |= feedsPhi
		if v.def < a.fence && v.extent != unranged {
			a.extend(v, id)
		}
	}
}
