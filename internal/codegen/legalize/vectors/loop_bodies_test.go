package vectors_test

// These write what the vectorizer makes of loops over pixels and samples.

import (
	"fmt"

	"github.com/tdgen/tdgen/runtime/prim"
)

func (p *program) picked(a, b value, lanes int, index func(i int) int) value {
	mask := constant(prim.Vector(prim.I32, lanes), func(i int) string { return fmt.Sprint(index(i)) })
	return p.let(prim.Vector(a.t, lanes), "shufflevector %v, %v, %v", a, b, mask)
}

// pixels takes channels apart, or has them apart already, and stores some interleaved.
func (p *program) pixels() {
	t := prim.Vector(oneOf(p, prim.I8, prim.I8, prim.I16, prim.I32, prim.I64), oneOf(p, 2, 4, 8, 16, 16, 32, 64))
	n := t.Lanes()
	stride, gap := oneOf(p, 3, 3, 4, 4, 5, 6, 8), p.IntN(2)
	whole := p.load(prim.Vector(t, n*stride-gap))
	channel := func() value {
		switch p.IntN(6) {
		case 0:
			return uniform(t, 7)
		case 1:
			return p.load(t)
		}
		first := p.IntN(stride - gap)
		taken := p.picked(whole, whole, n, func(i int) int { return first + i*stride })
		return p.binary("add", taken, p.load(t))
	}
	count := oneOf(p, 1, 3, 3, 4, 4, 5, 8)
	row := []value{channel()}
	for len(row) < count || len(row)&(len(row)-1) != 0 {
		row = append(row, channel())
	}
	for ; len(row) > 2; row = row[:len(row)/2] {
		for i := range len(row) / 2 {
			row[i] = p.picked(row[2*i], row[2*i+1], 2*row[2*i].t.Lanes(), func(i int) int { return i })
		}
	}
	result := p.picked(row[0], row[len(row)-1], n*count, func(i int) int { return i%count*n + i/count })
	address, align := p.output(result.t.Bytes())
	p.line("store %v, ptr %s, align %d", result, address, align)
}

// narrowings stores, side by side, vectors that are computed alike in 32 bits.
func (p *program) narrowings() {
	t := prim.Vector(oneOf(p, prim.I8, prim.I8, prim.I16), oneOf(p, 4, 8, 16))
	wide := t.WithElem(prim.I32)
	compute, ending := p.wideTree(wide, 1+p.IntN(4)), p.IntN(4)
	results := make([]value, oneOf(p, 1, 2, 4))
	for i := range results {
		v := compute()
		switch limit := int64(1) << t.Width(); ending {
		case 0:
			v = p.intrinsic("umin", p.intrinsic("smax", v, uniform(wide, 0)), uniform(wide, limit-1))
		case 1:
			v = p.intrinsic("smin", p.intrinsic("smax", v, uniform(wide, -limit/2)), uniform(wide, limit/2-1))
		}
		results[i] = p.convert("trunc", v, t)
	}
	address, _ := p.output(len(results) * t.Bytes())
	for i, v := range results {
		p.line("store %v, ptr %s, align 1", v, p.let(prim.Void, "getelementptr i8, ptr %s, i64 %d", address, i*t.Bytes()).name)
	}
}

// wideTree returns a function that computes one formula, on other inputs each time.
func (p *program) wideTree(t prim.Type, depth int) func() value {
	if depth == 0 {
		short, extension := t.WithElem(oneOf(p, prim.I8, prim.I8, prim.I8, prim.I16)), oneOf(p, "zext", "zext", "sext")
		if p.IntN(6) == 0 {
			splat := p.splat(t, p.convert(extension, p.load(short.Elem()), t.Elem()))
			return func() value { return splat }
		}
		return func() value { return p.convert(extension, p.load(short), t) }
	}
	a := p.wideTree(t, depth-1)
	b := p.wideTree(t, p.IntN(depth))
	if p.IntN(3) == 0 {
		n := oneOf[int64](p, 1, 3, 9, -5, 20, 127, 128, 255, 257, -256, 32767, 65535, 70000)
		b = func() value { return uniform(t, n) }
	}
	switch name := oneOf(p, "add", "add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "smin", "smax", "umin", "umax", "abs", "udiv", "sdiv"); name {
	case "shl", "lshr", "ashr", "udiv", "sdiv":
		n := int64(1 + p.IntN(17))
		return func() value { return p.binary(name, a(), uniform(t, n)) }
	case "smin", "smax", "umin", "umax":
		return func() value { return p.intrinsic(name, a(), b()) }
	case "abs":
		return func() value { return p.call(t, fmt.Sprint("abs.", t), a().String(), "i1 false") }
	default:
		return func() value { return p.binary(name, a(), b()) }
	}
}
