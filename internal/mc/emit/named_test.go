package emit_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/internal/test/testtool"
)

// namedContents are definitions of @x in a section, and code that uses @x and gives 7.
var namedContents = map[string]struct{ definition, use string }{
	"code":        {`define i32 @x() section "%s" %s { ret i32 7 }`, "%r = call i32 @x()"},
	"constant":    {`@x = constant i32 7, section "%s" %s`, "%r = load volatile i32, ptr @x"},
	"address":     {`@x = constant ptr @seven, section "%s" %s`, "%p = load volatile ptr, ptr @x\n%r = load i32, ptr %p"},
	"data":        {`@x = global i32 6, section "%s" %s`, "atomicrmw add ptr @x, i32 1 monotonic\n%r = load volatile i32, ptr @x"},
	"zero":        {`@x = global i32 0, section "%s" %s`, "atomicrmw add ptr @x, i32 7 monotonic\n%r = load volatile i32, ptr @x"},
	"thread data": {`@x = thread_local global i32 6, section "%s" %s`, "atomicrmw add ptr @x, i32 1 monotonic\n%r = load volatile i32, ptr @x"},
}

// TestNamedSections puts each kind of content into sections whose names suggest another.
func TestNamedSections(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the programs run on x86-64 Linux")
	}
	unwritten := []string{"code", "constant", "address"}
	unshared := slices.Concat(unwritten, []string{"data", "zero"})
	holds := map[string][]string{
		".text": unwritten, ".text.x": unwritten, ".data": unshared, ".data.x": unshared,
		".rodata": unshared, ".rodata.x": unshared, ".rodata.cst4": unshared, ".rodata.str1.1": unshared,
		"mine": append(unshared, "thread data"), ".bss.x": {"zero"}, ".tdata.x": {"thread data"}, ".tbss.x": nil, ".note.GNU-stack": nil,
	}
	for kind, c := range namedContents {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			for section, kinds := range holds {
				source := namedModule(c.definition, c.use, section)
				text, err := driver.Compile("a.ll", []byte(source), driver.Options{}, x86.Backend)
				if fits := slices.Contains(kinds, kind); fits != (err == nil) || !fits && !strings.Contains(err.Error(), "is not supported") {
					t.Errorf("in %s: got the error %v", section, err)
				}
				if err == nil {
					linkAndRun(t, text, section)
				}
			}
		})
	}
}

// namedModule has a plain, a retained and a grouped definition in the section, and others in the usual sections.
func namedModule(definition, use, section string) string {
	source := `@seven = global i32 7
@constant = constant i32 1
@merged = private unnamed_addr constant i32 2
@text = private unnamed_addr constant [2 x i8] c"a\00"
@llvm.used = appending global [2 x ptr] [ptr @retained, ptr @kept]
@kept = global i32 1
$grouped = comdat any
define i32 @main() {
  %a = call i32 @use.plain()
  %b = call i32 @use.retained()
  %c = call i32 @use.grouped()
  %ab = mul i32 %a, %b
  %abc = mul i32 %ab, %c
  %wrong = icmp ne i32 %abc, 343
  %status = zext i1 %wrong to i32
  ret i32 %status
}
`
	grouped := ", comdat"
	if strings.HasPrefix(definition, "define") {
		grouped = "comdat"
	}
	for _, d := range [][2]string{{"plain", ""}, {"retained", ""}, {"grouped", grouped}} {
		text := fmt.Sprintf(definition, section, d[1]) + "\ndefine i32 @use." + d[0] + "() {\n" + use + "\nret i32 %r\n}\n"
		source += strings.ReplaceAll(text, "@x", "@"+d[0])
	}
	return source
}

// linkAndRun uses both toolchains.
func linkAndRun(t *testing.T, text []byte, name string) {
	dir := t.TempDir()
	assembly, program := filepath.Join(dir, "a.s"), filepath.Join(dir, "in"+name)
	if err := os.WriteFile(assembly, text, 0o666); err != nil {
		t.Fatal(err)
	}
	testtool.Run(t, testtool.Need(t, "gcc"), assembly, "-o", program)
	testtool.Run(t, program)
	testtool.Need(t, "ld.lld")
	testtool.Run(t, testtool.Need(t, "clang"), "-fuse-ld=lld", assembly, "-o", program)
	testtool.Run(t, program)
}
