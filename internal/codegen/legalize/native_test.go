package legalize_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/internal/core/machine"
	"github.com/tdgen/tdgen/internal/test/testtool"
	"github.com/tdgen/tdgen/runtime/prim"
)

// harness reads a function's number and the slots, calls the function and writes the slots, until its input ends.
const harness = `#include <stdio.h>
extern void (*const functions[])(char *);
int main(int argc, char **argv) {
	static _Alignas(16) char slots[512];
	FILE *in = fopen(argv[1], "rb");
	unsigned short n;
	while (fread(&n, sizeof n, 1, in) && fread(slots, sizeof slots, 1, in)) {
		functions[n](slots);
		fwrite(slots, sizeof slots, 1, stdout);
	}
}
`

// TestOnTheProcessor runs the cases as tdc compiles them, and compares with the interpreter.
func TestOnTheProcessor(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the programs run on x86-64 Linux only")
	}
	t.Parallel()
	gcc, dir := testtool.Need(t, "gcc"), t.TempDir()
	write := func(name string, content []byte) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, content, 0o666); err != nil {
			t.Fatal(err)
		}
		return path
	}

	type run struct {
		*testCase
		input, want []byte
		open        []int // bytes that the interpreter leaves undefined
	}
	var runs []run
	var module, inputs []byte
	var names []string
	random := rand.New(rand.NewPCG(*seed, 3))
	reference := newContext(machine.New(x86.Backend.Description, 0), false)
	for i, c := range allCases(*seed+3, *allWidths) {
		names = append(names, fmt.Sprint("ptr @f", i))
		module = append(module, c.function(fmt.Sprint("f", i))...)
		read(t, reference, c.function("f"))
		for _, input := range c.inputs(random, 12, false) {
			memory, err := execute(reference, input, false)
			if err != nil {
				t.Fatalf("%v: %v", &c, err)
			}
			r := run{testCase: &c, input: input}
			for j, b := range memory {
				r.want = append(r.want, b.Bits)
				if b.State != prim.Defined {
					r.open = append(r.open, j)
				}
			}
			runs = append(runs, r)
			inputs = append(append(inputs, byte(i), byte(i>>8)), input...)
		}
	}
	module = fmt.Appendf(module, "@functions = constant [%d x ptr] [%s]\n", len(names), strings.Join(names, ", "))

	variants := []driver.Options{{}, {Unoptimized: true}}
	if cpu, _ := os.ReadFile("/proc/cpuinfo"); strings.Contains(string(cpu), " avx2") && strings.Contains(string(cpu), " bmi2") {
		variants = append(variants, driver.Options{CPU: "x86-64-v3"})
	}
	for _, options := range variants {
		options.Verify = true
		assembly, err := driver.Compile("cases.ll", module, options, x86.Backend)
		if err != nil {
			t.Fatalf("%+v: %v", options, err)
		}
		program := filepath.Join(dir, "cases")
		testtool.Run(t, gcc, write("cases.s", assembly), write("harness.c", []byte(harness)), "-o", program, "-lm", "-latomic")
		output := []byte(testtool.Run(t, program, write("inputs", inputs)))
		failures := map[*testCase]bool{}
		for i, r := range runs {
			got := output[i*len(r.want):][:len(r.want)]
			for _, j := range r.open {
				got[j] = r.want[j]
			}
			if string(got) != string(r.want) && !failures[r.testCase] && len(failures) < 5 {
				failures[r.testCase] = true
				t.Errorf("%v, %+v:\n%swith %x (-want +got):\n%s", r.testCase, options, r.body, r.input, cmp.Diff(r.want, got))
			}
		}
	}
}
