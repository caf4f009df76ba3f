package endtoend

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/internal/test/testtool"
)

// runnableCPUs lists the levels that this processor can execute.
func runnableCPUs(t testing.TB) []string {
	info, err := os.ReadFile("/proc/cpuinfo")
	if err != nil || runtime.GOARCH != "amd64" {
		t.Skip("the emitted code runs only on x86-64 Linux")
	}
	cpus := []string{"x86-64"}
	flags := strings.Fields(string(info))
	for _, level := range [][2]string{{"x86-64-v3", "avx2"}, {"x86-64-v4", "avx512vl"}} {
		if slices.Contains(flags, level[1]) {
			cpus = append(cpus, level[0])
		}
	}
	return cpus
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

func toIR(t testing.TB, source string, flags ...string) string {
	ir := filepath.Join(t.TempDir(), stem(source)+".ll")
	testtool.Run(t, testtool.Need(t, "clang"), append(flags, "-ffp-contract=off", "-w", "-S", "-emit-llvm", source, "-o", ir)...)
	return ir
}

func compileFile(t testing.TB, ir string, options driver.Options) []byte {
	source, err := os.ReadFile(ir)
	if err != nil {
		t.Fatal(err)
	}
	assembly, err := driver.Compile(ir, source, options, x86.Backend)
	if err != nil {
		t.Fatal(err)
	}
	return assembly
}

func link(t testing.TB, inputs ...string) string {
	program := filepath.Join(t.TempDir(), "a.out")
	testtool.Run(t, testtool.Need(t, "gcc"), append(inputs, "-w", "-o", program, "-lm", "-pthread")...)
	return program
}

func build(t testing.TB, ir string, options driver.Options, more ...string) string {
	options.Verify = true
	assembly := filepath.Join(t.TempDir(), "a.s")
	if err := os.WriteFile(assembly, compileFile(t, ir, options), 0o666); err != nil {
		t.Fatal(err)
	}
	return link(t, append(more, assembly)...)
}

// Each trap is a self-checking program for a kind of miscompile.
func TestTraps(t *testing.T) {
	traps := testtool.Glob(t, testtool.Path(t, "testdata")+"/traps/*.ll")
	for _, ir := range traps {
		t.Run(stem(ir), func(t *testing.T) {
			t.Parallel()
			cpus := runnableCPUs(t)
			checker := filepath.Join(t.TempDir(), "checker.o")
			testtool.Run(t, testtool.Need(t, "gcc"), "-O1", "-w", "-c", strings.TrimSuffix(ir, "ll")+"c", "-o", checker)
			for _, cpu := range cpus {
				for _, unoptimized := range []bool{false, true} {
					if got := testtool.Run(t, build(t, ir, driver.Options{CPU: cpu, Unoptimized: unoptimized}, checker)); got != "ok\n" {
						t.Errorf("%s, unoptimized %v: %s", cpu, unoptimized, got)
					}
				}
			}
		})
	}
}

// The larger programs take clang too long for every change; the benchmarks compare their output.
func TestProgramsPrintWhatClangsBuildsPrint(t *testing.T) {
	for _, name := range []string{"bignum", "bytecode", "format", "hash", "lanes", "orbits", "samples", "search"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cpus := runnableCPUs(t)
			for _, flags := range [][]string{{"-O0"}, {"-O2", "-march=" + cpus[len(cpus)-1]}} {
				ir := toIR(t, testtool.Path(t, "testdata")+"/programs/"+name+".c", flags...)
				object := filepath.Join(t.TempDir(), "llc.o")
				testtool.Run(t, testtool.Need(t, "llc"), "-O0", "-relocation-model=pic", "-filetype=obj", ir, "-o", object)
				want := testtool.Run(t, link(t, object))
				for _, unoptimized := range []bool{false, true} {
					if diff := cmp.Diff(want, testtool.Run(t, build(t, ir, driver.Options{Unoptimized: unoptimized}))); diff != "" {
						t.Errorf("clang %v, unoptimized %v (-want +got):\n%s", flags, unoptimized, diff)
					}
				}
			}
		})
	}
}

func TestTheReadmesExample(t *testing.T) {
	runnableCPUs(t)
	if got := testtool.Run(t, build(t, testtool.Path(t, "examples/collatz.ll"), driver.Options{})); got != "111 steps\n" {
		t.Errorf("got %q", got)
	}
}

func TestOutputIsTheSameForAnyNumberOfThreads(t *testing.T) {
	ir := toIR(t, testtool.Path(t, "testdata")+"/programs/hash.c", "-O1")
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := compileFile(t, ir, driver.Options{})
	for _, threads := range []int{2, 7} {
		runtime.GOMAXPROCS(threads)
		if diff := cmp.Diff(string(want), string(compileFile(t, ir, driver.Options{}))); diff != "" {
			t.Errorf("%d threads (-one +several):\n%.2000s", threads, diff)
		}
	}
}
