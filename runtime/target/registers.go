package target

import (
	"iter"
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
)

// Reg indexes Description.Registers. Zero is no register.
type Reg uint16

// Register is a unit of storage, or a tuple of such. A class may give it another name at each width.
type Register struct {
	Name string
	// DwarfNumber stands for the register in unwind tables.
	DwarfNumber int
	// Needs has the features without which a processor lacks it, and all that they imply.
	Needs FeatureSet
	// Units is empty unless it is a tuple. They come from its lowest bits on, and are no tuples.
	Units []Reg
	// Overlaps lists the other registers that share a unit with it.
	Overlaps []Reg
}

// UnitsOf yields the units of a tuple, or else the register itself.
func (d *Description) UnitsOf(r Reg) iter.Seq[Reg] {
	return func(yield func(Reg) bool) {
		if units := d.Registers[r].Units; len(units) > 0 {
			slices.Values(units)(yield)
		} else {
			yield(r)
		}
	}
}

// Overlap reports whether two registers share storage.
func (d *Description) Overlap(a, b Reg) bool {
	return a == b || d.HasTuples && slices.Contains(d.Registers[a].Overlaps, b)
}

// OverlapsAny reports whether a register shares storage with one of a list.
func (d *Description) OverlapsAny(list []Reg, r Reg) bool {
	return slices.ContainsFunc(list, func(other Reg) bool { return d.Overlap(r, other) })
}

// Covers reports whether all of a register lies within those of a list.
func (d *Description) Covers(list []Reg, r Reg) bool {
	for unit := range d.UnitsOf(r) {
		if !d.OverlapsAny(list, unit) {
			return false
		}
	}
	return true
}

// Exists reports whether a processor with the features has a register.
func (d *Description) Exists(r Reg, features FeatureSet) bool {
	return d.Registers[r].Needs&^features == 0
}

// Existing returns those of some registers that a processor with the features has. The result may be the list itself.
func (d *Description) Existing(regs []Reg, features FeatureSet) []Reg {
	return without(regs, func(r Reg) bool { return !d.Exists(r, features) })
}

// without copies the list only if it has to.
func without(regs []Reg, isLeftOut func(Reg) bool) []Reg {
	if !slices.ContainsFunc(regs, isLeftOut) {
		return regs
	}
	return slices.DeleteFunc(slices.Clone(regs), isLeftOut)
}

// ClassID indexes Description.Classes. Zero is no class.
type ClassID uint8

// Class is a set of registers seen at one width.
type Class struct {
	Name  string
	Bytes int
	Regs  []Reg    // those that may be allocated, best first
	Names []string // indexed by Reg; reserved registers have names too
	// Holder is the class at whose width values of this one are copied and spilled.
	Holder ClassID
	// ZeroesHolder is set where writing a register clears the rest of its holder.
	ZeroesHolder bool
	// Zero is a member that always reads as zero, or is no register.
	Zero Reg
}

// Reservation keeps a register from being allocated on some processors.
type Reservation struct {
	Reg  Reg
	When Condition
}

// PassesIn reports whether a convention may pass a value in a register.
func (d *Description) PassesIn(c *Convention, r Reg) bool {
	holdsIt := func(p Pool) bool { return d.OverlapsAny(p.Regs, r) }
	return slices.ContainsFunc(c.Arguments, holdsIt) || slices.ContainsFunc(c.Results, holdsIt) || d.Overlap(c.CountRegister, r)
}

// ClassesFor returns the classes without the registers that a processor lacks or reserves.
func (d *Description) ClassesFor(features FeatureSet) []Class {
	var reserved []Reg
	for _, r := range d.Reservations {
		if r.When.Holds(features) {
			reserved = append(reserved, r.Reg)
		}
	}
	lacksAny := slices.ContainsFunc(d.Registers, func(r Register) bool { return r.Needs&^features != 0 })
	if reserved == nil && !lacksAny {
		return d.Classes
	}
	isLeftOut := func(r Reg) bool { return !d.Exists(r, features) || reserved != nil && d.OverlapsAny(reserved, r) }
	classes := slices.Clone(d.Classes)
	for i := range classes {
		classes[i].Regs = without(classes[i].Regs, isLeftOut)
	}
	return classes
}

// Spells reports whether the class has a name for a register.
func (c *Class) Spells(r Reg) bool { return int(r) < len(c.Names) && c.Names[r] != "" }

// Moves names the instructions that move a holder class: Copy (to, from),
// Load (to, address) and Store (from, address). None touches the flags. A spill
// slot is aligned to the class's size or the stack's alignment, whichever is less.
type Moves struct {
	Class             ClassID
	Copy, Load, Store Opcode
	When              Condition
}

// Cleanup is an instruction that must run between any use of the dirty classes and
// the next call or return, unless that passes a value of one of them.
// It destroys what those classes hold beyond narrower ones.
type Cleanup struct {
	Inst  Opcode
	Dirty []ClassID
	When  Condition
}

// Frame describes the stack, which grows down.
type Frame struct {
	StackPointer, FramePointer Reg
	// Link holds the return address on entry. If it is zero, a call pushes the address.
	Link    Reg
	Align   int // of the stack pointer at a call
	RedZone int // bytes below the stack pointer that a function without calls may use
	// RedZoneTypes are those whose instructions use bytes below RedZone.
	RedZoneTypes []prim.Type
	// Push (from) and Pop (to) move a pointer-sized register. If they are zero, Moves are used.
	Push, Pop Opcode
	// Add (to, from, immediate) adjusts the stack pointer. It may be tied, and without AddFar may write the flags.
	Add Opcode
	// Address (to, address), unless it is zero, is never emitted: a copy and an Add take its place.
	Address Opcode
	// Jump goes to $t.
	Jump Opcode
	// AddFar, unless it is zero, serves for amounts of up to FarReach that lie outside AddMin and AddMax.
	// An address that is out of its mode's reach then gets Scratch for a base.
	AddFar                   Opcode
	AddMin, AddMax, FarReach int64
	Scratch                  Reg
	// FramePointerBias is how far the frame pointer points above its own saved value.
	FramePointerBias int
	// Unwinds is set where the registers above, and all that are preserved, have DWARF numbers.
	Unwinds bool
	// A landing pad starts with the exception and its type's number in these. They are zero if there are no exceptions.
	ExceptionPointer, ExceptionSelector Reg
	Guard                               StackGuard
}

// StackGuard says where stack protectors find their secret. Failure is empty if there are none.
type StackGuard struct {
	// Symbol is the variable that holds it. If it is empty, the operation stack_guard gives it.
	Symbol string
	// Failure is the routine that is called after an overflow.
	Failure string
	// Systems, unless it is empty, lists the parts of triples for which this holds.
	Systems []string
}
