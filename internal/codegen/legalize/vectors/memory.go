package vectors

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// A span is a run of lanes that one access moves, as a value of type as.
type span struct {
	first, lanes int
	offset       int64
	as           prim.Type
}

func (l *Legalizer) aligned(a dag.Access) bool {
	size := a.Type().Bytes()
	return l.m.Tuning.Misaligned || a.Align() >= min(size&-size, max(l.m.Frame.Align, 1))
}

// spans divides an access into ones that the machine has. Together they touch exactly its bytes.
func (l *Legalizer) spans(code op.Code, a dag.Access) []span {
	t := a.Type()
	if t.Width()%8 != 0 {
		return l.packedSpans(t)
	}
	var spans []span
	part, size := l.partType(t), t.Width()/8
	for at := 0; at < t.Lanes(); {
		s := span{first: at, lanes: 1, offset: int64(at * size), as: t.Elem()}
		for n := part.Lanes(); n > 1; n = ceilPow2(n) / 2 {
			if n > t.Lanes()-at || at%part.Lanes()%n != 0 || !l.aligned(a.Part(prim.Vector(t, n), s.offset)) {
				continue
			}
			if as := l.accessType(code, part, n); as != prim.Void {
				s.lanes, s.as = n, as
				break
			}
		}
		spans = append(spans, s)
		at += s.lanes
	}
	return spans
}

// accessType returns the type in which the machine loads or stores n lanes of part, or void.
func (l *Legalizer) accessType(code op.Code, part prim.Type, n int) prim.Type {
	t := prim.Vector(part, n)
	if l.m.IsLegal(t) {
		if l.has(code, t) {
			return t
		}
		if other := l.otherCastType(code, t); other != prim.Void {
			return other
		}
	}
	if word := prim.Int(t.Bits()); t != part && l.m.IsLegal(word) && l.castType(part, word) != prim.Void {
		return word
	}
	return prim.Void
}

// packedSpans divides lanes that are not whole bytes. The vector lies in memory as one
// integer would, so the lanes that do not fill a span are at its most significant end.
func (l *Legalizer) packedSpans(t prim.Type) []span {
	var spans []span
	step := max(8, l.m.Pointer.Width()/t.Width()/8*8)
	offset := int64(0)
	for at := 0; at < t.Lanes(); {
		n := min(step, t.Lanes()-at)
		if at == 0 && l.m.BigEndian && t.Lanes()%step != 0 {
			n = t.Lanes() % step
		}
		as := prim.Int(n * t.Width())
		spans = append(spans, span{at, n, offset, as})
		at, offset = at+n, offset+int64(as.Bytes())
	}
	return spans
}

func (l *Legalizer) load(v dag.Value) dag.Value {
	g := l.g
	code := g.Code(v)
	t := g.Type(v)
	a := g.Access(v)
	address := g.Arg(v, 0)
	if l.legalTypes(v) && l.aligned(a) {
		if l.selects(v) {
			return v
		}
		if l.tryRules(v) {
			return g.Resolve(v)
		}
	}
	if code == op.Load {
		return l.loadVector(a, address)
	}
	extension := op.Zext
	if code == op.Sextload {
		extension = op.Sext
	} else {
		code = op.Zextload
	}
	part := l.partType(t)
	memory := part.WithElem(a.Type())
	dividesEvenly := part.IsVector() && t.Lanes()%part.Lanes() == 0 && memory.Width()%8 == 0
	if dividesEvenly && l.m.Selects(code, part, memory) && l.aligned(a.WithType(memory)) {
		var parts []dag.Value
		for offset := int64(0); offset < int64(a.Type().Bytes()); offset += int64(memory.Bytes()) {
			parts = append(parts, g.Make(code, part, 0, uint64(a.Part(memory, offset)), g.Offset(address, offset)))
		}
		return l.bundle(t, parts...)
	}
	return l.op(extension, t, l.loadVector(a, address))
}

func (l *Legalizer) loadVector(a dag.Access, address dag.Value) dag.Value {
	g := l.g
	t := a.Type()
	var pieces []dag.Value
	done := 0
	for _, s := range l.withOverlap(a, l.spans(op.Load, a)) {
		piece := g.Load(a.Part(s.as, s.offset), g.Offset(address, s.offset))
		if s.as != t.Elem() {
			piece = l.op(op.Bitcast, prim.Vector(t, s.lanes), piece)
		}
		if again := done - s.first; again > 0 {
			piece = l.slice(piece, again, s.lanes-again, 0)
		}
		pieces = append(pieces, piece)
		done = s.first + s.lanes
	}
	return l.join(t, pieces)
}

// withOverlap replaces three or more short spans at the end of a load by one like that before them, which reads some lanes again.
func (l *Legalizer) withOverlap(a dag.Access, spans []span) []span {
	t := a.Type()
	if len(spans) < 4 || a.Is(dag.Volatile) || !l.m.Tuning.Misaligned {
		return spans
	}
	last := len(spans) - 1
	for last > 0 && !spans[last].as.IsVector() {
		last--
	}
	tail := spans[last]
	left := t.Lanes() - tail.first - tail.lanes
	if !tail.as.IsVector() || left >= tail.lanes || len(spans)-1-last < 3 {
		return spans
	}
	tail.first += left
	tail.offset += int64(left * t.Elem().Bytes())
	return append(spans[:last+1], tail)
}

// maxSplitUses bounds the users of a load that are looked at for each of them.
const maxSplitUses = 16

// maySplit reports whether v is a load whose lanes would be loaded sooner than taken out. In a wave, each is a register already.
func (l *Legalizer) maySplit(v dag.Value) bool {
	g := l.g
	if g.Code(v) != op.Load || !l.c.Optimize || l.m.Wave.Lanes != 0 {
		return false
	}
	return g.Type(v).Width()%8 == 0 && !g.Access(v).Is(dag.Volatile)
}

func (l *Legalizer) isOnlyTakenApart(load dag.Value) bool {
	g := l.g
	if g.Nodes[load].Uses > maxSplitUses {
		return false
	}
	for user := range g.Users(load) {
		if g.Code(user) != op.Extract || !g.IsConstant(g.Arg(user, 1)) {
			return false
		}
	}
	return true
}

// loadLane reads one lane of a load, where that is.
func (l *Legalizer) loadLane(load dag.Value, index int) dag.Value {
	g := l.g
	cursor := g.Cursor()
	g.Before(load)
	lane := l.reloadLane(spill{address: g.Arg(load, 0), access: g.Access(load)}, g.Type(load).Elem(), index)
	g.Before(cursor)
	return lane
}

func (l *Legalizer) store(v dag.Value) dag.Value {
	g := l.g
	a := g.Access(v)
	value := l.lowerNow(g.Arg(v, 0))
	address := g.Arg(v, 1)
	if l.legalTypes(v) && l.aligned(a) && (l.selects(v) || l.tryRules(v)) {
		return v
	}
	t := a.Type()
	value = l.op(op.Trunc, t, value)
	for _, s := range l.spans(op.Store, a) {
		g.Store(a.Part(s.as, s.offset), l.spanOf(value, s), g.Offset(address, s.offset))
	}
	return 0
}

// spanOf returns a span's lanes as the value that is stored.
func (l *Legalizer) spanOf(v dag.Value, s span) dag.Value {
	t := l.g.Type(v)
	part := l.partType(t)
	switch {
	case s.as == t.Elem():
		return l.scalarAt(v, s.first)
	case t.Width()%8 != 0:
		if s.lanes < t.Lanes() {
			v = l.op(op.Subvector, prim.Vector(t, s.lanes), v, l.index(s.first))
		}
		return l.op(op.Bitcast, s.as, l.freeze(v))
	case s.as.IsVector():
		return l.frozenCast(l.slice(v, s.first, s.lanes, 0), s.as)
	}
	n := part.Lanes()
	words := l.frozenCast(l.slice(v, s.first/n*n, n, 0), l.castType(part, s.as))
	return l.scalarAt(words, s.first%n/s.lanes)
}
