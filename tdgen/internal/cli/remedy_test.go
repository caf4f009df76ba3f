package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/test/testtool"
)

func TestRemedies(t *testing.T) {
	remedy := regexp.MustCompile(`(?m)^note: it is right (.*) in the result$`)
	for rule, want := range map[string]string{
		"(nsw (add (add i8:$x, imm:$a), imm:$b)), (nsw (add $x, (add $a, $b)))": "without nsw on add",
		"(nuw (sub i8:$x, (sub 0, $y))), (nsw (nuw (add $x, $y)))":              "without nsw on add and without nuw on add",
		"(select $c, i1:$x, 0), (and $c, $x)":                                   "with (freeze $x) for $x",
		"(mul i8:$x, 2), (add $x, $x)":                                          "with (freeze $x) for $x",
		"(mul i8:$x, 2), (nuw (add $x, $x))":                                    "without nuw on add and with (freeze $x) for $x",
		"(sub i8:$x, $y), (nsw (sub $y, $x))":                                   "",
	} {
		file := filepath.Join(t.TempDir(), "Mine.td")
		if err := os.WriteFile(file, []byte("include \"Small.td\"\ndef wrong : Combine<"+rule+">;"), 0o666); err != nil {
			t.Fatal(err)
		}
		status, _, stderr := tdgen("prove", "-rule", "wrong", "-solver", testtool.Need(t, "z3"), "-I", "testdata", file)
		if diff := cmp.Diff(want, strings.Join(captured(remedy, stderr), "")); diff != "" || status != 1 {
			t.Errorf("%s: status %d (-want +got):\n%s\n%s", rule, status, diff, stderr)
		}
	}
}
