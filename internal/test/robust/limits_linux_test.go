package robust

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tdgen/tdgen/internal/test/testtool"
)

// doubling repeats a line in which THIS is made of two of LAST.
func doubling(first, line string) string {
	for n := 1; n < 40; n++ {
		first += "\n" + strings.NewReplacer("THIS", fmt.Sprint("x", n), "LAST", fmt.Sprint("x", n-1)).Replace(line)
	}
	return first
}

// Each input is refused within 1 GB. The bounds on address space and time only protect the machine.
func TestLimitsHoldInLittleMemory(t *testing.T) {
	const (
		deep         = 100_000
		gigabyte     = 1 << 20      // In KB, as the kernel counts.
		addressSpace = 3 * gigabyte // Go reserves 1.2 GB for itself.
	)
	dir := t.TempDir()
	testtool.Run(t, "go", "build", "-o", dir, testtool.Path(t, "cmd/tdgen"), testtool.Path(t, "cmd/tdc"))
	for _, c := range []struct {
		name, text string
		padTo      int64
		message    string
	}{
		{"source.td", "", 65 << 20, "limit of 64 MB"},
		{"string.td", doubling(`defvar x0 = "12345678";`, "defvar THIS = !strconcat(LAST, LAST);"), 0, "string is longer than the limit of 64 MB"},
		{"nesting.td", "def x { dag d = " + strings.Repeat("(x ", deep) + strings.Repeat(")", deep) + "; }", 0, "limit of 1,000"},
		{"recursion.td", "class A<int n> { int v = A<!add(n, 1)>.v; } def : A<0>;", 0, "limit of 10,000"},
		{"list.td", "defvar x = !range(1000000000);", 0, "limit of 10,000,000"},
		{"loop.td", `foreach i = 0...9999 in foreach j = 0...9999 in assert 1, "";`, 0, "limit of 10,000,000"},
		{"records.td", "foreach i = 0...2999 in foreach j = 0...2999 in def;", 0, "limit of 2,000,000"},
		{"multiclasses.td", doubling("multiclass x0 { def a; }", "multiclass THIS { defm a : LAST; defm b : LAST; }"), 0, "limit of 640 MB"},
		{"instances.td", "class T<int d, int i> { list<T> L = !if(d, [T<!sub(d, 1), !add(i, i)>, T<!sub(d, 1), !add(i, i, 1)>], []); } def : T<40, 0>;", 0, "limit of 640 MB"},
		{"classes.td", doubling("class x0<int i> { int v = i; }", "class THIS<int i> { int v = !add(LAST<!add(i, i)>.v, LAST<!add(i, i, 1)>.v); }") + "def : x39<1>;", 0, "limit of 640 MB"},
		{"asserts.td", doubling(`multiclass x0 { assert 1, ""; }`, "multiclass THIS : LAST, LAST;"), 0, "limit of 640 MB"},
		{"dumps.td", `foreach i = 0...2999 in foreach j = 0...2999 in dump "";`, 0, "limit of 640 MB"},
		{"append.td", "defvar x = !foldl([]<int>, !range(1000000), l, i, !listconcat(l, [i]));", 0, "limit of 640 MB"},
		{"dag.td", doubling("def op; defvar x0 = (op 1);", "defvar THIS = !con(LAST, LAST);"), 0, "limit of 8 MB"},
		{"source.ll", "", 1<<30 + 1, "larger than the limit"},
		{"nesting.ll", "@g = external global " + strings.Repeat("[1 x ", deep) + "i8" + strings.Repeat("]", deep), 0, "deeper than 1000"},
		{"integer.ll", function("load i8388607, ptr %p"), 0, "more than 1024 bits"},
		{"vector.ll", function("load <4000000000 x i8>, ptr %p"), 0, "more than 1024 lanes"},
		{"types.ll", doubling("%x0 = type {i8}", "%THIS = type {%LAST, %LAST}") + "\n" + function("load %x39, ptr %p"), 0, "more than 4096 fields"},
	} {
		t.Run(c.name, func(t *testing.T) {
			path := writeFile(t, c.name, []byte(c.text))
			if err := os.Truncate(path, max(c.padTo, int64(len(c.text)))); err != nil {
				t.Fatal(err)
			}
			command := map[string]string{".td": "tdgen records --null-backend", ".ll": "tdc"}[filepath.Ext(path)]
			ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
			defer cancel()
			script := fmt.Sprintf(`ulimit -v %d && exec "$0"/%s "$1"`, addressSpace, command)
			output, err := exec.CommandContext(ctx, "sh", "-c", script, dir, path).CombinedOutput()
			exit, _ := errors.AsType[*exec.ExitError](err)
			if exit == nil || exit.ExitCode() != 1 || !strings.Contains(string(output), c.message) {
				t.Fatalf("got %v, want exit status 1 and %q:\n%.300s", err, c.message, output)
			}
			if peak := exit.SysUsage().(*syscall.Rusage).Maxrss; peak > gigabyte {
				t.Errorf("it took %d MB", peak>>10)
			}
		})
	}
}
