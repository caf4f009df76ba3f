package combiner_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/internal/core/rewrite"
	"github.com/tdgen/tdgen/internal/exec/interp"
	"github.com/tdgen/tdgen/internal/test/testtool"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

var (
	functions = flag.Int("functions", 300, "how many random functions each test tries")
	firstSeed = flag.Int("seed", 0, "the seed of the first random function")
)

// input is what a random function is run on.
type input struct {
	arena   []byte
	bAt     int
	numbers [2]uint64
	poison  []int // offsets into the arena
}

func newInput(seed int) input {
	r := rand.New(rand.NewPCG(uint64(seed), 5))
	in := input{arena: make([]byte, arenaBytes), numbers: [2]uint64{r.Uint64N(4), r.Uint64()}}
	for i := range outAt {
		in.arena[i] = byte(r.Uint32())
	}
	in.bAt = []int{0, r.IntN(16), 4 * r.IntN(16), bufferBytes}[r.IntN(4)]
	for range 10 {
		in.poison = append(in.poison, cAt+r.IntN(reach))
	}
	return in
}

// interpret returns the arena after a run of the bench's function.
func (b *bench) interpret(in input) ([]interp.Byte, error) {
	arena := interp.Defined(in.arena)
	for _, at := range in.poison {
		arena[at].State = prim.Poison
	}
	run := interp.Interpreter{Noise: 0xa5c3_96e1_5a3c_691e}
	run.Memory.Frozen = b.Phase == rewrite.AfterLegalizing
	base := run.Memory.Allocate(arena, 64)
	var args []interp.Lanes
	for _, bits := range append([]uint64{base, base + uint64(in.bAt), base + cAt, base + outAt}, in.numbers[:]...) {
		args = append(args, interp.Lanes{prim.FromBits(prim.I64, bits)})
	}
	run.Incoming = func(r target.Reg, _ prim.Type) interp.Lanes {
		return args[slices.Index(b.Machine.Conventions[0].Arguments[0].Regs, r)]
	}
	_, err := run.Run(b.Graph, args...)
	return arena, err
}

// refines reports whether got is one of the things that want allows.
func refines(got, want prim.State, equal bool) bool {
	return want == prim.Poison || got <= want && (want == prim.Undef || equal)
}

func compareArenas(got, want []interp.Byte) error {
	for i := range want {
		if !refines(got[i].State, want[i].State, got[i].Bits == want[i].Bits) {
			return fmt.Errorf("byte %d of the arena is %+v, want %+v", i, got[i], want[i])
		}
	}
	return nil
}

// expect reads a random function, and returns the arena that it leaves.
func (b *bench) expect(t *testing.T, seed int) []interp.Byte {
	t.Helper()
	b.read(t, randomModule(seed, 1))
	want, err := b.interpret(newInput(seed))
	if err != nil {
		t.Fatalf("seed %d is not well defined: %v\n%s", seed, err, b.Graph)
	}
	return want
}

func TestRandomFunctionsKeepTheirMeaning(t *testing.T) {
	const floats = 1
	for name, b := range map[string]*bench{
		"x86-64":     x86Bench(t, "x86-64"),
		"x86-64-v3":  x86Bench(t, "x86-64-v3"),
		"x86-64-v4":  x86Bench(t, "x86-64-v4"),
		"small":      smallBench(t, floats),
		"big-endian": smallBench(t, floats, "BigEndian = false;", "BigEndian = true; let Misaligned = true;"),
	} {
		t.Run(name, func(t *testing.T) {
			for seed := *firstSeed; seed < *firstSeed+*functions; seed++ {
				b.checkSeed(t, seed)
			}
		})
	}
}

func (b *bench) checkSeed(t *testing.T, seed int) {
	defer func() {
		if t.Failed() {
			t.Logf("seed %d:\n%s", seed, randomModule(seed, 1))
		}
	}()
	want := b.expect(t, seed)
	step := func(name string, pass func(testing.TB)) {
		before := b.Graph.String()
		pass(t)
		got, err := b.interpret(newInput(seed))
		if err == nil {
			err = compareArenas(got, want)
		}
		if err != nil {
			t.Fatalf("after %s: %v\nbefore:\n%s\nafter:\n%s", name, err, before, b.Graph)
		}
	}
	step("combining", b.combine)
	step("legalizing", b.legalize)
	step("combining again", b.combine)
	if node := b.illegal(); node != "" {
		t.Fatalf("%s is not legal in\n%s", node, b.Graph)
	}
}

// harness runs each function on an arena that it reads from a file, and prints the arena.
const harness = `#include <stdint.h>
#include <stdio.h>
typedef void function(char *, char *, char *, char *, uint64_t, uint64_t);
function %[1]s;
static function *const functions[] = {%[1]s};
static const uint64_t inputs[][3] = {%[2]s};
static _Alignas(64) char arena[%[3]d];
int main(int argc, char **argv) {
  FILE *arenas = fopen(argv[1], "rb");
  for (int i = 0; fread(arena, sizeof arena, 1, arenas) == 1; i++) {
    const uint64_t *in = inputs[i];
    functions[i](arena, arena + in[0], arena + %[4]d, arena + %[5]d, in[1], in[2]);
    fwrite(arena, sizeof arena, 1, stdout);
  }
}
`

func TestRandomFunctionsOnTheProcessor(t *testing.T) {
	const batch = 500
	gcc, b := testtool.Need(t, "gcc"), x86Bench(t, "x86-64")
	cpus := hostLevels(t, gcc)
	for first, end := *firstSeed, *firstSeed+*functions; first < end && !t.Failed(); first += batch {
		count, dir := min(batch, end-first), t.TempDir()
		write := func(name string, content []byte) string {
			if err := os.WriteFile(filepath.Join(dir, name), content, 0o666); err != nil {
				t.Fatal(err)
			}
			return filepath.Join(dir, name)
		}
		var names, inputs []string
		var arenas []byte
		var want [][]interp.Byte
		for seed := first; seed < first+count; seed++ {
			in := newInput(seed)
			names = append(names, fmt.Sprint("f", seed))
			inputs = append(inputs, fmt.Sprintf("{%d, %d, %du}", in.bAt, in.numbers[0], in.numbers[1]))
			arenas = append(arenas, in.arena...)
			want = append(want, b.expect(t, seed))
		}
		main := write("main.c", fmt.Appendf(nil, harness, strings.Join(names, ", "), strings.Join(inputs, ", "), arenaBytes, cAt, outAt))
		source := []byte(randomModule(first, count))
		program := filepath.Join(dir, "program")
		for _, cpu := range cpus {
			assembly, err := driver.Compile("random.ll", source, driver.Options{CPU: cpu, Verify: true, Warnings: failer{t}}, x86.Backend)
			if err != nil {
				t.Fatalf("%s, seeds from %d: %v", cpu, first, err)
			}
			testtool.Run(t, gcc, "-o", program, main, write("random.s", assembly))
			output := []byte(testtool.Run(t, program, write("arenas", arenas)))
			if len(output) != len(arenas) {
				t.Fatalf("%s, seeds from %d: the program wrote %d bytes, want %d", cpu, first, len(output), len(arenas))
			}
			for i := range count {
				if err := compareArenas(interp.Defined(output[i*arenaBytes:][:arenaBytes]), want[i]); err != nil {
					t.Errorf("%s, seed %d: %v\n%s", cpu, first+i, err, randomModule(first+i, 1))
					break
				}
			}
		}
		if err := os.RemoveAll(dir); err != nil {
			t.Fatal(err)
		}
	}
}

// hostLevels returns the levels of x86-64 that this processor runs.
func hostLevels(t *testing.T, gcc string) []string {
	macros := testtool.Run(t, gcc, "-march=native", "-dM", "-E", "-x", "c", os.DevNull)
	var levels []string
	for _, level := range [][2]string{{"x86-64", "__x86_64__"}, {"x86-64-v3", "__AVX2__"}, {"x86-64-v4", "__AVX512VL__"}} {
		if strings.Contains(macros, level[1]) {
			levels = append(levels, level[0])
		}
	}
	if levels == nil {
		t.Skip("the processor is no x86-64")
	}
	return levels
}

// failer fails the test with what is written to it.
type failer struct{ t *testing.T }

func (f failer) Write(text []byte) (int, error) {
	if len(text) > 0 {
		f.t.Errorf("%s", text)
	}
	return len(text), nil
}
