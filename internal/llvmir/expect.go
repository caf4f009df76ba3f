package llvmir

// Taking the token at hand, and reporting one that is wrong.

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/core/module"
)

// spelling returns the token as the source has it.
func (l *lexer) spelling() string {
	l.peek()
	return l.src[l.offset():l.end]
}

// text returns a name or string with its escapes decoded.
func (l *lexer) text() string {
	l.peek()
	s := l.src[l.from:l.to]
	if l.end == l.to {
		return s
	}
	return unescape(s)
}

func unescape(s string) string {
	if strings.IndexByte(s, '\\') < 0 {
		return s
	}
	return string(appendUnescaped(nil, s))
}

func hexDigit(c byte) (byte, bool) {
	if isDigit(c) {
		return c - '0', true
	}
	c = c | 0x20 - 'a'
	return c + 10, c < 6
}

func appendUnescaped(out []byte, s string) []byte {
	for {
		if !strings.HasPrefix(s, `\`) {
			n := strings.IndexByte(s, '\\')
			if n < 0 {
				return append(out, s...)
			}
			out, s = append(out, s[:n]...), s[n:]
		}
		var c byte
		c, s = escaped(s[1:])
		out = append(out, c)
	}
}

// escaped reads what follows a backslash. One that starts no escape stands for itself.
func escaped(s string) (c byte, rest string) {
	if len(s) >= 2 {
		high, ok := hexDigit(s[0])
		if low, also := hexDigit(s[1]); ok && also {
			return high<<4 | low, s[2:]
		}
	}
	return '\\', strings.TrimPrefix(s, `\`)
}

func (l *lexer) accept(k kind) bool {
	if l.peek() != k {
		return false
	}
	l.next()
	return true
}

func (l *lexer) expect(k kind) {
	if l.peek() != k {
		l.missing(k)
	}
	l.next()
}

func (l *lexer) missing(k kind) { l.expected("'" + k.spelling() + "'") }

// count reads a number that is not negative.
func (l *lexer) count() int64 {
	if number, n := leadingNumber(l.four(0)); n > 0 && !wordChars[l.ahead(n)] {
		l.skip(l.withSpace(n))
		return int64(number)
	}
	if l.peek() == tWord && strings.HasPrefix(l.spelling(), "u0x") {
		n, err := strconv.ParseUint(l.spelling()[len("u0x"):], 16, 63)
		if err != nil {
			l.expected("a number below 2^63")
		}
		l.next()
		return int64(n)
	}
	if l.peek() != tInteger || l.src[l.offset()] == '-' {
		l.expected("a number that is not negative")
	}
	if l.end-l.offset() > safeDigits {
		l.fail(l.offset(), "the number is too large")
	}
	n := int64(l.number)
	l.next()
	return n
}

func (l *lexer) stringLiteral() string {
	if l.peek() != tString {
		l.expected("a string")
	}
	l.skipTo(l.end)
	return unescape(l.src[l.from:l.to])
}

func (l *lexer) fail(at int, format string, args ...any) {
	panic(&module.Error{Pos: module.Pos(at + 1), Message: fmt.Sprintf(format, args...)})
}

func (l *lexer) unsupported(at int, what string) { l.fail(at, "%s is not supported", what) }

func (l *lexer) expected(what string) {
	if l.peek() == tEOF {
		l.fail(l.offset(), "expected %s, found the end of the file", what)
	}
	l.fail(l.offset(), "expected %s, found '%s'", what, l.spellingAt(l.offset()))
}

// spellingAt returns the token at an offset, cut short enough for a message.
func (l *lexer) spellingAt(at int) string {
	const longest = 80
	s := lexerAt(l.src, at).spelling()
	if n := strings.IndexAny(s, "\r\n"); n >= 0 {
		s = s[:n]
	}
	if len(s) > longest {
		return strings.ToValidUTF8(s[:longest], "") + "..."
	}
	return s
}

// catch is deferred by the entry points.
func catch(err *error) {
	switch fault := recover().(type) {
	case nil:
	case *module.Error:
		*err = fault
	default:
		panic(fault)
	}
}
