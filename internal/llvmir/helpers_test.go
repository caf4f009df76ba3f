package llvmir

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

var wide = Options{Pointer: prim.I64}

// describe gives an error as LINE:COLUMN: MESSAGE.
func describe(src []byte, err error) string {
	var fault *module.Error
	if !errors.As(err, &fault) {
		return fmt.Sprint(err)
	}
	before := src[:fault.Pos-1]
	return fmt.Sprintf("%d:%d: %v", 1+bytes.Count(before, []byte("\n")), len(before)-bytes.LastIndexByte(before, '\n'), err)
}

// readAll reads a module and verifies each graph, which visit may use until it returns.
func readAll(src []byte, options Options, visit func(*Unit, *dag.Graph)) (*Unit, error) {
	u, err := Read(src, options)
	if err != nil {
		return nil, err
	}
	var r BodyReader
	g := dag.New(op.Table(nil))
	for _, f := range u.Module.Functions {
		if err := r.Read(u, g, f); err != nil {
			return nil, err
		}
		if err := g.Verify(); err != nil {
			return nil, fmt.Errorf("the graph of %s is invalid: %v", u.Module.Symbols[f.Symbol].Name, err)
		}
		if visit != nil {
			visit(u, g)
		}
	}
	return u, nil
}

func mustRead(t testing.TB, src string, options Options, visit func(*Unit, *dag.Graph)) *Unit {
	t.Helper()
	u, err := readAll([]byte(src), options, visit)
	if err != nil {
		t.Fatal(describe([]byte(src), err))
	}
	return u
}

// reprint reads a module and prints it.
func reprint(t testing.TB, src string) string {
	t.Helper()
	var functions []Printed
	u := mustRead(t, src, Options{Pointer: prim.I64, KeepNames: true}, func(u *Unit, g *dag.Graph) {
		functions = append(functions, PrintFunction(u, g))
	})
	return string(PrintModule(u, functions))
}

func readFile(t testing.TB, path string) string {
	src, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(src)
}

// tempFile returns the path of a new file that holds text.
func tempFile(t testing.TB, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}
