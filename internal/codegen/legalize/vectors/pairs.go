package vectors

import (
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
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

// costOfWords is about what shuffleAsWords costs within one half of a vector.
const costOfWords = 8

// isBetterAsWords compares shuffleAsWords with a plan, or if there is none with two slides.
func isBetterAsWords(found *plan, mask []int) bool {
	var distances, halves uint64
	for i, at := range mask {
		if at >= 0 {
			distances |= 1 << ((at - i) & (len(mask) - 1))
			halves |= 1<<(2*i/len(mask)) | 4<<(2*at/len(mask))
		}
	}
	if found == nil {
		return bits.OnesCount64(distances) > 2
	}
	return found.cost > costOfWords && bits.OnesCount64(halves) == 2
}

// shuffleAsWords extends bytes that no table moves, shuffles the words, and packs them. It returns zero if the machine cannot.
func (l *Legalizer) shuffleAsWords(p *planner, from [2]dag.Value, mask []int) dag.Value {
	g := l.g
	t := g.Type(from[0])
	words := l.castType(t, prim.I16)
	if t.Width() != 8 || words == prim.Void || p.hasTable(8) {
		return 0
	}
	n := words.Lanes()
	var extended [4]dag.Value // each half of each source
	lanes := l.poisonLanes(len(mask))
	for i, at := range mask {
		if at < 0 {
			continue
		}
		if extended[at/n] == 0 {
			var want layout
			for k := range n {
				want.set(2*k+l.significance(0, 2), at&-n+k)
				want.set(2*k+l.significance(1, 2), zeroByte)
			}
			extension := p.find(&want)
			if extension == nil {
				return 0
			}
			extended[at/n] = l.frozenCast(l.buildPlan(extension, from), words)
		}
		lanes[i] = lane{extended[at/n], int32(at % n)}
	}
	low, high := lanes[:n], lanes[n:]
	if !slices.ContainsFunc(low, isSet) {
		low = high
	} else if !slices.ContainsFunc(high, isSet) {
		high = low
	}
	both := g.Op(op.Concat, t.Twice(), l.assemblePart(words, low), l.assemblePart(words, high))
	return l.tryNode(g.Make(op.Trunc, t, prim.NUW, 0, both))
}
