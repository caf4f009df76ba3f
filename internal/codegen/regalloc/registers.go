package regalloc

import (
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/internal/core/machine"
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

// unit is the allocator's number for a register. Better registers have lower ones.
type unit uint8

const (
	maxUnits      = 64
	noUnit   unit = maxUnits
)

// regSet has a bit for each unit.
type regSet uint64

const allRegs = ^regSet(0)

// set returns the set of u alone, which is empty for noUnit.
func (u unit) set() regSet { return 1 << u }

func (s regSet) has(u unit) bool { return s&u.set() != 0 }
func (s regSet) count() int      { return bits.OnesCount64(uint64(s)) }

// first returns the best register of s, or noUnit.
func (s regSet) first() unit { return unit(bits.TrailingZeros64(uint64(s))) }

// rest returns s without its first register.
func (s regSet) rest() regSet { return s & (s - 1) }

// prefer narrows s to those in liked, unless there are none.
func (s regSet) prefer(liked regSet) regSet {
	if s&liked != 0 {
		return s & liked
	}
	return s
}

// registers holds the machine's tables in the allocator's terms.
type registers struct {
	machine *machine.Machine
	unitOf  []unit // by target.Reg
	regOf   [maxUnits]target.Reg
	unitsIn []regSet // by target.Reg, tuples included
	// shapeOf is by opcode, and filled on demand.
	shapeOf []shapeID
	shapes  []shape

	// numbered are the registers that have units. They are the usual ones, unless a function needs others.
	numbered, usual mir.RegSet
	usualOn         *machine.Machine

	// classRegs is what this function may allocate. Classes that share registers share a bank.
	classRegs [256]regSet
	bankOf    [256]uint8
	banks     []regSet
	// lacks counts the registers that each class has fewer than its bank, or than a plain instruction could need.
	lacks [256]uint16
	// withheld is the frame pointer, where the function needs it.
	withheld regSet
	// The function must save the callee-saved registers before it uses them.
	// unsaved are those of them that it has not used yet.
	calleeSaved, unsaved regSet
	// narrows is set where calls preserve some registers only in part, so that wider classes go without them.
	narrows bool
	// tooNarrow has those registers, for each class.
	tooNarrow [256]regSet
}

// numberRegisters reports whether the function's registers fit a regSet.
func (a *Allocator) numberRegisters() (fits bool) {
	m := a.f.Machine
	if a.usualOn != m {
		a.usualOn = m
		a.usual = usualRegisters(m)
	}
	chosen := &a.usual
	if len(m.Registers) > maxUnits+1 || m.HasTuples {
		needed, hasTuples := neededRegisters(a.f)
		if hasTuples || needed.Count() > maxUnits {
			return false
		}
		if !chosen.Includes(&needed) {
			chosen = &needed
		}
	}
	changed := a.machine != m || a.numbered != *chosen
	if changed {
		a.machine = m
		a.numbered = *chosen
		a.numberUnits()
		a.shapeOf = grow.Zeroed(a.shapeOf, len(m.Insts))
		a.shapes = append(a.shapes[:0], shape{})
	}
	var withheld regSet
	if a.f.UsesFramePointer {
		withheld = a.unitsIn[m.Frame.FramePointer]
	}
	hasParts := slices.ContainsFunc(m.Conventions, func(c target.Convention) bool { return len(c.Parts) > 0 })
	narrows := hasParts && len(a.f.Calls) > 0
	if changed || withheld != a.withheld || narrows != a.narrows {
		a.narrows = narrows
		a.withheld = withheld
		a.describeClasses()
	}
	a.calleeSaved = a.setOf(a.f.Convention.Preserved)
	a.unsaved = a.calleeSaved
	return true
}

// usualRegisters returns as many of a machine's units as fit a regSet, those that are allocated first.
func usualRegisters(m *machine.Machine) (usual mir.RegSet) {
	count := 0
	add := func(r target.Reg) {
		if !usual.Has(r) && len(m.Registers[r].Units) == 0 && count < maxUnits {
			usual.Add(r)
			count++
		}
	}
	for _, class := range m.Classes {
		for _, r := range class.Regs {
			add(r)
		}
	}
	for r := 1; r < len(m.Registers); r++ {
		add(target.Reg(r))
	}
	return usual
}

// neededRegisters returns those that a function names or has classes for.
func neededRegisters(f *mir.Function) (needed mir.RegSet, hasTuples bool) {
	m := f.Machine
	need := func(r target.Reg) {
		needed.Add(r)
		hasTuples = hasTuples || len(m.Registers[r].Units) > 0
	}
	var used [256]bool
	for i := range f.Operands {
		if o := &f.Operands[i]; o.IsReg() {
			used[o.Class] = true
			if o.Fixed != 0 {
				need(o.Fixed)
			}
		}
	}
	for _, class := range f.Classes {
		used[class] = true
	}
	for c := range m.Classes {
		if used[c] {
			for _, r := range m.Classes[c].Regs {
				need(r)
			}
		}
	}
	return needed, hasTuples
}

func (a *Allocator) numberUnits() {
	m := a.machine
	a.unitOf = slices.Repeat([]unit{noUnit}, len(m.Registers))
	var next unit
	number := func(r target.Reg) {
		if a.numbered.Has(r) && a.unitOf[r] == noUnit {
			a.unitOf[r] = next
			a.regOf[next] = r
			next++
		}
	}
	largestFirst := slices.Clone(m.Classes)
	slices.SortStableFunc(largestFirst, func(x, y target.Class) int { return len(y.Regs) - len(x.Regs) })
	for _, class := range largestFirst {
		for _, r := range class.Regs {
			number(r)
		}
	}
	for r := range m.Registers {
		number(target.Reg(r))
	}
	a.unitsIn = grow.Zeroed(a.unitsIn, len(m.Registers))
	for r := range a.unitsIn {
		for part := range m.UnitsOf(target.Reg(r)) {
			a.unitsIn[r] |= a.unitOf[part].set()
		}
	}
}

func (a *Allocator) describeClasses() {
	classes := a.machine.Classes
	a.banks = a.banks[:0]
	var partial regSet
	for c := range classes {
		a.tooNarrow[c] = 0
		for _, r := range classes[c].Regs {
			if a.narrows && a.f.TooNarrow(r, target.ClassID(c)) {
				a.tooNarrow[c] |= a.unitOf[r].set()
			}
		}
		partial |= a.tooNarrow[c]
		regs := a.setOf(classes[c].Regs) &^ a.withheld &^ a.tooNarrow[c]
		a.classRegs[c] = regs
		if regs == 0 {
			continue
		}
		merged := regs
		a.banks = slices.DeleteFunc(a.banks, func(bank regSet) bool {
			if bank&regs != 0 {
				merged |= bank
			}
			return bank&regs != 0
		})
		a.banks = append(a.banks, merged)
	}
	for c := range classes {
		a.bankOf[c] = uint8(max(0, slices.IndexFunc(a.banks, func(bank regSet) bool { return bank&a.classRegs[c] != 0 })))
		a.lacks[c] = 0
		if regs := a.classRegs[c]; regs != 0 {
			a.lacks[c] = uint16(max(a.banks[a.bankOf[c]].count()-regs.count(), maxPlainOperands-(regs&^partial).count()))
		}
	}
}

// regsFor returns the registers that an operand may take. Its value may be wider, and stays there afterwards.
func (a *Allocator) regsFor(o *mir.Operand) regSet {
	regs := a.classRegs[o.Class]
	if a.narrows && isVirtual(o) {
		regs &^= a.tooNarrow[a.values[valueOf(o)].class]
	}
	return regs
}

// heldTooWide returns the registers of whose values a call would keep only a part. Fixed operands leave such values.
func (a *Allocator) heldTooWide() (regs regSet) {
	for s := a.occupied; s != 0; s = s.rest() {
		regs |= s.first().set() & a.tooNarrow[a.heldIn(s.first()).class]
	}
	return regs
}

func (a *Allocator) setOf(regs []target.Reg) regSet {
	var s regSet
	for _, r := range regs {
		s |= a.unitsIn[r]
	}
	return s
}
