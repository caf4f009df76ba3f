package endtoend

import (
	"path/filepath"
	"testing"

	"github.com/tdgen/tdgen/internal/test/testtool"
)

func TestStackProtectorsStopOverflows(t *testing.T) {
	const want = "1 stopped\n2 stopped\n3 stopped\n4 stopped\n5 stopped\n6 stopped\n(7 7) 7 (7 7) stopped\n"
	for _, p := range append([]testtool.Processor{testtool.X86}, testtool.Emulated...) {
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			testtool.NeedFeatures(t)
			ir := filepath.Join(t.TempDir(), "a.ll")
			p.Clang(t, "-O2", "-fstack-protector-strong", "-S", "-emit-llvm", testtool.Path(t, "testdata/protector/overflow.c"), "-o", ir)
			eachOutput(t, p, ir, func(t *testing.T, file string) {
				// A static C library may define the routine too.
				checkOutput(t, want, p.Execute(t, file, "-Wl,--allow-multiple-definition"))
			})
		})
	}
}
