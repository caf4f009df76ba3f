package llvmir

// The parser mostly knows what comes next, and tests the bytes at the cursor for it. Only where it has
// many choices does it ask for a token; see lexer.go.
//
// The cursor is an index of one byte into a copy of the source around it. So looking ahead needs no
// test for the end of the source and no bounds check, and a step is small enough to be inlined.

import (
	"encoding/binary"
)

const (
	// longestSkip bounds how far the parser skips or looks ahead at once.
	longestSkip = 56
	// lastIndex is the furthest that the cursor rests in the window.
	lastIndex = 255 - longestSkip
)

// lexer is a cursor in the source. It rests at the start of a token, never on a blank or a comment.
// It reports faults by a panic that catch turns into an error.
type lexer struct {
	index   uint8 // of the cursor in window
	scanned uint8 // the index that token describes
	token
	src    string
	base   int                     // the offset of window
	window [256 + longestSkip]byte // 256 bytes, with zeros past the end of the source; the rest spares bounds checks
}

// open puts the cursor at the first token of src from an offset on.
func (l *lexer) open(src string, at int) {
	l.src = src
	l.slide(l.pastSpaces(at))
}

func lexerAt(src string, at int) *lexer {
	l := &lexer{}
	l.open(src, at)
	return l
}

// offset returns that of the cursor in the source.
func (l *lexer) offset() int { return l.base + int(l.index) }

// skip moves past n bytes, which must end a token. It is quickest if they include the space after it.
func (l *lexer) skip(n int) {
	l.index += uint8(n)
	if l.index > lastIndex || isSpace[l.window[l.index]] {
		l.settle()
	}
}

// settle moves on to a token. Most often a line's end comes first, with the indentation of an instruction.
func (l *lexer) settle() {
	switch {
	case l.index > lastIndex-3:
		l.seek(l.offset())
	case l.seesText("\n  ") && !isSpace[l.ahead(3)]:
		l.index += 3
	case l.seesText("\n\n") && !isSpace[l.ahead(2)]:
		l.index += 2
	case (l.sees(' ') || l.sees('\n')) && !isSpace[l.ahead(1)]:
		l.index++
	default:
		l.seek(l.offset())
	}
}

// skipTo is seek to an offset ahead, at which a token ends.
func (l *lexer) skipTo(end int) {
	if n := end - l.offset(); n < 32 {
		l.skip(l.withSpace(n))
	} else {
		l.seek(end)
	}
}

// seek moves to the first token from an offset on.
func (l *lexer) seek(at int) {
	if isSpace[l.byteAt(at)] {
		at = l.pastSpaces(at)
	}
	if i := at - l.base; uint(i) <= lastIndex {
		l.index = uint8(i)
	} else {
		l.slide(at)
	}
}

// slide makes the window start at a token.
func (l *lexer) slide(at int) {
	l.base = at
	l.index = 0
	l.scanned = lastIndex + 1
	if n := copy(l.window[:256], l.src[at:]); n < 256 {
		clear(l.window[n:])
	}
}

// ahead returns byte i from the cursor on, where i is below 32. Four and eight return that many, the first in the lowest place.
func (l *lexer) ahead(i int) byte { return l.window[int(l.index)+i&31] }

func (l *lexer) four(i int) uint32 {
	at := int(l.index) + i&31
	return binary.LittleEndian.Uint32(l.window[at : at+4 : at+4])
}

func (l *lexer) eight(i int) uint64 {
	at := int(l.index) + i&31
	return binary.LittleEndian.Uint64(l.window[at : at+8 : at+8])
}

// sees reports whether the next token starts with c.
func (l *lexer) sees(c byte) bool { return l.window[l.index] == c }

// seesText reports whether a text comes next in just this spelling. It serves for short cuts:
// where it does not hold, the same tokens may still follow with other blanks.
func (l *lexer) seesText(text string) bool {
	return string(l.window[l.index:int(l.index)+len(text)]) == text
}

// seesTextAt is seesText from byte i on.
func (l *lexer) seesTextAt(i int, text string) bool {
	at := int(l.index) + i&31
	return string(l.window[at:at+len(text)]) == text
}

// withSpace adds to a length the space that follows it, if one does.
func (l *lexer) withSpace(n int) int {
	if l.ahead(n) == ' ' {
		return n + 1
	}
	return n
}

// take moves past a punctuation mark, if that comes next.
func (l *lexer) take(c byte) bool {
	if !l.sees(c) {
		return false
	}
	l.need(c)
	return true
}

// need moves past a punctuation mark.
func (l *lexer) need(c byte) {
	if !l.sees(c) {
		l.lacksMark(c)
		return
	}
	l.skip(l.withSpace(1))
}

// lacksMark is out of line, so that need has a small frame.
//
//go:noinline
func (l *lexer) lacksMark(c byte) { l.expected("'" + string(c) + "'") }

// takeComma moves past a comma that promises another operand, rather than an attachment.
func (l *lexer) takeComma() bool { return l.sees(',') && l.passComma() }

func (l *lexer) passComma() bool {
	if l.ahead(1) == ' ' && l.ahead(2) != '!' && !isSpace[l.ahead(2)] {
		l.skip(2)
		return true
	}
	if l.seesText(", !") && l.ahead(3)-'a' < 26 || l.peek() == tAttachment {
		return false
	}
	l.skip(1)
	return true
}
