// Package format lays out TableGen in one style. It changes only the blanks between tokens.
//
// As in gofmt, the author's line breaks stay, and spacing and indentation follow from them. A line that is too long
// gets further breaks, at its outermost commas first:
//
//	def SUB : Inst<"sub $d, $a, $b",
//	               [(set GPR:$d, (sub GPR:$a, GPR:$b)),
//	                (set FLAGS, (sub_flags $a, $b))]>;
//
// The result depends only on the tokens and the breaks, so a second run changes nothing.
package format

import (
	"strings"
	"unicode/utf8"

	"github.com/tdgen/tdgen/tdlang/internal/syntax"
)

const (
	maxWidth     = 120
	blockIndent  = 2
	resumeIndent = 4 // of a statement's further lines
)

type token struct {
	syntax.Token
	newlines int  // before it, in the source
	spaced   bool // from the token before it, where both are on one line
}

func (t *token) is(text string) bool { return t.Text == text }

func (t *token) isAside() bool { return t.Kind == syntax.Comment || t.Kind == syntax.Directive }

func (t *token) endsLine() bool {
	return t.Kind == syntax.Directive || t.Kind == syntax.Comment && strings.HasPrefix(t.Text, "//")
}

func width(text string) int { return utf8.RuneCountInString(text) }

// Source formats the tokens of text.
func Source(text string, tokens []syntax.Token) string {
	p := parser{tokens: make([]token, len(tokens))}
	end := 0
	for i, t := range tokens {
		p.tokens[i] = token{Token: t, newlines: strings.Count(text[end:t.Offset], "\n")}
		end = t.Offset + len(t.Text)
		if p.tokens[i].endsLine() {
			p.tokens[i].Text = strings.TrimRight(t.Text, " \t")
		}
	}
	var out printer
	out.statements(p.file(), 0)
	return out.String()
}
