package elffile

import (
	"debug/elf"
	"encoding/binary"
	"math/bits"

	"github.com/tdgen/tdgen/internal/mc/object"
	"github.com/tdgen/tdgen/runtime/target"
)

const wordBytes = 4

// layout writes debug/elf's 64-bit records in a file's class and byte order.
// It goes field by field, since encoding/binary would reflect on each record.
type layout struct {
	order           binary.AppendByteOrder
	addressBytes    int
	implicitAddends bool
	bigEndian       bool
}

func layoutOf(d *target.Description) layout {
	l := layout{binary.LittleEndian, max(d.Pointer.Bytes(), wordBytes), d.Objects.ImplicitAddends, d.BigEndian}
	if d.BigEndian {
		l.order = binary.BigEndian
	}
	return l
}

func (l layout) isWide() bool { return l.addressBytes > wordBytes }

func (l layout) headerBytes() int { return len(l.encodeHeader(&elf.Header64{})) }

func (l layout) sectionBytes() int { return len(l.appendSection(nil, &elf.Section64{})) }

func (l layout) symbolBytes() int { return len(l.appendSymbol(nil, elf.Sym64{})) }

func (l layout) relocationBytes() int { return len(l.appendRelocation(nil, object.Relocation{}, 0)) }

// appendAddresses appends the fields whose size depends on the class.
func (l layout) appendAddresses(out []byte, values ...uint64) []byte {
	for _, value := range values {
		out = l.appendAddress(out, value)
	}
	return out
}

// appendAddress spares the call through l.order, as relocations are many.
func (l layout) appendAddress(out []byte, value uint64) []byte {
	if l.bigEndian {
		value = bits.ReverseBytes64(value << (64 - 8*l.addressBytes))
	}
	return binary.LittleEndian.AppendUint64(out, value)[:len(out)+l.addressBytes]
}

func (l layout) encodeHeader(h *elf.Header64) []byte {
	out := append([]byte(nil), h.Ident[:]...)
	out = l.order.AppendUint16(out, h.Type)
	out = l.order.AppendUint16(out, h.Machine)
	out = l.order.AppendUint32(out, h.Version)
	out = l.appendAddresses(out, h.Entry, h.Phoff, h.Shoff)
	out = l.order.AppendUint32(out, h.Flags)
	for _, field := range [...]uint16{h.Ehsize, h.Phentsize, h.Phnum, h.Shentsize, h.Shnum, h.Shstrndx} {
		out = l.order.AppendUint16(out, field)
	}
	return out
}

func (l layout) appendSection(out []byte, s *elf.Section64) []byte {
	out = l.order.AppendUint32(out, s.Name)
	out = l.order.AppendUint32(out, s.Type)
	out = l.appendAddresses(out, s.Flags, s.Addr, s.Off, s.Size)
	out = l.order.AppendUint32(out, s.Link)
	out = l.order.AppendUint32(out, s.Info)
	return l.appendAddresses(out, s.Addralign, s.Entsize)
}

func (l layout) appendSymbol(out []byte, s elf.Sym64) []byte {
	out = l.order.AppendUint32(out, s.Name)
	if !l.isWide() {
		out = l.appendAddresses(out, s.Value, s.Size)
	}
	out = l.order.AppendUint16(append(out, s.Info, s.Other), s.Shndx)
	if l.isWide() {
		out = l.appendAddresses(out, s.Value, s.Size)
	}
	return out
}

func (l layout) appendRelocation(out []byte, r object.Relocation, symbol uint32) []byte {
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
