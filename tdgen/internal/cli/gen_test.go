package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/test/testtool"
	"github.com/tdgen/tdgen/tdgen/internal/gogen"
)

func writeText(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, entry := range entries {
		text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			t.Fatal(err)
		}
		files[entry.Name()] = string(text)
	}
	return files
}

func TestGenTouchesOnlyItsOwnFiles(t *testing.T) {
	dir := t.TempDir()
	gen := func(more ...string) (int, string) {
		status, _, stderr := tdgen(append([]string{"gen", "-o", dir, "-pkg", "small", "testdata/Small.td"}, more...)...)
		return status, stderr
	}
	writeText(t, filepath.Join(dir, "mine.go"), "package small\n")
	if status, stderr := gen(); status != 0 {
		t.Fatal(stderr)
	}
	fresh := contents(t, dir)
	if status, stderr := gen("-check"); status != 0 {
		t.Errorf("fresh files count as stale: %s", stderr)
	}

	writeText(t, filepath.Join(dir, "old.go"), gogen.Marker+"\npackage small\n")
	writeText(t, filepath.Join(dir, "lower.go"), gogen.Marker+"\npackage small\n")
	if status, stderr := gen("-check"); status != 1 || !strings.Contains(stderr, "old.go") || !strings.Contains(stderr, "lower.go") {
		t.Errorf("-check exits with %d and says: %s", status, stderr)
	}
	gen()
	if diff := cmp.Diff(fresh, contents(t, dir)); diff != "" {
		t.Errorf("generating again gives other files (-first +second):\n%s", diff)
	}

	writeText(t, filepath.Join(dir, "select.go"), "package small // by hand\n")
	before := contents(t, dir)
	if status, stderr := gen(); status != 1 || !strings.Contains(stderr, "select.go was not written by tdgen") {
		t.Errorf("gen exits with %d and says: %s", status, stderr)
	}
	if diff := cmp.Diff(before, contents(t, dir)); diff != "" {
		t.Errorf("a failed run changed files:\n%s", diff)
	}
}

func TestGenKeepsOutOfAnotherPackage(t *testing.T) {
	dir := t.TempDir()
	writeText(t, filepath.Join(dir, "main.go"), "package main\n")
	writeText(t, filepath.Join(dir, "main_test.go"), "package main_test\n")
	writeText(t, filepath.Join(dir, "script.go"), "//go:build ignore\n\npackage script\n")
	before := contents(t, dir)
	status, _, stderr := tdgen("gen", "-o", dir, "-pkg", "small", "testdata/Small.td")
	if status != 1 || !strings.Contains(stderr, "main.go is in the package main, so small cannot go beside it") {
		t.Errorf("gen exits with %d and says: %s", status, stderr)
	}
	if diff := cmp.Diff(before, contents(t, dir)); diff != "" {
		t.Errorf("a failed run changed files:\n%s", diff)
	}
	if status, _, stderr := tdgen("gen", "-o", dir, "-pkg", "main", "testdata/Small.td"); status != 0 {
		t.Errorf("the folder's own package is refused: %s", stderr)
	}
}

func TestUnknownNameListsTheBuiltInOnes(t *testing.T) {
	if status, _, stderr := tdgen("check", "x86-64"); status != 1 || !strings.Contains(stderr, "X86.td") {
		t.Errorf("check exits with %d and says: %s", status, stderr)
	}
}

func TestHelpOfACommand(t *testing.T) {
	if status, stdout, _ := tdgen("help", "gen"); status != 0 || !strings.HasPrefix(stdout, "usage: tdgen gen") {
		t.Errorf("help exits with %d and says: %s", status, stdout)
	}
}

const doublesTwice = `define i32 @f(i32 %x) {
  %a = shl i32 %x, 2
  %b = shl i32 %a, 3
  ret i32 %b
}
`

// The description alone decides the output: renaming a mnemonic and leaving out a combine both show.
func TestEditsChangeTheOutput(t *testing.T) {
	root := testtool.Path(t, ".")
	small, err := os.ReadFile("testdata/Small.td")
	if err != nil {
		t.Fatal(err)
	}
	sums, err := os.ReadFile(filepath.Join(root, "go.sum"))
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	const module = "github.com/tdgen/tdgen"
	writeText(t, filepath.Join(dir, "go.mod"), "module user\ngo 1.26\nrequire "+module+" v0.0.0\nreplace "+module+" => "+root+"\n")
	writeText(t, filepath.Join(dir, "go.sum"), string(sums))
	writeText(t, filepath.Join(dir, "main.go"), "package main\nimport \""+module+"/driver\"\nfunc main() { driver.Main(Backend) }\n")
	writeText(t, filepath.Join(dir, "f.ll"), doublesTwice)
	mnemonics := func(description string) (words []string) {
		writeText(t, filepath.Join(dir, "Small.td"), description)
		if status, _, stderr := tdgen("gen", "-o", dir, "-pkg", "main", filepath.Join(dir, "Small.td")); status != 0 {
			t.Fatal(stderr)
		}
		for line := range strings.Lines(testtool.Run(t, "go", "run", "-C", dir, "-mod=mod", ".", "-verify-machineinstrs", "f.ll", "-o", "-")) {
			if word := strings.Fields(line + " .")[0]; line[0] == '\t' && word[0] != '.' && word != "li" && word != "mov" {
				words = append(words, word)
			}
		}
		return words
	}
	if diff := cmp.Diff([]string{"shl", "ret"}, mnemonics(string(small))); diff != "" {
		t.Errorf("as it is (-want +got):\n%s", diff)
	}
	edited := strings.Replace(string(small), `Inst<"ret"`, `Inst<"leave"`, 1) + "def : Disable<[shl_shl]>;\n"
	if diff := cmp.Diff([]string{"shl", "shl", "leave"}, mnemonics(edited)); diff != "" {
		t.Errorf("edited (-want +got):\n%s", diff)
	}
}
