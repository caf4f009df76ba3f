package llvmir

import (
	"strings"
)

// token is what peek last found. It keeps offsets rather than strings, so that scanning writes no pointer.
type token struct {
	tok      kind
	numbered bool // the name is a number
	end      int
	width    uint8 // of a keyword, with the space after it
	from, to int   // the text of a name or string, without sigil and quotes
	// number is an integer's low 64 bits, a name's number, an integer type's width or a keyword's value.
	number uint64
}

const byteOrderMark = "\xef\xbb\xbf"

// safeDigits is how many decimal digits always fit in an int64.
const safeDigits = 18

// starts gives the kind of token that a byte usually begins, unless that is a word or a number.
var starts = [256]kind{
	'%': tLocal, '@': tGlobal, '$': tComdatName, '"': tString, '!': tBang, '#': tGroup, '^': tSummary,
	',': tComma, '=': tEqual, '*': tStar, '(': tOpenParen, ')': tCloseParen, '[': tOpenBracket, ']': tCloseBracket,
	'{': tOpenBrace, '}': tCloseBrace, '<': tLess, '>': tGreater, '-': tInteger, '+': tInteger,
}

// peek returns the kind of the token at the cursor, and fills in l.token.
func (l *lexer) peek() kind {
	if l.scanned != l.index {
		l.scan()
	}
	return l.tok
}

// next moves past the token at the cursor.
func (l *lexer) next() {
	l.peek()
	l.skipTo(l.end)
}

// skipKeyword is next where peek has found a keyword. It is skip written out, so that it is inlined too.
func (l *lexer) skipKeyword() {
	l.index += l.width
	if l.index > lastIndex || isSpace[l.window[l.index]] {
		l.settle()
	}
}

// scan is quick for a keyword of up to fifteen bytes, which is the token that is asked for most.
func (l *lexer) scan() {
	l.scanned = l.index
	first := l.eight(0)
	for slot := keywordHash(first); byte(first)-'a' < 26; slot++ {
		index := keywordSlots[slot%keywordSlotCount]
		if index == 0 {
			break
		}
		k := &keywords[index%uint16(len(keywords))]
		masks := &prefixMasks[k.length&15]
		if first&masks[0] != k.first || l.eight(8)&masks[1] != k.second {
			continue
		}
		if after := l.ahead(int(k.length & 15)); !wordChars[after] {
			l.tok = k.kind
			l.number = uint64(k.value)
			l.end = l.offset() + int(k.length)
			l.width = k.length
			if after == ' ' {
				l.width++
			}
			return
		}
	}
	l.scanAny()
}

// scanName is peek where a sigil comes next.
func (l *lexer) scanName() {
	if l.scanned != l.index {
		l.scanned = l.index
		l.tok = starts[l.ahead(0)]
		l.sigilName(l.offset() + 1)
	}
}

func (l *lexer) scanAny() {
	i, c := l.offset(), l.ahead(0)
	l.tok = starts[c]
	l.end = i + 1
	switch l.tok {
	case tLocal, tGlobal, tComdatName:
		l.sigilName(i + 1)
	case tInteger:
		l.otherNumber(i)
	case tComma:
		l.attachment(i + 1)
	case tString:
		l.stringOrLabel(i)
	case tBang, tGroup, tSummary:
		l.marked(i + 1)
	case tInvalid:
		switch {
		case isDigit(c):
			l.integer(i)
		case c == 'i' && isDigit(l.ahead(1)):
			l.intType(i)
		case nameChars[c]:
			l.word(i)
		case i < len(l.src):
			l.fail(i, "unexpected character %q", l.src[i:i+1])
		default:
			l.tok = tEOF
			l.end = i
		}
	}
}

func (l *lexer) stringOrLabel(i int) {
	l.from, l.to = i+1, l.closingQuote(i)
	l.end = l.to + 1
	if l.byteAt(l.end) == ':' {
		l.tok = tLabel
		l.numbered = false
		l.end++
	}
}

// intType reads a word that starts with an i and a digit.
func (l *lexer) intType(i int) {
	end, width := pastDigits(l.src, i+1)
	if end > i+safeDigits || wordChars[l.byteAt(end)] {
		l.word(i)
		return
	}
	l.tok = tIntType
	l.number = width
	l.end = end
}

func (l *lexer) word(i int) {
	end := pastName(l.src, i+1)
	if l.byteAt(end) == ':' {
		l.tok = tLabel
		l.from = i
		l.to = end
		l.end = end + 1
		l.numbered = false
		return
	}
	k := findKeyword(l.src[i:end])
	l.tok = k.kind
	l.number = uint64(k.value)
	l.end = end
	l.width = uint8(end - i)
}

func (l *lexer) sigilName(i int) {
	end, number := pastDigits(l.src, i)
	l.number, l.numbered = number, end > i
	l.from = i
	l.to = end
	l.end = end
	if end == i || end-i > safeDigits || l.tok == tComdatName {
		l.otherName(i)
	}
}

// otherName finishes all names but the plain numbers.
func (l *lexer) otherName(i int) {
	switch {
	case l.numbered:
		if l.end-i > safeDigits {
			l.fail(i, "the number is too large")
		}
	case l.byteAt(i) == '"':
		l.from, l.to = i+1, l.closingQuote(i)
		l.end = l.to + 1
		return
	default:
		l.end = pastName(l.src, i)
		l.to = l.end
		if l.end == i {
			l.fail(i, "expected a name after %q", l.src[i-1:i])
		}
	}
	if l.tok == tComdatName && l.byteAt(l.end) == ':' {
		l.word(i - 1)
	}
}

// closingQuote returns the offset of the partner of the quote at i.
func (l *lexer) closingQuote(i int) int {
	end := l.find(i+1, '"')
	if end == len(l.src) {
		l.fail(i, "the string is not closed")
	}
	return end
}

func (l *lexer) integer(i int) {
	end, number := pastDigits(l.src, i)
	l.tok = tInteger
	l.number = number
	l.end = end
	if wordChars[l.byteAt(end)] {
		l.otherNumber(i)
	}
}

// otherNumber reads a signed integer, a float, or a label that starts like one.
func (l *lexer) otherNumber(i int) {
	digits := i
	if !isDigit(l.src[i]) {
		digits++
	}
	end, number := pastDigits(l.src, digits)
	if l.src[i] == '-' {
		number = -number
	}
	l.number = number
	l.end = end
	if end > digits && !wordChars[l.byteAt(end)] {
		return
	}
	if end > digits && l.byteAt(end) == 'x' && !wordChars[l.byteAt(end+1)] { // as in <8x i32>
		return
	}
	last := pastName(l.src, end)
	switch {
	case l.byteAt(last) == ':':
		l.tok = tLabel
		l.from = i
		l.to = last
		l.end = last + 1
		l.numbered = last == end && digits == i && end-i <= safeDigits
	case strings.HasPrefix(l.src[i:], "0x"):
		l.tok = tFloat
		l.end = last
	case end > digits && l.src[end] == '.':
		if l.byteAt(last) == '+' {
			last = pastName(l.src, last+1)
		}
		l.tok = tFloat
		l.end = last
	default:
		l.fail(i, "malformed number")
	}
}

// attachment joins a comma and a following !name in one token, so that a comma
// that stands alone always promises another operand.
func (l *lexer) attachment(i int) {
	i = l.pastSpaces(i)
	if l.byteAt(i) == '!' && !isDigit(l.byteAt(i+1)) {
		if end := l.pastMetadataName(i + 1); end > i+1 {
			l.tok = tAttachment
			l.from = i + 1
			l.to = end
			l.end = end
		}
	}
}

func (l *lexer) pastMetadataName(i int) int {
	i = pastName(l.src, i)
	for l.byteAt(i) == '\\' {
		i = pastName(l.src, i+1)
	}
	return i
}

// marked reads what follows !, # or ^.
func (l *lexer) marked(i int) {
	end, number := pastDigits(l.src, i)
	l.number, l.numbered = number, end > i
	if !l.numbered {
		end = l.pastMetadataName(i)
	}
	l.from = i
	l.to = end
	l.end = end
	switch {
	case l.tok == tBang && l.numbered:
		l.tok = tNode
	case l.tok == tBang && end > i:
		l.tok = tMetadataName
	case l.tok == tGroup && !l.numbered:
		l.tok = tRecord
	}
}
