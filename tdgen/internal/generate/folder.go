package generate

import (
	"bytes"
	"fmt"
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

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
	if len(changed) > 0 {
		err = checkNeighbours(dir, files)
	}
	return changed, err
}

// checkNeighbours refuses a folder that holds another package, which would no longer compile.
func checkNeighbours(dir string, files []gogen.File) error {
	var own string
	if at := slices.IndexFunc(files, func(f gogen.File) bool { return path.Dir(f.Name) == "." }); at >= 0 {
		own = packageOf(files[at].Text)
	}
	entries, _ := os.ReadDir(dir) // a folder that cannot be read has none
	for _, entry := range entries {
		name := entry.Name()
		if isBuilt, _ := build.Default.MatchFile(dir, name); !isBuilt || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			continue
		}
		text, _ := os.ReadFile(filepath.Join(dir, name)) // MatchFile has just read it
		if other := packageOf(text); !isGenerated(text) && other != "" && other != own {
			return fmt.Errorf("%s is in the package %s, so %s cannot go beside it; choose another folder, or that name", filepath.Join(dir, name), other, own)
		}
	}
	return nil
}

// packageOf returns "" for a text that does not start as Go does.
func packageOf(text []byte) string {
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.PackageClauseOnly)
	if err != nil {
		return ""
	}
	return file.Name.Name
}

func isGenerated(text []byte) bool { return bytes.HasPrefix(text, []byte(gogen.Marker)) }

// leftOverPaths finds the generated files in dir that are not among these.
func leftOverPaths(dir string, files []gogen.File) (paths []string) {
	for _, f := range generatedFiles(dir, files) {
		paths = append(paths, filepath.Join(dir, f.Name))
	}
	return paths
}

// generatedFiles reads those in dir and in the folders of its parts, less some.
func generatedFiles(dir string, less []gogen.File) (files []gogen.File) {
	for _, folder := range gogen.Folders() {
		entries, _ := os.ReadDir(filepath.Join(dir, folder)) // a folder that cannot be read has none
		if folder != "" && slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == gogen.BackendFile }) {
			continue // another target
		}
		for _, entry := range entries {
			name := path.Join(folder, entry.Name())
			if path.Ext(name) != ".go" || slices.ContainsFunc(less, func(f gogen.File) bool { return f.Name == name }) {
				continue
			}
			if text, err := os.ReadFile(filepath.Join(dir, name)); err == nil && isGenerated(text) {
				files = append(files, gogen.File{Name: name, Text: text})
			}
		}
	}
	return files
}
