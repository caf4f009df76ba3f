package llvmir

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

var corpus = flag.String("ir", "testdata/*.ll", "patterns, separated by spaces, of the modules to read")

func corpusFiles(t testing.TB) (files []string) {
	for pattern := range strings.FieldsSeq(*corpus) {
		matches, err := filepath.Glob(pattern)
		if err != nil || len(matches) == 0 {
			t.Fatalf("nothing matches %s", pattern)
		}
		files = append(files, matches...)
	}
	return files
}

func readFile(t testing.TB, path string) []byte {
	src, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return src
}

var wide = Options{Pointer: prim.I64}

func TestCorpusGivesValidGraphs(t *testing.T) {
	var r BodyReader
	g := dag.New(op.Table(nil))
	for _, path := range corpusFiles(t) {
		src := readFile(t, path)
		u, err := Read(src, wide)
		if err != nil {
			t.Errorf("%s:%s", path, describe(src, err))
			continue
		}
		for _, f := range u.Module.Functions {
			if err := r.Read(u, g, f); err != nil {
				t.Errorf("%s:%s", path, describe(src, err))
			} else if err := g.Verify(); err != nil {
				t.Errorf("%s: %s: %v", path, u.Module.Symbols[f.Symbol].Name, err)
			}
		}
	}
}

func BenchmarkRead(b *testing.B) {
	for _, path := range corpusFiles(b) {
		src := readFile(b, path)
		b.Run(filepath.Base(path), func(b *testing.B) {
			b.SetBytes(int64(len(src)))
			b.ReportAllocs()
			var r BodyReader
			g := dag.New(op.Table(nil))
			for b.Loop() {
				u, err := Read(src, wide)
				for i := 0; err == nil && i < len(u.Module.Functions); i++ {
					err = r.Read(u, g, u.Module.Functions[i])
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
