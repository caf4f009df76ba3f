package robust

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tdgen/tdgen/internal/testtool"
)

// doubling repeats a line in which THIS is made of two of LAST.
func doubling(first, line string) string {
	for n := 1; n < 40; n++ {
		first += "\n" + strings.NewReplacer("THIS", fmt.Sprint("x", n), "LAST", fmt.Sprint("x", n-1)).Replace(line)
	}
	return first
}

// The commands are given little address space, and a timeout that only a hang would reach.
func TestLimitsHoldInLittleMemory(t *testing.T) {
	const deep, ample, scarce = 100_000, 2500, 1500 // the last two in MB, of which Go reserves 1,200
	dir := t.TempDir()
	testtool.Run(t, "go", "build", "-o", dir, "../../cmd/tdgen", "../../cmd/tdc")
	for _, c := range []struct {
		name, text string
		padTo      int64
		megabytes  int
		message    string
	}{
		{"source.td", "", 65 << 20, ample, "limit of 64 MB"},
		{"string.td", doubling(`defvar x0 = "12345678";`, "defvar THIS = !strconcat(LAST, LAST);"), 0, ample, "string is longer than the limit of 64 MB"},
		{"nesting.td", "def x { dag d = " + strings.Repeat("(x ", deep) + strings.Repeat(")", deep) + "; }", 0, ample, "limit of 1,000"},
		{"recursion.td", "class A<int n> { int v = A<!add(n, 1)>.v; } def : A<0>;", 0, ample, "limit of 10,000"},
		{"list.td", "defvar x = !range(1000000000);", 0, ample, "limit of 10,000,000"},
		{"loop.td", `foreach i = 0...9999 in foreach j = 0...9999 in assert 1, "";`, 0, ample, "limit of 10,000,000"},
		{"records.td", "foreach i = 0...2999 in foreach j = 0...2999 in def;", 0, ample, "limit of 5,000,000"},
		{"multiclasses.td", doubling("multiclass x0 { def a; }", "multiclass THIS { defm a : LAST; defm b : LAST; }"), 0, 4000, "limit of 1,000,000"},
		{"instances.td", "class T<int d, int i> { list<T> L = !if(d, [T<!sub(d, 1), !add(i, i)>, T<!sub(d, 1), !add(i, i, 1)>], []); } def : T<40, 0>;", 0, scarce, "ulimit -v"},
		{"source.ll", "", 1<<30 + 1, ample, "larger than the limit"},
		{"nesting.ll", "@g = external global " + strings.Repeat("[1 x ", deep) + "i8" + strings.Repeat("]", deep), 0, ample, "deeper than 1000"},
		{"integer.ll", function("load i8388607, ptr %p"), 0, ample, "more than 1024 bits"},
		{"vector.ll", function("load <4000000000 x i8>, ptr %p"), 0, ample, "more than 1024 lanes"},
		{"types.ll", doubling("%x0 = type {i8}", "%THIS = type {%LAST, %LAST}") + "\n" + function("load %x39, ptr %p"), 0, ample, "more than 4096 fields"},
		{"product.ll", function("%a = load <1024 x i1024>, ptr %p\n%b = mul <1024 x i1024> %a, %a\nstore <1024 x i1024> %b, ptr %p"), 0, scarce, "ulimit -v"},
	} {
		t.Run(c.name, func(t *testing.T) {
			path := writeFile(t, c.name, []byte(c.text))
			if err := os.Truncate(path, max(c.padTo, int64(len(c.text)))); err != nil {
				t.Fatal(err)
			}
			command := map[string]string{".td": "tdgen records --null-backend", ".ll": "tdc"}[filepath.Ext(path)]
			ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
			defer cancel()
			script := fmt.Sprintf(`ulimit -v %d && exec "$0"/%s "$1"`, c.megabytes<<10, command)
			output, err := exec.CommandContext(ctx, "sh", "-c", script, dir, path).CombinedOutput()
			if exit, _ := errors.AsType[*exec.ExitError](err); exit == nil || exit.ExitCode() != 1 || !strings.Contains(string(output), c.message) {
				t.Errorf("got %v, want exit status 1 and %q:\n%.300s", err, c.message, output)
			}
		})
	}
}
