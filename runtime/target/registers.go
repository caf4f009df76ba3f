package target

import "github.com/tdgen/tdgen/runtime/prim"

// Reg indexes Description.Registers. Zero is no register.
type Reg uint16

// Register is a unit of storage. Its parts are not registers: a class gives it
// another name at each width.
type Register struct {
	Name string
	// DwarfNumber stands for the register in unwind tables.
	DwarfNumber int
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
	// Push (from) and Pop (to) move a pointer-sized register. If they are zero, Moves are used.
	Push, Pop Opcode
	// Add (to, from, immediate) adjusts the stack pointer and leaves the flags alone.
	Add Opcode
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
}

// Convention is a calling convention.
type Convention struct {
	Names     []string // as the IR spells them; "" is C
	Arguments []Pool   // the first pool that lists a type takes it
	Results   []Pool
	Preserved []Reg // by the callee
	// SlotBytes is the least size and alignment of a stack argument. A larger
	// argument is aligned to its size.
	SlotBytes int
	// ExtendTo is the type to which zeroext and signext extend.
	ExtendTo prim.Type
	// SplitWhole sends all parts of a wide integer to the stack unless all fit in registers.
	SplitWhole bool
	// WholeType, unless it is void, is the only type for which SplitWhole holds, and not inside an aggregate.
	WholeType prim.Type
	// AlignsWide aligns a wide integer as a whole: on the stack, and in registers if it is a variable argument.
	AlignsWide bool
	// MaxWords, unless it is zero, makes wider integers, vectors of more integers, and byval arguments go by the address of a copy.
	MaxWords int
	// MaxResults, unless it is zero, bounds the registers of the results.
	MaxResults int
	// FloatsFallBack passes a float as an integer if it is a variable argument or its pool is used up.
	FloatsFallBack bool
	// SignExtendsI32 makes every i32 argument of the library signext.
	SignExtendsI32 bool
	// ReturnsStructPointer makes a function return its sret argument.
	ReturnsStructPointer bool
	// A variadic call puts in CountRegister, unless that is zero, how many registers of Arguments[CountedPool] it uses.
	CountRegister Reg
	CountedPool   int
	// TrustsExtension is set where a receiver may rely on zeroext and signext.
	TrustsExtension bool
	VaList          VaList

	// Other compilers do otherwise with Variants, with values of PrivateTypes and, if PrivateWideMembers
	// is set, with an aggregate of which a member goes by its address.
	PrivateTypes       []prim.Type
	PrivateWideMembers bool
	Variants           []Variant
}

// Variant is one of a convention's names that means something else to other compilers.
type Variant struct {
	Name string
	// SameInRegisters is set where it differs only once an argument does not fit the registers of its pool.
	SameInRegisters bool
	// SameForCallers is set where it differs only in preserving more.
	SameForCallers bool
}

// Pool is a sequence of registers that values take in turn.
type Pool struct {
	Types []prim.Type
	Regs  []Reg
	// A variadic function saves each of the pool's unnamed registers as SaveAs,
	// one pool after another, and keeps the i32 offset of the next at VaList + CursorAt.
	SaveAs   prim.Type
	CursorAt int
	// Other compilers put results of PrivateTypes in as many other registers instead of Regs[PrivateFrom:].
	PrivateTypes []prim.Type
	PrivateFrom  int
}

// VaList is the layout of a va_list.
type VaList struct {
	Bytes int
	// StackAt is the offset of the pointer to the next stack argument.
	StackAt int
	// SavedAt is the offset of the pointer to the saved registers. If it is negative there
	// are no cursors: the first pool is saved right below the stack arguments.
	SavedAt int
}
