package isel

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/alias"
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/op"

	"github.com/tdgen/tdgen/runtime/target"
)

// address is base + index*scale + offset. The base may be a slot or a symbol.
type address struct {
	base, index   dag.Value
	scale, offset int64
}

// maxAddressDepth bounds the search, which tries both ways at each sum.
const maxAddressDepth = 4

// Address returns v as an address of the mode, with as much of its arithmetic folded in as fits.
// With a mode that has every part,
//
//	add (add p, 16), (shl (add i, 1), 2)   =>   base p, index i, scale 4, offset 20
func (s *Selector) Address(modeIndex int, v dag.Value) Input {
	mode := &s.c.Machine.AddressModes[modeIndex]
	var a address
	fits := s.foldIntoAddress(mode, &a, v, 0)
	hasRegister := a.base != 0 || a.index != 0 && mode.Index != ""
	if !fits || !hasRegister {
		a = address{base: v}
	}
	var base, index mir.Operand
	displacement := mir.Operand{Kind: mir.Imm, Imm: a.offset}
	if a.base == 0 && a.scale == 2 && slices.Contains(mode.Scales, 1) {
		a.base, a.scale = a.index, 1 // shorter than a form without a base
	}
	if a.base != 0 && !s.asDisplacement(mode, &a, &displacement) {
		base = mir.RegOperand(mir.Use, s.regOf(a.base), mode.Class)
	}
	if a.index != 0 {
		index = mir.RegOperand(mir.Use, s.regOf(a.index), mode.Class)
		index.Imm = a.scale
	}
	return s.input(base, index, displacement)
}

// asDisplacement turns a base that needs no register into the displacement.
func (s *Selector) asDisplacement(mode *target.AddressMode, a *address, d *mir.Operand) bool {
	const reach = 1 << 24
	if a.offset <= -reach || a.offset >= reach {
		return false
	}
	switch n := &s.g.Nodes[a.base]; {
	case n.Op == op.Slot:
		id, offset := s.g.SlotOf(a.base)
		*d = mir.Operand{Kind: mir.Slot, ID: int32(id), Imm: offset + a.offset}
	case n.Op == op.Outgoing && n.Aux == dag.AboveOutgoing:
		d.Kind = mir.AboveOutgoing
	case n.Op == op.Outgoing:
		d.Kind, d.Imm = mir.Outgoing, int64(n.Aux)+a.offset
	case n.Op == op.Symbol && a.index == 0 && mode.Symbol != "":
		id, offset := s.g.SymbolOf(a.base)
		*d = mir.Operand{Kind: mir.Symbol, ID: int32(id), Imm: offset + a.offset}
	default:
		return false
	}
	return true
}

// foldIntoAddress adds v to a, and reports whether it fits. If not, a is as it was.
func (s *Selector) foldIntoAddress(mode *target.AddressMode, a *address, v dag.Value, depth int) bool {
	g := s.g
	if n, ok := g.Sint(v); ok && a.addOffset(mode, n, 1) {
		return true
	}
	if depth < maxAddressDepth && alias.IsSum(g, v) {
		x := g.Arg(v, 0)
		y := g.Arg(v, 1)
		before := *a
		isIntoSlot := g.Nodes[v].Uses == 1 && g.Code(x) == op.Slot
		// Taking apart a sum from a distant block would keep two registers alive for one.
		if g.Code(y) == op.Const || isIntoSlot || s.isNear(g.Nodes[v].Block, s.block, maxBlockDistance) {
			s.lookThrough(v)
			if s.foldIntoAddress(mode, a, x, depth+1) && s.foldIntoAddress(mode, a, y, depth+1) {
				return true
			}
			*a = before
			if a.base == 0 && a.index == 0 && g.Code(y) != op.Const {
				if s.foldIntoAddress(mode, a, x, maxAddressDepth) && s.foldIntoAddress(mode, a, y, maxAddressDepth) {
					return true
				}
				*a = before
			}
		}
	}
	if a.index == 0 && s.foldScaledIndex(mode, a, v) {
		return true
	}
	switch {
	case a.base == 0:
		a.base = v
	case a.index != 0 || !slices.Contains(mode.Scales, 1):
		return false
	case g.Code(v) == op.Slot:
		a.index, a.scale = a.base, 1
		a.base = v
	default:
		a.index, a.scale = v, 1
	}
	return true
}

// maxBlockDistance is how many edges may lie between a sum and an access that takes it apart.
const maxBlockDistance = 2

// isNear reports whether every way to a block passes through from at most that many edges before.
func (s *Selector) isNear(from, to dag.BlockID, distance int) bool {
	if from == to {
		return true
	}
	preds := s.g.Blocks[to].Preds
	if distance <= 0 || len(preds) == 0 || len(preds) > 2 {
		return false
	}
	for _, pred := range preds {
		if !s.isNear(from, pred, distance-1) {
			return false
		}
	}
	return true
}

func (s *Selector) foldScaledIndex(mode *target.AddressMode, a *address, v dag.Value) bool {
	g := s.g
	if g.Code(v) != op.Shl {
		return false
	}
	amount, ok := g.Uint(g.Arg(v, 1))
	if !ok || amount > 7 || !slices.Contains(mode.Scales, 1<<amount) {
		return false
	}
	s.lookThrough(v)
	a.index, a.scale = g.Arg(v, 0), 1<<amount
	// Looking through an induction variable's step would keep its old value alive beside the new one.
	index := &g.Nodes[a.index]
	staysInBlock := index.Block == s.block && !s.nodes[a.index].carried
	if alias.IsSum(g, a.index) && (index.Uses == 1 || staysInBlock) {
		if n, ok := g.Sint(g.Arg(a.index, 1)); ok && a.addOffset(mode, n, a.scale) {
			s.lookThrough(a.index)
			a.index = g.Arg(a.index, 0)
		}
	}
	return true
}

func (a *address) addOffset(mode *target.AddressMode, n, scale int64) bool {
	sum := a.offset + n*scale
	if n < mode.Min || n > mode.Max || sum < mode.Min || sum > mode.Max {
		return false
	}
	a.offset = sum
	return true
}
