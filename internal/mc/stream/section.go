package stream

import (
	"debug/elf"
	"strings"
)

// Section is an ELF section. Its name, group, linked symbol and unique number tell it from others.
type Section struct {
	Name       string
	Type       elf.SectionType
	Flags      elf.SectionFlag
	EntryBytes int64 // not zero where the linker may merge entries
	// Group, unless it is empty, names sections that the linker keeps or drops together.
	// Of the comdat groups with one name it keeps one.
	Group  string
	Comdat bool
	// Linked, unless it is empty, names a symbol whose section this one follows.
	Linked string
	Unique int64 // zero for none
}

// Flags that debug/elf lacks.
const (
	// Retained keeps the linker from dropping the section.
	Retained elf.SectionFlag = 1 << 21
	// Excluded keeps it out of the linker's output.
	Excluded elf.SectionFlag = 1 << 31
)

// FlagLetters holds how .section spells each flag.
var FlagLetters = [...]struct {
	Letter byte
	Flag   elf.SectionFlag
}{
	{'a', elf.SHF_ALLOC}, {'w', elf.SHF_WRITE}, {'x', elf.SHF_EXECINSTR}, {'T', elf.SHF_TLS}, {'M', elf.SHF_MERGE},
	{'S', elf.SHF_STRINGS}, {'G', elf.SHF_GROUP}, {'R', Retained}, {'o', elf.SHF_LINK_ORDER}, {'e', Excluded},
}

// TypeNames holds how .section spells each type that it has a name for.
var TypeNames = [...]string{
	elf.SHT_PROGBITS:      "progbits",
	elf.SHT_NOTE:          "note",
	elf.SHT_NOBITS:        "nobits",
	elf.SHT_INIT_ARRAY:    "init_array",
	elf.SHT_FINI_ARRAY:    "fini_array",
	elf.SHT_PREINIT_ARRAY: "preinit_array",
}

const writable = elf.SHF_ALLOC | elf.SHF_WRITE

// The usual sections.
var (
	Text     = Section{Name: ".text", Type: elf.SHT_PROGBITS, Flags: elf.SHF_ALLOC | elf.SHF_EXECINSTR}
	Data     = Section{Name: ".data", Type: elf.SHT_PROGBITS, Flags: writable}
	Zero     = Section{Name: ".bss", Type: elf.SHT_NOBITS, Flags: writable}
	ReadOnly = Section{Name: ".rodata", Type: elf.SHT_PROGBITS, Flags: elf.SHF_ALLOC}
	// Relocated is read-only once the loader has filled in its addresses.
	Relocated  = Section{Name: ".data.rel.ro", Type: elf.SHT_PROGBITS, Flags: writable}
	Thread     = Section{Name: ".tdata", Type: elf.SHT_PROGBITS, Flags: writable | elf.SHF_TLS}
	ThreadZero = Section{Name: ".tbss", Type: elf.SHT_NOBITS, Flags: writable | elf.SHF_TLS}
	Init       = Section{Name: ".init_array", Type: elf.SHT_INIT_ARRAY, Flags: writable}
	Fini       = Section{Name: ".fini_array", Type: elf.SHT_FINI_ARRAY, Flags: writable}
	// StackNote says that the stack need not be executable. Linkers drop it.
	StackNote = Section{Name: ".note.GNU-stack", Type: elf.SHT_PROGBITS}
)

// wellKnown holds the sections whose names, with any suffix, settle their type and least flags. The first that fits counts.
var wellKnown = [...]*Section{&Text, &Relocated, &Data, &ReadOnly, &Zero, &Thread, &ThreadZero, &Init, &Fini,
	{Name: ".preinit_array", Type: elf.SHT_PREINIT_ARRAY, Flags: writable},
	{Name: ".sbss", Type: elf.SHT_NOBITS, Flags: writable},
	{Name: ".sdata", Type: elf.SHT_PROGBITS, Flags: writable},
	{Name: ".note", Type: elf.SHT_NOTE},
}

// Implied returns what a section's name says about it, and whether linkers know the name.
func Implied(name string) (Section, bool) {
	for _, known := range wellKnown {
		if HasFamily(name, known.Name) {
			s := *known
			s.Name = name
			return s, true
		}
	}
	return Section{Name: name, Type: elf.SHT_PROGBITS}, false
}

// HasFamily reports whether a name is the family's, or that followed by a dot and anything.
func HasFamily(name, family string) bool {
	rest, found := strings.CutPrefix(name, family)
	return found && (rest == "" || rest[0] == '.')
}
