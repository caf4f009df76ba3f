package eval

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/test/testtool"
	"github.com/tdgen/tdgen/tdlang/internal/record"
	"github.com/tdgen/tdgen/tdlang/internal/source"
	"github.com/tdgen/tdgen/tdlang/internal/syntax"
)

// smallLimits are reached quickly, unlike the real ones.
var smallLimits = record.Limits{
	Elements: 1000, Records: 500, Recursion: 100, String: 1 << 20, Printed: 2 << 20, Dag: 1 << 20,
	Memory: 4 << 20, Steps: 2_000_000,
}

func run(text string) (*record.World, *source.Set, []*source.Diagnostic) {
	input := syntax.Input{Name: "test.td", Text: text, Include: func(string, []string) (string, string, error) {
		return "", "", errors.New("there are no files")
	}}
	var files source.Set
	var syntaxLog, log source.Log
	world := Run(syntax.Parse(input, &files, &syntaxLog), Options{Limits: smallLimits, WarnUnused: true}, &log)
	return world, &files, append(log.Errors, syntaxLog.Errors...)
}

func TestLimitsThatAreReachedGradually(t *testing.T) {
	for _, test := range []struct{ text, message string }{
		{"multiclass M<int n> { foreach i = !range(n) in def; } defm : M<900>;", "more records than the limit of 500"},
		{"multiclass M { def a; " + strings.Repeat("defm : M;", 20) + "}", "more than the limit of 4 MB"},
		{"class T<int d, int i> { list<T> L = !if(d, [T<!sub(d, 1), !mul(i, 2)>, T<!sub(d, 1), !add(i, i, 1)>], []); } def : T<40, 0>;", "more records than the limit of 500"},
		{`foreach i = 0...99 in foreach j = !range(i) in assert 1, "";`, "loops run more often than the limit of 1,000"},
		{`defvar s = !foldl("", !range(900), s, i, s # "` + strings.Repeat("x", 25) + `");`, "values need more than the limit of 4 MB"},
		{"class C { bits<999> B; bits<999> D = B; } foreach i = 0...399 in def : C { bits<999> E = D; bits<999> F = E; let B = i; }", "limit of 2,000,000 steps"},
		{"def op; defvar d = !foldl((op), !range(200), d, i, (op d));", "recursion limit of 100"},
	} {
		if _, _, errs := run(test.text); len(errs) != 1 || !strings.Contains(errs[0].Message, test.message) {
			t.Errorf("%s\nwant one error with %q, got %v", test.text, test.message, errs)
		}
	}
}

// FuzzRun checks that any text gives either errors with places, or records that
// can be written out.
func FuzzRun(f *testing.F) {
	paths := testtool.Glob(f, "../../testdata/*.td")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		world, files, errs := run(text)
		for _, d := range errs {
			file := files.File(d.Pos)
			if file == nil {
				t.Fatalf("the error %q has no place", d.Message)
			}
			file.Locate(d.Pos)
		}
		if len(errs) > 0 {
			return
		}
		var dump bytes.Buffer
		if err := errors.Join(world.WriteText(io.Discard), world.WriteJSON(&dump, files)); err != nil {
			t.Fatal(err)
		}
		if !json.Valid(dump.Bytes()) {
			t.Fatalf("invalid JSON: %s", &dump)
		}
	})
}
