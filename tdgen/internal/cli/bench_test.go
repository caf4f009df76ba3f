package cli

import (
	"io"
	"testing"

	"github.com/tdgen/tdgen/internal/test/testtool"
)

// BenchmarkGen is for profiles; internal/test/endtoend times the whole process.
func BenchmarkGen(b *testing.B) {
	dir := b.TempDir()
	for b.Loop() {
		if gen([]string{"-o", dir, "-pkg", "x86", testtool.Path(b, "targets/X86.td")}, streams{nil, io.Discard, io.Discard}) != 0 {
			b.Fatal("tdgen gen failed")
		}
	}
}
