package vectors

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// plannerFor returns the planner for a legal type, or nil if the target has no shuffles for it.
func (l *Legalizer) plannerFor(t prim.Type) *planner {
	p, ok := l.planners[t]
	if ok {
		return p
	}
	if t.Width()%8 == 0 {
		p = l.sharedPlanner(t)
	}
	l.planners[t] = p
	return p
}

func (l *Legalizer) sharedPlanner(t prim.Type) *planner {
	var views []prim.Type
	for _, view := range l.m.LegalTypes {
		if view.Bits() == t.Bits() && l.castType(t, view) == view {
			views = append(views, view)
		}
	}
	for _, p := range l.planners {
		if p != nil && p.kind == t.Kind() && slices.Equal(p.views, views) {
			return p
		}
	}
	var own, others []*target.Shuffle
	for i := range l.m.Shuffles {
		switch form := &l.m.Shuffles[i]; {
		case form.Type.Bits() != t.Bits() || !slices.Contains(views, form.Type) || !form.When.Holds(l.m.Enabled):
		case form.Type.Kind() == t.Kind():
			own = append(own, form)
		default:
			others = append(others, form)
		}
	}
	// Among plans of one cost the first wins, and a value is best kept among its own kind.
	forms := own
	for _, form := range others {
		isSame := func(other *target.Shuffle) bool {
			return other.Type.Width() == form.Type.Width() && sameMasks(form, other)
		}
		if !slices.ContainsFunc(own, isSame) {
			forms = append(forms, form)
		}
	}
	if forms == nil {
		return nil
	}
	return &planner{reach: reach{bytes: t.Bytes()}, kind: t.Kind(), views: views, forms: forms, cache: map[layout]*plan{}}
}

func sameMasks(a, b *target.Shuffle) bool {
	sameShape := a.Kind == b.Kind && a.Vectors == b.Vectors && a.Cost == b.Cost && a.Zeroes == b.Zeroes
	sameFields := a.Bits == b.Bits && a.Stride == b.Stride && a.Group == b.Group
	return sameShape && sameFields && slices.Equal(a.Lanes, b.Lanes) && slices.Equal(a.Shifts, b.Shifts)
}

// canShuffle reports whether shuffles of t are better than moving single lanes.
func (l *Legalizer) canShuffle(t prim.Type) bool {
	return t.IsVector() && (l.m.Selects(op.Shuffle, t, t) || l.plannerFor(t) != nil)
}

func (l *Legalizer) expandShuffle(v dag.Value) dag.Value {
	g := l.g
	t := g.Type(v)
	from := [2]dag.Value{g.Arg(v, 0), g.Arg(v, 1)}
	mask := l.maskOf(v)
	p := l.plannerFor(t)
	n := t.Lanes()
	size := t.Width() / 8
	if p == nil {
		return l.shuffleByLane(from, mask)
	}
	var want layout
	undef := false
	hasConstant := g.IsConstant(from[0]) || g.IsConstant(from[1])
	for i, at := range mask {
		if at >= n && from[0] == from[1] {
			at -= n
		}
		zero := false
		if hasConstant && at >= 0 && g.IsConstant(from[at/n]) {
			switch constant := g.Lane(from[at/n], at%n); constant.State {
			case prim.Defined:
				zero = t.Width() <= 64 && constant.Bits() == 0
			case prim.Undef:
				at = dag.UndefLane
			default:
				at = dag.PoisonLane
			}
		}
		mask[i] = at
		undef = undef || at == dag.UndefLane
		switch {
		case zero:
			want.fill(i*size, size, zeroByte, 0)
		case at >= 0:
			want.fill(i*size, size, at*size, 1)
		}
	}
	result := l.shuffleBytes(p, from, mask, &want)
	if undef { // whatever stands in those lanes now may be poison
		return l.freeze(result)
	}
	return result
}

func (l *Legalizer) shuffleBytes(p *planner, from [2]dag.Value, mask []int, want *layout) dag.Value {
	t := l.g.Type(from[0])
	half := l.splitType(t)
	isPicked := func(at int) bool { return at >= 0 }
	onlyLowHalf := half != prim.Void && !slices.ContainsFunc(mask[half.Lanes():], isPicked)
	if onlyLowHalf && p.search(want, 1, tooCostly) == nil {
		return l.shuffleHalves(from, mask)
	}
	if l.onlyChooses(t, mask, want) && p.search(want, 1, tooCostly) == nil {
		return l.cast(l.blendBytes(t, want, from[0], from[1]), t)
	}
	found := p.find(want)
	if isBetterAsWords(found, mask) {
		if v := l.shuffleAsWords(p, from, mask); v != 0 {
			return v
		}
	}
	if found != nil {
		return l.cast(l.buildPlan(found, from), t)
	}
	if v := l.shuffleByPairs(p, from, want); v != 0 {
		return l.cast(v, t)
	}
	if half == prim.Void || p.hasTable(t.Width()) {
		if v := l.shuffleInPieces(p, from, want); v != 0 {
			return l.cast(v, t)
		}
	}
	if half != prim.Void {
		return l.shuffleHalves(from, mask)
	}
	return l.shuffleByLane(from, mask)
}

// onlyChooses reports whether a shuffle leaves all lanes in their places, and the machine can blend bytes.
func (l *Legalizer) onlyChooses(t prim.Type, mask []int, want *layout) bool {
	for i, at := range mask {
		if at >= 0 && at != i && at != i+len(mask) {
			return false
		}
	}
	return !want.hasZeros(t.Bytes()) && l.has(op.Blend, l.castType(t, prim.I8))
}

// blendBytes takes each byte from the vector, of t's size, that a choice has it from.
func (l *Legalizer) blendBytes(t prim.Type, choice *layout, a, b dag.Value) dag.Value {
	second := l.bytesWhere(t, choice, func(w int) bool { return w >= t.Bytes() })
	bytes := l.g.Type(second)
	return l.g.Op(op.Blend, bytes, second, l.cast(b, bytes), l.cast(a, bytes))
}

// buildPlan builds a plan. The result has any type of the sources' size.
func (l *Legalizer) buildPlan(p *plan, from [2]dag.Value) dag.Value {
	g := l.g
	t := g.Type(from[0])
	switch p {
	case sources[0], unneeded:
		return from[0]
	case sources[1]:
		return from[1]
	case allZeros:
		return g.Int(t, 0)
	}
	inputs := p.inputs
	if inputs[0] == unneeded {
		inputs[0] = inputs[1]
	}
	a := l.buildPlan(inputs[0], from)
	if p.form == nil {
		bytes := l.bytesWhere(t, &p.picks, func(w int) bool { return w != zeroByte })
		return g.Op(op.And, g.Type(bytes), l.freeze(l.cast(a, g.Type(bytes))), bytes)
	}
	own := p.form.Type
	args := []dag.Value{l.frozenCast(a, own)}
	if p.form.Vectors == 2 {
		args = append(args, args[0])
		if inputs[1] != unneeded && inputs[1] != inputs[0] {
			args[1] = l.frozenCast(l.buildPlan(inputs[1], from), own)
		}
	}
	switch p.form.Kind {
	case target.FixedShuffle:
	case target.TableShuffle:
		table := make([]prim.Scalar, own.Lanes())
		for i := range table {
			pick := p.picks.at(i)
			index := int64(pick) % int64(p.form.Group)
			if pick < 0 {
				index = -1
			}
			table[i] = prim.Number(own.AsInt(), index)
		}
		args = append(args, g.ConstLanes(own.AsInt(), table))
	default:
		args = append(args, g.Int(prim.I8, int64(p.immediate)))
	}
	return g.Op(p.form.Op, own, args...)
}

// bytesWhere returns a constant of t's size whose bytes are all ones where the layout meets the test.
func (l *Legalizer) bytesWhere(t prim.Type, w *layout, test func(int) bool) dag.Value {
	bytes := make([]prim.Scalar, t.Bytes())
	for i := range bytes {
		bytes[i] = prim.FromBits(prim.I8, 0)
		if test(w.at(i)) {
			bytes[i] = prim.Number(prim.I8, -1)
		}
	}
	return l.g.ConstLanes(prim.Vector(prim.I8, len(bytes)), bytes)
}

// shuffleInPieces brings each source's bytes into place alone, and blends the results. Failing that,
// it also treats apart the bytes that change halves. It returns zero if some piece has no plan.
func (l *Legalizer) shuffleInPieces(p *planner, from [2]dag.Value, want *layout) dag.Value {
	bySource := func(_ int, w int) bool { return w >= p.bytes }
	byHalf := func(i int, w int) bool { return w >= 0 && w%p.bytes/(p.bytes/2) != i/(p.bytes/2) }
	var divide func(want *layout, tests ...func(int, int) bool) dag.Value
	divide = func(want *layout, tests ...func(int, int) bool) dag.Value {
		if found := p.find(want); found != nil {
			return l.buildPlan(found, from)
		}
		if len(tests) == 0 {
			return 0
		}
		var pieces, zeroed [2]layout
		var choice layout
		for i := range p.bytes {
			w, side := want.at(i), 0
			if w != anyByte {
				if tests[0](i, w) {
					side = 1
				}
				pieces[side].set(i, w)
				choice.set(i, side*p.bytes+i)
				zeroed[side].set(i, w)
				zeroed[1-side].set(i, zeroByte)
			}
		}
		if pieces[0] == (layout{}) || pieces[1] == (layout{}) {
			return divide(want, tests[1:]...)
		}
		t := l.g.Type(from[0])
		blend := p.search(&choice, 1, tooCostly)
		// Without a blend, pieces that are zero elsewhere can be joined by an or.
		left := p.search(&zeroed[0], 1, tooCostly)
		right := p.search(&zeroed[1], 1, tooCostly)
		if blend == nil && left != nil && right != nil && choice != *want {
			ints := t.AsInt()
			return l.g.Op(op.Or, ints, l.frozenCast(l.buildPlan(left, from), ints), l.frozenCast(l.buildPlan(right, from), ints))
		}
		a := divide(&pieces[0], tests[1:]...)
		b := divide(&pieces[1], tests[1:]...)
		switch {
		case a == 0 || b == 0:
			return 0
		case blend != nil:
			return l.buildPlan(blend, [2]dag.Value{a, b})
		}
		return l.blendBytes(t, &choice, a, b)
	}
	return divide(want, bySource, byHalf)
}

func (l *Legalizer) shuffleHalves(from [2]dag.Value, mask []int) dag.Value {
	t := l.g.Type(from[0])
	half, n := l.halfType(t), t.Lanes()
	lanes := make([]lane, n)
	for i, at := range mask {
		if at >= 0 {
			lanes[i] = l.someLanes(l.halfOf(from[at/n], at%n/(n/2)), at%(n/2), 1)[0]
		}
	}
	return l.concat(t, l.assemblePart(half, lanes[:n/2]), l.assemblePart(half, lanes[n/2:]))
}

// shuffleByLane is the last resort. It builds nothing that would need a shuffle.
func (l *Legalizer) shuffleByLane(from [2]dag.Value, mask []int) dag.Value {
	g := l.g
	t := g.Type(from[0])
	n := len(mask)
	scalars := make([]dag.Value, n)
	for which, source := range from {
		for i, at := range mask {
			switch {
			case at == dag.UndefLane:
				scalars[i] = g.Undef(t.Elem())
			case at < 0:
				scalars[i] = g.Poison(t.Elem())
			case at/n != which:
			case g.IsConstant(source) || l.has(op.Extract, t):
				scalars[i] = g.Op(op.Extract, t.Elem(), source, l.index(at%n))
			default:
				scalars[i] = l.reloadLane(l.spill(source), t.Elem(), at%n)
			}
		}
	}
	return l.buildWithoutShuffles(t, scalars)
}
