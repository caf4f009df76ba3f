package profile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
)

const (
	magic   = "tdgen-profile "
	version = "1"
	fields  = 8
	maxLine = 1 << 20
)

// Text returns the profile as one section.
func (p Profile) Text() []byte {
	text := []byte(magic + version + "\n")
	for _, k := range p.Keys() {
		c := p[k]
		text = fmt.Appendf(text, "%q\t%s\t%016x\t%d\t%d\t%d\t%d\t%q\n", k.Target, k.Kind, k.Hash, c.Tried, c.RefusedByCondition, c.RefusedAsIllegal, c.Applied, k.Name)
	}
	return text
}

// AppendTo adds the profile to a file, which is new, empty or a profile. It takes one
// write, so several processes may do so at once.
func (p Profile) AppendTo(path string) error {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	start := make([]byte, len(magic))
	// What cannot be read back, such as a pipe, holds nothing to spoil.
	if n, _ := file.ReadAt(start, 0); !bytes.HasPrefix([]byte(magic), start[:n]) {
		err = fmt.Errorf("%s is not a profile, so no counts are added to it", path)
	} else {
		_, err = file.Write(p.Text())
	}
	return errors.Join(err, file.Close())
}

// Error is a fault in a file.
type Error struct {
	File    string
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d:1: error: %s", e.File, e.Line, e.Message) }

// Read adds the counts of a file. A fault in it is an *Error.
func (p Profile) Read(name string, r io.Reader) error {
	return read(name, r, func(_ string, key Key, counts Counts) { p.Add(key, counts) })
}

// Read is like that of a Profile. A section that names no input counts for the file's name.
func (b ByInput) Read(name string, r io.Reader) error {
	return read(name, r, func(input string, key Key, counts Counts) {
		if b[input] == nil {
			b[input] = Profile{}
		}
		b[input].Add(key, counts)
	})
}

func read(name string, r io.Reader, add func(input string, key Key, counts Counts)) error {
	input := name
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxLine)
	number := 0
	for lines.Scan() {
		number++
		given, isHeader := strings.CutPrefix(lines.Text(), magic)
		key, counts, isCounts := parseLine(lines.Text())
		switch {
		case isHeader && given != version:
			return &Error{name, number, fmt.Sprintf("version %.20q of the profile format is not supported; this tdgen reads version %s", given, version)}
		case isHeader:
			input = name
		case number == 1:
			return &Error{name, number, "this is not a profile; tdc -cover FILE writes one"}
		case !isCounts:
			return &Error{name, number, "expected a target, a kind, a hash, four counts and a name"}
		case key.Kind == inputKind:
			input = key.Name
		default:
			add(input, key, counts)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return &Error{name, number + 1, "the line is too long for a profile"}
	}
	return lines.Err()
}

func parseLine(line string) (key Key, counts Counts, ok bool) {
	f := strings.Split(line, "\t")
	if len(f) != fields {
		return key, counts, false
	}
	ok = true
	text := func(s string) string {
		s, err := strconv.Unquote(s)
		ok = ok && err == nil
		return s
	}
	number := func(s string, base int) uint64 {
		n, err := strconv.ParseUint(s, base, 64)
		ok = ok && err == nil
		return n
	}
	key = Key{Target: text(f[0]), Kind: f[1], Hash: number(f[2], 16), Name: text(f[7])}
	counts = Counts{number(f[3], 10), number(f[4], 10), number(f[5], 10), number(f[6], 10)}
	return key, counts, ok
}
