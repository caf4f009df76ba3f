package format

import (
	"slices"
	"strings"

	"github.com/tdgen/tdgen/tdlang/internal/syntax"
)

// A cursor follows a head's tokens across the page, and knows how far a new line is indented.
type cursor struct {
	column     int
	lineIndent int
	margin     int // of the statement
	open       []bracket
}

type bracket struct {
	inside, outside int // the indents of a line within it, and of one that starts with its partner
	// aligns counts the tokens on its line that may still set inside: its first, and in a dag the first argument.
	aligns int
}

func newCursor(indent int) cursor { return cursor{column: indent, lineIndent: indent, margin: indent} }

func (c cursor) clone() cursor {
	c.open = slices.Clone(c.open)
	return c
}

// indentOf returns the indent of a line that starts with t.
func (c *cursor) indentOf(t *token) int {
	switch {
	case t.Kind == syntax.Directive:
		return 0
	case len(c.open) == 0:
		return c.margin + resumeIndent
	case isClosing(t):
		return c.open[len(c.open)-1].outside
	}
	return c.open[len(c.open)-1].inside
}

// advance places token i of a head, and returns the column at which its first line ends.
func (c *cursor) advance(head []token, i int, onNewLine bool) int {
	t := &head[i]
	if onNewLine {
		c.column = c.indentOf(t)
		c.lineIndent = c.column
	} else if t.spaced {
		c.column++
	}
	if len(c.open) > 0 {
		c.open[len(c.open)-1].align(c.column, t, isOpening(&head[i-1]), onNewLine)
	}
	switch {
	case t.is("[") || t.is("{"):
		c.open = append(c.open, bracket{c.lineIndent + blockIndent, c.lineIndent, 1})
	case t.is("(") && (t.spaced || i > 0 && isOpening(&head[i-1])): // a dag
		c.open = append(c.open, bracket{c.lineIndent + resumeIndent, c.lineIndent, 2})
	case isOpening(t):
		c.open = append(c.open, bracket{c.lineIndent + resumeIndent, c.lineIndent, 1})
	case isClosing(t) && len(c.open) > 0:
		c.open = c.open[:len(c.open)-1]
	}
	first, _, isBlock := strings.Cut(t.Text, "\n")
	end := c.column + width(first)
	c.column = end
	if isBlock {
		c.column = width(t.Text[strings.LastIndexByte(t.Text, '\n')+1:])
	}
	return end
}

func (b *bracket) align(column int, t *token, isFirst, onNewLine bool) {
	switch {
	case onNewLine || t.endsLine():
		b.aligns = 0
	case b.aligns > 0 && (isFirst || t.spaced):
		b.inside = column
		b.aligns--
	}
}

// keepsBreak reports whether token i starts a line in the source, and may.
func keepsBreak(head []token, i int) bool {
	t := &head[i]
	sticks := t.is(",") || t.is(";") || t.is("{") && i == len(head)-1
	return head[i-1].endsLine() || t.newlines > 0 && !sticks
}

// chooseBreaks says which tokens of a head start a line.
func chooseBreaks(head []token, start cursor) []bool {
	breaks := make([]bool, len(head)+1)
	c := start.clone()
	for from := 0; from < len(head); {
		c.advance(head, from, breaks[from])
		next := nextBreak(head, from, c.clone())
		for i := from + 1; i < next; i++ {
			c.advance(head, i, false)
		}
		breaks[next] = true
		from = next
	}
	return breaks
}

// A break elsewhere than after a comma is a last resort, unless it gains this many columns.
const (
	worthwhileBeforeValue = 32
	worthwhileInBracket   = 48
	lastResort            = 1 << 20
)

// nextBreak returns the token that starts the line after the one which starts with token from.
func nextBreak(head []token, from int, c cursor) int {
	best, bestCost := 0, 0
	startDepth := len(c.open)
	if isOpening(&head[from]) {
		startDepth--
	}
	isNew := from > 0 && !keepsBreak(head, from)
	overflows := false
	for i := from + 1; i < len(head); i++ {
		// What follows a bracket of several lines starts a line, so that it is seen.
		followsLongBracket := isNew && head[i-1].is(",") && len(c.open) < startDepth && !head[i].isAside()
		if keepsBreak(head, i) || followsLongBracket {
			return i
		}
		if cost, possible := c.breakCost(head, i); possible && (best == 0 || cost <= bestCost) {
			best, bestCost = i, cost
		}
		end := c.advance(head, i, false)
		overflows = overflows || end > maxWidth && !head[i].isAside()
		if overflows && best != 0 {
			return best
		}
	}
	return len(head)
}

// breakCost rates a break before token i. The outermost is the cheapest.
func (c *cursor) breakCost(head []token, i int) (cost int, possible bool) {
	previous, t := &head[i-1], &head[i]
	gain := c.column - c.indentOf(t)
	cost = 4 * len(c.open)
	worthwhile := 0
	switch {
	case gain <= 0 || t.isAside() || isClosing(t):
		return 0, false
	case previous.is(","):
	case t.is("#") && t.spaced:
		cost += 2
	case t.is(":") && t.spaced, previous.is("=") && i < len(head)-1:
		cost++
		worthwhile = worthwhileBeforeValue
	case isOpening(previous) && !previous.is("("), previous.is("(") && head[max(i-2, 0)].Kind == syntax.Operator:
		cost--
		worthwhile = worthwhileInBracket
	default:
		return 0, false
	}
	if gain < worthwhile {
		cost += lastResort
	}
	return cost, true
}
