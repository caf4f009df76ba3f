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
	nameAt   map[string]uint32

	sectionNumbers []uint32 // indexed by object.Section.Index
	symbolNumbers  []uint32 // indexed by object.Symbol.Index
	groups         []*group
	symbolTable    uint32
}

type section struct {
	elf.Section64
	contents []byte
}

type group struct {
	first   *object.Section
	number  uint32
	members []uint32
}

// Write returns the file in parts, some of which are the object's own bytes.
func Write(o *object.Object) [][]byte {
	w := &writer{Object: o, layout: layoutOf(o.Description), names: []byte{0}, nameAt: map[string]uint32{}}
	w.sections = make([]section, 1, 2*len(o.Sections)+4)
	w.addSections()
	w.addSymbols()
	w.fillLinks()
	return w.file()
}

func (w *writer) name(name string) uint32 {
	if name == "" {
		return 0
	}
	at := len(w.names)
	w.names = append(append(w.names, name...), 0)
	return uint32(at)
}

// add returns the number of a new section.
func (w *writer) add(name string, header elf.Section64, contents []byte) uint32 {
	if w.nameAt[name] == 0 {
		w.nameAt[name] = w.name(name)
	}
	header.Name = w.nameAt[name]
	w.sections = append(w.sections, section{header, contents})
	return uint32(len(w.sections) - 1)
}

func (w *writer) addTable(name string, kind elf.SectionType, entryBytes, align int) uint32 {
	return w.add(name, elf.Section64{Type: uint32(kind), Entsize: uint64(entryBytes), Addralign: uint64(align)}, nil)
}

func (w *writer) addSections() {
	byName := map[string]*group{}
	for _, s := range w.Sections {
		// A group comes before its members.
		if s.Group != "" && byName[s.Group] == nil {
			byName[s.Group] = &group{first: s, number: w.addTable(".group", elf.SHT_GROUP, wordBytes, wordBytes)}
			w.groups = append(w.groups, byName[s.Group])
		}
		header := elf.Section64{
			Type:      uint32(s.Type),
			Flags:     uint64(s.Flags),
			Size:      uint64(s.Size),
			Addralign: uint64(s.Align),
			Entsize:   uint64(s.EntryBytes),
		}
		number := w.add(s.Name, header, s.Bytes)
		w.sectionNumbers = append(w.sectionNumbers, number)
		if len(s.Relocations) > 0 {
			w.addRelocations(s, number)
		}
		if g := byName[s.Group]; g != nil {
			for ; int(number) < len(w.sections); number++ {
				g.members = append(g.members, number)
			}
		}
	}
}

func (w *writer) addRelocations(s *object.Section, of uint32) {
	prefix, kind := ".rela", elf.SHT_RELA
	if w.implicitAddends {
		prefix, kind = ".rel", elf.SHT_REL
	}
	number := w.addTable(prefix+s.Name, kind, w.relocationBytes(), w.addressBytes)
	table := &w.sections[number]
	table.Flags = uint64(elf.SHF_INFO_LINK | s.Flags&elf.SHF_GROUP)
	table.Info = of
}

// addSymbols lists the local symbols before all others, as ELF asks.
func (w *writer) addSymbols() {
	w.symbolTable = w.addTable(".symtab", elf.SHT_SYMTAB, w.symbolBytes(), w.addressBytes)
	t := symbolTable{writer: w, entries: make([]byte, 0, w.symbolBytes()*(len(w.Symbols)+2))}
	t.add(elf.Sym64{}, 0)
	if w.SourceName != "" {
		t.add(elf.Sym64{Name: w.name(w.SourceName), Info: elf.ST_INFO(elf.STB_LOCAL, elf.STT_FILE), Shndx: uint16(elf.SHN_ABS)}, 0)
	}
	for _, g := range w.groups {
		if g.first.Signature == nil {
			w.sections[g.number].Info = t.add(elf.Sym64{Name: w.name(g.first.Group)}, g.number)
		}
	}
	w.symbolNumbers = make([]uint32, len(w.Symbols))
	t.addAll(true)
	w.sections[w.symbolTable].Info = t.count
	t.addAll(false)
	w.sections[w.symbolTable].contents = t.entries
	if len(w.sections) > int(elf.SHN_LORESERVE) {
		w.add(".symtab_shndx", elf.Section64{Type: uint32(elf.SHT_SYMTAB_SHNDX), Link: w.symbolTable, Entsize: wordBytes, Addralign: wordBytes}, t.homes)
	}
	names := w.addTable(".strtab", elf.SHT_STRTAB, 0, 1)
	w.sections[names].contents = w.names
	w.sections[w.symbolTable].Link = names
}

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
	t.entries = t.appendSymbol(t.entries, entry)
	t.homes = t.order.AppendUint32(t.homes, home)
	t.count++
	return t.count - 1
}

// fillLinks writes what names symbols and sections by their numbers.
func (w *writer) fillLinks() {
	const comdatFlag = 1
	for _, g := range w.groups {
		s := &w.sections[g.number]
		s.Link = w.symbolTable
		if signature := g.first.Signature; signature != nil {
			s.Info = w.symbolNumbers[signature.Index]
		}
		var flags uint32
		if g.first.Comdat {
			flags = comdatFlag
		}
		s.contents = w.order.AppendUint32(nil, flags)
		for _, member := range g.members {
			s.contents = w.order.AppendUint32(s.contents, member)
		}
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
	out := make([]byte, 0, len(list)*w.relocationBytes())
	for _, r := range list {
		var symbol uint32
		if r.Symbol != nil {
			symbol = w.symbolNumbers[r.Symbol.Index]
		}
		out = w.appendRelocation(out, r, symbol)
	}
	return out
}

// file gives the sections their offsets. Linkers copy them, so no alignment need be more than a table's.
func (w *writer) file() [][]byte {
	var zeros [8]byte
	parts := make([][]byte, 1, 2*len(w.sections)+2)
	at := uint64(w.headerBytes())
	pad := func(align uint64) {
		gap := -at & (min(align, uint64(len(zeros))) - 1)
		parts = append(parts, zeros[:gap])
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
	headers := make([]byte, 0, len(w.sections)*w.sectionBytes())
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
