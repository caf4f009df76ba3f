package emit

import (
	"math/bits"
	"strings"

	"github.com/tdgen/tdgen/internal/dag"
)

// section is an ELF section.
type section struct {
	name, flags, kind string
	entryBytes        int64 // not zero where the linker may merge entries
	comdat            string
	retain            bool
}

// The types of section.
const (
	progbits = "progbits"
	nobits   = "nobits"
)

var (
	textSection     = section{name: ".text", flags: "ax", kind: progbits}
	dataSection     = section{name: ".data", flags: "aw", kind: progbits}
	zeroSection     = section{name: ".bss", flags: "aw", kind: nobits}
	readOnlySection = section{name: ".rodata", flags: "a", kind: progbits}
	// relocatedSection is read-only once the loader has filled in its addresses.
	relocatedSection  = section{name: ".data.rel.ro", flags: "aw", kind: progbits}
	threadSection     = section{name: ".tdata", flags: "awT", kind: progbits}
	threadZeroSection = section{name: ".tbss", flags: "awT", kind: nobits}
	initSection       = section{name: ".init_array", flags: "aw", kind: "init_array"}
	finiSection       = section{name: ".fini_array", flags: "aw", kind: "fini_array"}
)

// wellKnown holds the sections whose names, with any suffix, settle their flags and type.
var wellKnown = []section{textSection, dataSection, zeroSection, threadSection, threadZeroSection, initSection, finiSection,
	{name: ".preinit_array", flags: "aw", kind: "preinit_array"},
	{name: ".sbss", flags: "aw", kind: nobits},
	{name: ".sdata", flags: "aw", kind: progbits},
	{name: ".note", flags: "a", kind: "note"},
}

// mergedConstants returns the section in which the linker merges constants of a size, if there is one.
func mergedConstants(size int64, align int) section {
	for i, name := range [...]string{".rodata.cst4", ".rodata.cst8", ".rodata.cst16", ".rodata.cst32", ".rodata.cst64"} {
		if size == 4<<i && int64(align) <= size {
			return section{name: name, flags: "aM", kind: progbits, entryBytes: size}
		}
	}
	return readOnlySection
}

// named returns the section that a definition asks for by name, given the one it would get otherwise.
func named(name string, natural section) section {
	for _, known := range wellKnown {
		if hasFamily(name, known.name) {
			known.name = name
			return known
		}
	}
	return section{name: name, flags: natural.flags, kind: progbits}
}

// placed applies a definition's wishes to the section that suits its content.
func placed(s section, place *dag.Placement) section {
	if place.Section != "" {
		s = named(place.Section, s)
	}
	s.comdat, s.retain = place.Comdat, place.Retain
	return s
}

func (s *section) appendTo(out []byte) []byte {
	if *s == textSection {
		return append(out, "\t.text\n"...)
	}
	out = append(out, "\t.section\t"...)
	switch how, first := spellingOf(s.name), s.name[0]; {
	case how == bare && (first < '0' || first > '9'):
		out = append(out, s.name...)
	case how == impossible:
		out = appendString(out, s.name) // only GNU as undoes these escapes
	default:
		out = appendQuotedName(out, s.name)
	}
	out = append(append(out, `,"`...), s.flags...)
	if s.comdat != "" {
		out = append(out, 'G')
	}
	if s.retain {
		out = append(out, 'R')
	}
	// Where an at sign starts a comment, assemblers take a percent sign; all others take both.
	out = append(append(out, `",%`...), s.kind...)
	if s.entryBytes != 0 {
		out = appendInt(append(out, ','), s.entryBytes)
	}
	if s.comdat != "" {
		out = append(appendQuotedName(append(out, ','), strings.TrimPrefix(s.comdat, "\x01")), ",comdat"...)
	}
	// A section has one set of flags, so these are others of the same name.
	if s.retain {
		out = append(out, ",unique,1"...)
	} else if s.entryBytes == 0 && (strings.HasPrefix(s.name, ".rodata.str") || strings.HasPrefix(s.name, ".rodata.cst")) {
		out = append(out, ",unique,2"...) // the linker must not merge what a definition puts there by name
	}
	return append(out, '\n')
}

func appendAlign(out []byte, align int) []byte {
	if align <= 1 {
		return out
	}
	return append(appendInt(append(out, "\t.p2align\t"...), int64(bits.TrailingZeros(uint(align)))), '\n')
}

// directive appends a directive whose first argument is a symbol.
func (p speller) directive(out []byte, start string, id dag.SymbolID, end string) []byte {
	return append(p.name(append(out, start...), id), end...)
}

// binding appends who sees a symbol.
func (p speller) binding(out []byte, id dag.SymbolID) []byte {
	switch p.module.Symbols[id].Linkage {
	case dag.Internal, dag.Private:
		return out
	case dag.Weak:
		out = p.directive(out, "\t.weak\t", id, "\n")
	case dag.External:
		out = p.directive(out, "\t.globl\t", id, "\n")
	}
	switch p.module.Symbols[id].Visibility {
	case dag.Hidden:
		out = p.directive(out, "\t.hidden\t", id, "\n")
	case dag.Protected:
		out = p.directive(out, "\t.protected\t", id, "\n")
	}
	return out
}
