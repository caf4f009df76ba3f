package driver

import (
	"debug/elf"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestFileTypesNameTheirOutputs(t *testing.T) {
	dir := t.TempDir()
	path := func(name string) string { return filepath.Join(dir, name) }
	if err := os.WriteFile(path("a.ll"), []byte("define i64 @f(i64 %x) {\n  ret i64 %x\n}\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	const listing = "\t.section .text\nf:\n     0: movq %rdi, %rax\n     3: retq\n"
	for _, c := range []struct {
		args         []string
		stdout, made string
	}{
		{[]string{"-filetype=null", path("a.ll"), "-o", path("never")}, "", ""},
		{[]string{"-filetype=obj", path("a.ll")}, "", "a.o"},
		{[]string{"-disassemble", path("a.o")}, listing, ""},
		{[]string{path("a.ll"), "-o", path("b.s")}, "", "b.s"},
		{[]string{"-filetype=null", path("b.s")}, "", ""},
		{[]string{"-filetype=obj", path("b.s")}, "", "b.o"},
		{[]string{"-disassemble", path("b.o")}, listing, ""},
	} {
		before, _ := filepath.Glob(path("*"))
		status, stdout, stderr := invoke("", c.args...)
		if diff := cmp.Diff(c.stdout, stdout); status != 0 || diff != "" {
			t.Fatalf("%v exits with %d: %s%s", c.args, status, stderr, diff)
		}
		if c.made != "" {
			before = append(before, path(c.made))
			slices.Sort(before)
		}
		after, _ := filepath.Glob(path("*"))
		if diff := cmp.Diff(before, after); diff != "" {
			t.Errorf("%v (-want +got):\n%s", c.args, diff)
		}
	}
}

func TestAssemblingStandardInput(t *testing.T) {
	status, stdout, stderr := invoke(".warning \"look\"\n", "-filetype=obj", "-assemble", "-")
	if status != 0 || !strings.HasPrefix(stdout, elf.ELFMAG) || stderr != "<stdin>:1:1: warning: look\n" {
		t.Errorf("exits with %d, and prints %.8q and %q", status, stdout, stderr)
	}
}

func TestFileTypesRefuse(t *testing.T) {
	for _, c := range []struct {
		args   string
		status int
		want   string
	}{
		{"-filetype=ob -", 2, "known: asm, obj, null"},
		{"-filetype=obj -emit-llvm -", 2, "take no -filetype=obj"},
		{"-filetype=obj -assemble -annotate -", 2, "-annotate is only for compiling IR"},
		{"-assemble -", 2, "-assemble needs -filetype=obj"},
		{"-disassemble -filetype=obj -", 2, "-disassemble takes no"},
		{"-disassemble -", 1, "<stdin>: this is not an ELF file"},
		{"-filetype=obj -assemble -", 1, "<stdin>:1:1: error: "},
	} {
		status, _, stderr := invoke(plain, strings.Fields(c.args)...)
		if status != c.status || !strings.Contains(stderr, c.want) {
			t.Errorf("%s exits with %d, want %d and %q:\n%s", c.args, status, c.status, c.want, stderr)
		}
	}
}

func TestInputOfAnotherKindNamesItsFlag(t *testing.T) {
	for name, c := range map[string]struct{ content, want string }{
		"f.o": {"\x7fELF\x02\x01", "f.o is an ELF file; -disassemble lists it"},
		"f.s": {".text\n", "f.s was read as IR; -filetype=obj assembles it"},
	} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(c.content), 0o666); err != nil {
			t.Fatal(err)
		}
		status, _, stderr := invoke("", path)
		if status != 1 || !strings.Contains(stderr, c.want) {
			t.Errorf("%s exits with %d, want 1 and %q:\n%s", name, status, c.want, stderr)
		}
	}
}
