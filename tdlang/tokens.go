package tdlang

import (
	"slices"

	"github.com/tdgen/tdgen/tdlang/internal/record"
	"github.com/tdgen/tdgen/tdlang/internal/syntax"
)

// A TokenKind classifies a [Token].
type TokenKind uint8

// The kinds of token. A directive is its whole line.
const (
	WordToken TokenKind = iota + 1
	KeywordToken
	NumberToken
	StringToken
	CodeToken
	DagNameToken
	OperatorToken
	PunctuationToken
	InvalidToken
	CommentToken
	DirectiveToken
)

// A Token is a piece of a text, at a byte offset.
type Token struct {
	Kind   TokenKind
	Offset int
	Text   string
}

// Tokens splits any text, with its comments and without obeying directives. Only blanks lie between the tokens.
func Tokens(text string) []Token {
	var tokens []Token
	for _, t := range syntax.Tokens(text) {
		tokens = append(tokens, Token{TokenKind(t.Kind), t.Offset, t.Text})
	}
	return tokens
}

// Keywords returns the words that cannot be names.
func Keywords() []string { return slices.Clone(syntax.Keywords) }

// Operators returns the names of the bang operators, such as "!add".
func Operators() []string {
	return slices.DeleteFunc(slices.Clone(record.OperatorNames[:]), func(name string) bool { return name == "" })
}
