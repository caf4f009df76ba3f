package vectors

// The planner puts a shuffle together from the target's. It works backwards and in bytes:
// for each shuffle that could come last, it works out what that one's inputs must hold, and
// plans those in turn. Where an immediate or a table leaves a choice, it asks for each lane
// in the place where the sources have it, so that the rest is as simple as it can be.
//
// Say the target can interleave the low halves of two vectors, and permute one by an immediate:
//
//	wanted                         a2 b0 a3 b1
//	if the interleave comes last   its inputs must hold  a2 a3 _ _  and  b0 b1 _ _
//	the second is b as it is, and the first is one permutation of a
//
// The search is iterative deepening with branch and bound on the cost, and its results are cached.

import (
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

const (
	// maxPlanSteps bounds the search, whose cost grows as a power of it.
	maxPlanSteps = 3
	maxCached    = 4096
	leastCost    = 2
	clearCost    = 3
	tooCostly    = 1 << 20
)

// A plan is a tree of shuffles. A step without a form clears the bytes that its picks mark as zero.
type plan struct {
	form        *target.Shuffle
	immediate   int
	picks       layout // for each lane of a table, the lane of its inputs
	inputs      [2]*plan
	cost, steps int
}

// The leaves of plans.
var (
	sources  = [2]*plan{{}, {}}
	allZeros = &plan{cost: 1}
	unneeded = &plan{}
)

// planner knows the shuffles for vectors of one kind that can be cast to the same types.
type planner struct {
	reach
	kind  prim.Kind
	views []prim.Type
	forms []*target.Shuffle
	cache map[layout]*plan
	// attempts has one for each search in progress, by the steps that it may take.
	attempts [maxPlanSteps + 1]attempt
}

// hasTable reports whether there is a shuffle by a table for lanes of the width. p may be nil.
func (p *planner) hasTable(width int) bool {
	return p != nil && slices.ContainsFunc(p.forms, func(form *target.Shuffle) bool {
		return form.Kind == target.TableShuffle && form.Type.Width() <= width
	})
}

// picksAnywhere reports whether a table can take lanes of the width from anywhere in a vector. p may be nil.
func (p *planner) picksAnywhere(width int) bool { return p.hasWholeTable(width, 1) }

// picksFromTwo is picksAnywhere for two vectors.
func (p *planner) picksFromTwo(width int) bool { return p.hasWholeTable(width, 2) }

// picksPairs reports whether one shuffle takes any two of four lanes of the size from each of two vectors.
func (p *planner) picksPairs(size int) bool {
	var want layout
	for i, from := range [...]int{3, 0, p.bytes/size + 2, p.bytes/size + 1} {
		want.fill(i*size, size, from*size, 1)
	}
	return p.search(&want, 1, tooCostly) != nil
}

func (p *planner) hasWholeTable(width, vectors int) bool {
	return p != nil && slices.ContainsFunc(p.forms, func(form *target.Shuffle) bool {
		return form.Kind == target.TableShuffle && form.Type.Width() <= width && form.Group >= vectors*form.Type.Lanes()
	})
}

// find returns the cheapest plan that the search reaches, or nil.
func (p *planner) find(want *layout) *plan {
	best, ok := p.cache[*want]
	if ok {
		return best
	}
	bound := tooCostly
	for steps := 1; steps <= maxPlanSteps && bound > steps*leastCost; steps++ {
		if better := p.search(want, steps, bound); better != nil {
			best, bound = better, better.cost
		}
	}
	if len(p.cache) >= maxCached {
		clear(p.cache)
	}
	p.cache[*want] = best
	return best
}

// leaf returns the plan of no steps that gives want, or nil.
func (p *planner) leaf(want *layout) *plan {
	var notFirst, notSecond, notZeros uint64
	first := firstInPlace
	toSecond := uint64(p.bytes) * lowBits
	for i := 0; i < p.bytes; i += 8 {
		word := *want.word(i)
		asked := askedBytes(word) * 0xff
		notFirst |= (word ^ first) & asked
		notSecond |= (word ^ (first - toSecond)) & asked
		notZeros |= word & topBits
		if notFirst != 0 && notSecond != 0 && notZeros != 0 {
			return nil
		}
		first -= 8 * lowBits
	}
	switch {
	case notFirst|notSecond == 0:
		return unneeded
	case notFirst == 0:
		return sources[0]
	case notSecond == 0:
		return sources[1]
	}
	return allZeros
}

// search returns the best plan of at most so many steps that costs less than bound, or nil.
func (p *planner) search(want *layout, steps, bound int) *plan {
	return p.searchUnless(p.leaf(want), want, steps, bound)
}

// searchUnless is search where it is known which leaf gives want, if any.
func (p *planner) searchUnless(leaf *plan, want *layout, steps, bound int) *plan {
	switch {
	case leaf != nil && leaf.cost < bound:
		return leaf
	case leaf != nil || steps == 0 || bound <= leastCost:
		return nil
	}
	return p.searchSteps(want, min(steps, (bound-1)/leastCost), bound)
}

// searchSteps tries each last step.
func (p *planner) searchSteps(want *layout, steps, bound int) *plan {
	step := &p.attempts[steps]
	step.best, step.bound = nil, bound
	forms := ^formSet(0)
	if steps > 1 && p.movers == nil { // until now it was quicker to try each form
		p.reach = newReach(p.bytes, p.forms)
	}
	if steps == 1 && p.movers != nil {
		forms = p.candidates(want)
	}
	if forms != 0 {
		step.want, step.asked = want, want.asked(p.bytes)
	}
	for ; forms != 0 && step.bound > leastCost; forms &= forms - 1 {
		first := bits.TrailingZeros64(uint64(forms))
		if first >= len(p.forms) {
			break
		}
		for i := first; i < len(p.forms); i += 64 {
			if form := p.forms[i]; form.Cost < step.bound && step.invert(form) {
				p.planInputs(step, steps-1)
			}
		}
	}
	if clearCost < step.bound && want.hasZeros(p.bytes) {
		step.plan = plan{picks: *want}
		step.needs[0] = want.withoutZeros()
		if a := p.search(&step.needs[0], steps-1, step.bound-clearCost); a != nil {
			step.keep(clearCost, a, unneeded)
		}
	}
	return step.best
}

// planInputs completes an attempt in so many more steps, if that beats its best.
func (p *planner) planInputs(step *attempt, steps int) {
	first, second := &step.needs[0], &step.needs[1]
	if first.equals(step.want) || second.equals(step.want) { // the step would gain nothing
		return
	}
	cost := step.form.Cost
	leaf := unneeded
	if step.form.Vectors == 2 {
		leaf = p.leaf(second)
	}
	// The second input takes a step at least, unless it is a leaf.
	left, spare := steps, step.bound-cost
	if leaf == nil {
		left, spare = left-1, spare-leastCost
	}
	if left < 0 {
		return
	}
	if a := p.search(first, left, spare); a != nil {
		if b := p.searchUnless(leaf, second, steps-a.steps, step.bound-cost-a.cost); b != nil {
			step.keep(cost, a, b)
		}
	}
	// One input may serve as both.
	if steps > 0 && leaf != unneeded && first.merge(second, p.bytes) && !first.equals(step.want) {
		if both := p.search(first, steps, step.bound-cost); both != nil {
			step.keep(cost, both, both)
		}
	}
}
