package covertest

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/test/testtool"
)

func expectOutput(t *testing.T, wantStatus int, args []string, wants ...string) string {
	t.Helper()
	status, stdout, stderr := tdgen(args...)
	said := stderr + stdout
	for _, want := range wants {
		if status != wantStatus || !strings.Contains(said, want) {
			t.Errorf("%v: status %d, want %d and %q in:\n%s", args, status, wantStatus, want, said[max(0, len(said)-3000):])
		}
	}
	return said
}

func TestInputsVerdictsAndChanges(t *testing.T) {
	w := newWorkshop(t)
	w.write("RISCV.td", w.read("RISCV.td")+"def new_rule : Combine<(sub (xor $x, 85), (xor $x, 85)), (just 0)>;\n")
	for name, source := range map[string]string{"near.ll": shifts, "far.ll": shifts} {
		testtool.Run(t, os.Args[0], "-cover", w.path("now"), w.write(name, source))
	}
	base := w.count("base", difference)
	got := map[string]string{}
	for _, rule := range w.report(w.path("now"), "-base", base).Rules {
		got[rule.Name] = strings.ReplaceAll(fmt.Sprint(rule.Verdict, " ", rule.Inputs, " ", rule.Change), w.path("")+string(os.PathSeparator), "")
	}
	for name, want := range map[string]string{
		"SLLI":         "proved [far.ll near.ll] gained",
		"RET":          "proved [far.ll near.ll] ",
		"SUB":          "proved [] lost",
		"new_rule":     "unjudged [] ",
		"merge_stores": "tested [] ",
	} {
		if diff := cmp.Diff(want, got[name]); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
	expectOutput(t, 0, []string{"cover", w.path("RISCV.td"), w.path("now"), "-base", base},
		"Fired only in the base:\nRISCV/Arithmetic.td:", "fired by: "+w.path("far.ll"), "unjudged: it has no stored verdict", "Against the base: 4 gained, 1 lost")
}

func TestOnlyOwnFilesCount(t *testing.T) {
	w := workshop{t, t.TempDir()}
	counts := w.count("counts", difference)
	mine := w.write("Mine.td", "include \"RISCV.td\"\ndef mine : Combine<(sub (xor $x, 85), (xor $x, 85)), (just 0)>;\n")
	said := expectOutput(t, 1, []string{"cover", mine, counts, "-fail-under=0.1"}, "Mine.td:2: combine mine", "RISCV: 0 of 1 rules fired", "Built in, and not counted: 2 of")
	if strings.Contains(said, "shl_shl") {
		t.Error("the gaps of the prelude are listed")
	}
	expectOutput(t, 0, []string{"cover", mine, counts, "-fail-under=0.1", "-built-in"}, "RISCV: 2 of ", "shl_shl")
}

func TestBuiltInDescriptionsByName(t *testing.T) {
	w := workshop{t, t.TempDir()}
	counts := w.count("counts", difference)
	t.Chdir(t.TempDir())
	expectOutput(t, 0, []string{"cover", "riscv", counts}, "\nRISCV/Arithmetic.td:", "RISCV: 2 of ")
	expectOutput(t, 0, []string{"cover", "RISCV", "-format=html"}, "RISCV: rule coverage")
	expectOutput(t, 0, []string{"check", "RISCV.td"}, "")
	expectOutput(t, 0, []string{"prove", "RISCV", "-solver=none"}, "0 refuted")
	expectOutput(t, 0, []string{"records", "RISCV"}, "def SUB {")
	expectOutput(t, 0, []string{"gen", "RISCV", "-o", w.path("backend")}, "")
	expectOutput(t, 1, []string{"check", "RISCVI"}, "there is no file 'RISCVI'")
	if left, err := os.ReadDir("."); len(left) > 0 || err != nil {
		t.Errorf("the commands leave %v behind: %v", left, err)
	}
	t.Chdir(w.dir)
	expectOutput(t, 1, []string{"check", strings.TrimPrefix(w.write("RISCV.td", "def mine : Unknown;"), w.dir+string(os.PathSeparator))}, "no class named 'Unknown'")
}
