package cli

// Where a command takes a description's file, it also takes the name of one that is built in.

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/targets"
	"github.com/tdgen/tdgen/tdgen/internal/prove"
	"github.com/tdgen/tdgen/tdlang"
)

// builtIn returns the built-in file that a name such as X86, x86 or X86.td stands for, or nothing. A file on disk comes first.
func builtIn(name string) string {
	// In a checkout, a folder has the name of each description.
	if info, err := os.Stat(name); err == nil && !info.IsDir() || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	files, _ := fs.Glob(targets.FS, "*.td") // embedded files are always there
	for _, file := range append(files, preludeFile) {
		if strings.EqualFold(file, name) || strings.EqualFold(file, name+".td") {
			return file
		}
	}
	return ""
}

// verdictsBeside returns where a description's verdicts are kept. Those of a built-in one are built in too.
func verdictsBeside(file string) string {
	if builtIn(file) != "" {
		return ""
	}
	return prove.PathBeside(file)
}

// ownFiles tells the files that are the user's from those that are built in. A description that is built in has only its own.
func ownFiles(file string, records *tdlang.Description) func(path string) bool {
	isBuiltIn := builtIn(file) != ""
	included := records.Includes()
	return func(path string) bool {
		return isBuiltIn || path == file || path == stdinName || slices.Contains(included, path)
	}
}
