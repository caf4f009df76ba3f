package generate

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tdgen/tdgen/internal/support/atomicfile"
	"github.com/tdgen/tdgen/tdgen/internal/gogen"
)

// Write makes the generated files in dir be these. It touches no file that tdgen did not write.
func Write(dir string, files []gogen.File) error {
	changed, err := changedFiles(dir, files)
	if err != nil {
		return err
	}
	// The files only compile together, so a failure must leave all the earlier ones.
	batch := atomicfile.NewBatch()
	defer batch.Close()
	for _, f := range changed {
		path := filepath.Join(dir, f.Name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := batch.Add(path, atomicfile.Bytes(f.Text)); err != nil {
			return err
		}
	}
	return batch.Commit(leftOverPaths(dir, files)...)
}

// Stale returns the paths that Write would remove, add or change.
func Stale(dir string, files []gogen.File) ([]string, error) {
	changed, err := changedFiles(dir, files)
	if err != nil {
		return nil, err
	}
	paths := leftOverPaths(dir, files)
	for _, f := range changed {
		paths = append(paths, filepath.Join(dir, f.Name))
	}
	return paths, nil
}

func changedFiles(dir string, files []gogen.File) (changed []gogen.File, err error) {
	for _, f := range files {
		path := filepath.Join(dir, f.Name)
		old, err := os.ReadFile(path)
		switch {
		case err != nil && !os.IsNotExist(err):
			return nil, err
		case len(old) > 0 && !isGenerated(old):
			return nil, fmt.Errorf("%s was not written by tdgen, so it stays; move it away, or choose another folder", path)
		case !bytes.Equal(old, f.Text):
			changed = append(changed, f)
		}
	}
	return changed, nil
}

func isGenerated(text []byte) bool { return bytes.HasPrefix(text, []byte(gogen.Marker)) }

// leftOverPaths finds the generated files in dir that are not among these.
func leftOverPaths(dir string, files []gogen.File) (paths []string) {
	entries, _ := os.ReadDir(dir) // a folder that cannot be read has nothing to remove
	for _, entry := range entries {
		isWanted := slices.ContainsFunc(files, func(f gogen.File) bool { return f.Name == entry.Name() })
		if isWanted || filepath.Ext(entry.Name()) != ".go" {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		if text, err := os.ReadFile(path); err == nil && isGenerated(text) {
			paths = append(paths, path)
		}
	}
	return paths
}
