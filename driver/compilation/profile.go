package compilation

import (
	"io"
	"sync"

	"github.com/tdgen/tdgen/internal/support/profile"
)

// Profile counts what becomes of each rule in the compilations whose Options name it.
// Its zero value is empty, and several goroutines may use it at once.
type Profile struct {
	lock   sync.Mutex
	counts profile.Profile
}

// WriteTo writes the counts for tdgen cover. Several profiles may be written one after another.
func (p *Profile) WriteTo(w io.Writer) (int64, error) {
	p.lock.Lock()
	text := p.counts.Text()
	p.lock.Unlock()
	n, err := w.Write(text)
	return int64(n), err
}

// Merge adds the counts that WriteTo, or tdc -cover, has written. After an error, none are added.
func (p *Profile) Merge(r io.Reader) error {
	counts := profile.Profile{}
	if err := counts.Read("profile", r); err != nil {
		return err
	}
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.counts == nil {
		p.counts = profile.Profile{}
	}
	p.counts.Merge(counts)
	return nil
}
