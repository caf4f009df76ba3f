// Package source holds the text of a description, positions in it, and the
// diagnostics that point at them.
package source

import (
	"sort"
	"strings"
	"sync"
)

// A Pos is a byte in one of the files of a Set. Zero is no position.
type Pos uint32

// A File is one inclusion of a file: a file included twice has two.
type File struct {
	Name       string
	Text       string
	Base       Pos // The position of Text[0].
	IncludedAt Pos

	indexOnce  sync.Once
	lineStarts []uint32
}

// Locate returns the line and byte column of pos, both counted from 1, and the
// text of that line.
func (f *File) Locate(pos Pos) (line, column int, text string) {
	f.indexOnce.Do(func() {
		f.lineStarts = []uint32{0}
		for i := range len(f.Text) {
			if f.Text[i] == '\n' {
				f.lineStarts = append(f.lineStarts, uint32(i+1))
			}
		}
	})
	offset := uint32(pos - f.Base)
	line = sort.Search(len(f.lineStarts), func(i int) bool { return f.lineStarts[i] > offset })
	start := f.lineStarts[line-1]
	text, _, _ = strings.Cut(f.Text[start:], "\n")
	return line, int(offset-start) + 1, text
}

// A Set gives each file its own range of positions.
type Set struct {
	files []*File
	end   Pos
}

// Add appends a file.
func (s *Set) Add(name, text string, includedAt Pos) *File {
	file := &File{Name: name, Text: text, Base: s.end + 1, IncludedAt: includedAt}
	s.files = append(s.files, file)
	s.end = file.Base + Pos(len(text))
	return file
}

// All returns the files in the order they were added.
func (s *Set) All() []*File { return s.files }

// Len returns the number of files.
func (s *Set) Len() int { return len(s.files) }

// File returns the file that holds pos, or nil for no position.
func (s *Set) File(pos Pos) *File {
	if pos == 0 {
		return nil
	}
	return s.files[sort.Search(len(s.files), func(i int) bool { return s.files[i].Base > pos })-1]
}
