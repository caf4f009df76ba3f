package objecttest

import (
	"bytes"
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/aarch64"
	"github.com/tdgen/tdgen/gen/riscv"
	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/internal/test/testtool"
)

var (
	processors = []testtool.Processor{testtool.X86, testtool.RISCV64, testtool.AArch64}
	linkers    = []string{"bfd", "lld"}
)

func toIR(t testing.TB, p testtool.Processor, source string, flags ...string) []byte {
	return []byte(p.Clang(t, append(flags, "-O2", "-ffp-contract=off", "-S", "-emit-llvm", testtool.Path(t, source), "-o", "-")...))
}

func compile(t testing.TB, ir []byte, options driver.Options) []byte {
	return must(driver.Compile("a.ll", ir, options, x86.Backend, riscv.Backend, aarch64.Backend))(t)
}

func objectFile(t *testing.T, ir []byte, options driver.Options) string {
	options.FileType = driver.Object
	return write(t, "a.o", compile(t, ir, options))
}

// link returns the path of what a linker makes.
func link(t *testing.T, p testtool.Processor, linker string, args ...string) string {
	testtool.NeedFeatures(t)
	name := "ld.lld"
	if linker == "bfd" {
		name = p.Triple + "-ld"
	}
	output := filepath.Join(t.TempDir(), "linked")
	p.Clang(t, append(args, "--ld-path="+testtool.Need(t, name), "-Wl,--fatal-warnings", "-lm", "-pthread", "-o", output)...)
	return output
}

func run(t *testing.T, p testtool.Processor, program string) string {
	if p.IsX86() {
		return testtool.Run(t, program)
	}
	return testtool.Run(t, testtool.Need(t, "qemu-"+p.Name), "-L", "/usr/"+p.Triple, program)
}

func checkOutput(t *testing.T, want, got string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// The object, and what we assemble of our text, have the bytes that llvm-mc makes of that text.
func TestObjectsAreWhatTheAssemblyGives(t *testing.T) {
	for _, p := range testtool.Processors {
		for _, source := range []string{"testdata/programs/bytecode.c", "testdata/programs/lanes.c", "internal/test/objecttest/testdata/library.c"} {
			t.Run(p.Name+"/"+filepath.Base(source), func(t *testing.T) {
				t.Parallel()
				m, flags := x86Machine, []string{"-fPIC"}
				switch p.Name {
				case testtool.RISCV64.Name:
					m, flags = riscvMachine, append(flags, "-mno-relax")
				case testtool.AArch64.Name:
					m = armMachine
				}
				ir := toIR(t, p, source, flags...)
				if !p.IsX86() {
					// There llvm-mc fills in the address of a local function, which we leave to the linker.
					ir = bytes.ReplaceAll(ir, []byte("define internal"), []byte("define hidden"))
				}
				text := compile(t, ir, driver.Options{})
				want := m.llvmMC(t, text)
				sameObjects(t, want, must(m.assemble(text))(t))
				sameObjects(t, want, compile(t, ir, driver.Options{FileType: driver.Object}))
			})
		}
	}
}

func TestExecutablesAndSharedLibraries(t *testing.T) {
	const want = "120 126 7 ne 7\n2.25 2 230.5 0.875 16.5 421.875 0.5 "
	const folder = "internal/test/objecttest/testdata/"
	for _, p := range processors {
		for _, linker := range linkers {
			t.Run(p.Name+"/"+linker, func(t *testing.T) {
				t.Parallel()
				build := func(name string, options driver.Options, flags ...string) string {
					return objectFile(t, toIR(t, p, folder+name, append(flags, "-fcommon", "-fasynchronous-unwind-tables")...), options)
				}
				user, library := build("user.c", driver.Options{}), build("library.c", driver.Options{}, "-fPIC")
				checkOutput(t, want, run(t, p, link(t, p, linker, user, link(t, p, linker, "-shared", library))))
				checkOutput(t, want, run(t, p, link(t, p, linker, "-pie", user, library)))
				fixed := build("library.c", driver.Options{Static: true}, "-fno-pic")
				checkOutput(t, want, run(t, p, link(t, p, linker, "-static", user, fixed)))
			})
		}
	}
}

func TestComdatsAreKeptOnce(t *testing.T) {
	sources := []string{"internal/mc/emit/testdata/left.cc", "internal/mc/emit/testdata/right.cc"}
	flags := []string{"-fno-exceptions", "-fno-threadsafe-statics", "-fno-inline", "-fasynchronous-unwind-tables"}
	want := run(t, testtool.X86, link(t, testtool.X86, "lld", append(flags, testtool.Path(t, sources[0]), testtool.Path(t, sources[1]))...))
	for _, p := range processors {
		var objects []string
		for _, source := range sources {
			objects = append(objects, objectFile(t, toIR(t, p, source, flags...), driver.Options{}))
		}
		for _, linker := range linkers {
			checkOutput(t, want, run(t, p, link(t, p, linker, append(objects, "-Wl,--gc-sections")...)))
		}
	}
}

func TestTraps(t *testing.T) {
	for i, path := range testtool.Glob(t, testtool.Path(t, "testdata/traps/*.ll")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			object := objectFile(t, must(os.ReadFile(path))(t), driver.Options{})
			program := link(t, testtool.X86, linkers[i%len(linkers)], object, strings.TrimSuffix(path, "ll")+"c")
			checkOutput(t, "ok\n", run(t, testtool.X86, program))
		})
	}
}

func TestPrograms(t *testing.T) {
	for _, name := range []string{"bytecode", "format"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			source := "testdata/programs/" + name + ".c"
			want := run(t, testtool.X86, link(t, testtool.X86, "lld", "-ffp-contract=off", testtool.Path(t, source)))
			for _, p := range processors {
				object := objectFile(t, toIR(t, p, source), driver.Options{})
				for _, linker := range linkers {
					checkOutput(t, want, run(t, p, link(t, p, linker, object)))
				}
			}
		})
	}
}

func symbolSize(t *testing.T, path, name string) uint64 {
	f := must(elf.Open(path))(t)
	defer f.Close()
	symbols := must(f.Symbols())(t)
	return symbols[slices.IndexFunc(symbols, func(s elf.Symbol) bool { return s.Name == name })].Size
}

// Every distance across a call changes when the linker shortens that.
func TestLinkerRelaxation(t *testing.T) {
	const source = `
	.globl main
main:	mv t2, ra
1:	call nothing
2:	call nothing
	.balign 32
3:	lla a1, 3b
	andi a0, a1, 31
	lla a2, 1b
	sub a1, a1, a2
	lla a3, distances
	lw a4, 0(a3)
	xor a4, a4, a1
	or a0, a0, a4
	lbu a4, 4(a3)
	xor a4, a4, a1
	or a0, a0, a4
	lbu a4, 5(a3)
	addi a4, a4, -4
	or a0, a0, a4
	jr t2
	.size main, . - main
nothing: ret
	.data
	.balign 4
distances:
	.word 3b - 1b
	.uleb128 3b - 1b
	.byte 2b - 1b
	.section .note.GNU-stack, "", @progbits
`
	for _, linker := range linkers {
		text := source
		if linker == "bfd" {
			// GNU ld 2.40 does not know the relocations of a LEB128.
			text = strings.Replace(source, ".uleb128", ".byte", 1)
		}
		object := write(t, "a.o", must(relaxing.assemble([]byte(text)))(t))
		program := link(t, testtool.RISCV64, linker, object)
		run(t, testtool.RISCV64, program)
		if before, after := symbolSize(t, object, "main"), symbolSize(t, program, "main"); after >= before {
			t.Errorf("%s leaves %d bytes of %d", linker, after, before)
		}
	}
}

// A loop of some stores spans each reach of a branch.
func TestBranchesOfEveryReach(t *testing.T) {
	var ir bytes.Buffer
	lengths := []int{1, 100, 3000, 270_000}
	for _, stores := range lengths {
		fmt.Fprintf(&ir, "define i32 @loop%d(ptr %%p, i32 %%n) {\nentry:\n  br label %%head\nhead:\n", stores)
		ir.WriteString("  %i = phi i32 [0, %entry], [%next, %body]\n  %done = icmp eq i32 %i, %n\n  br i1 %done, label %out, label %body\nbody:\n")
		ir.WriteString("  %q = getelementptr i8, ptr %p, i64 1000\n  %next = add i32 %i, 1\n")
		ir.WriteString(strings.Repeat("  store volatile i32 %i, ptr %q\n", stores))
		ir.WriteString("  br label %head\nout:\n  ret i32 %i\n}\n")
	}
	caller := "int main() { static int memory[300]; return "
	for _, stores := range lengths {
		caller = fmt.Sprintf("int loop%d(int *, int);\n%sloop%[1]d(memory, 3) != 3 || ", stores, caller)
	}
	path := write(t, "main.c", []byte(caller+"memory[250] != 2; }"))
	for _, p := range processors {
		run(t, p, link(t, p, "lld", path, objectFile(t, ir.Bytes(), driver.Options{Triple: p.Triple})))
	}
}

func TestObjectsAreTheSameForAnyNumberOfThreads(t *testing.T) {
	ir := toIR(t, testtool.RISCV64, "testdata/programs/hash.c", "-fno-inline")
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := compile(t, ir, driver.Options{FileType: driver.Object})
	for _, threads := range []int{2, 7} {
		runtime.GOMAXPROCS(threads)
		if !bytes.Equal(want, compile(t, ir, driver.Options{FileType: driver.Object})) {
			t.Errorf("%d threads give another object", threads)
		}
	}
}

func BenchmarkFileTypes(b *testing.B) {
	for _, p := range processors {
		ir := toIR(b, p, "testdata/programs/script.c")
		for fileType, name := range []string{driver.Assembly: "asm", driver.Object: "obj", driver.Null: "null"} {
			b.Run(p.Name+"/"+name, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					compile(b, ir, driver.Options{FileType: driver.FileType(fileType)})
				}
			})
		}
	}
}

// Tools decode by the attributes, and linkers shorten by the flags, so neither may promise more than the code has.
func TestAttributesAndFlagsFollowTheFunctions(t *testing.T) {
	for features, want := range map[string]string{
		"+d":          "0x4, double-float ABI rv64i2p1_f2p2_d2p2_zicsr2p0",
		"+m,+a,+d,+c": "0x5, RVC, double-float ABI rv64i2p1_m2p0_a2p1_f2p2_d2p2_c2p0_zicsr2p0",
	} {
		ir := []byte(`define void @f() "target-features"="` + features + `" { ret void }`)
		options := driver.Options{Triple: riscvMachine.triple}
		text := testtool.Run(t, testtool.Need(t, "llvm-readelf"), "-h", "-A", objectFile(t, ir, options))
		found := regexp.MustCompile(`(?s)Flags: +([^\n]*).*Value: (rv\w*)`).FindStringSubmatch(text)
		if found == nil {
			t.Fatal(text)
		}
		checkOutput(t, want, found[1]+" "+found[2])
		if assembly := compile(t, ir, options); !bytes.Contains(assembly, []byte(`.attribute	5, "`+found[2]+`"`)) {
			t.Errorf("the assembly lacks %s:\n%s", found[2], assembly)
		}
	}
}
