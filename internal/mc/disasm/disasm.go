// Package disasm lists the code of an ELF file, by a description's forms.
//
//		.section .text
//	twice:
//	     0: leal (%rdi,%rdi), %eax
//	     3: jmp 0x8    # other-4
//
// A comment names what a relocation or a branch refers to. Bytes that no form takes are listed as data.
package disasm

import (
	"bytes"
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

// File is an ELF file that has been opened.
type File struct {
	*elf.File
	contents []byte
}

// Open reads the headers of a file.
func Open(contents []byte) (*File, error) {
	if !bytes.HasPrefix(contents, []byte(elf.ELFMAG)) {
		return nil, errors.New("this is not an ELF file")
	}
	f, err := elf.NewFile(bytes.NewReader(contents))
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, errDamaged
	}
	return &File{f, contents}, err
}

var errDamaged = errors.New("the file is cut short, or its sections overlap")

// IsFor reports whether the file has the machine, the class and the byte order of a description.
func (f *File) IsFor(d *target.Description) bool {
	sameClass := (f.Class == elf.ELFCLASS64) == (d.Pointer.Bytes() == 8)
	sameOrder := (f.Data == elf.ELFDATA2MSB) == d.BigEndian
	return f.Machine != 0 && uint16(f.Machine) == d.Objects.Machine && sameClass && sameOrder
}

// note is a name at an address: a symbol's own, or what a relocation refers to.
type note struct {
	address uint64
	text    string
}

type lister struct {
	*File
	description *target.Description
	decoder     *encode.Decoder
	out         []byte
	unread      uint64 // of the file's bytes, which sections do not share
	symbols     []elf.Symbol
	// These are indexed by section, and in the order of their addresses.
	labels, references [][]note
}

// List returns the text for each executable section.
func (f *File) List(d *target.Description, features target.FeatureSet) ([]byte, error) {
	l := &lister{File: f, description: d, decoder: encode.NewDecoder(d, features), unread: uint64(len(f.contents))}
	if err := errors.Join(l.readSymbols(), l.readRelocations()); err != nil {
		return nil, err
	}
	for i, s := range f.Sections {
		if !isCode(s) {
			continue
		}
		code, err := l.contentsOf(s)
		if err != nil {
			return nil, err
		}
		if len(l.out) > 0 {
			l.out = append(l.out, '\n')
		}
		l.out = fmt.Appendf(l.out, "\t.section %s\n", printable(s.Name))
		l.section(code, s.Addr, sorted(l.labels[i]), sorted(l.references[i]))
	}
	return l.out, nil
}

func isCode(s *elf.Section) bool {
	return s.Flags&elf.SHF_EXECINSTR != 0 && s.Type == elf.SHT_PROGBITS && s.FileSize > 0
}

func (l *lister) contentsOf(s *elf.Section) ([]byte, error) {
	if s.Flags&elf.SHF_COMPRESSED != 0 {
		return nil, fmt.Errorf("the compressed section %s is not supported", printable(s.Name))
	}
	if s.FileSize > l.unread || s.Offset > uint64(len(l.contents))-s.FileSize {
		return nil, errDamaged
	}
	l.unread -= s.FileSize
	return l.contents[s.Offset:][:s.FileSize], nil
}

func sorted(notes []note) []note {
	slices.SortStableFunc(notes, func(a, b note) int { return cmp.Compare(a.address, b.address) })
	return notes
}

// printable keeps a name on its line, and within reason.
func printable(name string) string {
	const longest = 4096
	name = name[:min(len(name), longest)]
	if quoted := strconv.Quote(name); quoted[1:len(quoted)-1] != name || strings.Contains(name, " ") {
		return quoted
	}
	return name
}

// section decodes anew from each label on, since no instruction lies across one.
func (l *lister) section(code []byte, address uint64, labels, references []note) {
	all := labels
	for len(code) > 0 {
		for ; len(labels) > 0 && labels[0].address <= address; labels = labels[1:] {
			l.out = fmt.Appendf(l.out, "%s:\n", labels[0].text)
		}
		run := code
		if len(labels) > 0 {
			run = code[:min(uint64(len(code)), labels[0].address-address)]
		}
		l.out = appendAddress(l.out, address)
		size, comment := l.line(run, address, all)
		var names []string
		for ; len(references) > 0 && references[0].address < address+uint64(size); references = references[1:] {
			names = append(names, references[0].text)
		}
		if comment = cmp.Or(strings.Join(names, ", "), comment); comment != "" {
			l.out = append(l.out, "    "+l.description.Syntax.Comment+" "+comment...)
		}
		l.out = append(l.out, '\n')
		code = code[size:]
		address += uint64(size)
	}
}

// appendAddress starts a line, with room for at least four digits.
func appendAddress(out []byte, address uint64) []byte {
	const usualLine = 128
	digits := (bits.Len64(address|1) + 3) / 4
	out = append(grow.Room(out, usualLine), "      "[min(digits, 4):]...)
	return append(strconv.AppendUint(out, address, 16), ": "...)
}

// line lists what some code starts with. It returns the size of that, and a name for where it branches to.
func (l *lister) line(code []byte, address uint64, labels []note) (size int, comment string) {
	inst := l.decoder.Decode(code)
	if inst == nil || inst.Size == 0 {
		size = min(max(l.decoder.Unit(), 1), len(code))
		separator := ".byte "
		for _, b := range code[:size] {
			l.out = fmt.Appendf(l.out, "%s0x%02x", separator, b)
			separator = ", "
		}
		return size, ""
	}
	l.out = encode.AppendText(l.out, l.description, inst, func(out []byte, distance int64) []byte {
		to := address + uint64(distance)
		comment = nameFor(to, labels)
		return strconv.AppendUint(append(out, "0x"...), to, 16)
	})
	return inst.Size, comment
}

// nameFor returns the label at an address, if there is one.
func nameFor(address uint64, labels []note) string {
	i, found := slices.BinarySearchFunc(labels, address, func(n note, address uint64) int { return cmp.Compare(n.address, address) })
	if !found {
		return ""
	}
	return labels[i].text
}
