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
	b.mayRelax = features&b.description.Objects.Relaxation.Feature != 0
	b.encoder.Reset(b.description, features)
}

// Insts encodes machine instructions.
func (b *Builder) Insts(block mir.BlockID, insts []mir.Inst) {
	for i := range insts {
		inst := &insts[i]
		if begun := b.encoder.Begin(&b.code, inst.Op, b.f.Operands[inst.First:inst.First+inst.Count]); !begun.IsDone {
			b.finishInst(block, inst, begun)
		}
	}
}

func (b *Builder) finishInst(block mir.BlockID, inst *mir.Inst, begun encode.Begun) {
	start := len(b.code.Bytes)
	if err := b.encoder.Finish(&b.code, inst.Op, b.f.OperandsOf(inst), begun); err != nil {
		failf(b.pos, "%v", err)
	}
	isBranch := false
	for i := range b.code.Fixups {
		isBranch = isBranch || b.code.Fixups[i].Value.Kind == encode.Target
	}
	switch {
	case !isBranch:
		for i := range b.code.Fixups {
			b.addFixup(b.compiledFixup(&b.code.Fixups[i], 0))
		}
		b.code.Fixups = b.code.Fixups[:0]
	case b.body.isOpen:
		b.addJump(inst, stream.TargetOf(b.f, block, inst), start)
	default:
		to := stream.TargetOf(b.f, block, inst)
		b.addBranch(start,
			func(reach encode.Reach) error { return b.encoder.Inst(&b.code, inst.Op, b.f.OperandsOf(inst), reach) },
			func(f *encode.Fixup) fixup { return b.compiledFixup(f, to) })
	}
}

// compiledFixup takes one of an instruction that goes to a block, if it is a branch.
func (b *Builder) compiledFixup(f *encode.Fixup, to mir.BlockID) fixup {
	own := b.writtenFixup(f)
	switch f.Value.Kind {
	case encode.Symbol:
		own.symbol = b.declared(module.SymbolID(f.Value.Symbol))
	case encode.Target:
		own.symbol = b.ref(stream.OfBlock(to))
	}
	return own
}

// writtenFixup takes one whose symbol has the ID of a Written one.
func (b *Builder) writtenFixup(f *encode.Fixup) fixup {
	own := fixup{addend: f.Value.Offset, at: int32(f.At), symbol: ref(f.Value.Symbol), pos: b.pos, site: f.Site}
	own.relaxes = b.mayRelax && encode.FieldAt(b.description, f.Site).Relaxable
	switch f.Value.Kind {
	case encode.Local:
		own.kind = innerFixup
		own.symbol -= ref(f.At)
	case encode.External:
		own.kind = externalFixup
	}
	return own
}

func (b *Builder) addFixup(f fixup) {
	grow.Reserve(&b.piece.fixups, 1)
	b.piece.fixups = append(b.piece.fixups, f)
	if f.relaxes {
		b.last().shrinks = true
	}
}

// Statement encodes an instruction that was parsed.
func (b *Builder) Statement(s *encode.Statement) {
	b.piece.features |= b.features
	start := len(b.code.Bytes)
	if err := b.encoder.Statement(&b.code, s, 0); err != nil {
		failf(b.pos, "%v", err)
	}
	mayGrow := func(f encode.Fixup) bool {
		field := encode.FieldAt(b.description, f.Site)
		return f.Value.Kind == encode.Symbol && field.InPlace && field.Longer() < maxContents/2
	}
	if slices.ContainsFunc(b.code.Fixups, mayGrow) {
		b.addBranch(start, func(reach encode.Reach) error { return b.encoder.Statement(&b.code, s, reach) }, b.writtenFixup)
		return
	}
	for i := range b.code.Fixups {
		b.addFixup(b.writtenFixup(&b.code.Fixups[i]))
	}
	b.code.Fixups = b.code.Fixups[:0]
}
