package tdlang_test

import (
	"path/filepath"
	"testing"

	"github.com/tdgen/tdgen/internal/test/testtool"
)

// The language has no extensions, so LLVM's own tool reads our descriptions.
func TestLLVMReadsTheShippedDescriptions(t *testing.T) {
	tblgen := testtool.Need(t, "llvm-tblgen")
	for _, file := range testtool.Glob(t, testtool.Path(t, "targets/*.td")) {
		testtool.Run(t, tblgen, "--null-backend", "-I", filepath.Dir(file), file)
	}
}
