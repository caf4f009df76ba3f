package driver_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/simulator"
)

var simulatedX86 = sync.OnceValues(func() (*simulator.Target, error) { return simulator.Open(x86.Backend, "X86.td") })

func assemblyFor(t *testing.T, cpu, source string) string {
	t.Helper()
	assembly, err := driver.Compile("a.ll", []byte(source), driver.Options{CPU: cpu, Verify: true}, x86.Backend)
	if err != nil {
		t.Fatal(err)
	}
	return string(assembly)
}

// memoryAfter simulates @f on a pointer to some bytes, and returns what has become of them.
func memoryAfter(t *testing.T, options driver.Options, source string, memory []byte) []byte {
	t.Helper()
	target, err := simulatedX86()
	if err != nil {
		t.Fatal(err)
	}
	m, err := target.Load("a.ll", []byte(source), options)
	if err != nil {
		t.Fatal(err)
	}
	address, err := m.Allocate(memory)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := m.Call("f", address); err != nil {
		t.Fatal(err)
	}
	after, err := m.Read(address, len(memory))
	if err != nil {
		t.Fatal(err)
	}
	return after
}

// manyLive returns a function that loads some values, applies a step to each and the next, and then stores them.
// In the step, TYPE is their type, %a and %b are the operands, %t is free and %r is the result.
func manyLive(count int, typ, step string) string {
	var loads, steps, stores strings.Builder
	for i := range count {
		fmt.Fprintf(&loads, "%%p%d = getelementptr TYPE, ptr %%p, i64 %[1]d\n%%a%[1]d = load volatile TYPE, ptr %%p%[1]d\n", i)
		own, next := strconv.Itoa(i), strconv.Itoa((i+1)%count)
		names := strings.NewReplacer("%a", "%a"+own, "%b", "%a"+next, "%t", "%t"+own, "%r", "%r"+own)
		steps.WriteString(names.Replace(step) + "\n")
		fmt.Fprintf(&stores, "store volatile TYPE %%r%d, ptr %%p%[1]d\n", i)
	}
	return strings.ReplaceAll("define void @f(ptr %p) {\n"+loads.String()+steps.String()+stores.String()+"ret void\n}", "TYPE", typ)
}

var upperRegister = regexp.MustCompile(`%[xyz]mm(1[6-9]|[23]\d)`)

func TestOnlyAVX512HasTheUpperRegisters(t *testing.T) {
	const (
		round  = "%r = call TYPE @llvm.floor(TYPE %a)"
		choose = "%t = fcmp olt TYPE %a, %b\n%r = select i1 %t, TYPE %b, TYPE zeroinitializer"
	)
	for _, c := range []struct{ typ, step string }{
		{"float", "%r = fadd TYPE %a, %b"},
		{"double", round},
		{"double", choose},
		{"<4 x i32>", "%r = xor TYPE %a, %b"},
		{"<4 x float>", "%r = fneg TYPE %a"},
		{"<8 x float>", round},
		{"<8 x i32>", "%r = shufflevector TYPE %a, TYPE %b, <8 x i32> <i32 0, i32 9, i32 2, i32 3, i32 12, i32 5, i32 6, i32 15>"},
		{"<4 x i64>", "%r = shufflevector TYPE %a, TYPE %b, <4 x i32> <i32 0, i32 1, i32 4, i32 5>"},
		{"<32 x i16>", "%r = sub TYPE %a, %b"},
	} {
		t.Run(c.typ, func(t *testing.T) {
			source := manyLive(28, c.typ, c.step)
			if text := assemblyFor(t, "x86-64-v4", source); !upperRegister.MatchString(text) || strings.Contains(text, "%rsp") {
				t.Errorf("28 values should stay in registers:\n%s", text)
			}
			// The last has AVX-512, but not all that the description asks for.
			for _, cpu := range []string{"x86-64", "x86-64-v3", "knl"} {
				if text := assemblyFor(t, cpu, source); upperRegister.MatchString(text) {
					t.Errorf("%s has no such register:\n%s", cpu, text)
				}
			}

			// These are no NaNs, whose payloads could differ.
			memory := make([]byte, 40*64)
			for i := range memory {
				memory[i] = byte(0x3c + i*i%7)
			}
			source = manyLive(40, c.typ, c.step)
			want := memoryAfter(t, driver.Options{CPU: "x86-64-v3"}, source, memory)
			for _, unoptimized := range []bool{false, true} {
				got := memoryAfter(t, driver.Options{CPU: "x86-64-v4", Unoptimized: unoptimized, Verify: true}, source, memory)
				if diff := cmp.Diff(want, got); diff != "" {
					t.Errorf("(-v3 +v4):\n%s", diff)
				}
			}
		})
	}
}

func TestConstraintsOfAVX512(t *testing.T) {
	for _, c := range []struct {
		count            int
		typ, step, shown string
		isShown          bool
	}{
		{28, "<8 x i32>", `%r = call TYPE asm "marked $1, $0", "=v,v"(TYPE %a)`, `marked .*mm2\d`, true},
		{28, "<8 x i32>", `%r = call TYPE asm "marked $1, $0", "=x,x"(TYPE %a)`, `marked .*mm(1[6-9]|[23]\d)`, false},
		{28, "<16 x i32>", `%r = call TYPE asm "marked $1, $0", "=x,x"(TYPE %a)`, `marked .*mm(1[6-9]|[23]\d)`, false},
		{2, "float", `%r = call TYPE asm "marked $0", "={xmm31},0"(TYPE %a)`, `marked %xmm31`, true},
		{31, "double", `%r = call TYPE asm sideeffect "", "=v,0,~{zmm20}"(TYPE %a)`, `mm20`, false},
		{8, "<16 x i1>", `%r = call TYPE asm "marked $0", "=k,0"(TYPE %a)`, `marked %k0`, true},
		{8, "<16 x i1>", `%r = call TYPE asm "marked $0", "=^Yk,0"(TYPE %a)`, `marked %k0`, false},
		{7, "<16 x i1>", `%r = call TYPE asm sideeffect "", "=k,0,~{k0}"(TYPE %a)`, `%k0`, false},
	} {
		text := assemblyFor(t, "x86-64-v4", manyLive(c.count, c.typ, c.step))
		if regexp.MustCompile(c.shown).MatchString(text) != c.isShown {
			t.Errorf("%s gives:\n%s", c.step, text)
		}
	}

	// Elsewhere an upper register can be clobbered, but can be no operand.
	text := assemblyFor(t, "x86-64-v3", manyLive(28, "float", `%r = call TYPE asm "marked $0", "=v,0,~{xmm16}"(TYPE %a)`))
	if upperRegister.MatchString(text) {
		t.Errorf("x86-64-v3 has no such register:\n%s", text)
	}
	source := manyLive(1, "float", `%r = call TYPE asm "", "={xmm16},0"(TYPE %a)`)
	_, err := driver.Compile("a.ll", []byte(source), driver.Options{CPU: "x86-64-v3"}, x86.Backend)
	if err == nil || !strings.Contains(err.Error(), "'={xmm16}' is not supported") {
		t.Errorf("got %v", err)
	}
}

// logicTree writes a random tree on %a, %b and %c, in which no operation comes twice with the same table.
type logicTree struct {
	*rand.Rand
	lines  []string
	tables map[byte]bool
}

func (l *logicTree) grow(depth int) (name string, table byte) {
	if depth == 0 {
		input := l.IntN(3)
		return []string{"%a", "%b", "%c"}[input], []byte{0xF0, 0xCC, 0xAA}[input]
	}
	x, ofX := l.grow(depth - 1)
	operation := l.IntN(4)
	y, ofY := "splat (i32 -1)", byte(0xFF)
	if operation != 3 {
		y, ofY = l.grow(l.IntN(depth))
	}
	table = []byte{ofX & ofY, ofX | ofY, ofX ^ ofY, ^ofX}[operation]
	if l.tables[table] {
		return x, ofX
	}
	l.tables[table] = true
	name = "%v" + strconv.Itoa(len(l.lines))
	l.lines = append(l.lines, fmt.Sprintf("%s = %s <8 x i32> %s, %s", name, []string{"and", "or", "xor", "xor"}[operation], x, y))
	return name, table
}

func TestAnyTreeOfLogicOnThreeVectorsIsOneInstruction(t *testing.T) {
	const function = `define void @f(ptr %%p) {
%%q = getelementptr i8, ptr %%p, i64 32
%%r = getelementptr i8, ptr %%p, i64 64
%%a = load <8 x i32>, ptr %%p
%%b = load <8 x i32>, ptr %%q
%%c = load <8 x i32>, ptr %%r
%s
store <8 x i32> %s, ptr %%p
ret void
}`
	logic := regexp.MustCompile(`\bvp(and|or|xor|ternlog)`)
	each := func(b byte) []byte { return bytes.Repeat([]byte{b}, 32) }
	memory := append(append(each(0xF0), each(0xCC)...), each(0xAA)...)
	for seed := range uint64(300) {
		l := logicTree{Rand: rand.New(rand.NewPCG(seed, 0)), tables: map[byte]bool{0: true, 0xFF: true}}
		result, table := l.grow(2 + int(seed%5))
		source := fmt.Sprintf(function, strings.Join(l.lines, "\n"), result)
		if text := assemblyFor(t, "x86-64-v4", source); len(logic.FindAllString(text, -1)) > 1 {
			t.Errorf("%s\ngives:\n%s", source, text)
		}
		if got := memoryAfter(t, driver.Options{CPU: "x86-64-v4"}, source, memory); !bytes.Equal(got[:32], each(table)) {
			t.Errorf("%s\ngives %x, and not %x", source, got[:32], table)
		}
	}
}
