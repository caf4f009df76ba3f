package regalloc

// The scan numbers the instructions, and collects each value's definition and uses. It takes the phis and the
// constants out of the blocks, since those become moves on edges and are rematerialized where they are needed.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

// sizeWeight is added to each frequency, since even code that never runs takes room.
const sizeWeight = 0.005

type scanner struct {
	// fence is the start of the block, or the last call in it. A value from before it is not local.
	fence position
	// preserved is the last call's list of registers, and notPreserved the set of the others.
	preserved    []target.Reg
	notPreserved regSet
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
	a.hasLoops = false
	a.meanCost = 0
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
	at := position(1)
	for _, id := range f.Order {
		at = a.scanBlock(id, at) + 1
	}
	a.chunks = a.chunks[:at.chunk()+1]
	a.meanCost /= float32(len(f.Order))
}

// scanJoin lists the phis of a block with several predecessors, and returns how many there are.
func (a *Allocator) scanJoin(id mir.BlockID) int {
	f := a.f
	code := &f.Blocks[id]
	b := &a.blocks[id]
	b.isJoin = true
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
			v := a.scanDef(result, never)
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
	b.frequency = code.Frequency + sizeWeight
	b.entry = 2 * int32(id)
	b.exit = 2*int32(id) + 1
	if code.Depth > 0 {
		b.loop = code.Header
		a.hasLoops = true
	}
	for _, phi := range a.phisOf(b) {
		a.values[phi].def = start
		a.values[phi].end = start
	}
	a.here = b
	a.hereID = id
	a.fence = start
	at := start + 1
	insts := code.Insts
	kept := 0
	for i := range insts {
		if insts[i].Op != mir.Nop && a.scanInst(&insts[i], at) {
			insts[kept] = insts[i]
			kept++
			at += 2
		}
	}
	code.Insts = code.Insts[:kept]
	a.stepAt(at).block = id
	b.end = at
	b.horizon = at
	a.meanCost += b.frequency * float32(len(insts)+1)
	a.chunks[start.chunk()].borders |= start.bit()
	if len(code.Succs) > 1 {
		b.branches = true
		a.chunks[at.chunk()].borders |= at.bit()
	}
	if len(code.Preds) == 1 {
		pred := &a.blocks[code.Preds[0]]
		b.entry = pred.exit
		if pred.start == 0 || pred == b {
			a.fail("block %d comes before its only predecessor", id)
		}
		if pred.horizon+1 == start {
			pred.horizon = at
		}
	}
	if b.join != 0 {
		b.exit = 2 * int32(b.join)
		a.scanEdge(b)
	}
	return at
}

// scanInst reports whether the instruction stays in its block.
func (a *Allocator) scanInst(inst *mir.Inst, at position) bool {
	ops := a.f.OperandsOf(inst)
	if inst.Op == mir.Phi || inst.Op == mir.Copy {
		a.scanCopy(inst, ops)
	}
	id := a.shapeOf[inst.Op]
	if id == 0 {
		id = a.describeOpcode(inst.Op)
	}
	s := &a.shapes[id]
	st := a.stepAt(at)
	*st = step{block: a.hereID, shape: id}
	plain := s.plain && inst.Call == 0 && len(ops) <= maxPlainOperands
	if s.tied != 0 && ops[s.tiedTo].Fixed != ops[s.tied].Fixed {
		fixed := max(ops[s.tiedTo].Fixed, ops[s.tied].Fixed)
		ops[s.tiedTo].Fixed = fixed
		ops[s.tied].Fixed = fixed
	}
	reads := false
	for i := range ops {
		o := &ops[i]
		switch {
		case !o.IsReg():
		case o.Kind == mir.Use:
			reads = true
			if !o.Reg().IsVirtual() {
				continue
			}
			st.inputs |= 1 << (i % maxPlainOperands)
			plain = plain && o.Fixed == 0
			a.scanUse(o, use{at: at, fixed: o.Fixed, folds: s.folds>>(i&31)&1 != 0})
		case o.Reg().IsVirtual():
			plain = plain && o.Fixed == 0 && i == 0
			a.scanDef(o, at+1)
		default:
			plain = false
		}
	}
	switch {
	case !plain:
		st.constraint = a.scanConstraints(inst, s, at)
	case !reads && len(ops) > 0 && ops[0].IsDef():
		return !a.scanConstant(inst, at)
	}
	if s.tied != 0 && ops[s.tiedTo].Fixed == 0 && ops[s.tiedTo].Reg().IsVirtual() {
		result := valueOf(&ops[s.tiedTo])
		a.values[result].source = inst.First + int32(s.tied)
		if s.partner != 0 {
			a.relate(&ops[s.partner], result, commuted)
		}
		a.relate(&ops[s.tied], result, tied)
	}
	return true
}

// scanCopy makes a copy of a phi with one input, and the target's instruction of a copy that names a register.
func (a *Allocator) scanCopy(inst *mir.Inst, ops []mir.Operand) {
	if inst.Op == mir.Phi {
		inst.Op = mir.Copy
	} else if !isVirtual(&ops[0]) || !isVirtual(&ops[1]) || ops[0].Fixed|ops[1].Fixed != 0 {
		moves := a.machine.MovesOf(ops[0].Class)
		inst.Op = moves.Copy
		ops[0].Class = moves.Class
		ops[1].Class = moves.Class
	}
}

func (a *Allocator) scanDef(o *mir.Operand, at position) *value {
	id := valueOf(o)
	v := &a.values[id]
	if v.def != 0 {
		a.fail("virtual register %d is defined twice", id)
	}
	v.def = at
	v.end = at
	v.defUnit = noUnit
	v.hint = noUnit
	v.class = a.f.Classes[id]
	v.narrowest = v.class
	if a.isNarrow[o.Class] {
		a.narrow(v, o)
	}
	return v
}

func (a *Allocator) scanUse(o *mir.Operand, u use) {
	v := &a.values[valueOf(o)]
	if v.origin != computed && (v.origin == undefined || u.fixed != 0) {
		return // it is rematerialized where it must be
	}
	v.end = u.at
	index := int32(len(a.uses))
	if v.firstUse == 0 {
		v.firstUse = index
	} else {
		a.uses[v.lastUse].next = index
	}
	v.lastUse = index
	a.uses = append(a.uses, u)
	if uint32(u.at-v.def) > uint32(u.at-a.fence) && v.extent != unranged {
		a.extend(valueOf(o))
	}
	if a.isNarrow[o.Class] {
		a.narrow(v, o)
	}
}

// extend notes that a value is used beyond a call, or in another block.
func (a *Allocator) extend(id valueID) {
	v := &a.values[id]
	if v.def == 0 || v.def == never {
		a.fail("block %d uses a virtual register before its definition", a.hereID)
	}
	if v.extent == local {
		a.extended = append(a.extended, id)
	}
	v.extent = acrossCall
	if v.def < a.here.start {
		v.extent = unranged // until it is given a range
	}
}

func (a *Allocator) narrow(v *value, o *mir.Operand) {
	if o.Fixed == 0 && a.classRegs[o.Class]&^a.classRegs[v.narrowest] == 0 {
		v.narrowest = o.Class
	}
}

// relate notes at an input's last use so far that a copy is saved if a result shares its register.
func (a *Allocator) relate(input *mir.Operand, result valueID, why tie) {
	if !isVirtual(input) {
		return
	}
	if v := &a.values[valueOf(input)]; v.origin == computed {
		u := &a.uses[v.lastUse]
		u.heir = result
		u.tie = why
	}
}

// scanConstant sets aside an instruction that has one result and reads no register, if that can run anywhere.
func (a *Allocator) scanConstant(inst *mir.Inst, at position) bool {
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
	v.def = at
	v.end = at
	v.source = int32(len(a.constants))
	grow.Reserve(&a.constants, 1)
	a.constants = append(a.constants, *inst)
	return true
}

// scanConstraints records the registers that an instruction names, and returns their index in a.constraints.
func (a *Allocator) scanConstraints(inst *mir.Inst, s *shape, at position) int32 {
	c := constraint{clobbered: s.clobbers}
	jumps := a.f.Info(inst).Is(target.Branches | target.Leaves)
	ops := a.f.OperandsOf(inst)
	for i := range ops {
		o := &ops[i]
		if !isVirtual(o) {
			if o.IsDef() {
				c.clobbered |= a.unitOf[o.ID].set() & a.classRegs[o.Class]
			}
			continue
		}
		v := &a.values[valueOf(o)]
		u := a.unitOf[o.Fixed]
		if u != noUnit && v.origin == computed {
			v.hint = u
		}
		if o.Kind == mir.Use {
			c.named |= u.set()
			continue
		}
		c.clobbered |= u.set()
		v.defUnit = u
		v.endsBlock = jumps
		if o.Imm != 0 && u == noUnit { // a tie of inline assembly
			v.source = inst.First + int32(o.Imm)
			a.relate(&ops[o.Imm], valueOf(o), tied)
		} else if o.Kind == mir.EarlyDef && !s.isTiedResult(i) && o.Imm == 0 {
			v.def = at
		}
	}
	after := &a.chunks[at.chunk()] // which has the next position too
	blocked := c.clobbered
	if inst.Call != 0 {
		c.clobbered |= a.scanCall(&a.f.Calls[inst.Call-1], at)
		blocked = c.clobbered
		if a.callClobbers&^blocked == 0 {
			after.calls |= (at + 1).bit()
			blocked &^= a.callClobbers
		}
	}
	for ; blocked != 0; blocked = blocked.rest() {
		after.block(blocked.first(), (at + 1).bit())
	}
	if c.named != 0 {
		after.names |= at.bit()
	}
	a.here.named |= c.named
	a.here.busy |= c.clobbered
	a.constraints = append(a.constraints, c)
	return int32(len(a.constraints) - 1)
}

// scanCall returns the registers that a call clobbers.
func (a *Allocator) scanCall(call *mir.Call, at position) regSet {
	b := a.here
	b.hasCall = true
	a.fence = at + 1
	if b.loop != 0 && b.frequency >= activeShare*a.blocks[b.loop].frequency {
		a.chunks[at.chunk()].hotCalls |= (at + 1).bit()
	}
	if !slices.Equal(call.Preserved, a.preserved) {
		a.preserved = call.Preserved
		a.notPreserved = ^a.setOf(call.Preserved)
	}
	if a.callClobbers == 0 {
		a.callClobbers = a.notPreserved
	}
	if call.ReturnsTwice {
		a.returnsTwice = append(a.returnsTwice, at)
		return allRegs
	}
	return a.notPreserved
}

// scanEdge records what the phis of a block's join read at its end.
func (a *Allocator) scanEdge(b *block) {
	join := &a.blocks[b.join]
	join.reentered = join.start != 0
	for _, phi := range a.phisOf(join) {
		input := &a.f.Operands[a.values[phi].source+b.predIndex]
		if a.values[valueOf(input)].origin == computed {
			a.scanUse(input, use{at: b.end, heir: phi, tie: feedsPhi})
		}
	}
}
