package tdlang

import (
	"io"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/tdlang/internal/format"
	"github.com/tdgen/tdgen/tdlang/internal/source"
	"github.com/tdgen/tdgen/tdlang/internal/syntax"
)

// Format returns a file in the one style of tdgen fmt, with the same tokens and comments. It reads no included file.
// If the syntax is at fault, the error is an [ErrorList], whose positions carry the name.
func Format(name string, r io.Reader) (string, error) {
	text, err := source.Read(r, 0)
	if err != nil {
		return "", ErrorList{Errorf(Pos{}, "cannot read '%s': %v", name, cause(err))}
	}
	var d Description
	var log source.Log
	nothing := func(name string, _ []string) (path, text string, err error) { return "<" + name + ">", "", nil }
	for range syntax.Parse(syntax.Input{Name: name, Text: text, Include: nothing}, &d.files, &log) {
	}
	if len(log.Errors) > 0 {
		return "", ErrorList(d.diagnostics(Error, log.Errors))
	}
	tokens := syntax.Tokens(text)
	formatted := format.Source(text, tokens)
	// What a directive turns off need not be TableGen, and may not bear another layout.
	if !slices.EqualFunc(tokens, syntax.Tokens(formatted), sameToken) {
		return "", ErrorList{Errorf(Pos{File: name, Line: 1, Column: 1}, "this file cannot be formatted without changing its tokens")}
	}
	return formatted, nil
}

func sameToken(a, b syntax.Token) bool {
	return a.Kind == b.Kind && strings.TrimRight(a.Text, " \t") == strings.TrimRight(b.Text, " \t")
}
