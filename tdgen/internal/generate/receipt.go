package generate

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tdgen/tdgen/internal/support/atomicfile"
	"github.com/tdgen/tdgen/tdgen/internal/gogen"
)

// Receipt lets a run be skipped if the same program has made a folder's files from the same inputs.
// It lies in the user's cache. One that cannot be read or written only costs time.
type Receipt struct {
	dir, path string
	inputs    string
}

var programDigest = sync.OnceValues(func() ([sha256.Size]byte, error) {
	path, err := os.Executable()
	if err != nil {
		return [sha256.Size]byte{}, err
	}
	program, err := os.ReadFile(path)
	return sha256.Sum256(program), err
})

// NewReceipt returns that of a folder. The inputs must be all that the run depends on.
func NewReceipt(dir string, inputs ...string) Receipt {
	program, programErr := programDigest()
	cache, cacheErr := os.UserCacheDir()
	absolute, dirErr := filepath.Abs(dir)
	if programErr != nil || cacheErr != nil || dirErr != nil {
		return Receipt{}
	}
	// Folders share 256 names, so the cache does not grow.
	name := fmt.Sprintf("%02x", sha256.Sum256([]byte(absolute))[0])
	return Receipt{dir, filepath.Join(cache, "tdgen", "receipts", name), fmt.Sprintf("%x %q\n", program, inputs)}
}

// Holds reports whether the generated files in the folder are those for which the receipt was saved.
func (r Receipt) Holds() bool {
	saved, err := os.ReadFile(r.path)
	return err == nil && bytes.Equal(saved, r.digest(generatedFiles(r.dir, nil)))
}

// Save notes that the inputs gave these files, and nothing to report.
func (r Receipt) Save(files []gogen.File) {
	if r.path != "" && os.MkdirAll(filepath.Dir(r.path), 0o777) == nil {
		_ = atomicfile.WriteBytes(r.path, r.digest(files))
	}
}

func (r Receipt) digest(files []gogen.File) []byte {
	hash := sha256.New()
	hash.Write([]byte(r.inputs))
	for _, f := range slices.SortedFunc(slices.Values(files), func(a, b gogen.File) int { return strings.Compare(a.Name, b.Name) }) {
		fmt.Fprintf(hash, "%q %d\n", f.Name, len(f.Text))
		hash.Write(f.Text)
	}
	return hash.Sum(nil)
}
