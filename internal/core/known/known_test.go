package known_test

import (
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/core/known"
	"github.com/tdgen/tdgen/internal/exec/interp"
	"github.com/tdgen/tdgen/internal/test/dagtest"
	"github.com/tdgen/tdgen/runtime/prim"
)

func TestWhatIsFound(t *testing.T) {
	type answer struct {
		Zeros, Ones uint64
		SignBits    int
	}
	for _, c := range []struct {
		name, result, body string
		want               answer
	}{
		{"nothing", "i8", "%r = add i8 %x, %y", answer{0, 0, 1}},
		{"masks", "i8", "%a = and i8 %x, 15\n%r = or i8 %a, 1", answer{0xf0, 1, 4}},
		{"a carry", "i8", "%a = and i8 %x, 12\n%b = and i8 %y, 12\n%r = add i8 %a, %b", answer{0xe3, 0, 3}},
		{"a product", "i8", "%a = and i8 %x, 6\n%r = mul i8 %a, 4", answer{0xe7, 0, 3}},
		{"any shift", "i8", "%a = lshr i8 %x, 2\n%r = lshr i8 %a, %y", answer{0xc0, 0, 2}},
		{"a remainder", "i8", "%r = urem i8 %x, 10", answer{0xf0, 0, 4}},
		{"a sign", "i32", "%a = ashr i8 %x, 3\n%r = sext i8 %a to i32", answer{0, 0, 28}},
		{"a choice", "i8", "%r = select i1 %c, i8 5, i8 7", answer{0xf8, 5, 5}},
		{"a phi", "i8", "br i1 %c, label %a, label %b\na: br label %b\nb: %r = phi i8 [8, %a], [24, %entry]", answer{0xe7, 8, 3}},
		{"a slot", "i64", "%s = alloca [4 x i32], align 16\n%p = getelementptr i8, ptr %s, i64 4\n%r = ptrtoint ptr %p to i64", answer{11, 4, 1}},
		{"lanes", "<3 x i8>", "%r = and <3 x i8> %v, <i8 1, i8 poison, i8 2>", answer{0xfc, 0, 6}},
		{"an undef lane", "<3 x i8>", "%r = and <3 x i8> %v, <i8 1, i8 undef, i8 2>", answer{0, 0, 1}},
		{"an undef index", "<2 x i8>", "%a = lshr <3 x i8> %v, splat (i8 4)\n%r = shufflevector <3 x i8> %a, <3 x i8> poison, <2 x i32> <i32 1, i32 undef>", answer{0, 0, 1}},
		{"frozen poison", "i8", "%a = and i8 %x, 1\n%r = freeze i8 %a", answer{0, 0, 1}},
		{"too wide", "i128", "%r = zext i8 %x to i128", answer{0, 0, 1}},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := dagtest.Read(t, "define "+c.result+" @f(i8 %x, i8 %y, i1 %c, <3 x i8> %v) {\nentry:\n"+c.body+"\nret "+c.result+" %r\n}")
			last := g.Entry
			for g.Blocks[last].Next != 0 {
				last = g.Blocks[last].Next
			}
			v := g.Arg(g.Last(last), 0)
			got := answer{SignBits: known.SignBits(g, v)}
			got.Zeros, got.Ones = known.Bits(g, v)
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestAnswersHoldWhenRun(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 30_000 {
		g := dagtest.Arithmetic(r, true)
		for range 4 {
			results, err := new(interp.Interpreter).Run(g, dagtest.Arguments(r, g)...)
			if err != nil {
				continue
			}
			for i, v := range g.Args(g.Last(g.Entry)) {
				zeros, ones := known.Bits(g, v)
				signBits := known.SignBits(g, v)
				for _, lane := range results[i] {
					spare := max(64-lane.Type.Width(), 0)
					equal := max(bits.LeadingZeros64(uint64(lane.Int())), bits.LeadingZeros64(^uint64(lane.Int()))) - spare
					if lane.State == prim.Defined && (lane.Bits()&zeros != 0 || ^lane.Bits()&ones != 0 || signBits > equal) {
						t.Fatalf("v%d is %v, but has zeros %#x, ones %#x and %d sign bits in\n%s", v, lane, zeros, ones, signBits, g)
					}
				}
			}
		}
	}
}
