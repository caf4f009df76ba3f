package syntax

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/tdgen/tdgen/internal/support/suggest"
	"github.com/tdgen/tdgen/tdlang/internal/source"
)

// An expectation says what should stand where the parser stopped.
type expectation struct{ what string }

func (e *expectation) Error() string { return "expected " + e.what }

const aStatement = "a statement such as 'def', 'class' or 'let'"

// explain words a parser's error for someone who has never seen the grammar.
// It returns nil if the lexer has already reported the cause.
func explain(err error, tokens *lexer.PeekingLexer) *source.Diagnostic {
	if d, ok := errors.AsType[*source.Diagnostic](err); ok {
		return d
	}
	found := tokens.Peek()
	var what string
	if e, ok := errors.AsType[*expectation](err); ok {
		what = e.what
	} else if e, ok := errors.AsType[*participle.UnexpectedTokenError](err); ok {
		what = wanted(e)
	} else {
		// The only other error that this grammar can cause.
		return source.Errorf(posOf(found), "one block holds more than the limit of 1,000,000 statements")
	}
	if found.Type == tokenInvalid {
		return nil
	}

	d := source.Errorf(posOf(found), "expected %s, found %s", what, describe(found))
	previous := &lexer.Token{}
	if cursor := tokens.RawCursor(); cursor > 0 {
		previous = &tokens.Range(cursor-1, cursor)[0]
	}
	switch {
	case what == aStatement && found.Value == ";" && previous.Value == "}":
		d.Message = "no ';' follows a closing brace; remove it"
	case what == aStatement && found.Value == "#":
		d.Message += "; the directives are #define, #ifdef, #ifndef, #else and #endif, each first on its line, and 'include' takes no '#'"
	case what == aStatement && found.Type == tokenName:
		d.Message += suggest.Hint(found.Value, slices.Values(append([]string{"include"}, statementKeywords...)))
	case what == "'}'" && (found.Value == "if" || found.Value == "foreach"):
		d.Message = fmt.Sprintf("the body of a record cannot hold '%s'; use the operator !%[1]s in a value", found.Value)
	case what == "'}'" && !found.EOF() && !startsStatement(found):
		d.Message = "expected a field, 'let' or '}', found " + describe(found)
	case what == "a name" && found.Value == "=" && previous.Type == tokenName:
		d.Message += fmt.Sprintf("; a new name needs a type before it, and a field is changed with 'let %s = ...'", previous.Value)
	case what == "'='" && found.Value == "{":
		d.Message += "; outside a record, let selects bits with '<' and '>'"
	case strings.Contains(what, "';'") && startsLine(found) && previous.Value != "":
		// A missing semicolon belongs to the line before.
		d.Pos = posOf(previous) + source.Pos(len(previous.Value))
	}
	return d
}

// wanted rewords what participle expected, which it gives as the rest of the
// production in EBNF.
func wanted(e *participle.UnexpectedTokenError) string {
	_, rest, _ := strings.Cut(strings.TrimPrefix(e.Message(), fmt.Sprintf("unexpected token %q", e.Unexpected)), "(expected ")
	switch {
	case strings.HasPrefix(rest, `"`):
		literal, _, _ := strings.Cut(rest[1:], `"`)
		return "'" + literal + "'"
	case strings.HasPrefix(rest, `(";"`):
		return "';' or '{'"
	}
	return aStatement
}

func describe(t *lexer.Token) string {
	switch {
	case t.EOF() && t.Pos.Filename != "":
		return "the keyword '" + t.Pos.Filename + "'"
	case t.EOF():
		return "the end of the file"
	case t.Type == tokenKeyword:
		return "the keyword '" + t.Value + "'"
	case t.Type == tokenString:
		return "a string"
	case t.Type == tokenCode:
		return "a code block"
	}
	return fmt.Sprintf("'%.80s'", t.Value)
}
