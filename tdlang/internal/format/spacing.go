package format

import "github.com/tdgen/tdgen/tdlang/internal/syntax"

// role is what a bracket is for.
type role uint8

const (
	plain       role = iota
	dagOperator      // a dag, before its first argument
	castType         // the <…> of an operator
	bitsValue        // { a, b }
)

// spacer follows the tokens of a statement's head.
type spacer struct {
	open   []role
	closed role // by the latest closing bracket
	inName bool // of a def, where # has no spaces
}

// space decides which of a head's tokens have a space before them.
func space(head []token) {
	s := spacer{inName: head[0].is("def") || head[0].is("defm")}
	previous := &head[0]
	s.follow(&token{}, previous)
	for i := 1; i < len(head); i++ {
		t := &head[i]
		if t.isAside() {
			t.spaced = t.endsLine() || !isOpening(&head[i-1])
			continue
		}
		opensBody := t.is("{") && i == len(head)-1
		namesArgument := t.is(":") && i+1 < len(head) && head[i+1].Kind == syntax.DagName
		t.spaced = opensBody || !namesArgument && s.separates(previous, t)
		if head[i-1].isAside() {
			t.spaced = !t.is(",") && !t.is(";") && !isClosing(t)
		}
		s.follow(previous, t)
		previous = t
	}
}

func (s *spacer) innermost() role {
	if len(s.open) == 0 {
		return plain
	}
	return s.open[len(s.open)-1]
}

func endsValue(t *token) bool {
	return t.Kind == syntax.Word || t.Kind == syntax.Quoted || t.Kind == syntax.Digits || isClosing(t)
}

// isSuffix reports whether a bracket selects from the value before it.
func (s *spacer) isSuffix(previous *token) bool {
	return endsValue(previous) && s.innermost() != dagOperator
}

func (s *spacer) isCall(previous *token) bool {
	return previous.Kind == syntax.Operator || previous.is(">") && s.closed == castType
}

func (s *spacer) separates(previous, t *token) bool {
	switch {
	case previous.is("[") && t.is("{"): // together they would open a code block
		return true
	case previous.is("{") && t.is("}"):
		return false
	case previous.is("{") || t.is("}"):
		return s.innermost() == bitsValue
	case isOpening(previous), isClosing(t), t.is(","), t.is(";"), t.is("<"):
		return false
	case t.is("."), previous.is("."), t.is("..."), previous.is("..."):
		return false
	case previous.is(":") && t.Kind == syntax.DagName:
		return false
	case previous.Kind == syntax.Digits && t.Kind == syntax.Digits: // a range, as in 3-0
		return t.Text[0] != '-'
	case t.is("#") || previous.is("#") && !t.is(":") && !t.is("{"):
		return !s.inName || len(s.open) > 0
	case t.is("("):
		return !s.isCall(previous)
	case t.is("[") || t.is("{"):
		return !s.isSuffix(previous)
	}
	return true
}

func (s *spacer) follow(previous, t *token) {
	opened := plain
	switch {
	case t.is("(") && !s.isCall(previous):
		opened = dagOperator
	case t.is("<") && previous.Kind == syntax.Operator:
		opened = castType
	case t.is("{") && !s.isSuffix(previous):
		opened = bitsValue
	case t.is(":") && len(s.open) == 0:
		s.inName = false
	}
	if s.innermost() == dagOperator && t.spaced && !isOpening(previous) {
		s.open[len(s.open)-1] = plain
	}
	if isOpening(t) {
		s.open = append(s.open, opened)
	} else if isClosing(t) && len(s.open) > 0 {
		s.closed = s.innermost()
		s.open = s.open[:len(s.open)-1]
	}
}
