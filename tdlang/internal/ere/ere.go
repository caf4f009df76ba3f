// Package ere compiles POSIX extended regular expressions as llvm-tblgen reads
// them, by translating them for package regexp. They match bytes, a backslash
// only ever quotes, and a newline is an ordinary character.
package ere

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
)

// A Pattern is a compiled expression.
type Pattern struct{ re *regexp.Regexp }

// Compile parses an expression.
func Compile(expression string) (Pattern, error) {
	t := translator{rest: expression}
	translated, err := t.translate()
	if err != nil {
		return Pattern{}, err
	}
	re, err := regexp.Compile("(?s)" + translated)
	if e, ok := errors.AsType[*syntax.Error](err); ok {
		err = errors.New(e.Code.String()) // The rest would quote the translation.
	}
	return Pattern{re}, err
}

// Matches reports whether any part of text matches.
func (p Pattern) Matches(text string) bool {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= 0x80 }) {
		return p.re.MatchString(text)
	}
	runes := make([]rune, len(text))
	for i := range len(text) {
		runes[i] = rune(text[i])
	}
	return p.re.MatchString(string(runes))
}

type translator struct{ rest string }

func (t *translator) accept(prefix string) (found bool) {
	t.rest, found = strings.CutPrefix(t.rest, prefix)
	return found
}

func (t *translator) next() byte {
	c := t.rest[0]
	t.rest = t.rest[1:]
	return c
}

func literal(c byte) string { return fmt.Sprintf(`\x{%x}`, c) }

var errEmpty = errors.New("it or one of its alternatives is empty")

func (t *translator) translate() (string, error) {
	var out strings.Builder
	emptyBranch := true
	repeatable := false
	for t.rest != "" {
		var piece string
		var err error
		c := t.next()
		beforeDigit := t.rest != "" && '0' <= t.rest[0] && t.rest[0] <= '9'
		repeats := strings.IndexByte("*+?", c) >= 0 || c == '{' && beforeDigit
		switch {
		case repeats && !repeatable:
			err = fmt.Errorf("'%c' has nothing to repeat", c)
		case repeats && c == '{':
			piece, err = t.bounds()
		case c == '(' && t.accept(")"):
			piece = "()"
		case (c == '|' || c == ')') && emptyBranch:
			err = errEmpty
		case repeats || strings.IndexByte("()|^$.", c) >= 0:
			piece = string(rune(c))
		case c == '[':
			piece, err = t.bracket()
		case c == '\\' && t.rest == "":
			err = errors.New("it ends in a backslash")
		case c == '\\' && '1' <= t.rest[0] && t.rest[0] <= '9':
			err = errors.New("a back-reference is not supported")
		case c == '\\':
			piece = literal(t.next())
		default:
			piece = literal(c)
		}
		if err != nil {
			return "", err
		}
		out.WriteString(piece)
		emptyBranch = piece == "(" || piece == "|"
		repeatable = !repeats && !emptyBranch && piece != "^"
	}
	if emptyBranch {
		return "", errEmpty
	}
	return out.String(), nil
}

// bounds translates the rest of {n}, {n,} or {n,m}.
func (t *translator) bounds() (string, error) {
	inside, rest, closed := strings.Cut(t.rest, "}")
	t.rest = rest
	counts := strings.SplitN(inside, ",", 2)
	for i, count := range counts {
		if i == 1 && count == "" {
			break
		}
		n, err := strconv.ParseUint(count, 10, 8)
		if err != nil || !closed {
			return "", errors.New("a repeat count is {n}, {n,} or {n,m}, up to 255")
		}
		counts[i] = strconv.FormatUint(n, 10)
	}
	return "{" + strings.Join(counts, ",") + "}", nil
}

var errBracket = errors.New("missing closing ]")

// bracket translates the rest of a set such as [^a-z[:digit:]].
func (t *translator) bracket() (string, error) {
	if t.accept("[:<:]]") || t.accept("[:>:]]") {
		return "", errors.New("a word boundary is not supported")
	}
	var out strings.Builder
	out.WriteByte('[')
	if t.accept("^") {
		out.WriteByte('^')
	}
	for first := true; first || !t.accept("]"); first = false {
		if t.accept("[:") {
			name, rest, closed := strings.Cut(t.rest, ":]")
			if !closed || !classes.MatchString(name) {
				return "", errors.New("unknown character class")
			}
			t.rest = rest
			out.WriteString("[:" + name + ":]")
			continue
		}
		if !first && strings.HasPrefix(t.rest, "-") && !strings.HasPrefix(t.rest, "-]") {
			return "", errors.New("invalid character class range")
		}
		low, err := t.member()
		high := low
		if err == nil && !strings.HasPrefix(t.rest, "-]") && t.accept("-") {
			high, err = t.member()
		}
		if err != nil {
			return "", err
		}
		out.WriteString(literal(low) + "-" + literal(high))
	}
	return out.String() + "]", nil
}

var classes = regexp.MustCompile(`^(alnum|alpha|blank|cntrl|digit|graph|lower|print|punct|space|upper|xdigit)$`)

// member reads one character of a set, which may be spelt [.c.] or [=c=].
func (t *translator) member() (byte, error) {
	for _, mark := range []string{".", "="} {
		if t.accept("[" + mark) {
			if t.rest != "" {
				c := t.next()
				if t.accept(mark + "]") {
					return c, nil
				}
			}
			return 0, errors.New("a named collating element is not supported")
		}
	}
	if t.rest == "" {
		return 0, errBracket
	}
	return t.next(), nil
}
