package driver

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestConcurrentReadsGiveTheWholeFile(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	path := filepath.Join(t.TempDir(), "in.ll")
	for _, size := range []int{2 * leastPart, 2*leastPart + 1, 3 * leastPart, 3*leastPart + 1, 4*leastPart + 2} {
		want := make([]byte, size)
		rand.NewChaCha8([32]byte{}).Read(want)
		if err := os.WriteFile(path, want, 0o666); err != nil {
			t.Fatal(err)
		}
		if !cmp.Equal(string(want), string(readInParallel(path, size))) {
			t.Errorf("a file of %d bytes is read as something else", size)
		}
		if readInParallel(path, size+1) != nil || readInParallel(path, size-1) != nil {
			t.Errorf("a file of %d bytes is read although its size has changed", size)
		}
	}
}
