package tdlang_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/tdlang"
)

// llvmPath returns a path in LLVM 22's installation.
func llvmPath(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join("/usr/lib/llvm-22", name)
	if _, err := os.Stat(path); err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatalf("LLVM 22 is needed: %v", err)
		}
		t.Skipf("LLVM 22 is not installed: %v", err)
	}
	return path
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
