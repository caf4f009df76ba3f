package vectors

// These are the ways to make blocks that each draw on three vectors or more.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
)

// weave returns a vector for each block of the lanes.
func (w weaver) weave(lanes []lane) []dag.Value {
	if mostBlocks(lanes, w.n) <= 2 {
		return w.buildEach(lanes)
	}
	if made := w.bySharedSteps(lanes); made != nil {
		return made
	}
	if p := w.l.plannerFor(w.t); p != nil && w.n == 4 && p.picksPairs(w.t.Width()/8) {
		lanes = w.inPairs(lanes)
	}
	return w.buildEach(lanes)
}

// bySharedSteps returns nil if the lanes have no order that it knows.
func (w weaver) bySharedSteps(lanes []lane) []dag.Value {
	for _, way := range [...]func([]lane) []dag.Value{w.byUnzipping, w.byZipping, w.byBlends, w.byPerfectShuffles} {
		if made := way(lanes); made != nil {
			return made
		}
	}
	return nil
}

func (w weaver) buildEach(lanes []lane) (made []dag.Value) {
	for block := range slices.Chunk(lanes, w.n) {
		made = append(made, w.build(block))
	}
	return made
}

// byZipping makes the even lanes and the odd ones apart if they have no source in common, or else returns nil.
func (w weaver) byZipping(lanes []lane) (made []dag.Value) {
	var sides [2][]lane
	sideOf := map[dag.Value]int{}
	for i, x := range lanes {
		if side, ok := sideOf[x.from]; ok && side != i%2 && isSet(x) {
			return nil
		}
		sideOf[x.from] = i % 2
		sides[i%2] = append(sides[i%2], x)
	}
	halves := [2][]dag.Value{w.weave(sides[0]), w.weave(sides[1])}
	for start := 0; start < len(lanes); start += w.n {
		block := w.l.poisonLanes(min(w.n, len(lanes)-start))
		for i := range block {
			at := (start + i) / 2
			block[i] = lane{halves[i%2][at/w.n], int32(at % w.n)}
		}
		made = append(made, w.build(block))
	}
	return made
}

// byUnzipping takes one block of every fourth or eighth lane from its sources, by halving them. Else it returns nil.
func (w weaver) byUnzipping(lanes []lane) []dag.Value {
	stride := mostBlocks(lanes, w.n)
	if len(lanes) != w.n || stride&(stride-1) != 0 {
		return nil
	}
	run, channel := w.n/stride, int(lanes[0].index) // each source gives a run of lanes
	for i, x := range lanes {
		if x != (lane{lanes[i/run*run].from, int32(i%run*stride + channel)}) || !isSet(x) || channel >= stride {
			return nil
		}
	}
	var sources []dag.Value
	for i := range stride {
		sources = append(sources, lanes[i*run].from)
	}
	// A table can bring each channel's lanes together, and wider lanes are cheaper to unzip.
	unit, block := 1, w.l.poisonLanes(w.n)
	if run > 1 && w.l.plannerFor(w.t).hasTable(w.t.Width()) {
		unit = run
		for i, source := range sources {
			for j := range block {
				block[j] = lane{source, int32(j%run*stride + j/run)}
			}
			sources[i] = w.build(block)
		}
	}
	for ; len(sources) > 1; sources, channel = sources[:len(sources)/2], channel/2 {
		for i := range len(sources) / 2 {
			for j := range block {
				at := (j/unit*2+channel%2)*unit + j%unit
				block[j] = lane{sources[2*i+at/w.n], int32(at % w.n)}
			}
			sources[i] = w.build(block)
		}
	}
	return sources
}

// byBlends moves each lane once, by a table, and otherwise only chooses among lanes in their places. That serves
// where the channels are odd in number. It returns nil if two lanes would need the same place.
func (w weaver) byBlends(lanes []lane) []dag.Value {
	if !w.l.plannerFor(w.t).hasTable(w.t.Width()) {
		return nil
	}
	if len(lanes) > w.n {
		if made := w.permuteThenBlend(lanes); made != nil {
			return made
		}
	}
	return w.blendThenPermute(lanes)
}

func (w weaver) permuteThenBlend(lanes []lane) []dag.Value {
	orders := map[dag.Value][]lane{}
	for i, x := range lanes {
		if orders[x.from] == nil {
			orders[x.from] = w.l.poisonLanes(w.n)
		}
		if !claim(&orders[x.from][i%w.n], x) {
			return nil
		}
	}
	permuted := map[dag.Value]dag.Value{}
	placed := w.l.poisonLanes(len(lanes))
	for i, x := range lanes {
		if !isSet(x) {
			continue
		}
		if permuted[x.from] == 0 {
			permuted[x.from] = w.build(orders[x.from])
		}
		placed[i] = lane{permuted[x.from], int32(i % w.n)}
	}
	return w.buildEach(placed)
}

func (w weaver) blendThenPermute(lanes []lane) (made []dag.Value) {
	blends := w.l.poisonLanes((len(lanes) + w.n - 1) &^ (w.n - 1))
	for i, x := range lanes {
		if isSet(x) && !claim(&blends[i&^(w.n-1)+int(x.index)], x) {
			return nil
		}
	}
	blended := w.buildEach(blends)
	picked := w.l.poisonLanes(len(lanes))
	for i, x := range lanes {
		if isSet(x) {
			picked[i] = lane{blended[i/w.n], x.index}
		}
	}
	return w.buildEach(picked)
}

// byPerfectShuffles interleaves all channels of short lanes, or takes one out, without tables. Else it returns nil.
// To zip the halves of k vectors of n lanes doubles each index modulo kn-1. Doing so log n times
// multiplies it by n, which undoes a stride of k. To unzip them as often makes that stride.
func (w weaver) byPerfectShuffles(lanes []lane) []dag.Value {
	var vectors []dag.Value
	for _, x := range lanes {
		if !slices.Contains(vectors, x.from) {
			vectors = append(vectors, x.from)
		}
	}
	k, channel := len(vectors), int(lanes[0].index)
	joins := len(lanes) == k*w.n && w.t.Width() == 8
	splits := len(lanes) == w.n && w.t.Width() <= 16 && channel < k
	for i, x := range lanes {
		at := i*k + channel
		joins = joins && isSet(x) && x == lane{vectors[i%k], int32(i / k)}
		splits = splits && isSet(x) && x == lane{vectors[at/w.n], int32(at % w.n)}
	}
	if !joins && !splits || w.l.plannerFor(w.t).hasTable(w.t.Width()) {
		return nil
	}
	next := w.l.poisonLanes(k * w.n)
	for done := 1; done < w.n; done *= 2 {
		for i := range next {
			from, to := 2*i%len(next)+2*i/len(next), i
			if splits {
				from, to = to, from
			}
			next[to] = lane{vectors[from/w.n], int32(from % w.n)}
		}
		vectors = w.buildEach(next)
	}
	if splits {
		return vectors[channel:][:1]
	}
	return vectors
}

// inPairs brings each two neighbouring lanes into one vector, for a shuffle that takes two lanes from each of two.
func (w weaver) inPairs(lanes []lane) []lane {
	lanes = w.l.laneRoom.Copy(lanes)
	for i := 0; i+1 < len(lanes); i += 2 {
		if x, y := lanes[i], lanes[i+1]; isSet(x) && isSet(y) && x.from != y.from {
			both := w.build([]lane{x, {}, y})
			lanes[i], lanes[i+1] = lane{both, 0}, lane{both, 2}
		}
	}
	return lanes
}

// claim gives a place to x, unless another lane has it.
func claim(place *lane, x lane) bool {
	if !isSet(*place) {
		*place = x
	}
	return *place == x
}
