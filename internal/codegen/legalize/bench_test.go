package legalize_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/machine"
)

// shapes are functions of any size. Each has a start, an item in which # is its number and + the next, and an end.
var shapes = []struct{ name, start, item, middle, second, end string }{
	{name: "legal", start: "%x0 = load i64, ptr %p\n", item: "%x+ = mul i64 %x#, %x0\n", end: "store i64 %x#, ptr %p\n"},
	{name: "wide", start: "%x0 = load i128, ptr %p\n", item: "%x+ = add i128 %x#, %x0\n", end: "store i128 %x#, ptr %p\n"},
	{name: "calls", item: "call void @f(ptr %p)\n"},
	{name: "atomics", item: "%x# = atomicrmw nand ptr %p, i32 # seq_cst\n"},
	{name: "phis", start: "br label %loop\nloop:\n", item: "%x# = phi i128 [#, %entry], [%x+, %loop]\n",
		end: "%x# = phi i128 [0, %entry], [%x0, %loop]\nstore volatile i128 %x0, ptr %p\nbr i1 undef, label %loop, label %end\nend:\n"},
	{name: "cases", start: "%x = load i32, ptr %p\nswitch i32 %x, label %b0 [\n", item: "i32 #00, label %b+\n", middle: "]\n",
		second: "b#:\nstore i32 #, ptr %p\nbr label %b+\n", end: "b#:\n"},
	{name: "switches", start: "br label %b0\n", item: "b#:\n%x# = load volatile i32, ptr %p\nswitch i32 %x#, label %end [i32 1, label %b+ i32 50, label %b+]\n",
		end: "b#:\nbr label %end\nend:\n"},
}

// BenchmarkPasses reports the time of each pass for an item, and that of a walk that does nothing.
func BenchmarkPasses(b *testing.B) {
	for _, shape := range shapes {
		for _, count := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(shape.name, "/", count), func(b *testing.B) {
				var source strings.Builder
				write := func(text string, from, to int) {
					for i := from; i < to; i++ {
						source.WriteString(strings.ReplaceAll(strings.ReplaceAll(text, "#", fmt.Sprint(i)), "+", fmt.Sprint(i+1)))
					}
				}
				source.WriteString("define void @f(ptr %p) {\nentry:\n" + shape.start)
				write(shape.item, 0, count)
				source.WriteString(shape.middle)
				write(shape.second, 0, count)
				write(shape.end+"ret void\n}\n", count, count+1)

				c := newContext(machine.New(x86.Backend.Description, 0), true)
				var p passes
				spent := map[string]time.Duration{}
				measure := func(name string, run func()) {
					start := time.Now()
					run()
					spent[name] += time.Since(start)
				}
				for b.Loop() {
					read(b, c, source.String())
					measure("walk", func() { c.Graph.Walk(func(dag.Value) {}) })
					measure("calls", func() { p.calls.Run(c) })
					measure("scalars", func() { p.scalars.Run(c) })
				}
				for name, total := range spent {
					b.ReportMetric(float64(total.Nanoseconds())/float64(b.N*count), name+"-ns/item")
				}
			})
		}
	}
}
