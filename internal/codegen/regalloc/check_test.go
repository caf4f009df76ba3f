package regalloc_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/codegen/regalloc"
	"github.com/tdgen/tdgen/internal/codegen/regalloc/check"
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/target"
)

// damage makes one random change to an allocated function.
func damage(f *mir.Function, r *rand.Rand) {
	b := &f.Blocks[f.Order[r.IntN(len(f.Order))]]
	if len(b.Insts) < 3 {
		return
	}
	i := r.IntN(len(b.Insts) - 2)
	switch r.IntN(4) {
	case 0:
		b.Insts = slices.Delete(b.Insts, i, i+1)
	case 1:
		b.Insts[i], b.Insts[i+1] = b.Insts[i+1], b.Insts[i]
	default:
		operands := f.OperandsOf(&b.Insts[i])
		if o := &operands[r.IntN(len(operands))]; o.IsReg() {
			regs := f.Machine.Classes[o.Class].Regs
			o.ID = int32(regs[r.IntN(min(len(regs), 7))])
		} else if o.Kind == mir.Slot {
			o.ID = r.Int32N(int32(len(f.Slots)))
		}
	}
}

func TestCheckerRejectsWhatRunsDifferently(t *testing.T) {
	var a regalloc.Allocator
	broken := 0
	for seed := range *seeds {
		f, defined := randomFunction(seed)
		want := execute(f).shown
		original := check.Record(f)
		if err := a.Run(f, false); err != nil {
			t.Fatal(err)
		}
		damage(f, rand.New(rand.NewPCG(seed, 1)))
		if defined && !slices.Equal(want, execute(f).shown) {
			broken++
			if original.Verify(f) == nil {
				t.Fatalf("seed %d: the checker accepts\n%s", seed, f)
			}
		}
	}
	if broken < int(*seeds/10) {
		t.Errorf("only %d functions were broken", broken)
	}
}

// byHand rewrites an entry block with registers that a test chooses.
type byHand struct {
	*builder
	was []mir.Inst
}

func (h byHand) keep(index int, regs ...target.Reg) {
	inst := h.was[index]
	for i := range h.OperandsOf(&inst) {
		if o := &h.OperandsOf(&inst)[i]; o.IsReg() {
			o.ID = int32(regs[0])
			o.Fixed = 0
			regs = regs[1:]
		}
	}
	h.Blocks[0].Insts = append(h.Blocks[0].Insts, inst)
}

func (h byHand) move(op target.Opcode, to, from target.Reg) {
	class := h.Machine.Insts[op].Operands[0].Class
	h.emit(op, mir.RegOperand(mir.Def, mir.Reg(to), class), mir.RegOperand(mir.Use, mir.Reg(from), class))
}

func (h byHand) access(op target.Opcode, r target.Reg, slot int32) {
	kind := mir.Def
	if op == store {
		kind = mir.Use
	}
	h.emit(op, mir.RegOperand(kind, mir.Reg(r), word), mir.Operand{}, mir.Operand{}, mir.Operand{Kind: mir.Slot, ID: slot})
}

func TestCheckerNamesTheFault(t *testing.T) {
	scrambled := func(b *builder, x, y mir.Reg) { b.do(show, b.value(scramble, x, y)) }
	calls := func(kind int32) func(*builder, mir.Reg, mir.Reg) {
		return func(b *builder, x, y mir.Reg) {
			result := b.call(kind, x)
			b.do(show, y)
			b.do(show, result)
		}
	}
	resumes := func(second int32) func(byHand) {
		return func(h byHand) {
			h.access(store, r2, 0)
			h.keep(1, r1, r1)
			h.access(load, r2, 0)
			h.access(store, r1, second)
			h.keep(2, r2)
			h.access(load, r1, second)
			h.keep(3, r1)
		}
	}
	for _, test := range []struct {
		want     string
		write    func(b *builder, x, y mir.Reg)
		allocate func(h byHand)
	}{
		{"", scrambled, func(h byHand) { h.keep(1, r3, r1, r2); h.keep(2, r3) }},
		{"overwrites operand 1", scrambled, func(h byHand) { h.keep(1, r1, r1, r2); h.keep(2, r1) }},
		{"outside its class", scrambled, func(h byHand) { h.keep(1, r7, r1, r2); h.keep(2, r7) }},
		{"r2 should hold virtual register 0", scrambled, func(h byHand) { h.keep(1, r3, r2, r1); h.keep(2, r3) }},
		{"show is missing", scrambled, func(h byHand) { h.keep(1, r3, r1, r2) }},
		{"out of order", scrambled, func(h byHand) { h.keep(2, r3); h.keep(1, r3, r1, r2) }},
		{"tied or fixed", func(b *builder, x, y mir.Reg) { b.do(add, x, y) }, func(h byHand) { h.keep(1, r3, r1, r2) }},
		{"", func(b *builder, x, y mir.Reg) { b.do(add, x, y) }, func(h byHand) { h.keep(1, r2, r2, r1) }},
		{"fixed register", func(b *builder, x, y mir.Reg) { b.do(shift, y, x) }, func(h byHand) { h.keep(1, r2, r2, r1) }},
		{"the instruction destroys", func(b *builder, x, y mir.Reg) { b.do(divide, x, y) },
			func(h byHand) { h.move(move, r4, r2); h.keep(1, r1, r3, r1, r4) }},
		{"moves only a part", func(b *builder, x, _ mir.Reg) { b.do(lane, b.value(splat, x)) },
			func(h byHand) { h.keep(1, x1, r1); h.move(moveScalar, x2, x1); h.keep(2, r1, x2) }},
		{"overwrites it", calls(plainCall), func(h byHand) { h.keep(1, r1, r1); h.keep(2, r2); h.keep(3, r1) }},
		{"", calls(plainCall), resumes(0)},
		{"", calls(callReturningTwice), resumes(1)},
		{"returns twice", calls(callReturningTwice), resumes(0)},
		{"wrong size", calls(plainCall), resumes(2)},
	} {
		b := newBuilder(machines[0], [][]mir.BlockID{{}})
		b.UsesFramePointer = true
		params := b.entry(2)
		test.write(b, params[0], params[1])
		original := check.Record(b.Function)
		h := byHand{b, b.Blocks[0].Insts}
		b.Blocks[0].Insts = nil
		b.Slots = []module.Slot{{Size: 8, Align: 8}, {Size: 8, Align: 8}, {Size: 4, Align: 4}}
		test.allocate(h)
		if err := original.Verify(b.Function); (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q for\n%s", err, test.want, b.Function)
		}
	}
}
