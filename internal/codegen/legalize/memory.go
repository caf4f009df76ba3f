package legalize

import (
	"math/bits"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target/plan"
)

// isPlainAccess reports whether a load or store can be one instruction, as far as its size and alignment go.
func (l *Legalizer) isPlainAccess(a dag.Access) bool {
	t := a.Type()
	width := t.Width()
	isPowerOfTwoBytes := width >= 8 && width&(width-1) == 0
	return t.IsVector() || (isPowerOfTwoBytes || t.IsFloat()) && l.isAlignedAccess(a)
}

func (l *Legalizer) isAlignedAccess(a dag.Access) bool {
	return l.m.Tuning.Misaligned || 8*a.Align() >= a.Type().Width()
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

// nextAccess is next for a load or a store, which may be misaligned or of an odd size.
func (l *Legalizer) nextAccess(v dag.Value) plan.Step {
	a := l.g.Access(v)
	if t := a.Type(); t.IsInt() && t.Width()%8 == 0 && !l.isPlainAccess(a) {
		return plan.Step{Way: plan.AccessHalves}
	}
	step := l.next(v)
	if step.Way == plan.None {
		l.refuse(v)
	}
	return step
}

// load returns what stands for a load that the machine cannot do as it is, or zero if a rule has replaced it.
func (l *Legalizer) load(v dag.Value) dag.Value {
	g := l.g
	t, e := g.Type(v), extensionOf(g.Code(v))
	a, address := g.Access(v), g.Arg(v, 0)
	width := a.Type().Width()
	if t.IsInt() && !l.isLegal(t) && width%8 == 0 {
		return l.loadParts(t, e, a, address)
	}
	switch step := l.nextAccess(v); step.Way {
	case plan.AsInteger:
		return g.Op(op.Bitcast, t, g.Load(a.WithType(t.AsInt()), address))
	case plan.AccessBytes:
		bytes := a.WithType(prim.Int(8 * a.Type().Bytes()))
		if width == 1 && e == op.ZeroBits && t.Width() >= 8 {
			return l.g.ExtendingLoad(t, e, bytes, address)
		}
		return g.Resize(g.Op(op.Trunc, a.Type(), g.Load(bytes, address)), t, e)
	case plan.AccessHalves:
		low := l.lowWidth(width)
		lowAccess, lowAddress := l.piece(a, address, 0, low)
		highAccess, highAddress := l.piece(a, address, low, width-low)
		lowBits := l.g.ExtendingLoad(t, op.ZeroBits, lowAccess, lowAddress)
		highBits := l.g.ExtendingLoad(t, e, highAccess, highAddress)
		return l.binary(op.Or, lowBits, l.shift(op.Shl, highBits, low))
	case plan.AccessAs:
		loaded := l.g.ExtendingLoad(step.Type, step.Extension, a, address)
		if step.Extension != e {
			loaded = l.extendInRegister(loaded, width, e)
		}
		return g.Resize(loaded, t, e)
	}
	return 0
}

// loadParts loads an integer of a type that is not legal.
func (l *Legalizer) loadParts(t prim.Type, e op.Extension, a dag.Access, address dag.Value) dag.Value {
	part, count := l.partsOfType(t)
	if count == 1 {
		return l.bundle(t, l.g.ExtendingLoad(part, e, a, address))
	}
	parts := l.scratchList(count)
	for i := range parts {
		switch left := a.Type().Width() - i*part.Width(); {
		case left > 0:
			a, address := l.piece(a, address, i*part.Width(), min(left, part.Width()))
			parts[i] = l.g.ExtendingLoad(part, e, a, address)
		case left > -part.Width():
			parts[i] = l.extensionWord(parts[i-1], e)
		default:
			parts[i] = parts[i-1]
		}
	}
	return l.bundle(t, parts...)
}

// store replaces a store that the machine cannot do as it is.
func (l *Legalizer) store(v dag.Value) {
	g := l.g
	x, a, address := g.Arg(v, 0), g.Access(v), g.Arg(v, 1)
	t, memory := g.Type(x), a.Type()
	width := memory.Width()
	if t.IsInt() && !l.isLegal(t) && width%8 == 0 {
		l.storeParts(x, a, address)
		g.Remove(v)
		return
	}
	switch step := l.nextAccess(v); step.Way {
	case plan.AsInteger:
		g.Store(a.WithType(t.AsInt()), l.bitsOf(x), address)
	case plan.AccessBytes:
		bytes := prim.Int(8 * memory.Bytes())
		g.Store(a.WithType(bytes), g.Op(op.Zext, l.container(bytes), g.Op(op.Trunc, memory, x)), address)
	case plan.AccessHalves:
		low := l.lowWidth(width)
		lowAccess, lowAddress := l.piece(a, address, 0, low)
		g.Store(lowAccess, x, lowAddress)
		highAccess, highAddress := l.piece(a, address, low, width-low)
		g.Store(highAccess, l.shift(op.Lshr, x, low), highAddress)
	case plan.AccessAs:
		g.Store(a, g.Resize(x, step.Type, op.AnyBits), address)
	case plan.Rules:
		return
	}
	g.Remove(v)
}

// storeParts stores an integer of a type that is not legal.
func (l *Legalizer) storeParts(x dag.Value, a dag.Access, address dag.Value) {
	width := a.Type().Width()
	for i, part := range l.parts(x) {
		partWidth := l.g.Type(part).Width()
		if from := i * partWidth; from < width {
			a, address := l.piece(a, address, from, min(width-from, partWidth))
			l.g.Store(a, part, address)
		}
	}
}
