package prove

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tdgen/tdgen/combiner"
	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/internal/codegen/legalize"
	"github.com/tdgen/tdgen/internal/codegen/legalize/calls"
	"github.com/tdgen/tdgen/internal/codegen/legalize/vectors"
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/machine"
	"github.com/tdgen/tdgen/internal/core/rewrite"
	"github.com/tdgen/tdgen/internal/llvmir"
	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/test/dagtest"
	"github.com/tdgen/tdgen/internal/test/testtool"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/targets"
	"github.com/tdgen/tdgen/tdgen/internal/prove/formula"
	"github.com/tdgen/tdgen/tdlang"
)

var blocksPerSketch = flag.Int("blocks", 40, "how many blocks to generate from each sketch")

// leastRewrites is how often each native combine must be seen at work.
const leastRewrites = 10

// TestNativeCombinesRefine hands the graph before and after each rewrite to the solver. That
// includes the rewrites of rules, since a native combine may do the searching for one.
func TestNativeCombinesRefine(t *testing.T) {
	v, records := newValidator(t)
	sketches := readSketches(t)
	for _, native := range records.DerivedFrom("NativeCombine") {
		t.Run(native.Name(), func(t *testing.T) {
			own := sketches[native.Name()]
			if own == nil {
				t.Fatalf("%s has no block for it", sketchFile)
			}
			rewrites := 0
			for seed := range *blocksPerSketch * len(own) {
				random := rand.New(rand.NewPCG(uint64(seed), 19))
				v.T = t
				v.source = own[seed%len(own)].fill(random)
				// The legalizer's tables are for one byte order.
				v.model.Tables.BigEndian = random.IntN(3) == 0
				rewrites += v.validate(rewrite.BeforeLegalizing)[native.Name()]
				if !v.model.Tables.BigEndian && random.IntN(3) == 0 {
					rewrites += v.validate(rewrite.AfterLegalizing)[native.Name()]
				}
			}
			t.Logf("%d rewrites", rewrites)
			if rewrites < leastRewrites {
				t.Errorf("it rewrote only %d times; give it better blocks in %s", rewrites, sketchFile)
			}
		})
	}
}

func TestWrongRewritesAreSeen(t *testing.T) {
	v, _ := newValidator(t)
	graphOf := func(body string) *dag.Graph {
		return dagtest.Read(t, sketch(strings.Split(body, "; ")).fill(nil))
	}
	for _, c := range []struct{ before, after, want string }{
		{"store i8 %c, ptr %a", "store i8 %d, ptr %a", "poison where"},
		{"store i8 undef, ptr %a", "store i8 %c, ptr %a", "poison where"},
		{"store i8 %c, ptr %a; store i8 1, ptr %b", "store i8 1, ptr %b; store i8 %c, ptr %a", "poison where"},
		{"store i16 258, ptr %a", "store i16 513, ptr %a", "differs"},
		{"store i64 1, ptr %a, align 4", "store i64 1, ptr %a, align 8", "undefined behaviour"},
		{"%l = load i8, ptr %a; store i8 %l, ptr %o", "%l = load <2 x i8>, ptr %a; %r = extractelement <2 x i8> %l, i32 0; store i8 %r, ptr %o", "only the result has"},
		{"store volatile i8 1, ptr %a", "store i8 1, ptr %a", "only the source has"},
	} {
		if got := v.faultOf(graphOf(c.before), graphOf(c.after), []uint64{0x1004, 0x1004, 0x4001}, rewrite.BeforeLegalizing); !strings.Contains(got, c.want) {
			t.Errorf("%s => %s: got %q, want %q", c.before, c.after, got, c.want)
		}
	}
}

// validator follows one function through a run of the combiner.
type validator struct {
	*testing.T
	model   *model.Model
	machine *machine.Machine
	solver  *formula.Z3
	source  string
}

func newValidator(t *testing.T) (*validator, *tdlang.Description) {
	z3 := &formula.Z3{Path: testtool.Need(t, "z3"), Effort: 10 * DefaultEffort, Timeout: DefaultTimeout, Answers: new(sync.Map)}
	t.Cleanup(z3.Close)
	records, err := tdlang.Config{FS: targets.FS, Fallbacks: []fs.FS{targets.FS}}.Load("X86.td")
	if err != nil {
		t.Fatal(err)
	}
	m, err := model.Build(records, "X86.td")
	if err != nil {
		t.Fatal(err)
	}
	d := x86.Backend.Description
	cpu := d.CPUs[slices.IndexFunc(d.CPUs, func(c target.CPU) bool { return c.Name == "x86-64-v3" })]
	return &validator{T: t, model: m, machine: machine.New(d, cpu.Features), solver: z3}, records
}

// rationer lets only the first few rewrites happen, and notes their names.
type rationer struct {
	rules   []target.Rule
	allowed int
	applied []string
}

func (r *rationer) Observe(id target.RuleID, _ dag.Value, outcome rewrite.Outcome) bool {
	if outcome != rewrite.Applied || len(r.applied) == r.allowed {
		return false
	}
	r.applied = append(r.applied, r.rules[id].Name)
	return true
}

// combined returns the graph after so many rewrites. It starts anew each time, because a combine has
// built its nodes before it asks whether it may, and only a refusal takes them away again.
func (v *validator) combined(phase rewrite.Phase, rewrites int) (*dag.Graph, []string) {
	c := &rewrite.Context{Graph: dag.New(v.machine.AllOps), Machine: v.machine, Optimize: true,
		Matchers: rewrite.Matchers{Combine: x86.Backend.Combine, Expand: x86.Backend.Expand}}
	dagtest.ReadInto(v, c.Graph, v.source, llvmir.Options{Pointer: v.machine.Pointer, BigEndian: v.model.Tables.BigEndian})
	if phase == rewrite.AfterLegalizing {
		new(calls.Lowerer).Run(c)
		new(vectors.Legalizer).Run(c)
		new(legalize.Legalizer).Run(c)
	}
	ration := &rationer{rules: v.machine.Rules, allowed: rewrites}
	c.Phase = phase
	c.Observer = ration
	new(combiner.Combiner).Run(c)
	dagtest.Verify(v, c.Graph)
	return c.Graph, ration.applied
}

// validate counts the rewrites of each rule and native combine.
func (v *validator) validate(phase rewrite.Phase) map[string]int {
	counts := map[string]int{}
	before, _ := v.combined(phase, 0)
	for step := 0; ; step++ {
		after, applied := v.combined(phase, step+1)
		if len(applied) == step {
			return counts
		}
		counts[applied[step]]++
		for _, pointers := range layoutsOf(v.source) {
			if fault := v.faultOf(before, after, pointers, phase); fault != "" {
				v.Fatalf("%s is wrong: %s\nwith the pointers %#x, big-endian %v, in\n%s\nbefore:\n%s\nafter:\n%s",
					applied[step], fault, pointers, v.model.Tables.BigEndian, v.source, before, after)
			}
		}
		before = after
	}
}

// faultOf returns nothing if one graph is proved to refine the other.
func (v *validator) faultOf(before, after *dag.Graph, pointers []uint64, phase rewrite.Phase) (fault string) {
	for _, guesses := range []bool{true, false} {
		w := newWorld(v.model, pointers, phase == rewrite.AfterLegalizing)
		w.compareGraphs(before, after, guesses)
		if w.matters().Is(0) {
			return "the block is never defined, so it shows nothing"
		}
		switch answer, _ := w.Decide(v.solver, w.goesWrong()); answer {
		case formula.Never:
			return ""
		case formula.Unknown:
			fault = fmt.Sprint("the solver gave up: ", v.solver.Err)
		default:
			fault = "no choice of the source's open bits explains the result"
		}
		if !guesses {
			return v.explain(w, fault)
		}
	}
	return fault
}

func (v *validator) explain(w *world, otherwise string) string {
	for _, f := range w.failures {
		if answer, _ := w.Decide(v.solver, w.All(w.matters(), f.when)); answer == formula.Sometimes {
			return f.what
		}
	}
	return otherwise
}
