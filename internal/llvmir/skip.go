package llvmir

import "strings"

var bracketChars = [256]bool{'(': true, ')': true, '[': true, ']': true, '{': true, '}': true, '"': true, ';': true, '/': true}

// skipBrackets moves past the opening bracket that is the current token, and all
// up to its partner, without making tokens. It returns the offset after the partner.
func (l *lexer) skipBrackets() int {
	end := l.pastBrackets()
	l.seek(end)
	return end
}

// pastBrackets only returns that offset.
func (l *lexer) pastBrackets() int {
	if !l.sees('(') && !l.sees('[') && !l.sees('{') {
		l.expected("an opening bracket")
	}
	src, depth := l.src, 1
	for i := l.offset() + 1; uint(i) < uint(len(src)); i++ {
		for i+4 < len(src) {
			if s := src[i : i+4]; bracketChars[s[0]] || bracketChars[s[1]] || bracketChars[s[2]] || bracketChars[s[3]] {
				break
			}
			i += 4
		}
		if !bracketChars[src[i]] {
			continue
		}
		switch src[i] {
		case '(', '[', '{':
			depth++
		case '"':
			i = l.find(i+1, '"')
		case ';', '/':
			i = l.pastComment(i) - 1
		default:
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	l.fail(l.offset(), "'%s' is not closed", l.spelling())
	return 0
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
		if x := load8(code[end-8 : end]); ((x-' '*eachByte)|((x^';'*eachByte)-eachByte))&topBits != 0 {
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
