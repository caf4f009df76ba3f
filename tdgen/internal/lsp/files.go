package lsp

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing/fstest"

	"go.lsp.dev/uri"

	"github.com/tdgen/tdgen/targets"
)

// pathOf gives a text that is in no file, such as untitled:1, a path that no file has.
func pathOf(u uri.URI) string {
	if u.IsFile() {
		return filepath.Clean(u.FsPath())
	}
	return filepath.Join(os.TempDir(), "tdgen-unsaved", fmt.Sprintf("%x", sha256.Sum256([]byte(u)))[:16])
}

// A snapshot is the files as the editor has them: the open documents, by path, over the disk.
// It takes only absolute paths, so the server's working folder plays no part.
type snapshot map[string]*document

func (s snapshot) Open(name string) (fs.File, error) {
	if !filepath.IsAbs(name) {
		return nil, fs.ErrNotExist
	}
	if d := s[filepath.Clean(name)]; d != nil {
		return fstest.MapFS{"text": {Data: []byte(d.text)}}.Open("text")
	}
	// Opening a pipe would wait for its writer.
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil, errors.New("it is not a regular file")
	}
	return os.Open(name)
}

// builtIn is a copy on disk of the built-in descriptions, as an editor can only open files.
type builtIn struct {
	dir string
	// write makes the copy, the first time that a place in it is shown.
	write func() error
}

func newBuiltIn() *builtIn {
	hash := sha256.New()
	var names []string
	_ = fs.WalkDir(targets.FS, ".", func(name string, _ fs.DirEntry, _ error) error { // embedded files are always there
		if text, err := targets.FS.ReadFile(name); err == nil {
			names = append(names, name)
			fmt.Fprintf(hash, "%s %d %s", name, len(text), text)
		}
		return nil
	})
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = os.TempDir()
	}
	b := &builtIn{dir: filepath.Join(cache, "tdgen", fmt.Sprintf("builtin-%x", hash.Sum(nil)[:6]))}
	b.write = sync.OnceValue(func() error { return b.copy(names) })
	return b
}

// copy moves the folder into place only when it is whole, as another server may be doing the same.
func (b *builtIn) copy(names []string) error {
	if _, err := os.Stat(b.dir); err == nil {
		return nil
	}
	fresh := fmt.Sprintf("%s.%d", b.dir, os.Getpid())
	defer os.RemoveAll(fresh)
	if err := os.CopyFS(fresh, targets.FS); err != nil {
		return fmt.Errorf("cannot write the built-in files: %w", err)
	}
	for _, name := range names {
		_ = os.Chmod(filepath.Join(fresh, name), 0o444) // only a hint that edits have no effect
	}
	_ = os.Rename(fresh, b.dir) // it fails if the other server was first
	_, err := os.Stat(b.dir)
	return err
}

// isBuiltIn goes by the name that positions give a file. Those from a snapshot are absolute.
func isBuiltIn(name string) bool { return !filepath.IsAbs(name) }

// path returns where the file of a position is.
func (b *builtIn) path(name string) string { return below(b.dir, name) }
