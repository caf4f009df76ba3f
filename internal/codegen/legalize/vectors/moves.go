package vectors

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// move lowers an operation that only moves lanes.
func (l *Legalizer) move(v dag.Value) dag.Value {
	g := l.g
	code := g.Code(v)
	t := g.Type(v)
	x := l.operands(v)
	if code == op.Shuffle && !g.IsConstant(x[2]) { // from the meaning of an operation that the machine lacks
		g.Unsupported("a shuffle by variable indices on this processor")
	}
	vector := t
	if code == op.Extract {
		vector = g.Type(x[0])
	}
	index := 0
	if code == op.Extract || code == op.Insert || code == op.Subvector {
		last := x[len(x)-1]
		at, ok := g.Uint(last)
		switch {
		case !ok && !g.IsConstant(last):
			return l.variableLane(v, x)
		case !ok || at >= uint64(g.Type(x[0]).Lanes()):
			return g.Poison(t)
		}
		index = int(at)
	}
	switch {
	case code == op.Extract && l.isMasked(vector):
		return l.conditions(x[0])(index)
	case code == op.Extract && l.illegal(vector):
		return l.scalarAt(x[0], index)
	case l.isMasked(vector) || vector.Lanes() == 1 && code != op.Build && l.isMasked(g.Type(x[0])):
		return l.moveMask(v, x)
	case !l.legalTypes(v):
		return l.rearrange(v, x, index)
	}

	switch code {
	case op.Extract:
		if own := (lane{x[0], int32(index)}); l.round < moves && l.trace(own) != own {
			return l.scalar(t, own)
		}
		if l.maySplit(x[0]) {
			// By then its other users are known.
			if l.postpone(v, moves) {
				return v
			}
			if l.isOnlyTakenApart(x[0]) {
				return l.loadLane(x[0], index)
			}
		}
	case op.Insert:
		if l.round < moves && l.isOpenBuild(x[0]) {
			return l.assemble(t, l.movedLanes(v, x, index))
		}
	case op.Shuffle:
		if g.Type(x[0]) != t {
			return l.rearrange(v, x, index)
		}
		if l.round == moves {
			break
		}
		if s := l.splatValue(v); s != 0 {
			return g.Op(op.Splat, t, s)
		}
	case op.Concat, op.Widen, op.Subvector:
		switch {
		case g.Type(x[0]) == t && index == 0:
			return x[0]
		case l.selects(v) && index%t.Lanes() == 0:
			return v
		case l.tryRules(v):
			return g.Resolve(v)
		}
		return l.assemble(t, l.movedLanes(v, x, index))
	}
	switch {
	case l.selects(v) || l.postpone(v, moves):
		return v
	case l.tryRules(v):
		return g.Resolve(v)
	case isBool(vector):
		return l.moveBits(v, x, index)
	case code == op.Extract:
		return l.expandExtract(x[0], index)
	case code == op.Insert:
		return l.expandInsert(x[0], x[1], index)
	case code == op.Shuffle:
		return l.expandShuffle(v)
	case code == op.Splat:
		return l.expandSplat(t, x[0])
	}
	return l.expandBuild(t, x)
}

// rearrange assembles v from the lanes that it moves.
func (l *Legalizer) rearrange(v dag.Value, x []dag.Value, index int) dag.Value {
	t, lanes := l.g.Type(v), l.movedLanes(v, x, index)
	if l.g.Code(v) == op.Shuffle {
		if with := l.interleaved(t, lanes); with != 0 {
			return with
		}
	}
	return l.assemble(t, lanes)
}

// movedLanes lists the lanes of v's result.
func (l *Legalizer) movedLanes(v dag.Value, x []dag.Value, index int) []lane {
	g := l.g
	t := g.Type(v)
	lanes := l.poisonLanes(t.Lanes())
	switch g.Code(v) {
	case op.Build, op.Splat:
		for i := range lanes {
			lanes[i] = l.scalarLane(x[i%len(x)])
		}
	case op.Insert:
		lanes = l.insertedLanes(x[0], x[1], index)
	case op.Shuffle:
		lanes = l.pickedLanes(x[0], x[1], l.maskOf(v))
	case op.Concat:
		copy(lanes, append(l.lanesOf(x[0]), l.lanesOf(x[1])...))
	default:
		lanes = l.someLanes(x[0], index, len(lanes))
	}
	return lanes
}

// maskOf returns a shuffle's indices, in a list that lasts until the visit ends.
func (l *Legalizer) maskOf(shuffle dag.Value) []int {
	return l.g.Mask(shuffle, l.indexRoom.Take(l.g.Type(shuffle).Lanes())[:0])
}

// insertedLanes lists the lanes of v with one replaced. Only the part that holds it changes.
func (l *Legalizer) insertedLanes(v, scalar dag.Value, index int) []lane {
	g := l.g
	lanes := l.lanesOf(v)
	step := l.partType(g.Type(v)).Lanes()
	first := index / step * step
	part := lanes[first:min(first+step, len(lanes))]
	if from := part[0].from; g.Type(from).IsVector() && !l.isOpenBuild(from) {
		changed := g.Op(op.Insert, g.Type(from), from, scalar, l.index(index-first))
		for i := range part {
			part[i].from = changed
		}
		return lanes
	}
	for i := range part {
		part[i] = l.trace(part[i])
	}
	lanes[index] = l.scalarLane(scalar)
	return lanes
}

// isOpenBuild reports whether an insert into v is best made part of one build with it.
// Its other user may be a bundle.
func (l *Legalizer) isOpenBuild(v dag.Value) bool {
	return l.g.IsConstant(v) || l.g.Code(v) == op.Build && l.g.Nodes[v].Uses <= 2
}

// splatValue returns the scalar that a shuffle puts in every lane, or zero.
func (l *Legalizer) splatValue(shuffle dag.Value) dag.Value {
	last, only := -1, -1
	for i := range l.g.Type(shuffle).Lanes() {
		at := l.g.MaskIndex(shuffle, i)
		if at == dag.UndefLane || at >= 0 && only >= 0 && at != only {
			return 0
		}
		if at >= 0 {
			last, only = i, at
		}
	}
	if last >= 0 {
		if x := l.trace(lane{shuffle, int32(last)}); l.isScalar(x) {
			return x.from
		}
	}
	return 0
}

// pick returns a mask of n lanes that takes index into the one lane at, and keeps or drops the rest.
func pick(n, at, index int, keep bool) []int {
	mask := make([]int, n)
	for i := range mask {
		mask[i] = i
		if !keep {
			mask[i] = dag.PoisonLane
		}
	}
	mask[at] = index
	return mask
}

// inFirstLane puts a scalar in lane 0 if the machine can, and else returns zero.
func (l *Legalizer) inFirstLane(t prim.Type, s dag.Value) dag.Value {
	return l.tryOp(op.Insert, t, l.g.Poison(t), s, l.index(0))
}

// splitType returns the half of t if the machine can take t apart and put it together, or else void.
func (l *Legalizer) splitType(t prim.Type) prim.Type {
	if half := l.halfType(t); l.m.Selects(op.Subvector, half, t) && l.m.Selects(op.Concat, t, half) {
		return half
	}
	return prim.Void
}

func (l *Legalizer) halfOf(v dag.Value, which int) dag.Value {
	half := l.halfType(l.g.Type(v))
	switch code := l.g.Code(v); {
	case code == op.Concat && l.g.Type(l.g.Arg(v, 0)) == half:
		return l.g.Arg(v, which)
	case code == op.Widen && l.g.Type(l.g.Arg(v, 0)) == half && which == 0:
		return l.g.Arg(v, 0)
	}
	return l.g.Op(op.Subvector, half, v, l.index(which*half.Lanes()))
}

func (l *Legalizer) expandExtract(v dag.Value, index int) dag.Value {
	g := l.g
	t := g.Type(v)
	if half := l.splitType(t); half != prim.Void {
		return g.Op(op.Extract, t.Elem(), l.halfOf(v, index/half.Lanes()), l.index(index%half.Lanes()))
	}
	for width := 2 * t.Width(); t.IsInt() && width <= l.m.Pointer.Width(); width *= 2 {
		if wide := l.castType(t, prim.Int(width)); l.has(op.Extract, wide) {
			ratio := width / t.Width()
			word := g.Op(op.Extract, wide.Elem(), l.frozenCast(v, wide), l.index(index/ratio))
			return g.Op(op.Trunc, t.Elem(), l.withInt(op.Lshr, word, int64(l.significance(index%ratio, ratio)*t.Width())))
		}
	}
	if index != 0 && l.canShuffle(t) {
		moved := g.Shuffle(v, g.Poison(t), pick(t.Lanes(), 0, index, false))
		if s := l.tryOp(op.Extract, t.Elem(), moved, l.index(0)); s != 0 {
			return s
		}
	}
	return l.reloadLane(l.spill(v), t.Elem(), index)
}

// significance returns how many of n pieces of a number are less significant than piece i.
func (l *Legalizer) significance(i, n int) int {
	if l.m.BigEndian {
		return n - 1 - i
	}
	return i
}

func (l *Legalizer) expandInsert(v, s dag.Value, index int) dag.Value {
	g := l.g
	t := g.Type(v)
	if half := l.splitType(t); half != prim.Void {
		both := []dag.Value{l.halfOf(v, 0), l.halfOf(v, 1)}
		which := index / half.Lanes()
		both[which] = g.Op(op.Insert, half, both[which], s, l.index(index%half.Lanes()))
		return l.concat(t, both[0], both[1])
	}
	if wide := l.castType(t, t.Twice()); t.IsInt() && l.has(op.Insert, wide) && l.has(op.Extract, wide) {
		words, at := l.frozenCast(v, wide), l.index(index/2)
		shift := int64(l.significance(index%2, 2) * t.Width())
		ones := g.Op(op.Zext, wide.Elem(), g.Int(t.Elem(), -1))
		old := g.Op(op.Extract, wide.Elem(), words, at)
		kept := g.Op(op.And, wide.Elem(), old, l.withInt(op.Xor, l.withInt(op.Shl, ones, shift), -1))
		word := g.Op(op.Or, wide.Elem(), kept, l.withInt(op.Shl, g.Op(op.Zext, wide.Elem(), l.freeze(s)), shift))
		return l.cast(g.Op(op.Insert, wide, words, word, at), t)
	}
	if l.canShuffle(t) {
		if first := l.inFirstLane(t, s); first != 0 {
			return g.Shuffle(v, first, pick(t.Lanes(), index, t.Lanes(), true))
		}
	}
	room := l.newSpill(v)
	offset := int64(index * t.Elem().Bytes())
	g.Store(room.access.Part(t.Elem(), offset), s, g.Offset(room.address, offset))
	return g.Load(room.access, room.address)
}

func (l *Legalizer) concat(t prim.Type, low, high dag.Value) dag.Value {
	if l.g.Code(high) == op.Poison && l.m.Selects(op.Widen, t, l.g.Type(low)) {
		return l.g.Op(op.Widen, t, low)
	}
	return l.g.Op(op.Concat, t, low, high)
}

func (l *Legalizer) expandSplat(t prim.Type, s dag.Value) dag.Value {
	g := l.g
	if l.canShuffle(t) {
		if first := l.inFirstLane(t, s); first != 0 {
			return g.Shuffle(first, g.Poison(t), make([]int, t.Lanes()))
		}
	}
	if half := l.splitType(t); half != prim.Void {
		both := g.Op(op.Splat, half, s)
		return g.Op(op.Concat, t, both, both)
	}
	return l.buildWithoutShuffles(t, slices.Repeat([]dag.Value{s}, t.Lanes()))
}

func (l *Legalizer) expandBuild(t prim.Type, scalars []dag.Value) dag.Value {
	g := l.g
	lanes := make([]lane, len(scalars))
	variable := 0
	extracted := 0
	for i, s := range scalars {
		lanes[i] = l.scalarLane(s)
		if g.IsConstant(s) {
			continue
		}
		variable++
		if g.Code(s) == op.Extract && g.Type(g.Arg(s, 0)) == t {
			if at, ok := g.Uint(g.Arg(s, 1)); ok && at < uint64(len(lanes)) {
				lanes[i] = lane{g.Arg(s, 0), int32(at)}
				extracted++
			}
		}
	}
	switch half := l.splitType(t); {
	case extracted > 0 && l.canShuffle(t):
		return l.assemblePart(t, lanes)
	case !slices.ContainsFunc(scalars, func(s dag.Value) bool { return s != scalars[0] }):
		return l.expandSplat(t, scalars[0])
	case half != prim.Void && !l.has(op.Insert, t):
		n := half.Lanes()
		return l.concat(t, l.assemblePart(half, l.asScalars(scalars[:n])), l.assemblePart(half, l.asScalars(scalars[n:])))
	case l.has(op.Insert, t) || variable == 1:
		return l.insertEach(t, scalars)
	}
	if wide := l.castType(t, t.Twice()); t.IsInt() && l.has(op.Insert, wide) {
		for i, s := range scalars {
			scalars[i] = l.freeze(s)
		}
		return l.cast(g.Op(op.Build, wide, l.regroup(scalars, wide.Width(), wide.Lanes())...), t)
	}
	if n := len(scalars); n&(n-1) == 0 && l.canShuffle(t) {
		if v := l.interleaveScalars(t, scalars); v != 0 {
			return v
		}
	}
	return l.buildWithoutShuffles(t, scalars)
}

func (l *Legalizer) asScalars(scalars []dag.Value) []lane {
	lanes := make([]lane, len(scalars))
	for i, s := range scalars {
		lanes[i] = l.scalarLane(s)
	}
	return lanes
}

// insertEach inserts the scalars that are not constants into a vector of the others.
func (l *Legalizer) insertEach(t prim.Type, scalars []dag.Value) dag.Value {
	g := l.g
	constants := slices.Clone(scalars)
	for i, s := range scalars {
		if !g.IsConstant(s) {
			constants[i] = g.Poison(t.Elem())
		}
	}
	v := l.assemblePart(t, l.asScalars(constants))
	for i, s := range scalars {
		if !g.IsConstant(s) {
			v = g.Op(op.Insert, t, v, s, l.index(i))
		}
	}
	return v
}

// interleaveScalars builds the scalars into the first lanes by halves, or returns zero.
func (l *Legalizer) interleaveScalars(t prim.Type, scalars []dag.Value) dag.Value {
	g, n := l.g, len(scalars)/2
	if !slices.ContainsFunc(scalars, func(s dag.Value) bool { return !g.IsConstant(s) }) {
		return l.assemblePart(t, l.asScalars(scalars))
	}
	if n == 0 {
		return l.inFirstLane(t, scalars[0])
	}
	low := l.interleaveScalars(t, scalars[:n])
	high := l.interleaveScalars(t, scalars[n:])
	if low == 0 || high == 0 {
		return 0
	}
	mask := pick(t.Lanes(), 0, 0, false)
	for i := range n {
		mask[i], mask[n+i] = i, t.Lanes()+i
	}
	return g.Shuffle(low, high, mask)
}

// buildWithoutShuffles builds a vector without shuffles.
func (l *Legalizer) buildWithoutShuffles(t prim.Type, scalars []dag.Value) dag.Value {
	g := l.g
	switch {
	case l.has(op.Build, t):
		return g.Op(op.Build, t, scalars...)
	case l.has(op.Insert, t):
		return l.insertEach(t, scalars)
	}
	room := l.newSlot(t)
	for i, s := range scalars {
		offset := int64(i * t.Elem().Bytes())
		if g.Code(s) != op.Poison {
			g.Store(room.access.Part(t.Elem(), offset), s, g.Offset(room.address, offset))
		}
	}
	return g.Load(room.access, room.address)
}

// moveBits moves lanes of a legal vector of i1, as wider lanes or as the bits of an integer.
func (l *Legalizer) moveBits(v dag.Value, x []dag.Value, index int) dag.Value {
	g := l.g
	code, t := g.Code(v), g.Type(v)
	if code == op.Extract {
		n := g.Type(x[0]).Lanes()
		word := l.op(op.Bitcast, prim.Int(n), l.freeze(x[0]))
		return g.Op(op.Trunc, t, l.withInt(op.Lshr, word, int64(l.significance(index, n))))
	}
	word := prim.Int(t.Lanes())
	if code == op.Splat {
		return g.Op(op.Bitcast, t, g.Op(op.Sext, word, x[0]))
	}
	if code == op.Insert {
		shift := int64(l.significance(index, t.Lanes()))
		old := g.Op(op.Bitcast, word, l.freeze(x[0]))
		kept := g.Op(op.And, word, old, l.withInt(op.Xor, l.withInt(op.Shl, g.Int(word, 1), shift), -1))
		inserted := l.withInt(op.Shl, g.Op(op.Zext, word, l.freeze(x[1])), shift)
		return g.Op(op.Bitcast, t, g.Op(op.Or, word, kept, inserted))
	}
	if code == op.Shuffle {
		for _, wide := range l.m.LegalTypes {
			if wide.IsInt() && wide.Wider(t) && l.m.Selects(op.Sext, wide, t) {
				moved := g.Shuffle(g.Op(op.Sext, wide, x[0]), g.Op(op.Sext, wide, x[1]), g.Mask(v, nil))
				return g.Op(op.Slt, t, moved, g.Int(wide, 0))
			}
		}
	}
	var scalars []dag.Value
	for _, x := range l.movedLanes(v, x, index) {
		scalars = append(scalars, l.freeze(l.scalar(prim.I1, x)))
	}
	return g.Op(op.Bitcast, t, l.regroup(scalars, t.Lanes(), 1)[0])
}
