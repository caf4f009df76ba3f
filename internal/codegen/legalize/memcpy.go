package legalize

import (
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/machine"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// chunksOf returns a type of each size that memory can be moved in, from the widest on.
func chunksOf(m *machine.Machine, word prim.Type) []prim.Type {
	var chunks []prim.Type
	for t := prim.I8; !t.Wider(word); t = t.Twice() {
		chunks = append(chunks, t)
	}
	for _, t := range m.LegalTypes {
		isVectorOfBytes := t.IsVector() && t.Width() >= 8 && bits.OnesCount(uint(t.Bits())) == 1
		if !isVectorOfBytes || !m.Selects(op.Load, t, prim.Void) || !m.Selects(op.Store, t, prim.Void) {
			continue
		}
		// Integers with the narrowest lanes are best, as a byte can be spread over them at once.
		last := &chunks[len(chunks)-1]
		hasBetterLanes := last.IsVector() && t.IsInt() && (last.IsFloat() || t.Width() < last.Width())
		switch {
		case t.Bits() > last.Bits():
			chunks = append(chunks, t)
		case t.Bits() == last.Bits() && hasBetterLanes:
			*last = t
		}
	}
	slices.Reverse(chunks)
	return chunks
}

// chunk is one load and store of a copy, or one store of a fill.
type chunk struct {
	typ    prim.Type
	offset int64
}

// lowerMemIntrinsic builds what takes the place of a memcpy, memmove or memset.
func (l *Legalizer) lowerMemIntrinsic(v dag.Value) {
	g := l.g
	code := g.Code(v)
	a := g.Access(v)
	to := g.Arg(v, 0)
	source := g.Arg(v, 1)
	size := g.Arg(v, 2)
	if bytes, ok := g.Uint(size); ok && int64(bytes) >= 0 {
		var room [32]chunk
		if plan, ok := l.planChunks(room[:0], v, int64(bytes), l.m.Tuning.MaxInlineStores); ok {
			l.moveChunks(code, a, to, source, plan)
			return
		}
		// A call would come between the arguments of another.
		if code == op.Memcpy && g.Code(to) == op.Outgoing {
			l.copyInLoop(v, int64(bytes))
			return
		}
	}
	name := l.m.LibCall(code, l.m.Pointer, prim.Void)
	if name == "" {
		l.refuse(v)
	}
	if code == op.Memset {
		source = g.Op(op.Zext, target.Int(l.m.Pointer), source)
	}
	l.library.Library(name, prim.Void, op.SignBits, to, source, g.Resize(size, l.m.Pointer, op.ZeroBits))
}

// canMove reports whether the memcpy, memmove or memset v may use a type.
func (l *Legalizer) canMove(v dag.Value, t prim.Type) bool {
	g := l.g
	if !l.m.Tuning.Misaligned && t.Bytes() > g.Access(v).Align() {
		return false
	}
	if !t.IsVector() {
		return true
	}
	if g.Function.NoImplicitFloat {
		return false
	}
	needsSplat := g.Code(v) == op.Memset && !g.IsConstant(g.Arg(v, 1))
	return !needsSplat || t.IsInt() && l.selects(op.Splat, t)
}

// planChunks covers that many bytes with at most limit chunks.
func (l *Legalizer) planChunks(plan []chunk, v dag.Value, bytes int64, limit int) (_ []chunk, ok bool) {
	overlap := l.m.Tuning.Misaligned && !l.g.Access(v).Is(dag.Volatile)
	var done int64
	for _, t := range l.chunks {
		if !l.canMove(v, t) {
			continue
		}
		size := int64(t.Bytes())
		if (bytes-done)/size > int64(limit-len(plan)) {
			return nil, false
		}
		for ; bytes-done >= size; done += size {
			plan = append(plan, chunk{t, done})
		}
		// One chunk that goes back over what is done beats several small ones.
		if overlap && done >= size && 2*(bytes-done) > size {
			plan = append(plan, chunk{t, bytes - size})
			done = bytes
		}
	}
	return plan, len(plan) <= limit
}

func (l *Legalizer) moveChunks(code op.Code, a dag.Access, to, source dag.Value, plan []chunk) {
	g := l.g
	values := l.scratchList(len(plan))
	store := func(i int) { g.Store(a.Part(plan[i].typ, plan[i].offset), values[i], g.Offset(to, plan[i].offset)) }
	for i, c := range plan {
		if code == op.Memset {
			values[i] = l.repeatByte(source, c.typ)
		} else {
			values[i] = g.Load(a.Part(c.typ, c.offset), g.Offset(source, c.offset))
		}
		if code != op.Memmove {
			store(i)
		}
	}
	if code == op.Memmove {
		for i := range plan {
			store(i)
		}
	}
}

// repeatByte returns a t that has the byte throughout.
func (l *Legalizer) repeatByte(b dag.Value, t prim.Type) dag.Value {
	const everyByte = 0x0101010101010101
	g := l.g
	switch n, constant := g.Uint(b); {
	case g.IsConstant(b) && !constant:
		return g.Undef(t)
	case constant && t.Width() <= 64:
		return g.Bits(t, n*everyByte)
	case t.IsVector():
		return g.Op(op.Splat, t, l.repeatByte(b, t.Elem()))
	case t == prim.I8:
		return b
	}
	ones := l.binaryInt(op.Udiv, g.Int(l.word, -1), 0xff)
	return g.Op(op.Trunc, t, l.binary(op.Mul, g.Op(op.Zext, l.word, b), ones))
}

// copyInLoop copies with the widest chunks, and what is left with smaller ones.
func (l *Legalizer) copyInLoop(v dag.Value, bytes int64) {
	g, pointer := l.g, l.m.Pointer
	a := g.Access(v)
	to := g.Arg(v, 0)
	from := g.Arg(v, 1)
	usable := func(t prim.Type) bool { return l.canMove(v, t) && int64(t.Bytes()) <= bytes }
	t := l.chunks[slices.IndexFunc(l.chunks, usable)]
	size := int64(t.Bytes())
	whole := bytes / size * size

	lp := l.beginLoop()
	offset := l.carried(g.Int(pointer, 0))
	access := a.Part(t, size)
	g.Store(access, g.Load(access, l.binary(op.Add, from, offset)), l.binary(op.Add, to, offset))
	next := g.Offset(offset, size)
	g.SetArg(offset, 1, next)
	l.endLoop(lp, l.compare(op.Eq, next, g.Int(pointer, whole)))

	rest, _ := l.planChunks(nil, v, bytes-whole, int(size))
	l.moveChunks(op.Memcpy, a.Part(prim.Void, whole), g.Offset(to, whole), g.Offset(from, whole), rest)
}
