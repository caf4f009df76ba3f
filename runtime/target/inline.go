package target

import (
	"slices"
	"strings"

	"github.com/tdgen/tdgen/runtime/prim"
)

// AssemblyOpcode is the runtime's opcode for inline assembly. Its row in Description.Insts has AssemblyTraits.
const AssemblyOpcode = FirstOpcode - 1

// AssemblyTraits say that inline assembly may do anything but leave the function.
const AssemblyTraits = HasEffects | Loads | Stores | WritesFlags

// InlineAssembly says what the words of inline assembly mean. Without Constraints, the target has none.
type InlineAssembly struct {
	Constraints []Constraint
	Modifiers   []Modifier
	Names       []RegisterName // sorted
	Stack       RegisterStack
	Extensions  Extensions
	Other       OtherSyntax
	Intrinsics  []AssemblyIntrinsic
}

// AssemblyIntrinsic is a statement's name in IR.
type AssemblyIntrinsic struct {
	Name, Template, Constraints string
	ReturnsTwice                bool
	// Pushes is set where it moves the stack pointer for a while.
	Pushes bool
	When   Condition
}

// Extensions has the lines that tell an assembler of features, around a statement.
type Extensions struct {
	Features   []string
	Start, End string
}

// RegisterStack has the mnemonics that push a value of each of the types from memory, and pop one there.
type RegisterStack struct {
	Types        []prim.Type
	Pushes, Pops []string
	Mode         uint8
	Names        []string // from the top down
	Discard      string
}

// AssemblyKind is what an operand of inline assembly is.
type AssemblyKind uint8

// The kinds.
const (
	InRegister AssemblyKind = iota
	InMemory
	AsNumber
	AsSymbol
	// AsCondition and Stacked are only for constraints, and AsZero only for modifiers.
	AsCondition
	Stacked
	AsZero
)

// Constraint is one thing that some codes allow.
type Constraint struct {
	Codes []string
	Kind  AssemblyKind

	Types       []prim.Type // of a register or a condition
	Members     []Reg
	SignExtends bool
	Mode        uint8 // indexes Description.AddressModes
	Range       Range
	Approximate bool
	Line        string
	Depth       int // negative for any
}

// Modifier says how some letters write one kind of operand.
type Modifier struct {
	Letters []string
	Kind    AssemblyKind
	// Before and After stand around the operand, which is left out if Omits is set.
	Before, After string
	Omits         bool
	Names         []string // indexed by Reg
	Negates       bool
	Offset        int64
}

// RegisterName is a name in braces, in lower case. Reg is zero for a clobber that needs no care.
type RegisterName struct {
	Name         string
	Reg          Reg
	OnlyClobbers bool
}

// OtherSyntax is a second way to write instructions. Starts is empty if there is none.
type OtherSyntax struct {
	Starts, Ends                                 []string
	Mode                                         uint8
	AddressWord                                  string
	RegisterPrefix, NumberPrefix, IndirectPrefix string
	Indexed, Based                               string
	Registers                                    []string // sorted
	Branches, Prefixes, SameOrder                []string
	Sizes                                        []OperandSize
	Mnemonics                                    []OtherMnemonic
}

// OperandSize is the words that state a size, and the suffix that does so in the first syntax.
type OperandSize struct{ Words, Suffix string }

// OtherMnemonic is one that differs between the syntaxes.
type OtherMnemonic struct {
	Other, First string
	Sizes        []string // their Words
	OnlyMemory   bool
}

// Named looks up a name in braces.
func (a *InlineAssembly) Named(name string) (RegisterName, bool) {
	compare := func(row RegisterName, name string) int { return strings.Compare(row.Name, name) }
	at, found := slices.BinarySearchFunc(a.Names, strings.ToLower(name), compare)
	if !found {
		return RegisterName{}, false
	}
	return a.Names[at], true
}

// Spells reports whether the modifier has a name for a register.
func (m *Modifier) Spells(r Reg) bool { return int(r) < len(m.Names) && m.Names[r] != "" }
