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
	if !slices.ContainsFunc(p.forms, func(form *target.Shuffle) bool {
		return form.Kind == target.TableShuffle && form.Type.Width() == 16 && form.Group >= form.Type.Lanes() && form.Vectors == 2
	}) {
		return 0
	}
	var fetches, picks [2]*plan
	for side := range 2 {
		pairs, bytes := anything, anything
		for i, w := range want[:p.bytes] {
			switch pair := i &^ 1; {
			case w >= 0 && i&1 == side:
				pairs[pair], pairs[pair+1], bytes[i] = w&^1, w|1, int8(pair)+w&1
			case w != anyByte:
				bytes[i] = zeroByte
			}
		}
		if fetches[side], picks[side] = p.search(&pairs, 1, tooCostly), p.search(&bytes, 1, tooCostly); fetches[side] == nil || picks[side] == nil {
			return 0
		}
	}
	t := l.g.Type(from[0]).AsInt()
	var sides [2]dag.Value
	for side := range sides {
		fetched := l.follow(fetches[side], from)
		sides[side] = l.recast(l.follow(picks[side], [2]dag.Value{fetched, fetched}), t)
	}
	return l.g.Op(op.Or, t, sides[0], sides[1])
}
