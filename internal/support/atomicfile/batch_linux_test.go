package atomicfile

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// TestStoppedBatchChangesNothing runs itself in a process that is stopped during the second of two files.
func TestStoppedBatchChangesNothing(t *testing.T) {
	stops := map[string]struct {
		fill   func(io.Writer) error
		ending string
	}{
		"signal": {func(io.Writer) error {
			defer time.Sleep(time.Minute)
			return syscall.Kill(os.Getpid(), syscall.SIGTERM)
		}, "signal: terminated"},
		"no room": {func(w io.Writer) error {
			if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 10, Max: 10}); err != nil {
				panic(err)
			}
			return Bytes(make([]byte, 11))(w)
		}, "exit status 3"},
	}
	if stop, isChild := stops[os.Getenv("STOP_BY")]; isChild {
		batch := NewBatch()
		failed := batch.Add("a", Bytes([]byte("new"))) == nil && batch.Add("b", stop.fill) != nil
		batch.Close()
		if failed {
			os.Exit(3)
		}
		return
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for name, stop := range stops {
		child := exec.Command(self, "-test.run", t.Name())
		child.Dir = t.TempDir()
		child.Env = append(os.Environ(), "STOP_BY="+name)
		if err := WriteBytes(filepath.Join(child.Dir, "a"), []byte("old")); err != nil {
			t.Fatal(err)
		}
		if err := child.Run(); err == nil || err.Error() != stop.ending {
			t.Errorf("%s: the process ended with %v, want %s", name, err, stop.ending)
		}
		got := map[string]string{}
		entries, _ := os.ReadDir(child.Dir)
		for _, entry := range entries {
			content, _ := os.ReadFile(filepath.Join(child.Dir, entry.Name()))
			got[entry.Name()] = string(content)
		}
		if diff := cmp.Diff(map[string]string{"a": "old"}, got); diff != "" {
			t.Errorf("%s: files (-want +got):\n%s", name, diff)
		}
	}
}
