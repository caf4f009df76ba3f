package vectors_test

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/tdgen/tdgen/runtime/prim"
)

// A program is a random function of LLVM IR, void @name(ptr %in, ptr %out), that computes
// vectors from inBytes of input and stores them. Nothing that it stores is unspecified.
type program struct {
	*rand.Rand
	body     strings.Builder
	declared map[string]bool
	names    int
	block    string
	written  int
}

const (
	inBytes  = 1 << 14
	outBytes = 1<<13 + 256
)

// newProgram returns a function's text, and adds the intrinsics that it calls to declared.
func newProgram(name string, seed uint64, declared map[string]bool) string {
	p := &program{Rand: rand.New(rand.NewPCG(seed, 1)), declared: declared, block: "entry"}
	switch p.IntN(8) {
	case 0:
		p.pixels()
	case 1:
		p.narrowings()
	default:
		p.effect(p.vectorType(p.lanes()), 1+p.IntN(3))
	}
	return fmt.Sprintf("define void @%s(ptr %%in, ptr %%out) {\nentry:\n%s  ret void\n}\n", name, &p.body)
}

func oneOf[T any](p *program, choices ...T) T { return choices[p.IntN(len(choices))] }

func (p *program) lanes() int {
	switch n := p.IntN(200); {
	case n == 0:
		return oneOf(p, 100, 256, 1023, 1024)
	case n < 40:
		return 1 + p.IntN(35)
	}
	return oneOf(p, 2, 2, 4, 4, 4, 8, 8, 8, 16, 16, 32, 64)
}

func (p *program) intType(lanes int) prim.Type {
	if p.IntN(12) == 0 && lanes < 100 {
		return prim.Vector(prim.Int(oneOf(p, 2, 4, 7, 12, 24, 33, 48, 128)), lanes)
	}
	return prim.Vector(prim.Int(oneOf(p, 1, 8, 8, 16, 16, 32, 32, 64, 64)), lanes)
}

func (p *program) floatType(lanes int) prim.Type {
	return prim.Vector(oneOf(p, prim.F32, prim.F64), lanes)
}

func (p *program) vectorType(lanes int) prim.Type {
	if p.IntN(4) == 0 {
		return p.floatType(lanes)
	}
	return p.intType(lanes)
}

func spell(t prim.Type) string {
	switch {
	case t.IsVector():
		return fmt.Sprintf("<%d x %s>", t.Lanes(), spell(t.Elem()))
	case t == prim.F32:
		return "float"
	case t == prim.F64:
		return "double"
	}
	return t.String()
}

// A value is an operand of the IR.
type value struct {
	t    prim.Type
	name string
}

func (v value) String() string { return spell(v.t) + " " + v.name }

func (p *program) fresh() string {
	p.names++
	return fmt.Sprint("v", p.names)
}

func (p *program) line(format string, args ...any) { fmt.Fprintf(&p.body, "  "+format+"\n", args...) }

func (p *program) let(t prim.Type, format string, args ...any) value {
	v := value{t, "%" + p.fresh()}
	p.line("%s = %s", v.name, fmt.Sprintf(format, args...))
	return v
}

func (p *program) binary(name string, a, b value) value {
	return p.let(a.t, "%s %v, %s", name, a, b.name)
}

func (p *program) convert(name string, v value, t prim.Type) value {
	if v.t == t {
		return v
	}
	return p.let(t, "%s %v to %s", name, v, spell(t))
}

// call calls an intrinsic. Each argument is a type, perhaps attributes, and a value.
func (p *program) call(t prim.Type, name string, args ...string) value {
	var types []string
	for _, a := range args {
		end := strings.Index(a, " ")
		if a[0] == '<' {
			end = strings.Index(a, ">") + 1
		}
		types = append(types, a[:end])
	}
	p.declared[fmt.Sprintf("declare %s @llvm.%s(%s)\n", spell(t), name, strings.Join(types, ", "))] = true
	text := fmt.Sprintf("call %s @llvm.%s(%s)", spell(t), name, strings.Join(args, ", "))
	if t == prim.Void {
		p.line("%s", text)
		return value{}
	}
	return p.let(t, "%s", text)
}

func (p *program) intrinsic(name string, x ...value) value {
	var args []string
	for _, v := range x {
		args = append(args, v.String())
	}
	return p.call(x[0].t, name+"."+x[0].t.String(), args...)
}

func constant(t prim.Type, lane func(i int) string) value {
	lanes := make([]string, t.Lanes())
	for i := range lanes {
		lanes[i] = spell(t.Elem()) + " " + lane(i)
	}
	return value{t, "<" + strings.Join(lanes, ", ") + ">"}
}

func number(t prim.Type, n int64) string {
	if t.IsFloat() {
		return fmt.Sprintf("%d.0", n)
	}
	return prim.Number(t, n).String()
}

func uniform(t prim.Type, n int64) value {
	return constant(t, func(int) string { return number(t, n) })
}

// numbers returns a constant from least to below limit, as often uniform as not.
func (p *program) numbers(t prim.Type, least, limit int) value {
	if p.IntN(2) == 0 {
		return uniform(t, int64(least+p.IntN(limit-least)))
	}
	return constant(t, func(int) string { return number(t, int64(least+p.IntN(limit-least))) })
}

// input returns the address of so many bytes, which often end where the input does.
func (p *program) input(bytes int) (address string, align int) {
	offset := oneOf(p, inBytes-bytes, p.IntN(inBytes-bytes), p.IntN(inBytes-bytes)&^63)
	return p.let(prim.Void, "getelementptr i8, ptr %%in, i64 %d", offset).name, (offset | 64) & -(offset | 64)
}

// output returns the address of so many bytes, between bytes that must stay as they are.
func (p *program) output(bytes int) (address string, align int) {
	offset := oneOf(p, p.written+1, p.written&^63+64)
	p.written = offset + bytes
	return p.let(prim.Void, "getelementptr i8, ptr %%out, i64 %d", offset).name, (offset | 64) & -(offset | 64)
}

func (p *program) load(t prim.Type) value {
	if t.Bits()%8 != 0 { // only what a store of the same type wrote may be loaded
		return p.convert("trunc", p.load(t.WithElem(prim.Int((t.Width()+7)&^7))), t)
	}
	address, align := p.input(t.Bytes())
	return p.let(t, "load %s, ptr %s, align %d", spell(t), address, align)
}

// pointers returns addresses of t's elements, from base on and within 256 elements.
func (p *program) pointers(t prim.Type, base string) string {
	indices := p.load(t.WithElem(prim.I8))
	wide := p.convert("zext", indices, t.WithElem(oneOf(p, prim.I32, prim.I64)))
	if p.IntN(2) == 0 { // from the middle, so that some indices are negative
		wide = p.binary("ashr", p.load(wide.t), uniform(wide.t, int64(wide.t.Width()-8)))
		base = p.let(prim.Void, "getelementptr %s, ptr %s, i64 128", spell(t.Elem()), base).name
	}
	return fmt.Sprintf("<%d x ptr> %s", t.Lanes(), p.let(prim.Void, "getelementptr %s, ptr %s, %v", spell(t.Elem()), base, wide).name)
}

func isPlain(t prim.Type) bool {
	return t.Width() >= 8 && t.Width()&(t.Width()-1) == 0 && t.Width() <= 64
}

func (p *program) effect(t prim.Type, depth int) {
	v := p.value(t, depth)
	if t.Bits()%8 != 0 {
		room := p.let(prim.Void, "alloca %s", spell(t)).name
		p.line("store volatile %v, ptr %s", v, room)
		v = p.convert("sext", p.let(t, "load volatile %s, ptr %s", spell(t), room), t.WithElem(prim.Int((t.Width()+7)&^7)))
	}
	address, align := p.output(max(v.t.Bytes(), 256*8))
	switch choice := p.IntN(20); {
	case choice > 2 || !isPlain(t):
		p.line("store %v, ptr %s, align %d", v, address, align)
	case choice == 0:
		p.call(prim.Void, fmt.Sprintf("masked.store.%v.p0", t), v.String(), "ptr align 1 "+address, p.value(t.Bool(), 1).String())
	case choice == 1:
		p.call(prim.Void, fmt.Sprintf("masked.compressstore.%v", t), v.String(), "ptr "+address, p.value(t.Bool(), 1).String())
	default:
		p.call(prim.Void, fmt.Sprintf("masked.scatter.%v.v%dp0", t, t.Lanes()), v.String(),
			strings.Replace(p.pointers(t, address), "> ", "> align 1 ", 1), p.value(t.Bool(), 1).String())
	}
}

func (p *program) value(t prim.Type, depth int) value {
	switch choice := p.IntN(10); {
	case depth == 0 && choice == 0:
		return p.numbers(t, -3, 4)
	case depth == 0 && t.IsFloat() && choice < 6:
		return p.convert("sitofp", p.load(t.WithElem(prim.I8)), t)
	case depth == 0 && choice < 3 && t.Width() > 2 && t.IsInt(): // so that lanes are often equal
		return p.binary("ashr", p.load(t), uniform(t, int64(t.Width()-2)))
	case depth == 0:
		return p.load(t)
	case choice < 4:
		return p.moved(t, depth-1)
	case t.IsFloat():
		return p.float(t, depth-1)
	case t.Width() == 1 && choice < 8:
		return p.compare(t, depth-1)
	}
	return p.integer(t, depth-1)
}

func (p *program) compare(t prim.Type, depth int) value {
	from := p.vectorType(t.Lanes())
	a, b := p.value(from, depth), p.value(from, 0)
	if from.IsFloat() {
		return p.let(t, "fcmp %s %v, %s", oneOf(p, "oeq", "one", "olt", "ole", "ogt", "oge", "ord", "uno", "ueq", "une", "ult", "ule", "ugt", "uge"), a, b.name)
	}
	return p.let(t, "icmp %s %v, %s", oneOf(p, "eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"), a, b.name)
}

func (p *program) splat(t prim.Type, scalar value) value {
	first := p.let(t, "insertelement %s poison, %v, i32 0", spell(t), scalar)
	return p.let(t, "shufflevector %v, %s poison, <%d x i32> zeroinitializer", first, spell(t), t.Lanes())
}

// divisor returns a number that is neither 0 nor -1 in t's elements.
func (p *program) divisor(t prim.Type) int64 {
	d := oneOf(p, int64(p.Uint64())>>p.IntN(64), 1<<p.IntN(t.Width()), -1<<p.IntN(t.Width()))
	if n := prim.Number(t, d); n.Is(0) || n.Is(-1) {
		return 1
	}
	return d
}

func (p *program) integer(t prim.Type, depth int) value {
	width := t.Width()
	switch p.IntN(11) {
	case 10:
		if width >= 8 && width <= 64 {
			return p.idiom(t, depth)
		}
	case 0:
		amount := p.numbers(t, 0, width)
		if p.IntN(2) == 0 && width&(width-1) == 0 {
			amount = oneOf(p, p.binary("and", p.load(t), uniform(t, int64(width-1))),
				p.splat(t, p.binary("and", p.load(t.Elem()), value{t.Elem(), number(t, int64(width-1))})))
		}
		return p.binary(oneOf(p, "shl", "lshr", "ashr"), p.value(t, depth), amount)
	case 1:
		if width > 2 {
			divisor := oneOf(p, p.numbers(t, 1, min(1<<min(width-1, 8), 20)), p.binary("or", p.binary("lshr", p.load(t), uniform(t, 1)), uniform(t, 1)))
			if width >= 8 && p.IntN(2) == 0 {
				some := []int64{p.divisor(t), p.divisor(t), p.divisor(t)}[:1+p.IntN(3)]
				divisor = constant(t, func(i int) string { return number(t, some[i%len(some)]) })
			}
			return p.binary(oneOf(p, "udiv", "urem", "sdiv", "srem"), p.value(t, depth), divisor)
		}
	case 2, 3:
		from := p.value(p.intType(t.Lanes()), depth)
		if from.t.Wider(t) {
			return p.convert("trunc", from, t)
		}
		return p.convert(oneOf(p, "zext", "sext"), from, t)
	case 4:
		if width >= 8 && width <= 64 {
			name, from := oneOf(p, "s", "u"), p.floatType(t.Lanes())
			source := p.binary("and", p.load(t), uniform(t, -1<<max(width-oneOf(p, 20, 24), 0))) // exact as a float
			return p.convert("fpto"+name+"i", p.let(from, "freeze %v", p.convert(name+"itofp", source, from)), t)
		}
	case 5:
		name := oneOf(p, "ctpop", "bitreverse", "bswap", "abs", "ctlz", "cttz", "fshl", "fshr")
		a := p.value(t, depth)
		switch {
		case name == "bswap" && width%16 != 0:
			return a
		case name[0] == 'f':
			return p.intrinsic(name, a, oneOf(p, a, p.value(t, 0)), oneOf(p, p.value(t, 0), p.numbers(t, 0, width)))
		case name == "abs" || name[len(name)-1] == 'z':
			return p.intrinsic(name, a, value{prim.I1, "false"})
		default:
			return p.intrinsic(name, a)
		}
	case 6, 7:
		return p.intrinsic(oneOf(p, "smin", "smax", "umin", "umax", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"), p.value(t, depth), p.value(t, 0))
	}
	return p.binary(oneOf(p, "add", "sub", "mul", "and", "or", "xor"), p.value(t, depth), p.value(t, p.IntN(depth+1)))
}

// idiom computes with extended numbers, for which processors have instructions of their own.
func (p *program) idiom(t prim.Type, depth int) value {
	if p.IntN(3) == 0 {
		wide := t.Twice()
		sum := p.binary("add", p.convert("zext", p.value(t, depth), wide), p.convert("zext", p.load(t), wide))
		return p.convert("trunc", p.binary("lshr", p.binary("add", sum, uniform(wide, 1)), uniform(wide, 1)), t)
	}
	extension := oneOf(p, "zext", "sext")
	short := t.WithElem(prim.Int(t.Width() / oneOf(p, 2, 4)))
	return p.binary("mul", p.convert(extension, p.value(short, depth), t), p.convert(extension, p.value(short, 0), t))
}

func (p *program) float(t prim.Type, depth int) value {
	var v value
	switch p.IntN(8) {
	case 7:
		a, b := p.value(t, depth), p.value(t, 0)
		holds := p.let(t.Bool(), "fcmp %s %v, %s", oneOf(p, "olt", "ogt"), a, b.name)
		return oneOf(p, p.let(t, "select %v, %v, %v", holds, a, b), p.let(t, "select %v, %v, %v", holds, b, a))
	case 0:
		if from := p.intType(t.Lanes()); from.Width() <= 64 {
			return p.convert(oneOf(p, "sitofp", "uitofp"), p.value(from, depth), t)
		}
		return p.let(t, "fneg %v", p.value(t, depth))
	case 1:
		if t.Elem() == prim.F32 {
			v = p.convert("fptrunc", p.value(t.WithElem(prim.F64), depth), t)
		} else {
			v = p.convert("fpext", p.value(t.WithElem(prim.F32), depth), t)
		}
	case 2:
		v = p.intrinsic(oneOf(p, "sqrt", "fabs", "floor", "ceil", "trunc", "roundeven", "round", "rint", "nearbyint"), p.value(t, depth))
	case 3: // of two zeros either may win, and a signalling NaN may give a NaN
		quiet := func(v value) value { return p.binary("fmul", v, uniform(t, 3)) }
		v = p.binary("fadd", p.intrinsic(oneOf(p, "minnum", "maxnum"), quiet(p.value(t, depth)), quiet(p.value(t, 0))), uniform(t, 0))
	case 4:
		signed := func(v value) value { return oneOf(p, v, p.let(t, "fneg %v", v)) }
		v = p.value(t, depth)
		if p.IntN(2) == 0 {
			v = p.intrinsic("fma", signed(v), p.value(t, 0), signed(p.value(t, 0)))
		} else {
			v = p.intrinsic(oneOf(p, "copysign", "minimum", "maximum"), v, p.value(t, 0))
		}
	default:
		v = p.binary(oneOf(p, "fadd", "fsub", "fmul", "fdiv"), p.value(t, depth), p.value(t, 0))
	}
	return p.let(t, "select %v, %v, %v", p.let(t.Bool(), "fcmp uno %v, %s", v, v.name), uniform(t, 7), v)
}

// mask returns the indices of a shuffle of vectors of from lanes, of a kind that programs use.
func (p *program) mask(lanes, from int) value {
	first := p.IntN(2 * from)
	stride := 1 + p.IntN(4)
	group := oneOf(p, 2, 4, 8)
	pattern := p.Perm(group)
	index := oneOf(p,
		func(int) int { return p.IntN(2 * from) },
		func(int) int { return p.IntN(from) },
		func(int) int { return first },
		func(i int) int { return first + i },
		func(i int) int { return first%stride + i*stride },
		func(i int) int { return i/2 + i%2*from + first%2*from/2 },
		func(i int) int { return i + p.IntN(2)*from },
		func(i int) int { return i/group*group + pattern[i%group] },
		func(i int) int { return lanes - 1 - i })
	return constant(prim.Vector(prim.I32, lanes), func(i int) string { return fmt.Sprint(index(i) % (2 * from)) })
}

func (p *program) laneIndex(lanes int) value {
	if p.IntN(3) > 0 {
		return value{prim.I32, fmt.Sprint(p.IntN(lanes))}
	}
	return p.binary("urem", p.load(prim.I32), value{prim.I32, fmt.Sprint(lanes)})
}

func (p *program) moved(t prim.Type, depth int) value {
	n := t.Lanes()
	switch choice := p.IntN(16); {
	case choice < 5:
		from := prim.Vector(t, oneOf(p, n, n, n, min(2*n, 1024), (n+1)/2, min(p.lanes(), 64)))
		return p.let(t, "shufflevector %v, %v, %v", p.value(from, depth), oneOf(p, p.value(from, 0), p.value(from, 0), uniform(from, 0)), p.mask(n, from.Lanes()))
	case choice < 7:
		v := p.value(t, depth)
		for range oneOf(p, 1, 2, min(n, 20)) {
			scalar := p.load(t.Elem())
			if p.IntN(2) == 0 {
				from := p.value(prim.Vector(t, oneOf(p, n, min(p.lanes(), 64))), 0)
				scalar = p.let(t.Elem(), "extractelement %v, %v", from, p.laneIndex(from.t.Lanes()))
			}
			v = p.let(t, "insertelement %v, %v, %v", v, scalar, p.laneIndex(n))
		}
		return v
	case choice == 7:
		return p.splat(t, p.let(t.Elem(), "extractelement %v, %v", p.value(t, depth), p.laneIndex(n)))
	case choice < 10:
		return p.let(t, "select %v, %v, %v", oneOf(p, p.value(t.Bool(), depth+1), p.value(t.Bool(), 1), p.load(prim.I1)), p.value(t, depth), p.value(t, 0))
	case choice < 12:
		if from := p.vectorType(1); t.Bits()%from.Width() == 0 && t.Bits()/from.Width() <= 1024 {
			v := p.value(prim.Vector(from, t.Bits()/from.Width()), depth)
			if t.Bits() <= 256 && p.IntN(2) == 0 {
				v = p.convert("bitcast", v, prim.Int(t.Bits()))
				v = p.binary("add", v, value{v.t, "1"})
			}
			return p.convert("bitcast", v, t)
		}
	case choice == 12 && isPlain(t):
		address, _ := p.input(max(t.Bytes(), 256*8))
		mask := p.value(t.Bool(), 1).String()
		otherwise := oneOf(p, p.value(t, depth), uniform(t, 0)).String()
		switch p.IntN(3) {
		case 0:
			return p.call(t, fmt.Sprintf("masked.load.%v.p0", t), "ptr align 1 "+address, mask, otherwise)
		case 1:
			return p.call(t, fmt.Sprintf("masked.expandload.%v", t), "ptr "+address, mask, otherwise)
		}
		return p.call(t, fmt.Sprintf("masked.gather.%v.v%dp0", t, n), strings.Replace(p.pointers(t, address), "> ", "> align 1 ", 1), mask, otherwise)
	case choice == 13:
		return p.loop(t, depth)
	}
	return p.value(t, depth+1)
}

// loop rotates a vector's lanes three times over, through a phi.
func (p *program) loop(t prim.Type, depth int) value {
	start := p.value(t, depth)
	before := p.block
	label := p.fresh()
	p.line("br label %%%s\n%[1]s:", label)
	old := p.let(t, "phi %s [%s, %%%s], [%%%s.next, %%%[4]s]", spell(t), start.name, before, label)
	count := p.let(prim.I32, "phi i32 [0, %%%s], [%%%s.count, %%%[2]s]", before, label)
	p.line("%%%s.next = shufflevector %v, %v, %v", label, old, start, constant(t.WithElem(prim.I32), func(i int) string { return fmt.Sprint(i + 1) }))
	p.line("%%%s.count = add %v, 1", label, count)
	p.block = p.fresh()
	p.line("br %v, label %%%s, label %%%s\n%[3]s:", p.let(prim.I1, "icmp ult %v, 2", count), label, p.block)
	return oneOf(p, old, value{t, "%" + label + ".next"})
}
