package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/test/testtool"
)

func tdgen(args ...string) (status int, stdout, stderr string) {
	var out, err bytes.Buffer
	status = Main(args, strings.NewReader(""), &out, &err)
	return status, out.String(), err.String()
}

var (
	wanted  = regexp.MustCompile(`(?m)^// want (.*)$`)
	finding = regexp.MustCompile(`(?m)^(?:testdata/)?(?:faulty/\w+\.td:)?(\S+: (?:error|warning): .*)$`)
)

func captured(pattern *regexp.Regexp, text string) (lines []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		lines = append(lines, match[1])
	}
	return lines
}

// Each file names its command in its first line, and lists the messages that it must give.
func TestFaultyDescriptions(t *testing.T) {
	files := testtool.Glob(t, "testdata/faulty/*.td")
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			want := captured(wanted, string(text))
			if len(want) == 0 {
				t.Fatal("the file wants no message")
			}
			isError := strings.Contains(want[0], ": error: ")
			expect := func(args ...string) {
				t.Helper()
				status, _, stderr := tdgen(append(args, "-I", "testdata", file)...)
				if diff := cmp.Diff(want, captured(finding, stderr)); diff != "" || (status == 1) != isError {
					t.Errorf("%v exits with %d (-want +got):\n%s", args, status, diff)
				}
			}
			if strings.HasPrefix(string(text), "// tdgen check") {
				expect("check")
				return
			}
			if isError {
				expect("prove", "-rule", "wrong", "-solver", "none")
			}
			expect("prove", "-rule", "wrong", "-solver", testtool.Need(t, "z3"))
		})
	}
}

func TestWhatIsSaidOfInstructionsIsProved(t *testing.T) {
	status, stdout, _ := tdgen("prove", "-json", "-solver", "none", "-cache", "none", "-I", "testdata", "testdata/Claims.td",
		"-rule", "SUM for LONGSUM", "-rule", "SUM for LONGDIFFERENCE", "-rule", "BEVEN as the opposite of BODD", "-rule", "BZERO as the opposite of BLOW",
		"-rule", "nz as the opposite of z", "-rule", "z as the opposite of carry", "-rule", "SUM for TEST", "-rule", "DIFFERENCE for TEST")
	var verdicts []struct{ Rule, Verdict string }
	if err := json.Unmarshal([]byte(stdout), &verdicts); err != nil || status != 1 {
		t.Fatalf("exit status %d, %v", status, err)
	}
	refuted := map[string]bool{}
	for _, v := range verdicts {
		refuted[v.Rule] = v.Verdict == "refuted"
	}
	want := map[string]bool{
		"SUM for LONGSUM": false, "SUM for LONGDIFFERENCE": true,
		"BEVEN as the opposite of BODD": false, "BZERO as the opposite of BLOW": true,
		"nz as the opposite of z": false, "z as the opposite of carry": true,
		"SUM for TEST": false, "DIFFERENCE for TEST": true,
	}
	if diff := cmp.Diff(want, refuted); diff != "" {
		t.Errorf("refuted (-want +got):\n%s", diff)
	}
}

func TestCounterexamplesAreIR(t *testing.T) {
	for _, name := range []string{"undef_lane", "sign_for_zero", "masked_store_made_plain", "kept_nsw", "plus_zero", "shift_sum"} {
		_, stdout, _ := tdgen("prove", "-json", "-rule", "wrong", "-solver", "none", "-I", "testdata", "testdata/faulty/"+name+".td")
		var verdicts []struct {
			Counterexample struct {
				Inputs             []string
				Source, Result, IR string
			}
		}
		if err := json.Unmarshal([]byte(stdout), &verdicts); err != nil || len(verdicts) != 1 {
			t.Fatalf("%s: %v in %s", name, err, stdout)
		}
		example := verdicts[0].Counterexample
		if len(example.Inputs) == 0 || example.Source == example.Result || !strings.Contains(example.IR, "define ") {
			t.Errorf("%s: the example shows nothing: %+v", name, example)
		}
		file := filepath.Join(t.TempDir(), "example.ll")
		if err := os.WriteFile(file, []byte(example.IR), 0o666); err != nil {
			t.Fatal(err)
		}
		testtool.Run(t, testtool.Need(t, "opt"), "-disable-output", file)
	}
}

func TestACounterexampleHasTheSimplestType(t *testing.T) {
	file := filepath.Join(t.TempDir(), "Mine.td")
	if err := os.WriteFile(file, []byte("include \"RISCV.td\"\ndef wrong : Combine<(fadd $x, 0), (just $x)>;"), 0o666); err != nil {
		t.Fatal(err)
	}
	_, stdout, stderr := tdgen("prove", "-rule", "wrong", "-solver", testtool.Need(t, "z3"), "-cache", "none", file)
	if !strings.Contains(stdout+stderr, "$x = f32 -0") {
		t.Errorf("prove says:\n%s%s", stdout, stderr)
	}
}

func TestGenRefusesHoles(t *testing.T) {
	dir := t.TempDir()
	status, _, stderr := tdgen("gen", "-o", dir, "-pkg", "small", "-I", "testdata", "testdata/faulty/legal_extending_load.td")
	if entries, _ := os.ReadDir(dir); status != 1 || len(entries) > 0 || !strings.Contains(stderr, "nothing handles sextload") {
		t.Errorf("gen exits with %d, writes %d files and says:\n%s", status, len(entries), stderr)
	}
}

func TestShippedTargetsCheckClean(t *testing.T) {
	files := testtool.Glob(t, testtool.Path(t, "targets/*.td"))
	for _, file := range append(files, "testdata/Small.td") {
		if status, _, stderr := tdgen("check", file); status != 0 || finding.MatchString(stderr) {
			t.Errorf("%s exits with %d:\n%s", file, status, stderr)
		}
	}
}
