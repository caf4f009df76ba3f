package tdlang

import (
	"crypto/sha256"
	"fmt"

	"github.com/tdgen/tdgen/tdlang/internal/source"
)

// Digest returns a SHA-256 hash of the names and the texts of all files, as they were read.
// With [Config].Defines, those decide the records.
func (d *Description) Digest() [sha256.Size]byte {
	hash := sha256.New()
	pos := source.Pos(1)
	for range d.files.Len() {
		file := d.files.File(pos)
		fmt.Fprintf(hash, "%q %d\n%s", file.Name, len(file.Text), file.Text)
		pos += source.Pos(len(file.Text)) + 1
	}
	return [sha256.Size]byte(hash.Sum(nil))
}
