package blocks

// Compilers write a note as an outline: a key or an item on each line, nested by indentation alone.
// The same few lines come again for each kernel. So the parser reads each distinct line once, and
// the indentation says how their bytes go together.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tinylib/msgp/msgp"
)

// outline holds the lines that are still to be packed.
type outline struct {
	lines  []line
	packed map[string][]byte
}

type line struct {
	column int
	text   string
}

const (
	dash = "- "
	// outlineDepth is well within maxDepth, which leaves room for what one line holds.
	outlineDepth = 8
)

// packOutline reports false if the document is no outline, or has a fault.
func packOutline(document string) ([]byte, bool) {
	o := outline{lines: make([]line, 0, strings.Count(document, "\n")+1), packed: map[string][]byte{}}
	document = strings.TrimPrefix(strings.Trim(document, "\n"), "---\n")
	for text := range strings.SplitSeq(strings.TrimSuffix(document, "\n..."), "\n") {
		rest := strings.TrimLeft(text, " ")
		o.lines = append(o.lines, line{len(text) - len(rest), rest})
	}
	out, ok := o.appendNode(nil, 0)
	return out, ok && len(o.lines) == 0
}

func (o *outline) isAt(column int) bool { return len(o.lines) > 0 && o.lines[0].column == column }

func (o *outline) appendNode(out []byte, depth int) ([]byte, bool) {
	switch first := o.lines[0]; {
	case depth == outlineDepth:
		return nil, false
	case strings.HasPrefix(first.text, dash):
		return o.appendList(out, first.column, depth)
	default:
		return o.appendMap(out, first.column, depth)
	}
}

func (o *outline) appendList(out []byte, column, depth int) ([]byte, bool) {
	var items []byte
	count, ok := 0, true
	for ; ok && o.isAt(column) && strings.HasPrefix(o.lines[0].text, dash); count++ {
		if rest := o.lines[0].text[len(dash):]; keyOf(rest) != "" {
			o.lines[0] = line{column + len(dash), rest}
			items, ok = o.appendNode(items, depth+1)
		} else {
			items, ok = o.appendLine(items, o.lines[0].text)
		}
	}
	return append(msgp.AppendArrayHeader(out, uint32(count)), items...), ok
}

func (o *outline) appendMap(out []byte, column, depth int) ([]byte, bool) {
	type pair struct {
		key        string
		start, end int
	}
	pairs := make([]pair, 0, 16)
	first, ok := len(out), true
	for ok && o.isAt(column) {
		text := o.lines[0].text
		p := pair{key: keyOf(text), start: len(out)}
		switch {
		case p.key == "" || len(pairs) == maxKeys:
			return nil, false
		case len(text) > len(p.key)+1:
			out, ok = o.appendLine(out, text)
		default:
			// The lines below take the place of this value, which is one byte.
			if out, ok = o.appendLine(out, text+" 0"); !ok || len(o.lines) == 0 || o.lines[0].column <= column {
				return nil, false
			}
			out, ok = o.appendNode(out[:len(out)-1], depth+1)
		}
		p.end = len(out)
		pairs = append(pairs, p)
	}
	if !ok {
		return nil, false
	}
	slices.SortFunc(pairs, func(a, b pair) int { return cmp.Compare(a.key, b.key) })
	unsorted := slices.Clone(out[first:])
	out = msgp.AppendMapHeader(out[:first], uint32(len(pairs)))
	for i, p := range pairs {
		if i > 0 && p.key == pairs[i-1].key {
			return nil, false
		}
		out = append(out, unsorted[p.start-first:p.end-first]...)
	}
	return out, true
}

// appendLine takes a line, and appends the one pair or item that a text for it holds.
func (o *outline) appendLine(out []byte, text string) ([]byte, bool) {
	o.lines = o.lines[1:]
	packed, isKnown := o.packed[text]
	if !isKnown {
		// Anything but a map or a list of one has another first byte.
		const mapOfOne, listOfOne = 0x81, 0x91
		whole, fault := packWhole(text)
		if fault != nil || whole[0] != mapOfOne && whole[0] != listOfOne || mayBeDeep(text) {
			return nil, false
		}
		packed = whole[1:]
		o.packed[text] = packed
	}
	return append(out, packed...), true
}

// mayBeDeep reports whether a line may open more levels than an outline leaves.
func mayBeDeep(text string) bool {
	return strings.Count(text, "[")+strings.Count(text, "{")+strings.Count(text, dash)+strings.Count(text, ": ") > outlineDepth
}

// keyOf returns the word that a text starts with, if a colon makes that a key.
func keyOf(text string) string {
	for i := range len(text) {
		switch c := text[i]; {
		case 'a' <= c|0x20 && c|0x20 <= 'z', '0' <= c && c <= '9', c == '_', c == '.':
		case c == ':' && (i+1 == len(text) || text[i+1] == ' '):
			return text[:i]
		default:
			return ""
		}
	}
	return ""
}
