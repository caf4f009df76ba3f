package legalize

import (
	"math/bits"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// isPlainAccess reports whether a load or store can be one instruction, as far as its size and alignment go.
func (l *Legalizer) isPlainAccess(a dag.Access) bool {
	t := a.Type()
	width := t.Width()
	isPowerOfTwoBytes := width >= 8 && width&(width-1) == 0
	isAligned := l.m.Tuning.Misaligned || 8*a.Align() >= width
	return t.IsVector() || isPowerOfTwoBytes && isAligned
}

// piece returns the access to, and the address of, some bits of the integer that an access touches.
func (l *Legalizer) piece(a dag.Access, address dag.Value, from, width int) (dag.Access, dag.Value) {
	if l.m.BigEndian {
		from = a.Type().Width() - from - width
	}
	return a.Part(prim.Int(width), int64(from/8)), l.g.Offset(address, int64(from/8))
}

// lowWidth returns how many of the low bits to access apart from the rest. The piece that
// comes first in memory has a power of two, so that the other is as aligned as can be.
func (l *Legalizer) lowWidth(width int) int {
	first := 1 << (bits.Len(uint(width-1)) - 1)
	if l.m.BigEndian {
		return width - first
	}
	return first
}

// load returns what stands for a load that the machine cannot do as it is, or zero.
func (l *Legalizer) load(v dag.Value, action *target.Action) dag.Value {
	g := l.g
	t := g.Type(v)
	e := extensionOf(g.Code(v))
	a := g.Access(v)
	address := g.Arg(v, 0)
	width := a.Type().Width()
	switch part, count := l.partsOfType(t); {
	case t.IsVector():
		return 0
	case t.IsFloat():
		return g.Op(op.Bitcast, t, g.Load(a.WithType(t.AsInt()), address))
	case width%8 != 0:
		bytes := a.WithType(prim.Int(8 * a.Type().Bytes()))
		if width == 1 && e == op.ZeroBits && t.Width() >= 8 {
			return g.ExtendingLoad(t, e, bytes, address)
		}
		return g.Resize(g.Op(op.Trunc, a.Type(), g.Load(bytes, address)), t, e)
	case count > 1:
		parts := l.scratchList(count)
		for i := range parts {
			if left := width - i*part.Width(); left > 0 {
				a, address := l.piece(a, address, i*part.Width(), min(left, part.Width()))
				parts[i] = g.ExtendingLoad(part, e, a, address)
			} else if left > -part.Width() {
				parts[i] = l.extensionWord(parts[i-1], e)
			} else {
				parts[i] = parts[i-1]
			}
		}
		return l.bundle(t, parts...)
	case part != t:
		return l.bundle(t, g.ExtendingLoad(part, e, a, address))
	case !l.isPlainAccess(a):
		low := l.lowWidth(width)
		lowAccess, lowAddress := l.piece(a, address, 0, low)
		highAccess, highAddress := l.piece(a, address, low, width-low)
		lowBits := g.ExtendingLoad(t, op.ZeroBits, lowAccess, lowAddress)
		highBits := g.ExtendingLoad(t, e, highAccess, highAddress)
		return l.binary(op.Or, lowBits, l.shift(op.Shl, highBits, low))
	case action.How == target.Through || action.How == target.Promote:
		return g.Resize(g.ExtendingLoad(action.Type, e, a, address), t, e)
	}
	return l.loadInSteps(t, e, a, address)
}

// loadInSteps uses the nearest load of the same bytes that the machine has.
func (l *Legalizer) loadInSteps(t prim.Type, e op.Extension, a dag.Access, address dag.Value) dag.Value {
	g := l.g
	memory := a.Type()
	has := func(result prim.Type, e op.Extension) bool {
		if result == memory {
			return l.selects(op.Load, memory)
		}
		return result.Wider(memory) && l.m.Selects(dag.LoadCode(e), result, memory)
	}
	for _, anyExtension := range [...]bool{e == op.AnyBits, true} {
		// The type that is wanted comes first, then the others.
		for i := -1; i < len(l.ints); i++ {
			result := t
			if i >= 0 {
				result = l.ints[i]
			}
			for _, other := range [...]op.Extension{e, op.ZeroBits, op.SignBits, op.AnyBits} {
				if (other == e || anyExtension) && has(result, other) {
					loaded := g.ExtendingLoad(result, other, a, address)
					if other != e {
						loaded = l.extendInRegister(loaded, memory.Width(), e)
					}
					return g.Resize(loaded, t, e)
				}
			}
		}
	}
	return 0
}

// store builds what takes the place of a store that the machine cannot do as it is.
func (l *Legalizer) store(v dag.Value, action *target.Action) {
	g := l.g
	x := g.Arg(v, 0)
	address := g.Arg(v, 1)
	a := g.Access(v)
	t, memory := g.Type(x), a.Type()
	width := memory.Width()
	switch {
	case t.IsVector():
		l.refuse(v)
	case t.IsFloat():
		g.Store(a.WithType(t.AsInt()), l.bitsOf(x), address)
	case width%8 != 0:
		bytes := prim.Int(8 * memory.Bytes())
		g.Store(a.WithType(bytes), g.Op(op.Zext, l.container(bytes), g.Op(op.Trunc, memory, x)), address)
	case !l.isLegal(t):
		for i, part := range l.parts(x) {
			if from := i * g.Type(part).Width(); from < width {
				a, address := l.piece(a, address, from, min(width-from, g.Type(part).Width()))
				g.Store(a, part, address)
			}
		}
	case !l.isPlainAccess(a):
		low := l.lowWidth(width)
		lowAccess, lowAddress := l.piece(a, address, 0, low)
		g.Store(lowAccess, x, lowAddress)
		highAccess, highAddress := l.piece(a, address, low, width-low)
		g.Store(highAccess, l.shift(op.Lshr, x, low), highAddress)
	case action.How == target.Through || action.How == target.Promote:
		g.Store(a, g.Resize(x, action.Type, op.AnyBits), address)
	default:
		for _, u := range l.ints {
			storesWhole := u == memory && l.selects(op.Store, u)
			storesLowBits := u.Wider(memory) && l.m.Selects(op.Truncstore, u, memory)
			if storesWhole || storesLowBits {
				g.Store(a, g.Resize(x, u, op.AnyBits), address)
				return
			}
		}
		l.refuse(v)
	}
}
