// Package module holds what every stage shares of a module: symbols, signatures, data and errors.
package module

import (
	"github.com/tdgen/tdgen/internal/core/debuginfo"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// Module is everything outside the functions' bodies. It does not change while they compile.
type Module struct {
	SourceName string
	Triple     string
	ABI        string // the module flag target-abi
	Pointer    prim.Type
	BigEndian  bool
	// Static is set where the code is linked into an executable at a fixed address.
	Static bool
	// Executable is set where the code is never part of a shared library.
	Executable bool
	// Enabled are the features that the module's flags give to all its functions.
	Enabled target.FeatureSet
	// FunctionSections and DataSections give each definition a section of its own.
	FunctionSections, DataSections bool
	// OtherGuard, unless it is empty, says what keeps the guard of stack protectors from being the description's.
	OtherGuard string

	Symbols   []Symbol // indexed by SymbolID; the first is unused
	Functions []*Function
	Variables []Variable
	Aliases   []Alias
	Assembly  []AssemblyLine

	Constructors, Destructors []Initializer
	// PersonalityPointers are the variables through which unwind tables name personality routines.
	PersonalityPointers []Variable

	// Debug is nil unless the module has debug information.
	Debug *debuginfo.Info

	// IsAddressTaken reports whether the module does more with a function than call it. It is nil if that is unknown.
	IsAddressTaken func(SymbolID) bool
}

// SymbolID identifies a symbol: of the module if positive, of the function being compiled if negative.
type SymbolID int32

// Linkage says who sees a symbol and what happens when several files define it.
type Linkage uint8

// The linkages.
const (
	External Linkage = iota
	Internal
	Private // absent from the object file's symbol table
	Weak    // weak and linkonce definitions, and extern_weak declarations
	Common
)

// Visibility is ELF's.
type Visibility uint8

// The visibilities.
const (
	DefaultVisibility Visibility = iota
	Hidden
	Protected
)

// ThreadModel says how a thread-local symbol is addressed.
type ThreadModel uint8

// The models, from the most general on.
const (
	NotThreadLocal ThreadModel = iota
	GeneralDynamic
	InitialExec
	LocalExec
)

// Symbol is a name for an address.
type Symbol struct {
	Name       string // raw bytes: neither quoted nor prefixed
	Linkage    Linkage
	Visibility Visibility
	Thread     ThreadModel
	Defined    bool
	IsFunction bool
	// Local is set where the address is known to lie in the same image.
	Local bool
	// Distinct is set for a variable that shares its storage with no other symbol.
	Distinct bool
	// Constant is set where nothing writes to the storage.
	Constant bool
	Align    int // known alignment of the address; 0 if unknown
	Space    int // of a variable, on a machine with waves
	Pos      Pos // of its declaration
}

// Placement says where a definition goes.
type Placement struct {
	Section string // empty for the default
	Comdat  string // the group's name, or empty
	Align   int
	Retain  bool // the linker must not drop it
}

// Protector says when a function needs a stack protector. Each level takes in those before it.
type Protector uint8

// The levels.
const (
	NoProtector      Protector = iota
	ProtectArrays              // if it has an array on the stack, or allocates there
	ProtectVariables           // if it takes the address of a variable
	ProtectAlways
)

// Function is a function that the module defines.
type Function struct {
	Symbol SymbolID
	Index  int // in Module.Functions
	Pos    Pos
	Placement
	Signature

	CPU, Features    string            // the attributes target-cpu and target-features
	Enabled          target.FeatureSet // the features that other attributes give
	NoImplicitFloat  bool
	NoRedZone        bool
	NoJumpTables     bool
	NoTailCalls      bool
	KeepFramePointer bool
	Naked            bool // it has no prologue and no epilogue
	// FramePointerIfCalls asks for one unless the function is a leaf.
	FramePointerIfCalls bool
	OptimizeForSize     bool
	Unoptimized         bool // whatever the options say
	// TypeMark lies right before its first instruction.
	TypeMark []uint32
	// NoUnwindTable is set where no exception passes through the function, and no table is asked for.
	NoUnwindTable bool
	// Personality is one of Module.PersonalityPointers, or zero if the function has no landing pads.
	Personality SymbolID
	Protector   Protector
	// ProbeInterval, unless it is zero, is how far the stack may grow without an access to it.
	ProbeInterval int64
	// Labels are the symbols of blocks whose address is taken. Those that no block
	// carries in the end are still defined, somewhere in the function.
	Labels []SymbolID
	// Subprogram describes it in Module.Debug, unless it is zero.
	Subprogram debuginfo.ID

	WaveFunction
}

// Variable is a global variable that the module defines.
type Variable struct {
	Symbol SymbolID
	Placement
	Size int64
	// Mergeable is set where the address does not matter.
	Mergeable bool
	// Data holds Size bytes in all. It may be empty where all are zero.
	Data []Datum
}

// Datum is Bytes, or else Size bytes that hold Symbol - Minus + Addend, or else Size zeros.
type Datum struct {
	Bytes         []byte
	Size          int64
	Symbol, Minus SymbolID
	Addend        int64
}

// Alias defines a symbol as another's address plus an offset.
type Alias struct {
	Symbol, Target SymbolID
	Offset         int64
	Size           int64
	// Indirect is set for an ifunc: Target is the resolver.
	Indirect bool
}

// Initializer is a function that runs before or after main.
type Initializer struct {
	Function SymbolID
	Priority int
	Comdat   string
}

// Signature lists arguments and results, with aggregates flattened into scalars and vectors.
type Signature struct {
	Convention string // as the IR spells it; empty for C
	Params     []Param
	Results    []Param
	Variadic   bool
	// Fixed counts the declared parameters. In a call, Params also holds the variadic arguments.
	Fixed int
}

// Param is an argument or a result.
type Param struct {
	Type      prim.Type
	Extension op.Extension // zeroext or signext
	IsPointer bool         // the IR calls it a pointer, or a vector of them
	// ByValue is set where the argument points at Size bytes that are passed in its place.
	ByValue bool
	// StructReturn is set where the argument points at room for the result.
	StructReturn bool
	// StaticChain is set where the argument points at the frame of an enclosing function.
	StaticChain bool
	// InReg asks for a register that the convention keeps for such arguments.
	InReg bool
	// NoAlias is set where only this pointer reaches the memory that the function accesses through it.
	NoAlias bool
	// IsMember is set for a part of a struct or an array, which lies at Offset in it.
	IsMember bool
	// Elements counts the parts of that array, if they all have one type. Align is then its alignstack, or zero.
	Elements    int32
	Offset      int64
	Space       int // of a pointer
	Size, Align int
}
