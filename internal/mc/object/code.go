package object

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/mc/stream"
	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

// Features returns those that instructions are encoded for.
func (b *Builder) Features() target.FeatureSet { return b.features }

// SetFeatures changes them.
func (b *Builder) SetFeatures(features target.FeatureSet) {
	b.features = features
	b.encoder.Reset(b.description, features)
}

// Inst encodes a machine instruction.
func (b *Builder) Inst(inst *mir.Inst, _, to mir.BlockID) {
	start := len(b.code.Bytes)
	operands := b.f.OperandsOf(inst)
	if err := b.encoder.Inst(&b.code, inst.Op, operands, 0); err != nil {
		failf(b.pos, "%v", err)
	}
	if len(b.code.Fixups) == 0 {
		return
	}
	var target ref
	for i := range b.code.Fixups {
		switch v := &b.code.Fixups[i].Value; v.Kind {
		case encode.Symbol:
			v.Symbol = int32(b.declared(module.SymbolID(v.Symbol)))
		case encode.Target:
			target = b.ref(stream.OfBlock(to))
			v.Symbol = int32(target)
		}
	}
	if target == 0 {
		b.keepFixups()
		return
	}
	operands = b.operandSlab.Copy(operands)
	for i := range operands {
		if o := &operands[i]; o.Kind == mir.Symbol {
			o.ID = int32(b.declared(module.SymbolID(o.ID)))
		}
	}
	b.addBranch(start, branch{opcode: inst.Op, operands: operands, target: target})
}

// Statement encodes an instruction that was parsed. Its symbols have the IDs of Written ones.
func (b *Builder) Statement(s *encode.Statement) {
	start := len(b.code.Bytes)
	if err := b.encoder.Statement(&b.code, s, 0); err != nil {
		failf(b.pos, "%v", err)
	}
	b.piece.features |= b.features
	mayGrow := func(f encode.Fixup) bool {
		return f.Value.Kind == encode.Symbol && f.InPlace && f.Longer() < maxContents/2
	}
	if slices.ContainsFunc(b.code.Fixups, mayGrow) {
		b.addBranch(start, branch{statement: s})
	} else {
		b.keepFixups()
	}
}

// keepFixups leaves the last instruction among the fixed bytes.
func (b *Builder) keepFixups() {
	for i := range b.code.Fixups {
		f := adopt(b.description, &b.code.Fixups[i], b.features, b.pos)
		if f.relaxes {
			b.last().shrinks = true
		}
		b.piece.fixups = append(grow.Room(b.piece.fixups, 1), f)
	}
	b.code.Fixups = b.code.Fixups[:0]
}

func adopt(d *target.Description, f *encode.Fixup, features target.FeatureSet, pos module.Pos) fixup {
	return fixup{Fixup: *f, pos: pos, relaxes: f.Relaxable && features&d.Objects.Relaxation.Feature != 0}
}

// addBranch makes the last instruction the head of a fragment.
func (b *Builder) addBranch(start int, br branch) {
	br.features = b.features
	b.moveInto(&br, b.description, &b.code, start, b.pos)
	b.addFragment(fragment{kind: branchHead, head: int32(len(b.piece.branches)), headSize: int64(len(br.bytes)), section: b.last().section})
	b.piece.branches = append(grow.Room(b.piece.branches, 1), br)
}

// branchMemory holds the encodings of branches.
type branchMemory struct {
	byteSlab  grow.Slab[byte]
	fixupSlab grow.Slab[fixup]
	adopted   []fixup
}

// moveInto gives a branch the code's fixups, and its bytes from some offset on.
func (m *branchMemory) moveInto(br *branch, d *target.Description, code *encode.Code, start int, pos module.Pos) {
	m.adopted = m.adopted[:0]
	for i := range code.Fixups {
		f := adopt(d, &code.Fixups[i], br.features, pos)
		f.At -= start
		if f.Value.Kind == encode.Local {
			f.Value.Symbol -= int32(start)
		}
		m.adopted = append(m.adopted, f)
	}
	br.bytes = m.byteSlab.Copy(code.Bytes[start:])
	br.fixups = m.fixupSlab.Copy(m.adopted)
	code.Bytes = code.Bytes[:start]
	code.Fixups = code.Fixups[:0]
}
