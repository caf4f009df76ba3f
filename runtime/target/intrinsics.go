package target

import (
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target/opdef"
)

// Intrinsic is an operation's name in IR.
type Intrinsic struct {
	Name string
	Op   opdef.Code
	When Condition
	// Link is set instead of Op, to a sum or a difference, for one that also takes and gives a carry.
	Link opdef.Code
}

// InstIntrinsic is an instruction's name in IR.
type InstIntrinsic struct {
	Name      string
	Inst      Opcode
	When      Condition
	Results   []prim.Type
	Arguments []IntrinsicArgument
}

// IntrinsicArgument says what a call passes in one place.
type IntrinsicArgument struct {
	// Type is that of a register or an address, and void for a constant from Least to Greatest.
	Type prim.Type
	// Input counts among the instruction's inputs. A constant past the last only chooses the instruction.
	Input           uint8
	Least, Greatest int64
}

// NonTemporal is a load or a store that spares the caches.
type NonTemporal struct {
	Inst Opcode
	When Condition
	// It moves so many registers of the type.
	Type         prim.Type
	Parts, Align int
}

// FrameRecord says where a frame keeps two pointers, in bytes from its frame pointer. They are equal if that is unknown.
type FrameRecord struct{ FramePointer, ReturnAddress int }
