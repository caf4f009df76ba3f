package flow

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/test/mirtest"
)

var toy = mirtest.New(mirtest.Style{})

type graph = [][]mir.BlockID

// program returns a function that threads one value through a graph, and stirs constants into it.
func program(r *rand.Rand, succs graph) *mir.Function {
	b := mirtest.NewBuilder(toy, succs)
	results := make([]mir.Reg, len(succs))
	for i := range results {
		results[i] = b.NewReg(mirtest.Word)
	}
	for _, id := range b.Order {
		var x mir.Reg
		if id == 0 {
			x = b.Value(id, mir.Copy, mirtest.A)
		} else {
			var inputs []mir.Reg
			for _, pred := range b.Blocks[id].Preds {
				inputs = append(inputs, results[pred])
			}
			x = b.Value(id, mir.Phi, inputs...)
		}
		for range r.IntN(3) {
			x = b.Value(id, mirtest.Mix, x, b.Value(id, mirtest.Const, mir.Reg(r.IntN(4))))
		}
		if r.IntN(8) == 0 {
			b.Add(id, mirtest.Call)
		}
		b.Add(id, mirtest.Mix, results[id], x, x)
		b.Add(id, mirtest.Print, results[id])
		if len(succs[id]) > 0 && r.IntN(10) == 0 {
			b.Table(id, x)
		} else {
			b.End(id, x)
		}
	}
	b.ListConstants()
	return b.Function
}

func TestRandomGraphs(t *testing.T) {
	var p Flow
	for seed := range uint64(3000) {
		r := rand.New(rand.NewPCG(seed, 1))
		f := program(r, mirtest.RandomGraph(r, 2+r.IntN(25)))
		want, _ := mirtest.Run(f, seed)
		optimize := seed%4 != 0
		p.Prepare(f, optimize)
		if err := f.Verify(false); err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, f)
		}
		if err := checkShape(f); err != nil && optimize {
			t.Fatalf("seed %d: %v\n%s", seed, err, f)
		}
		got, _ := mirtest.Run(f, seed)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("seed %d: (-before +after)\n%s%s", seed, diff, f)
		}
	}
}

func TestDominatorsAreTrue(t *testing.T) {
	var p Flow
	var exact mir.Dominators
	for seed := range uint64(1000) {
		r := rand.New(rand.NewPCG(seed, 2))
		f := program(r, mirtest.RandomGraph(r, 2+r.IntN(25)))
		p.Prepare(f, true)
		p.findDominators()
		f.FindDominators(&exact)
		for _, a := range f.Order {
			for _, b := range f.Order {
				got, want := p.dominates(a, b), exact.Dominates(a, b)
				if got && !want || want && !got && !p.isIrreducible {
					t.Fatalf("seed %d: b%d dominates b%d: got %v\n%s", seed, a, b, got, f)
				}
			}
		}
	}
}

// checkShape checks what the allocator relies on.
func checkShape(f *mir.Function) error {
	// end returns where the loop ends whose header is at a position.
	end := func(position int) int {
		depth := f.Blocks[f.Order[position]].Depth
		for position++; position < len(f.Order); position++ {
			id := f.Order[position]
			if b := &f.Blocks[id]; b.Depth < depth || b.Depth == depth && b.Header == id {
				break
			}
		}
		return position
	}
	for position, id := range f.Order {
		b := &f.Blocks[id]
		if !(b.Frequency > 0) {
			return fmt.Errorf("b%d has the frequency %v", id, b.Frequency)
		}
		if header := slices.Index(f.Order, b.Header); b.Depth > 0 && (header > position || end(header) <= position) {
			return fmt.Errorf("b%d lies outside its loop", id)
		}
		for _, s := range b.Succs {
			to := &f.Blocks[s]
			hasPhi := len(to.Insts) > 0 && to.Insts[0].Op == mir.Phi
			if f.Terminator(b) != nil && (len(to.Preds) > 1 || hasPhi) {
				return fmt.Errorf("the edge from b%d to b%d has no room for moves", id, s)
			}
			isHeader := to.Depth > 0 && to.Header == s
			if at := slices.Index(f.Order, s); at <= position && (!isHeader || end(at) <= position) {
				return fmt.Errorf("the edge from b%d goes back to b%d, which heads no loop around it", id, s)
			}
		}
	}
	return nil
}

// skeleton returns a function whose blocks only branch.
func skeleton(succs graph, fill func(mirtest.Builder)) *mir.Function {
	b := mirtest.NewBuilder(toy, succs)
	fill(b)
	for _, id := range b.Order {
		if b.Terminator(&b.Blocks[id]) == nil {
			b.End(id, mirtest.A)
		}
	}
	b.ListConstants()
	new(Flow).Prepare(b.Function, true)
	return b.Function
}

func TestFrequencies(t *testing.T) {
	diamond := graph{{1, 2}, {3}, {3}, {}}
	for _, c := range []struct {
		name  string
		succs graph
		fill  func(mirtest.Builder)
		want  []float32
	}{
		{"even", diamond, func(mirtest.Builder) {}, []float32{1, .5, .5, 1}},
		{"weights", diamond, func(b mirtest.Builder) { b.Blocks[0].Weights = []uint32{1, 9} }, []float32{1, .1, .9, 1}},
		{"guessed weights", graph{{1}, {1, 2}, {}}, func(b mirtest.Builder) {
			b.Blocks[1].Weights = []uint32{1, 3}
			b.Blocks[1].Guessed = true
		},
			[]float32{1, 6, 1}},
		{"call", diamond, func(b mirtest.Builder) { b.Add(1, mirtest.Call) }, []float32{1, .333, .667, 1}},
		{"unreachable", graph{{1, 2}, {}, {}}, func(b mirtest.Builder) { b.Add(1, mir.Unreachable) }, []float32{1, 0, 1}},
		{"no return", diamond, func(b mirtest.Builder) { b.Add(2, mirtest.Call); b.Calls[0].NoReturn = true }, []float32{1, 1, 0, 1}},
		{"nest", graph{{1}, {2}, {2, 3}, {1, 4}, {}}, func(mirtest.Builder) {}, []float32{1, 16, 256, 16, 1}},
		{"irreducible", graph{{1, 2}, {2}, {1, 3}, {}}, func(mirtest.Builder) {}, []float32{1, 15.5, 16, 1}},
	} {
		f := skeleton(c.succs, c.fill)
		var got []float32
		for _, b := range f.Blocks[:len(c.succs)] {
			got = append(got, b.Frequency)
		}
		if diff := cmp.Diff(c.want, got, cmpopts.EquateApprox(.04, .001)); diff != "" {
			t.Errorf("%s: (-want +got)\n%s", c.name, diff)
		}
	}
}

func TestColdBlocksComeLate(t *testing.T) {
	f := skeleton(graph{{1, 2}, {}, {3, 4}, {}, {}}, func(b mirtest.Builder) {
		b.Add(1, mir.Unreachable)
		b.Blocks[2].Weights = []uint32{1, 100}
	})
	if diff := cmp.Diff([]mir.BlockID{0, 2, 4, 3, 1}, f.Order); diff != "" {
		t.Error(diff)
	}
}

func TestConstants(t *testing.T) {
	use := func(b mirtest.Builder, id mir.BlockID) { b.Add(id, mirtest.Print, b.Value(id, mirtest.Const, 7)) }
	nest := graph{{1}, {2}, {2, 3}, {1, 4}, {}}
	for _, c := range []struct {
		name string
		fill func(mirtest.Builder)
		want []mir.BlockID // where constants are built
	}{
		{"out of both loops", func(b mirtest.Builder) { use(b, 2); use(b, 3) }, []mir.BlockID{0}},
		{"not past a call", func(b mirtest.Builder) { use(b, 2); b.Add(3, mirtest.Call) }, []mir.BlockID{1}},
		{"not out of a loop that calls", func(b mirtest.Builder) { use(b, 2); b.Add(2, mirtest.Call) }, []mir.BlockID{2}},
		{"shared nearby", func(b mirtest.Builder) { use(b, 4); use(b, 4) }, []mir.BlockID{4}},
		{"not shared across a call", func(b mirtest.Builder) { use(b, 4); b.Add(4, mirtest.Call); use(b, 4) }, []mir.BlockID{4, 4}},
	} {
		f := skeleton(nest, c.fill)
		var got []mir.BlockID
		for _, id := range f.Order {
			for _, inst := range f.Blocks[id].Insts {
				if inst.Op == mirtest.Const {
					got = append(got, id)
				}
			}
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s: (-want +got)\n%s", c.name, diff)
		}
	}
}

func BenchmarkPrepare(b *testing.B) {
	for _, shape := range mirtest.Shapes {
		for _, n := range []int{10_000, 100_000} {
			b.Run(fmt.Sprintf("%s/%d", shape.Name, n), func(b *testing.B) {
				var p Flow
				for b.Loop() {
					b.StopTimer()
					f := program(rand.New(rand.NewPCG(1, 1)), shape.Succs(n))
					b.StartTimer()
					p.Prepare(f, true)
				}
			})
		}
	}
}
