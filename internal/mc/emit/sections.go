package emit

import (
	"math/bits"
	"strings"

	"github.com/tdgen/tdgen/internal/core/module"
)

// section is an ELF section.
type section struct {
	name, kind string
	flags      sectionFlags
	entryBytes int64 // not zero where the linker may merge entries
	comdat     string
	retain     bool
	// apart is set where the assembler or we may know a section of the same name by other flags.
	apart bool
}

// sectionFlags says what a section may hold. All of ours are loaded.
type sectionFlags uint8

const (
	writable sectionFlags = 1 << iota
	executable
	threadLocal
	merged
	mergedText
)

// flagLetters has a letter for each flag.
const flagLetters = "wxTMS"

// The types of section.
const (
	progbits = "progbits"
	nobits   = "nobits"
)

var (
	textSection     = section{name: ".text", flags: executable, kind: progbits}
	dataSection     = section{name: ".data", flags: writable, kind: progbits}
	zeroSection     = section{name: ".bss", flags: writable, kind: nobits}
	readOnlySection = section{name: ".rodata", kind: progbits}
	// relocatedSection is read-only once the loader has filled in its addresses.
	relocatedSection  = section{name: ".data.rel.ro", flags: writable, kind: progbits}
	threadSection     = section{name: ".tdata", flags: writable | threadLocal, kind: progbits}
	threadZeroSection = section{name: ".tbss", flags: writable | threadLocal, kind: nobits}
	initSection       = section{name: ".init_array", flags: writable, kind: "init_array"}
	finiSection       = section{name: ".fini_array", flags: writable, kind: "fini_array"}
)

// wellKnown holds the sections whose names, with any suffix, settle their type and least flags. The first that fits counts.
var wellKnown = []section{textSection, relocatedSection, dataSection, readOnlySection, zeroSection, threadSection, threadZeroSection, initSection, finiSection,
	{name: ".preinit_array", flags: writable, kind: "preinit_array"},
	{name: ".sbss", flags: writable, kind: nobits},
	{name: ".sdata", flags: writable, kind: progbits},
	{name: ".note", kind: "note"},
}

// mergedConstants returns the section in which the linker merges constants of a size, if there is one.
func mergedConstants(size int64, align int) section {
	for i, name := range [...]string{".rodata.cst4", ".rodata.cst8", ".rodata.cst16", ".rodata.cst32", ".rodata.cst64"} {
		if size == 4<<i && int64(align) <= size {
			return section{name: name, flags: merged, kind: progbits, entryBytes: size}
		}
	}
	return readOnlySection
}

// impliedBy returns what a section's name says about it, and whether linkers know the name.
func impliedBy(name string) (section, bool) {
	for _, known := range wellKnown {
		if hasFamily(name, known.name) {
			known.name = name
			return known, true
		}
	}
	return section{name: name, kind: progbits}, false
}

// named returns the section of a name for contents that need some flags. The name may imply more.
func named(name string, needs sectionFlags) section {
	s, known := impliedBy(name)
	s.apart = known && needs&^s.flags != 0 || isMergedName(name)
	s.flags |= needs
	return s
}

// isMergedName reports whether we use such a name for merged constants. What a definition puts there must stay as it is.
func isMergedName(name string) bool {
	return strings.HasPrefix(name, ".rodata.str") || strings.HasPrefix(name, ".rodata.cst")
}

// placed applies a definition's wishes to the section that suits its content.
func placed(s section, place *module.Placement) section {
	if place.Section != "" {
		s = named(place.Section, s.flags)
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
	out = append(out, `,"a`...)
	for bit := range len(flagLetters) {
		if s.flags>>bit&1 != 0 {
			out = append(out, flagLetters[bit])
		}
	}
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
	switch {
	case s.retain && s.apart:
		out = append(out, ",unique,3"...)
	case s.apart:
		out = append(out, ",unique,2"...)
	case s.retain:
		out = append(out, ",unique,1"...)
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
func (p speller) directive(out []byte, start string, id module.SymbolID, end string) []byte {
	return append(p.name(append(out, start...), id), end...)
}

// binding appends who sees a symbol.
func (p speller) binding(out []byte, id module.SymbolID) []byte {
	switch p.module.Symbols[id].Linkage {
	case module.Internal, module.Private:
		return out
	case module.Weak:
		out = p.directive(out, "\t.weak\t", id, "\n")
	case module.External:
		out = p.directive(out, "\t.globl\t", id, "\n")
	}
	switch p.module.Symbols[id].Visibility {
	case module.Hidden:
		out = p.directive(out, "\t.hidden\t", id, "\n")
	case module.Protected:
		out = p.directive(out, "\t.protected\t", id, "\n")
	}
	return out
}
