package syntax

import "github.com/tdgen/tdgen/tdlang/internal/source"

// A Kind classifies the tokens of a file as it is written.
type Kind uint8

// The kinds. Those up to Invalid are the parser's.
const (
	Word Kind = iota + 1
	Keyword
	Digits
	Quoted
	CodeBlock
	DagName
	Operator
	Punctuation
	Invalid
	Comment
	Directive // the whole line
)

// A Token is a piece of a file, at a byte offset.
type Token struct {
	Kind   Kind
	Offset int
	Text   string
}

// Tokens splits any text into tokens, with its comments and without obeying directives. Only blanks lie between them.
func Tokens(text string) []Token {
	var tokens []Token
	s := scanner{file: &source.File{}, text: text, lineStart: true, log: &source.Log{}}
	for !s.done() {
		start, kind := s.offset, Comment
		switch c := s.at(start); {
		case c == ' ' || c == '\t' || c == '\r' || c == '\n':
			s.lineStart = s.lineStart || c == '\n'
			s.offset++
			continue
		case c == '/' && s.at(start+1) == '/':
			s.skipLine()
		case c == '/' && s.at(start+1) == '*':
			s.skipBlockComment()
		case s.directive() != "":
			kind = Directive
			s.skipLine()
		default:
			kind = Kind(s.scan().Type)
		}
		tokens = append(tokens, Token{kind, start, text[start:s.offset]})
	}
	return tokens
}
