package covertest

import (
	"flag"
	"io/fs"
	"os"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/aarch64"
	"github.com/tdgen/tdgen/gen/amdgpu"
	"github.com/tdgen/tdgen/gen/riscv"
	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/internal/compile"
	"github.com/tdgen/tdgen/internal/compile/explain"
	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/support/profile"
	"github.com/tdgen/tdgen/internal/test/testtool"
	"github.com/tdgen/tdgen/runtime/match"
	"github.com/tdgen/tdgen/targets"
	"github.com/tdgen/tdgen/tdgen/internal/cover"
	"github.com/tdgen/tdgen/tdlang"
)

// leastCoverage is the percentage of each target's rules that must fire.
const leastCoverage = 95

var profileFile = flag.String("rule-profile", "", "add the counts of TestCoverage to this `file`")

// TestCoverage compiles the modules among the project's tests, and finds a witness for each
// rule. The simulator runs each witness's code, which must do what the interpreter does.
func TestCoverage(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles and runs thousands of functions")
	}
	// The models stay, and all else is soon garbage.
	usual := debug.SetGCPercent(600)
	t.Cleanup(func() { debug.SetGCPercent(usual) })
	for file, backend := range map[string]*match.Backend{"X86.td": x86.Backend, "RISCV.td": riscv.Backend, "AArch64.td": aarch64.Backend, "AMDGPU.td": amdgpu.Backend} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			d := describe(t, file)
			counts := corpusCounts(t, backend)
			judge := &explain.Judge{Backends: []*match.Backend{backend}}
			gaps := cover.New(d, profile.Profile{})
			found, err := gaps.FindWitnesses(func(trial profile.Trial) (profile.Verdict, error) { return judge.Try(trial), nil })
			if err != nil {
				t.Fatal(err)
			}
			seen := map[*profile.Trial]bool{}
			compared := 0
			for _, rule := range gaps.Rules {
				if w := found[rule]; w != nil && !seen[w] {
					seen[w] = true
					if runWitness(t, d.Model, judge, w, counts) {
						compared++
					}
				}
			}
			report := cover.New(d, counts)
			t.Logf("%d of %d rules fired (%s); %d of %d witnesses were compared with the interpreter",
				report.Total.Fired, report.Total.Rules, report.Total.Share(), compared, len(seen))
			if report.Total.Percent() < leastCoverage {
				t.Errorf("less than %d%% of the rules fired; tdgen cover -witness DIR targets/%s says why", leastCoverage, file)
			}
			// The others use memory that the two do not share, such as a work-group's.
			if compared < len(seen)*3/4 {
				t.Error("too few witnesses have a result that can be compared")
			}
			if *profileFile != "" {
				if err := counts.AppendTo(*profileFile); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func describe(t *testing.T, file string) cover.Description {
	t.Helper()
	records, err := tdlang.Config{FS: targets.FS, Fallbacks: []fs.FS{targets.FS}}.Load(file)
	if err != nil {
		t.Fatal(err)
	}
	m, err := model.Build(records, file)
	if err != nil {
		t.Fatal(err)
	}
	return cover.Description{Model: m, Records: records, Main: file}
}

// corpusCounts compiles the modules that other tests run, where they suit the back end.
func corpusCounts(t *testing.T, backend *match.Backend) profile.Profile {
	t.Helper()
	counts := profile.Profile{}
	for _, pattern := range []string{testtool.Path(t, "testdata/*/*.ll"), testtool.Path(t, "internal/*/sim*/testdata/*.ll")} {
		files := testtool.Glob(t, pattern)
		for _, file := range files {
			source, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			var session explain.Session
			job := &compile.Job{Name: file, Source: source}
			session.Watch(job)
			if _, err := job.Run(backend); err == nil {
				counts.Merge(session.Profile())
			} else if !strings.Contains(err.Error(), "is not supported") {
				t.Error(err)
			}
		}
	}
	return counts
}
