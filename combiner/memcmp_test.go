package combiner_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/exec/interp"
	"github.com/tdgen/tdgen/runtime/prim"
)

func comparison(name string, size int, attributes string) string {
	return fmt.Sprintf("declare i32 @%s(ptr, ptr, i64)\ndefine i32 @f(ptr %%a, ptr %%b) {\n%%r = call i32 @%[1]s(ptr %%a, ptr %%b, i64 %d) %s\nret i32 %%r\n}", name, size, attributes)
}

func TestInlinedComparisonsFindTheFirstDifference(t *testing.T) {
	b := x86Bench(t, "x86-64")
	for name, longest := range map[string]int{"bcmp": 32, "memcmp": 16} {
		for size := 1; size <= longest; size++ {
			b.read(t, comparison(name, size, ""))
			b.combine(t)
			for at := range size + 1 {
				x := make([]byte, size)
				y := make([]byte, size)
				for i := at; i < size; i++ {
					x[i], y[i] = byte(i%2*200), byte(100)
				}
				var run interp.Interpreter
				address := func(data []byte) interp.Lanes {
					return interp.Lanes{prim.FromBits(prim.I64, run.Memory.Allocate(interp.Defined(data), 1))}
				}
				want := int64(bytes.Compare(x, y))
				if name == "bcmp" {
					want *= want
				}
				if got, err := run.Run(b.Graph, address(x), address(y)); err != nil || !got[0][0].Equal(prim.Number(prim.I32, want)) {
					t.Errorf("%s of %v and %v: got %v, %v; want %d", name, x, y, got, err, want)
				}
			}
		}
	}
}

func TestComparisonsThatStayCalls(t *testing.T) {
	b := x86Bench(t, "x86-64")
	for _, source := range []string{comparison("bcmp", 33, ""), comparison("memcmp", 17, ""), comparison("memcmp", 4, "nobuiltin"), comparison("strncmp", 4, "")} {
		b.read(t, source)
		b.combine(t)
		if !strings.Contains(b.Graph.String(), "call") {
			t.Errorf("the call is gone from\n%s", source)
		}
	}
}
