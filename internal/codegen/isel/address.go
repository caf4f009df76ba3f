package isel

import (
	"github.com/tdgen/tdgen/internal/core/alias"
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/operand"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/target"
)

// address is base + symbol + index*scale + displacement. The base may be a slot.
type address struct {
	target.AddressShape
	base, symbol, index dag.Value
}

func (a address) withBase(v dag.Value) address {
	a.base = v
	a.Parts |= target.HasBase
	return a
}

// withBaseAsSymbol frees the base, which is a symbol.
func (a address) withBaseAsSymbol() address {
	a.symbol = a.base
	a.base = 0
	a.Parts = a.Parts&^target.HasBase | target.HasSymbol
	return a
}

// become changes a to b if some form holds that, or would with more parts.
func (a *address) become(mode *target.AddressMode, b address) bool {
	for i := range mode.Forms {
		f := &mode.Forms[i]
		isSymbolic := f.Has(target.HasSymbol)
		if f.Has(b.Parts) && isSymbolic == (b.symbol != 0) && f.Displacement.Holds(b.Displacement) && (b.index == 0 || f.TakesIndex(b.AddressShape)) {
			*a = b
			return true
		}
	}
	return false
}

// maxAddressDepth bounds the search, which tries both ways at each sum.
const maxAddressDepth = 4

// setAddress makes v an address of the mode, in the function's operands from an index on, with as much
// of its arithmetic folded in as fits. With a mode that has every part,
//
//	add (add p, 16), (shl (add i, 1), 2)   =>   base p, index i, scale 4, offset 20
func (s *Selector) setAddress(at int32, modeIndex uint8, v dag.Value) {
	mode := &s.c.Machine.AddressModes[modeIndex]
	var a address
	if !s.matchBaseAndOffset(mode, &a, v) {
		s.matchAnyAddress(mode, &a, v)
	}
	kind, id, offset := mir.Imm, int32(0), a.Displacement
	if code := s.g.Code(a.base); code == op.Slot || code == op.Symbol || code == op.Outgoing || a.symbol != 0 {
		kind, id, offset = s.displacement(mode, &a)
	}
	parts := (*[mir.AddressParts]mir.Operand)(s.f.Operands[at:])
	parts[0], parts[1] = mir.Operand{}, mir.Operand{}
	parts[2].Set(kind, 0, 0, id, offset)
	// Computing a register may move the operands.
	if a.base != 0 {
		r := s.regOf(a.base)
		s.f.Operands[at].Set(mir.Use, mode.Class, 0, int32(r), 0)
		s.addUse(r, at)
	}
	if a.index != 0 {
		r := s.regOf(a.index)
		s.f.Operands[at+1] = operand.IndexOf(r, a.AddressShape)
		s.addUse(r, at+1)
	}
}

// matchBaseAndOffset spares most addresses the search: those with nothing to take apart but one constant, which the first form holds.
func (s *Selector) matchBaseAndOffset(mode *target.AddressMode, a *address, v dag.Value) bool {
	g := s.g
	base, offset := v, int64(0)
	if alias.IsSum(g, v) {
		n, ok := g.Sint(g.Arg(v, 1))
		if !ok || n != int64(int32(n)) {
			return false
		}
		base, offset = g.Arg(v, 0), n
	}
	code := g.Code(base)
	if code == op.Add || code == op.Or || code == op.Shl || code == op.Const || !mode.Forms[0].Displacement.Holds(offset) {
		return false
	}
	if base != v {
		s.lookThrough(v)
	}
	a.base = base
	a.Parts = target.HasBase
	a.Displacement = offset
	return true
}

func (s *Selector) matchAnyAddress(mode *target.AddressMode, a *address, v dag.Value) {
	if !s.foldIntoAddress(mode, a, v, 0) || mode.Find(a.AddressShape) < 0 {
		*a = address{}.withBase(v)
	}
	if a.base == 0 && a.Scale == 2 && s.isPointerClass(a.IndexClass) {
		sum := a.withBase(a.index) // shorter than a form without a base
		sum.Scale = 1
		a.become(mode, sum)
	}
}

// symbolReach bounds what is added to a symbol or a slot, so that their sum stays within the reach of relocations.
const symbolReach = 1 << 24

func isSmall(offset int64) bool { return -symbolReach < offset && offset < symbolReach }

// displacement returns that of an address. It takes in a base that needs no register.
func (s *Selector) displacement(mode *target.AddressMode, a *address) (kind mir.Kind, id int32, offset int64) {
	switch n := &s.g.Nodes[a.base]; {
	case a.base == 0 || a.symbol != 0 || !isSmall(a.Displacement):
	case n.Op == op.Symbol:
		if b := a.withBaseAsSymbol(); mode.Find(b.AddressShape) >= 0 {
			*a = b
		}
	case a.index != 0 && mode.FrameForm(a.AddressShape) == nil:
	case n.Op == op.Slot:
		slot, offset := s.g.SlotOf(a.base)
		a.base = 0
		return mir.Slot, int32(slot), offset + a.Displacement
	case n.Aux == dag.AboveOutgoing:
		a.base = 0
		return mir.AboveOutgoing, 0, a.Displacement
	default:
		a.base = 0
		return mir.Outgoing, 0, int64(n.Aux) + a.Displacement
	}
	if a.symbol == 0 {
		return mir.Imm, 0, a.Displacement
	}
	symbol, offset := s.g.SymbolOf(a.symbol)
	return mir.Symbol, int32(symbol), offset + a.Displacement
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
			if a.base == 0 && a.index == 0 && s.foldWhole(mode, a, x, y) {
				return true
			}
			*a = before
		}
	}
	if a.index == 0 && s.foldScaledIndex(mode, a, v) {
		return true
	}
	switch code := g.Code(v); {
	case a.base == 0:
		return a.become(mode, a.withBase(v))
	case a.symbol == 0 && code == op.Symbol && a.become(mode, a.withBase(v).withBaseAsSymbol().withBase(a.base)):
		return true
	case a.symbol == 0 && g.Code(a.base) == op.Symbol && a.become(mode, a.withBaseAsSymbol().withBase(v)):
		return true
	case a.index != 0:
		return false
	case code == op.Slot:
		return s.setIndex(mode, a, a.withBase(v), a.base, 1)
	}
	return s.setIndex(mode, a, *a, v, 1)
}

// foldWhole adds x and y to an address without registers, and takes apart no sum in them.
func (s *Selector) foldWhole(mode *target.AddressMode, a *address, x, y dag.Value) bool {
	if n, ok := s.g.Sint(y); ok {
		return a.addOffset(mode, n, 1) && s.foldIntoAddress(mode, a, x, maxAddressDepth)
	}
	return s.foldIntoAddress(mode, a, x, maxAddressDepth) && s.foldIntoAddress(mode, a, y, maxAddressDepth)
}

func (s *Selector) isPointerClass(class target.ClassID) bool {
	return s.c.Machine.Classes[class].Bytes >= s.c.Machine.Pointer.Bytes()
}

// setIndex changes a to b with the index v, if a form takes that. Where one can extend v itself, it does.
func (s *Selector) setIndex(mode *target.AddressMode, a *address, b address, v dag.Value, scale uint8) bool {
	g := s.g
	b.Parts |= target.HasIndex
	b.Scale = scale
	if code := g.Code(v); code == op.Sext || code == op.Zext {
		narrow := b
		narrow.index = g.Arg(v, 0)
		if code == op.Sext {
			narrow.Parts |= target.SignedIndex
		}
		for i := range mode.Forms {
			narrow.IndexClass = mode.Forms[i].IndexClass
			if 8*s.c.Machine.Classes[narrow.IndexClass].Bytes == g.Type(narrow.index).Bits() && a.become(mode, narrow) {
				s.lookThrough(v)
				return true
			}
		}
	}
	b.index = v
	for i := range mode.Forms {
		b.IndexClass = mode.Forms[i].IndexClass
		if b.IndexClass != 0 && s.isPointerClass(b.IndexClass) && a.become(mode, b) {
			return true
		}
	}
	return false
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
	if !ok || amount > 7 || !s.setIndex(mode, a, *a, g.Arg(v, 0), 1<<amount) {
		return false
	}
	s.lookThrough(v)
	// Looking through an induction variable's step would keep its old value alive beside the new one.
	index := &g.Nodes[a.index]
	staysInBlock := index.Block == s.block && s.marks[a.index]&carried == 0
	if a.index == g.Arg(v, 0) && alias.IsSum(g, a.index) && (index.Uses == 1 || staysInBlock) {
		if n, ok := g.Sint(g.Arg(a.index, 1)); ok && a.addOffset(mode, n, int64(a.Scale)) {
			s.lookThrough(a.index)
			a.index = g.Arg(a.index, 0)
		}
	}
	return true
}

func (a *address) addOffset(mode *target.AddressMode, n, scale int64) bool {
	b := *a
	b.Displacement += n * scale
	return n == int64(int32(n)) && a.become(mode, b)
}
