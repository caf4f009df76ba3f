// Package mir holds a function as machine instructions.
//
// Selection gives SSA form: every virtual register has one definition, no block
// falls through, and blocks are in reverse postorder. A block with one successor
// has no terminator. A block with two, unless it ends in an indirect jump, ends
// in Unwound or in an instruction with the trait Branches, which goes to Succs[0].
// Flags are no operands: a reader sees what the nearest writer before it in its
// block left, so nothing that writes them may be put in between.
package mir

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/machine"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/internal/support/operand"
	"github.com/tdgen/tdgen/runtime/target"
)

// The runtime's own opcodes.
const (
	// Nop stands where an instruction was removed.
	Nop target.Opcode = iota
	// Entry comes first in the function and defines the incoming registers, each a fixed Def.
	Entry
	// Phi has a Def, then a Use for each predecessor. Phis come first in a block.
	Phi
	// Copy has a Def and a Use of classes that share their registers. Either may be
	// the stack or frame pointer.
	Copy
	// Undefined has a Def, whose value does not matter.
	Undefined
	// Barrier emits nothing, and no access moves across it.
	Barrier
	// Unreachable ends a block that control never leaves, and emits nothing.
	Unreachable
	// Unwound ends the block of a call that has a Handler, and goes to Succs[1] after an exception. It is gone before the layout.
	// After Assembly, it has a successor for each label.
	Unwound
)

// Package operand documents these.
type (
	Reg     = operand.Reg
	Kind    = operand.Kind
	Operand = operand.Operand
)

// So it does these.
const (
	FirstVirtual = operand.FirstVirtual
	AddressParts = operand.AddressParts

	None          = operand.None
	Use           = operand.Use
	Def           = operand.Def
	EarlyDef      = operand.EarlyDef
	Imm           = operand.Imm
	Symbol        = operand.Symbol
	Slot          = operand.Slot
	Outgoing      = operand.Outgoing
	AboveOutgoing = operand.AboveOutgoing
)

// Inst is an instruction. Its operands are those of its target.Inst, followed for a
// call or return by fixed Uses (arguments) and fixed Defs (results).
type Inst struct {
	Op target.Opcode
	// Frame is the state of the frame once the instruction has run.
	Frame FrameStateID
	Count int32
	First int32 // in Function.Operands
	// Call is 1 + an index into Function.Calls, or zero. A call clobbers every register
	// that is not callee-saved in its convention.
	Call int32
	// Rule is 1 + the target.RuleID that selected the instruction, or zero.
	Rule int32
	// Pos is that of the node that it was selected for, or zero. Only debug information depends on it.
	Pos module.Pos
}

// BlockID indexes Function.Blocks. The entry is block 0 and has no predecessors.
type BlockID int32

// Block is a run of instructions.
type Block struct {
	Insts        []Inst
	Preds, Succs []BlockID // neither holds a block twice
	Weights      []uint32  // empty, or how often each of Succs is taken
	// Label is set where the block's address is taken; its one predecessor ends in an indirect jump.
	Label module.SymbolID
	// Table is 1 + the index of the jump table through which the block leaves, or zero.
	Table int32
	// JumpPos is that of the source's jump with which the block ends, or zero.
	JumpPos module.Pos

	// Frequency estimates how often the block runs for each call. Depth counts the
	// loops around it, and Header is the innermost one's first block if Depth > 0.
	Frequency float32
	Depth     int32
	Header    BlockID
	Align     int // of its first instruction; 0 for none
	// InFrame is set where the block starts after the prologue.
	InFrame bool
	Guessed bool // as in dag.Block
	// Calls is set where one of the instructions is a call. Only estimates depend on it.
	Calls bool
}

// Call is what allocation and the frame need to know about a call.
type Call struct {
	Preserved    []target.Reg // the callee-saved registers
	ReturnsTwice bool
	NoReturn     bool
	// Handler is set for an invoke. Once its Unwound is gone, Pad is where an exception leads, which is no successor.
	Handler module.HandlerID
	Pad     BlockID
}

// Equal reports whether one call can stand for another with the same operands.
func (c *Call) Equal(other *Call) bool {
	unwindsAlike := c.Handler == other.Handler && c.Pad == other.Pad
	return unwindsAlike && c.ReturnsTwice == other.ReturnsTwice && c.NoReturn == other.NoReturn && slices.Equal(c.Preserved, other.Preserved)
}

// Constant is an instruction for which IsConstant holds, and whose result one operand reads and no other.
type Constant struct {
	Block BlockID
	Index int32 // in the block
	Use   int32 // in Function.Operands
}

// JumpTable is an array that leads to blocks, as target.TableEntry says.
type JumpTable struct {
	Symbol  module.SymbolID
	Targets []BlockID
}

// Function is a function's machine code. It is reused from function to function.
type Function struct {
	Machine *machine.Machine
	// Scope holds the function's attributes, symbols and constant pool.
	Scope      *module.Scope
	Convention *target.Convention

	Blocks []Block
	// Order lists the blocks that are in use, the entry first. In the end it is their order in memory.
	Order    []BlockID
	Operands []Operand
	// Classes holds the holder class of each virtual register, from FirstVirtual on.
	Classes    []target.ClassID
	Slots      []module.Slot
	Calls      []Call
	JumpTables []JumpTable
	// Constants lists, from selection to package flow, those that may be worth sharing: their users read the
	// register in place, whereas a copy costs as much as the constant. Those of a block follow each other in order.
	Constants []Constant
	// LanePreds, on a machine with waves, has the blocks from which a lane comes to each. Preds are those of the wave.
	LanePreds [][]BlockID

	// FirstSpillSlot is where the slots begin that only the allocator knows of.
	FirstSpillSlot int
	OutgoingBytes  int64
	// UsesFramePointer takes the frame pointer out of allocation. It then points at its
	// own saved value, which lies right below the return address.
	UsesFramePointer bool
	// MovesStack is set where the body writes the stack pointer. It implies UsesFramePointer.
	MovesStack bool
	// ReadsLink is set where the body reads the return address from its register.
	ReadsLink bool
	// OrdersAccesses is set where some access is volatile or atomic. Instructions do not say which.
	OrdersAccesses bool
	// LaidOut is set once Order is the order in memory. A block without a jump then falls
	// through to its last successor, and Frame.Jump goes there. Preds and Weights mean nothing any
	// more, and a duplicated indirect jump lists no successors.
	LaidOut bool
	Unwind  Unwind

	insts arena[Inst]
	edges arena[BlockID]
}

// Reset empties f for a function whose frame starts with the slots.
func (f *Function) Reset(m *machine.Machine, scope *module.Scope, slots []module.Slot) {
	*f = Function{
		Machine:        m,
		Scope:          scope,
		Convention:     m.Convention(scope.Function.Convention),
		Blocks:         f.Blocks[:0],
		Order:          f.Order[:0],
		Operands:       f.Operands[:0],
		Classes:        f.Classes[:0],
		Slots:          append(f.Slots[:0], slots...),
		FirstSpillSlot: len(slots),
		Calls:          f.Calls[:0],
		JumpTables:     f.JumpTables[:0],
		Constants:      f.Constants[:0],
		Unwind:         Unwind{States: f.Unwind.States[:0], Saves: f.Unwind.Saves[:0]},
		insts:          f.insts[:0],
		edges:          f.edges[:0],
	}
}

// NewBlock adds an empty block, which the caller puts in Order.
func (f *Function) NewBlock() BlockID {
	id := len(f.Blocks)
	f.Blocks = append(grow.Room(f.Blocks, 1), Block{})
	return BlockID(id)
}

// NewReg returns a new virtual register for values of a class.
func (f *Function) NewReg(class target.ClassID) Reg {
	f.Classes = append(f.Classes, f.Machine.Classes[class].Holder)
	return FirstVirtual + Reg(len(f.Classes)-1)
}

// ClassOf returns the holder class of a virtual register.
func (f *Function) ClassOf(r Reg) target.ClassID { return f.Classes[r-FirstVirtual] }

// SpillSlot returns room for a value of a holder class.
func (f *Function) SpillSlot(class target.ClassID) module.Slot {
	bytes := f.Machine.Classes[class].Bytes
	return module.Slot{Size: int64(bytes), Align: min(bytes, f.Machine.Frame.Align)}
}

// NewInst returns an instruction, which the caller puts in a block.
func (f *Function) NewInst(opcode target.Opcode, operands ...Operand) Inst {
	first := len(f.Operands)
	f.Operands = append(grow.Room(f.Operands, len(operands)), operands...)
	return Inst{Op: opcode, First: int32(first), Count: int32(len(operands))}
}

// NewOperand appends an empty operand to the function's.
func (f *Function) NewOperand() *Operand {
	f.Operands = append(f.Operands, Operand{})
	return &f.Operands[len(f.Operands)-1]
}

// OperandsOf returns an instruction's operands, which may be changed until the next NewInst.
func (f *Function) OperandsOf(i *Inst) []Operand {
	return f.Operands[i.First : i.First+i.Count : i.First+i.Count]
}

// Info describes an instruction. It is empty for the runtime's own opcodes.
func (f *Function) Info(i *Inst) *target.Inst { return &f.Machine.Insts[i.Op] }

// OperandIndex returns where declared operand i of an instruction starts among its operands.
func OperandIndex(info *target.Inst, i int) int { return operand.Index(info, i) }

// DeclaredAt returns the index of the declared operand to which one of an instruction's operands belongs.
func DeclaredAt(info *target.Inst, at int) (i int) {
	for ; ; i++ {
		at--
		if info.Operands[i].Kind == target.Address {
			at -= AddressParts - 1
		}
		if at < 0 {
			return i
		}
	}
}

// KindOf returns the kind of an operand that is declared as a register.
func KindOf(register target.OperandKind) Kind {
	return [...]Kind{target.Def: Def, target.EarlyDef: EarlyDef, target.Use: Use}[register]
}

// RegOperand returns a register operand.
func RegOperand(kind Kind, r Reg, class target.ClassID) Operand {
	return Operand{Kind: kind, Class: class, ID: int32(r)}
}
