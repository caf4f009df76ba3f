package endtoend

import (
	"path/filepath"
	"testing"

	"github.com/tdgen/tdgen/internal/test/testtool"
)

func TestNeonIntrinsicsGiveWhatClangsBuildGives(t *testing.T) {
	t.Parallel()
	p := testtool.AArch64
	source := testtool.Path(t, "internal/test/endtoend/testdata/neon.c")
	object := filepath.Join(t.TempDir(), "clang.o")
	p.Clang(t, "-c", source, "-o", object)
	checkProgram(t, p, source, "-O2", p.Execute(t, object))
}
