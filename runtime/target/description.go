// Package target defines the tables that tdgen writes for a processor.
// Only generated code fills them in. The prelude documents each field under the
// class that it comes from.
package target

import (
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target/opdef"
)

// Description is everything about a target that is not a matcher.
type Description struct {
	Name          string
	Architectures []string // first parts of the triples that select it
	Triple        string   // assumed where nothing names one
	Pointer       prim.Type
	BigEndian     bool

	Features []Feature // feature i is bit i of a FeatureSet
	CPUs     []CPU     // the first is the default
	ABIs     []ABI     // likewise
	Requests Requests

	ForeignVectors []ForeignVectors

	Ops            []opdef.Info // the target's own, from op.FirstTarget on
	Types          []LegalType
	Actions        []Action // by rising Op; a later row overrides an earlier one
	LibCalls       []LibCall
	MathSuffixes   []MathSuffix // a later row overrides an earlier one
	ShiftSteps     []ShiftStep
	Shuffles       []Shuffle
	Intrinsics     []Intrinsic
	InstIntrinsics []InstIntrinsic
	NonTemporals   []NonTemporal
	FrameRecord    FrameRecord

	Registers    []Register // indexed by Reg; the first is unused
	HasTuples    bool       // some register has Units
	Classes      []Class    // indexed by ClassID; the first is unused
	Reservations []Reservation
	Moves        []Moves // a later row overrides an earlier one
	Insts        []Inst  // indexed by Opcode; the first FirstOpcode rows are the runtime's
	Enums        []Enum
	Formats      []Format
	AddressModes []AddressMode
	Cleanups     []Cleanup
	Scheduling   Scheduling

	Conventions []Convention // the first is the default
	Frame       Frame
	Protections Protections
	Syntax      Syntax
	Objects     Objects
	Tuning      Tuning
	Wave        Wave
	Encodings   Encodings

	InlineAssembly InlineAssembly

	Rules   []Rule // indexed by RuleID
	Natives []Native
	Roots   []Root
}

// FeatureSet has a bit for each feature.
type FeatureSet uint64

// Feature is an optional part of a processor.
type Feature struct {
	Name    string
	Implies FeatureSet // directly or not, itself included
	// HostName is what Linux calls it.
	HostName string
}

// Without takes features out of a set, with those that imply them.
func (d *Description) Without(set, removed FeatureSet) FeatureSet {
	for i, f := range d.Features {
		if f.Implies&removed != 0 {
			set &^= 1 << i
		}
	}
	return set
}

// CPU is a named set of features.
type CPU struct {
	Name     string
	Features FeatureSet
	Assumed  FeatureSet // where a function lists no features
}

// ABI is a name for the conventions, with the features that they need.
type ABI struct {
	Name  string
	Needs FeatureSet
}

// Condition restricts a row to some processors.
type Condition struct{ Has, Lacks FeatureSet }

// Holds reports whether a processor with the features meets the condition.
func (c Condition) Holds(features FeatureSet) bool {
	return features&c.Has == c.Has && features&c.Lacks == 0
}

// LegalType says which registers hold a type.
type LegalType struct {
	Type  prim.Type
	Class ClassID
	When  Condition
}

// How says what the legalizer does with an operation on legal types.
type How uint8

// The actions. An operation without a row has Expand.
const (
	// Expand does it in other operations, in the order that the prelude's Legality.td gives.
	Expand How = iota
	// Legal leaves it for selection.
	Legal
	// Promote does it in Action.Type, which has wider elements.
	Promote
	// Call calls the library.
	Call
	// Through takes two steps: an extending load or a conversion gives Action.Type
	// first, and a truncating store takes it.
	Through
)

// Action says how an operation is legalized for the two types that op.Info.Key names.
type Action struct {
	Op    opdef.Code
	Types [2]prim.Type
	How   How
	Type  prim.Type
	When  Condition
}

// ShiftStep says that a shift by one certain amount can be selected, even if others cannot.
type ShiftStep struct {
	Op     opdef.Code
	Type   prim.Type
	Amount int
	When   Condition
}

// LongestStep returns the greatest amount, up to limit, by which a processor shifts in one step, or zero.
func (d *Description) LongestStep(features FeatureSet, code opdef.Code, t prim.Type, limit int) (amount int) {
	for _, s := range d.ShiftSteps {
		if s.Op == code && s.Type == t && s.Amount <= limit && s.When.Holds(features) {
			amount = max(amount, s.Amount)
		}
	}
	return amount
}

// LibCall names the routine that does an operation.
type LibCall struct {
	Op    opdef.Code
	Types [2]prim.Type
	Name  string
}

// Tuning holds the figures that steer the runtime's choices.
type Tuning struct {
	Misaligned        bool // loads and stores of any alignment work, and are fast
	MinJumpTableCases int  // 0 forbids jump tables
	MinSharedTail     int  // in instructions; zero where blocks share no tails
	MaxInlineStores   int  // for memcpy, memmove and memset
	FunctionAlign     int
	LoopAlign         int
	ArrayAlign        int
	PredictsBranches  bool
	FollowsFills      bool // instructions have a Fill
}

// Syntax holds what differs between ELF assemblers.
type Syntax struct {
	Comment       string   // starts a comment
	PrivatePrefix string   // starts a name that stays out of the symbol table
	Preamble      []string // lines at the top of a file
	// Reserved lists names that the assembler would misread as something else
	// unless they are quoted.
	Reserved []string
	// BareOperands is set where an operand cannot be a name in quotes.
	BareOperands bool
	// BranchReach is zero, or the least Reach of the instructions that have a Far text,
	// given that no line is more than MaxLineBytes.
	BranchReach, MaxLineBytes int
}

// RuleID indexes Description.Rules.
type RuleID int32

// RuleKind says when a rule runs.
type RuleKind uint8

// The kinds of rule.
const (
	CombineRule RuleKind = iota
	NativeRule
	ExpansionRule
	LoweringRule
	SelectionRule
)

// Rule identifies a rule to people and in profiles.
type Rule struct {
	Name  string
	Kind  RuleKind
	Place string // file:line
	Hash  uint64 // of its content
	// Pattern serves only to explain why the rule does not apply; a native combine has none. It has up
	// to three parts, between semicolons: the nodes, root first, then in words the conditions and what
	// else the rule needs. A node is OP/OPERANDS, $NAME or ^EARLIER, with a comma before each of its tests.
	Pattern string
}

// Root says that some combines or lowerings start at an operation, and something that they need there.
type Root struct {
	Op            opdef.Code
	Operand       opdef.Code // if Needs is OperandOp
	Needs         Clue
	Kind          RuleKind
	Before, After bool // legalization
	When          Condition
}

// Clue is something that is quickly seen of a node.
type Clue uint8

// The clues. Only the first two operands count.
const (
	NoClue Clue = iota
	VectorResult
	ZeroOperand
	EqualOperands
	OperandOp
)

// Native switches on a combine that the runtime has as an algorithm.
type Native struct {
	Name          string
	Rule          RuleID
	Roots         []opdef.Code
	Before, After bool // legalization
	Params        []Param
}

// Param is a figure that tunes a native combine.
type Param struct {
	Name  string
	Value int
}

// Int returns the type of C's int beside such pointers.
func Int(pointer prim.Type) prim.Type {
	if pointer == prim.I16 {
		return prim.I16
	}
	return prim.I32
}

// TableEntry returns the type of a jump table's entries, and whether they are distances from the
// table. Where an address is no longer than a distance would be, they are addresses.
func TableEntry(pointer prim.Type) (t prim.Type, relative bool) {
	if pointer == prim.I16 {
		return pointer, false
	}
	return prim.I32, true
}

// MathSuffix is what C appends to the name of a mathematical function for a type.
type MathSuffix struct {
	Type   prim.Type
	Suffix string
}
