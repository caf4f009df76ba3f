package regalloc_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/codegen/flow"
	"github.com/tdgen/tdgen/internal/codegen/regalloc"
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/test/mirtest"
)

type largeFunction struct {
	name  string
	build func(n int) *builder
}

// largeFunctions are those likeliest to take quadratic time.
func largeFunctions() []largeFunction {
	functions := []largeFunction{
		{"values", func(n int) *builder { return liveThrough([][]mir.BlockID{{}}, n) }},
		{"values and blocks", func(n int) *builder { return liveThrough(mirtest.Shapes[1].Succs(n), n) }},
		{"chain", func(n int) *builder {
			b := newBuilder(machines[2], [][]mir.BlockID{{}})
			params := b.entry(2)
			for range n {
				params[0] = b.value(add, params[0], params[1])
			}
			b.ret(params[0])
			return b
		}},
		{"values and calls", func(n int) *builder {
			b := newBuilder(machines[2], [][]mir.BlockID{{}})
			values := b.entry(1)
			for i := range n {
				values = append(values, b.call(plainCall, values[i]))
			}
			b.returnSum(values)
			return b
		}},
		{"values and a loop", func(n int) *builder {
			b := newBuilder(machines[2], loop)
			values := b.entry(1)
			total, set := b.in(1).phi(word)
			set(0, values[0])
			for i := range n {
				values = append(values, b.value(halve, values[i]))
			}
			for _, r := range values {
				total = b.value(add, r, total)
			}
			set(1, total)
			b.branch(total, total)
			b.in(2).ret(total)
			return b
		}},
		{"phis", func(n int) *builder {
			b := newBuilder(machines[2], loop)
			r := b.entry(1)[0]
			phis := make([]mir.Reg, n)
			sets := make([]func(int, mir.Reg), n)
			for i := range n {
				r = b.in(0).value(halve, r)
				phis[i], sets[i] = b.in(1).phi(word)
				sets[i](0, r)
			}
			for i, set := range sets {
				set(1, phis[(i+1)%n])
			}
			b.branch(phis[0], phis[1])
			b.in(2).returnSum(phis)
			return b
		}},
	}
	for _, shape := range mirtest.Shapes {
		functions = append(functions, largeFunction{shape.Name, func(n int) *builder { return liveThrough(shape.Succs(n), 20) }})
	}
	return functions
}

func (b *builder) returnSum(values []mir.Reg) {
	total := values[0]
	for _, r := range values[1:] {
		total = b.value(add, total, r)
	}
	b.ret(total)
}

// liveThrough keeps n values alive in a graph, and threads one more through its phis.
func liveThrough(succs [][]mir.BlockID, n int) *builder {
	b := newBuilder(machines[2], succs)
	values := b.entry(1)
	for i := range n {
		values = append(values, b.value(halve, values[i]))
	}
	threaded := make([]mir.Reg, len(succs))
	sets := make([]func(int, mir.Reg), len(succs))
	for i, id := range b.Order {
		r := values[0]
		b.in(id)
		if i > 0 {
			r, sets[i] = b.phi(word)
		}
		threaded[i] = b.value(add, r, values[i%n])
		if i%7 == 3 {
			b.call(plainCall, threaded[i])
		}
		switch len(succs[i]) {
		case 0:
			b.returnSum(append(values, threaded[i]))
		case 1:
		case 2:
			b.branch(threaded[i], values[1])
		default:
			b.dispatch(threaded[i])
		}
	}
	for i, set := range sets {
		for k, pred := range b.Blocks[i].Preds {
			set(k, threaded[pred])
		}
	}
	return b
}

func TestLargeFunctions(t *testing.T) {
	for _, large := range largeFunctions() {
		b := large.build(600)
		new(flow.Flow).Prepare(b.Function, true)
		want := execute(b.Function).shown
		if err := new(regalloc.Allocator).Run(b.Function, true); err != nil {
			t.Fatalf("%s: %v", large.name, err)
		}
		if diff := cmp.Diff(want, execute(b.Function).shown); diff != "" {
			t.Errorf("%s: %s", large.name, diff)
		}
	}
}

func BenchmarkLargeFunctions(b *testing.B) {
	for _, large := range largeFunctions() {
		for _, n := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(large.name, "/", n), func(b *testing.B) {
				b.ReportAllocs()
				for range b.N {
					b.StopTimer()
					f := large.build(n).Function
					new(flow.Flow).Prepare(f, true)
					b.StartTimer()
					if err := new(regalloc.Allocator).Run(f, false); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
