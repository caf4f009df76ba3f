package llvmir

import "math/bits"

// Decimal numbers, which are a third of the tokens. Short ones are converted without a loop.

// leadingNumber returns the value and the count of the digits with which four bytes start. It joins them in pairs, twice.
// Without digits the value means nothing.
func leadingNumber(x uint32) (number, digits int) {
	width := bits.TrailingZeros32(((x-0x30303030)|(x+0x46464646))&0x80808080) &^ 7
	x = x << (-width & 31) & 0x0F0F0F0F
	x = x * (10<<8 + 1) >> 8 & 0x00FF00FF
	return int(x * (100<<16 + 1) >> 16), width >> 3
}

// leadingLongNumber is leadingNumber for up to seven digits, as metadata needs.
func leadingLongNumber(x uint64) (number uint64, digits int) {
	digits = leading(outside(x, '0', '9'))
	x = x << (-8 * digits & 63) & (0x0F * eachByte)
	x = x * (10<<8 + 1) >> 8 & 0x00FF00FF00FF00FF
	x = x * (100<<16 + 1) >> 16 & 0x0000FFFF0000FFFF
	return x * (10000<<32 + 1) >> 32, digits
}

func pastDigits(src string, i int) (end int, number uint64) {
	for uint(i) < uint(len(src)) && isDigit(src[i]) {
		number = number*10 + uint64(src[i]-'0')
		i++
	}
	return i, number
}

// isShort reports whether a sigil is followed by just n digits, as leadingNumber has counted them.
func (l *lexer) isShort(n int) bool { return uint(n-1) < 3 || n == 4 && !isDigit(l.ahead(5)) }

// takeInteger moves past one, if that comes next, and returns its low 64 bits.
func (l *lexer) takeInteger() (number uint64, ok bool) {
	if number, n := leadingNumber(l.four(0)); n > 0 && !wordChars[l.ahead(n)] {
		l.skip(n)
		return uint64(number), true
	}
	return l.takeOtherInteger()
}

func (l *lexer) takeOtherInteger() (number uint64, ok bool) {
	start := l.offset()
	digits := start
	if l.sees('-') {
		digits++
	}
	if end, number := pastDigits(l.src, digits); end > digits && end-start <= longestSkip && !wordChars[l.byteAt(end)] {
		l.skip(end - start)
		if digits > start {
			return -number, true
		}
		return number, true
	}
	if l.peek() != tInteger {
		return 0, false
	}
	number = l.number
	l.next()
	return number, true
}

// takeNumbered reads a sigil and the number after it, which the caller has seen to come.
func (l *lexer) takeNumbered() uint64 {
	number, n := leadingLongNumber(l.eight(1))
	if n == 7 {
		end, long := pastDigits(l.src, l.offset()+1)
		l.seek(end)
		return long
	}
	l.skip(l.withSpace(1 + n))
	return number
}
