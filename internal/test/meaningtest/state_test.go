package meaningtest

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/runtime/target/opdef"
)

// A state is all that an instruction may read or change: four words, the registers, and a window of
// memory. It lies at the end of a page that nothing follows, so that too long an access faults.
type state []byte

const (
	stubWord, jumpedWord, calledWord, flagsWord = 0, 8, 16, 24
	firstRegister                               = 32
	windowBytes                                 = 192

	jumpedAt, calledAt = 0x1000_0000, 0x1000_0040
	pageAt, pageBytes  = 0x2000_0000, 4096
	windowEnd          = pageAt + pageBytes
	stackTop           = pageAt + 1024
)

func (s state) word(at int) uint64 { return binary.LittleEndian.Uint64(s[at:]) }

func (s state) setWord(at int, n uint64) { binary.LittleEndian.PutUint64(s[at:], n) }

// span is some bytes of a state.
type span struct{ at, bytes int }

func (s state) of(p span) []byte { return s[p.at:][:p.bytes] }

func (b *bench) inWindow(address uint64, bytes int) (span, bool) {
	return span{b.stateBytes - int(windowEnd-address), bytes}, address >= windowEnd-windowBytes && address <= uint64(windowEnd-bytes)
}

func accessOf(inst *model.Inst) *model.Term {
	return find(inst, func(t *model.Term) bool { return t.Op.Is(opdef.Accesses) })
}

func typeInMemory(access *model.Term) prim.Type {
	switch {
	case access.Memory != prim.Void:
		return access.Memory
	case access.Type.Type == prim.Void:
		return access.Args[0].Type.Type
	}
	return access.Type.Type
}

func isTransfer(t *model.Term) bool { return named("call", "tail_call", "indirect_br")(t) }

// steers reports whether an input says where memory is accessed or where control goes.
func steers(inst *model.Inst, input *model.Term) bool {
	return find(inst, func(t *model.Term) bool {
		if isTransfer(t) && t.Args[0] == input {
			return true
		}
		return t.Op.Is(opdef.Accesses) && (t.Address() == input || t.Address().Uses(input) > 0)
	}) != nil
}

// place returns an address for the instruction's access, with no more alignment than it asks for.
func (b *bench) place(inst *model.Inst) int64 {
	access := accessOf(inst)
	if access == nil {
		return windowEnd - windowBytes
	}
	t := typeInMemory(access)
	align := inst.Align
	if name := access.Op.Name; !b.tables.Tuning.Misaligned || strings.HasPrefix(name, "atomic") || name == "cmpxchg" {
		align = max(align, t.Elem().Bytes())
	}
	if access.Address().Type.Type.IsVector() {
		t = t.Elem()
	}
	if b.IntN(4) == 0 && access.Address().Kind == model.Variable {
		return int64(windowEnd-t.Bytes()) &^ int64(align-1)
	}
	return int64(windowEnd-windowBytes+64+b.IntN(48))&^int64(align-1) | int64(align%64)
}

// prepare returns a state in which to run a trial.
func (b *bench) prepare(t *trial) state {
	at := b.IntN(len(b.junk) - b.stateBytes)
	s := state(slices.Clone(b.junk[at : at+b.stateBytes]))
	inst := t.meant
	s.setWord(stubWord, uint64(t.stub))
	s.setWord(jumpedWord, 0)
	s.setWord(calledWord, 0)
	s.setWord(flagsWord, b.encodeFlags(b.Uint64()))
	setPointer := func(r target.Reg, address int64) { s.setWord(b.registers[r].at, uint64(address)) }
	setPointer(b.tables.Frame.StackPointer, stackTop)

	// Lanes often repeat a value, within an operand and across operands.
	favourites := map[prim.Type]prim.Scalar{}
	fill := func(bytes []byte, typ prim.Type) {
		odds := pick(b.Rand, 1, 3, 3, 100, 100, 100)
		for i := range typ.Lanes() {
			lane, ok := favourites[typ.Elem()]
			if !ok || b.IntN(odds) > 0 {
				lane = edge(b.Rand, typ)
			}
			if !ok {
				favourites[typ.Elem()] = lane
			}
			putLane(bytes, i, typ.Width(), lane.Bits())
		}
	}
	variables := inst.Variables()
	for i, v := range variables {
		if inst.Operands[i].Kind == target.Use && b.registers[t.operands[i].reg].bytes > 0 {
			fill(s.of(b.registers[t.operands[i].reg]), v.Type.Type)
		}
	}
	for i, v := range variables {
		if inst.Operands[i].Kind == target.Use && b.isBoxed(v.Type.Type) {
			putLane(s.of(b.registers[t.operands[i].reg]), 1, 32, math.MaxUint32)
		}
	}
	access := accessOf(inst)
	address := b.place(inst)
	if access != nil && slices.Contains([]string{"masked_load", "masked_store", "expand_load", "compress_store"}, access.Op.Name) && b.IntN(3) == 0 {
		address = windowEnd - int64(typeInMemory(access).Bytes()/2) // the lanes that are off must not fault
	}
	point := func(v *model.Term, r target.Reg) {
		switch {
		case !steers(inst, v):
		case access == nil:
			setPointer(r, destination(inst))
		case v.Type.Type.IsVector():
			for i := range v.Type.Type.Lanes() {
				if b.IntN(8) > 0 {
					putLane(s.of(b.registers[r]), i, v.Type.Type.Width(), uint64(b.place(inst)))
				}
			}
		default:
			setPointer(r, address)
		}
	}
	for _, v := range inst.Implicit {
		point(v, v.Fixed)
	}
	for i, v := range variables {
		switch o := t.operands[i]; {
		case inst.Operands[i].Kind == target.Use:
			point(v, o.reg)
		case v.Mode == nil:
		case o.reg != 0:
			setPointer(o.reg, address-int64(b.addressOf(s, operand{index: o.index, scale: o.scale, imm: o.imm})))
		case o.index != 0:
			setPointer(o.index, 0)
			for range 20 {
				if near := b.place(inst); (near-o.imm)%o.scale == 0 {
					setPointer(o.index, (near-o.imm)/o.scale)
					break
				}
			}
			fallthrough
		default:
			address = int64(b.addressOf(s, o))
		}
	}
	if access != nil {
		if p, ok := b.inWindow(uint64(address), typeInMemory(access).Bytes()); ok && find(inst, isTransfer) != nil {
			s.setWord(p.at, uint64(destination(inst)))
		} else if ok {
			fill(s.of(p), typeInMemory(access))
		}
	}
	if find(inst, named("ret")) != nil {
		if link := b.tables.Frame.Link; link != 0 {
			setPointer(link, jumpedAt)
		} else {
			setPointer(b.tables.Frame.StackPointer, windowEnd-8)
			s.setWord(b.stateBytes-8, jumpedAt)
		}
	}
	return s
}

func (b *bench) isBoxed(t prim.Type) bool { return b.boxesFloats && t == prim.F32 }

func (b *bench) addressOf(s state, o operand) uint64 {
	address := uint64(o.imm)
	if o.reg != 0 {
		address += s.word(b.registers[o.reg].at)
	}
	if o.index != 0 {
		address += s.word(b.registers[o.index].at) * uint64(o.scale)
	}
	return address
}

func (b *bench) encodeFlags(flags uint64) (word uint64) {
	for i, at := range b.flagBits {
		word |= flags >> i & 1 << at
	}
	return word
}

func (b *bench) decodeFlags(word uint64) (flags uint64) {
	for i, at := range b.flagBits {
		flags |= word >> at & 1 << i
	}
	return flags
}
