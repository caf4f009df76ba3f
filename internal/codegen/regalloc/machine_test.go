package regalloc_test

import (
	"fmt"

	"github.com/tdgen/tdgen/internal/core/machine"
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/test/mirtest"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// A made-up machine with every kind of constraint. Calls preserve r5 to r7, and r7 is
// the frame pointer. Further word registers, if any, come after the vector registers.
const (
	r1 target.Reg = iota + 1
	r2
	r3
	r4
	r5
	r6
	r7
	sp
	x1
	x2
	x3
	firstExtra
)

const (
	word   target.ClassID = iota + 1
	half                  // the low half of a word
	low                   // r1 and r2
	scalar                // the first lane of a vector, which is its own holder
	vector
)

const (
	move target.Opcode = target.FirstOpcode + iota
	load
	store
	moveScalar
	loadScalar
	storeScalar
	moveVector
	loadVector
	storeVector
	constant
	add
	addMemory
	subtract
	sum
	sumMemory
	halve
	shift
	divide
	scramble
	exchange
	narrow
	pair
	splat
	lane
	addVector
	addVectorMemory
	addScalar
	show
	compare
	choose
	branch
	countDown
	dispatch
	call
	tailCall
	ret
)

var preserved = []target.Reg{r5, r6, r7}

func newMachine(extraRegisters int, bigEndian bool) *machine.Machine {
	d := &target.Description{Pointer: prim.I64, BigEndian: bigEndian,
		Conventions:  []target.Convention{{Names: []string{""}, Preserved: preserved}},
		Frame:        target.Frame{StackPointer: sp, FramePointer: r7, Align: 8},
		AddressModes: []target.AddressMode{{Class: word, Forms: []target.AddressForm{{Text: "$d($b)", Parts: target.HasBase}, {Text: "$d", Parts: target.HasSymbol}}}},
		Enums:        []target.Enum{{Names: []string{"set", "clear"}, Opposite: []uint8{1, 0}}},
		Moves: []target.Moves{
			{Class: word, Copy: move, Load: load, Store: store},
			{Class: scalar, Copy: moveScalar, Load: loadScalar, Store: storeScalar},
			{Class: vector, Copy: moveVector, Load: loadVector, Store: storeVector},
		},
	}
	names := []string{"", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "sp", "x1", "x2", "x3"}
	words := []target.Reg{r1, r2, r3, r4, r5, r6, r7}
	vectors := []target.Reg{x1, x2, x3}
	for i := range extraRegisters {
		names = append(names, fmt.Sprint("e", i))
		words = append(words, firstExtra+target.Reg(i))
	}
	for _, name := range names {
		d.Registers = append(d.Registers, target.Register{Name: name})
	}
	d.Classes = []target.Class{{},
		{Name: "word", Bytes: 8, Regs: words, Names: names, Holder: word},
		{Name: "half", Bytes: 4, Regs: words, Names: names, Holder: word},
		{Name: "low", Bytes: 8, Regs: words[:2], Names: names, Holder: word},
		{Name: "scalar", Bytes: 8, Regs: vectors, Names: names, Holder: scalar},
		{Name: "vector", Bytes: 16, Regs: vectors, Names: names, Holder: vector},
	}

	type operands = []target.Operand
	def := func(c target.ClassID) target.Operand { return target.Operand{Kind: target.Def, Class: c} }
	early := func(c target.ClassID) target.Operand { return target.Operand{Kind: target.EarlyDef, Class: c} }
	use := func(c target.ClassID) target.Operand { return target.Operand{Kind: target.Use, Class: c} }
	tied := func(c target.ClassID) target.Operand { return target.Operand{Kind: target.Use, Class: c, Tied: true} }
	in := func(o target.Operand, r target.Reg) target.Operand { o.Fixed = r; return o }
	address := target.Operand{Kind: target.Address}
	either := [2]uint8{1, 2}
	d.Insts = []target.Inst{
		move:        {Name: "move", Operands: operands{def(word), use(word)}, Folds: []target.Fold{{Operand: 1, Inst: load, Bytes: 8, Align: 1}}},
		load:        {Name: "load", Operands: operands{def(word), address}, Traits: target.Loads},
		store:       {Name: "store", Operands: operands{use(word), address}, Traits: target.Stores},
		moveScalar:  {Name: "move.s", Operands: operands{def(scalar), use(scalar)}},
		loadScalar:  {Name: "load.s", Operands: operands{def(scalar), address}, Traits: target.Loads},
		storeScalar: {Name: "store.s", Operands: operands{use(scalar), address}, Traits: target.Stores},
		moveVector:  {Name: "move.v", Operands: operands{def(vector), use(vector)}},
		loadVector:  {Name: "load.v", Operands: operands{def(vector), address}, Traits: target.Loads},
		storeVector: {Name: "store.v", Operands: operands{use(vector), address}, Traits: target.Stores},
		constant:    {Name: "constant", Operands: operands{def(word), {Kind: target.Signed}}},
		add: {Name: "add", Operands: operands{def(word), tied(word), use(word)}, Commutes: either,
			Folds: []target.Fold{{Operand: 2, Inst: addMemory, Bytes: 8, Align: 1}}},
		addMemory: {Name: "add.m", Operands: operands{def(word), tied(word), address}, Traits: target.Loads},
		subtract:  {Name: "subtract", Operands: operands{def(word), tied(word), use(word)}, Traits: target.WritesFlags},
		sum: {Name: "sum", Operands: operands{def(word), use(half), use(half)}, Commutes: either,
			Folds:   []target.Fold{{Operand: 2, Inst: sumMemory, Bytes: 4, Align: 1}},
			Shorter: []target.Shorter{{Inst: add, From: []uint8{0, 1, 2}}}},
		sumMemory: {Name: "sum.m", Operands: operands{def(word), use(half), address}, Traits: target.Loads},
		halve:     {Name: "halve", Operands: operands{def(word), use(half)}},
		shift:     {Name: "shift", Operands: operands{def(word), tied(word), in(use(word), r2)}},
		divide: {Name: "divide", Operands: operands{in(def(word), r1), in(early(word), r3), in(tied(word), r1), use(word)},
			Clobbers: []target.Reg{r4}},
		scramble: {Name: "scramble", Operands: operands{early(word), use(word), use(word)}},
		exchange: {Name: "exchange", Operands: operands{early(word), tied(word), use(word)}},
		narrow:   {Name: "narrow", Operands: operands{def(low), use(word), use(low), use(word), use(low)}},
		pair:     {Name: "pair", Operands: operands{def(word), def(word), use(word)}},
		splat:    {Name: "splat", Operands: operands{def(vector), use(word)}},
		lane:     {Name: "lane", Operands: operands{def(word), use(vector)}},
		addVector: {Name: "add.v", Operands: operands{def(vector), tied(vector), use(vector)}, Commutes: either,
			Folds: []target.Fold{{Operand: 2, Inst: addVectorMemory, Bytes: 16, Align: 16}}},
		addVectorMemory: {Name: "add.vm", Operands: operands{def(vector), tied(vector), address}, Traits: target.Loads},
		addScalar:       {Name: "add.s", Operands: operands{def(scalar), tied(scalar), use(scalar)}},
		show:            {Name: "show", Operands: operands{use(word)}, Traits: target.HasEffects},
		compare:         {Name: "compare", Operands: operands{use(word), use(word)}, Traits: target.WritesFlags},
		choose: {Name: "choose", Operands: operands{def(word), {Kind: target.Named}, use(word), tied(word)},
			Traits: target.ReadsFlags, Commutes: [2]uint8{2, 3}, Negates: 1},
		branch:    {Name: "branch", Traits: target.Branches | target.ReadsFlags},
		countDown: {Name: "countdown", Operands: operands{def(word), tied(word)}, Traits: target.Branches},
		dispatch:  {Name: "dispatch", Operands: operands{early(word), use(word)}, Traits: target.Leaves},
		call:      {Name: "call", Operands: operands{use(word)}, Traits: target.Calls | target.HasEffects},
		tailCall:  {Name: "tailcall", Operands: operands{use(word)}, Traits: target.Returns | target.Leaves},
		ret:       {Name: "return", Traits: target.Returns | target.Leaves},
	}
	return machine.New(d, 0)
}

// newTupleMachine makes each vector of two words. Two of the vectors overlap, and calls preserve the third.
func newTupleMachine() *machine.Machine {
	m := newMachine(0, false)
	m.HasTuples = true
	for tuple, units := range map[target.Reg][]target.Reg{x1: {r2, r3}, x2: {r3, r4}, x3: {r5, r6}} {
		m.Registers[tuple].Units = units
	}
	for r, overlaps := range map[target.Reg][]target.Reg{
		r2: {x1}, r3: {x1, x2}, r4: {x2}, r5: {x3}, r6: {x3}, x1: {r2, r3, x2}, x2: {r3, r4, x1}, x3: {r5, r6},
	} {
		m.Registers[r].Overlaps = overlaps
	}
	return m
}

// builder appends instructions to one block of a function.
type builder struct {
	*mir.Function
	at mir.BlockID
}

// The indices of Function.Calls, plus 1.
const (
	plainCall = 1 + iota
	callReturningTwice
)

func newBuilder(m *machine.Machine, succs [][]mir.BlockID) *builder {
	f := mirtest.NewBuilder(m, succs).Function
	f.Calls = []mir.Call{{Preserved: preserved}, {Preserved: preserved, ReturnsTwice: true}}
	return &builder{Function: f}
}

func (b *builder) in(id mir.BlockID) *builder { b.at = id; return b }

func (b *builder) emit(op target.Opcode, operands ...mir.Operand) *mir.Inst {
	block := &b.Blocks[b.at]
	block.Insts = append(block.Insts, b.NewInst(op, operands...))
	return &block.Insts[len(block.Insts)-1]
}

// do emits an instruction that has only register operands, and returns its results.
func (b *builder) do(op target.Opcode, inputs ...mir.Reg) (results []mir.Reg) {
	var operands []mir.Operand
	for _, want := range b.Machine.Insts[op].Operands {
		o := mir.Operand{Kind: mir.Use, Class: want.Class, Fixed: want.Fixed}
		if want.Kind == target.Use {
			o.ID = int32(inputs[0])
			inputs = inputs[1:]
		} else {
			results = append(results, b.NewReg(want.Class))
			o.Kind = mir.Def
			o.ID = int32(results[len(results)-1])
			if want.Kind == target.EarlyDef {
				o.Kind = mir.EarlyDef
			}
		}
		operands = append(operands, o)
	}
	b.emit(op, operands...)
	return results
}

func (b *builder) value(op target.Opcode, inputs ...mir.Reg) mir.Reg { return b.do(op, inputs...)[0] }

// define emits an instruction whose first operand is a new register.
func (b *builder) define(op target.Opcode, class target.ClassID, rest ...mir.Operand) mir.Reg {
	r := b.NewReg(class)
	b.emit(op, append([]mir.Operand{mir.RegOperand(mir.Def, r, class)}, rest...)...)
	return r
}

func (b *builder) constant(n int64) mir.Reg {
	return b.define(constant, word, mir.Operand{Kind: mir.Imm, Imm: n})
}

func (b *builder) pooled(op target.Opcode, class target.ClassID, n byte) mir.Reg {
	bytes := make([]byte, b.Machine.Classes[class].Bytes)
	bytes[0] = n
	symbol := b.Scope.PoolSymbol(bytes)
	return b.define(op, class, mir.Operand{}, mir.Operand{}, mir.Operand{Kind: mir.Symbol, ID: int32(symbol)})
}

func fixed(kind mir.Kind, r mir.Reg, to target.Reg) mir.Operand {
	o := mir.Operand{Kind: kind, Class: word, ID: int32(r), Fixed: to}
	if to >= x1 {
		o.Class = vector
	}
	return o
}

// entry defines a word in each of the first n registers.
func (b *builder) entry(n int) (params []mir.Reg) {
	var operands []mir.Operand
	for i := range n {
		params = append(params, b.NewReg(word))
		operands = append(operands, fixed(mir.Def, params[i], r1+target.Reg(i)))
	}
	b.emit(mir.Entry, operands...)
	return params
}

func (b *builder) call(kind int32, callee mir.Reg, arguments ...mir.Reg) mir.Reg {
	result := b.NewReg(word)
	operands := []mir.Operand{mir.RegOperand(mir.Use, callee, word)}
	for i, r := range arguments {
		operands = append(operands, fixed(mir.Use, r, r1+target.Reg(i)))
	}
	b.emit(call, append(operands, fixed(mir.Def, result, r1))...).Call = kind
	return result
}

func (b *builder) ret(r mir.Reg) { b.emit(ret, fixed(mir.Use, r, r1)) }

func (b *builder) branch(x, y mir.Reg) {
	b.do(compare, x, y)
	b.do(branch)
}

func (b *builder) dispatch(r mir.Reg) {
	b.do(dispatch, r)
	symbol := b.Scope.NewTableSymbol()
	block := &b.Blocks[b.at]
	b.JumpTables = append(b.JumpTables, mir.JumpTable{Symbol: symbol, Targets: append([]mir.BlockID(nil), block.Succs...)})
	block.Table = int32(len(b.JumpTables))
}

// phi returns a new phi and a way to set its input from each predecessor.
func (b *builder) phi(class target.ClassID) (mir.Reg, func(pred int, input mir.Reg)) {
	first := len(b.Operands)
	r := b.define(mir.Phi, class, make([]mir.Operand, len(b.Blocks[b.at].Preds))...)
	return r, func(pred int, input mir.Reg) { b.Operands[first+1+pred] = mir.RegOperand(mir.Use, input, class) }
}
