package mir_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
	. "github.com/tdgen/tdgen/internal/test/mirtest"
	"github.com/tdgen/tdgen/runtime/target"
)

const v0, v1, v2, v3 = mir.FirstVirtual, mir.FirstVirtual + 1, mir.FirstVirtual + 2, mir.FirstVirtual + 3

func diamond() Builder {
	b := NewBuilder(New(Style{}), [][]mir.BlockID{{1, 2}, {3}, {3}, {}})
	b.Slots = []module.Slot{{Size: 8, Align: 8}}
	b.Value(0, Load, 0)
	b.Add(0, Compare, v0, v0)
	b.Add(0, BranchIf, Less)
	b.Value(1, Const, 1)
	b.Value(2, AddTo, v0, v0)
	b.Value(3, mir.Phi, v1, v2)
	b.Add(3, Return)
	return b
}

func TestString(t *testing.T) {
	const want = `function @f
  slot0: 8 bytes, aligned to 8
b0:
  v0:word = load [slot0]
  compare v0:word, v0:word
  if less
  to b1 b2
b1: from b0
  v1:word = const 1
  to b3
b2: from b0
  v2:word = addto v0:word, v0:word
  to b3
b3: from b1 b2
  v3:word = phi v1:word, v2:word
  return
`
	if diff := cmp.Diff(want, diamond().String()); diff != "" {
		t.Error(diff)
	}
}

func operand(b Builder, block, inst, k int) *mir.Operand {
	return &b.OperandsOf(&b.Blocks[block].Insts[inst])[k]
}

func expect(t *testing.T, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestVerifySSA(t *testing.T) {
	for want, spoil := range map[string]func(Builder){
		"":                            func(Builder) {},
		"v1 is defined twice":         func(b Builder) { b.Add(2, Const, v1, 0) },
		"is never defined":            func(b Builder) { b.Add(1, Print, b.NewReg(Word)) },
		"v1 in b1 does not dominate":  func(b Builder) { b.Add(2, Print, v1) },
		"v2 in b2 does not dominate":  func(b Builder) { operand(b, 2, 0, 1).ID = int32(v2) },
		"v3 in b3 does not dominate":  func(b Builder) { operand(b, 3, 0, 1).ID = int32(v3) },
		"v9 does not exist":           func(b Builder) { b.Add(1, Print, v0+9) },
		"is of class wide, not word":  func(b Builder) { b.Classes[0] = Wide },
		"it has 2 operands, not 3":    func(b Builder) { b.Blocks[3].Insts[0].Count-- },
		"it has 1 operands, not 2":    func(b Builder) { b.Value(1, Const) },
		"operand 0: it is of the wro": func(b Builder) { operand(b, 0, 2, 0).Imm = 2 },
		"its slot does not exist":     func(b Builder) { b.Slots = nil },
		"has no scale 3":              func(b Builder) { *operand(b, 0, 0, 2) = mir.Operand{Kind: mir.Use, Class: Word, ID: int32(A), Imm: 3} },
		"memory has no such form":     func(b Builder) { operand(b, 0, 0, 3).Kind = mir.Imm },
		"is out of range":             func(b Builder) { *operand(b, 0, 0, 3) = mir.Operand{Kind: mir.Imm, Imm: MaxDisplacement + 1} },
		"not in a fixed register":     func(b Builder) { b.Add(1, Call, v0) },
		"b0: if less: it reads flags": func(b Builder) { b.Blocks[0].Insts[1].Op = mir.Nop },
		"set less: it reads flags":    func(b Builder) { b.Add(2, Call); b.Value(2, SetIf, Less) },
		"a phi follows":               func(b Builder) { b.Value(1, mir.Phi, v0) },
		"follows the end":             func(b Builder) { b.Add(3, Print, v0) },
		"does not suit 2 successors":  func(b Builder) { b.Blocks[0].Insts[2].Op = mir.Nop },
		"does not suit 0 successors":  func(b Builder) { b.Blocks[3].Insts[1].Op = mir.Nop },
		"but its edges come from":     func(b Builder) { b.Blocks[1].Preds[0] = 2 },
		"1 weights for 2":             func(b Builder) { b.Blocks[0].Weights = []uint32{1} },
		"is not in the order":         func(b Builder) { b.Order = b.Order[:3] },
		"b2, which is no successor":   func(b Builder) { b.Table(1, v0); b.JumpTables[0].Targets[0] = 2 },
	} {
		b := diamond()
		spoil(b)
		expect(t, b.Verify(false), want)
	}
}

func TestVerifyAllocated(t *testing.T) {
	for want, fill := range map[string]func(Builder){
		"":                                  func(b Builder) { b.Add(0, AddTo, A, A, B); b.Add(0, Mix, A, B, B) },
		"v0 has no register":                func(b Builder) { b.Value(0, Const, 0) },
		"not in the register of the result": func(b Builder) { b.Add(0, AddTo, A, B, A) },
		"a is written before it is read":    func(b Builder) { b.Add(0, Mix, A, B, A) },
		"w is not in word":                  func(b Builder) { b.Add(0, Print, W) },
		"a stands where b must":             func(b Builder) { b.Add(0, Print, A); b.Operands[0].Fixed = target.Reg(B) },
		"a phi outlived allocation":         func(b Builder) { b.Add(0, mir.Phi, A) },
	} {
		b := NewBuilder(New(Style{}), [][]mir.BlockID{{}})
		fill(b)
		b.Add(0, Return)
		expect(t, b.Verify(true), want)
	}
}
