package vectors

import (
	"github.com/tdgen/tdgen/internal/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

type planner struct{}

// canShuffle reports whether shuffles of t are better than moving single lanes.
func (l *Legalizer) canShuffle(t prim.Type) bool { return l.m.Selects(op.Shuffle, t, t) }

func (l *Legalizer) expandShuffle(v dag.Value) dag.Value {
	return l.shuffleByLane(l.g.Arg(v, 0), l.g.Arg(v, 1), l.g.Mask(v, nil))
}

// shuffleByLane is the last resort. It builds nothing that would need a shuffle.
func (l *Legalizer) shuffleByLane(a, b dag.Value, mask []int) dag.Value {
	g, t, n := l.g, l.g.Type(a), len(mask)
	scalars := make([]dag.Value, n)
	for which, from := range [...]dag.Value{a, b} {
		for i, at := range mask {
			switch {
			case at == dag.UndefLane:
				scalars[i] = g.Undef(t.Elem())
			case at < 0:
				scalars[i] = g.Poison(t.Elem())
			case at/n != which:
			case g.IsConstant(from) || l.has(op.Extract, t):
				scalars[i] = g.Op(op.Extract, t.Elem(), from, l.index(at%n))
			default:
				scalars[i] = l.reloadLane(l.spill(from), t.Elem(), at%n)
			}
		}
	}
	return l.buildPlainly(t, scalars)
}
