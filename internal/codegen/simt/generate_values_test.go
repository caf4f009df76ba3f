package simt_test

// The generator's expressions, accesses and calls.

import (
	"fmt"
	"strings"
)

func (g *generator) intrinsic(name, t string, args ...string) string {
	suffix := t
	if typeSuffix[t] != "" {
		suffix = typeSuffix[t]
	}
	flag := ""
	if name == "abs" || name == "ctlz" || name == "cttz" {
		flag = ", i1 false"
	}
	return g.value("call %s @llvm.%s.%s(%[1]s %[4]s%[5]s)", t, name, suffix, strings.Join(args, ", "+t+" "), flag)
}

func isFloat(t string) bool { return t == "float" || t == "double" }

func elementOf(t string) string { return strings.TrimSuffix(t[strings.LastIndex(t, " ")+1:], ">") }

func bitsOf(t string) int { return 8 * typeBytes[elementOf(t)] }

func number(t string, n int64) string {
	if t[0] == '<' {
		return fmt.Sprintf("splat (%s)", elementOf(t)+" "+number(elementOf(t), n))
	}
	return fmt.Sprint(n << (64 - bitsOf(t)) >> (64 - bitsOf(t)))
}

func (g *generator) constant(t string) string {
	switch {
	case t == "i1":
		return pick(g, "true", "false")
	case isFloat(t):
		return pick(g, "0.0", "-0.0", "1.0", "-4.0", "0.5", "3.25", "1024.0", "0x7FF0000000000000", "0x36A0000000000000")
	}
	return number(t, pick(g, 0, 1, -1, 2, 7, 64, 65, -17, 255, 0xffff, 0xffffff, 0x3f800000, 1<<31, 1<<32, -1<<32, g.Int64(), g.Int64()>>40))
}

func (g *generator) operand(t string, uniform bool) string {
	var fitting []string
	for i, v := range g.variables {
		if v.typ == t && (v.uniform || !uniform) {
			fitting = append(fitting, g.values[i])
		}
	}
	if len(fitting) == 0 || g.IntN(6) == 0 {
		return g.constant(t)
	}
	return pick(g, fitting...)
}

func (g *generator) convert(x, from, to string) string {
	switch {
	case from == to:
		return x
	case from[0] == '<':
		return g.convert(g.value("extractelement %s %s, i32 %s", from, x, pick(g, "0", "2", g.value("and i32 %s, 1", g.operand("i32", false)))), elementOf(from), to)
	case to[0] == '<':
		return g.value("insertelement %s %s, %s %s, i32 %d", to, g.operand(to, true), elementOf(to), g.convert(x, from, elementOf(to)), g.IntN(3))
	case isFloat(from) && isFloat(to):
		return g.value("%s %s %s to %s", map[string]string{"float": "fptrunc", "double": "fpext"}[to], from, x, to)
	case isFloat(to):
		return g.value("%s %s %s to %s", pick(g, "sitofp", "uitofp"), from, x, to)
	case isFloat(from) && g.IntN(2) == 0:
		through := pick(g, "i32", "i64")
		return g.convert(g.value("call %s @llvm.%s.sat.%[1]s.%[3]s(%s %s)", through, pick(g, "fptosi", "fptoui"), typeSuffix[from], from, x), through, to)
	case isFloat(from):
		bits := fmt.Sprint("i", bitsOf(from))
		return g.convert(g.value("bitcast %s %s to %s", from, g.withoutNaN(x, from), bits), bits, to)
	case to == "i1" || from != "i1" && bitsOf(from) > bitsOf(to):
		return g.value("trunc %s %s to %s", from, x, to)
	}
	return g.value("%s %s %s to %s", pick(g, "zext", "sext"), from, x, to)
}

// withoutNaN hides the bits of a NaN, which are unspecified.
func (g *generator) withoutNaN(x, t string) string {
	if !isFloat(t) {
		return x
	}
	return g.value("select i1 %s, %s 7.0, %[2]s %s", g.value("fcmp uno %s %s, 0.0", t, x), t, x)
}

func (g *generator) expression(t string, uniform bool, depth int) string {
	if depth == 0 {
		return g.operand(t, uniform)
	}
	of := func(t string) string { return g.expression(t, uniform, g.IntN(depth)) }
	switch n := g.IntN(16); {
	case n == 0:
		return g.value("select i1 %s, %s %s, %[2]s %[4]s", g.condition(uniform), t, of(t), of(t))
	case n < 4:
		from := pick(g, valueTypes...)
		return g.convert(of(from), from, t)
	case t == "i1" && n < 7:
		return g.value("%s i1 %s, %s", pick(g, "and", "or", "xor"), of(t), of(t))
	case t == "i1":
		return g.condition(uniform)
	case n < 6:
		return g.load(t, uniform)
	case isFloat(t) && n < 12:
		return g.value("%s %s %s, %s", pick(g, "fadd", "fsub", "fmul", "fdiv"), t, of(t), of(t))
	case isFloat(t) && n == 12:
		return g.value("fadd %s %s, 0.0", t, g.intrinsic(pick(g, "minnum", "maxnum", "minimum"), t, of(t), of(t)))
	case isFloat(t) && n == 13:
		return g.intrinsic("fma", t, of(t), g.value("fneg %s %s", t, of(t)), of(t))
	case isFloat(t):
		return g.intrinsic(pick(g, "sqrt", "fabs", "floor", "ceil", "trunc", "round", "roundeven"), t, of(t))
	case n < 11:
		return g.value("%s %s %s, %s", pick(g, "add", "add", "sub", "mul", "and", "or", "xor"), t, of(t), of(t))
	case n < 13:
		amount := pick(g, number(t, int64(g.IntN(bitsOf(t)))), g.value("and %s %s, %s", t, of(t), number(t, int64(bitsOf(t)-1))))
		return g.value("%s %s %s, %s", pick(g, "shl", "lshr", "ashr"), t, of(t), amount)
	case n == 13:
		return g.intrinsic(pick(g, "smin", "smax", "umin", "umax", "uadd.sat", "ssub.sat"), t, of(t), of(t))
	case n == 14 && g.IntN(3) == 0:
		return g.intrinsic(pick(g, "fshl", "fshr"), t, of(t), of(t), of(t))
	case n == 14:
		return g.intrinsic(pick(g, "ctpop", "ctlz", "cttz", "abs", "bitreverse"), t, of(t))
	}
	// The divisor is neither 0 nor -1.
	divisor := g.value("or %s %s, %s", t, g.value("and %s %s, %s", t, of(t), number(t, -3)), number(t, 1))
	return g.value("%s %s %s, %s", pick(g, "udiv", "urem", "sdiv", "srem"), t, of(t), pick(g, divisor, number(t, 7), number(t, 10)))
}

func (g *generator) condition(uniform bool) string {
	switch t := pick(g, "i32", "i32", "i64", "i8", "float", "double", "i1", "bit", "bit", "bit"); {
	case t == "i1":
		return g.operand(t, uniform)
	case t == "bit":
		return g.value("icmp %s i32 %s, 0", pick(g, "eq", "ne"), g.value("and i32 %s, %d", g.operand("i32", uniform), pick(g, 1, 2, 3, 12, 64)))
	case isFloat(t):
		return g.value("fcmp %s %s %s, %s", pick(g, strings.Fields("oeq one olt ole ogt oge ord uno ueq une ult ule ugt uge")...), t, g.operand(t, uniform), g.operand(t, uniform))
	default:
		return g.value("icmp %s %s %s, %s", pick(g, strings.Fields("eq ne ult ule ugt uge slt sle sgt sge")...), t, g.operand(t, uniform), g.operand(t, uniform))
	}
}

type place struct {
	base, pointer string
	bytes         int
}

var (
	sharedPlaces = []place{{"%in", "ptr addrspace(1)", inputBytes}, {"@table", "ptr addrspace(4)", 64}}
	ownPlaces    = []place{{"%own", "ptr addrspace(1)", slotBytes}, {"%near", "ptr addrspace(3)", slotBytes}, {"%stack", "ptr addrspace(5)", slotBytes}, {"%flat", "ptr", slotBytes}}
)

// addresses returns the operands of accesses to consecutive values of a type.
func (g *generator) addresses(p place, t string, uniform bool, count int) (operands []string) {
	align := min(pick(g, 1, 2, 4, 16, 16, 16), typeBytes[t]*count&-(typeBytes[t]*count))
	base := p.base
	if g.IntN(2) == 0 {
		index := g.value("and i32 %s, %d", g.operand("i32", uniform), (p.bytes/2-1)&-align)
		base = g.value("getelementptr i8, %s %s, i32 %s", p.pointer, base, index)
	}
	start := g.IntN(p.bytes/2-typeBytes[t]*count+1) &^ (align - 1)
	for i := range count {
		both := align | i*typeBytes[t]
		operands = append(operands, fmt.Sprintf("%s %s, align %d", p.pointer, g.value("getelementptr i8, %s %s, i32 %d", p.pointer, base, start+i*typeBytes[t]), both&-both))
	}
	return operands
}

func (g *generator) load(t string, uniform bool) (x string) {
	p := pick(g, sharedPlaces...)
	if !uniform && g.IntN(3) > 0 {
		p = pick(g, ownPlaces...)
	}
	for i, address := range g.addresses(p, t, uniform || g.IntN(3) == 0, pick(g, 1, 1, 2, min(4, 32/typeBytes[t]))) {
		loaded := g.value("load %s%s, %s", pick(g, "", "", "", "", "", "volatile "), t, address)
		if i == 0 {
			x = loaded
		} else if isFloat(t) {
			x = g.value("fsub %s %s, %s", t, x, loaded)
		} else {
			x = g.value("sub %s %s, %s", t, x, loaded)
		}
	}
	return x
}

func (g *generator) store() {
	t := pick(g, valueTypes[2:]...)
	addresses := g.addresses(pick(g, ownPlaces...), t, g.IntN(3) == 0, 1+g.IntN(min(5, 32/typeBytes[t])))
	g.Shuffle(len(addresses), func(i, j int) { addresses[i], addresses[j] = addresses[j], addresses[i] })
	for _, address := range addresses {
		g.line("  store %s %s, %s", t, g.withoutNaN(g.expression(t, false, g.IntN(2)), t), address)
	}
}

func (g *generator) assign(t, x string, uniform bool) {
	for _, i := range g.Perm(len(g.variables)) {
		if v := g.variables[i]; v.typ == t && v.uniform == uniform && !g.frozen[i] {
			g.values[i] = x
			return
		}
	}
}

func (g *generator) atomic() {
	t := pick(g, "i32", "i64")
	order := pick(g, "monotonic", "acquire", "release", "seq_cst")
	if g.IntN(3) == 0 { // the threads share this one, so its result would depend on their order
		g.value("atomicrmw add ptr addrspace(1) %%total, i32 %s %s", g.operand("i32", false), order)
		return
	}
	p := pick(g, ownPlaces[:2]...)
	address := fmt.Sprint(p.pointer, " ", g.value("getelementptr i64, %s %s, i32 %d", p.pointer, p.base, g.IntN(8)))
	if g.IntN(3) == 0 {
		address = "ptr " + g.value("addrspacecast %s to ptr", address)
	}
	if g.IntN(4) == 0 {
		expected := pick(g, g.operand(t, false), g.value("load atomic %s, %s acquire, align 8", t, address))
		both := g.value("cmpxchg %s, %s %s, %[2]s %[4]s %s monotonic", address, t, expected, g.operand(t, false), order)
		g.assign(t, g.value("extractvalue {%s, i1} %s, 0", t, both), false)
		return
	}
	update := pick(g, strings.Fields("xchg add sub and nand or xor min max umin umax uinc_wrap udec_wrap")...)
	g.assign(t, g.value("atomicrmw %s %s, %s %s %s", update, address, t, g.operand(t, false), order), false)
}

func (g *generator) call() {
	h := pick(g, g.helpers...)
	args := ""
	for _, t := range h.params {
		args += fmt.Sprintf(", %s %s", t, g.operand(t, false))
	}
	g.assign(h.result, g.value("call %s %s(ptr addrspace(1) %%in, ptr addrspace(1) %%out, ptr addrspace(1) %%total%s)", h.result, h.name, args), false)
}
