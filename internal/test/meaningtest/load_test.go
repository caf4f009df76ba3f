package meaningtest

import (
	"flag"
	"io/fs"
	"sync"
	"testing"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/targets"
	"github.com/tdgen/tdgen/tdlang"
)

var (
	effort = flag.Int("effort", 1, "multiplies the number of values that are tried")
	seed   = flag.Uint64("seed", 1, "chooses them")
)

var models sync.Map

func loadModel(t *testing.T, file string) *model.Model {
	t.Helper()
	if m, ok := models.Load(file); ok {
		return m.(*model.Model)
	}
	records, err := tdlang.Config{FS: targets.FS, Fallbacks: []fs.FS{targets.FS}}.Load(file)
	if err != nil {
		t.Fatal(err)
	}
	m, err := model.Build(records, file)
	if err != nil {
		t.Fatal(err)
	}
	models.Store(file, m)
	return m
}
