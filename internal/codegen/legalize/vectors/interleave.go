package vectors

// Interleaved loads and stores are shuffles whose every part draws on three registers or more. Taken two
// at a time they would share no steps, so these are built whole, in steps that their parts and
// the other channels have in common.
//
// Where shuffles are cheap only within the blocks of a register, the result is cut into as many runs as
// a register has blocks. If the runs are alike, each is made in its own block by the same instructions,
// and only whole blocks cross over. For the red of pixels in the blocks 0 to 5:
//
//	(0 1) (2 3) (4 5)   =>   (0 3) (1 4) (2 5)   =>   blend, blend, permute

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// maxChannels bounds the blocks that are worth looking for in a block of the result.
const maxChannels = 8

// interleaved returns the vector of type t that has the lanes, or zero if they are not of this kind.
func (l *Legalizer) interleaved(t prim.Type, lanes []lane) dag.Value {
	part := l.partType(t)
	if !part.IsVector() || isBool(part) || !l.c.Optimize || !l.mayHaveThreeBlocks(lanes) {
		return 0
	}
	block := part
	for !l.plannerFor(block).picksAnywhere(8) && l.splitType(block) != prim.Void {
		block = l.splitType(block)
	}
	if len(lanes) < block.Lanes() {
		lanes = append(l.poisonLanes(block.Lanes())[:0], lanes...)[:block.Lanes()]
	}
	lanes = l.inVectors(part, lanes)
	p := l.plannerFor(part)
	if l.plannerFor(block) == nil || p.picksFromTwo(t.Width()) {
		return 0
	}
	if mostBlocks(lanes, block.Lanes()) < 3 && mostBlocks(lanes, part.Lanes()) < 3 {
		return 0
	}
	if block != part && p.picksAnywhere(t.Width()) {
		whole := weaver{l, part, part.Lanes()}
		if made := whole.byBlends(whole.gather(lanes)); made != nil {
			return l.assemble(t, whole.spread(made, len(lanes))[:t.Lanes()])
		}
	}
	return l.weaveInBlocks(t, block, lanes)
}

// weaveInBlocks works in the longest vectors for which the runs are alike. It may return zero.
func (l *Legalizer) weaveInBlocks(t, block prim.Type, lanes []lane) dag.Value {
	part := l.partType(t)
	w := weaver{l, part, block.Lanes()}
	run := w.gather(lanes)
	for run == nil {
		w.t = l.splitType(w.t)
		run = w.gather(lanes)
	}
	var made []dag.Value
	switch {
	case !l.plannerFor(part).picksFromTwo(16):
		made = w.weave(run)
	case (w.t == part || w.t != block) && mostBlocks(run, w.n) > 2: // else the tables that pick pairs of bytes do better
		made = w.bySharedSteps(run)
	}
	if made == nil {
		return 0
	}
	return l.assemble(t, w.spread(made, len(run))[:t.Lanes()])
}

// mayHaveThreeBlocks is a quick test that most shuffles fail.
func (l *Legalizer) mayHaveThreeBlocks(lanes []lane) bool {
	var sources [2]dag.Value
	for _, x := range lanes {
		switch {
		case x.from == 0 || x.from == sources[0] || x.from == sources[1]:
		case sources[1] != 0 || l.halfType(l.g.Type(x.from)) != prim.Void:
			return true
		default:
			sources = [2]dag.Value{x.from, sources[0]}
		}
	}
	return false
}

// inVectors returns the lanes as those of the vectors that were joined to make their sources, and
// constants as lanes of a part. It returns nil if one is any other scalar.
func (l *Legalizer) inVectors(part prim.Type, lanes []lane) []lane {
	g := l.g
	lanes = l.laneRoom.Copy(lanes)
	for i, x := range lanes {
		for g.Code(x.from) == op.Concat || g.Code(x.from) == op.Widen {
			from, index := g.LaneSource(x.from, int(x.index))
			x = lane{from, int32(index)}
		}
		switch {
		case g.Code(x.from) == op.Poison:
			x = lane{}
		case l.isScalar(x) && g.Code(x.from) == op.Const:
			x = lane{g.Op(op.Splat, part, x.from), 0}
		case l.isScalar(x):
			return nil
		}
		lanes[i] = x
	}
	return lanes
}

// blockOf returns the first lane of x's block of n.
func blockOf(x lane, n int) lane { return lane{x.from, x.index &^ int32(n-1)} }

// mostBlocks returns the most blocks of n lanes that one block draws on, or zero if those are too many.
func mostBlocks(lanes []lane, n int) (most int) {
	for block := range slices.Chunk(lanes, n) {
		seen := make([]lane, 0, maxChannels)
		for _, x := range block {
			if x.from == 0 || slices.Contains(seen, blockOf(x, n)) {
				continue
			}
			if len(seen) == maxChannels {
				return 0
			}
			seen = append(seen, blockOf(x, n))
		}
		most = max(most, len(seen))
	}
	return most
}

// A weaver shuffles vectors of type t, all of whose blocks of n lanes it treats alike.
// Its lanes speak of the first block.
type weaver struct {
	l *Legalizer
	t prim.Type
	n int
}

func (w weaver) runs() int { return w.t.Lanes() / w.n }

// gather returns the first run's lanes, in vectors whose other blocks serve the other runs.
// It returns nil if the runs are not alike, and so never for one run.
func (w weaver) gather(lanes []lane) []lane {
	runs := w.runs()
	if runs > 1 && len(lanes)%(runs*w.n) != 0 {
		return nil
	}
	length := len(lanes) / runs
	run := w.l.poisonLanes(length)
	firstUse := map[lane]int{}
	for i, x := range lanes[:length] {
		first, ok := firstUse[blockOf(x, w.n)]
		if !ok {
			first = i
			firstUse[blockOf(x, w.n)] = i
		}
		within := x.index % int32(w.n)
		for at := length; at < len(lanes); at += length {
			twin, block := lanes[at+i], blockOf(lanes[at+first], w.n)
			if twin != (lane{block.from, block.index + within}) || isSet(twin) != isSet(x) {
				return nil
			}
		}
		run[i] = lane{run[first].from, within}
		if !ok && isSet(x) {
			run[i].from = w.joinBlocks(lanes[i:], length)
		}
	}
	return run
}

// joinBlocks returns a vector of the blocks of lanes that are a step apart.
func (w weaver) joinBlocks(lanes []lane, step int) dag.Value {
	l := w.l
	joined := l.laneRoom.Take(w.t.Lanes())[:0]
	for at := 0; at < len(lanes); at += step {
		block := blockOf(lanes[at], w.n)
		joined = append(joined, l.someLanes(block.from, int(block.index), w.n)...)
	}
	return l.assemblePart(w.t, joined)
}

// spread lists the lanes of all runs, each of the length, from the vectors that hold them.
func (w weaver) spread(made []dag.Value, length int) []lane {
	runs := w.runs()
	lanes := w.l.laneRoom.Take(length * runs)[:0]
	for run := range runs {
		for i, v := range made {
			lanes = append(lanes, w.l.someLanes(v, run*w.n, min(w.n, length-i*w.n))...)
		}
	}
	return lanes
}

// build returns the vector whose first block begins with the lanes.
func (w weaver) build(block []lane) dag.Value {
	lanes := w.l.poisonLanes(w.t.Lanes())
	for start := 0; start < len(lanes); start += w.n {
		for i, x := range block {
			switch {
			case w.l.g.IsUniform(x.from): // any lane will do, and this one needs no shuffle
				lanes[start+i] = lane{x.from, int32(start + i)}
			case isSet(x):
				lanes[start+i] = lane{x.from, int32(start) + x.index}
			}
		}
	}
	return w.l.assemblePart(w.t, lanes)
}
