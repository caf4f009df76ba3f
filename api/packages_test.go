package api

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/test/testtool"
)

const modulePath = "github.com/tdgen/tdgen/"

// listed is a package, as go list describes it.
type listed struct {
	ImportPath, Name string
	Export           string // the file of its compiled types, with -export
	Imports, Deps    []string
}

func goList(t *testing.T, args ...string) (packages []listed) {
	t.Helper()
	args = append([]string{"list", "-json=ImportPath,Name,Export,Imports,Deps"}, args...)
	decoder := json.NewDecoder(strings.NewReader(testtool.Run(t, "go", args...)))
	for decoder.More() {
		var p listed
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		packages = append(packages, p)
	}
	if len(packages) == 0 {
		t.Fatalf("go %s finds no package", strings.Join(args, " "))
	}
	return packages
}

// folder returns the place of one of the module's packages.
func folder(importPath string) string { return strings.TrimPrefix(importPath, modulePath) }

// within reports whether a folder is one of the roots, or lies under one.
func within(folder string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(folder+"/", root+"/") })
}

func isInternal(importPath string) bool { return strings.Contains(importPath+"/", "/internal/") }
