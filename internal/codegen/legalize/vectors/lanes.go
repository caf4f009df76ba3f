package vectors

// Every operation that moves lanes is handled alike: list where each lane of the
// result comes from, then assemble each part from those sources.
// With registers of four lanes, and a held as a0 and a1,
//
//	shuffle v8i32 a, poison, <4 5 6 7 0 4 1 5>
//
// lists a1[0..3], then a0[0] a1[0] a0[1] a1[1]. The first part is a1 itself, and the
// second is one shuffle of a0 and a1.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// A lane is a scalar, or a lane of a legal vector. The zero lane is poison.
type lane struct {
	from  dag.Value
	index int32
}

// maxTrace bounds the search for a lane's origin, which keeps long chains linear.
const maxTrace = 8

// poisonLanes returns a list that lasts until the visit ends.
func (l *Legalizer) poisonLanes(count int) []lane {
	lanes := l.laneRoom.Take(count)
	clear(lanes)
	return lanes
}

func (l *Legalizer) scalarLane(v dag.Value) lane {
	if l.g.Code(v) == op.Poison {
		return lane{}
	}
	return lane{from: v}
}

func (l *Legalizer) isScalar(x lane) bool { return x.from != 0 && !l.g.Type(x.from).IsVector() }

// lanesOf lists the lanes of v, which is not masked unless it is constant.
func (l *Legalizer) lanesOf(v dag.Value) []lane { return l.someLanes(v, 0, l.g.Type(v).Lanes()) }

// someLanes lists count lanes of v from the first on, with poison for those past the end.
func (l *Legalizer) someLanes(v dag.Value, first, count int) []lane {
	g := l.g
	v = l.lowerNow(v)
	t := g.Type(v)
	lanes := l.poisonLanes(count)
	rest := lanes[:max(0, min(count, t.Lanes()-first))]
	if !l.isBundle(v) {
		l.listLanes(rest, v, first)
		return lanes
	}
	step := l.partType(t).Lanes()
	for at := first; len(rest) > 0; {
		n := min(step-at%step, len(rest))
		l.listLanes(rest[:n], g.Arg(v, at/step), at%step)
		rest, at = rest[n:], at+n
	}
	return lanes
}

// listLanes fills a list of poison with the lanes of a scalar or a vector, from the first on.
func (l *Legalizer) listLanes(lanes []lane, v dag.Value, first int) {
	g := l.g
	switch t := g.Type(v); {
	case !t.IsVector():
		for i := range lanes {
			lanes[i] = l.scalarLane(v)
		}
	case g.Code(v) == op.Poison:
	case g.IsConstant(v):
		for i := range lanes {
			lanes[i] = l.scalarLane(g.Const(t.Elem(), g.Lane(v, first+i)))
		}
	default:
		for i := range lanes {
			lanes[i] = lane{v, int32(first + i)}
		}
	}
}

// trace follows a lane back through the operations that only moved it.
func (l *Legalizer) trace(x lane) lane {
	g := l.g
	for range maxTrace {
		if x.from == 0 || l.isScalar(x) {
			break
		}
		v, i := x.from, int(x.index)
		if !l.legalTypes(v) {
			break
		}
		switch g.Code(v) {
		case op.Concat, op.Subvector, op.Widen: // the lane would come to lie in a vector of another type
			return x
		case op.Shuffle:
			if g.MaskIndex(v, i) < 0 {
				return x
			}
		}
		from, index := g.LaneSource(v, i)
		switch {
		case from == v:
			return x
		case index == dag.WholeScalar:
			return l.scalarLane(from)
		}
		x = lane{from, int32(index)}
	}
	return x
}

// scalar returns a lane as a value of type elem.
func (l *Legalizer) scalar(elem prim.Type, x lane) dag.Value {
	x = l.trace(x)
	switch {
	case x.from == 0:
		return l.g.Poison(elem)
	case l.isScalar(x):
		return x.from
	}
	return l.g.Op(op.Extract, elem, x.from, l.index(int(x.index)))
}

// scalarAt returns lane i of any vector.
func (l *Legalizer) scalarAt(v dag.Value, i int) dag.Value {
	t := l.g.Type(v)
	if l.isMasked(t) && !l.g.IsConstant(v) {
		return l.g.Op(op.Trunc, prim.I1, l.scalarAt(l.mask(v), i))
	}
	return l.scalar(t.Elem(), l.someLanes(v, i, 1)[0])
}

// fromScalars returns the vector of type t that begins with the scalars.
func (l *Legalizer) fromScalars(t prim.Type, scalars []dag.Value) dag.Value {
	held := t
	if l.isMasked(t) {
		held = maskType(t, l.widthFor(l.g.Cursor(), t))
	}
	lanes := make([]lane, t.Lanes())
	for i, s := range scalars {
		lanes[i] = l.scalarLane(l.g.Op(op.Sext, held.Elem(), s))
	}
	if held != t {
		return l.bundle(t, l.assemble(held, lanes))
	}
	return l.assemble(t, lanes)
}

// slice returns count lanes of v from the first on. Lanes past the end are fill,
// a scalar constant, or anything if fill is zero.
func (l *Legalizer) slice(v dag.Value, first, count int, fill dag.Value) dag.Value {
	g := l.g
	v = l.lowerNow(v)
	whole := g.Type(v)
	t := prim.Vector(whole, count)
	if fill == 0 || first+count <= whole.Lanes() {
		switch {
		case t == whole && first == 0:
			return v
		case g.IsUniform(v):
			return g.Const(t, g.Lane(v, 0))
		case l.isBundle(v) && l.partType(whole) == t && first%count == 0:
			return g.Arg(v, first/count)
		}
	}
	lanes := l.someLanes(v, first, count)
	for i := whole.Lanes() - first; i < count; i++ {
		lanes[i].from = fill
	}
	return l.assemble(t, lanes)
}

// join returns the vector of type t that begins with the pieces' lanes.
func (l *Legalizer) join(t prim.Type, pieces []dag.Value) dag.Value {
	if l.isMasked(t) {
		width := l.commonWidth(l.g.Cursor(), t, pieces)
		for i, piece := range pieces {
			pieces[i] = l.maskAt(piece, width)
		}
		return l.bundle(t, l.join(maskType(t, width), pieces))
	}
	lanes := l.poisonLanes(t.Lanes())[:0]
	for _, piece := range pieces {
		lanes = append(lanes, l.lanesOf(piece)...)
	}
	return l.assemble(t, lanes[:t.Lanes()])
}

// shuffle picks lanes of a and b, of any type that is not masked.
func (l *Legalizer) shuffle(a, b dag.Value, mask []int) dag.Value {
	return l.assemble(prim.Vector(l.g.Type(a), len(mask)), l.pickedLanes(a, b, mask))
}

func (l *Legalizer) pickedLanes(a, b dag.Value, mask []int) []lane {
	first, second := l.lanesOf(a), l.lanesOf(b)
	lanes := l.poisonLanes(len(mask))
	for i, index := range mask {
		switch {
		case index >= len(first):
			lanes[i] = second[index-len(first)]
		case index >= 0:
			lanes[i] = first[index]
		case index == dag.UndefLane:
			lanes[i].from = l.g.Undef(l.g.Type(a).Elem())
		}
	}
	return lanes
}

// assemble returns the value of type t that has the lanes.
func (l *Legalizer) assemble(t prim.Type, lanes []lane) dag.Value {
	return l.bundle(t, l.assembleParts(t, lanes)...)
}

func (l *Legalizer) assembleParts(t prim.Type, lanes []lane) []dag.Value {
	part := l.partType(t)
	step := part.Lanes()
	parts := l.valueRoom.Take((len(lanes) + step - 1) / step)[:0]
	for at := 0; at < len(lanes); at += step {
		parts = append(parts, l.assemblePart(part, lanes[at:min(at+step, len(lanes))]))
	}
	return parts
}

// assemblePart returns a scalar or a legal vector that begins with the lanes.
func (l *Legalizer) assemblePart(t prim.Type, wanted []lane) dag.Value {
	g := l.g
	if !t.IsVector() {
		return l.scalar(t, wanted[0])
	}
	lanes := l.poisonLanes(t.Lanes())
	copy(lanes, wanted)
	var only lane
	same := true
	undef := false
	vectors := false
	for i, x := range lanes {
		if x.from != 0 && g.Code(x.from) == op.Undef {
			lanes[i], undef = lane{}, true
		} else if x.from != 0 {
			same = same && (only.from == 0 || only == x)
			only = x
			vectors = vectors || !l.isScalar(x)
		}
	}
	var v dag.Value
	switch origin := l.trace(only); {
	case only.from == 0 && undef:
		return g.Undef(t)
	case only.from == 0:
		return g.Poison(t)
	case same && l.isScalar(origin) && (g.IsConstant(origin.from) || slices.ContainsFunc(lanes[1:], isSet)):
		v = g.Op(op.Splat, t, origin.from)
	case !vectors:
		v = l.buildNode(t, lanes)
	default:
		v = l.merge(t, lanes)
	}
	if undef { // whatever stands in those lanes now may be poison
		return l.freeze(v)
	}
	return v
}

func isSet(x lane) bool { return x.from != 0 }

func (l *Legalizer) buildNode(t prim.Type, lanes []lane) dag.Value {
	scalars := l.valueRoom.Take(len(lanes))
	for i, x := range lanes {
		scalars[i] = l.scalar(t.Elem(), x)
	}
	return l.g.Op(op.Build, t, scalars...)
}

// merge shuffles the lanes' sources together, two at a time.
func (l *Legalizer) merge(t prim.Type, lanes []lane) dag.Value {
	g, n := l.g, len(lanes)
	if v := l.asConcat(t, lanes); v != 0 {
		return v
	}
	scalars := l.poisonLanes(n)
	for i, x := range lanes {
		if x.from != 0 {
			lanes[i] = l.inType(t, x)
			if l.isScalar(lanes[i]) {
				scalars[i] = lanes[i]
			}
		}
	}
	if slices.ContainsFunc(scalars, isSet) {
		built := l.assemblePart(t, scalars)
		for i, x := range scalars {
			if x.from != 0 {
				lanes[i] = lane{built, int32(i)}
			}
		}
	}
	vectors := l.valueRoom.Take(n)[:0]
	for _, x := range lanes {
		if x.from != 0 && !slices.Contains(vectors, x.from) {
			vectors = append(vectors, x.from)
		}
	}
	mask := l.indexRoom.Take(n)
	for {
		a, b := vectors[0], g.Poison(t)
		if len(vectors) > 1 {
			b = vectors[1]
		}
		identity := true
		for i, x := range lanes {
			switch x.from {
			case a:
				mask[i] = int(x.index)
			case b:
				mask[i] = int(x.index) + n
			default:
				mask[i] = dag.PoisonLane
			}
			identity = identity && (mask[i] == i || mask[i] < 0)
		}
		merged := a
		if !identity {
			merged = g.Shuffle(a, b, mask)
		}
		if len(vectors) <= 2 {
			return merged
		}
		for i := range lanes {
			if mask[i] >= 0 {
				lanes[i] = lane{merged, int32(i)}
			}
		}
		vectors = vectors[2:]
		if !slices.Contains(vectors, merged) {
			vectors = append(vectors, merged)
		}
	}
}

// asConcat recognizes two whole vectors side by side.
func (l *Legalizer) asConcat(t prim.Type, lanes []lane) dag.Value {
	half, n := l.halfType(t), len(lanes)/2
	if half == prim.Void || !l.m.Selects(op.Concat, t, half) {
		return 0
	}
	for i, x := range lanes {
		from := lanes[i/n*n].from
		isInPlace := x.from == 0 || x == lane{from, int32(i % n)}
		if l.g.Type(from) != half || !isInPlace {
			return 0
		}
	}
	return l.g.Op(op.Concat, t, lanes[0].from, lanes[n].from)
}

// inType returns the same lane in a vector of type t, or as a scalar if there is no way.
func (l *Legalizer) inType(t prim.Type, x lane) lane {
	g := l.g
	n := int32(t.Lanes())
	switch from := g.Type(x.from); {
	case from == t || !from.IsVector():
		return x
	case from.Lanes()%t.Lanes() == 0 && l.m.Selects(op.Subvector, t, from):
		return lane{g.Op(op.Subvector, t, x.from, l.index(int(x.index/n*n))), x.index % n}
	case from.Lanes() < t.Lanes() && l.m.Selects(op.Widen, t, from):
		return lane{g.Op(op.Widen, t, x.from), x.index}
	}
	return l.scalarLane(l.scalar(t.Elem(), x))
}
