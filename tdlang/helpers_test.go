package tdlang_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/test/testtool"
	"github.com/tdgen/tdgen/tdlang"
)

// tblgen returns the path of llvm-tblgen, which must be of version 22.
func tblgen(t testing.TB) string {
	t.Helper()
	path := testtool.Need(t, "llvm-tblgen")
	if !strings.Contains(testtool.Run(t, path, "--version"), "version 22.") {
		if os.Getenv("CI") == "true" {
			t.Fatalf("%s is not of LLVM 22", path)
		}
		t.Skipf("%s is not of LLVM 22", path)
	}
	return path
}

// llvmHeaders returns the folder that holds llvm/IR/Intrinsics.td.
func llvmHeaders(t testing.TB) string {
	t.Helper()
	path, err := filepath.EvalSymlinks(tblgen(t))
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(filepath.Dir(path), "..", "include")
	if _, err := os.Stat(filepath.Join(dir, "llvm/IR/Intrinsics.td")); err != nil && os.Getenv("CI") != "true" {
		t.Skipf("LLVM's headers are not installed: %v", err)
	}
	return dir
}

func read(text string) (*tdlang.Description, error) {
	return tdlang.Config{}.Read("test.td", strings.NewReader(text))
}

func mustRead(t testing.TB, text string) *tdlang.Description {
	t.Helper()
	d, err := read(text)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func printed(t testing.TB, d *tdlang.Description) string {
	t.Helper()
	var text strings.Builder
	if err := d.WriteText(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// diagnostics returns the list that err must be.
func diagnostics(t testing.TB, err error) tdlang.ErrorList {
	t.Helper()
	list, ok := errors.AsType[tdlang.ErrorList](err)
	if !ok {
		t.Fatalf("got the error %v, want an ErrorList", err)
	}
	return list
}

// summary returns the first line of each diagnostic and note in err.
func summary(t testing.TB, err error) []string {
	t.Helper()
	var lines []string
	for _, d := range diagnostics(t, err) {
		lines = append(lines, d.Pos.String()+": "+d.Message)
		for _, note := range d.Notes {
			lines = append(lines, "  "+note.Pos.String()+": "+note.Message)
		}
	}
	return lines
}

func equal[T any](t testing.TB, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func files(texts map[string]string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range texts {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

func names(records []*tdlang.Record) []string {
	var names []string
	for _, r := range records {
		names = append(names, r.Name())
	}
	return names
}
