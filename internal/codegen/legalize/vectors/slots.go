package vectors

import (
	"math/bits"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// A spill is a vector in a stack slot, where any lane can be reached.
type spill struct {
	value, address dag.Value
	access         dag.Access
	block          dag.BlockID
}

func ceilPow2(n int) int { return 1 << bits.Len(uint(n-1)) }

// newSlot returns room for t, with a power of two of lanes so that an index can be masked.
func (l *Legalizer) newSlot(t prim.Type) spill {
	size := ceilPow2(t.Lanes()) * t.Elem().Bytes()
	align := min(size&-size, max(l.m.Frame.Align, 1))
	return spill{address: l.g.NewSlot(module.Slot{Size: int64(size), Align: align}), access: dag.NewAccess(t, align)}
}

func (l *Legalizer) newSpill(v dag.Value) spill {
	s := l.newSlot(l.g.Type(v))
	s.value = v
	s.block = l.g.Nodes[l.g.Store(s.access, v, s.address)].Block
	return s
}

// spill returns a slot that holds v and must not be written. Extracts in a row share one.
func (l *Legalizer) spill(v dag.Value) spill {
	if l.spilled.value != v || l.spilled.block != l.g.Nodes[l.g.Cursor()].Block {
		l.spilled = l.newSpill(v)
	}
	return l.spilled
}

func (l *Legalizer) reloadLane(s spill, elem prim.Type, index int) dag.Value {
	offset := int64(index * elem.Bytes())
	return l.g.Load(s.access.Part(elem, offset), l.g.Offset(s.address, offset))
}

// variableLane lowers an extract or insert whose index is not constant.
func (l *Legalizer) variableLane(v dag.Value, x []dag.Value) dag.Value {
	g := l.g
	t := g.Type(x[0])
	index := x[len(x)-1]
	isInsert := g.Code(v) == op.Insert
	if l.legalTypes(v) && l.tryRules(v) {
		return g.Resolve(v)
	}
	if t.Lanes() == 1 {
		if isInsert {
			return l.fromScalars(t, x[1:2])
		}
		return l.scalarAt(x[0], 0)
	}
	if width := max(8, ceilPow2(t.Width())); width != t.Width() {
		wide := t.WithElem(prim.Int(width))
		vector := l.op(op.Sext, wide, x[0])
		if isInsert {
			return l.op(op.Trunc, t, l.op(op.Insert, wide, vector, g.Op(op.Sext, wide.Elem(), x[1]), index))
		}
		return g.Op(op.Trunc, t.Elem(), g.Op(op.Extract, wide.Elem(), vector, index))
	}
	// An index out of range gives poison, but must not reach outside the slot.
	pointer, size := g.Module.Pointer, t.Elem().Bytes()
	offset := l.withInt(op.And, g.Resize(l.freeze(index), pointer, op.ZeroBits), int64(ceilPow2(t.Lanes())-1))
	offset = l.withInt(op.Shl, offset, int64(bits.TrailingZeros(uint(size))))
	if !isInsert {
		s := l.spill(x[0])
		return g.Load(s.access.Part(t.Elem(), int64(size)), g.Op(op.Add, pointer, s.address, offset))
	}
	s := l.newSpill(x[0])
	g.Store(s.access.Part(t.Elem(), int64(size)), x[1], g.Op(op.Add, pointer, s.address, offset))
	return l.loadVector(s.access, s.address)
}
