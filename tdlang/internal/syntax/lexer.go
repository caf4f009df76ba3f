package syntax

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/tdgen/tdgen/tdlang/internal/source"
)

// A token's Value is its text as written, quotes included, so no string can be
// taken for a keyword. Its Pos.Offset is a source.Pos, and its Pos.Column is 1
// if it is the first on its line.
const (
	tokenName lexer.TokenType = iota + 1
	tokenKeyword
	tokenNumber
	tokenString
	tokenCode
	tokenDagName
	tokenOperator
	tokenPunctuation
	tokenInvalid // Already reported.
)

func posOf(t *lexer.Token) source.Pos { return source.Pos(t.Pos.Offset) }

func startsLine(t *lexer.Token) bool { return t.Pos.Column == 1 }

var statementKeywords = []string{"assert", "class", "def", "defm", "defset", "deftype", "defvar", "dump", "foreach", "if", "let", "multiclass"}

// Keywords are the words that cannot be names.
var Keywords = []string{"assert", "bit", "bits", "class", "code", "dag", "def", "defm", "defset", "deftype", "defvar", "dump", "else",
	"false", "field", "foreach", "if", "in", "include", "int", "let", "list", "multiclass", "string", "then", "true"}

// Most names start with a capital, and need no search.
func isKeyword(word string) bool { return word[0] >= 'a' && slices.Contains(Keywords, word) }

func isDigit(c byte) bool     { return '0' <= c && c <= '9' }
func isHexDigit(c byte) bool  { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }
func isBinDigit(c byte) bool  { return c == '0' || c == '1' }
func isNameStart(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' }
func isNamePart(c byte) bool  { return isNameStart(c) || isDigit(c) }

// A scanner splits one file into tokens.
type scanner struct {
	file      *source.File
	text      string
	offset    int
	lineStart bool // Only blanks and comments precede offset on its line.
	log       *source.Log

	conditions  []condition
	macrosAtTop int // How many macros were defined when the file was entered.
}

func (s *scanner) pos(offset int) source.Pos { return s.file.Base + source.Pos(offset) }

func (s *scanner) errorf(offset int, format string, args ...any) {
	s.log.Add(source.Errorf(s.pos(offset), format, args...))
}

// at returns the byte at offset, or 0 past the end.
func (s *scanner) at(offset int) byte {
	if offset < len(s.text) {
		return s.text[offset]
	}
	return 0
}

// span returns the end of the run of accepted bytes from offset.
func (s *scanner) span(offset int, accept func(byte) bool) int {
	for offset < len(s.text) && accept(s.text[offset]) {
		offset++
	}
	return offset
}

func (s *scanner) done() bool { return s.offset >= len(s.text) }

// skipBlanks passes spaces and comments, and stops at the end of the line.
func (s *scanner) skipBlanks() {
	for {
		switch c := s.at(s.offset); {
		case c == ' ' || c == '\t':
			s.offset++
		case c == '/' && s.at(s.offset+1) == '/':
			s.skipLine()
		case c == '/' && s.at(s.offset+1) == '*':
			s.skipBlockComment()
		default:
			return
		}
	}
}

// skipSpace is skipBlanks across lines.
func (s *scanner) skipSpace() {
	s.skipBlanks()
	for s.at(s.offset) == '\n' {
		s.offset++
		s.lineStart = true
		s.skipBlanks()
	}
}

func (s *scanner) skipLine() {
	if n := strings.IndexByte(s.text[s.offset:], '\n'); n >= 0 {
		s.offset += n
	} else {
		s.offset = len(s.text)
	}
}

func (s *scanner) skipBlockComment() {
	start := s.offset
	depth := 0
	for s.offset+1 < len(s.text) {
		switch s.text[s.offset : s.offset+2] {
		case "/*":
			s.offset += 2
			depth++
		case "*/":
			s.offset += 2
			depth--
			if depth == 0 {
				return
			}
		default:
			s.offset++
		}
	}
	s.offset = len(s.text)
	s.errorf(start, "this comment is never closed; comments nest, so each '/*' needs its own '*/'")
}

// scan reads the token at offset.
func (s *scanner) scan() lexer.Token {
	start := s.offset
	kind, end := s.classify(start)
	token := lexer.Token{Type: kind, Value: s.text[start:end], Pos: lexer.Position{Offset: int(s.pos(start))}}
	if s.lineStart {
		token.Pos.Column = 1
	}
	s.offset = end
	s.lineStart = false
	return token
}

func (s *scanner) classify(start int) (kind lexer.TokenType, end int) {
	c := s.text[start]
	next := s.at(start + 1)
	switch {
	case isNameStart(c):
		end = s.span(start, isNamePart)
		if isKeyword(s.text[start:end]) {
			return tokenKeyword, end
		}
		return tokenName, end
	case isDigit(c):
		return s.numberOrName(start)
	case (c == '-' || c == '+') && isDigit(next):
		return tokenNumber, s.span(start+1, isDigit)
	case c == '"':
		return s.quoted(start)
	case c == '[' && next == '{':
		if n := strings.Index(s.text[start+2:], "}]"); n >= 0 {
			return tokenCode, start + n + 4
		}
		s.errorf(start, "this code block is never closed with '}]'")
		return tokenInvalid, len(s.text)
	case c == '$' && isNameStart(next):
		return tokenDagName, s.span(start+1, isNamePart)
	case c == '!' && isNameStart(next):
		return tokenOperator, s.span(start+1, isNamePart)
	case strings.HasPrefix(s.text[start:], "..."):
		return tokenPunctuation, start + 3
	case c == '.' && next == '.':
		s.errorf(start, "a range is written with three dots, '...'")
		return tokenInvalid, start + 2
	case strings.IndexByte(",;:<>()[]{}=.#?-+", c) >= 0:
		return tokenPunctuation, start + 1
	}
	r, size := utf8.DecodeRuneInString(s.text[start:])
	s.errorf(start, "%s", strayMessage(r, c))
	return tokenInvalid, start + size
}

func strayMessage(r rune, first byte) string {
	switch r {
	case '$':
		return "expected a name after '$'"
	case '!':
		return "expected an operator's name after '!'"
	case '\'', '‘', '’', '“', '”':
		return fmt.Sprintf("unexpected character %q; strings are written in straight double quotes", r)
	case utf8.RuneError:
		return fmt.Sprintf("unexpected byte 0x%02X", first)
	}
	return fmt.Sprintf("unexpected character %q", r)
}

// numberOrName reads what starts with a digit: 0x1F is a number, but 0xZ and
// 8bit are names.
func (s *scanner) numberOrName(start int) (kind lexer.TokenType, end int) {
	end = s.span(start, isDigit)
	var isRadixDigit func(byte) bool
	switch s.at(end) {
	case 'x':
		isRadixDigit = isHexDigit
	case 'b':
		isRadixDigit = isBinDigit
	}
	switch {
	case isRadixDigit != nil && isRadixDigit(s.at(end+1)):
		if s.text[start:end] == "0" {
			end = s.span(end+1, isRadixDigit)
		}
	case isNameStart(s.at(end)):
		return tokenName, s.span(end, isNamePart)
	}
	return tokenNumber, end
}

func (s *scanner) quoted(start int) (kind lexer.TokenType, end int) {
	kind = tokenString
	for end = start + 1; end < len(s.text) && s.text[end] != '\n'; end++ {
		switch s.text[end] {
		case '"':
			return kind, end + 1
		case '\\':
			if strings.IndexByte(`\'"tn`, s.at(end+1)) >= 0 {
				end++
			} else if kind != tokenInvalid {
				s.errorf(end, `unknown escape in a string; the escapes are \\, \', \", \t and \n`)
				kind = tokenInvalid
			}
		}
	}
	s.errorf(start, "this string is not closed before the end of its line")
	return tokenInvalid, end
}

var escapes = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, `\t`, "\t", `\n`, "\n")

func unquote(literal string) string {
	text := literal[1 : len(literal)-1]
	if strings.Contains(text, `\`) {
		return escapes.Replace(text)
	}
	return text
}
