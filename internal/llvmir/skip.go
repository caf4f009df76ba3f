package llvmir

import (
	"math/bits"
	"strings"
)

// mayMatter marks the brackets, quotes and starts of comments among eight bytes, with some others.
func mayMatter(x uint64) uint64 {
	ascii := x &^ topBits
	return (within(ascii, '"', ')') | within(ascii|0x14*eachByte, '?', '?') | within(ascii|0x20*eachByte, '{', '}')) & topBits
}

// skipBrackets moves past the opening bracket that comes next, and all up to its partner, without making tokens.
func (l *lexer) skipBrackets() { l.skipTo(l.pastBrackets()) }

// pastBrackets returns the offset after that partner.
func (l *lexer) pastBrackets() int {
	if !l.sees('(') && !l.sees('[') && !l.sees('{') {
		l.expected("an opening bracket")
	}
	src, depth := l.src, 1
	for i := l.offset() + 1; i < len(src); {
		next := i + 8
		for marks := mayMatter(pack(src[i:])); marks != 0; marks &= marks - 1 {
			at := i + bits.TrailingZeros64(marks)>>3
			switch src[at] {
			case '(', '[', '{':
				depth++
			case ')', ']', '}':
				depth--
				if depth == 0 {
					return at + 1
				}
			case '"':
				next, marks = l.find(at+1, '"')+1, 0
			case ';', '/':
				next, marks = l.pastComment(at), 0
			}
		}
		i = next
	}
	l.fail(l.offset(), "'%s' is not closed", l.spelling())
	return 0
}

// skipLabel moves past one of some length. LLVM follows it with a comment in a fixed column.
func (l *lexer) skipLabel(length int) {
	const padding = "                                                  ;"
	at := l.offset()
	if length < len(padding) && strings.HasPrefix(l.src[at+length:], padding[length:]) {
		const indentation = "\n  "
		end := lineEnd(l.src, at+len(padding))
		if strings.HasPrefix(l.src[end:], indentation) {
			end += len(indentation)
		}
		length = end - at
	}
	l.seek(at + length)
}

// landmarks are the bytes that matter while a body is skipped. The k is that of
// blockaddress and invoke, and is rare otherwise.
const landmarks = `{}"/k`

// bodySkipper remembers where each landmark comes next, so that the source is
// searched once for each, many bytes at a time.
type bodySkipper struct {
	next      [len(landmarks)]int
	addresses []int // of the blockaddress constants in all bodies so far
}

// skip finds the end of the body whose opening brace is l's token, and whether it may have an invoke.
func (s *bodySkipper) skip(l *lexer) (end int, mayInvoke bool) {
	const word, beforeK = "blockaddress", len("bloc")
	src := l.src
	// No comment or string is open at code. Landmarks before i are done with.
	code := l.offset() + 1
	i := code
	for depth := 1; depth > 0; {
		at := len(src)
		for j := range s.next {
			if s.next[j] < i {
				s.next[j] = l.find(i, landmarks[j])
			}
			at = min(at, s.next[j])
		}
		if at == len(src) {
			l.fail(l.offset(), "the function's body is not closed")
		}
		i = at + 1
		if src[at] == 'k' && (at-beforeK < code || !strings.HasPrefix(src[at-beforeK:], word)) {
			mayInvoke = mayInvoke || strings.HasSuffix(src[:at], "invo") && l.byteAt(i) == 'e' && !nameChars[l.byteAt(i+1)]
			continue
		}
		switch {
		case inComment(src[code:at]):
			i = lineEnd(src, at)
		case src[at] == '{':
			depth++
		case src[at] == '}':
			depth--
		case src[at] == '"':
			i = l.closingQuote(at) + 1
		case src[at] == '/':
			i = l.pastComment(at)
		default:
			start := at - beforeK
			if c := src[start-1]; !nameChars[c] && c != '%' && c != '@' && c != '!' {
				s.addresses = append(s.addresses, start)
			}
		}
		code = i
	}
	return i, mayInvoke
}

// inComment reports whether the last line of code, which holds no string, has a comment.
func inComment(code string) bool {
	end := len(code)
	for ; end >= 8; end -= 8 { // past bytes that are neither controls nor semicolons
		if x := load8(code[end-8 : end]); ((x-' '*eachByte)|equal(x, ';'))&topBits != 0 {
			break
		}
	}
	for i := end - 1; i >= 0 && code[i] != '\n' && code[i] != '\r'; i-- {
		if code[i] == ';' {
			return true
		}
	}
	return false
}
