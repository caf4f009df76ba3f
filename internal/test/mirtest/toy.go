// Package mirtest has a made-up machine, and ways to build and run its code, for tests of the passes after selection.
package mirtest

import (
	"github.com/tdgen/tdgen/internal/core/machine"
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// The registers. Calls destroy A to D and preserve E to H. H is the frame pointer.
const (
	A mir.Reg = iota + 1
	B
	C
	D
	E
	F
	G
	H
	Stack
	Link
	W // the only wide register
)

// The classes.
const (
	Word target.ClassID = iota + 1
	Wide
)

// The instructions; their texts say what they do.
const (
	Move target.Opcode = target.FirstOpcode + iota
	Load
	Store
	AddressOf
	Offset
	Push
	Pop
	Const
	Add
	AddTo
	Mix
	Print
	Compare
	SetIf
	Jump
	BranchIf
	BranchOdd
	BranchEven
	BranchRarely
	Dispatch
	Call
	TailCall
	TailCallMemory
	Return
	Dirty
	Clean
	opcodes
)

// The conditions.
const (
	Less = iota
	NotLess
)

// Style says how a machine builds its frames.
type Style struct {
	// Pushes makes a call push its return address, and gives the machine Push and Pop.
	Pushes  bool
	RedZone int
}

// Styles lists the kinds of frame.
var Styles = []Style{{Pushes: true, RedZone: 32}, {Pushes: true}, {}, {RedZone: 32}}

// MaxDisplacement is the reach of an address.
const MaxDisplacement = 2047

func regs(list ...mir.Reg) (converted []target.Reg) {
	for _, r := range list {
		converted = append(converted, target.Reg(r))
	}
	return converted
}

// New returns the machine.
func New(style Style) *machine.Machine {
	names := []string{A: "a", B: "b", C: "c", D: "d", E: "e", F: "f", G: "g", H: "h", Stack: "stack", Link: "link", W: "w"}
	d := &target.Description{
		Name: "toy", Pointer: prim.I64,
		Types: []target.LegalType{{Type: prim.I64, Class: Word}},
		Classes: []target.Class{
			Word: {Name: "word", Bytes: 8, Regs: regs(A, B, C, D, E, F, G, H), Names: names[:W], Holder: Word},
			Wide: {Name: "wide", Bytes: 32, Regs: regs(W), Names: []string{W: "w"}, Holder: Wide},
		},
		Moves: []target.Moves{{Class: Word, Copy: Move, Load: Load, Store: Store}},
		Insts: insts(),
		Enums: []target.Enum{{Names: []string{"less", "notless"}, Opposite: []uint8{NotLess, Less}}},
		AddressModes: []target.AddressMode{{Name: "memory", Class: Word, Forms: []target.AddressForm{
			{Text: "$d[$b]", Parts: target.HasBase, Displacement: displacements, OmitZero: true},
			{Text: "$d[$b+$i*$s]", Parts: target.HasBase | target.HasIndex, IndexClass: Word, Scales: 1 | 8, Displacement: displacements, OmitZero: true},
			{Text: "[$d]", Parts: target.HasSymbol, Displacement: displacements},
		}}},
		Cleanups:    []target.Cleanup{{Inst: Clean, Dirty: []target.ClassID{Wide}}},
		Conventions: []target.Convention{{Names: []string{""}, Preserved: regs(E, F, G, H)}},
		Frame: target.Frame{StackPointer: target.Reg(Stack), FramePointer: target.Reg(H), Link: target.Reg(Link),
			Align: 16, RedZone: style.RedZone, Add: Offset, Jump: Jump},
		Syntax: target.Syntax{Comment: "#", PrivatePrefix: ".L", Reserved: []string{"stack"}},
		Tuning: target.Tuning{FunctionAlign: 16, LoopAlign: 16},
	}
	for _, name := range names {
		d.Registers = append(d.Registers, target.Register{Name: name})
	}
	if style.Pushes {
		d.Frame.Link = 0
		d.Frame.Push = Push
		d.Frame.Pop = Pop
	}
	return machine.New(d, 0)
}

func insts() []target.Inst {
	var (
		def       = target.Operand{Kind: target.Def, Class: Word}
		use       = target.Operand{Kind: target.Use, Class: Word}
		tied      = target.Operand{Kind: target.Use, Class: Word, Tied: true}
		number    = target.Operand{Kind: target.Signed}
		address   = target.Operand{Kind: target.Address}
		condition = target.Operand{Kind: target.Named}
	)
	table := make([]target.Inst, opcodes)
	add := func(opcode target.Opcode, name, text string, traits target.InstTraits, operands ...target.Operand) {
		table[opcode] = target.Inst{Name: name, Asm: name + " " + text, Traits: traits, Operands: operands}
	}
	const leaves = target.Leaves | target.Returns
	add(Move, "move", "$0, $1", 0, def, use)
	add(Load, "load", "$0, $1", target.Loads, def, address)
	add(Store, "store", "$0, $1", target.Stores, use, address)
	add(AddressOf, "address", "$0, $1", 0, def, address)
	add(Offset, "offset", "$0, $1, $2", 0, def, use, number)
	add(Push, "push", "$0", target.HasEffects, use)
	add(Pop, "pop", "$0", target.HasEffects, def)
	add(Const, "const", "$0, $$$1", 0, def, number)
	add(Add, "add", "$0, $1, $2", 0, def, use, use)
	add(AddTo, "addto", "$0, $2", target.WritesFlags, def, tied, use)
	add(Mix, "mix", "$0, $1, $2", 0, target.Operand{Kind: target.EarlyDef, Class: Word}, use, use)
	add(Print, "print", "$0", target.Stores, use)
	add(Compare, "compare", "$0, $1", target.WritesFlags, use, use)
	add(SetIf, "set", "$0, $1", target.ReadsFlags, def, condition)
	add(Jump, "jump", "$t", target.Leaves)
	add(BranchIf, "if", "$0, $t", target.Branches|target.ReadsFlags, condition)
	add(BranchOdd, "ifodd", "$0, $t", target.Branches, use)
	add(BranchEven, "ifeven", "$0, $t", target.Branches, use)
	add(BranchRarely, "rarely", "$0, $t", target.Branches, use)
	add(Dispatch, "dispatch", "$0", target.Leaves, use)
	add(Call, "call", "", target.Calls)
	add(TailCall, "tail", "$0", leaves, use)
	add(TailCallMemory, "tailmemory", "$0", leaves|target.Loads, address)
	add(Return, "return", "", leaves)
	add(Dirty, "dirty", "$0", target.HasEffects, target.Operand{Kind: target.Def, Class: Wide})
	add(Clean, "clean", "", target.HasEffects)
	table[Add].Shorter = []target.Shorter{{Inst: AddTo, From: []uint8{0, 1, 2}}, {Inst: AddTo, From: []uint8{0, 2, 1}}}
	table[BranchOdd].Opposite = BranchEven
	table[BranchEven].Opposite = BranchOdd
	table[TailCall].Folds = []target.Fold{{Inst: TailCallMemory, Bytes: 8}}
	return table
}

var displacements = target.Range{Min: -MaxDisplacement - 1, Max: MaxDisplacement}
