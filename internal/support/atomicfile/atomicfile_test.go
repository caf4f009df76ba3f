package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantFiles(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	got := map[string]string{}
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		must(t, err)
		got[entry.Name()] = string(content)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("files (-want +got):\n%s", diff)
	}
}

func TestFailureKeepsTheOldFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "out")
	must(t, WriteBytes(path, []byte("old")))
	failure := errors.New("stopped")
	err := Write(path, func(w io.Writer) error {
		w.Write(make([]byte, 1<<20))
		return failure
	})
	if err != failure {
		t.Errorf("got %v, want fill's error", err)
	}
	wantFiles(t, dir, map[string]string{"out": "old"})
}

func TestMissingFolder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent", "out")
	var got *fs.PathError
	if err := WriteBytes(path, nil); !errors.As(err, &got) || got.Path != path || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want an error that names %s", err, path)
	}
}

func TestLinksAndPermissionsSurvive(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix links and permissions")
	}
	dir := t.TempDir()
	link := filepath.Join(dir, "link")
	must(t, os.Symlink("real", link))
	must(t, WriteBytes(link, []byte("first")))
	must(t, os.Chmod(link, 0o600))
	must(t, WriteBytes(link, []byte("second")))
	wantFiles(t, dir, map[string]string{"link": "second", "real": "second"})
	info, err := os.Stat(link)
	must(t, err)
	if info.Mode().Perm() != 0o600 {
		t.Errorf("mode is %v, want 0600", info.Mode())
	}
}

func TestDevicesAreWrittenInPlace(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs /dev")
	}
	must(t, WriteBytes(os.DevNull, []byte("gone")))

	dir := t.TempDir()
	file, err := os.Create(filepath.Join(dir, "log"))
	must(t, err)
	defer file.Close()
	fmt.Fprint(file, "before ")
	must(t, WriteBytes(fmt.Sprintf("/dev/fd/%d", file.Fd()), []byte("after")))
	wantFiles(t, dir, map[string]string{"log": "before after"})
}
