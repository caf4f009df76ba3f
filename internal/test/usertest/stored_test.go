package usertest

import (
	"archive/zip"
	"os"
	"path/filepath"
	"testing"

	"github.com/tdgen/tdgen/internal/support/cmdline"
	"github.com/tdgen/tdgen/internal/test/testtool"
)

// TestStoredProjects opens what earlier versions left with a user. Each archive is a module from `tdgen new toy`,
// with its generated code, its proofs and a profile. Add one when a format changes, and never replace one.
func TestStoredProjects(t *testing.T) {
	archives := testtool.Glob(t, "testdata/stored/*.zip")
	if len(archives) == 0 {
		t.Fatal("there is no stored project")
	}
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
			u.run(`go mod edit -replace `+cmdline.Module+`="$CHECKOUT" && go test`, true, "PASS")
			u.run("go tool tdgen cover -all toy.td samples.cover", true, "selection LI: tried 13", "toy.td 16 44")
			u.run("go tool tdgen prove -solver none -rule SHL toy.td", true, "1 proved") // only the stored verdict can say so
			u.run("go generate && go test", true, "PASS")
		})
	}
}
