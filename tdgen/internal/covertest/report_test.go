package covertest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/aarch64"
	"github.com/tdgen/tdgen/gen/amdgpu"
	"github.com/tdgen/tdgen/gen/riscv"
	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/internal/support/profile"
	"github.com/tdgen/tdgen/internal/test/testtool"
	"github.com/tdgen/tdgen/targets"
	"github.com/tdgen/tdgen/tdgen/internal/cli"
	"github.com/tdgen/tdgen/tdgen/internal/cover"
)

// asCompiler is set where the test's own program is to be tdc.
const asCompiler = "TDC_TEST_IS_THE_COMPILER"

func TestMain(m *testing.M) {
	if os.Getenv(asCompiler) != "" {
		driver.Main(riscv.Backend, x86.Backend, aarch64.Backend, amdgpu.Backend)
	}
	os.Setenv(asCompiler, "1")
	os.Exit(m.Run())
}

const (
	shifts = `define i64 @near(i64 %a) {
  %x = shl i64 %a, 3
  %y = shl i64 %x, 2
  ret i64 %y
}
define i64 @far(i64 %a) {
  %x = shl i64 %a, 40
  %y = shl i64 %x, 30
  ret i64 %y
}
`
	difference = "define i64 @f(i64 %a, i64 %b) {\n  %x = sub i64 %a, %b\n  ret i64 %x\n}\n"
)

// workshop is a folder with a copy of the descriptions.
type workshop struct {
	*testing.T
	dir string
}

func newWorkshop(t *testing.T) workshop {
	w := workshop{t, t.TempDir()}
	if err := os.CopyFS(w.dir, targets.FS); err != nil {
		t.Fatal(err)
	}
	return w
}

func (w workshop) path(name string) string { return filepath.Join(w.dir, name) }

func (w workshop) read(name string) string {
	text, err := os.ReadFile(w.path(name))
	if err != nil {
		w.Fatal(err)
	}
	return string(text)
}

func (w workshop) write(name, text string) string {
	if err := os.WriteFile(w.path(name), []byte(text), 0o666); err != nil {
		w.Fatal(err)
	}
	return w.path(name)
}

// count adds a module's counts to a profile, and returns its path.
func (w workshop) count(name, source string, flags ...string) string {
	testtool.Run(w, os.Args[0], append(flags, "-mtriple=riscv64", "-cover", w.path(name), w.write("input.ll", source))...)
	return w.path(name)
}

func (w workshop) cover(args ...string) (status int, stdout, stderr string) {
	return tdgen(append([]string{"cover", w.path("RISCV.td")}, args...)...)
}

func tdgen(args ...string) (status int, stdout, stderr string) {
	var out, err bytes.Buffer
	status = cli.Main(args, strings.NewReader(""), &out, &err)
	return status, out.String(), err.String()
}

func (w workshop) report(args ...string) (r cover.Report) {
	w.Helper()
	status, text, log := w.cover(append(args, "-format=json")...)
	if err := json.Unmarshal([]byte(text), &r); err != nil || status != 0 {
		w.Fatalf("status %d, %v: %s", status, err, log)
	}
	return r
}

func tried(r cover.Report) map[string]profile.Counts {
	counts := map[string]profile.Counts{}
	for _, rule := range r.Rules {
		if rule.Tried > 0 {
			counts[rule.Name] = rule.Counts
		}
	}
	return counts
}

func applied(n uint64) profile.Counts { return profile.Counts{Tried: n, Applied: n} }

func TestExactCountsAndWhatRemovingAnInputUncovers(t *testing.T) {
	w := newWorkshop(t)
	w.count("first", shifts)
	first, second := w.count("first", shifts), w.count("second", difference)
	both := w.report(first, second)
	want := map[string]profile.Counts{"shl_shl": {Tried: 4, RefusedByCondition: 2, Applied: 2}, "shl_all_out": applied(2),
		"SLLI": applied(2), "(i64 simm12:$c)": applied(2), "SUB": applied(1), "RET": applied(5)}
	if diff := cmp.Diff(want, tried(both)); diff != "" || both.Total.Fired != len(want) || len(both.Stale) > 0 {
		t.Errorf("%d fired, stale %v (-want +got):\n%s", both.Total.Fired, both.Stale, diff)
	}
	if diff := cmp.Diff(map[string]profile.Counts{"SUB": applied(1), "RET": applied(1)}, tried(w.report(second))); diff != "" {
		t.Errorf("without the shifts (-want +got):\n%s", diff)
	}
}

func TestEditsKeepTheCountsOfOtherRules(t *testing.T) {
	w := newWorkshop(t)
	counts := w.count("counts", shifts)
	edited := strings.NewReplacer("When<(ult (add $a, $b), (width $x))>", "When<(ugt (width $x), (add $a, $b))>", "#_all_out", "#_wholly_out").Replace(w.read("prelude/Combines.td"))
	w.write("prelude/Combines.td", edited)
	w.write("RISCV/Arithmetic.td", "// Every line moves.\n"+w.read("RISCV/Arithmetic.td"))
	// An earlier rule with the same pattern takes the name of one that has no name of its own.
	w.write("RISCV/Moves.td", strings.Replace(w.read("RISCV/Moves.td"), "\ndef : Pat<", "\nlet Priority = -9 in def : Pat<(i64 simm12:$c), (LI $c)>, When<(ne $c, 5)>;\ndef : Pat<", 1))
	r := w.report(counts, "-I", w.dir)
	got := tried(r)
	if moved, ok := got["(i64 simm12:$c)#2"]; ok {
		got["(i64 simm12:$c)"] = moved
		delete(got, "(i64 simm12:$c)#2")
	}
	if diff := cmp.Diff(map[string]profile.Counts{"SLLI": applied(1), "(i64 simm12:$c)": applied(1), "RET": applied(2)}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	want := []cover.Stale{{Name: "shl_all_out", Kind: "combine", Applied: 1}, {Name: "shl_shl", Kind: "combine", Applied: 1, Changed: true}}
	if diff := cmp.Diff(want, r.Stale); diff != "" {
		t.Errorf("stale (-want +got):\n%s", diff)
	}
	if status, _, log := w.cover("-I", w.dir, "-witness", w.path("witnesses"), "-compiler", os.Args[0]); status != 1 || !strings.Contains(log, "run go generate") {
		t.Errorf("a compiler that is older than the description gives status %d: %s", status, log)
	}
}

func TestTextAndStatus(t *testing.T) {
	w := newWorkshop(t)
	counts := w.count("counts", shifts)
	for _, c := range []struct {
		args   []string
		status int
		want   string
	}{
		{[]string{counts, "-fail-under=0.1"}, 0, `(?s)Ruled out.*Never fired:.*: combine lshr_lshr \[op = lshr\]\n.*\nprelude/Combines.td +2 .*\nRISCV: 5 of \d+ rules fired \(0\.\d%\)\n$`},
		{[]string{counts, "-all"}, 0, `combine shl_shl \[op = shl\]: tried 2, refused by its condition 1, refused as illegal 0, applied 1\n`},
		{[]string{counts, "-fail-under=50"}, 1, `error: 0\.\d% of the rules fired, which is under 50%`},
		{[]string{"-fail-under=NaN"}, 2, "from 0 to 100"},
		{[]string{"-format=xml"}, 2, "not 'xml'"},
		{[]string{w.path("input.ll")}, 1, `input.ll:1:1: error: this is not a profile`},
		{[]string{w.path("absent")}, 1, "no such file"},
		{[]string{"-witness", w.dir, "-compiler", w.path("absent")}, 1, "name the target's compiler"},
	} {
		if status, text, log := w.cover(c.args...); status != c.status || !regexp.MustCompile(c.want).MatchString(text+log) {
			t.Errorf("%v: status %d, want %d and %s in:\n%s%s", c.args, status, c.status, c.want, text[max(0, len(text)-1500):], log)
		}
	}
}

func TestGenhtmlReadsLCOV(t *testing.T) {
	genhtml := testtool.Need(t, "genhtml")
	w := newWorkshop(t)
	if status, _, log := w.cover(w.count("counts", difference), "-format=lcov", "-o", w.path("rules.info")); status != 0 {
		t.Fatal(log)
	}
	summary := testtool.Run(t, genhtml, "--branch-coverage", "-o", w.path("html"), w.path("rules.info"))
	if !regexp.MustCompile(`(?s)lines\.+: .*\([2-4] of \d+ lines\).*branches\.+: `).MatchString(summary) {
		t.Errorf("the lines of two rules should be hit:\n%s", summary)
	}
}

func TestWitnessesCloseTheGaps(t *testing.T) {
	w := newWorkshop(t)
	r := w.report(w.count("counts", shifts), "-witness", w.path("witnesses"), "-compiler", os.Args[0])
	var files []string
	for _, rule := range r.Rules {
		isGap := rule.Applied == 0 && rule.RuledOut == ""
		if (rule.Witness != "" || rule.NoWitness != "") != isGap {
			t.Errorf("%s: applied %d, with the witness %q or the reason %q", rule.Name, rule.Applied, rule.Witness, rule.NoWitness)
		}
		if rule.NoWitness != "" && !strings.Contains(w.read("witnesses/missing.txt"), rule.NoWitness) {
			t.Errorf("missing.txt lacks %s", rule.Name)
		}
		if rule.Name == "SUB" && (!strings.Contains(rule.WitnessIR, "define ") || !strings.Contains(rule.WitnessCode, "\tsub\t")) {
			t.Errorf("SUB has the witness\n%s\nwith the code\n%s", rule.WitnessIR, rule.WitnessCode)
		}
		if rule.Witness != "" {
			files = append(files, rule.Witness)
		}
	}
	if !strings.Contains(w.read("witnesses/missing.txt"), "the earlier rule ") {
		t.Error("no rule is said to be hidden by another")
	}
	// Each is a file that a user can compile as it says.
	flagsOf := regexp.MustCompile(`(?m)^; FLAGS:(.*)`)
	var sample []string
	for i := 0; i < len(files); i += 25 {
		text := w.read(filepath.Join("witnesses", filepath.Base(files[i])))
		w.count("after", text, strings.Fields(flagsOf.FindStringSubmatch(text)[1])...)
		sample = append(sample, files[i])
	}
	for i, rule := range w.report(w.path("after")).Rules {
		if slices.Contains(sample, r.Rules[i].Witness) && rule.Applied == 0 {
			t.Errorf("%s does not fire %s", r.Rules[i].Witness, rule.Name)
		}
	}
	t.Run("LLVM reads them", func(t *testing.T) {
		var module strings.Builder
		declared := map[string]bool{}
		for i, file := range files {
			text := strings.ReplaceAll(w.read(filepath.Join("witnesses", filepath.Base(file))), "@witness", fmt.Sprint("@witness", i))
			for line := range strings.Lines(strings.NewReplacer("@callee", fmt.Sprint("@callee", i), "@labels", fmt.Sprint("@labels", i)).Replace(text)) {
				if !declared[line] {
					module.WriteString(line)
				}
				declared[line] = strings.HasPrefix(line, "declare") || strings.HasPrefix(line, "@") || strings.HasPrefix(line, "target")
			}
		}
		testtool.Run(t, testtool.Need(t, "opt"), "-disable-output", w.write("all.ll", module.String()))
	})
}

// TestPageInABrowser uses the page as a person would, with a script that stands for the mouse.
func TestPageInABrowser(t *testing.T) {
	chromium := testtool.Need(t, "chromium")
	w := newWorkshop(t)
	const hostile = `// </script><img src=x onerror="document.title='run'"><!-- @SCRIPT@ &amp;`
	w.write("RISCV/Arithmetic.td", hostile+"\n"+w.read("RISCV/Arithmetic.td"))
	for name, profiles := range map[string][]string{"counted.html": {w.count("counts", shifts), "-base", w.count("base", difference), "-witness", w.path("found"), "-compiler", os.Args[0]}, "bare.html": nil} {
		if status, _, log := w.cover(append(profiles, "-format=html", "-o", w.path(name))...); status != 0 {
			t.Fatal(log)
		}
	}
	tour, err := os.ReadFile("testdata/tour.html")
	if err != nil {
		t.Fatal(err)
	}
	args := []string{"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--allow-file-access-from-files", "--user-data-dir=" + w.path("browser"), "--virtual-time-budget=60000", "--dump-dom"}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	dom := testtool.Run(t, chromium, append(args, "file://"+w.write("tour.html", string(tour)))...)
	var got map[string]string
	seen := regexp.MustCompile(`<pre>([^<]*)</pre>`).FindStringSubmatch(dom)
	if seen == nil || json.Unmarshal([]byte(html.UnescapeString(seen[1])), &got) != nil {
		t.Fatalf("the tour did not end:\n%s", dom)
	}
	want := map[string]string{
		"fired": "5rules fired", "first line": hostile, "images": "0", "requests": "0", "title": "RISCV: rule coverage",
		"instances": "lshr_lshr shl_shl", "line": "1/2", "unused instances": "lshr_lshr", "unused lines only": "true", "found": "shl_all_out",
		"verdict": "proved", "inputs": "Fired by " + w.path("input.ll"), "lost": "SUB", "witness has code": "true",
		"first view without a profile": "Legality", "add": "legal", "frem": "call", "sextload from i8": "legal", "linked rule": "ADD",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
