package mirtest

import (
	"math/rand/v2"
	"slices"

	"github.com/tdgen/tdgen/internal/core/machine"
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/target"
)

// Builder builds a function.
type Builder struct{ *mir.Function }

// NewBuilder starts a function, the only one of its module, whose block i has the successors succs[i].
func NewBuilder(m *machine.Machine, succs [][]mir.BlockID) Builder {
	fn := &module.Function{Symbol: 1}
	mod := &module.Module{Pointer: m.Pointer, Functions: []*module.Function{fn},
		Symbols: []module.Symbol{{}, {Name: "f", Defined: true, IsFunction: true}}}
	var scope module.Scope
	scope.Enter(mod, fn)
	f := new(mir.Function)
	f.Reset(m, &scope, nil)
	f.Calls = []mir.Call{{Preserved: f.Convention.Preserved}}
	for range succs {
		f.Order = append(f.Order, f.NewBlock())
	}
	for from, list := range succs {
		f.Blocks[from].Succs = slices.Clone(list)
		for _, to := range list {
			f.Blocks[to].Preds = append(f.Blocks[to].Preds, mir.BlockID(from))
		}
	}
	return Builder{f}
}

// Add appends an instruction to a block. Its arguments are registers, numbers and, for an address, a slot.
func (b Builder) Add(id mir.BlockID, opcode target.Opcode, args ...mir.Reg) {
	declared := b.Machine.Insts[opcode].Operands
	var operands []mir.Operand
	for i, arg := range args {
		want := target.Operand{Kind: target.Use, Class: Word}
		if i < len(declared) {
			want = declared[i]
		} else if i == 0 && opcode < target.FirstOpcode {
			want.Kind = target.Def
		}
		switch want.Kind {
		case target.Def, target.EarlyDef, target.Use:
			kind := map[target.OperandKind]mir.Kind{target.Def: mir.Def, target.EarlyDef: mir.EarlyDef, target.Use: mir.Use}[want.Kind]
			operands = append(operands, mir.RegOperand(kind, arg, want.Class))
		case target.Address:
			operands = append(operands, mir.Operand{}, mir.Operand{}, mir.Operand{Kind: mir.Slot, ID: int32(arg)})
		default:
			operands = append(operands, mir.Operand{Kind: mir.Imm, Imm: int64(arg)})
		}
	}
	inst := b.NewInst(opcode, operands...)
	if opcode == Call {
		inst.Call = 1
		b.Blocks[id].Calls = true
	}
	b.Blocks[id].Insts = append(b.Blocks[id].Insts, inst)
}

// Value appends an instruction whose first operand is a new virtual register, and returns that.
func (b Builder) Value(id mir.BlockID, opcode target.Opcode, args ...mir.Reg) mir.Reg {
	r := b.NewReg(Word)
	b.Add(id, opcode, append([]mir.Reg{r}, args...)...)
	return r
}

// ListConstants fills in Constants, as selection would.
func (b Builder) ListConstants() {
	uses := map[mir.Reg][]int32{}
	for at, o := range b.Operands {
		if o.Kind == mir.Use && o.Reg().IsVirtual() {
			uses[o.Reg()] = append(uses[o.Reg()], int32(at))
		}
	}
	for _, id := range b.Order {
		for i, inst := range b.Blocks[id].Insts {
			if !b.IsConstant(&inst) {
				continue
			}
			if own := uses[b.Operands[inst.First].Reg()]; len(own) == 1 {
				b.Constants = append(b.Constants, mir.Constant{Block: id, Index: int32(i), Use: own[0]})
			}
		}
	}
}

// End gives a block the terminator that suits its successors. Where it goes depends on x.
func (b Builder) End(id mir.BlockID, x mir.Reg) {
	switch succs := b.Blocks[id].Succs; len(succs) {
	case 0:
		b.Add(id, Return)
	case 1:
	case 2:
		b.Add(id, BranchOdd, x)
	default:
		b.Table(id, x)
	}
}

// Table ends a block with a jump through a table of its successors.
func (b Builder) Table(id mir.BlockID, x mir.Reg) {
	succs := b.Blocks[id].Succs
	b.Add(id, Dispatch, x)
	symbol := b.Scope.NewTableSymbol()
	b.JumpTables = append(b.JumpTables, mir.JumpTable{Symbol: symbol, Targets: append(slices.Clone(succs), succs[0])})
	b.Blocks[id].Table = int32(len(b.JumpTables))
}

// RandomGraph returns the successors of n blocks, each of which has a predecessor before it. It is often irreducible.
func RandomGraph(r *rand.Rand, n int) [][]mir.BlockID {
	succs := make([][]mir.BlockID, n)
	connect := func(from, to int) {
		if !slices.Contains(succs[from], mir.BlockID(to)) {
			succs[from] = slices.Insert(succs[from], r.IntN(len(succs[from])+1), mir.BlockID(to))
		}
	}
	for to := 1; to < n; to++ {
		connect(max(0, to-1-r.IntN(3)), to)
	}
	for range r.IntN(n) {
		connect(r.IntN(n), 1+r.IntN(n-1))
	}
	return succs
}

// Shapes gives the successors of about n blocks, in the arrangements that are likeliest to take quadratic time.
var Shapes = []struct {
	Name  string
	Succs func(n int) [][]mir.BlockID
}{
	{"line", shape(func(i, n int) []int { return []int{i + 1} })},
	{"exits", shape(func(i, n int) []int { return []int{i + 1, n - 1} })},
	{"nest", shape(func(i, n int) []int { return []int{i + 1, min(i+1, n-i)} })},
	{"ladder", shape(func(i, n int) []int { return []int{i + 1, max(1, i-1), 1 + i*7919%(n-1)} })},
	{"switch", shape(func(i, n int) (succs []int) {
		for s := 1; i == 0 && s < n; s++ {
			succs = append(succs, s)
		}
		return append(succs, i+1)
	})},
}

func shape(succsOf func(i, n int) []int) func(int) [][]mir.BlockID {
	return func(n int) [][]mir.BlockID {
		succs := make([][]mir.BlockID, n)
		for i := range n - 1 {
			for _, s := range slices.Compact(slices.Sorted(slices.Values(succsOf(i, n)))) {
				succs[i] = append(succs[i], mir.BlockID(s))
			}
		}
		return succs
	}
}
