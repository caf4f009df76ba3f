package module

import (
	"fmt"

	"github.com/tdgen/tdgen/internal/support/inlineasm"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// AssemblyLine is a part of the module-level assembly. It ends in a line feed.
type AssemblyLine struct {
	Text string
	Pos  Pos
}

// Assembly is one statement of inline assembly.
type Assembly struct {
	Pos    Pos
	Callee string // as the IR spells it; empty if that has an intrinsic
	// Intrinsic is the name that the IR calls, where the description gives the text.
	Intrinsic string
	Template  []inlineasm.Piece
	Operands  []AssemblyOperand // the outputs, the inputs and the labels
	Clobbers  []target.Reg
	// OtherClobbers names those that are not the allocator's.
	OtherClobbers []string
	// OnlyReserved is set where it stands for a global variable in a register.
	OnlyReserved bool
	// OtherSyntax is set for the description's second one.
	OtherSyntax bool
	// NeedsStack is set where it may push and call.
	NeedsStack bool
	// ReturnsTwice is set where later code may jump back into it. It then counts as a call.
	ReturnsTwice bool
	// Jumps is set where it has labels. Its block then ends in br_unwound.
	Jumps bool
}

// AssemblyOperand is an operand as the source constrains it and, once that is lowered, as it is placed.
type AssemblyOperand struct {
	inlineasm.Operand
	// Type is that of the value. It is void if that lies in memory, and no register could hold it.
	Type prim.Type

	Placed
}

// Placed says where an operand is.
type Placed struct {
	Kind  target.AssemblyKind
	Class target.ClassID
	// Among, unless it is empty, has the registers of the class that may be taken.
	Among []target.Reg
	// Via is a register that the template names, but that cannot be allocated. The operand is copied to it or from it.
	Via target.Reg
	// Tied is 1 + the index of the input that shares an output's register, or zero.
	Tied int
	// Line follows the template, and computes an output.
	Line   string
	Mode   uint8
	Symbol SymbolID
	Number int64 // or the symbol's offset
	// At is where it starts among the operands of the machine instruction.
	At int
}

// Failf abandons the function because of a fault in the statement.
func (a *Assembly) Failf(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if a.Intrinsic != "" {
		message = a.Intrinsic + ": " + message
	}
	panic(&Error{a.Pos, message})
}
