package regalloc

// Inline assembly may have any number of ties and early results, and narrow sets of registers. So the walk
// first picks a register for each operand, and then treats the instruction like a call, all of whose operands are fixed.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/target"
)

// seat is a register that some operands share.
type seat struct {
	inputs []int // all of one value
	result int   // or zero
	// early is set if no other input may be in the register.
	early bool
	regs  regSet
	unit  unit
}

// fixAssembly gives each operand of the instruction at hand a Fixed register.
func (a *Allocator) fixAssembly(inst *mir.Inst, c *constraint) {
	statement, ops := a.f.AssemblyOf(inst), a.f.OperandsOf(inst)
	seats := a.listSeats(statement, ops)
	// Those with the least choice go first, and of them those that are taken throughout.
	rank := func(s *seat) int {
		if s.early || s.result != 0 && len(s.inputs) > 0 {
			return 2 * s.regs.count()
		}
		return 2*s.regs.count() + 1
	}
	slices.SortStableFunc(seats, func(x, y seat) int { return rank(&x) - rank(&y) })
	// Without preferences, inputs and results pile up in the same registers, which leaves the most for others.
	first := func(_ *seat, regs regSet) unit { return regs.first() }
	if !a.fillSeats(seats, ops, func(s *seat, regs regSet) unit { return a.bestSeat(s, ops, regs) }) && !a.fillSeats(seats, ops, first) {
		statement.Failf("the inline assembly needs more registers than there are")
	}
	for _, s := range seats {
		for _, i := range s.inputs {
			ops[i].Fixed = a.regOf[s.unit]
			c.named |= s.unit.set()
		}
		if s.result != 0 {
			ops[s.result].Fixed = a.regOf[s.unit]
			c.clobbered |= s.unit.set()
		}
	}
}

func (a *Allocator) listSeats(statement *module.Assembly, ops []mir.Operand) (seats []seat) {
	allowed := make([]regSet, len(ops))
	var clobbered regSet
	for i := range ops {
		if o := &ops[i]; o.IsDef() && !isVirtual(o) {
			clobbered |= a.unitOf[o.ID].set()
		}
	}
	named := clobbered
	for i := range ops {
		if o := &ops[i]; o.Fixed != 0 {
			allowed[i] = a.unitOf[o.Fixed].set()
			named |= allowed[i]
		} else if isVirtual(o) {
			allowed[i] = a.regsFor(o) &^ a.setOf(statement.Clobbers)
		}
	}
	if named&a.withheld != 0 {
		statement.Failf("inline assembly that takes the frame pointer is not supported in a function that needs it")
	}
	for _, o := range statement.Operands {
		if len(o.Among) > 1 {
			allowed[o.At] &= a.setOf(o.Among)
		}
	}
	isTied := make([]bool, len(ops))
	for i := range ops {
		if o := &ops[i]; o.IsDef() && isVirtual(o) {
			s := seat{result: i, early: o.Kind == mir.EarlyDef, regs: allowed[i]}
			if o.Imm != 0 {
				s.inputs = []int{int(o.Imm)}
				s.regs &= allowed[o.Imm]
				isTied[o.Imm] = true
			}
			seats = append(seats, s)
		}
	}
	for i := range ops {
		if o := &ops[i]; o.Kind == mir.Use && isVirtual(o) && !isTied[i] {
			same := slices.IndexFunc(seats, func(s seat) bool { return s.result == 0 && ops[s.inputs[0]].ID == o.ID && s.regs == allowed[i] })
			if same < 0 {
				seats = append(seats, seat{inputs: []int{i}, regs: allowed[i]})
			} else {
				seats[same].inputs = append(seats[same].inputs, i)
			}
		}
	}
	return seats
}

// fillSeats reports whether each has got a register.
func (a *Allocator) fillSeats(seats []seat, ops []mir.Operand, pick func(*seat, regSet) unit) bool {
	var read, written, early regSet
	for i := range seats {
		s := &seats[i]
		regs := s.regs
		if s.result != 0 {
			regs &^= written
		}
		if len(s.inputs) > 0 || s.early {
			regs &^= (read | early) &^ mayShare(s, seats[:i], ops)
		}
		if regs == 0 {
			return false
		}
		s.unit = pick(s, regs)
		if len(s.inputs) > 0 {
			read |= s.unit.set()
		}
		if s.result != 0 {
			written |= s.unit.set()
		}
		if s.early {
			early |= s.unit.set()
		}
	}
	return true
}

// mayShare returns the register of a seat if the source names it, and no earlier seat has another input there.
func mayShare(s *seat, earlier []seat, ops []mir.Operand) regSet {
	isNamed := func(s *seat) bool {
		return ops[s.result].Fixed != 0 || len(s.inputs) > 0 && ops[s.inputs[0]].Fixed != 0
	}
	conflicts := func(other seat) bool {
		differs := len(s.inputs) > 0 && len(other.inputs) > 0 && ops[s.inputs[0]].ID != ops[other.inputs[0]].ID
		return s.regs.has(other.unit) && (differs || !isNamed(&other))
	}
	if !isNamed(s) || slices.ContainsFunc(earlier, conflicts) {
		return 0
	}
	return s.regs
}

// bestSeat leaves an input where it is, unless a result would destroy it there.
func (a *Allocator) bestSeat(s *seat, ops []mir.Operand, regs regSet) unit {
	if len(s.inputs) > 0 {
		v := &a.values[valueOf(&ops[s.inputs[0]])]
		if present := v.regs & regs; present != 0 && (s.result == 0 || a.dies(v)) {
			return present.first()
		}
	}
	var inputs regSet
	for i := range ops {
		if o := &ops[i]; o.Kind == mir.Use && isVirtual(o) {
			inputs |= a.values[valueOf(o)].regs
		}
	}
	switch {
	case s.result == 0:
		return a.choose(&a.values[valueOf(&ops[s.inputs[0]])], regs.prefer(^inputs), a.at, 0)
	case s.early || len(s.inputs) > 0:
		regs = regs.prefer(^inputs)
	}
	return a.choose(&a.values[valueOf(&ops[s.result])], regs, a.at+1, 0)
}

// refuseAssembly is for the functions that package firstfit takes.
func refuseAssembly(f *mir.Function) {
	for i := range f.Scope.Assemblies {
		a := &f.Scope.Assemblies[i]
		takesRegister := func(o module.AssemblyOperand) bool { return o.Kind == target.InRegister }
		if len(a.Clobbers) > 0 || slices.ContainsFunc(a.Operands, takesRegister) {
			a.Failf("inline assembly with registers is not supported in a function with tuples or more than %d registers", maxUnits)
		}
	}
}
