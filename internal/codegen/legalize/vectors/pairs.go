package vectors

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/target"
)

// shuffleByPairs does any shuffle of bytes where a table can move pairs of them anywhere. For the even bytes of the
// result, and again for the odd ones, it fetches the pair that holds each and then picks from that. Otherwise it returns zero.
func (l *Legalizer) shuffleByPairs(p *planner, from [2]dag.Value, want *layout) dag.Value {
	movesPairsAnywhere := func(form *target.Shuffle) bool {
		isWholeTable := form.Kind == target.TableShuffle && form.Group >= form.Type.Lanes()
		return isWholeTable && form.Type.Width() == 16 && form.Vectors == 2
	}
	if !slices.ContainsFunc(p.forms, movesPairsAnywhere) {
		return 0
	}
	var fetches, picks [2]*plan
	for side := range 2 {
		var pairs, bytes layout
		for i := range p.bytes {
			w, pair := want.at(i), i&^1
			switch {
			case w >= 0 && i&1 == side:
				pairs.set(pair, w&^1)
				pairs.set(pair+1, w|1)
				bytes.set(i, pair+w&1)
			case w != anyByte:
				bytes.set(i, zeroByte)
			}
		}
		fetches[side] = p.search(&pairs, 1, tooCostly)
		picks[side] = p.search(&bytes, 1, tooCostly)
		if fetches[side] == nil || picks[side] == nil {
			return 0
		}
	}
	t := l.g.Type(from[0]).AsInt()
	var sides [2]dag.Value
	for side := range sides {
		fetched := l.buildPlan(fetches[side], from)
		sides[side] = l.frozenCast(l.buildPlan(picks[side], [2]dag.Value{fetched, fetched}), t)
	}
	return l.g.Op(op.Or, t, sides[0], sides[1])
}
