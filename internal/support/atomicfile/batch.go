package atomicfile

import (
	"io"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"time"
)

// Batch replaces several files, and none until all are written. It is for commands:
// while it is open, a signal to stop removes the drafts and then ends the process.
type Batch struct {
	lock    sync.Mutex // keeps a signal from acting in the middle of a step
	drafts  []draft
	signals chan os.Signal
	calm    chan struct{} // closed once it is certain that no signal came
}

// draft is a new file beside its target, which the user knows as path.
type draft struct{ name, target, path string }

// NewBatch returns an empty batch, which must be closed.
func NewBatch() *Batch {
	b := &Batch{signals: make(chan os.Signal, 1), calm: make(chan struct{})}
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) {
			signal.Notify(b.signals, s)
		}
	}
	go b.watch()
	return b
}

func (b *Batch) watch() {
	s, came := <-b.signals
	if !came {
		close(b.calm)
		return
	}
	b.lock.Lock()
	b.discard()
	// Shells and make stop only if their child dies of the signal itself.
	signal.Reset(s)
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(s) == nil {
		time.Sleep(time.Second)
	}
	os.Exit(1)
}

// Add writes the draft of a file, which it treats as Write does.
func (b *Batch) Add(path string, fill func(io.Writer) error) error {
	target, descriptor, err := followLinks(path)
	if err != nil {
		return describe(path, err)
	}
	old, err := os.Stat(path)
	exists := err == nil
	if descriptor || exists && !old.Mode().IsRegular() {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return describe(path, err)
		}
		return fillAndClose(path, file, fill)
	}
	file, err := b.create(path, target)
	if err != nil {
		return describe(path, err)
	}
	if err := fillAndClose(path, file, fill); err != nil || !exists {
		return err
	}
	return describe(path, os.Chmod(file.Name(), old.Mode().Perm()))
}

func (b *Batch) create(path, target string) (*os.File, error) {
	b.lock.Lock()
	defer b.lock.Unlock()
	// Not os.CreateTemp: its private mode would ignore the user's umask.
	dir, _ := filepath.Split(target)
	name := dir + ".tmp-" + strconv.FormatUint(rand.Uint64(), 36)
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		b.drafts = append(b.drafts, draft{name, target, path})
	}
	return file, err
}

// Commit puts the drafts in place and removes the obsolete files. Every Add must have succeeded.
func (b *Batch) Commit(obsolete ...string) error {
	b.lock.Lock()
	defer b.lock.Unlock()
	for ; len(b.drafts) > 0; b.drafts = b.drafts[1:] {
		if err := os.Rename(b.drafts[0].name, b.drafts[0].target); err != nil {
			return describe(b.drafts[0].path, err)
		}
	}
	for _, path := range obsolete {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return nil
}

// Close removes the drafts that were not committed.
func (b *Batch) Close() {
	b.lock.Lock()
	b.discard()
	b.lock.Unlock()
	signal.Stop(b.signals)
	close(b.signals)
	<-b.calm
}

func (b *Batch) discard() {
	for _, d := range b.drafts {
		_ = os.Remove(d.name) // the fault that led here is the one to report
	}
	b.drafts = nil
}
