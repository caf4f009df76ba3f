package simt_test

// The generator writes kernels without undefined behaviour or races. They have nested branches, loops and
// switches, with jumps out of any of them. Some variables are computed only from others of their sort
// and from arguments, so that they stay the same in all lanes unless control flow makes them differ.

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

const (
	inputBytes = 256
	// Each thread has slotBytes of local and of private memory, and twice as much output.
	slotBytes = 64
)

var (
	intTypes   = []string{"i32", "i32", "i32", "i64", "i16", "i8"}
	valueTypes = append([]string{"i1", "i1", "float", "double", "<4 x i32>", "<3 x i16>"}, intTypes...)
	typeBytes  = map[string]int{"i1": 1, "i8": 1, "i16": 2, "i32": 4, "i64": 8, "float": 4, "double": 8, "<4 x i32>": 16, "<3 x i16>": 8}
	typeSuffix = map[string]string{"float": "f32", "double": "f64", "<4 x i32>": "v4i32", "<3 x i16>": "v3i16"}
)

type variable struct {
	typ     string
	uniform bool
}

// label is a block with the edges that lead to it so far.
type label struct {
	name   string
	from   []string
	values [][]string
}

type helper struct {
	name   string
	params []string
	result string
}

type generator struct {
	*rand.Rand
	lines     []string
	names     int
	block     string // empty where nothing can be reached
	variables []variable
	values    []string
	frozen    []bool // the variables that the enclosing loops do not change
	exits     []*label
	helpers   []helper
	budget    int
	threads   int // in a work-group
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) line(format string, args ...any) {
	g.lines = append(g.lines, fmt.Sprintf(format, args...))
}

func (g *generator) fresh(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) value(format string, args ...any) string {
	name := g.fresh("%v")
	g.line("  %s = %s", name, fmt.Sprintf(format, args...))
	return name
}

func (g *generator) newLabel() *label { return &label{name: g.fresh("b")} }

// edge notes that the current block leads to a label, and returns its operand.
func (g *generator) edge(l *label) string {
	l.from = append(l.from, g.block)
	l.values = append(l.values, slices.Clone(g.values))
	return "label %" + l.name
}

func (g *generator) jump(l *label) {
	if g.block != "" {
		g.line("  br %s", g.edge(l))
	}
	g.block = ""
}

func (l *label) phi(t string, variable int) string {
	var parts []string
	for i, from := range l.from {
		parts = append(parts, fmt.Sprintf("[%s, %%%s]", l.values[i][variable], from))
	}
	return "phi " + t + " " + strings.Join(parts, ", ")
}

func (g *generator) enter(l *label) {
	g.jump(l)
	if len(l.from) == 0 {
		return
	}
	g.line("%s:", l.name)
	g.block = l.name
	g.values = slices.Clone(l.values[0])
	for i, v := range g.variables {
		if slices.ContainsFunc(l.values, func(values []string) bool { return values[i] != l.values[0][i] }) {
			g.values[i] = g.value("%s", l.phi(v.typ, i))
		}
	}
}

func (g *generator) branch(condition string, a, b *label) {
	if g.IntN(2) == 0 {
		a, b = b, a
	}
	g.line("  br i1 %s, %s, %s", condition, g.edge(a), g.edge(b))
	g.block = ""
}

// within writes statements that may also jump to the labels.
func (g *generator) within(depth int, exits ...*label) {
	outer := g.exits
	g.exits = slices.Concat(outer, exits)
	for n := g.IntN(5); n >= 0 && g.block != ""; n-- {
		g.statement(depth)
	}
	g.exits = outer
}

func (g *generator) statement(depth int) {
	g.budget--
	n := g.IntN(20)
	if depth == 0 || g.budget < 0 {
		n = g.IntN(12)
	}
	switch {
	case n < 7:
		v := pick(g, g.variables...)
		g.assign(v.typ, g.expression(v.typ, v.uniform, 1+g.IntN(3)), v.uniform)
	case n == 7 && len(g.helpers) > 0:
		g.call()
	case n == 8 && g.IntN(2) == 0:
		g.atomic()
	case n < 10:
		g.store()
	case n == 10 && g.IntN(4) == 0:
		g.jump(pick(g, g.exits[len(g.exits)/2:]...))
	case n < 12:
		next := g.newLabel()
		g.branch(g.condition(g.IntN(3) == 0), g.exits[max(g.IntN(len(g.exits)), g.IntN(len(g.exits)))], next)
		g.enter(next)
	case n < 17:
		g.choice(depth, n == 16)
	default:
		g.loop(depth)
	}
}

// choice writes a branch or a switch. An arm may jump into a later one.
func (g *generator) choice(depth int, isSwitch bool) {
	arms := []*label{g.newLabel(), g.newLabel()}
	uniform := g.IntN(5) < 2
	if isSwitch {
		arms = append(arms, g.newLabel(), g.newLabel())
		x := g.value("and i32 %s, 7", g.operand("i32", uniform))
		g.line("  switch i32 %s, %s [i32 0, %s i32 2, %s i32 5, %s]", x, g.edge(arms[0]), g.edge(arms[1]), g.edge(arms[2]), g.edge(arms[3]))
		g.block = ""
	} else {
		g.branch(g.condition(uniform), arms[0], arms[1])
	}
	if g.IntN(2) == 0 {
		arms = append(arms, g.newLabel())
	}
	end := arms[len(arms)-1]
	for i, arm := range arms[:len(arms)-1] {
		g.enter(arm)
		g.within(depth-1, arms[i+1:]...)
		g.jump(end)
	}
	g.enter(end)
}

// loop writes one that tests its count at the start or at the end. Variable 0 is the count, which each loop keeps for itself.
func (g *generator) loop(depth int) {
	header := g.newLabel()
	latch := g.newLabel()
	exit := g.newLabel()
	body := g.newLabel()
	rounds := g.value("and i32 %s, 3", g.operand("i32", g.IntN(2) == 0))
	outerFrozen := g.frozen
	g.frozen = slices.Clone(g.frozen)
	g.values[0] = "0"
	g.jump(header)
	g.line("%s:", header.name)
	g.block = header.name
	phis := map[int]int{}
	for i := range g.variables {
		g.frozen[i] = g.frozen[i] || g.IntN(3) == 0
		if i == 0 || !g.frozen[i] {
			phis[i] = len(g.lines)
			g.values[i] = g.value("")
		}
	}
	count := g.values[0]
	next := g.value("add i32 %s, 1", count)
	testsFirst := g.IntN(2) == 0
	goOn := func(to *label) {
		g.line("  br i1 %s, %s, %s", g.value("icmp ule i32 %s, %s", next, rounds), g.edge(to), g.edge(exit))
		g.block = ""
	}
	if testsFirst {
		goOn(body)
		g.enter(body)
		latch = header
	}
	g.within(depth-1, exit, latch, exit)
	if testsFirst {
		g.jump(header)
	} else {
		g.enter(latch)
		if g.block != "" {
			goOn(header)
		}
	}
	for _, values := range header.values[1:] {
		values[0] = next
	}
	for i, at := range phis {
		g.lines[at] += header.phi(g.variables[i].typ, i)
	}
	g.frozen = outerFrozen
	g.enter(exit)
}

// body writes a function whose parameters beyond the three pointers are %p0 and so on.
func (g *generator) body(params []string, result string) {
	g.block = "entry"
	g.variables = []variable{{"i32", true}}
	g.values = []string{"0"}
	g.budget = 6 + g.IntN(30)
	g.line(`entry:
  %%stack = alloca [64 x i8], align 16, addrspace(5)
  %%lane = call i32 @llvm.amdgcn.workitem.id.x()
  %%group = call i32 @llvm.amdgcn.workgroup.id.x()
  %%first = mul i32 %%group, %d
  %%id = add i32 %%first, %%lane
  %%own = getelementptr [2 x [64 x i8]], ptr addrspace(1) %%out, i32 %%id
  %%near = getelementptr [64 x i8], ptr addrspace(3) @shared, i32 %%lane`, g.threads)
	g.line("  call void @llvm.memcpy.p5.p1.i32(ptr addrspace(5) align 16 %%stack, ptr addrspace(1) align 16 %%own, i32 64, i1 false)")
	if result == "void" {
		g.line("  call void @llvm.memcpy.p3.p1.i32(ptr addrspace(3) align 16 %%near, ptr addrspace(1) align 16 %%own, i32 64, i1 false)")
	}
	cast := func() string {
		p := pick(g, ownPlaces[:3]...)
		return g.value("addrspacecast %s %s to ptr", p.pointer, p.base)
	}
	g.line("  %%flat = select i1 %s, ptr %s, ptr %s", g.value("trunc i32 %%lane to i1"), cast(), cast())
	for i, t := range params {
		g.variables = append(g.variables, variable{t, result == "void" && i%2 == 0})
		g.values = append(g.values, fmt.Sprintf("%%p%d", i))
	}
	noise := g.value("lshr i32 %s, 7", g.value("mul i32 %%id, -1640531535"))
	g.variables = append(g.variables, variable{"i32", false}, variable{"i32", true})
	g.values = append(g.values, noise, "%group")
	// One function in eight has more values than registers.
	for range pick(g, 3, 4, 6, 8, 10, 12, 20, 130) {
		v := variable{pick(g, valueTypes...), g.IntN(2) == 0}
		from := pick(g, "i32", "i64")
		x := g.load(from, v.uniform)
		g.values = append(g.values, g.convert(x, from, v.typ))
		g.variables = append(g.variables, v)
	}
	g.frozen = make([]bool, len(g.variables))
	g.frozen[0] = true

	early := g.newLabel()
	for g.exits = []*label{early}; g.budget > 0 && g.block != ""; {
		end := g.newLabel()
		g.within(4, end, end)
		g.enter(end)
		if result == "void" && g.block != "" && g.IntN(4) == 0 {
			g.line("  call void @llvm.amdgcn.s.barrier()")
			other := g.value("getelementptr [64 x i8], ptr addrspace(3) @shared, i32 %s", g.value("sub i32 %d, %%lane", g.threads-1))
			g.assign("i32", g.value("load i32, ptr addrspace(3) %s", other), false)
			g.line("  call void @llvm.amdgcn.s.barrier()")
		}
	}
	g.leave(result)
	g.enter(early)
	g.leave(result)
	g.line("}")
}

// leave folds all variables into one number, which it adds to the thread's output.
func (g *generator) leave(result string) {
	if g.block == "" {
		return
	}
	address := g.value("getelementptr i8, ptr addrspace(1) %%own, i32 %d", slotBytes)
	sum := g.value("load i32, ptr addrspace(1) %s", address)
	for i, v := range g.variables {
		x, t := g.values[i], v.typ
		if t[0] == '<' {
			x = g.value("call %s @llvm.vector.reduce.add.%s(%s %s)", elementOf(t), typeSuffix[t], t, x)
			t = elementOf(t)
		} else if isFloat(t) {
			x = g.value("bitcast %s %s to i%d", t, g.withoutNaN(x, t), bitsOf(t))
			t = fmt.Sprint("i", bitsOf(t))
		}
		if t == "i64" {
			x = g.value("add i64 %s, %s", x, g.value("lshr i64 %s, 32", x))
		}
		sum = g.value("add i32 %s, %s", g.value("mul i32 %s, 33", sum), g.convert(x, t, "i32"))
	}
	for _, p := range ownPlaces[1:3] {
		sum = g.value("xor i32 %s, %s", sum, g.value("call i32 @llvm.vector.reduce.add.v16i32(<16 x i32> %s)", g.value("load <16 x i32>, %s %s, align 16", p.pointer, p.base)))
	}
	g.line("  store i32 %s, ptr addrspace(1) %s", sum, address)
	if result == "void" {
		g.line("  ret void")
	} else {
		g.line("  ret %s %s", result, g.operand(result, false))
	}
	g.block = ""
}

func (g *generator) function(head string, count int, result, attributes string) (params []string) {
	list := ""
	for i := range count {
		params = append(params, pick(g, valueTypes...))
		list += fmt.Sprintf(", %s %%p%d", params[i], i)
	}
	g.line("define %s(ptr addrspace(1) %%in, ptr addrspace(1) %%out, ptr addrspace(1) %%total%s) %s {", head, list, attributes)
	g.body(params, result)
	return params
}

func randomBytes(random *rand.Rand, n int) []byte {
	bytes := make([]byte, n)
	for i := range bytes {
		bytes[i] = byte(random.Uint32())
	}
	return bytes
}

// generate returns a module with the kernel "main", and a launch of it.
func generate(seed uint64) (string, run) {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 5))}
	g.threads = pick(g, 70, 24, 16, 11)
	g.line("@shared = internal addrspace(3) global [%d x [64 x i8]] undef, align 16", g.threads)
	g.line(`@table = internal addrspace(4) constant [64 x i8] c"%s", align 16`, strings.Repeat(fmt.Sprintf("%x", g.Uint64()|1<<63), 4))
	for range pick(g, 0, 0, 0, 0, 0, 1, 1, 2) {
		h := helper{name: g.fresh("@f"), result: pick(g, valueTypes...)}
		h.params = g.function(pick(g, "internal ", "")+h.result+" "+h.name, pick(g, 0, 2, 5, 30), h.result, "")
		g.helpers = append(g.helpers, h)
	}
	r := run{kernel: "main", groups: [3]int{pick(g, 1, 1, 1, 2)}, size: [3]int{g.threads}}
	r.params = [][]byte{randomBytes(g.Rand, inputBytes), randomBytes(g.Rand, 2*slotBytes*g.threads*r.groups[0]), make([]byte, 4)}
	for _, t := range g.function("amdgpu_kernel void @main", g.IntN(8), "void", pick(g, "", `"amdgpu-flat-work-group-size"="1,128"`)) {
		bytes := randomBytes(g.Rand, typeBytes[t])
		if t == "i1" {
			bytes[0] &= 1
		}
		r.params = append(r.params, bytes)
	}
	return strings.Join(g.lines, "\n") + "\n", r
}
