package elffile

import (
	"debug/elf"
	"encoding/binary"
	"math/bits"

	"github.com/tdgen/tdgen/internal/mc/object"
	"github.com/tdgen/tdgen/runtime/target"
)

const (
	wordBytes = 4
	// spareBytes is the room that appendNumber needs beyond what it appends.
	spareBytes = 8
)

// layout writes debug/elf's 64-bit records in a file's class and byte order.
// It goes field by field, since encoding/binary would reflect on each record.
type layout struct {
	addressBytes    int
	implicitAddends bool
	bigEndian       bool
}

func layoutOf(d *target.Description) layout {
	return layout{max(d.Pointer.Bytes(), wordBytes), d.Objects.ImplicitAddends, d.BigEndian}
}

func (l layout) isWide() bool { return l.addressBytes > wordBytes }

func (l layout) headerBytes() int { return elf.EI_NIDENT + 8*2 + 2*wordBytes + 3*l.addressBytes }

func (l layout) sectionBytes() int { return 4*wordBytes + 6*l.addressBytes }

func (l layout) symbolBytes() int { return 2*wordBytes + 2*l.addressBytes }

func (l layout) relocationBytes() int {
	if l.implicitAddends {
		return 2 * l.addressBytes
	}
	return 3 * l.addressBytes
}

func (l layout) appendNumber(out []byte, value uint64, bytes int) []byte {
	if l.bigEndian {
		value = bits.ReverseBytes64(value << (64 - 8*bytes))
	}
	return binary.LittleEndian.AppendUint64(out, value)[:len(out)+bytes]
}

func (l layout) appendHalf(out []byte, value uint16) []byte {
	return l.appendNumber(out, uint64(value), 2)
}

func (l layout) appendWord(out []byte, value uint32) []byte {
	return l.appendNumber(out, uint64(value), wordBytes)
}

// appendAddress appends a field whose size depends on the class.
func (l layout) appendAddress(out []byte, value uint64) []byte {
	return l.appendNumber(out, value, l.addressBytes)
}

func (l layout) encodeHeader(h *elf.Header64) []byte {
	out := append(make([]byte, 0, l.headerBytes()+spareBytes), h.Ident[:]...)
	out = l.appendHalf(out, h.Type)
	out = l.appendHalf(out, h.Machine)
	out = l.appendWord(out, h.Version)
	out = l.appendAddress(out, h.Entry)
	out = l.appendAddress(out, h.Phoff)
	out = l.appendAddress(out, h.Shoff)
	out = l.appendWord(out, h.Flags)
	for _, field := range [...]uint16{h.Ehsize, h.Phentsize, h.Phnum, h.Shentsize, h.Shnum, h.Shstrndx} {
		out = l.appendHalf(out, field)
	}
	return out
}

func (l layout) appendSection(out []byte, s *elf.Section64) []byte {
	out = l.appendWord(out, s.Name)
	out = l.appendWord(out, s.Type)
	out = l.appendAddress(out, s.Flags)
	out = l.appendAddress(out, s.Addr)
	out = l.appendAddress(out, s.Off)
	out = l.appendAddress(out, s.Size)
	out = l.appendWord(out, s.Link)
	out = l.appendWord(out, s.Info)
	out = l.appendAddress(out, s.Addralign)
	return l.appendAddress(out, s.Entsize)
}

func (l layout) appendSymbol(out []byte, s *elf.Sym64) []byte {
	out = l.appendWord(out, s.Name)
	if !l.isWide() {
		out = l.appendAddress(l.appendAddress(out, s.Value), s.Size)
	}
	out = l.appendHalf(append(out, s.Info, s.Other), s.Shndx)
	if l.isWide() {
		out = l.appendAddress(l.appendAddress(out, s.Value), s.Size)
	}
	return out
}

func (l layout) appendRelocation(out []byte, r *object.Relocation, symbol uint32) []byte {
	info := uint64(elf.R_INFO32(symbol, r.Type))
	if l.isWide() {
		info = elf.R_INFO(symbol, r.Type)
	}
	out = l.appendAddress(l.appendAddress(out, uint64(r.Offset)), info)
	if l.implicitAddends {
		return out
	}
	return l.appendAddress(out, uint64(r.Addend))
}
