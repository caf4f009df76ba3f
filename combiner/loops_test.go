package combiner_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/exec/interp"
	"github.com/tdgen/tdgen/runtime/prim"
)

// randomLoop returns a function of %x and %y with two counters, some products and a sum.
// The test may come in any of its three blocks, and before or after the steps.
func randomLoop(r *rand.Rand) string {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	step := []int{1, -1, 2, 3, -4}[r.IntN(5)]
	trips := 1 + r.IntN(5)
	var blocks [3]string
	add := func(from int, format string, args ...any) int {
		at := []int{max(from, 2*r.IntN(2)), 2}[r.IntN(2)]
		blocks[at] += fmt.Sprintf(format+"\n", args...)
		return at
	}
	add(0, "%%j1 = add i8 %%j, %d", []int{step, step, 5}[r.IntN(3)])
	stepped := add(0, "%%i1 = add i8 %%i, %d", step)
	tested := pick("%i", "%i1")
	sum, operation := "%sum", pick("add", "xor", "mul")
	for n := range r.IntN(5) {
		blocks[2] += fmt.Sprintf("%%k%d = add i8 %s, %d\n%%m%[1]d = mul i8 %%k%[1]d, %[4]s\n%%s%[1]d = %[5]s i8 %[6]s, %%m%[1]d\n",
			n, pick("%i", "%j", "%j", "%j"), r.IntN(3), pick("%x", "%y", "%j"), operation, sum)
		sum = fmt.Sprintf("%%s%d", n)
	}
	blocks[1] = fmt.Sprintf("%%side = mul i8 %%j, %s\nstore i8 %%side, ptr %%slot\n", pick("%x", "%y"))
	operands := pick(tested+", %end", "%end, "+tested)
	test := pick("%c = icmp eq i8 "+operands+"\nbr i1 %c, label %out, label %NEXT\n", "%c = icmp ne i8 "+operands+"\nbr i1 %c, label %NEXT, label %out\n")
	body := blocks[0] + blocks[2] + strings.Replace(test, "NEXT", "head", 1)
	latch := "%head"
	middle := "body:\n%odd = trunc i8 %j to i1\nbr i1 %odd, label %aside, label %latch\naside:\n" + blocks[1] + "br label %latch\nlatch:\n" + blocks[2]
	switch {
	case r.IntN(3) == 0:
	case r.IntN(2) == 0 && (tested == "%i" || stepped == 0):
		body = blocks[0] + strings.Replace(test, "NEXT", "body", 1) + middle + "br label %head\n"
		latch = "%latch"
	default:
		body = blocks[0] + "br label %body\n" + middle + strings.Replace(test, "NEXT", "head", 1)
		latch = "%latch"
	}
	result, start := sum, pick("%x", "0", "7")
	if strings.Contains(body, "label %body, label %out") || strings.Contains(body, "label %out, label %body") {
		result = "%sum"
	}
	return fmt.Sprintf(`define i8 @f(i8 %%x, i8 %%y) {
entry:
%%slot = alloca i8
store i8 1, ptr %%slot
%%end = add i8 %[1]s, %[2]d
br label %%head
head:
%%i = phi i8 [%[1]s, %%entry], [%%i1, %[3]s]
%%j = phi i8 [%[4]s, %[3]s], [%[5]s, %%entry]
%%sum = phi i8 [3, %%entry], [%[6]s, %[3]s]
%[7]sout:
%%last = load i8, ptr %%slot
%%r = add i8 %[8]s, %%last
ret i8 %%r
}`, start, trips*step, latch, "%j1", pick("%y", "0", "100"), sum, body, result)
}

func TestRandomLoopsKeepTheirMeaning(t *testing.T) {
	b, r := x86Bench(t, "x86-64"), rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		source := randomLoop(r)
		x := interp.Lanes{prim.FromBits(prim.I8, r.Uint64N(256))}
		y := interp.Lanes{prim.FromBits(prim.I8, r.Uint64N(256))}
		b.read(t, source)
		want, err := new(interp.Interpreter).Run(b.Graph, x, y)
		if err != nil {
			t.Fatalf("%v in\n%s", err, source)
		}
		b.combine(t)
		if got, err := new(interp.Interpreter).Run(b.Graph, x, y); err != nil || !got[0][0].Equal(want[0][0]) {
			t.Fatalf("for %v and %v: got %v, %v; want %v\n%s\n%s", x, y, got, err, want, source, b.Graph)
		}
	}
	for _, name := range []string{"reduce_counters", "reduce_products", "shorten_recurrences"} {
		if b.applied[name] < 50 {
			t.Errorf("%s was applied only %d times", name, b.applied[name])
		}
	}
}
