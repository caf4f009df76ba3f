// Package operand defines the operands of machine instructions, which package mir knows by the same
// names. They stand apart because the generator encodes instructions, and may import no generated code.
package operand

import "github.com/tdgen/tdgen/runtime/target"

// Reg is a target.Reg or, from FirstVirtual on, a virtual register. Zero is none.
type Reg int32

// FirstVirtual is the first virtual register.
const FirstVirtual Reg = 1024

// IsVirtual reports whether r awaits allocation.
func (r Reg) IsVirtual() bool { return r >= FirstVirtual }

// Kind says what an operand is.
type Kind uint8

// The kinds of operand.
const (
	// None is an address's missing base or index.
	None Kind = iota
	Use
	Def
	// EarlyDef is an early clobber: it is written before the Uses are read, and shares no register with them.
	EarlyDef
	Imm
	// Symbol is the address of module.SymbolID(ID), plus Imm.
	Symbol
	// Slot is the address of Function.Slots[ID], plus Imm. It is a displacement whose address has no base.
	Slot
	// Outgoing is the stack pointer plus Imm, and AboveOutgoing the same plus
	// Function.OutgoingBytes rounded up to the stack's alignment. Both are like Slot,
	// but change when the stack pointer is written.
	Outgoing
	AboveOutgoing
)

// Operand is an operand, or a third of an address: base, index and displacement follow each other.
type Operand struct {
	Kind Kind
	// Class is the width at which a register is read or written. It can differ from
	// the virtual register's own class: a narrower view truncates, and a wider one has undefined upper bits.
	Class target.ClassID
	// Fixed is the register that a virtual one must be in here, or zero.
	Fixed target.Reg
	// ID is a Reg, a module.SymbolID or an index into Function.Slots.
	ID int32
	// Imm is an immediate, an offset, or an index's scale and perhaps SignedIndex.
	Imm int64
}

// AddressParts is how many operands an address takes.
const AddressParts = 3

// Set writes an operand in place. A literal would be put together on the stack, and the copy would wait for its parts.
func (o *Operand) Set(kind Kind, class target.ClassID, fixed target.Reg, id int32, imm int64) {
	o.Kind = kind
	o.Class = class
	o.Fixed = fixed
	o.ID = id
	o.Imm = imm
}

// IsReg reports whether the operand is a register.
func (o *Operand) IsReg() bool { return o.Kind >= Use && o.Kind <= EarlyDef }

// IsDef reports whether the operand is a register that is written.
func (o *Operand) IsDef() bool { return o.Kind == Def || o.Kind == EarlyDef }

// Reg returns the register of an operand for which IsReg holds.
func (o *Operand) Reg() Reg { return Reg(o.ID) }

// Index returns where declared operand i of an instruction starts among its operands.
func Index(info *target.Inst, i int) int {
	at := i
	for _, o := range info.Operands[:i] {
		if o.Kind == target.Address {
			at += AddressParts - 1
		}
	}
	return at
}

// SignedIndex is set in the Imm of an index that is extended with its sign.
const SignedIndex = 1 << 8

// Scale returns the scale of an index.
func (o *Operand) Scale() uint8 { return uint8(o.Imm) }

// IndexOf returns the index of an address that has the shape.
func IndexOf(r Reg, s target.AddressShape) Operand {
	index := Operand{Kind: Use, Class: s.IndexClass, ID: int32(r), Imm: int64(s.Scale)}
	if s.Parts&target.SignedIndex != 0 {
		index.Imm |= SignedIndex
	}
	return index
}

// ShapeOf returns the shape of the address that some operands start with. One in the frame will have a base.
func ShapeOf(address []Operand) target.AddressShape {
	base, index, displacement := &address[0], &address[1], &address[2]
	s := target.AddressShape{Displacement: displacement.Imm}
	if base.Kind != None || displacement.Kind >= Slot {
		s.Parts = target.HasBase
	}
	if index.Kind != None {
		s.Parts |= target.HasIndex
		s.IndexClass = index.Class
		s.Scale = index.Scale()
		if index.Imm&SignedIndex != 0 {
			s.Parts |= target.SignedIndex
		}
	}
	if displacement.Kind == Symbol {
		s.Parts |= target.HasSymbol
	}
	return s
}
