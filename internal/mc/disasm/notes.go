package disasm

import (
	"debug/elf"
	"errors"
	"fmt"
	"strings"
)

func (l *lister) readSymbols() error {
	l.labels = make([][]note, len(l.Sections))
	var err error
	l.symbols, err = l.Symbols()
	if err != nil && !errors.Is(err, elf.ErrNoSymbols) {
		return fmt.Errorf("the symbols cannot be read: %w", err)
	}
	var homes []byte // for the numbers of sections that a symbol is too narrow for
	if s := l.SectionByType(elf.SHT_SYMTAB_SHNDX); s != nil {
		if homes, err = l.contentsOf(s); err != nil {
			return err
		}
	}
	for i := range l.symbols {
		s := &l.symbols[i]
		home := uint64(s.Section)
		if at := 4 * (i + 1); s.Section == elf.SHN_XINDEX && at+4 <= len(homes) {
			home = uint64(l.ByteOrder.Uint32(homes[at:]))
		} else if s.Section >= elf.SHN_LORESERVE {
			continue
		}
		if home >= uint64(len(l.Sections)) {
			continue
		}
		if elf.ST_TYPE(s.Info) == elf.STT_SECTION {
			s.Name = l.Sections[home].Name
		} else if !l.isInternal(s.Name) {
			l.labels[home] = append(l.labels[home], note{s.Value, printable(s.Name)})
		}
	}
	return nil
}

// isInternal reports whether a symbol is there only for relocations, or to tell tools code from data.
func (l *lister) isInternal(name string) bool {
	return name == "" || name[0] == '$' || strings.HasPrefix(name, l.description.Syntax.PrivatePrefix)
}

func (l *lister) readRelocations() error {
	l.references = make([][]note, len(l.Sections))
	for _, s := range l.Sections {
		isTable := s.Type == elf.SHT_REL || s.Type == elf.SHT_RELA
		if l.Type != elf.ET_REL || !isTable || uint64(s.Info) >= uint64(len(l.Sections)) || !isCode(l.Sections[s.Info]) {
			continue
		}
		table, err := l.contentsOf(s)
		if err != nil {
			return err
		}
		l.readTable(table, s.Type == elf.SHT_RELA, &l.references[s.Info])
	}
	return nil
}

func (l *lister) readTable(table []byte, hasAddends bool, notes *[]note) {
	width, symbolShift := 4, 8
	field := func(i int) int64 { return int64(int32(l.ByteOrder.Uint32(table[i*width:]))) }
	if l.Class == elf.ELFCLASS64 {
		width, symbolShift = 8, 32
		field = func(i int) int64 { return int64(l.ByteOrder.Uint64(table[i*width:])) }
	}
	size := 2 * width
	if hasAddends {
		size += width
	}
	for ; len(table) >= size; table = table[size:] {
		symbol := uint64(field(1)) >> symbolShift
		if symbol == 0 || symbol > uint64(len(l.symbols)) {
			continue
		}
		s := &l.symbols[symbol-1]
		text := printable(s.Name)
		if l.isInternal(s.Name) && strings.HasSuffix(s.Name, " ") {
			text = fmt.Sprintf("%#x", s.Value)
		}
		if hasAddends && field(2) != 0 {
			text += fmt.Sprintf("%+d", field(2))
		}
		*notes = append(*notes, note{uint64(field(0)), text})
	}
}
