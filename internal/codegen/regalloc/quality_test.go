package regalloc_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/codegen/flow"
	"github.com/tdgen/tdgen/internal/codegen/regalloc"
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

func (b *builder) allocate(t *testing.T) {
	t.Helper()
	new(flow.Flow).Prepare(b.Function, true)
	if err := new(regalloc.Allocator).Run(b.Function, true); err != nil {
		t.Fatal(err)
	}
}

// expect compares the names of the instructions in the blocks that run at least so often.
func (b *builder) expect(t *testing.T, frequency float32, want string) {
	t.Helper()
	var names []string
	for _, id := range b.Order {
		for _, inst := range b.Blocks[id].Insts {
			if b.Blocks[id].Frequency >= frequency && inst.Op != mir.Nop {
				names = append(names, b.Info(&inst).Name)
			}
		}
	}
	if diff := cmp.Diff(strings.Fields(want), names); diff != "" {
		t.Errorf("%s\n%s", diff, b.Function)
	}
}

func (b *builder) usesAny(regs []target.Reg) bool {
	for _, id := range b.Order {
		for _, inst := range b.Blocks[id].Insts {
			if slices.ContainsFunc(b.OperandsOf(&inst), func(o mir.Operand) bool { return o.IsReg() && slices.Contains(regs, target.Reg(o.ID)) }) {
				return true
			}
		}
	}
	return false
}

var loop = [][]mir.BlockID{{1}, {1, 2}, {}}

func TestLoopNeedsNoCopies(t *testing.T) {
	b := newBuilder(machines[0], loop)
	params := b.entry(2)
	total, set := b.in(1).phi(word)
	next := b.value(add, b.value(halve, params[1]), b.value(add, params[1], total))
	set(0, params[0])
	set(1, next)
	b.branch(next, params[1])
	b.in(2).ret(next)
	b.allocate(t)
	b.expect(t, 0, "halve add add compare branch return")
}

func TestStepsSinkPastTheOldValuesUses(t *testing.T) {
	for step, want := range map[target.Opcode]string{
		add: "show compare add branch",
		// It would spoil the flags.
		subtract: "move subtract show compare branch move",
	} {
		b := newBuilder(machines[0], loop)
		params := b.entry(2)
		i, set := b.in(1).phi(word)
		set(0, params[0])
		set(1, b.value(step, i, params[1]))
		b.do(show, i)
		b.branch(i, params[1])
		b.in(2).ret(params[1])
		b.allocate(t)
		b.expect(t, 2, want)
	}
}

func TestColdCallCostsTheHotPathNothing(t *testing.T) {
	b := newBuilder(machines[0], [][]mir.BlockID{{1, 2}, {2}, {}})
	b.Blocks[0].Weights = []uint32{1, 1000}
	params := b.entry(2)
	b.branch(params[0], params[1])
	b.in(1).call(plainCall, params[0])
	b.in(2).ret(b.value(subtract, params[0], params[1]))
	b.allocate(t)
	b.expect(t, 0.5, "compare branch subtract return")
	if b.usesAny(preserved) {
		t.Errorf("a preserved register is used:\n%s", b.Function)
	}
}

func TestValuesCrossHotCallsInPreservedRegisters(t *testing.T) {
	b := newBuilder(machines[0], loop)
	params := b.entry(2)
	b.in(1).branch(b.call(plainCall, params[0]), params[1])
	b.in(2).ret(params[1])
	b.allocate(t)
	b.expect(t, 2, "call compare branch")
}

func TestIdleValuesMakeWayForALoop(t *testing.T) {
	b := newBuilder(machines[0], [][]mir.BlockID{{1}, {1, 2}, {3}, {3, 4}, {}})
	values := b.entry(1)
	for range 11 {
		values = append(values, b.value(halve, values[0]))
	}
	for i, id := range []mir.BlockID{1, 3} {
		used := values[6*i:]
		b.in(id).do(compare, used[0], used[1])
		b.do(compare, used[2], used[3])
		b.branch(used[4], used[5])
	}
	for _, r := range values {
		b.in(4).do(show, r)
	}
	b.ret(values[0])
	b.allocate(t)
	b.expect(t, 2, strings.Repeat("compare compare compare branch ", 2))
}

func TestConstantsAreRematerializedOrNotBuiltAtAll(t *testing.T) {
	b := newBuilder(machines[0], [][]mir.BlockID{{}})
	params := b.entry(1)
	b.constant(1)
	two := b.constant(2)
	b.call(plainCall, params[0], two)
	b.ret(two)
	b.allocate(t)
	b.expect(t, 0, "move constant call constant return")
}

func TestReloadsFoldWhereTheSlotAllows(t *testing.T) {
	for i, want := range []string{"load add.m sum.m", "load add.m load sum"} {
		b := newBuilder(machines[i], [][]mir.BlockID{{}})
		params := b.entry(3)
		v := b.value(splat, params[0])
		result := b.call(callReturningTwice, params[0])
		b.do(show, params[0])
		result = b.value(sum, params[2], b.value(add, params[1], result))
		b.do(addVector, v, b.value(splat, result))
		b.ret(result)
		b.allocate(t)
		want = strings.Replace(want, "load", "load show", 1)
		b.expect(t, 0, "store store store splat store.v call "+want+" splat load.v add.v return")
	}
}

func TestSlotsAreShared(t *testing.T) {
	b := newBuilder(machines[0], [][]mir.BlockID{{}})
	r := b.entry(1)[0]
	for range 5 {
		v := b.value(splat, r)
		b.call(plainCall, r)
		r = b.value(lane, v)
	}
	b.ret(r)
	b.allocate(t)
	if len(b.Slots) != 1 {
		t.Errorf("got %d slots, want 1", len(b.Slots))
	}
}

func TestMalformedFunctionsAreErrors(t *testing.T) {
	for want, write := range map[string]func(b *builder, x mir.Reg){
		"before its definition": func(b *builder, _ mir.Reg) { b.do(show, b.NewReg(word)) },
		"is defined twice":      func(b *builder, x mir.Reg) { b.emit(mir.Undefined, mir.RegOperand(mir.Def, x, word)) },
		"does not dominate":     func(b *builder, x mir.Reg) { r := b.in(1).value(halve, x); b.in(3).do(show, r) },
		"no place for moves":    func(b *builder, x mir.Reg) { b.in(1).dispatch(x) },
	} {
		b := newBuilder(machines[0], [][]mir.BlockID{{1, 2}, {3}, {3}, {}})
		x := b.entry(1)[0]
		write(b, x)
		b.in(0).branch(x, x)
		b.in(3).ret(x)
		if err := new(regalloc.Allocator).Run(b.Function, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestImpossibleConstraintsAreAnError(t *testing.T) {
	b := newBuilder(machines[0], [][]mir.BlockID{{}})
	params := b.entry(2)
	b.emit(ret, fixed(mir.Use, params[0], r1), fixed(mir.Use, params[1], r1))
	if err := new(regalloc.Allocator).Run(b.Function, false); err == nil || !strings.Contains(err.Error(), "two values in r1") {
		t.Errorf("got %v", err)
	}
}

func TestValuesWithinATraceAreNotSpilledInHaste(t *testing.T) {
	b := newBuilder(machines[0], [][]mir.BlockID{{1, 2}, {}, {}})
	b.Blocks[0].Weights = []uint32{9, 1}
	params := b.entry(2)
	b.branch(params[0], params[1])
	b.in(1).ret(b.value(subtract, params[0], params[1]))
	b.in(2).ret(b.constant(0))
	new(flow.Flow).Prepare(b.Function, true)
	if err := (&regalloc.Allocator{Hasty: true}).Run(b.Function, true); err != nil {
		t.Fatal(err)
	}
	b.expect(t, 0, "compare branch subtract return constant return")
}

func TestARareCallCostsItsLoopNothing(t *testing.T) {
	b := newBuilder(machines[0], [][]mir.BlockID{{1}, {2, 3}, {3}, {1, 4}, {}})
	b.Blocks[1].Weights = []uint32{1, 1000}
	// There are more of these than calls preserve.
	values := b.entry(4)
	values = append(values, b.value(halve, values[0]))
	b.in(1).branch(values[0], values[1])
	b.in(2).call(plainCall, values[0])
	b.in(3).do(show, values[2])
	b.branch(values[3], values[4])
	b.in(4).ret(values[0])
	b.allocate(t)
	b.expect(t, 2, "compare branch show compare branch")
}

// The result's live range starts a chunk later than the block in which its input is given a register.
func TestATieMayReachFarAlongATrace(t *testing.T) {
	b := newBuilder(machines[0], [][]mir.BlockID{{1, 4}, {2, 3}, {}, {}, {}})
	b.Blocks[0].Weights = []uint32{9, 1}
	x := b.entry(1)[0]
	input := b.value(halve, x)
	b.branch(x, x)
	for range 40 {
		b.in(1).do(show, x)
	}
	result := b.value(countDown, input)
	b.in(2).ret(result)
	b.in(3).ret(result)
	b.in(4).ret(b.constant(0))
	new(flow.Flow).Prepare(b.Function, true)
	if err := (&regalloc.Allocator{Hasty: true}).Run(b.Function, true); err != nil {
		t.Error(err)
	}
}

// Without optimization, package flow leaves loops in pieces. Live ranges that took them for whole would be too short.
func TestLoopsNeedNotBeKnown(t *testing.T) {
	b := newBuilder(machines[0], [][]mir.BlockID{{1}, {2, 3}, {3}, {1, 4}, {3}})
	x := b.entry(1)[0]
	v := b.value(splat, x)
	b.in(1).branch(x, x)
	b.in(2).do(show, b.value(lane, v))
	b.in(3).branch(x, x)
	b.in(4).do(show, b.value(lane, b.value(splat, x)))
	new(flow.Flow).Prepare(b.Function, false)
	if err := new(regalloc.Allocator).Run(b.Function, true); err != nil {
		t.Error(err)
	}
}
