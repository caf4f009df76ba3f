package minimal_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// generator writes a function that computes with what a buffer holds and stores the results there.
// Its behaviour is defined for any contents.
type generator struct {
	*rand.Rand
	body, rest strings.Builder
	types      []kind
	values     []value // those that can be used here
	names      int
	block      string
	stored     int
}

// kind is a type of IR.
type kind struct {
	bits, lanes int
	float       bool
}

type value struct {
	kind
	name string
}

func (k kind) String() string {
	element := fmt.Sprint("i", k.bits)
	if k.float {
		element = map[int]string{32: "float", 64: "double"}[k.bits]
	}
	if k.lanes > 0 {
		return fmt.Sprintf("<%d x %s>", k.lanes, element)
	}
	return element
}

func (k kind) withBits(bits int) kind { return kind{bits: bits, lanes: k.lanes} }

func (k kind) constant(text string) string {
	if k.lanes > 0 {
		return fmt.Sprintf("splat (%s %s)", kind{bits: k.bits, float: k.float}, text)
	}
	return text
}

var (
	bit   = kind{bits: 1}
	word  = kind{bits: 32}
	kinds = []kind{{bits: 8}, {bits: 8}, {bits: 16}, {bits: 16}, {bits: 24}, word, {bits: 48}, {bits: 64}, {bits: 64}, {bits: 64}, {bits: 128},
		{bits: 32, float: true}, {bits: 64, float: true}, {bits: 8, lanes: 4}, {bits: 16, lanes: 3}, {bits: 32, lanes: 2}}
)

func pick[T any](g *generator, from ...T) T { return from[g.IntN(len(from))] }

func generate(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), block: "entry"}
	g.types = []kind{word, pick(g, kinds...), pick(g, kinds...), pick(g, kinds...)}
	return g.function()
}

func (g *generator) function() string {
	for range 6 {
		g.values = append(g.values, g.load(pick(g, g.types...)))
	}
	g.statements(14, 2)
	for _, v := range g.values[6:] {
		g.store(v)
	}
	return fmt.Sprintf("define void @test(ptr %%buffer) {\nentry:\n%sret void\n}\n%s", &g.body, &g.rest)
}

func (g *generator) fresh(stem string) string {
	g.names++
	return fmt.Sprint(stem, g.names)
}

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.body, format+"\n", args...) }

func (g *generator) compute(k kind, format string, args ...any) value {
	v := value{k, g.fresh("%v")}
	g.line("%s = %s", v.name, fmt.Sprintf(format, args...))
	return v
}

func (g *generator) address(offset int) (pointer string, align int) {
	return g.compute(word, "getelementptr i8, ptr %%buffer, i32 %d", offset).name, min(pick(g, 1, 16, 16, 16), (offset|16)&-(offset|16))
}

func (g *generator) load(k kind) value {
	pointer, align := g.address(g.IntN(6) * pick(g, 1, 4, 16, 16))
	return g.compute(k, "load %s, ptr %s, align %d", k, pointer, align)
}

// store leaves out a NaN, whose bits are not specified.
func (g *generator) store(v value) {
	if v.float {
		isNaN := g.compute(bit, "fcmp uno %s %s, 0.0", v.kind, v.name)
		v = g.compute(v.kind, "select i1 %s, %s 1.0, %[2]s %s", isNaN.name, v.kind, v.name)
	}
	g.stored++
	pointer, align := g.address(112 + g.stored%22*16)
	g.line("store %s %s, ptr %s, align %d", v.kind, v.name, pointer, align)
}

// operand prefers recent values.
func (g *generator) operand(k kind) string {
	if g.IntN(5) == 0 && k.float {
		return pick(g, "0.0", "-0.0", "1.0", "-2.5", "1000001.0", "4294967296.0")
	} else if g.IntN(5) == 0 && !k.float {
		n := pick(g, g.Int64N(5)-2, 1<<g.IntN(64), 1<<g.IntN(64)-1, -1<<g.IntN(64), 2047+g.Int64N(2), g.Int64N(1<<32)<<g.IntN(33), int64(g.Uint64()))
		spare := max(64-k.bits, 0)
		return k.constant(fmt.Sprint(n << spare >> spare))
	}
	for _, v := range slices.Backward(g.values) {
		if v.kind == k && g.IntN(2) == 0 {
			return v.name
		}
	}
	return g.load(k).name
}

func (g *generator) comparison(k kind) value {
	if k.float {
		test := pick(g, "oeq", "one", "olt", "ole", "ogt", "oge", "ord", "uno", "ueq", "une", "ult", "ule", "ugt", "uge")
		return g.compute(bit, "fcmp %s %s %s, %s", test, k, g.operand(k), g.operand(k))
	}
	test := pick(g, "eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge")
	return g.compute(k.withBits(1), "icmp %s %s %s, %s", test, k, g.operand(k), g.operand(k))
}

func (g *generator) condition() string {
	k := pick(g, g.types...)
	switch n := g.IntN(8); {
	case k.lanes > 0 || n == 0:
		return g.compute(bit, "trunc i32 %s to i1", g.operand(word)).name
	case n == 1:
		return g.compute(bit, "%s i1 %s, %s", pick(g, "and", "or", "xor"), g.condition(), g.condition()).name
	}
	return g.comparison(k).name
}

func (g *generator) intrinsic(k kind, name string, operands int, more string) value {
	var args []string
	for range operands {
		args = append(args, fmt.Sprint(k, " ", g.operand(k)))
	}
	return g.compute(k, "call %s @llvm.%s(%s%s)", k, name, strings.Join(args, ", "), more)
}

func (g *generator) conversion(to kind) value {
	from := pick(g, g.types...)
	var how string
	switch {
	case from.lanes != to.lanes || from == to:
		return g.load(to)
	case from.float && to.float && from.bits < to.bits:
		how = "fpext"
	case from.float && to.float:
		how = "fptrunc"
	case from.float:
		return g.compute(to, "call %s @llvm.%s.sat(%s %s)", to, pick(g, "fptosi", "fptoui"), from, g.operand(from))
	case to.float:
		how = pick(g, "sitofp", "uitofp")
	case from.bits < to.bits:
		how = pick(g, "zext", "sext")
	default:
		how = "trunc"
	}
	return g.compute(to, "%s %s %s to %s", how, from, g.operand(from), to)
}

func (g *generator) expression(k kind) value {
	binary := func(name, right string) value { return g.compute(k, "%s %s %s, %s", name, k, g.operand(k), right) }
	switch n := g.IntN(20); {
	case n < 4:
		return g.conversion(k)
	case n < 6:
		return g.compute(k, "select i1 %s, %s %s, %[2]s %[4]s", g.condition(), k, g.operand(k), g.operand(k))
	case n == 6:
		return g.call(k)
	case k.float && n < 10:
		return g.intrinsic(k, pick(g, "fabs", "sqrt", "floor", "round"), 1, "")
	case k.float:
		return binary(pick(g, "fadd", "fsub", "fmul", "fdiv"), g.operand(k))
	case n == 7:
		test := g.comparison(k)
		return g.compute(k, "%s %s %s to %s", pick(g, "zext", "sext"), test.kind, test.name, k)
	case n == 8:
		return binary(pick(g, "shl", "lshr", "ashr"), binary("and", k.constant(fmt.Sprint(g.IntN(k.bits)))).name)
	case n < 11:
		return binary(pick(g, "shl", "lshr", "ashr"), k.constant(fmt.Sprint(g.IntN(k.bits))))
	case n == 11:
		positive := g.compute(k, "or %s %s, %s", k, binary("lshr", k.constant(fmt.Sprint(1+g.IntN(k.bits-1)))).name, k.constant("1")).name
		return binary(pick(g, "udiv", "sdiv", "urem", "srem"), pick(g, positive, k.constant(fmt.Sprint(2+g.IntN(100)))))
	case n == 12:
		return g.intrinsic(k, pick(g, "umin", "smax", "uadd.sat", "ssub.sat"), 2, "")
	case n == 13 && g.IntN(2) == 0:
		return g.intrinsic(k, pick(g, "ctlz", "cttz", "abs"), 1, ", i1 false")
	case n == 13:
		return g.intrinsic(k, pick(g, "fshl", "fshr"), 3, "")
	case n == 14 && k.lanes == 0 && k.bits&(k.bits-1) == 0 && k.bits <= 64:
		pointer, _ := g.address(16 * g.IntN(4))
		return g.compute(k, "atomicrmw %s ptr %s, %s %s seq_cst", pick(g, "xchg", "add", "sub", "nand", "min", "umax"), pointer, k, g.operand(k))
	}
	return binary(pick(g, "add", "sub", "mul", "and", "or", "xor"), g.operand(k))
}

// call passes many values to a function that compares one with another and returns one of two.
func (g *generator) call(k kind) value {
	extension := func(k kind) string {
		if k.float || k.lanes > 0 {
			return ""
		}
		return pick(g, "", "signext", "zeroext")
	}
	types := []kind{k, k, word, word}
	for range g.IntN(16) {
		types = append(types, pick(g, g.types...))
	}
	var params, args []string
	for _, i := range g.Perm(len(types)) {
		head := fmt.Sprint(types[i], " ", extension(types[i]))
		params = append(params, fmt.Sprint(head, " %p", i))
		args = append(args, head+" "+g.operand(types[i]))
	}
	head := fmt.Sprint(extension(k), " ", k, " ", g.fresh("@f"))
	fmt.Fprintf(&g.rest, "define internal %s(%s) {\n%%c = icmp ult i32 %%p2, %%p3\n%%r = select i1 %%c, %[3]s %%p0, %[3]s %%p1\nret %[3]s %%r\n}\n",
		head, strings.Join(params, ", "), k)
	return g.compute(k, "call %s(%s)", head, strings.Join(args, ", "))
}

func (g *generator) start(block string) {
	g.line("%s:", block)
	g.block = block
}

func (g *generator) statements(count, depth int) {
	for range count {
		switch n := g.IntN(10); {
		case n == 0 && depth > 0:
			g.choice(depth - 1)
		case n == 1 && depth > 0:
			g.loop(depth - 1)
		default:
			g.values = append(g.values, g.expression(pick(g, g.types...)))
		}
	}
}

// choice is a branch, or a switch that is dense enough for a table.
func (g *generator) choice(depth int) {
	k := pick(g, g.types...)
	join := g.fresh("join")
	outer := len(g.values)
	var arms, cases, incoming []string
	for i := range pick(g, 2, 2, 7) {
		arms = append(arms, g.fresh("arm"))
		cases = append(cases, fmt.Sprintf("i32 %d, label %%%s", i, arms[i]))
	}
	if len(arms) == 2 {
		g.line("br i1 %s, label %%%s, label %%%s", g.condition(), arms[0], arms[1])
	} else {
		g.line("switch i32 %s, label %%%s [%s]", g.compute(word, "and i32 %s, 7", g.operand(word)).name, arms[0], strings.Join(cases[1:], " "))
	}
	for _, arm := range arms {
		g.start(arm)
		g.statements(g.IntN(3), depth*2/len(arms))
		incoming = append(incoming, fmt.Sprintf("[%s, %%%s]", g.operand(k), g.block))
		g.line("br label %%%s", join)
		g.values = g.values[:outer]
	}
	g.start(join)
	g.values = append(g.values, g.compute(k, "phi %s %s", k, strings.Join(incoming, ", ")))
}

// loop passes values from phi to phi, so that what is known of one changes only after some trips.
func (g *generator) loop(depth int) {
	k := pick(g, g.types...)
	name := g.fresh("loop")
	first := g.operand(k)
	second := g.operand(k)
	g.line("br label %%%s", name)
	g.line("%[1]s:\n%%%[1]s.i = phi i8 [0, %%%[2]s], [%%%[1]s.next, %%%[1]s.end]", name, g.block)
	a := g.compute(k, "phi %s [%s, %%%s], [%%%[4]s.a, %%%[4]s.end]", k, first, g.block, name)
	b := g.compute(k, "phi %s [%s, %%%s], [%s, %%%s.end]", k, second, g.block, a.name, name)
	g.block = name
	g.values = append(g.values, a, b)
	g.statements(1+g.IntN(4), depth)
	g.line("%%%s.a = bitcast %s %s to %[2]s", name, k, g.operand(k))
	g.line("br label %%%[1]s.end\n%[1]s.end:\n%%%[1]s.next = add i8 %%%[1]s.i, 1\n%%%[1]s.more = icmp ult i8 %%%[1]s.next, 3", name)
	g.line("br i1 %%%[1]s.more, label %%%[1]s, label %%%[1]s.after", name)
	g.start(name + ".after")
}
