package lsp

import (
	"slices"

	"github.com/tdgen/tdgen/tdlang"
)

// A site is what the tokens before a cursor say of the name that is being typed. The statement
// around it seldom parses, so nothing here rests on the index.
type site struct {
	typed  string // the part of the name before the cursor
	inText bool   // in a comment or a string
	// statement has the tokens of the innermost statement or item, and headers those before each open brace.
	statement []tdlang.Token
	headers   [][]tdlang.Token
	// locals are the names that the enclosing statements declare, each with its class if that is written.
	locals map[string]string
}

func siteAt(c cursor) site {
	var s site
	tokens := tdlang.Tokens(c.text[:c.offset])
	if n := len(tokens) - 1; n >= 0 && tokens[n].Offset+len(tokens[n].Text) == c.offset {
		switch last := tokens[n]; {
		case last.Kind == tdlang.PunctuationToken:
		case last.Kind == tdlang.CommentToken, last.Kind == tdlang.DirectiveToken, last.Text[0] == '"', last.Text[0] == '[':
			s.inText = true
		default:
			s.typed = last.Text
			tokens = tokens[:n]
		}
	}
	// Each block has the statements that it has finished, and the first is the file.
	blocks := [][]tdlang.Token{nil}
	for _, t := range tokens {
		open := len(s.headers)
		switch {
		case t.Kind == tdlang.CommentToken || t.Kind == tdlang.DirectiveToken:
		case t.Text == "{":
			s.headers = append(s.headers, s.statement)
			blocks = append(blocks, nil)
			s.statement = nil
		case t.Text == "}" && open > 0:
			s.statement = nil
			if header := s.headers[open-1]; holdsBits(header) {
				s.statement = header
			}
			s.headers = s.headers[:open-1]
			blocks = blocks[:open]
		case t.Text == ";":
			if open > 0 && len(s.statement) > 0 && !isStatement(s.statement[0].Text) {
				blocks[open] = append(blocks[open], s.statement...)
			}
			s.statement = nil
		case t.Kind == tdlang.StringToken && s.previous(1) == "include":
			s.statement = nil
		default:
			s.statement = append(s.statement, t)
		}
	}
	s.locals = map[string]string{}
	for _, part := range slices.Concat(blocks, s.headers, [][]tdlang.Token{s.statement}) {
		s.declare(part)
	}
	return s
}

// isStatement is false for defvar, whose name lasts beyond its semicolon as that of a field does.
func isStatement(keyword string) bool {
	return slices.Contains([]string{"def", "defm", "class", "multiclass", "foreach", "if", "let"}, keyword)
}

// holdsBits reports whether the brace after some tokens is part of a value, and opens no block.
func holdsBits(header []tdlang.Token) bool {
	keyword, _, depth := shapeOf(header)
	if len(header) == 0 {
		return false
	}
	opensBlock := slices.Contains([]string{"def", "class", "multiclass", "defset"}, keyword) ||
		slices.Contains([]string{"in", "then", "else"}, header[len(header)-1].Text)
	return depth > 0 || !opensBlock
}

// shapeOf returns the last keyword that starts a statement, the parents that follow it, and how many brackets are open.
func shapeOf(tokens []tdlang.Token) (keyword string, parents []string, depth int) {
	inParents := false
	for _, t := range tokens {
		switch {
		case t.Text == "<" || t.Text == "(" || t.Text == "[":
			depth++
		case t.Text == ">" || t.Text == ")" || t.Text == "]":
			depth--
		case isStatement(t.Text) || t.Text == "defset":
			keyword, parents, depth, inParents = t.Text, nil, 0, false
		case depth == 0 && t.Text == ":":
			inParents = true
		case depth == 0 && inParents && t.Kind == tdlang.WordToken:
			parents = append(parents, t.Text)
		}
	}
	return keyword, parents, depth
}

// declare notes each name that follows a type, defvar or foreach, or starts the operands of a loop's operator.
func (s *site) declare(tokens []tdlang.Token) {
	declarers := []string{"bit", "code", "dag", "int", "string", "defvar", "foreach", ">"}
	for i, t := range tokens {
		if t.Kind != tdlang.WordToken || i == 0 {
			continue
		}
		switch before := tokens[i-1]; {
		case before.Kind == tdlang.WordToken:
			s.locals[t.Text] = before.Text
		case slices.Contains(declarers, before.Text):
			s.locals[t.Text] = ""
		case i > 1 && (tokens[i-2].Text == "!foreach" || tokens[i-2].Text == "!filter"):
			s.locals[t.Text] = ""
		}
	}
}

// previous returns the nth token before the name in its statement, or nothing.
func (s *site) previous(n int) string {
	if n > len(s.statement) {
		return ""
	}
	return s.statement[len(s.statement)-n].Text
}

// classes returns the parents of the record whose body holds the site.
func (s *site) classes() (names []string, inRecord bool) {
	for _, header := range slices.Backward(s.headers) {
		if keyword, parents, _ := shapeOf(header); keyword == "def" || keyword == "class" {
			return parents, true
		}
	}
	return nil, false
}
