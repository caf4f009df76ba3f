package driver

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/internal/compile"
	"github.com/tdgen/tdgen/internal/support/profile"
	"github.com/tdgen/tdgen/internal/test/testtool"
)

// function returns f(%a, %b, %p), which returns %r. Its statements start on line 2.
func function(statements ...string) string {
	return "define i64 @f(i64 %a, i64 %b, ptr %p) {\n" + strings.Join(statements, "\n") + "\nret i64 %r\n}\n"
}

var (
	twoShifts   = function("%x = shl i64 %a, 3", "%r = shl i64 %x, 2")
	threeShifts = function("%x = shl i64 %a, 3", "%y = shl i64 %x, 2", "%r = shl i64 %y, 4")
	farShifts   = function("%x = shl i64 %a, 40", "%r = shl i64 %x, 30")
	absolute    = function("%r = call i64 @llvm.abs.i64(i64 %a, i1 false)")
	reloaded    = function("store i64 %a, ptr %p", "%r = load i64, ptr %p")
	// Lines and numbers of nodes change with the description and the reader.
	incidental = regexp.MustCompile(`(\.td:|\bv)\d+\b`)
)

func steady(text string) string { return incidental.ReplaceAllString(text, "${1}N") }

func TestProfileOfConcurrentCompilations(t *testing.T) {
	var p Profile
	var group sync.WaitGroup
	for _, source := range []string{twoShifts, threeShifts, farShifts, absolute, malformed} {
		group.Go(func() {
			if _, err := Compile("f.ll", []byte(source), Options{Profile: &p}, x86.Backend); (err != nil) != (source == malformed) {
				t.Errorf("%s: %v", source, err)
			}
		})
	}
	group.Wait()
	var text bytes.Buffer
	counts := profile.Profile{}
	got := map[string]profile.Counts{}
	if _, err := p.WriteTo(&text); err != nil {
		t.Fatal(err)
	}
	if err := counts.Read("profile", &text); err != nil {
		t.Fatal(err)
	}
	want := map[string]profile.Counts{"shl_shl": {Tried: 4, RefusedByCondition: 1, Applied: 3}, "abs_by_smax": {Tried: 1, RefusedAsIllegal: 1},
		"abs.i64": {Tried: 1, Applied: 1}, "RET": {Tried: 4, Applied: 4}}
	for key, c := range counts {
		if _, ok := want[key.Name]; ok {
			got[key.Name] = c
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestTrace(t *testing.T) {
	for source, want := range map[string]string{
		twoShifts: `*** f: combine ***
#1 combine shl_shl (prelude/Combines.td:N) at <stdin>:3
     (shl.i64:vN (shl.i64:vN vN, i64 3), i64 2)
  => (shl.i64:vN vN, i64 5)
*** f: select ***
selection RET (X86/Control.td:N) at <stdin>:4
     (ret vN)
  => RET vN:GR64(AX)
selection SHL64ri (X86/Shifts.td:N) at <stdin>:3
     (shl.i64:vN vN, i64 5)
  => vN:GR64 = SHL64ri vN:GR64, 5
`,
		reloaded: "#1 native forward_stores (prelude/NativeCombines.td:N) at <stdin>:3\n     (load.i64:vN vN)\n  => (param.i64:vN)\n",
		absolute: "*** f: legalize ***\naction abs.i64 (Expand) at <stdin>:2\n     (abs.i64:vN vN)\n  => (select.i64:vN (slt.i1:vN ",
	} {
		if _, _, log := invoke(source, "-trace-rules", "-"); !strings.Contains(steady(log), want) {
			t.Errorf("got:\n%s\nwant in it:\n%s", log, want)
		}
	}
}

func TestWhyNamesTheTestThatFails(t *testing.T) {
	load := "%x = load i64, ptr %p"
	for _, c := range []struct{ source, flags, want string }{
		{twoShifts, "shl_shl", "at <stdin>:2\n     vN is param, not shl\n"},
		{twoShifts, "shl_shl", "at <stdin>:3\n     it applies\n"},
		{function("%x = shl i64 %a, %b", "%r = shl i64 %x, 2"), "shl_shl", "vN is not a constant"},
		{farShifts, "shl_shl", "its condition does not hold: (ult (add imm:$a, imm:$b), (width $x))"},
		{twoShifts, "shl_shl -disable-rule shl_shl", "it would apply, but it is turned off"},
		{twoShifts, "shl_shl -rewrite-limit 0", "it would apply, but the limit on rewrites is reached"},
		{absolute, "abs_by_smax", "would build something that this processor cannot select"},
		{function("%r = and i64 %a, %b"), "and_self", "vN is not the same value as vN"},
		{twoShifts, "SHL32ri", "vN has type i64, not i32"},
		{twoShifts, "POPCNT64", "why POPCNT64: no ctpop is left for selection"},
		{function("%r = and i64 %a, 1000"), "AND64rr", "the earlier rule "},
		{function("%r = xor i64 %a, 8589934592"), "XOR64ri", "i64 8589934592 is not between -2147483648 and 2147483647"},
		{function("%x = xor i64 %a, -1", "%r = and i64 %b, %x"), "ANDN64", "it matches, but needs bmi"},
		{function(load, "%y = xor i64 %x, %a", "%r = mul i64 %y, %x"), "XOR64rm", "vN cannot be folded, as it has 2 uses"},
		{function(load, "store i64 0, ptr %p", "%r = xor i64 %x, %a"), "XOR64rm", "before a write"},
		{reloaded, "forward_stores", "at <stdin>:2\n     it finds nothing to do here\n"},
		{reloaded, "forward_stores", "at <stdin>:3\n     it applies\n"},
	} {
		if _, _, log := invoke(c.source, strings.Fields("- -why "+c.flags)...); !strings.Contains(steady(log), c.want) {
			t.Errorf("-why %s gives:\n%s\nwant in it: %s", c.flags, log, c.want)
		}
	}
}

// The walk over a pattern must never stand for the matcher, nor may asking change the code.
func TestWatchingLeavesTheCodeAlone(t *testing.T) {
	files := testtool.Glob(t, testtool.Path(t, "testdata/traps/*.ll"))
	if len(files) == 0 {
		t.Fatal("there are no inputs")
	}
	flags := []string{"-trace-rules", "-cover", filepath.Join(t.TempDir(), "profile")}
	for i, rule := range x86.Backend.Description.Rules {
		if i%16 == 0 || !strings.HasPrefix(rule.Place, "X86/Vector") && i%3 == 0 {
			flags = append(flags, "-why", rule.Name)
		}
	}
	for _, file := range files[:4] {
		_, want, _ := invoke("", file, "-o", "-")
		status, got, log := invoke("", append(flags, file, "-o", "-")...)
		if diff := cmp.Diff(want, got); diff != "" || status != 0 {
			t.Errorf("%s: status %d (-want +got):\n%s", file, status, diff)
		}
		if strings.Contains(log, "its operands in the other order") {
			t.Errorf("%s: a pattern matches as data, but not as code", file)
		}
	}
}

func TestBisecting(t *testing.T) {
	for flags, want := range map[string]int{"-rewrite-limit 0": 3, "-rewrite-limit 1": 2, "-rewrite-limit 2": 1, "-disable-rule shl_shl": 3, "-disable-rule add_zero": 1} {
		_, graph, _ := invoke(threeShifts, strings.Fields("- -stop-after combine-legal "+flags)...)
		if got := strings.Count(graph, "shl"); got != want {
			t.Errorf("%s leaves %d shifts, want %d", flags, got, want)
		}
	}
	// The numbers run through the module, whatever the number of processors.
	var module strings.Builder
	for i := range 40 {
		module.WriteString(strings.Replace(twoShifts, "@f", fmt.Sprint("@f", i), 1))
	}
	for name, want := range map[string]int{"f24": 1, "f25": 2} {
		if _, graph, _ := invoke(module.String(), "-", "-stop-after=combine", "-rewrite-limit=25", "-function", name); strings.Count(graph, "shl") != want {
			t.Errorf("%s should have %d shifts:\n%s", name, want, graph)
		}
	}
}

func TestARuleMayBeNamedByItsLine(t *testing.T) {
	for _, rule := range x86.Backend.Description.Rules {
		if rule.Name == "shl_shl" {
			if _, text, _ := invoke(twoShifts, "-", "-disable-rule", filepath.Base(rule.Place)); strings.Contains(text, "$5") || text == "" {
				t.Errorf("the shifts were combined:\n%s", text)
			}
		}
	}
}

func TestWatchingFaults(t *testing.T) {
	for flags, want := range map[string]string{
		"-why shl_shk":              "1 tdc: error: X86 has no rule 'shl_shk'; did you mean 'shl_shl'?",
		"-disable-rule Absent.td:1": "1 tdc: error: X86 defines no rule at Absent.td:1",
		"-disable-rule RET":         "1 <stdin>:4:1: error: ret on this processor is not supported",
		"-function g":               "1 tdc: error: the module defines no function 'g'",
		"-rewrite-limit -1":         "2 tdc: error: invalid value '-1' for -rewrite-limit",
		"-graphviz":                 "2 tdc: error: -graphviz needs -stop-after",
		"-cover explain.go":         "1 tdc: error: explain.go is not a profile",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "explain.go"), []byte("package driver\n"), 0o666); err != nil {
			t.Fatal(err)
		}
		t.Chdir(dir)
		if status, _, log := invoke(twoShifts, strings.Fields("- "+flags)...); !strings.HasPrefix(fmt.Sprint(status, " ", log), want) {
			t.Errorf("%s: got %d %s, want %s", flags, status, log, want)
		}
	}
}

func TestAnnotationsAreOnlyComments(t *testing.T) {
	_, want, _ := invoke(twoShifts, "-")
	_, got, _ := invoke(twoShifts, "-", "-annotate")
	if !regexp.MustCompile(`shlq\t\$5, %r\w+ +# X86/Shifts.td:\d+: SHL64ri\n`).MatchString(got) {
		t.Errorf("the shift has no comment:\n%s", got)
	}
	if diff := cmp.Diff(want, regexp.MustCompile(` +# X86/.*`).ReplaceAllString(got, "")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestGraphvizReadsEveryStage(t *testing.T) {
	dot := testtool.Need(t, "dot")
	stages := compile.StageNames()
	source, err := os.ReadFile(testtool.Path(t, "examples/collatz.ll"))
	if err != nil {
		t.Fatal(err)
	}
	var all strings.Builder
	for _, stage := range stages[:len(stages)-1] {
		_, text, _ := invoke(strings.ReplaceAll(string(source), "@steps", `@"a \22b\5C"`), "-", "-graphviz", "-stop-after", stage)
		all.WriteString(text)
	}
	path := filepath.Join(t.TempDir(), "stages.dot")
	if err := os.WriteFile(path, []byte(all.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	drawn := testtool.Run(t, dot, "-Tsvg", path)
	if got, want := strings.Count(drawn, ">a &quot;b\\</text>"), len(stages)-1; got != want || !strings.Contains(drawn, "SHR64ri") || !strings.Contains(drawn, "= lshr i64") {
		t.Errorf("the function is drawn %d times, want %d, with its nodes and instructions", got, want)
	}
}
