package combiner_test

import (
	"io/fs"
	"os"
	"slices"
	"strings"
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
	"github.com/tdgen/tdgen/internal/test/minimal"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/targets"
	"github.com/tdgen/tdgen/tdlang"
)

// bench takes functions from text to the end of the second combine.
type bench struct {
	rewrite.Context
	combiner combiner.Combiner
	// lowersCalls is false for a machine that takes params as they are.
	lowersCalls bool
	calls       calls.Lowerer
	vectors     vectors.Legalizer
	scalars     legalize.Legalizer

	applied map[string]int
	veto    func(rule *target.Rule) bool
}

func newBench(d *target.Description, features target.FeatureSet) *bench {
	m := machine.New(d, features)
	b := &bench{applied: map[string]int{}, veto: func(*target.Rule) bool { return false }}
	b.Context = rewrite.Context{Graph: dag.New(m.AllOps), Machine: m, Optimize: true, Observer: b,
		Matchers: rewrite.Matchers{Combine: x86.Backend.Combine, Expand: x86.Backend.Expand}}
	return b
}

func x86Bench(t testing.TB, cpu string) *bench {
	t.Helper()
	d := x86.Backend.Description
	i := slices.IndexFunc(d.CPUs, func(c target.CPU) bool { return c.Name == cpu })
	if i < 0 {
		t.Fatalf("there is no CPU %s", cpu)
	}
	b := newBench(d, d.CPUs[i].Features)
	b.lowersCalls = true
	return b
}

// showcaseBench has the rules of the minimal machine's Notation.td.
func showcaseBench() *bench {
	const showcase = 1
	b := newBench(minimal.Backend.Description, showcase)
	b.Matchers = rewrite.Matchers{Combine: minimal.Backend.Combine, Expand: minimal.Backend.Expand}
	return b
}

// smallModel reads testdata/Small.td, in which it replaces each edit by the one after it.
func smallModel(t testing.TB, edits ...string) *model.Model {
	t.Helper()
	const file = "testdata/Small.td"
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	edited := strings.NewReplacer(edits...).Replace(string(text))
	if len(edits) > 0 && edited == string(text) {
		t.Fatalf("%s lacks %q", file, edits[0])
	}
	records, err := tdlang.Config{Fallbacks: []fs.FS{targets.FS}}.Read(file, strings.NewReader(edited))
	if err != nil {
		t.Fatal(err)
	}
	m, err := model.Build(records, file)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// smallBench has the tables of smallModel.
// The prelude's rules compile to the same Go for every target, so it borrows those of x86.
func smallBench(t testing.TB, features target.FeatureSet, edits ...string) *bench {
	t.Helper()
	d := &smallModel(t, edits...).Tables
	borrowed := x86.Backend.Description
	for i := range d.Natives {
		d.Natives[i].Rule = target.RuleID(slices.IndexFunc(borrowed.Rules, func(r target.Rule) bool { return r.Name == d.Natives[i].Name }))
	}
	d.Rules, d.Roots, d.Ops = borrowed.Rules, borrowed.Roots, borrowed.Ops
	b := newBench(d, features)
	b.veto = func(rule *target.Rule) bool { return !strings.HasPrefix(rule.Place, "prelude/") }
	return b
}

func (b *bench) Observe(id target.RuleID, _ dag.Value, outcome rewrite.Outcome) bool {
	rule := &b.Machine.Rules[id]
	if outcome != rewrite.Applied || b.veto(rule) {
		return false
	}
	b.applied[rule.Name]++
	return true
}

func (b *bench) read(t testing.TB, src string) {
	t.Helper()
	dagtest.ReadInto(t, b.Graph, src, llvmir.Options{Pointer: b.Machine.Pointer, BigEndian: b.Machine.BigEndian})
	b.Phase = rewrite.BeforeLegalizing
}

func (b *bench) combine(t testing.TB) {
	t.Helper()
	b.combiner.Run(&b.Context)
	dagtest.Verify(t, b.Graph)
	if b.combiner.Warnings != nil {
		t.Fatalf("%q in\n%.8000s", b.combiner.Warnings, b.Graph)
	}
}

func (b *bench) legalize(t testing.TB) {
	t.Helper()
	if b.lowersCalls {
		b.calls.Run(&b.Context)
	}
	b.vectors.Run(&b.Context)
	b.scalars.Run(&b.Context)
	dagtest.Verify(t, b.Graph)
	b.Phase = rewrite.AfterLegalizing
}

// illegal returns a node that selection would not take, or "".
func (b *bench) illegal() string {
	g := b.Graph
	for v := range dag.Value(len(g.Nodes)) {
		if g.IsHead(v) || g.Nodes[v].Block == 0 {
			continue
		}
		if key := g.KeyTypes(v); !b.Machine.Selects(g.Code(v), key[0], key[1]) {
			return g.NodeString(v)
		}
	}
	return ""
}
