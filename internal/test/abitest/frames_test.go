package abitest

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/internal/test/testtool"
)

// platform builds and runs programs for one processor.
type platform struct {
	workshop
	clang      func(args ...string) string
	compile    func(name, ir string, options driver.Options) string
	breakpoint string
}

func onEachPlatform(t *testing.T, test func(platform)) {
	t.Run("x86-64", func(t *testing.T) {
		w := newWorkshop(t, testtool.X86)
		clang := func(args ...string) string { return testtool.Run(t, testtool.Need(t, "clang"), args...) }
		test(platform{w, clang, w.compile, "int3"})
	})
	t.Run("riscv64", func(t *testing.T) {
		e := newEmulated(t, testtool.RISCV64)
		test(platform{e.workshop, e.clang, e.compile, "c.ebreak"})
	})
	t.Run("aarch64", func(t *testing.T) {
		e := newEmulated(t, testtool.AArch64)
		test(platform{e.workshop, e.clang, e.compile, "brk #0"})
	})
}

func (w workshop) read(path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		w.Fatal(err)
	}
	return string(text)
}

func (p platform) compileFrames(flags ...string) string {
	ir := p.clang(append(flags, "-fPIC", "-fasynchronous-unwind-tables", "testdata/frames/subjects.c", "-S", "-emit-llvm", "-o", "-")...)
	return p.compile("frames", ir, driver.Options{Unoptimized: flags[0] == "-O0"})
}

// instruction matches a line of code, with what a relocation needs right before it.
var instruction = regexp.MustCompile(`(?m)^(?:.*\n.*@TLSGD.*\n.*\n|\.Lpc.*\n|.*\.tlsdesccall.*\n)?\t[a-z].*`)

// TestUnwinding stops before every instruction, and has the system's unwinder find the caller's registers.
func TestUnwinding(t *testing.T) {
	onEachPlatform(t, func(p platform) {
		check := func(what, assembly string) {
			stepped := instruction.ReplaceAllString(p.read(assembly), "\t"+p.breakpoint+"\n$0")
			p.check(what, p.write("stepped.s", stepped), "testdata/frames/other.c", "testdata/frames/unwind.c")
		}
		for _, flags := range [][]string{{"-O0"}, {"-O2", "-fomit-frame-pointer"}, {"-O2", "-fno-omit-frame-pointer"}, {"-Os", "-fstack-clash-protection"}} {
			check(fmt.Sprint(flags), p.compileFrames(flags...))
		}
		check("probes", p.compile("probed", p.read("testdata/frames/probed.ll"), driver.Options{}))
	})
}

func TestUnwindTablesAreLeftOutOnlyOnRequest(t *testing.T) {
	w := workshop{T: t, dir: t.ArtifactDir()}
	for attributes, want := range map[string]bool{"": true, "nounwind": false, "nounwind uwtable": true, "nounwind uwtable(sync)": true} {
		ir := "define void @f(ptr %g) " + attributes + " { call void %g() ret void }"
		if got := strings.Contains(w.read(w.compile("f", ir, driver.Options{})), ".cfi_"); got != want {
			t.Errorf("with %q there is a table: %v", attributes, got)
		}
	}
}

func TestProbing(t *testing.T) {
	onEachPlatform(t, func(p platform) {
		check := func(what, assembly string) {
			p.check(what, assembly, "testdata/frames/other.c", "testdata/frames/guard.c")
		}
		check("C", p.compileFrames("-O2", "-fstack-clash-protection"))
		check("IR", p.compile("probed", p.read("testdata/frames/probed.ll"), driver.Options{}))
	})
}
