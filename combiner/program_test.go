package combiner_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/runtime/prim"
)

// A random function takes (ptr %a, ptr %b, ptr noalias %c, ptr %out, i64 %i, i64 %x).
// The pointers are into one arena. %a and %b may overlap, %c may hold poison, and %i is below 4.
const (
	bufferBytes = 256
	reach       = 128 // the furthest offset at which an access starts, %i aside
	cAt         = 3 * bufferBytes
	outAt       = 4 * bufferBytes
	arenaBytes  = outAt + 2048
)

// taint says how far a value may be undefined. Undef is only ever moved, never computed
// with, and poison reaches no address, mask, divisor or branch. So a function has one
// right result, up to the refinement of undef and poison.
type taint int

const (
	clean taint = iota
	mayBePoison
	mayBeUndef
)

type value struct {
	name  string
	t     prim.Type
	taint taint
}

func (v value) String() string { return spell(v.t) + " " + v.name }

func spell(t prim.Type) string {
	name := t.Elem().String()
	if t.IsFloat() {
		name = map[int]string{32: "float", 64: "double"}[t.Width()]
	}
	if t.IsVector() {
		return fmt.Sprintf("<%d x %s>", t.Lanes(), name)
	}
	return name
}

type program struct {
	*rand.Rand
	body     strings.Builder
	declared map[string]bool
	names    int
	block    string
	values   []value
	written  int // bytes of %out
	nesting  int
	hasSlot  bool // it has the local buffer %s
}

// randomModule returns the functions f<first> and on, each made from the seed in its name.
func randomModule(first, count int) string {
	var text strings.Builder
	declared := map[string]bool{}
	for seed := first; seed < first+count; seed++ {
		p := &program{Rand: rand.New(rand.NewPCG(uint64(seed), 4)), declared: declared, block: "entry",
			values: []value{{"%x", prim.I64, clean}}}
		p.hasSlot = p.chance(4)
		if p.hasSlot {
			p.line("%%s = alloca [%d x i8], align 16", bufferBytes)
			for at := 0; at < bufferBytes; at += 64 {
				p.line("store %s, ptr %s, align 16", p.constant(prim.Vector(prim.I64, 8), clean), p.address(region{base: "%s"}, at))
			}
		}
		for range 1 + p.IntN(5) {
			p.statement()
		}
		fmt.Fprintf(&text, "define void @f%d(ptr %%a, ptr %%b, ptr noalias %%c, ptr %%out, i64 %%i, i64 %%x) %s{\nentry:\n%s  ret void\n}\n",
			seed, oneOf(p, "", "", "", "", "", "noimplicitfloat "), &p.body)
	}
	return text.String() + strings.Join(slices.Sorted(maps.Keys(declared)), "\n")
}

func oneOf[T any](p *program, choices ...T) T { return choices[p.IntN(len(choices))] }

func (p *program) chance(oneIn int) bool { return p.IntN(oneIn) == 0 }

func (p *program) line(format string, args ...any) { fmt.Fprintf(&p.body, "  "+format+"\n", args...) }

func (p *program) fresh(prefix string) string {
	p.names++
	return fmt.Sprint(prefix, p.names)
}

// define adds an instruction. Now and then its value is offered to later ones.
func (p *program) define(t prim.Type, taint taint, format string, args ...any) value {
	v := value{p.fresh("%v"), t, taint}
	p.line("%s = %s", v.name, fmt.Sprintf(format, args...))
	if p.chance(3) {
		p.values = append(p.values, v)
	}
	return v
}

// intrinsic declares an intrinsic and returns the text of a call to it.
func (p *program) intrinsic(result, name string, args ...string) string {
	types := make([]string, len(args))
	for i, a := range args {
		types[i], _, _ = strings.Cut(a, " ")
		if a[0] == '<' {
			types[i] = a[:strings.Index(a, ">")+1]
		}
	}
	p.declared[fmt.Sprintf("declare %s @llvm.%s(%s)", result, name, strings.Join(types, ", "))] = true
	return fmt.Sprintf("call %s @llvm.%s(%s)", result, name, strings.Join(args, ", "))
}

func (p *program) intType() prim.Type {
	if p.chance(16) {
		return prim.Int(oneOf(p, 24, 40, 56, 128))
	}
	return oneOf(p, prim.I8, prim.I16, prim.I32, prim.I64)
}

func (p *program) elemType() prim.Type {
	return oneOf(p, prim.I8, prim.I16, prim.I32, prim.I32, prim.I64, prim.F32, prim.F64)
}

func (p *program) vectorOf(elem prim.Type) prim.Type {
	return prim.Vector(elem, min(oneOf(p, 2, 2, 3, 4, 4, 4, 8, 8, 16), 512/elem.Width()))
}

func (p *program) anyType() prim.Type {
	return oneOf(p, p.intType(), p.elemType(), p.vectorOf(p.elemType()))
}

func (p *program) number(t prim.Type) string {
	if t.IsFloat() {
		return oneOf(p, "0.0", "1.0", "1.0", "-0.0", "-1.0", "2.5")
	}
	n := oneOf(p, 0, 0, 1, -1, 255, 1<<p.IntN(64), int64(p.Uint64()), int64(p.Uint64()))
	return prim.Number(t, n).String()
}

// constant spells the constant that has a taint other than clean.
func (t taint) constant() string {
	if t == mayBeUndef {
		return "undef"
	}
	return "poison"
}

func (p *program) constant(t prim.Type, worst taint) value {
	v := value{t: t}
	lanes := make([]string, t.Lanes())
	same := p.number(t)
	uniform := p.chance(3)
	for i := range lanes {
		lanes[i] = same
		switch {
		case worst != clean && p.chance(6):
			taint := oneOf(p, mayBePoison, worst)
			lanes[i] = taint.constant()
			v.taint = max(v.taint, taint)
		case !uniform:
			lanes[i] = p.number(t)
		}
		v.name, lanes[i] = lanes[i], spell(t.Elem())+" "+lanes[i]
	}
	if t.IsVector() {
		v.name = "<" + strings.Join(lanes, ", ") + ">"
	}
	return v
}

// value returns an old or a new value of type t, that is tainted no worse than worst.
func (p *program) value(t prim.Type, worst taint) value {
	if p.chance(3) {
		for _, i := range p.Perm(len(p.values)) {
			if v := p.values[i]; v.t == t && v.taint <= worst {
				return v
			}
		}
	}
	p.nesting++
	defer func() { p.nesting-- }()
	switch n := p.IntN(10); {
	case n == 0:
		return p.constant(t, worst)
	case t.Width() == 1:
		return p.condition(t)
	case n < 3 || p.nesting > 4:
		return p.load(t, p.region(worst != clean), p.IntN(reach))
	case t.IsVector() && n < 8:
		return p.movedLanes(t, worst)
	case n < 5 && slices.Contains([]int{8, 16, 32, 64}, t.Width()) && !t.IsVector():
		return p.extract(p.value(p.vectorOf(t), worst), -1)
	}
	return p.computed(t, min(worst, mayBePoison))
}

// condition returns a value of i1 lanes that is always defined.
func (p *program) condition(t prim.Type) value {
	if p.chance(3) && p.nesting < 5 {
		return p.define(t, clean, "%s %s, %s", oneOf(p, "and", "or", "xor"), p.value(t, clean), p.constant(t, clean).name)
	}
	operands := t.WithElem(oneOf(p, prim.I8, prim.I16, prim.I32))
	return p.define(t, clean, "icmp %s %s, %s", oneOf(p, "eq", "ne", "ult", "ugt", "slt", "sge"), p.value(operands, clean), p.value(operands, clean).name)
}

func (p *program) resized(v value, t prim.Type, extension string) value {
	switch {
	case v.t == t:
		return v
	case v.t.Wider(t):
		extension = "trunc"
	}
	return p.define(t, v.taint, "%s %s to %s", extension, v, spell(t))
}

func (p *program) withConstant(operation string, v value, n int) value {
	constant := prim.Number(v.t, int64(n)).String()
	if v.t.IsVector() {
		constant = fmt.Sprintf("splat (%s %s)", spell(v.t.Elem()), constant)
	}
	return p.define(v.t, v.taint, "%s %s, %s", operation, v, constant)
}

func (p *program) computed(t prim.Type, worst taint) value {
	switch n := p.IntN(10); {
	case n == 0:
		c := p.value(t.Bool(), clean)
		a := p.value(t, worst)
		b := p.value(t, worst)
		return p.define(t, max(a.taint, b.taint), "select %s, %s, %s", c, a, b)
	case n == 1:
		from := oneOf(p, prim.Vector(prim.I8, t.Bytes()), t.AsInt(), prim.Int(t.Bits()))
		if from.Lanes() > 32 || from.Width() > 128 {
			from = t.AsInt()
		}
		v := p.value(from, worst)
		return p.define(t, v.taint, "bitcast %s to %s", v, spell(t))
	case t.IsFloat():
		// The bits of a NaN are unspecified, so none is kept.
		a := p.value(t, worst)
		b := oneOf(p, p.value, p.constant)(t, worst)
		r := value{p.fresh("%v"), t, max(a.taint, b.taint)}
		p.line("%s = %s %s, %s", r.name, oneOf(p, "fmul", "fadd", "fsub"), a, b.name)
		p.line("%s.nan = fcmp uno %s, %[1]s", r.name, r)
		return p.define(t, r.taint, "select %s %s.nan, %s zeroinitializer, %s", spell(t.Bool()), r.name, spell(t), r)
	case n < 5:
		from := oneOf(p, prim.I1, prim.I8, prim.I16, prim.I32, prim.I64)
		if t.Lanes()*from.Width() > 512 {
			from = prim.I8
		}
		return p.resized(p.value(t.WithElem(from), worst), t, oneOf(p, "zext", "sext"))
	case n == 5:
		return p.withConstant(oneOf(p, "shl", "lshr", "ashr"), p.value(t, worst), oneOf(p, p.IntN(t.Width()), 8*p.IntN(t.Width()/8)))
	case n == 6:
		return p.withConstant("and", p.value(t, worst), oneOf(p, 0xff, 0xffff, 0xffffffff, 0xff00, 15))
	case n == 7 && t.Width() <= 64 && p.chance(2):
		a := p.value(t, worst)
		divisor := p.withConstant("or", p.value(t, clean), 1)
		return p.define(t, a.taint, "%s %s, %s", oneOf(p, "udiv", "urem"), a, divisor.name)
	}
	a := p.value(t, worst)
	b := oneOf(p, p.value, p.constant)(t, worst)
	return p.define(t, max(a.taint, b.taint), "%s %s, %s", oneOf(p, "add", "sub", "mul", "and", "or", "xor"), a, b.name)
}

// extract takes any lane if index is negative.
func (p *program) extract(v value, index int) value {
	if index < 0 {
		index = p.IntN(v.t.Lanes())
	}
	return p.define(v.t.Elem(), v.taint, "extractelement %s, i32 %d", v, index)
}

func (p *program) movedLanes(t prim.Type, worst taint) value {
	switch p.IntN(6) {
	case 0:
		return p.maskedLoad(t, worst)
	case 1, 2:
		v := oneOf(p, p.value, p.constant)(t, worst)
		lanes := p.Perm(t.Lanes())
		if worst != clean && p.chance(2) {
			v = value{"poison", t, mayBePoison}
		} else {
			lanes = lanes[:min(len(lanes), 1+p.IntN(2))]
		}
		from, scalar := p.value(t, worst), p.value(t.Elem(), worst)
		for mode := p.IntN(3); len(lanes) > 0; lanes = lanes[1:] {
			if mode == 0 {
				scalar = p.extract(from, oneOf(p, -1, lanes[0]))
			} else if mode == 1 && len(lanes) < 5 {
				scalar = p.value(t.Elem(), worst)
			}
			v = p.define(t, max(v.taint, scalar.taint), "insertelement %s, %s, i32 %d", v, scalar, lanes[0])
		}
		return v
	}
	from := oneOf(p, t, t, p.vectorOf(t.Elem()))
	a := p.value(from, worst)
	b := oneOf(p, p.value, p.constant)(from, worst)
	tainted := max(a.taint, b.taint)
	indices := make([]string, t.Lanes())
	mode := p.IntN(4)
	one := p.IntN(2 * from.Lanes())
	for i := range indices {
		indices[i] = fmt.Sprint("i32 ", []int{i % from.Lanes(), one, p.IntN(from.Lanes()), p.IntN(2 * from.Lanes())}[mode])
		// The reader takes poison that pads three lanes, or bits, as undef.
		pads := i >= from.Lanes() && (from.Lanes() == 3 || from.Elem() == prim.I1)
		if worst != clean && p.chance(5) && (!pads || worst == mayBeUndef) {
			taint := oneOf(p, mayBePoison, worst)
			if pads {
				taint = mayBeUndef
			}
			indices[i] = "i32 " + taint.constant()
			tainted = max(tainted, taint)
		}
	}
	return p.define(t, tainted, "shufflevector %s, %s, <%d x i32> <%s>", a, b, t.Lanes(), strings.Join(indices, ", "))
}
