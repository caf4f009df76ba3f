package usertest

import (
	"archive/zip"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/support/cmdline"
	"github.com/tdgen/tdgen/internal/support/profile"
	"github.com/tdgen/tdgen/internal/test/testtool"
)

// TestStoredProjects opens what earlier versions left with a user. Each archive is a module from `tdgen new toy`,
// with its proofs and a profile, and without its generated code, which is only output.
// Add one when a format changes, and never replace one.
func TestStoredProjects(t *testing.T) {
	archives := testtool.Glob(t, "testdata/stored/*.zip")
	for _, path := range archives {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := zip.OpenReader(path)
			if err != nil {
				t.Fatal(err)
			}
			defer archive.Close()
			u := newUser(t)
			if err := os.CopyFS(u.dir, archive); err != nil {
				t.Fatal(err)
			}
			u.env = append(u.env, "GOFLAGS=-mod=mod") // tdgen may need more modules by now
			// Listing the tool adds them, as go get -tool does. Running it would not.
			u.run(`go mod edit -replace `+cmdline.Module+`="$CHECKOUT" && go list -deps tool && go generate && go test`, true, "PASS")
			u.run("go tool tdgen cover -all toy.td samples.cover", true, "selection LI: tried 13", "toy.td 16 44")
			u.run("go tool tdgen prove -solver none -rule SHL toy.td", true, "1 proved") // the old verdicts are read, and judged anew
			u.checkCounts("samples.cover")
		})
	}
}

// checkCounts fails unless the report gives each rule just the counts that the profile has for it.
// A rule of the prelude may have changed since, and then the report must list it as stale.
func (u *user) checkCounts(name string) {
	file, err := os.Open(filepath.Join(u.dir, name))
	if err != nil {
		u.Fatal(err)
	}
	defer file.Close()
	stored := profile.Profile{}
	if err := stored.Read(name, file); err != nil {
		u.Fatal(err)
	}
	output, err := u.try("go tool tdgen cover -format json toy.td " + name)
	if err != nil {
		u.Fatalf("%v\n%s", err, output)
	}
	var report struct {
		Rules, Stale []struct {
			Kind, Name string
			profile.Counts
		}
	}
	if err := json.Unmarshal([]byte(output), &report); err != nil {
		u.Fatal(err)
	}

	isAction := func(kind string) bool { return kind == profile.Action || kind == profile.Default }
	want := map[string]profile.Counts{}
	for key, counts := range stored {
		if !isAction(key.Kind) {
			want[key.Kind+" "+key.Name] = counts
		}
	}
	for _, rule := range report.Stale {
		if rule.Kind == "selection" || isAction(rule.Kind) {
			u.Errorf("the description's own %s %s counts as stale", rule.Kind, rule.Name)
		}
		delete(want, rule.Kind+" "+rule.Name)
	}
	got := map[string]profile.Counts{}
	for _, rule := range report.Rules {
		if rule.Tried > 0 && !isAction(rule.Kind) {
			got[rule.Kind+" "+rule.Name] = rule.Counts
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		u.Errorf("counts (-stored +reported):\n%s", diff)
	}
}
