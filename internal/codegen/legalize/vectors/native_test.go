package vectors_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/aarch64"
	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/internal/test/testtool"
)

// runner prints what each function writes, as interpret does. The input ends where the mapped memory does.
const runner = `
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
extern void (*const table[])(void *, void *);
int main(void) {
#ifdef FEATURE
  if (!__builtin_cpu_supports(FEATURE)) return 0;
#endif
  static _Alignas(64) unsigned char out[OUT];
  char *in = mmap(0, IN + 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (fread(in, 1, IN, fopen(INPUT, "r")) != IN || mprotect(in + IN, 4096, PROT_NONE)) return 1;
  for (int f = 0; table[f]; f++) {
    memset(out, UNTOUCHED, OUT);
    table[f](in, out);
    for (int i = 0; i < OUT; i++)
      if (out[i] != UNTOUCHED) printf(" %d=%x", i, out[i]);
    puts(""), fflush(stdout);
  }
}
`

// Code for a processor that this one does not cover is only assembled and linked.
func TestRandomFunctionsOnTheProcessor(t *testing.T) {
	if runtime.GOARCH != "amd64" || runtime.GOOS != "linux" {
		t.Skip("the code is for x86-64 Linux")
	}
	gcc := testtool.Need(t, "gcc")
	for i, c := range []struct {
		cpu, feature string
		unoptimized  bool
	}{
		{"x86-64", "sse2", false}, {"x86-64", "sse2", true}, {"core2", "ssse3", false}, {"x86-64-v2", "sse4.2", false},
		{"sandybridge", "avx", false}, {"x86-64-v3", "x86-64-v3", false}, {"x86-64-v3", "x86-64-v3", true}, {"x86-64-v4", "x86-64-v4", false},
	} {
		t.Run(fmt.Sprint(c.cpu, " unoptimized=", c.unoptimized), func(t *testing.T) {
			t.Parallel()
			first := *firstSeed + 1<<20 + uint64(i)**functions
			dir := t.TempDir()
			program := filepath.Join(dir, "run")
			options := driver.Options{CPU: c.cpu, Unoptimized: c.unoptimized}
			testtool.Run(t, gcc, append(writeProgram(t, dir, first, options), "-o", program, fmt.Sprintf("-DFEATURE=%q", c.feature))...)
			printed := testtool.Run(t, program)
			if printed == "" {
				t.Skipf("it assembles, but this processor lacks %s", c.feature)
			}
			agreesWithInterpreter(t, processor(t, c.cpu), first, printed)
		})
	}
}

func TestRandomFunctionsOnAArch64(t *testing.T) {
	for i, unoptimized := range []bool{false, true} {
		t.Run(fmt.Sprint("unoptimized=", unoptimized), func(t *testing.T) {
			t.Parallel()
			p := testtool.AArch64
			first := *firstSeed + 1<<21 + uint64(i)**functions
			printed := p.Execute(t, writeProgram(t, t.TempDir(), first, driver.Options{Triple: p.Triple, Unoptimized: unoptimized})...)
			agreesWithInterpreter(t, processorOf(t, aarch64.Backend, "generic"), first, printed)
		})
	}
}

// writeProgram compiles the random functions from the first on, and returns the arguments with which a C compiler builds their runner.
func writeProgram(t *testing.T, dir string, first uint64, options driver.Options) []string {
	source := randomModule(first, *functions) + fmt.Sprintf("@table = constant [%d x ptr] [", *functions+1)
	for n := range *functions {
		source += fmt.Sprintf("ptr @f%d, ", first+n)
	}
	options.Verify = true
	assembly, err := driver.Compile("random.ll", []byte(source+"ptr null]\n"), options, x86.Backend, aarch64.Backend)
	if err != nil {
		t.Fatal(err)
	}
	write := func(name string, content []byte) string {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o644); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(dir, name)
	}
	return []string{"-O1", write("run.c", []byte(runner)), write("random.s", assembly), "-lm", fmt.Sprintf("-DINPUT=%q", write("input", input)),
		fmt.Sprint("-DIN=", inBytes), fmt.Sprint("-DOUT=", outBytes), fmt.Sprint("-DUNTOUCHED=", untouched)}
}

func agreesWithInterpreter(t *testing.T, s subject, first uint64, printed string) {
	lines := strings.Split(printed, "\n")
	for n := range *functions {
		function := randomModule(first+n, 1)
		want, err := interpret(read(t, s, function))
		if diff := cmp.Diff(want, lines[n]); err != nil || diff != "" {
			t.Fatalf("the processor disagrees with the interpreter: %v\n%s\n%s", err, diff, function)
		}
	}
}
