package llvmir

import (
	"encoding/binary"
	"math/bits"
	"strings"
)

// Runs of bytes. Most of these functions look at several at once, which spares the processor a guess at where a loop ends.

const (
	eachByte = 0x0101010101010101
	topBits  = 0x80 * eachByte
	// spread mixes the bits of a factor into the top of a product.
	spread = 0x9E3779B97F4A7C15
)

var isSpace = [256]bool{' ': true, '\t': true, '\r': true, '\n': true, ';': true, '/': true}

// nameChars may follow a sigil. Those of wordChars keep a word or a number from ending, as a colon makes it a label.
var nameChars, wordChars = byteSet(nameBytes), byteSet(nameBytes + ":")

const nameBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-$._"

func byteSet(members string) (set [256]bool) {
	for i := range len(members) {
		set[members[i]] = true
	}
	return set
}

func isDigit(c byte) bool { return c-'0' < 10 }

// pack returns up to eight bytes from the start of s, the first in the lowest place.
func pack(s string) (packed uint64) {
	if len(s) >= 8 {
		return load8(s)
	}
	for i := range len(s) {
		packed |= uint64(s[i]) << (8 * i & 63)
	}
	return packed
}

func load8(s string) uint64 { return binary.LittleEndian.Uint64([]byte(s)) }

// outside marks the bytes that lie outside a range. Carries and borrows only spoil the marks after the first.
func outside(x, low, high uint64) uint64 {
	return ((x - low*eachByte) | (x + (0x7F-high)*eachByte)) & topBits
}

// equal sets the top bit of the first byte that is c. It may set those of later bytes, and of bytes above 127.
func equal(x, c uint64) uint64 { return (x ^ c*eachByte) - eachByte }

// within sets the top bits of the bytes in a range. It is right up to the first byte above 127, whose bit stays clear.
func within(x, low, high uint64) uint64 {
	return (x + (0x80-low)*eachByte) &^ (x + (0x7F-high)*eachByte)
}

// leading counts the bytes before the first that is not zero, up to seven.
func leading(x uint64) int { return bits.TrailingZeros64(x|1<<63) >> 3 }

// unusualInNames marks all bytes but letters, digits, dots and underscores.
func unusualInNames(x uint64) uint64 {
	const nonzero = 0x7F * eachByte
	marks := ((x ^ '.'*eachByte) + nonzero) & ((x ^ '_'*eachByte) + nonzero)
	return (marks&^(within(x|0x20*eachByte, 'a', 'z')|within(x, '0', '9')) | x) & topBits
}

func pastName(src string, i int) int {
	for uint(i)+8 <= uint(len(src)) {
		others := unusualInNames(load8(src[i : i+8]))
		if others == 0 {
			i += 8
			continue
		}
		i += bits.TrailingZeros64(others) >> 3
		if !nameChars[src[i]] {
			return i
		}
		i++
	}
	for uint(i) < uint(len(src)) && nameChars[src[i]] {
		i++
	}
	return i
}

// pastBlanks skips spaces, but perhaps not all of those at the end of the source.
func pastBlanks(src string, i int) int {
	for ; i+8 <= len(src); i += 8 {
		if x := load8(src[i:i+8]) ^ ' '*eachByte; x != 0 {
			return i + bits.TrailingZeros64(x)>>3
		}
	}
	return i
}

// lineEnd returns the offset of the first line feed or carriage return from i on, or the end of the source.
func lineEnd(src string, i int) int {
	for ; i+8 <= len(src); i += 8 {
		if controls := (load8(src[i:i+8]) - ' '*eachByte) & topBits; controls != 0 {
			i += bits.TrailingZeros64(controls) >> 3
			break
		}
	}
	for uint(i) < uint(len(src)) && src[i] != '\n' && src[i] != '\r' {
		i++
	}
	return i
}

func (l *lexer) byteAt(i int) byte {
	if uint(i) < uint(len(l.src)) {
		return l.src[i]
	}
	return 0
}

// find returns the offset of the first c from i on, or the end of the source.
func (l *lexer) find(i int, c byte) int {
	if n := strings.IndexByte(l.src[i:], c); n >= 0 {
		return i + n
	}
	return len(l.src)
}

// pastSpaces skips blanks and comments.
func (l *lexer) pastSpaces(i int) int {
	for src := l.src; uint(i) < uint(len(src)) && isSpace[src[i]]; {
		switch src[i] {
		case ' ':
			i++
			if l.byteAt(i+1) == ' ' {
				i = pastBlanks(src, i)
			}
		case ';':
			i = lineEnd(src, i)
		case '/':
			i = l.pastComment(i)
		default:
			i++
		}
	}
	return i
}

// pastComment skips the comment at i.
func (l *lexer) pastComment(i int) int {
	if l.src[i] == ';' {
		return lineEnd(l.src, i)
	}
	if l.byteAt(i+1) != '*' {
		l.fail(i, `unexpected character "/"`)
	}
	n := strings.Index(l.src[i+2:], "*/")
	if n < 0 {
		l.fail(i, "the comment is not closed")
	}
	return i + n + len("/**/")
}
