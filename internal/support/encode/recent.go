package encode

import (
	"github.com/tdgen/tdgen/internal/support/operand"
	"github.com/tdgen/tdgen/runtime/target"
)

// Compiled code repeats most of its instructions, all the more as a branch's block is no operand.
// So an encoder that has had many keeps the recent ones, in a table in which each has one place.

const (
	recentBits = 12
	// manyInsts is how many instructions make the table worth its memory.
	manyInsts = 2000
)

// recentInst is a machine instruction and its encoding, whose fixups count from its start.
type recentInst struct {
	opcode   target.Opcode
	count    uint8 // of operands
	size     uint8
	features target.FeatureSet
	reach    Reach
	operands [5]operand.Operand
	bytes    [16]byte
	fixups   []Fixup
}

// Inst appends a finished machine instruction. The runtime's own opcodes have no bytes.
func (e *Encoder) Inst(code *Code, opcode target.Opcode, operands []operand.Operand, reach Reach) error {
	if opcode < target.FirstOpcode {
		return nil
	}
	if e.recent == nil {
		if e.insts++; e.insts == manyInsts {
			e.recent = new([1 << recentBits]recentInst)
		}
		return e.newInst(code, opcode, operands, reach)
	}
	if len(operands) > len(recentInst{}.operands) {
		return e.newInst(code, opcode, operands, reach)
	}
	const odd = 0x9e3779b97f4a7c15
	hash := (uint64(opcode) + uint64(reach)<<16) * odd
	for i := range operands {
		hash = (hash + uint64(operands[i].ID) + uint64(operands[i].Imm)<<10) * odd
	}
	r := &e.recent[hash>>(64-recentBits)]
	start := len(code.Bytes)
	if r.opcode != opcode || r.features != e.features || r.reach != reach || !r.has(operands) || cap(code.Bytes)-start < len(r.bytes) {
		return e.remember(r, code, opcode, operands, reach)
	}
	*(*[len(r.bytes)]byte)(code.Bytes[start : start+len(r.bytes)]) = r.bytes
	code.Bytes = code.Bytes[:start+int(r.size)]
	if len(r.fixups) > 0 {
		code.Fixups = appendMoved(code.Fixups, r.fixups, start)
	}
	return nil
}

func (r *recentInst) has(operands []operand.Operand) bool {
	for i := range operands {
		if r.operands[i] != operands[i] {
			return false
		}
	}
	return int(r.count) == len(operands)
}

// remember encodes an instruction, and lets it replace a recent one.
func (e *Encoder) remember(r *recentInst, code *Code, opcode target.Opcode, operands []operand.Operand, reach Reach) error {
	start, fixups := len(code.Bytes), len(code.Fixups)
	if err := e.newInst(code, opcode, operands, reach); err != nil || len(code.Bytes)-start > len(r.bytes) {
		return err
	}
	r.opcode, r.features, r.reach = opcode, e.features, reach
	r.count = uint8(copy(r.operands[:], operands))
	r.size = uint8(copy(r.bytes[:], code.Bytes[start:]))
	if count := len(code.Fixups) - fixups; cap(r.fixups) < count {
		r.fixups = e.recentFixups.Take(count)
	}
	r.fixups = appendMoved(r.fixups[:0], code.Fixups[fixups:], -start)
	return nil
}

// appendMoved appends the fixups of an instruction that moves by some bytes.
func appendMoved(out, fixups []Fixup, by int) []Fixup {
	for i := range fixups {
		out = append(out, fixups[i])
		f := &out[len(out)-1]
		f.At += by
		if f.Value.Kind == Local {
			f.Value.Symbol += int32(by)
		}
	}
	return out
}
