package abitest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/riscv"
	"github.com/tdgen/tdgen/internal/test/testtool"
)

// emulated is a folder in which programs for RISC-V are built and run.
type emulated struct{ workshop }

func newEmulated(t *testing.T) emulated {
	t.Parallel()
	return emulated{newWorkshop(t, testtool.RISCV64)}
}

func (e emulated) clang(args ...string) string { return e.processor.Clang(e, args...) }

func (e emulated) compile(name, ir string, options driver.Options) string {
	options.Verify = true
	assembly, err := driver.Compile(name+".ll", []byte(ir), options, riscv.Backend)
	if err != nil {
		e.Fatal(err)
	}
	return e.write(name+".s", string(assembly))
}

func TestRISCVSignatures(t *testing.T) {
	const wideIntegers = "-Xclang=-fexperimental-max-bitint-width=256"
	for i, level := range []string{"-O0", "-O2"} {
		t.Run(level, func(t *testing.T) {
			e := newEmulated(t)
			caller, callee := generate(*seed<<8|uint64(i), *functions, profile{vectorBytes: []int{4, 8, 16, 32}, exotic: true})
			ours := map[string]string{}
			theirs := map[string]string{}
			for side, text := range map[string]string{"caller": caller, "callee": callee} {
				source := e.write(side+".c", text)
				ours[side] = e.compile(side, e.clang(source, wideIntegers, level, "-S", "-emit-llvm", "-o", "-"), driver.Options{Unoptimized: level == "-O0"})
				theirs[side] = filepath.Join(e.dir, side+".o")
				e.clang(source, wideIntegers, "-O1", "-c", "-o", theirs[side])
			}
			e.excuse(theirs["caller"], theirs["callee"])
			e.check("calling clang's code", ours["caller"], theirs["callee"])
			e.check("called by clang's code", theirs["caller"], ours["callee"])
		})
	}
}

func TestRISCVSignaturesOfIR(t *testing.T) {
	e := newEmulated(t)
	caller, callee := generateIR(t, rand.New(rand.NewPCG(*seed, 0)), driver.Options{}, riscv.Backend)
	theirs := func(side, ir string) string {
		object := filepath.Join(e.dir, side+".o")
		e.clang(e.write(side+".ll", ir), "-O1", "-Xclang", "-disable-llvm-passes", "-c", "-o", object)
		return object
	}
	main := e.write("main.c", reporter)
	e.check("calling LLVM's code", main, e.compile("caller", caller, driver.Options{}), theirs("callee", callee))
	e.check("called by LLVM's code", main, theirs("caller", caller), e.compile("callee", callee, driver.Options{}))
}

// TestRISCVProgram runs frames, symbols, thread-locals and atomics, as both assemblers read them.
func TestRISCVProgram(t *testing.T) {
	e := newEmulated(t)
	for _, flags := range [][]string{{"-O0", "-fPIC"}, {"-O2", "-fPIE"}} {
		ir := e.clang(append(flags, "testdata/riscv.c", "-S", "-emit-llvm", "-o", "-")...)
		assembly := e.compile("riscv", ir, driver.Options{Unoptimized: flags[0] == "-O0"})
		object := filepath.Join(e.dir, "riscv.o")
		e.check(fmt.Sprint(flags), assembly, "testdata/riscv_other.c")
		testtool.Run(t, testtool.Need(t, "riscv64-linux-gnu-as"), "-march=rv64gc", assembly, "-o", object)
		e.check(fmt.Sprint(flags, " with GNU as"), object, "testdata/riscv_other.c")
	}
	ir, err := os.ReadFile("testdata/va_arg.ll")
	if err != nil {
		t.Fatal(err)
	}
	e.check("va_arg", e.compile("va_arg", string(ir), driver.Options{}), e.write("main.c", reporter))
}

// TestRISCVFarBranches has a loop of more than the megabyte that a jump reaches, which some trips skip.
func TestRISCVFarBranches(t *testing.T) {
	const stores = 135_000 // of eight bytes each
	e := newEmulated(t)
	ir := `declare void @report(i1 zeroext, i32)
@cell = internal global i32 0
define void @run() {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %end]
  %odd = trunc i32 %i to i1
  br i1 %odd, label %end, label %long
long:
` + strings.Repeat("store volatile i32 %i, ptr @cell\n", stores) + `  br label %end
end:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 6
  br i1 %more, label %loop, label %done
done:
  %last = load i32, ptr @cell
  %wrong = icmp ne i32 %last, 4
  call void @report(i1 zeroext %wrong, i32 0)
  ret void
}`
	object := filepath.Join(e.dir, "far.o")
	e.clang(e.compile("far", ir, driver.Options{Unoptimized: true}), "-mno-relax", "-c", "-o", object)
	e.check("far branches", object, e.write("main.c", reporter))
}
