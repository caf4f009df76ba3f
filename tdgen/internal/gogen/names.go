package gogen

import (
	"go/token"
	"go/types"
	"strconv"
	"strings"
	"unicode"
)

// namer hands out Go identifiers that clash with nothing, whatever records are called.
type namer struct {
	outer *namer
	taken map[string]int
}

func (n *namer) reserve(names ...string) {
	for _, name := range names {
		n.fresh(name)
	}
}

func (n *namer) isTaken(name string) bool {
	return n.taken[name] > 0 || n.outer != nil && n.outer.isTaken(name)
}

func (n *namer) fresh(wanted string) string {
	name := wanted
	if n.taken == nil {
		n.taken = map[string]int{}
	}
	for n.isTaken(name) || !token.IsIdentifier(name) || types.Universe.Lookup(name) != nil || isTypeName(name) {
		n.taken[wanted] = max(n.taken[wanted], 1) + 1
		name = wanted + "_" + strconv.Itoa(n.taken[wanted])
	}
	n.taken[name] = max(n.taken[name], 1)
	return name
}

const maxNameLength = 48

// camel keeps the ASCII letters and digits of a name, and starts each word with a capital.
func camel(name string) string {
	var out strings.Builder
	out.Grow(len(name))
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if out.Len() < maxNameLength {
			out.WriteByte(byte(unicode.ToUpper(rune(word[0]))))
			out.WriteString(word[1:])
		}
	}
	return out.String()
}

// local makes a variable's name from a pattern's.
func local(name string) string {
	name = camel(name)
	if name == "" || unicode.IsDigit(rune(name[0])) {
		return "x" + name
	}
	return strings.ToLower(name[:1]) + name[1:]
}

// gofmt would turn these pairs into curly quotes.
var quotePairs = strings.NewReplacer("``", "` ` ", "''", "' ' ")

// comment makes one line of comment from any text.
func comment(text string) string {
	text = strings.Map(func(r rune) rune {
		isPlain := ' ' <= r && r <= '~'
		if !isPlain && (!unicode.IsPrint(r) || r == unicode.ReplacementChar) {
			return ' '
		}
		return r
	}, text)
	if strings.ContainsAny(text, "`'") {
		text = quotePairs.Replace(text)
	}
	return "// " + text
}
