package regalloc

// Each instruction gets its registers in steps: the fixed operands, the inputs that are
// in place, the others with the tie and the early results, and last the ordinary results.
//
// With x in r1 and used again later, and y in r2:
//
//	z = sub x, y    (z tied to x)    =>    r3 = copy r1; r3 = sub r3, r2
//
// If x died here there would be no copy. Were it an add and y died, the inputs would be commuted.

import (
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

// request is an operand that needs a register before the instruction runs.
type request struct {
	operand int
	regs    regSet
}

func (a *Allocator) rewrite(inst *mir.Inst, st *step) {
	ops := a.f.OperandsOf(inst)
	s := &a.shapes[st.shape]
	if len(ops) > len(a.units) {
		a.units = make([]unit, 2*len(ops))
	}
	c := &a.constraints[st.constraint]
	if inst.Op == mir.Assembly {
		a.fixAssembly(inst, c)
	}
	a.locked = c.named
	a.clobbered = c.clobbered
	if a.narrows && inst.Call != 0 {
		a.clobbered |= a.heldTooWide()
	}
	if s.commutes[1] != s.commutes[0] {
		a.commute(inst, s, ops)
	}
	var fold *target.Fold
	folded := -1
	for left := s.folds; left != 0 && fold == nil; left &= left - 1 {
		if fold = a.foldFor(inst, ops, bits.TrailingZeros16(left)); fold != nil {
			folded = bits.TrailingZeros16(left)
		}
	}
	// Only fixed operands may be in the banned registers.
	banned := s.clobbers
	if a.locked|a.clobbered != 0 {
		banned |= a.placeFixed(ops)
	}
	if a.f.Info(inst).Is(target.Returns) {
		banned |= a.calleeSaved // they are restored first
	}
	a.placeInputs(s, ops, folded, banned)
	results := a.placeResults(s, ops)

	for i := range ops {
		if o := &ops[i]; isVirtual(o) && i != folded {
			o.ID = int32(a.regOf[a.units[i]])
			o.Fixed = 0
		}
	}
	if fold != nil {
		a.fold(inst, fold, folded)
	} else if inst.Op == mir.Copy || inst.Op == mir.Entry {
		inst.Op = mir.Nop
	}
	defAt := a.finalIndex() + 1
	for ; results != 0; results = results.rest() {
		v := a.heldIn(results.first())
		v.defAt = defAt
		a.finishDef(v)
	}
}

// finishDef stores a result that is unranged, and releases one that is not needed.
func (a *Allocator) finishDef(v *value) {
	if v.extent == unranged {
		a.at++
		a.emitStore(v.class, a.slotOf(v), v.defUnit)
		a.at--
		v.stored = true
	}
	if !a.isLive(v, a.at+2) {
		a.release(v)
	}
}

// commute exchanges two inputs if that saves a copy or allows a fold.
func (a *Allocator) commute(inst *mir.Inst, s *shape, ops []mir.Operand) {
	i := s.commutes[0]
	j := s.commutes[1]
	if j == s.tied || i != s.tied && s.folds>>i&1 != 0 {
		i, j = j, i
	}
	// Now i is the tied one, and j the one that may fold.
	x, y := &ops[i], &ops[j]
	if !isVirtual(x) || !isVirtual(y) {
		return
	}
	v := &a.values[valueOf(x)]
	w := &a.values[valueOf(y)]
	var exchange bool
	switch {
	case i != s.tied || s.tied == 0:
		exchange = v.regs == 0 && w.regs != 0 && s.folds>>j&1 != 0
	case x.Fixed != 0:
		exchange = w.regs.has(a.unitOf[x.Fixed]) && !v.regs.has(a.unitOf[x.Fixed])
	case isVirtual(&ops[s.tiedTo]):
		exchange = a.tiesBetter(w, v, &a.values[valueOf(&ops[s.tiedTo])])
	}
	if !exchange {
		return
	}
	x.ID, y.ID = y.ID, x.ID
	if s.negates != 0 {
		info := a.f.Info(inst)
		condition := &ops[s.negates]
		condition.Imm = int64(a.machine.Enums[info.Operands[info.Negates].Table].Opposite[condition.Imm])
	}
}

// tiesBetter reports whether a result should overwrite w rather than v.
func (a *Allocator) tiesBetter(w, v, result *value) bool {
	fitness := a.fitnessToTie(w)
	if other := a.fitnessToTie(v); fitness != other || fitness != expendable {
		return fitness > other
	}
	wanted := a.home(result, a.at+1).set()
	if wanted == 0 {
		hint, until := a.hintFor(result, a.at+1)
		wanted = a.lasting(v.regs|w.regs, a.at+1, until, hint).prefer(hint)
	}
	return w.regs&wanted != 0 && v.regs&wanted == 0
}

// How fit an input is to be overwritten.
const (
	needsCopy = iota
	needsLoad
	expendable
)

func (a *Allocator) fitnessToTie(v *value) int {
	switch {
	case v.regs == 0:
		return needsLoad
	case v.end <= a.at || v.regs.rest() != 0 || a.dies(v):
		return expendable
	}
	return needsCopy
}

// foldFor returns how to read a foldable input from memory, if that is where it is and loading it would serve no other use.
func (a *Allocator) foldFor(inst *mir.Inst, ops []mir.Operand, i int) *target.Fold {
	o := &ops[i]
	if o.Kind != mir.Use || !o.Reg().IsVirtual() || o.Fixed != 0 {
		return nil
	}
	v := &a.values[valueOf(o)]
	if v.regs != 0 || v.origin == constant || readsTwice(ops, i) {
		return nil
	}
	if needed := a.nextNeed(v, a.at+1); needed <= a.here.end {
		free := a.classRegs[v.class] &^ (a.occupied | a.unsaved)
		if a.home(v, a.at+1) != noUnit || a.lasting(free, a.at, needed, 0) != 0 {
			return nil
		}
	}
	info := a.f.Info(inst)
	for k := range info.Folds {
		if fold := &info.Folds[k]; mir.OperandIndex(info, int(fold.Operand)) == i && a.canFold(v, fold) {
			return fold
		}
	}
	return nil
}

func readsTwice(ops []mir.Operand, i int) bool {
	for j := range ops {
		if j != i && ops[j].Kind == mir.Use && ops[j].ID == ops[i].ID {
			return true
		}
	}
	return false
}

// placeFixed saves what the instruction would clobber and fills its fixed inputs.
// It returns the fixed registers that are written early.
func (a *Allocator) placeFixed(ops []mir.Operand) (early regSet) {
	for s := a.clobbered & a.occupied; s != 0; s = s.rest() {
		if u := s.first(); a.occupied.has(u) {
			a.keep(a.holds[u], 0)
		}
	}
	a.goals = a.goals[:0]
	for i := range ops {
		o := &ops[i]
		if o.Fixed == 0 || !isVirtual(o) {
			continue
		}
		u := a.unitOf[o.Fixed]
		a.units[i] = u
		if o.Kind == mir.EarlyDef {
			early |= u.set()
		} else if o.Kind == mir.Use {
			a.goals = append(a.goals, goal{valueOf(o), u})
		}
	}
	a.reachGoals()
	for _, o := range ops {
		if o.Kind == mir.Use && o.Fixed != 0 && o.Reg().IsVirtual() && a.holds[a.unitOf[o.Fixed]] != valueOf(&o) {
			a.fail("an instruction needs two values in %s", a.machine.Registers[o.Fixed].Name)
		}
	}
	return early
}

// listRequests locks the inputs that are in place, and returns the operands that still need a register.
func (a *Allocator) listRequests(s *shape, ops []mir.Operand, folded int, banned regSet) []request {
	fixed := a.locked
	requests := a.requests[:0]
	tight := false
	for lockPresent := true; ; lockPresent = false {
		for i := range ops {
			o := &ops[i]
			isRead := o.Kind == mir.Use && i != folded
			isEarlyClobber := o.Kind == mir.EarlyDef && !s.isTiedResult(i)
			needed := isRead || isEarlyClobber
			if !needed || o.Fixed != 0 || !o.Reg().IsVirtual() {
				continue
			}
			regs := a.regsFor(o) &^ banned
			if i == int(s.tied) && i != 0 {
				regs &= a.regsFor(&ops[s.tiedTo])
			} else if present := a.values[valueOf(o)].regs & regs; present != 0 && lockPresent {
				a.units[i] = present.first()
				a.locked |= present.first().set()
				continue
			}
			requests = append(requests, request{i, regs})
			tight = tight || regs.count() < len(ops)
		}
		if !tight || !lockPresent {
			break
		}
		// Inputs that are in place might take all of a small class, which has to choose first.
		a.locked = fixed
		requests = requests[:0]
	}
	if tight {
		slices.SortStableFunc(requests, func(x, y request) int { return x.regs.count() - y.regs.count() })
	}
	a.requests = requests
	return requests
}

// placeInputs serves the operands that need their registers before the instruction runs.
func (a *Allocator) placeInputs(s *shape, ops []mir.Operand, folded int, banned regSet) {
	var early regSet
	for _, r := range a.listRequests(s, ops, folded, banned) {
		o := &ops[r.operand]
		regs := r.regs &^ early
		id := valueOf(o)
		var u unit
		switch {
		case o.Kind == mir.EarlyDef:
			u = a.choose(&a.values[id], regs&^(a.locked|a.clobbered), a.at, 0)
			a.evict(u)
			a.clobbered |= u.set()
			early |= u.set()
		case r.operand == int(s.tied) && s.tied != 0:
			u = a.placeTied(id, &ops[s.tiedTo], regs)
			a.units[s.tiedTo] = u
			if ops[s.tiedTo].Kind == mir.EarlyDef {
				early |= u.set()
			}
		default:
			u = a.placeInput(id, regs)
		}
		a.units[r.operand] = u
		a.locked |= u.set()
	}
}

// placeInput locks one of some registers, with a value in it.
func (a *Allocator) placeInput(id valueID, regs regSet) unit {
	v := &a.values[id]
	if present := v.regs & regs; present != 0 {
		u := present.prefer(a.locked).first()
		a.locked |= u.set()
		return u
	}
	u := a.choose(v, regs&^a.locked, a.at, 0)
	a.locked |= u.set()
	a.evict(u)
	a.loadInto(id, u)
	return u
}

// placeTied puts an input where the result may overwrite it.
func (a *Allocator) placeTied(id valueID, result *mir.Operand, regs regSet) unit {
	v := &a.values[id]
	regs &^= a.clobbered
	if result.Kind == mir.EarlyDef {
		regs &^= a.locked
	} else {
		regs &^= a.locked &^ v.regs
	}
	var u unit
	if own := v.regs & regs; own != 0 && ((v.regs&^a.clobbered).rest() != 0 || a.dies(v)) {
		u = own.first()
		if own.rest() != 0 {
			wanted := a.home(&a.values[valueOf(result)], a.at+1)
			home := a.home(v, a.at+1)
			u = own.prefer(wanted.set()).prefer(^home.set()).first()
		}
	} else {
		u = a.choose(&a.values[valueOf(result)], regs, a.at+1, 0)
	}
	a.locked |= u.set()
	if !v.regs.has(u) {
		a.evict(u)
		a.loadInto(id, u)
	}
	a.clobbered |= u.set()
	a.keep(id, 0)
	return u
}

// placeResults frees the registers that die, and returns those that it gives the results.
func (a *Allocator) placeResults(s *shape, ops []mir.Operand) (results regSet) {
	var written, shortens regSet
	pending := false
	for i := range ops {
		if o := &ops[i]; o.Kind == mir.Use && o.Reg().IsVirtual() {
			if v := &a.values[valueOf(o)]; a.dies(v) {
				if s.shortens>>i&1 != 0 {
					shortens |= v.regs
				}
				a.release(v)
			}
		}
	}
	for lost := a.clobbered & a.occupied; lost != 0; lost = lost.rest() {
		a.vacate(lost.first())
	}
	isPlaced := func(i int) bool { return ops[i].Fixed != 0 || ops[i].Kind == mir.EarlyDef || s.isTiedResult(i) }
	for i := range ops {
		switch o := &ops[i]; {
		case !o.IsDef():
		case !o.Reg().IsVirtual():
			written |= a.unitOf[o.ID].set()
		case isPlaced(i):
			a.define(valueOf(o), a.units[i])
			results |= a.units[i].set()
		default:
			pending = true
		}
	}
	for i := 0; pending && i < len(ops); i++ {
		o := &ops[i]
		if o.Kind != mir.Def || !o.Reg().IsVirtual() || isPlaced(i) {
			continue
		}
		u := a.placeResult(&a.values[valueOf(o)], a.regsFor(o)&^(written|results|s.clobbers), shortens)
		a.units[i] = u
		a.define(valueOf(o), u)
		results |= u.set()
	}
	return results
}

// placeResult frees a register for a result that is written after the inputs are read.
func (a *Allocator) placeResult(v *value, candidates, liked regSet) unit {
	u := a.choose(v, candidates, a.at+1, liked)
	if a.occupied.has(u) {
		a.overwrite(u)
	}
	a.clobbered |= u.set()
	return u
}

// overwrite frees an occupied register for a result.
func (a *Allocator) overwrite(u unit) {
	a.clobbered |= u.set()
	a.keep(a.holds[u], 0)
	a.vacate(u)
}

func (a *Allocator) define(id valueID, u unit) {
	v := &a.values[id]
	a.settle(v, id, u)
	v.defUnit = u
}
