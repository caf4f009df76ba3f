package endtoend

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/aarch64"
	"github.com/tdgen/tdgen/gen/riscv"
	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/internal/test/testtool"
)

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
	assembly, err := driver.Compile(ir, source, options, x86.Backend, riscv.Backend, aarch64.Backend)
	if err != nil {
		t.Fatal(err)
	}
	return assembly
}

// eachLevel runs a subtest with optimization and one without. Each gets the file of assembly that tdc makes of IR.
func eachLevel(t *testing.T, p testtool.Processor, ir string, check func(t *testing.T, assembly string)) {
	for _, level := range []string{"-O2", "-O0"} {
		t.Run("tdc"+level, func(t *testing.T) {
			options := driver.Options{Triple: p.Triple, Unoptimized: level == "-O0", Verify: true}
			if p.IsX86() {
				options.CPU = p.Name
			}
			assembly := filepath.Join(t.TempDir(), "a.s")
			if err := os.WriteFile(assembly, compileFile(t, ir, options), 0o666); err != nil {
				t.Fatal(err)
			}
			check(t, assembly)
		})
	}
}

func checkOutput(t *testing.T, want, got string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// Each trap is a self-checking program for a kind of miscompile.
func TestTraps(t *testing.T) {
	for _, ir := range testtool.Glob(t, testtool.Path(t, "testdata/traps/*.ll")) {
		t.Run(stem(ir), func(t *testing.T) {
			t.Parallel()
			testtool.NeedFeatures(t)
			checker := filepath.Join(t.TempDir(), "checker.o")
			testtool.Run(t, testtool.Need(t, "gcc"), "-O1", "-w", "-c", strings.TrimSuffix(ir, "ll")+"c", "-o", checker)
			for _, p := range testtool.X86Levels {
				t.Run(p.Name, func(t *testing.T) {
					eachLevel(t, p, ir, func(t *testing.T, assembly string) {
						checkOutput(t, "ok\n", p.Execute(t, checker, assembly))
					})
				})
			}
			t.Run("aarch64", func(t *testing.T) {
				p := testtool.AArch64
				if text, _ := os.ReadFile(ir); strings.Contains(string(text), "; NOT ON: "+p.Name) {
					t.Skip("it is not for this processor")
				}
				eachLevel(t, p, ir, func(t *testing.T, assembly string) {
					checkOutput(t, "ok\n", p.Execute(t, "-O1", strings.TrimSuffix(ir, "ll")+"c", assembly))
				})
			})
		})
	}
}

// The larger programs take clang too long for every change; the benchmarks compare their output.
func TestProgramsPrintWhatClangsBuildsPrint(t *testing.T) {
	for _, name := range []string{"bignum", "bytecode", "choices", "ciphers", "colours", "digests", "format", "hash", "lanes", "motion", "orbits", "pressure", "samples", "search"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			source := testtool.Path(t, "testdata/programs/"+name+".c")
			// A program prints the same on every processor.
			object := filepath.Join(t.TempDir(), "clang.o")
			testtool.X86.Clang(t, "-ffp-contract=off", "-c", source, "-o", object)
			want := testtool.X86.Execute(t, object)
			for _, p := range testtool.Processors {
				checkProgram(t, p, source, "-O2", want)
			}
			// Unoptimized IR has no vectors, so it would show nothing new of the later x86 levels.
			checkProgram(t, testtool.X86, source, "-O0", want)
			for _, p := range testtool.Emulated {
				checkProgram(t, p, source, "-O0", want)
			}
		})
	}
}

func checkProgram(t *testing.T, p testtool.Processor, source, level, want string) {
	t.Run(p.Name+"/clang"+level, func(t *testing.T) {
		ir := filepath.Join(t.TempDir(), "a.ll")
		p.Clang(t, level, "-ffp-contract=off", "-S", "-emit-llvm", source, "-o", ir)
		eachLevel(t, p, ir, func(t *testing.T, assembly string) {
			checkOutput(t, want, p.Execute(t, assembly))
		})
	})
}

// The other tests use the emulator only where the host lacks AVX-512. This one does on every machine.
func TestAVX512OnTheEmulator(t *testing.T) {
	t.Parallel()
	trap := testtool.Path(t, "testdata/traps/masked_load_order")
	eachLevel(t, testtool.X86V4, trap+".ll", func(t *testing.T, assembly string) {
		if text, err := os.ReadFile(assembly); err != nil || !strings.Contains(string(text), "%k") {
			t.Fatalf("the program uses no mask register, so it shows nothing of AVX-512 (%v)", err)
		}
		checkOutput(t, "ok\n", testtool.Bochs(t, trap+".c", assembly))
	})
}

func TestTheReadmesExample(t *testing.T) {
	eachLevel(t, testtool.X86, testtool.Path(t, "examples/collatz.ll"), func(t *testing.T, assembly string) {
		checkOutput(t, "111 steps\n", testtool.X86.Execute(t, assembly))
	})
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
