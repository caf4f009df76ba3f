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
	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/internal/test/testtool"
)

// runner prints what each function writes, as interpret does. The input ends where the mapped memory does.
const runner = `
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
extern void (*const table[])(void *, void *);
int main(int argc, char **argv) {
  if (!__builtin_cpu_supports(FEATURE)) return 0;
  static _Alignas(64) unsigned char out[OUT];
  char *in = mmap(0, IN + 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (fread(in, 1, IN, fopen(argv[1], "r")) != IN || mprotect(in + IN, 4096, PROT_NONE)) return 1;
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
			source := randomModule(first, *functions) + fmt.Sprintf("@table = constant [%d x ptr] [", *functions+1)
			for n := range *functions {
				source += fmt.Sprintf("ptr @f%d, ", first+n)
			}
			assembly, err := driver.Compile("random.ll", []byte(source+"ptr null]\n"),
				driver.Options{CPU: c.cpu, Unoptimized: c.unoptimized, Verify: true}, x86.Backend)
			if err != nil {
				t.Fatal(err)
			}
			dir := t.TempDir()
			write := func(name string, content []byte) string {
				if err := os.WriteFile(filepath.Join(dir, name), content, 0o644); err != nil {
					t.Fatal(err)
				}
				return filepath.Join(dir, name)
			}
			program := filepath.Join(dir, "run")
			testtool.Run(t, gcc, "-O1", "-o", program, write("run.c", []byte(runner)), write("random.s", assembly), "-lm",
				fmt.Sprintf("-DFEATURE=%q", c.feature), fmt.Sprint("-DIN=", inBytes), fmt.Sprint("-DOUT=", outBytes), fmt.Sprint("-DUNTOUCHED=", untouched))
			printed := testtool.Run(t, program, write("input", input))
			if printed == "" {
				t.Skipf("it assembles, but this processor lacks %s", c.feature)
			}
			lines := strings.Split(printed, "\n")
			s := processor(t, c.cpu)
			for n := range *functions {
				function := randomModule(first+n, 1)
				want, err := interpret(read(t, s, function))
				if diff := cmp.Diff(want, lines[n]); err != nil || diff != "" {
					t.Fatalf("the processor disagrees with the interpreter: %v\n%s\n%s", err, diff, function)
				}
			}
		})
	}
}
