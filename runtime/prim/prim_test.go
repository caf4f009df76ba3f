package prim_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/runtime/prim"
)

func power(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

func signed(n *big.Int, width int) *big.Int {
	if n.Bit(width-1) == 0 {
		return n
	}
	return new(big.Int).Sub(n, power(width))
}

// numbers returns all numbers of a small width, and for others the edges and a few more.
func numbers(width int) (all []*big.Int) {
	add := func(n *big.Int) { all = append(all, n.Mod(n, power(width))) }
	if width <= 4 {
		for n := range 1 << width {
			add(big.NewInt(int64(n)))
		}
		return all
	}
	r := rand.New(rand.NewPCG(uint64(width), 0))
	for _, near := range []*big.Int{big.NewInt(0), big.NewInt(int64(width)), power(width / 2), power(width - 1), power(min(64, width-2))} {
		for step := range int64(3) {
			add(new(big.Int).Add(near, big.NewInt(step-1)))
		}
		add(new(big.Int).Exp(new(big.Int).SetUint64(r.Uint64()), big.NewInt(5), nil))
	}
	return all
}

func binary(n *big.Int, width int) string { return fmt.Sprintf("%0*b", width, n) }

// reference computes with unbounded numbers, and tells from those whether a promise is broken.
func reference(o prim.Op, flags prim.Flags, width int, a, b *big.Int) (*big.Int, prim.State) {
	sa := signed(a, width)
	sb := signed(b, width)
	z := func() *big.Int { return new(big.Int) }
	fitsSigned := func(n *big.Int) bool { return n.Cmp(z().Neg(power(width-1))) >= 0 && n.Cmp(power(width-1)) < 0 }
	count := func(n int) (*big.Int, prim.State) { return big.NewInt(int64(n)), prim.Defined }
	truth := func(holds bool) (*big.Int, prim.State) {
		if holds {
			return count(1)
		}
		return count(0)
	}
	unless := func(broken bool, n *big.Int) (*big.Int, prim.State) {
		return n, poisonIf(broken)
	}
	wrapping := func(n, s *big.Int) (*big.Int, prim.State) {
		wrapsUnsigned := n.Sign() < 0 || n.BitLen() > width
		wrapsSigned := !fitsSigned(s)
		return unless(flags == prim.NUW && wrapsUnsigned || flags == prim.NSW && wrapsSigned, n)
	}
	if o == prim.Sdiv || o == prim.Srem || o == prim.Ashr {
		a = sa
	}
	switch o {
	case prim.Add:
		return wrapping(z().Add(a, b), z().Add(sa, sb))
	case prim.Sub:
		return wrapping(z().Sub(a, b), z().Sub(sa, sb))
	case prim.Mul:
		return wrapping(z().Mul(a, b), z().Mul(sa, sb))
	case prim.Udiv, prim.Urem, prim.Sdiv, prim.Srem:
		if o == prim.Sdiv || o == prim.Srem {
			b = sb
			if b.Sign() != 0 && !fitsSigned(z().Quo(a, b)) {
				return nil, prim.Trap
			}
		}
		if b.Sign() == 0 {
			return nil, prim.Trap
		}
		quotient, rest := z().QuoRem(a, b, z())
		if o == prim.Urem || o == prim.Srem {
			return rest, prim.Defined
		}
		return unless(flags == prim.Exact && rest.Sign() != 0, quotient)
	case prim.Shl, prim.Lshr, prim.Ashr:
		if b.Cmp(big.NewInt(int64(width))) >= 0 {
			return nil, prim.Poison
		}
		factor := power(int(b.Int64()))
		if o == prim.Shl {
			return wrapping(z().Mul(a, factor), z().Mul(sa, factor))
		}
		quotient, rest := z().DivMod(a, factor, z())
		return unless(flags == prim.Exact && rest.Sign() != 0, quotient)
	case prim.And:
		return z().And(a, b), prim.Defined
	case prim.Or:
		return unless(flags == prim.Disjoint && z().And(a, b).Sign() != 0, z().Or(a, b))
	case prim.Xor:
		return z().Xor(a, b), prim.Defined
	case prim.Eq:
		return truth(a.Cmp(b) == 0)
	case prim.Ult:
		return truth(a.Cmp(b) < 0)
	case prim.Slt:
		return truth(sa.Cmp(sb) < 0)
	case prim.Ctpop:
		return count(strings.Count(binary(a, width), "1"))
	case prim.Ctlz:
		return count(width - len(strings.TrimLeft(binary(a, width), "0")))
	case prim.Cttz:
		return count(width - len(strings.TrimRight(binary(a, width), "0")))
	}
	pieces := slices.Collect(slices.Chunk([]byte(binary(a, width)), map[prim.Op]int{prim.Bswap: 8, prim.Bitreverse: 1}[o]))
	slices.Reverse(pieces)
	n, _ := z().SetString(string(slices.Concat(pieces...)), 2)
	return n, prim.Defined
}

func expect(t *testing.T, got prim.Scalar, typ prim.Type, n *big.Int, state prim.State, what ...fmt.Stringer) {
	t.Helper()
	if got.Type != typ || got.State != state || state == prim.Defined && got.Big().Cmp(new(big.Int).Mod(n, power(typ.Width()))) != 0 {
		t.Fatalf("%v: got %v %v, want %v %v in state %d", what, got.Type, got, typ, n, state)
	}
}

var widths = []int{1, 2, 4, 8, 16, 31, 32, 48, 63, 64, 65, 128, 208}

func TestIntegers(t *testing.T) {
	promises := map[prim.Op][]prim.Flags{prim.Add: {prim.NSW, prim.NUW}, prim.Sub: {prim.NSW, prim.NUW}, prim.Mul: {prim.NSW, prim.NUW},
		prim.Shl: {prim.NSW, prim.NUW}, prim.Udiv: {prim.Exact}, prim.Sdiv: {prim.Exact}, prim.Lshr: {prim.Exact}, prim.Ashr: {prim.Exact}, prim.Or: {prim.Disjoint}}
	for _, width := range widths {
		typ := prim.Int(width)
		values := numbers(width)
		for o := prim.Add; o <= prim.Slt; o++ {
			result := typ
			if o >= prim.Eq {
				result = prim.I1
			}
			if o == prim.Bswap && width%16 != 0 {
				continue
			}
			for _, flags := range append(promises[o], 0) {
				for _, a := range values {
					for _, b := range values {
						x := []prim.Scalar{prim.FromBig(typ, a), prim.FromBig(typ, b)}
						if o >= prim.Ctpop && o <= prim.Bitreverse {
							x = x[:1]
						}
						n, state := reference(o, flags, width, a, b)
						expect(t, o.Apply(result, flags, x...), result, n, state, o, typ, a, b, big.NewInt(int64(flags)))
					}
				}
			}
		}
	}
}

func poisonIf(broken bool) prim.State {
	if broken {
		return prim.Poison
	}
	return prim.Defined
}

func TestChangesOfWidth(t *testing.T) {
	for i, short := range widths {
		for _, long := range widths[i+1:] {
			narrow := prim.Int(short)
			wide := prim.Int(long)
			for _, n := range numbers(short) {
				x := prim.FromBig(narrow, n)
				s := signed(n, short)
				expect(t, prim.Zext.To(wide, x), wide, n, prim.Defined, prim.Zext, x)
				expect(t, prim.Sext.To(wide, x), wide, s, prim.Defined, prim.Sext, x)
				expect(t, prim.Zext.Apply(wide, prim.NonNeg, x), wide, n, poisonIf(s.Sign() < 0), prim.Zext, x)
			}
			for _, n := range numbers(long) {
				x := prim.FromBig(wide, n)
				low := new(big.Int).Mod(n, power(short))
				expect(t, prim.Trunc.To(narrow, x), narrow, n, prim.Defined, prim.Trunc, x)
				expect(t, prim.Trunc.Apply(narrow, prim.NUW, x), narrow, n, poisonIf(low.Cmp(n) != 0), prim.Trunc, x)
				expect(t, prim.Trunc.Apply(narrow, prim.NSW, x), narrow, n, poisonIf(signed(low, short).Cmp(signed(n, long)) != 0), prim.Trunc, x)
			}
		}
	}
}

func f32(f float32) prim.Scalar { return prim.FromBits(prim.F32, uint64(math.Float32bits(f))) }
func f64(f float64) prim.Scalar { return prim.FromBits(prim.F64, math.Float64bits(f)) }

func floats[F float32 | float64](least, greatest F) (all []F) {
	r := rand.New(rand.NewPCG(1, 2))
	all = []F{0, 0.5, 1, 1.5, 2.5, 3, 0x1p23 + 1, 0x1p31, 0x1p63, least, greatest, F(math.Inf(1)), F(math.NaN())}
	for range 12 {
		all = append(all, F(math.Ldexp(r.Float64(), r.IntN(60)-20)))
	}
	for _, f := range all {
		all = append(all, -f)
	}
	return all
}

func checkArithmetic[F float32 | float64](t *testing.T, scalar func(F) prim.Scalar, values []F) {
	for _, a := range values {
		for _, b := range values {
			for o, want := range map[prim.Op]F{prim.Fadd: a + b, prim.Fsub: a - b, prim.Fmul: a * b, prim.Fdiv: a / b} {
				// All NaNs are the same one, whatever the host gives.
				expected := scalar(want)
				if math.IsNaN(float64(want)) {
					expected = prim.Fdiv.Of(scalar(0), scalar(0))
				}
				if got := o.Of(scalar(a), scalar(b)); !got.Equal(expected) {
					t.Fatalf("%v %v, %v: got %v, want %v", o, a, b, got, want)
				}
			}
			if prim.Foeq.Of(scalar(a), scalar(b)).True() != (a == b) || prim.Folt.Of(scalar(a), scalar(b)).True() != (a < b) {
				t.Fatalf("%v and %v compare wrongly", a, b)
			}
		}
	}
}

func TestFloatArithmetic(t *testing.T) {
	checkArithmetic(t, f32, floats[float32](math.SmallestNonzeroFloat32, math.MaxFloat32))
	checkArithmetic(t, f64, floats(math.SmallestNonzeroFloat64, math.MaxFloat64))
}

// The products lie half-way between two floats, so rounding twice would lose the addend.
func TestFusedMultiplyAddRoundsOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	exact := func(f float32) *big.Float { return new(big.Float).SetPrec(1000).SetFloat64(float64(f)) }
	for range 5000 {
		a := float32(1<<12 + 2*r.IntN(800) + 1)
		b := float32(1<<12 + 2*r.IntN(800) + 1)
		c := float32(math.Ldexp(r.Float64()-0.5, 30-r.IntN(150)))
		sum := exact(a)
		want, _ := sum.Mul(sum, exact(b)).Add(sum, exact(c)).Float32()
		if got := prim.Fma.Of(f32(a), f32(b), f32(c)); !got.Equal(f32(want)) {
			t.Fatalf("fma %v, %v, %v: got %v, want %v", a, b, c, got, want)
		}
	}
}

func TestSpecialCases(t *testing.T) {
	i8 := func(n int64) prim.Scalar { return prim.Number(prim.I8, n) }
	undef := prim.Undefined(prim.I8, prim.Undef)
	poison := prim.Undefined(prim.I8, prim.Poison)
	yes := prim.Number(prim.I1, 1)
	inf := f64(math.Inf(1))
	for i, c := range []struct {
		got  prim.Scalar
		want string
	}{
		{prim.Add.Of(undef, i8(1)), "undef"},
		{prim.Or.Of(undef, i8(1)), "1"},
		{prim.Zext.To(prim.I16, undef), "0"},
		{prim.And.Of(poison, i8(0)), "poison"},
		{prim.Udiv.Of(i8(1), undef), "trap"},
		{prim.Srem.Of(i8(1), poison), "trap"},
		{prim.Udiv.Of(poison, i8(0)), "trap"},
		{prim.Udiv.Of(poison, i8(1)), "poison"},
		{prim.Freeze.Of(poison), "0"},
		{prim.Select.Of(yes, i8(3), poison), "3"},
		{prim.Select.Of(prim.Undefined(prim.I1, prim.Poison), i8(3), i8(3)), "poison"},
		{prim.Fptosi.To(prim.I8, f64(-128.9)), "-128"},
		{prim.Fptosi.To(prim.I8, f64(128)), "poison"},
		{prim.Fptoui.To(prim.I8, f64(-0.9)), "0"},
		{prim.Fptoui.To(prim.I8, f64(-1)), "poison"},
		{prim.Fptoui.To(prim.I128, f32(0x1p100)), power(100).String()},
		{prim.Fptosi.To(prim.I64, inf), "poison"},
		// Through a float64 this would round down.
		{prim.Uitofp.To(prim.F32, prim.FromBits(prim.I64, 1<<63+1<<39+1)), f32(0x1p63 + 0x1p40).String()},
		{prim.Uitofp.To(prim.F32, prim.Number(prim.I128, -1)), "+Inf"},
		{prim.Sitofp.To(prim.F64, yes), "-1"},
		{prim.Fptrunc.To(prim.F32, f64(1e39)), "+Inf"},
		{prim.Frem.Of(f64(-7), f64(2)), "-1"},
		{prim.Sqrt.Of(f64(math.Copysign(0, -1))), "-0"},
		{prim.Ceil.Of(f32(-0.5)), "-0"},
		{prim.Floor.Of(f32(-0.5)), "-1"},
		{prim.Ftrunc.Of(f32(-1.5)), "-1"},
		{prim.Round.Of(f64(2.5)), "3"},
		{prim.Roundeven.Of(f64(2.5)), "2"},
		{prim.Fsub.Apply(prim.F64, prim.NoNaNs, inf, inf), "poison"},
		{prim.Fmul.Apply(prim.F32, prim.NoInfs, f32(1e30), f32(1e30)), "poison"},
		{prim.Fdiv.Apply(prim.F64, prim.NoInfs, f64(1), inf), "poison"},
	} {
		if got := c.got.String(); got != c.want {
			t.Errorf("case %d: got %s, want %s", i, got, c.want)
		}
	}
}

func TestReinterpret(t *testing.T) {
	of := func(typ prim.Type, numbers ...int64) (lanes []prim.Scalar) {
		for _, n := range numbers {
			lanes = append(lanes, prim.Number(typ, n))
		}
		return lanes
	}
	undef := prim.Undefined(prim.I8, prim.Undef)
	poison := prim.Undefined(prim.I8, prim.Poison)
	for _, c := range []struct {
		lanes       []prim.Scalar
		to          prim.Type
		little, big string
	}{
		{of(prim.I8, 1, 2), prim.I16, "[513]", "[258]"},
		{of(prim.I1, 1, 1, 0, 0), prim.Int(4), "[3]", "[-4]"},
		{of(prim.Int(12), 0x123, 0x456), prim.Vector(prim.I8, 3), "[35 97 69]", "[18 52 86]"},
		{of(prim.I128, 5), prim.Vector(prim.I64, 2), "[5 0]", "[0 5]"},
		{of(prim.I64, 0, 1), prim.I128, "[18446744073709551616]", "[1]"},
		{of(prim.I32, 0x3fc00000), prim.F32, "[1.5]", "[1.5]"},
		{append(of(prim.I8, 1), undef, undef, undef, undef, poison), prim.Vector(prim.I16, 3), "[1 undef poison]", "[256 undef poison]"},
	} {
		got := []string{fmt.Sprint(prim.Reinterpret(c.lanes, c.to, false)), fmt.Sprint(prim.Reinterpret(c.lanes, c.to, true))}
		if diff := cmp.Diff([]string{c.little, c.big}, got); diff != "" {
			t.Errorf("%v as %v (-want +got):\n%s", c.lanes, c.to, diff)
		}
	}
}

func TestTypes(t *testing.T) {
	v := prim.Vector(prim.F32, 3)
	got := fmt.Sprint(v, v.Elem(), v.Bool(), v.AsInt(), v.AsInt().AsFloat(), v.Twice(), v.Bits(), v.Bool().Bytes(), prim.Vector(prim.I8, 1), prim.Void)
	if want := "v3f32 f32 v3i1 v3i32 v3f32 v3f64 96 1 v1i8 void"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for o := prim.Add; o <= prim.Uitofp; o++ {
		if prim.Named(o.String()) != o {
			t.Errorf("%v is not found by its name", o)
		}
	}
}
