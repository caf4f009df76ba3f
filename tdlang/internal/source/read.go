package source

import (
	"errors"
	"io"
	"strings"
)

// MaxBytes bounds the text of a description, counting each inclusion but not
// the regions that the preprocessor turns off.
const MaxBytes = 64 << 20

// ErrTooLarge reports text beyond MaxBytes.
var ErrTooLarge = errors.New("the source is larger than the limit of 64 MB")

// Read returns r's text without a byte-order mark and with "\n" ending its
// lines, so that a code literal does not depend on the editor that saved it.
// The size, if known, saves copying.
func Read(r io.Reader, size int64) (string, error) {
	if size > MaxBytes {
		return "", ErrTooLarge
	}
	var buffer strings.Builder
	buffer.Grow(int(max(size, 0)))
	chunk := int64(32 << 10)
	if size > 0 {
		chunk = min(chunk, size) // a description has many small files
	}
	if _, err := io.CopyBuffer(&buffer, io.LimitReader(r, MaxBytes+1), make([]byte, chunk)); err != nil {
		return "", err
	}
	text := buffer.String()
	if len(text) > MaxBytes {
		return "", ErrTooLarge
	}
	text = strings.TrimPrefix(text, "\uFEFF")
	text = strings.ReplaceAll(text, "\r\n", "\n")
	return strings.ReplaceAll(text, "\r", "\n"), nil
}

// WideEncoding names the encoding of text if it is UTF-16 or UTF-32, which
// start with a byte-order mark or with ASCII padded by zeros.
func WideEncoding(text string) (name string, wide bool) {
	head := text[:min(len(text), 4)]
	zeros := strings.Count(head, "\x00")
	switch {
	case head == "\xFF\xFE\x00\x00", head == "\x00\x00\xFE\xFF", zeros == 3:
		return "UTF-32", true
	case strings.HasPrefix(head, "\xFF\xFE"), strings.HasPrefix(head, "\xFE\xFF"):
		return "UTF-16", true
	case len(head) == 4 && zeros == 2 && (head[0] == 0) == (head[2] == 0):
		return "UTF-16", true
	}
	return "", false
}
