package covertest

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/targets"
)

func TestShippedExamples(t *testing.T) {
	files, err := fs.Glob(targets.FS, "*.td")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		t.Run(file, func(t *testing.T) {
			if status, stdout, stderr := tdgen("test", "-compiler", os.Args[0], file); status != 0 {
				t.Error(stderr + stdout)
			}
		})
	}
}

func TestExamplesThatFail(t *testing.T) {
	w := workshop{t, t.TempDir()}
	const head = "include \"RISCV.td\"\nclass Difference : Example<[{\n" + difference + "}]>;\n"
	for _, c := range []struct {
		records string
		status  int
		wants   []string
	}{
		{`def : Difference, Fires<[SUB]>, DoesNotFire<[ADD], [merge_stores]>, Gives<"sub a0, ...\nret">, DoesNotGive<"add ...">;`, 0, []string{"1 passed, 0 failed"}},
		{`def total : Difference, Gives<"add a0, a0, a1\nret">;`, 1, []string{"Mine.td:8:5: error: total gives other code", "- add a0, a0, a1\n+ sub a0, a0, a1\n  ret\n"}},
		{`def : Difference, Fires<[SUBW]>;`, 1, []string{"the example does not fire SUBW", "note: ", "0 passed, 1 failed"}},
		{`def : Difference, Fires<[], [merge_stores]>;`, 1, []string{"does not fire merge_stores"}},
		{`def : Difference, DoesNotFire<[SUB]>;`, 1, []string{"fires SUB, which it should not"}},
		{`def : Difference, DoesNotGive<"sub ...">;`, 1, []string{"gives 'sub ...', which it should not"}},
		{`def : Difference;`, 1, []string{"expects nothing"}},
		{`def : Difference, Gives<?>;`, 1, []string{"leaves WantedLines unset"}},
		{`def : Difference, Fires<[SUB]> { let CPU = "none"; }`, 1, []string{"does not compile", "none"}},
		{`def : Example<"define i8 @f() { ret i8 %x }">, Fires<[SUB]>;`, 1, []string{"does not compile", "ret i8 %x"}},
		{`def : Disable<[shl_shl]>; def : Difference, DoesNotFire<[shl_shl]>;`, 1, []string{"names shl_shl, which is disabled"}},
		{`def : Disable<[shl_shl]>; def : Difference, Fires<[SUB]>;`, 1, []string{"run go generate"}},
		{``, 1, []string{"there is no example"}},
	} {
		expectOutput(t, c.status, []string{"test", "-compiler", os.Args[0], w.write("Mine.td", head+c.records)}, c.wants...)
	}
	mine := w.write("Mine.td", head+"def good : Difference, Fires<[SUB]>;\ndef bad : Difference, Fires<[ADD]>;")
	expectOutput(t, 0, []string{"test", "-compiler", os.Args[0], "-v", "-run", "good", mine}, "good passes", "1 passed")
	if said := expectOutput(t, 1, []string{"test", "-compiler", os.Args[0], "-built-in", mine}, " 1 failed"); strings.Contains(said, "\n1 passed") {
		t.Error("-built-in runs no more examples")
	}
}
