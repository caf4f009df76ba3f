package printer

// Any name must stay text. Most are written as they are, and many others in quotes. The
// rest would confuse an assembler's reader of operands even in quotes: such a symbol gets a
// harmless name of our own if no other file sees it, and a stand-in for operands otherwise.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/mc/stream"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

// spelling says what it takes to write a name, from the least on.
type spelling uint8

const (
	bare spelling = iota
	quoted
	// awkward names can be written in directives only.
	awkward
	impossible
)

// isBare has the bytes that need no quotes.
var isBare = [256]bool{
	'_': true, '.': true, '0': true, '1': true, '2': true, '3': true,
	'4': true, '5': true, '6': true, '7': true, '8': true, '9': true,
	'a': true, 'b': true, 'c': true, 'd': true, 'e': true, 'f': true, 'g': true, 'h': true, 'i': true,
	'j': true, 'k': true, 'l': true, 'm': true, 'n': true, 'o': true, 'p': true, 'q': true, 'r': true,
	's': true, 't': true, 'u': true, 'v': true, 'w': true, 'x': true, 'y': true, 'z': true,
	'A': true, 'B': true, 'C': true, 'D': true, 'E': true, 'F': true, 'G': true, 'H': true, 'I': true,
	'J': true, 'K': true, 'L': true, 'M': true, 'N': true, 'O': true, 'P': true, 'Q': true, 'R': true,
	'S': true, 'T': true, 'U': true, 'V': true, 'W': true, 'X': true, 'Y': true, 'Z': true,
}

// Our own labels are the private prefix, one of these and digits. No symbol may look like that.
const (
	blockLabel   = "BB"
	standInLabel = "name"
)

// sectionPrefixes start the names of the sections that we choose. An assembler keeps them among its symbols.
var sectionPrefixes = []string{".text", ".data", ".bss", ".rodata", ".tdata", ".tbss", ".init_array", ".fini_array", ".note", ".gcc_except_table",
	".debug_info", ".debug_abbrev", ".debug_line", ".debug_loclists", ".debug_rnglists", ".debug_str"}

// speller writes the names of one module.
type speller struct {
	syntax *target.Syntax
	module *module.Module
	// known is nil, or has 1 + the spelling of each symbol that has been classified.
	known []spelling
}

// remember keeps each symbol's spelling from now on.
func (p *speller) remember() {
	if p.known == nil {
		p.known = make([]spelling, len(p.module.Symbols))
	}
}

func (p *speller) classify(id module.SymbolID) spelling {
	if int(id) >= len(p.known) {
		return p.spellingFor(&p.module.Symbols[id])
	}
	if p.known[id] == 0 {
		p.known[id] = 1 + p.spellingFor(&p.module.Symbols[id])
	}
	return p.known[id] - 1
}

func spellingOf(name string) (worst spelling) {
	for i := range len(name) {
		switch c := name[i]; {
		case isBare[c]:
		case c >= 0x80, c == '$':
			worst = max(worst, quoted)
		case isImpossible(name[i : i+1]):
			return impossible
		default:
			worst = awkward
		}
	}
	return worst
}

func (p *speller) spellingFor(s *module.Symbol) spelling {
	name := stream.Unmarked(s.Name)
	if name == "" {
		return impossible
	}
	how := spellingOf(name)
	if s.Linkage == module.Private {
		// Names with a dollar sign are left to a function's own symbols and to the labels in templates.
		if strings.HasPrefix(name, blockLabel) || strings.HasPrefix(name, standInLabel) || how != bare || len(name) != len(s.Name) {
			return impossible
		}
		return bare
	}
	switch first := name[0]; {
	case strings.HasPrefix(name, p.syntax.PrivatePrefix):
		return impossible
	case first == '.' && (name == "." || slices.ContainsFunc(sectionPrefixes, func(f string) bool { return stream.HasFamily(name, f) })):
		return impossible
	case stream.IsLocal(s) && len(name) != len(s.Name):
		return impossible // it could meet the same name without the mark
	case how == bare && ('0' <= first && first <= '9' || first == '.' || slices.Contains(p.syntax.Reserved, name)):
		how = quoted
	}
	if how == quoted && p.syntax.BareOperands {
		return awkward
	}
	return how
}

// name appends a symbol of the module as a directive spells it.
func (p *speller) name(out []byte, id module.SymbolID) []byte {
	s := &p.module.Symbols[id]
	how := p.classify(id)
	if how >= awkward && stream.IsLocal(s) {
		return p.standIn(out, id)
	}
	return p.spell(out, s, how)
}

// reference appends a symbol of the module as an operand spells it.
func (p *speller) reference(out []byte, id module.SymbolID) []byte {
	s := &p.module.Symbols[id]
	how := p.classify(id)
	if how >= awkward {
		return p.standIn(out, id)
	}
	return p.spell(out, s, how)
}

func (p *speller) spell(out []byte, s *module.Symbol, how spelling) []byte {
	if s.Linkage == module.Private {
		out = append(out, p.syntax.PrivatePrefix...)
	}
	if how == bare {
		return append(out, stream.Unmarked(s.Name)...)
	}
	return appendQuotedName(out, stream.Unmarked(s.Name))
}

func (p *speller) standIn(out []byte, id module.SymbolID) []byte {
	out = append(append(out, p.syntax.PrivatePrefix...), standInLabel...)
	return appendInt(out, int64(id))
}

// appendQuotedName quotes a symbol, in which assemblers know no escapes but for quotes and backslashes.
func appendQuotedName(out []byte, name string) []byte {
	out = append(out, '"')
	if strings.IndexByte(name, '"') >= 0 || strings.IndexByte(name, '\\') >= 0 {
		name = strings.NewReplacer(`"`, `\"`, `\`, `\\`).Replace(name)
	}
	return append(append(out, name...), '"')
}

// appendString quotes any bytes.
func appendString[T string | []byte](out []byte, text T) []byte {
	const longestEscape = 4
	start := len(out)
	out = grow.Room(out, longestEscape*len(text)+2)
	room := out[start:cap(out)]
	room[0] = '"'
	n := 1
	for i := range len(text) {
		switch c := text[i]; {
		case c-' ' > '~'-' ':
			*(*[longestEscape]byte)(room[n:]) = [...]byte{'\\', '0' + c>>6, '0' + c>>3&7, '0' + c&7}
			n += longestEscape
		case c == '"' || c == '\\':
			room[n], room[n+1] = '\\', c
			n += 2
		default:
			room[n] = c
			n++
		}
	}
	room[n] = '"'
	return out[:start+n+1]
}

func appendInt(out []byte, n int64) []byte {
	if -1000 < n && n < 0 {
		out, n = append(out, '-'), -n
	}
	switch small := uint64(n); {
	case small < 10:
		return append(out, '0'+byte(small))
	case small < 100:
		return append(out, '0'+byte(small/10), '0'+byte(small%10))
	case small < 1000:
		return append(out, '0'+byte(small/100), '0'+byte(small/10%10), '0'+byte(small%10))
	}
	return strconv.AppendInt(out, n, 10)
}

// appendOffset appends what adds n to a symbol.
func appendOffset(out []byte, n int64) []byte {
	if n == 0 {
		return out
	}
	if n > 0 {
		out = append(out, '+')
	}
	return appendInt(out, n)
}

// checkNames refuses the names that would not reach the object file as they are.
func (p *speller) checkNames() {
	symbols := p.module.Symbols
	sections := map[string]bool{}
	for _, f := range p.module.Functions {
		checkPlacement(&symbols[f.Symbol], f.Placement)
		if f.Section != "" {
			sections[f.Section] = true
		}
	}
	for i := range p.module.Variables {
		v := &p.module.Variables[i]
		checkPlacement(&symbols[v.Symbol], v.Placement)
		if v.Section != "" {
			sections[v.Section] = true
		}
	}
	for id := 1; id < len(symbols); id++ {
		s := &symbols[id]
		if !stream.IsLocal(s) && p.classify(module.SymbolID(id)) == impossible {
			stream.Refuse(s, "the symbol name %.200q, which assembly cannot spell,", s.Name)
		}
		// An assembler would refuse the definition, or bind references to the section.
		if s.Linkage != module.Private && sections[stream.Unmarked(s.Name)] {
			stream.Refuse(s, "the symbol name %.200q, which is also a section's,", s.Name)
		}
	}
	for _, i := range slices.Concat(p.module.Constructors, p.module.Destructors) {
		checkPlacement(&symbols[i.Function], module.Placement{Comdat: i.Comdat})
	}
}

func isImpossible(name string) bool {
	return strings.IndexByte(name, 0) >= 0 || strings.IndexByte(name, '\n') >= 0 || strings.IndexByte(name, '\r') >= 0
}

func checkPlacement(s *module.Symbol, place module.Placement) {
	if strings.Contains(place.Section, "\x00") {
		stream.Refuse(s, "the section name %.200q, which assembly cannot spell,", place.Section)
	}
	if isImpossible(place.Comdat) {
		stream.Refuse(s, "the comdat name %.200q, which assembly cannot spell,", place.Comdat)
	}
}
