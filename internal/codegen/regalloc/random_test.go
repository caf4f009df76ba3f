package regalloc_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/codegen/flow"
	"github.com/tdgen/tdgen/internal/codegen/regalloc"
	"github.com/tdgen/tdgen/internal/core/machine"
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/test/mirtest"
	"github.com/tdgen/tdgen/runtime/target"
)

var seeds = flag.Uint64("seeds", 2500, "how many random functions to allocate")

var machines = []*machine.Machine{newMachine(0, false), newMachine(0, true), newMachine(6, false), newMachine(200, false), newTupleMachine()}

// generator writes a random function. Each block uses the values of its dominators.
type generator struct {
	*builder
	r *rand.Rand
	// reach is how far back among the visible values an input may be, and so sets the pressure.
	reach     int
	visible   scope
	undefined bool
}

// scope has the values of each holder class.
type scope [vector + 1][]mir.Reg

func (g *generator) pick(class target.ClassID) mir.Reg {
	if class == scalar && (len(g.visible[scalar]) == 0 || g.r.IntN(3) == 0) {
		class = vector
	}
	values := g.visible[class]
	return values[len(values)-1-g.r.IntN(1+g.r.IntN(min(len(values), g.reach)))]
}

func (g *generator) add(values ...mir.Reg) {
	for _, r := range values {
		g.visible[g.ClassOf(r)] = append(g.visible[g.ClassOf(r)], r)
	}
}

func (g *generator) apply(op target.Opcode) {
	var inputs []mir.Reg
	for _, o := range g.Machine.Insts[op].Operands {
		if o.Kind == target.Use {
			inputs = append(inputs, g.pick(g.Machine.Classes[o.Class].Holder))
		}
	}
	g.add(g.do(op, inputs...)...)
}

var plainOps = []target.Opcode{add, add, add, subtract, subtract, sum, sum, halve, shift, divide, scramble, exchange,
	narrow, pair, splat, lane, addVector, addScalar, show}

func (g *generator) inst(callKind int32) {
	switch g.r.IntN(26) {
	case 0, 1:
		g.add(g.constant(g.r.Int64N(9)))
	case 2:
		g.add(g.pooled(load, word, byte(g.r.IntN(3))), g.pooled(loadVector, vector, 1))
	case 3:
		class := []target.ClassID{word, scalar, vector}[g.r.IntN(3)]
		g.add(g.define(mir.Copy, class, mir.RegOperand(mir.Use, g.pick(class), class)))
	case 4:
		g.add(g.define(mir.Copy, word, mir.RegOperand(mir.Use, mir.Reg(sp), word)))
		g.emit(mir.Copy, mir.RegOperand(mir.Def, mir.Reg(sp), word), mir.RegOperand(mir.Use, g.pick(word), word))
	case 5, 6:
		if callKind != 0 {
			arguments := []mir.Reg{g.pick(word), g.pick(word), g.pick(word), g.pick(word)}[:g.r.IntN(5)]
			g.add(g.call(1+g.r.Int32N(callKind), g.pick(word), arguments...))
		}
	case 7:
		g.emit(mir.Nop)
		if g.undefined {
			g.add(g.define(mir.Undefined, word), g.define(mir.Undefined, vector))
		}
	case 8:
		g.apply(compare)
		g.add(g.define(choose, word, mir.Operand{Kind: mir.Imm}, mir.RegOperand(mir.Use, g.pick(word), word), mir.RegOperand(mir.Use, g.pick(word), word)))
	default:
		g.apply(plainOps[g.r.IntN(len(plainOps))])
	}
}

func (g *generator) end() {
	g.apply(show)
	switch succs := len(g.Blocks[g.at].Succs); {
	case succs == 0 && g.r.IntN(4) == 0:
		g.emit(tailCall, mir.RegOperand(mir.Use, g.pick(word), word), fixed(mir.Use, g.pick(word), r1), fixed(mir.Use, g.pick(vector), x2))
	case succs == 0:
		g.ret(g.pick(word))
	case succs > 2 || g.r.IntN(12) == 0:
		g.dispatch(g.pick(word))
	case succs == 2 && g.r.IntN(4) == 0:
		g.apply(countDown)
	case succs == 2:
		g.branch(g.pick(word), g.pick(word))
	}
}

// randomFunction returns a prepared function, and whether what it shows is fully defined.
func randomFunction(seed uint64) (*mir.Function, bool) {
	r := rand.New(rand.NewPCG(seed, 0))
	succs := mirtest.RandomGraph(r, 2+r.IntN(1+r.IntN(24)))
	g := &generator{builder: newBuilder(machines[r.IntN(8)%len(machines)], succs), r: r,
		reach: 2 + r.IntN(30), undefined: r.IntN(8) == 0}
	g.UsesFramePointer = r.IntN(3) == 0
	callKind := []int32{0, plainCall, plainCall, callReturningTwice}[r.IntN(4)]
	length := 1 + r.IntN(20)
	phis := 1 + r.IntN(14)
	var dominators mir.Dominators
	g.FindDominators(&dominators)
	scopes := make([]scope, len(succs))
	var connect []func()
	for _, id := range g.Order {
		g.in(id)
		if id == 0 {
			g.add(g.entry(1 + r.IntN(4))...)
			g.apply(splat)
		} else {
			for class, values := range scopes[dominators.Parent(id)] {
				g.visible[class] = slices.Clone(values)
			}
			for range r.IntN(phis) {
				class := []target.ClassID{word, word, word, scalar, vector}[r.IntN(5)]
				phi, set := g.phi(class)
				g.add(phi)
				connect = append(connect, func() {
					for i, pred := range g.Blocks[id].Preds {
						g.visible = scopes[pred]
						set(i, g.pick(class))
					}
				})
			}
		}
		for range r.IntN(length) {
			g.inst(callKind)
		}
		g.end()
		scopes[id] = g.visible
	}
	for _, set := range connect {
		set()
	}
	new(flow.Flow).Prepare(g.Function, r.IntN(2) == 0)
	return g.Function, !g.undefined
}

func TestRandomFunctions(t *testing.T) {
	var a regalloc.Allocator
	for seed := range *seeds {
		f, defined := randomFunction(seed)
		if err := f.Verify(false); err != nil {
			t.Fatalf("seed %d: the input is wrong: %v", seed, err)
		}
		want := execute(f).shown
		a.LimitRanges([]int{0, 0, 0, 1, 200}[seed%5])
		a.Hasty = seed%7 == 0
		err := a.Run(f, true)
		if err == nil {
			err = f.Verify(true)
		}
		if diff := cmp.Diff(want, execute(f).shown); err != nil || defined && diff != "" {
			before, _ := randomFunction(seed)
			t.Fatalf("seed %d: %v\n%s\n%s\n%s", seed, err, before, f, diff)
		}
	}
}

func TestResultDependsOnNothingButTheFunction(t *testing.T) {
	var reused regalloc.Allocator
	for seed := range uint64(300) {
		f, _ := randomFunction(seed)
		g, _ := randomFunction(seed)
		if err := reused.Run(f, false); err != nil {
			t.Fatal(err)
		}
		if err := new(regalloc.Allocator).Run(g, true); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(f.String(), g.String()); diff != "" {
			t.Fatalf("seed %d: %s", seed, diff)
		}
	}
}
