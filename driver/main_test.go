package driver

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/runtime/match"
)

func invoke(input string, args ...string) (status int, stdout, stderr string) {
	var out, err bytes.Buffer
	status = command("tdc", args, strings.NewReader(input), &out, &err, []*match.Backend{x86.Backend})
	return status, out.String(), err.String()
}

const (
	countsBits = "define i32 @f(i32 %x) #0 {\n  %n = call i32 @llvm.ctpop.i32(i32 %x)\n  ret i32 %n\n}\ndeclare i32 @llvm.ctpop.i32(i32)\n"
	plain      = countsBits + "attributes #0 = { nounwind }\n"
	malformed  = "define i32 @f() {\n\tret i32 %missing\n}\n"
)

func TestFlagsAndAttributesChooseTheProcessor(t *testing.T) {
	attributes := func(text string) string { return countsBits + "attributes #0 = { " + text + " }\n" }
	for _, c := range []struct {
		input string
		args  []string
		want  bool
	}{
		{plain, nil, false},
		{plain, []string{"-mcpu=haswell"}, true},
		{plain, []string{"--mattr", "+popcnt"}, true},
		{plain, []string{"-mcpu", "haswell", "-mattr=-popcnt"}, false},
		{attributes(`"target-cpu"="nehalem"`), nil, true},
		{attributes(`"target-cpu"="nehalem"`), []string{"-mcpu=x86-64"}, false},
		{attributes(`"target-cpu"="unheard-of" "target-features"="+avx512new,-unheard-of,+popcnt"`), nil, true},
		{attributes(`"target-features"="+popcnt"`), []string{"-mattr=-popcnt"}, false},
	} {
		status, stdout, stderr := invoke(c.input, append(c.args, "-")...)
		if got := strings.Contains(stdout, "popcnt"); status != 0 || got != c.want {
			t.Errorf("%v on\n%s\nexits with %d; popcnt is used: %v\n%s", c.args, c.input, status, got, stderr)
		}
	}
}

func TestFaultsAndTheirStatus(t *testing.T) {
	for _, c := range []struct {
		input  string
		args   []string
		status int
		want   string
	}{
		{malformed, []string{"-"}, 1, "<stdin>:2:10: error: "},
		{malformed, []string{"-"}, 1, "\n\tret i32 %missing\n\t        ^\n"},
		{"\ntarget triple = \"vax-dec-vms\"\n", []string{"-"}, 1, "<stdin>:2:17: error: the target 'vax-dec-vms' is not supported"},
		{plain, []string{"-mtriple=x86_46-linux", "-"}, 1, "did you mean 'x86_64'?"},
		{plain, []string{"-mtriple=x86_64-pc-windows-msvc", "-"}, 1, "is not supported"},
		{plain, []string{"-mcpu=hasewll", "-"}, 1, "did you mean 'haswell'?"},
		{plain, []string{"-mattr=+avx3", "-"}, 1, "the feature 'avx3' is not supported; did you mean"},
		{"", []string{"absent.ll"}, 1, "absent.ll"},
		{"", nil, 2, "usage"},
		{"", []string{"-stop-after=selcet", "-"}, 2, "did you mean 'select'?"},
		{"", []string{"-relocation-model=ropi", "-"}, 2, "pic or static"},
	} {
		if status, stdout, stderr := invoke(c.input, c.args...); status != c.status || stdout != "" || !strings.Contains(stderr, c.want) {
			t.Errorf("%v exits with %d, want %d and %q:\n%s%s", c.args, status, c.status, c.want, stdout, stderr)
		}
	}
}

func TestAFailedRunKeepsEarlierOutput(t *testing.T) {
	input := filepath.Join(t.TempDir(), "f.ll")
	outputAfter := func(source string) string {
		if err := os.WriteFile(input, []byte(source), 0o666); err != nil {
			t.Fatal(err)
		}
		invoke("", input)
		text, err := os.ReadFile(strings.TrimSuffix(input, "ll") + "s")
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	if first := outputAfter(plain); !strings.Contains(first, "retq") || outputAfter(plain+strings.Replace(malformed, "@f", "@g", 1)) != first {
		t.Errorf("the output is missing, or was changed:\n%s", first)
	}
}

func TestTheInputIsNeverReplaced(t *testing.T) {
	input := filepath.Join(t.TempDir(), "a.ll")
	link := input + ".link"
	if err := errors.Join(os.WriteFile(input, []byte(plain), 0o666), os.Symlink(input, link)); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{{"-o", input}, {"-o", link}, {"-cpu-profile", input}} {
		status, _, stderr := invoke("", append(args, input)...)
		if kept, _ := os.ReadFile(input); status != 1 || string(kept) != plain {
			t.Errorf("%v exits with %d and leaves %.40q: %s", args, status, kept, stderr)
		}
	}
}

func TestStagesCanBeShown(t *testing.T) {
	_, stdout, stderr := invoke(plain, "-stop-after=combine", "-print-after-all", "-time-passes", "-")
	if !strings.Contains(stdout, "ctpop") || !strings.Contains(stderr, "*** after read ***") || strings.Contains(stderr, "after select") || !strings.Contains(stderr, "total") {
		t.Errorf("standard output:\n%s\nstandard error:\n%s", stdout, stderr)
	}
}

func TestCompileReturnsAnErrorWithItsPlace(t *testing.T) {
	_, err := Compile("f.ll", []byte(malformed), Options{}, x86.Backend)
	got, ok := errors.AsType[*Error](err)
	if !ok {
		t.Fatalf("got %v", err)
	}
	if diff := cmp.Diff(Error{File: "f.ll", Line: 2, Column: 10, Excerpt: "\tret i32 %missing\n\t        ^"}, *got, cmpopts.IgnoreFields(Error{}, "Message")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
