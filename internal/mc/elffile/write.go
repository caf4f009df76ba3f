// Package elffile writes an object as a relocatable ELF file.
//
// The file is its header, the contents of the sections, and then their headers. The sections are
// the groups, each of the object's followed by its relocations, and the tables of symbols and names.
package elffile

import (
	"debug/elf"

	"github.com/tdgen/tdgen/internal/mc/object"
	"github.com/tdgen/tdgen/internal/mc/stream"
)

type writer struct {
	*object.Object
	layout
	sections []section
	names    []byte // of sections and symbols alike
	// nameAt has the place of each section's name, and that of its relocations' name.
	nameAt map[string]*[2]uint32

	sectionNumbers []uint32 // indexed by object.Section.Index
	groupNumbers   []uint32 // indexed by object.Group.Index
	symbolNumbers  []uint32 // indexed by object.Symbol.Index
	symbolTable    uint32
	// tables holds the contents of the groups and the relocations.
	tables []byte
}

type section struct {
	elf.Section64
	contents []byte
}

// Write returns the file in parts, some of which are the object's own bytes.
func Write(o *object.Object) [][]byte {
	w := &writer{Object: o, layout: layoutOf(o.Description), nameAt: map[string]*[2]uint32{}}
	w.allocate()
	w.addSections()
	w.addSymbols()
	w.fillLinks()
	return w.file()
}

// allocate sizes the lists once. Only many names of sections or of groups make one grow.
func (w *writer) allocate() {
	const ownSections, usualNames = 4, 512
	sections, tableBytes, nameBytes := ownSections+len(w.Groups), wordBytes*len(w.Groups), usualNames+len(w.SourceName)
	for _, s := range w.Sections {
		count := 1 + min(len(s.Relocations), 1)
		sections += count
		tableBytes += len(s.Relocations) * w.relocationBytes()
		if s.Within != nil {
			tableBytes += count * wordBytes
		}
	}
	for _, s := range w.Symbols {
		nameBytes += len(s.Name) + 1
	}
	w.sections = make([]section, 1, sections)
	w.tables = make([]byte, 0, tableBytes+spareBytes)
	w.names = make([]byte, 1, nameBytes)
	w.sectionNumbers = make([]uint32, len(w.Sections))
	w.groupNumbers = make([]uint32, len(w.Groups))
}

func (w *writer) name(name string) uint32 {
	if name == "" {
		return 0
	}
	at := len(w.names)
	w.names = append(append(w.names, name...), 0)
	return uint32(at)
}

// add returns the number of a new section. Its name has a prefix if it holds relocations.
func (w *writer) add(prefix, name string, header elf.Section64, contents []byte) uint32 {
	places := w.nameAt[name]
	if places == nil {
		places = new([2]uint32)
		w.nameAt[name] = places
	}
	at := &places[min(len(prefix), 1)]
	if *at == 0 {
		*at = w.name(prefix + name)
	}
	header.Name = *at
	w.sections = append(w.sections, section{header, contents})
	return uint32(len(w.sections) - 1)
}

func (w *writer) addTable(name string, kind elf.SectionType, entryBytes, align int) uint32 {
	return w.add("", name, elf.Section64{Type: uint32(kind), Entsize: uint64(entryBytes), Addralign: uint64(align)}, nil)
}

func (w *writer) addSections() {
	for i, s := range w.Sections {
		// A group comes before its members.
		if g := s.Within; g != nil && g.First == s {
			w.groupNumbers[g.Index] = w.addTable(".group", elf.SHT_GROUP, wordBytes, wordBytes)
		}
		header := elf.Section64{
			Type:      uint32(s.Type),
			Flags:     uint64(s.Flags),
			Size:      uint64(s.Size),
			Addralign: uint64(s.Align),
			Entsize:   uint64(s.EntryBytes),
		}
		w.sectionNumbers[i] = w.add("", s.Name, header, s.Bytes)
		if len(s.Relocations) > 0 {
			w.addRelocations(s, w.sectionNumbers[i])
		}
	}
}

func (w *writer) addRelocations(s *object.Section, of uint32) {
	prefix, kind := ".rela", elf.SHT_RELA
	if w.implicitAddends {
		prefix, kind = ".rel", elf.SHT_REL
	}
	header := elf.Section64{
		Type:      uint32(kind),
		Flags:     uint64(elf.SHF_INFO_LINK | s.Flags&elf.SHF_GROUP),
		Info:      of,
		Addralign: uint64(w.addressBytes),
		Entsize:   uint64(w.relocationBytes()),
	}
	w.add(prefix, s.Name, header, nil)
}

// addSymbols lists the local symbols before all others, as ELF asks.
func (w *writer) addSymbols() {
	w.symbolTable = w.addTable(".symtab", elf.SHT_SYMTAB, w.symbolBytes(), w.addressBytes)
	t := symbolTable{writer: w, entries: make([]byte, 0, w.symbolBytes()*(len(w.Symbols)+len(w.Groups)+2)+spareBytes)}
	t.add(elf.Sym64{}, 0)
	if w.SourceName != "" {
		t.add(elf.Sym64{Name: w.name(w.SourceName), Info: elf.ST_INFO(elf.STB_LOCAL, elf.STT_FILE), Shndx: uint16(elf.SHN_ABS)}, 0)
	}
	for i, g := range w.Groups {
		if number := w.groupNumbers[i]; g.Signature == nil {
			w.sections[number].Info = t.add(elf.Sym64{Name: w.name(g.Name)}, number)
		}
	}
	w.symbolNumbers = make([]uint32, len(w.Symbols))
	t.addAll(true)
	w.sections[w.symbolTable].Info = t.count
	t.addAll(false)
	w.sections[w.symbolTable].contents = t.entries
	if w.hasManySections() {
		w.add("", ".symtab_shndx", elf.Section64{Type: uint32(elf.SHT_SYMTAB_SHNDX), Link: w.symbolTable, Entsize: wordBytes, Addralign: wordBytes}, t.homes)
	}
	names := w.addTable(".strtab", elf.SHT_STRTAB, 0, 1)
	w.sections[names].contents = w.names
	w.sections[w.symbolTable].Link = names
}

func (w *writer) hasManySections() bool { return len(w.sections) > int(elf.SHN_LORESERVE) }

type symbolTable struct {
	*writer
	count   uint32
	entries []byte
	homes   []byte // the numbers of the sections, where an entry is too narrow for them
}

func (t *symbolTable) addAll(local bool) {
	for _, s := range t.Symbols {
		if local != (s.Binding == elf.STB_LOCAL) {
			continue
		}
		entry := elf.Sym64{
			Name:  t.name(s.Name),
			Info:  elf.ST_INFO(s.Binding, s.Type),
			Other: uint8(s.Visibility),
			Value: uint64(s.Value),
			Size:  uint64(s.Size),
		}
		var home uint32
		switch s.Home {
		case object.InSection:
			home = t.sectionNumbers[s.Section.Index]
		case object.Absolute:
			entry.Shndx = uint16(elf.SHN_ABS)
		case object.Common:
			entry.Shndx = uint16(elf.SHN_COMMON)
		}
		t.symbolNumbers[s.Index] = t.add(entry, home)
	}
}

// add returns the number of a new symbol, which lies in a section unless that is zero.
func (t *symbolTable) add(entry elf.Sym64, home uint32) uint32 {
	if home >= uint32(elf.SHN_LORESERVE) {
		entry.Shndx = uint16(elf.SHN_XINDEX)
	} else if home != 0 {
		entry.Shndx = uint16(home)
		home = 0
	}
	t.entries = t.appendSymbol(t.entries, &entry)
	if t.hasManySections() {
		t.homes = t.appendWord(t.homes, home)
	}
	t.count++
	return t.count - 1
}

// fillLinks writes what names symbols and sections by their numbers.
func (w *writer) fillLinks() {
	const comdatFlag = 1
	for i, g := range w.Groups {
		s := &w.sections[w.groupNumbers[i]]
		s.Link = w.symbolTable
		if g.Signature != nil {
			s.Info = w.symbolNumbers[g.Signature.Index]
		}
		var flags uint32
		if g.Comdat {
			flags = comdatFlag
		}
		out := w.appendWord(w.tables, flags)
		for member := g.First; member != nil; member = member.NextInGroup {
			out = w.appendWord(out, w.sectionNumbers[member.Index])
			if len(member.Relocations) > 0 {
				out = w.appendWord(out, w.sectionNumbers[member.Index]+1)
			}
		}
		s.contents, w.tables = out, out[len(out):]
	}
	for i, s := range w.Sections {
		number := w.sectionNumbers[i]
		if s.Follows != nil {
			w.sections[number].Link = w.sectionNumbers[s.Follows.Index]
		}
		if len(s.Relocations) > 0 {
			w.sections[number+1].Link = w.symbolTable
			w.sections[number+1].contents = w.relocations(s.Relocations)
		}
	}
}

func (w *writer) relocations(list []object.Relocation) []byte {
	out := w.tables
	for i := range list {
		var symbol uint32
		if list[i].Symbol != nil {
			symbol = w.symbolNumbers[list[i].Symbol.Index]
		}
		out = w.appendRelocation(out, &list[i], symbol)
	}
	w.tables = out[len(out):]
	return out
}

// file gives the sections their offsets. Linkers copy them, so no alignment need be more than a table's.
func (w *writer) file() [][]byte {
	var zeros [8]byte
	parts := make([][]byte, 1, len(w.sections)+len(w.Sections)+4)
	at := uint64(w.headerBytes())
	pad := func(align uint64) {
		gap := -at & (min(align, uint64(len(zeros))) - 1)
		if gap > 0 {
			parts = append(parts, zeros[:gap])
		}
		at += gap
	}
	for i := 1; i < len(w.sections); i++ {
		s := &w.sections[i]
		pad(s.Addralign)
		s.Off = at
		s.Size = max(s.Size, uint64(len(s.contents)))
		parts = append(parts, s.contents)
		at += uint64(len(s.contents))
	}
	pad(uint64(w.addressBytes))
	parts[0] = w.encodeHeader(w.header(at))
	headers := make([]byte, 0, len(w.sections)*w.sectionBytes()+spareBytes)
	for i := range w.sections {
		headers = w.appendSection(headers, &w.sections[i].Section64)
	}
	return append(parts, headers)
}

// header puts the numbers that are too large for it into the header of the first section.
func (w *writer) header(sectionsAt uint64) *elf.Header64 {
	count, names := len(w.sections), len(w.sections)-1
	if count >= int(elf.SHN_LORESERVE) {
		w.sections[0].Size = uint64(count)
		count = 0
	}
	if names >= int(elf.SHN_LORESERVE) {
		w.sections[0].Link = uint32(names)
		names = int(elf.SHN_XINDEX)
	}
	format := &w.Description.Objects
	h := &elf.Header64{
		Type:      uint16(elf.ET_REL),
		Machine:   format.Machine,
		Version:   uint32(elf.EV_CURRENT),
		Shoff:     sectionsAt,
		Flags:     w.Flags,
		Ehsize:    uint16(w.headerBytes()),
		Shentsize: uint16(w.sectionBytes()),
		Shnum:     uint16(count),
		Shstrndx:  uint16(names),
	}
	copy(h.Ident[:], elf.ELFMAG)
	h.Ident[elf.EI_CLASS] = byte(elf.ELFCLASS32)
	if w.isWide() {
		h.Ident[elf.EI_CLASS] = byte(elf.ELFCLASS64)
	}
	h.Ident[elf.EI_DATA] = byte(elf.ELFDATA2LSB)
	if w.bigEndian {
		h.Ident[elf.EI_DATA] = byte(elf.ELFDATA2MSB)
	}
	h.Ident[elf.EI_VERSION] = byte(elf.EV_CURRENT)
	h.Ident[elf.EI_OSABI] = format.OSABI
	if format.OSABI == 0 && w.usesGNUExtensions() {
		h.Ident[elf.EI_OSABI] = byte(elf.ELFOSABI_LINUX)
	}
	h.Ident[elf.EI_ABIVERSION] = format.ABIVersion
	return h
}

// usesGNUExtensions reports whether the file has something that GNU's tools honour only under their own OS ABI.
func (w *writer) usesGNUExtensions() bool {
	for _, s := range w.Symbols {
		if s.Type == elf.STT_GNU_IFUNC || s.Binding >= elf.STB_LOOS {
			return true
		}
	}
	for _, s := range w.Sections {
		if s.Flags&stream.Retained != 0 {
			return true
		}
	}
	return false
}
