package tdlang

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/tdgen/tdgen/internal/support/suggest"
	"github.com/tdgen/tdgen/tdlang/internal/source"
)

// An includer finds included files.
type includer struct {
	Config
	homes map[string]fs.FS  // Of the files that came from Fallbacks.
	texts map[string]string // Of the others, by path. Guarded files are included many times.
}

// A place is a path in a file system, where nil is the operating system's.
type place struct {
	fsys     fs.FS
	path     string
	fallback bool
}

// places lists where to look for an included file, in order. The user's files all come before
// those of Fallbacks, so an edited copy counts however deeply it is included, and by whom.
func (in *includer) places(name string, chain []string) []place {
	if filepath.IsAbs(name) {
		return []place{{fsys: in.FS, path: name}}
	}
	names := []string{name}
	var fallbacks []place
	if home, ok := in.homes[chain[0]]; ok {
		sibling := path.Join(path.Dir(chain[0]), name)
		names = append(names, sibling)
		fallbacks = append(fallbacks, place{home, sibling, true})
	}
	for _, root := range in.Fallbacks {
		fallbacks = append(fallbacks, place{root, path.Clean(name), true})
	}

	dirs := append([]string{""}, in.IncludeDirs...)
	if !in.NoNearbyIncludes || slices.ContainsFunc(fallbacks, place.exists) {
		for _, outer := range chain {
			dir, _ := filepath.Split(outer)
			if in.homes[outer] == nil && !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	var own []place
	for _, name := range names {
		for _, dir := range dirs {
			own = append(own, place{fsys: in.FS, path: join(dir, name)})
		}
	}
	return append(own, fallbacks...)
}

// exists is for a place in Fallbacks.
func (p place) exists() bool {
	_, err := fs.Stat(p.fsys, p.path)
	return err == nil
}

// join does not clean: removing ".." is wrong below a linked folder.
func join(dir, name string) string {
	if dir == "" || os.IsPathSeparator(dir[len(dir)-1]) {
		return dir + name
	}
	return dir + "/" + name
}

func (in *includer) find(name string, chain []string) (path, text string, err error) {
	places := in.places(name, chain)
	for _, p := range places {
		if text, ok := in.texts[p.path]; ok && !p.fallback {
			return p.path, text, nil
		}
		text, err := readFile(p.fsys, p.path)
		switch {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrInvalid), errors.Is(err, errFolder), errors.Is(err, syscall.ENOTDIR):
			continue
		case err != nil:
			return "", "", fmt.Errorf("cannot read '%s': %w", p.path, cause(err))
		case p.fallback:
			in.homes[p.path] = p.fsys
		default:
			in.texts[p.path] = text
		}
		return p.path, text, nil
	}
	hint := suggest.Hint(name, slices.Values(neighbours(name, places)))
	dir := filepath.Dir(chain[0])
	if _, err := readFile(in.FS, join(dir, name)); err == nil {
		hint = fmt.Sprintf("; add '%s' to the include directories (-I)", dir)
	} else if hint == "" && len(in.IncludeDirs) > 0 {
		hint = " in " + strings.Join(in.IncludeDirs, ", ")
	}
	return "", "", fmt.Errorf("cannot find the included file '%s'%s", name, hint)
}

// neighbours lists the files in the folders where name was looked for, each
// spelt as an include would have to.
func neighbours(name string, places []place) []string {
	prefix, _ := filepath.Split(name)
	var names []string
	for _, p := range places {
		var entries []fs.DirEntry // None if the folder is missing.
		if p.fsys == nil {
			entries, _ = os.ReadDir(filepath.Dir(p.path))
		} else {
			entries, _ = fs.ReadDir(p.fsys, path.Dir(p.path))
		}
		for _, entry := range entries {
			names = append(names, prefix+entry.Name())
		}
	}
	return names
}

var errFolder = errors.New("it is a folder")

func readFile(fsys fs.FS, name string) (string, error) {
	var file fs.File
	var err error
	if fsys == nil {
		file, err = os.Open(name)
	} else {
		file, err = fsys.Open(path.Clean(name))
	}
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	if info.IsDir() {
		return "", errFolder
	}
	return source.Read(file, info.Size())
}

// cause strips the operation and path, which our messages give in their own words.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}
