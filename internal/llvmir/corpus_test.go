package llvmir

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/test/testtool"
	"github.com/tdgen/tdgen/runtime/op"
)

var corpus = flag.String("ir", "testdata/*.ll", "patterns, separated by spaces, of the modules that TestCorpus and BenchmarkRead read")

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

// TestCorpus checks that each module gives valid graphs, which print as IR that both we and LLVM accept.
func TestCorpus(t *testing.T) {
	for _, path := range corpusFiles(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			printed := reprint(t, readFile(t, path))
			mustRead(t, printed, wide, nil)
			testtool.Run(t, testtool.Need(t, "llvm-as"), "-o", os.DevNull, tempFile(t, "printed.ll", printed))
		})
	}
}

func BenchmarkRead(b *testing.B) {
	for _, path := range corpusFiles(b) {
		b.Run(filepath.Base(path), func(b *testing.B) { benchmark(b, []byte(readFile(b, path))) })
	}
}

func benchmark(b *testing.B, src []byte) {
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
			b.Fatal(describe(src, err))
		}
	}
}
