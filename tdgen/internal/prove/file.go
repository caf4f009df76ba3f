package prove

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/support/atomicfile"
	"github.com/tdgen/tdgen/targets"
)

// All returns what must be judged, the rules and the claims. Those of the user's own files come
// first, then those of built-in targets, and then the prelude's.
func All(m *model.Model) []*model.Rule {
	var own, builtIn, prelude []*model.Rule
	isBuiltIn := map[string]bool{}
	_ = fs.WalkDir(targets.FS, ".", func(path string, _ fs.DirEntry, _ error) error { // embedded files are always there
		isBuiltIn[path] = true
		return nil
	})
	for _, r := range slices.Concat(m.Rules, m.Claims()) {
		switch file, _, _ := strings.Cut(r.Place, ":"); {
		case r.InPrelude:
			prelude = append(prelude, r)
		case isBuiltIn[file]:
			builtIn = append(builtIn, r)
		default:
			own = append(own, r)
		}
	}
	return slices.Concat(own, builtIn, prelude)
}

// File holds the verdicts on one description.
type File struct {
	// Store has those of the file and the built-in ones.
	Store *Store
	path  string
	text  string
}

// PathBeside returns where a description's verdicts are kept, or nothing for the standard input.
func PathBeside(description string) string {
	if description == "-" {
		return ""
	}
	return strings.TrimSuffix(description, ".td") + ".proofs"
}

// Open reads a file of verdicts, which need not exist. With an empty path nothing is read or saved.
func Open(path string) (*File, error) { return OpenIn(nil, path) }

// OpenIn is Open in a file system, or in the operating system's if that is nil.
func OpenIn(files fs.FS, path string) (*File, error) {
	read := os.ReadFile
	if files != nil {
		read = func(path string) ([]byte, error) { return fs.ReadFile(files, path) }
	}
	text, err := read(path)
	if err != nil && path != "" && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return &File{Store: NewStore(string(text), targets.Proofs()), path: path, text: string(text)}, nil
}

// Text returns what the file holds.
func (f *File) Text() string { return f.text }

// WithJudged returns the file's text with the new verdicts, or nil if there are none.
func (f *File) WithJudged() []byte {
	if text := f.Store.AddedTo(f.text); text != f.text {
		return []byte(text)
	}
	return nil
}

// SaveJudged adds the new verdicts to the file.
func (f *File) SaveJudged() error { return f.save(f.Store.AddedTo(f.text)) }

// SaveUsed leaves in the file the verdicts that were used, and no others.
func (f *File) SaveUsed() error { return f.save(f.Store.Used()) }

func (f *File) save(text string) error {
	if f.path == "" || text == f.text {
		return nil
	}
	if err := atomicfile.WriteBytes(f.path, []byte(text)); err != nil {
		return err
	}
	f.text = text
	return nil
}
