package record

// Values are shared, so a small graph can stand for a huge tree. While known is unresolved,
//
//	!foldl([], [1, ..., 13], list, x, !if(known, !listconcat(list, [!size(list)]), list))
//
// unrolls to 13 layers that each use the layer below three times: some 50 values, but over a
// million paths. A memo lets a resolver visit each value once instead of once for each path.

// An epoch identifies a resolver for as long as its bindings stay the same.
type epoch uint64

// noBindings is the epoch of the trackers that substitute nothing.
const noBindings epoch = 1

// newEpoch returns an even epoch. The odd one after it is for that resolver's trackers.
func (w *World) newEpoch() epoch {
	w.epoch += 2
	return w.epoch
}

const (
	memoBits  = 12
	memoDepth = 6 // A shallower value is quicker to resolve again.
	memoSteps = 3 // What a miss costs.
)

// A memo is a direct-mapped cache, so it needs neither allocating nor clearing.
type memo [1 << memoBits]memoEntry

type memoEntry struct {
	epoch         epoch
	value, result *Value
	unresolved    bool // What the value contributes to a tracker.
}

// rewriteOnce is rewrite, unless the memo has the result.
func (r *resolver) rewriteOnce(v *Value) *Value {
	w := r.w
	entry := &w.memo[mix(uint64(r.epoch)<<32, uint64(v.id))>>(64-memoBits)]
	if entry.value == v && entry.epoch == r.epoch {
		r.unresolved = r.unresolved || entry.unresolved
		return entry.result
	}
	w.Spend(memoSteps)
	unresolvedBefore := r.unresolved
	unstableBefore := w.unstableAnswers
	r.unresolved = false
	result := r.rewrite(v)
	if w.unstableAnswers == unstableBefore {
		*entry = memoEntry{r.epoch, v, result, r.unresolved}
	}
	r.unresolved = r.unresolved || unresolvedBefore
	return result
}
