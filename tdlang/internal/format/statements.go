package format

import "github.com/tdgen/tdgen/tdlang/internal/syntax"

// maxDepth is above what the language allows. Only text that a directive turns off can nest deeper, and stays flat.
const maxDepth = 2000

// A statement is a head, and perhaps the statements that it governs. A comment or a directive is a head by itself.
type statement struct {
	head    []token // up to its ";", "{", "in", "then" or "else"
	body    []statement
	closing *token      // of a body in braces
	rest    []statement // of an if: its else, after any comments
}

// parser groups tokens into statements. It takes any tokens, since the branches of an #ifdef need not add up.
type parser struct {
	tokens []token
	depth  int
}

func (p *parser) nextIs(text string) bool { return len(p.tokens) > 0 && p.tokens[0].is(text) }

func (p *parser) take(n int) []token {
	taken := p.tokens[:n]
	p.tokens = p.tokens[n:]
	return taken
}

func (p *parser) file() (list []statement) {
	for len(p.tokens) > 0 {
		list = append(list, p.statement())
	}
	return list
}

func (p *parser) statement() statement {
	if p.tokens[0].isAside() || p.nextIs("}") {
		return statement{head: p.take(1)}
	}
	s := statement{head: p.take(headLength(p.tokens))}
	space(s.head)
	if p.depth == maxDepth {
		return s
	}
	p.depth++
	defer func() { p.depth-- }()
	switch s.head[len(s.head)-1].Text {
	case "{":
		for len(p.tokens) > 0 && !p.nextIs("}") {
			s.body = append(s.body, p.statement())
		}
		if p.nextIs("}") {
			s.closing = &p.take(1)[0]
		}
	case "in", "then", "else":
		s.body = p.one()
	}
	if next := skipAsides(p.tokens); s.head[0].is("if") && next < len(p.tokens) && p.tokens[next].is("else") {
		s.rest = p.one()
	}
	return s
}

// one reads a statement with the comments before it.
func (p *parser) one() (list []statement) {
	for len(p.tokens) > 0 && !p.nextIs("}") {
		isLast := !p.tokens[0].isAside()
		list = append(list, p.statement())
		if isLast {
			break
		}
	}
	return list
}

func skipAsides(tokens []token) (n int) {
	for n < len(tokens) && tokens[n].isAside() {
		n++
	}
	return n
}

func isOpening(t *token) bool { return t.is("(") || t.is("[") || t.is("{") || t.is("<") }

func isClosing(t *token) bool { return t.is(")") || t.is("]") || t.is("}") || t.is(">") }

// headLength returns how many tokens the head of the first statement has.
func headLength(tokens []token) int {
	keyword := tokens[0].Text
	declaresBody := keyword == "def" || keyword == "class" || keyword == "multiclass"
	depth, previous := 0, ""
	for i := range tokens {
		t := &tokens[i]
		switch {
		case t.isAside():
			continue
		case depth > 0 && isClosing(t):
			depth--
		case depth > 0 && isOpening(t):
			depth++
		case depth > 0:
		case t.is(";"), keyword == "include" && t.Kind == syntax.Quoted:
			return i + 1
		case t.is("}"):
			return i
		case t.is("{") && (declaresBody || keyword == "defset" && previous == "="):
			return i + 1
		case t.is("in") || t.is("then") || t.is("else"):
			if next := i + 1 + skipAsides(tokens[i+1:]); next < len(tokens) && tokens[next].is("{") {
				return next + 1
			}
			return i + 1
		case isOpening(t):
			depth++
		}
		previous = t.Text
	}
	return len(tokens)
}
