package cli

// Where a command takes a description's file, it also takes the name of one that is built in.

import (
	"errors"
	"fmt"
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
	for _, file := range append(builtInFiles(), preludeFile) {
		if strings.EqualFold(file, name) || strings.EqualFold(file, name+".td") {
			return file
		}
	}
	return ""
}

func builtInFiles() []string {
	files, _ := fs.Glob(targets.FS, "*.td") // embedded files are always there
	return files
}

// unknownName returns an error for what is neither a file nor built in, and looks more like a name than a path.
func unknownName(name string) error {
	if _, err := os.Stat(name); !errors.Is(err, fs.ErrNotExist) || strings.ContainsAny(name, `./\`) {
		return nil
	}
	return fmt.Errorf("there is no file '%s'; the built-in descriptions are %s", name, strings.Join(builtInFiles(), ", "))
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
