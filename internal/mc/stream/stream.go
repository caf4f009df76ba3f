// Package stream defines the items that make up a file of machine code.
//
//	emit (compiled code) ─┐          ┌─ printer (assembly)
//	                      ├─ Reader ─┤
//	asm (written code) ───┘          └─ object (sections, symbols and relocations)
//
// Each item is what one directive of an assembler would say. A file is its header, then each
// function, then its data. A function's items depend on nothing before them, so each worker has
// its own reader, and what the readers make is joined.
package stream

import (
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
)

// Reader takes the items of a stream. It panics with a *module.Error at one that it cannot take.
type Reader interface {
	// StartFile and EndFile are the first and the last item of a file.
	StartFile(sourceName string)
	EndFile()
	// StartFunction and EndFunction enclose the items that may name a function's blocks and own symbols.
	StartFunction(f *mir.Function)
	EndFunction()
	// Place gives the items that follow their place in the source.
	Place(pos module.Pos)

	Section(s *Section)
	// Align pads to a multiple of some bytes, which are more than one.
	Align(bytes int)

	// Label defines a symbol as the place of the next item, and Set as a value.
	Label(s Symbol)
	Set(s Symbol, v Value)
	// Common defines a symbol as zeros that the linker places.
	Common(s Symbol, size int64, align int)
	Mark(s Symbol, a Attribute)
	Size(s Symbol, v Value)

	// Expect says about how many bytes, values with symbols and labels are to come, so that room is made once.
	Expect(bytes, values, labels int)
	Bytes(data []byte)
	// Words is Bytes for data that people read better as numbers.
	Words(data string)
	Zeros(n int64)
	// Data is a value of 1, 2, 4 or 8 bytes.
	Data(bytes int, v Value)
	// SuffixedData is Data for a symbol with a suffix, which picks the relocation.
	SuffixedData(bytes int, v Value, suffix string)
	LEB(v Value, signed bool)

	// SourceFile gives a file the number by which each Line names it.
	SourceFile(number uint32, directory, name string)
	Line(row Line)

	// StartCode and EndCode enclose the function's blocks, in their order. Only inline assembly changes the section there.
	// No block asks for more than some alignment.
	StartCode(align int)
	EndCode()
	// StartBlock defines a block's label, if anything needs that.
	StartBlock(id mir.BlockID)
	// Insts are instructions of a block, of which none is inline assembly.
	Insts(block mir.BlockID, insts []mir.Inst)
	// HasNamed reports whether an item has named one of the function's own symbols.
	HasNamed(id module.SymbolID) bool
	Frame(e FrameEvent)
	// Personality names the frame's personality routine, and ExceptionTable what that reads, by pointers in one of DWARF's encodings.
	Personality(encoding uint8, s Symbol)
	ExceptionTable(encoding uint8, s Symbol)
	// Assembly stands for the items of some whole lines of assembly.
	Assembly(text string)
	// InlineAssembly is a mir.Assembly instruction, and ModuleAssembly the text outside functions.
	InlineAssembly(inst *mir.Inst)
	ModuleAssembly(lines []module.AssemblyLine)
}

// Symbol is a name for an address. The zero value is none.
type Symbol struct {
	Kind SymbolKind
	ID   int32
}

// SymbolKind says what a symbol's ID is.
type SymbolKind uint8

// The kinds of symbol.
const (
	NoSymbol SymbolKind = iota
	// Declared has a module.SymbolID.
	Declared
	// Block has a mir.BlockID.
	Block
	// Here is the place of the item that names it.
	Here
	// Written has a number that the object builder gave to the assembler.
	Written
	// Anchor has a number that holds throughout the file, and Temporary one that holds within a function, or before the first.
	Anchor
	Temporary
	// Site and TypePointer label code and data for a function's exception table. No two of these have one number.
	Site
	TypePointer
)

// Of returns a symbol of the module or of the function. That of zero is none.
func Of(id module.SymbolID) Symbol {
	if id == 0 {
		return Symbol{}
	}
	return Symbol{Declared, int32(id)}
}

// OfBlock returns the label of a block.
func OfBlock(id mir.BlockID) Symbol { return Symbol{Block, int32(id)} }

// TargetOf returns where an instruction of a block goes, if it branches.
func TargetOf(f *mir.Function, block mir.BlockID, inst *mir.Inst) mir.BlockID {
	succs := f.Blocks[block].Succs
	switch {
	case len(succs) == 0:
		return 0
	case inst.Op == f.Machine.Frame.Jump:
		return succs[len(succs)-1]
	}
	return succs[0]
}

// Value is Plus - Minus + Addend. Either symbol may be none.
type Value struct {
	Plus, Minus Symbol
	Addend      int64
}

// IsNumber reports whether the value has no symbol.
func (v Value) IsNumber() bool { return v.Plus.Kind == NoSymbol && v.Minus.Kind == NoSymbol }

// Attribute says who sees a symbol, or what it stands for.
type Attribute uint8

// The attributes. The compiler has no use for those from Local on.
const (
	Global Attribute = iota
	Weak
	Hidden
	Protected
	Function
	Object
	IndirectFunction
	Local
	Unique
	Internal
	ThreadLocal
	NoType
)

// FrameEvent is a change to the unwind table. Registers have their DWARF numbers.
type FrameEvent struct {
	Kind   FrameEventKind
	Reg    int
	Offset int64
}

// FrameEventKind is one of the .cfi directives.
type FrameEventKind uint8

// The kinds of event.
const (
	StartFrame FrameEventKind = iota
	EndFrame
	DefineCFA
	DefineCFAOffset
	DefineCFARegister
	AdjustCFAOffset
	SaveRegister
	// SaveRelative has an offset from the CFA's register.
	SaveRelative
	// ValueOffset says that the register's value is the CFA plus Offset.
	ValueOffset
	// InRegister has the register that holds the value for its Offset.
	InRegister
	RestoreRegister
	SameValue
	UndefinedRegister
	RememberState
	RestoreState
	// ToggleSignature says that the return address has been signed, or checked.
	ToggleSignature
	SignalFrame
	ReturnColumn
)

// FrameDirective says how an event is written.
type FrameDirective struct {
	Name              string
	HasReg, HasOffset bool
}

// FrameDirectives is indexed by FrameEventKind.
var FrameDirectives = [...]FrameDirective{
	StartFrame:        {".cfi_startproc", false, false},
	EndFrame:          {".cfi_endproc", false, false},
	DefineCFA:         {".cfi_def_cfa", true, true},
	DefineCFAOffset:   {".cfi_def_cfa_offset", false, true},
	DefineCFARegister: {".cfi_def_cfa_register", true, false},
	AdjustCFAOffset:   {".cfi_adjust_cfa_offset", false, true},
	SaveRegister:      {".cfi_offset", true, true},
	SaveRelative:      {".cfi_rel_offset", true, true},
	ValueOffset:       {".cfi_val_offset", true, true},
	InRegister:        {".cfi_register", true, true},
	RestoreRegister:   {".cfi_restore", true, false},
	SameValue:         {".cfi_same_value", true, false},
	UndefinedRegister: {".cfi_undefined", true, false},
	RememberState:     {".cfi_remember_state", false, false},
	RestoreState:      {".cfi_restore_state", false, false},
	ToggleSignature:   {".cfi_negate_ra_state", false, false},
	SignalFrame:       {".cfi_signal_frame", false, false},
	ReturnColumn:      {".cfi_return_column", true, false},
}
