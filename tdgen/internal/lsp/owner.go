package lsp

import (
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/tdlang"
)

// A search finds the description that a file belongs to, by climbing from each file to one that includes it.
type search struct {
	files       snapshot
	includeDirs []string
	database    database
	candidates  []string // the nearest first
	texts       map[string]string
}

const (
	// maxLevels is how many folders, from a file's own upwards, are searched even outside the workspace.
	maxLevels = 4
	// maxEntries bounds the walk through the rest of a workspace, which may be all of LLVM.
	maxEntries = 5000
)

// mainOf returns the main file of the description that has the file at path.
func (s *server) mainOf(path string) (main string) {
	database, err := s.databaseFor(path)
	s.warn(err)
	f := &search{files: s.documents, includeDirs: s.settings.IncludeDirs, database: database, texts: map[string]string{}}
	f.gather(path, s.roots)
	seen := map[string]bool{}
	for main = path; database[main] == nil; {
		seen[main] = true
		at := slices.IndexFunc(f.candidates, func(candidate string) bool { return !seen[candidate] && f.includes(candidate, main) })
		if at < 0 {
			break
		}
		main = f.candidates[at]
	}
	return main
}

func (s *server) includeDirsOf(main string) []string {
	database, _ := s.databaseFor(main) // mainOf reports its faults
	return slices.Concat(database[main], s.settings.IncludeDirs)
}

// ancestors yields the folders that hold path, the innermost first.
func ancestors(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := filepath.Dir(path); dir != path && yield(dir); dir = filepath.Dir(dir) {
			path = dir
		}
	}
}

func (f *search) gather(path string, roots []string) {
	add := func(path string, entry fs.DirEntry) {
		if filepath.Ext(path) == ".td" && !entry.IsDir() {
			f.candidates = append(f.candidates, path)
		}
	}
	f.candidates = slices.Sorted(maps.Keys(f.files))
	dirs := slices.Collect(ancestors(path))
	for _, dir := range dirs[:min(len(dirs), maxLevels)] {
		entries, _ := os.ReadDir(dir) // none if it cannot be read
		for _, entry := range entries {
			add(filepath.Join(dir, entry.Name()), entry)
		}
	}
	entries := 0
	for _, root := range roots {
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error { // it returns no error
			entries++
			switch {
			case entries > maxEntries:
				return fs.SkipAll
			case err != nil:
			case entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), "."):
				return fs.SkipDir
			default:
				add(path, entry)
			}
			return nil
		})
	}
}

// includes reports whether outer has an include that may lead to inner.
func (f *search) includes(outer, inner string) bool {
	text, ok := f.texts[outer]
	if !ok {
		bytes, _ := fs.ReadFile(f.files, outer) // what cannot be read includes nothing
		text = string(bytes)
		f.texts[outer] = text
	}
	if !strings.Contains(text, filepath.Base(inner)+`"`) {
		return false
	}
	// A name is also looked for beside the files that led to outer, which are mostly above it.
	dirs := slices.Concat(slices.Collect(ancestors(outer)), f.includeDirs, f.database[outer])
	tokens := tdlang.Tokens(text)
	for i, t := range tokens[1:] {
		if tokens[i].Text != "include" || t.Kind != tdlang.StringToken {
			continue
		}
		for _, dir := range dirs {
			path := below(dir, strings.Trim(t.Text, `"`))
			if path == inner {
				return true
			}
			if _, err := fs.Stat(f.files, path); err == nil {
				break
			}
		}
	}
	return false
}
