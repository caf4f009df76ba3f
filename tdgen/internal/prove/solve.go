package prove

import (
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/tdgen/internal/prove/formula"
)

// solve first tries guesses for the source's choices, as quantifiers slow the solver down.
func (p *prover) solve(q *query) (formula.Answer, *Counterexample, error) {
	wrong := q.goesWrong()
	if wrong.Chosen {
		var guessed []*query
		for _, guess := range []func(*side, int) *node{likeResultsChoice, likeResult, allOnes} {
			g := newQuery(p.model, q.rule, q.instance, guess)
			if guessed = append(guessed, g); g.goesWrong().Is(0) {
				return formula.Never, nil, nil
			}
		}
		for _, g := range guessed {
			if answer, err := p.solveEach(g, newTester(g).values); answer != formula.Sometimes {
				return answer, nil, err
			}
		}
	}
	t := newTester(q)
	answer, err := p.solveEach(q, t.values)
	if answer != formula.Sometimes {
		return answer, nil, err
	}
	return formula.Unknown, t.confirm(), err
}

// solveEach asks about one failure at a time, which mostly makes all lanes one small question.
// That is not sound where the source has choices, as each failure could be met by another.
func (p *prover) solveEach(q *query, values formula.Values) (formula.Answer, error) {
	if wrong := q.goesWrong(); wrong.Chosen {
		return p.solver.Solve(wrong, values)
	}
	for _, f := range q.failures {
		condition := q.All(q.matters(), f.when)
		answer, err := p.solver.Solve(condition, values)
		if answer == formula.Unknown && err == nil {
			answer, err = p.solveByCases(q, condition, values)
		}
		if answer != formula.Never {
			return answer, err
		}
	}
	return formula.Never, nil
}

// solveByCases looks for an input that can only be a shift amount, a power of two or a mask,
// and asks about each of its values.
func (p *prover) solveByCases(q *query, condition *node, values formula.Values) (formula.Answer, error) {
	for _, v := range slices.Backward(q.Cone(condition)) {
		if v.Kind != formula.Variable || v.Width < 16 || v.Width > 64 {
			continue
		}
		var cases []*node
		for i := range v.Width {
			for _, n := range []int64{int64(i), 1 << i, 1<<i - 1, -1 << i} {
				cases = append(cases, q.Op(prim.Eq, v, q.Int(v.Width, n)))
			}
		}
		if others, err := p.solver.Solve(q.All(q.matters(), q.Not(q.before.poisonous(q)), q.Not(q.Any(cases...))), values); err != nil {
			return others, err
		} else if others != formula.Never {
			continue
		}
		for _, one := range append(cases, q.Not(q.Any(cases...))) {
			if answer, err := p.solver.Solve(q.All(condition, one), values); answer != formula.Never {
				return answer, err
			}
		}
		return formula.Never, nil
	}
	return formula.Unknown, nil
}

// poisonous holds where any lane is poison.
func (v value) poisonous(q *query) *node {
	poison := q.Bool(false)
	for _, l := range v.lanes {
		poison = q.Any(poison, l.poison)
	}
	return poison
}

// likeResultsChoice guesses that the source's nth choice of a width is the result's nth.
func likeResultsChoice(s *side, width int) *node {
	ofWidth := func(choices []*node) []*node {
		return slices.DeleteFunc(slices.Clone(choices), func(n *node) bool { return n.Width != width })
	}
	if theirs := ofWidth(s.result.choices); len(theirs) > 0 {
		return theirs[len(ofWidth(s.choices))%len(theirs)]
	}
	return s.Int(width, 0)
}

// likeResult guesses that the source's choices show in the result, lane by lane.
func likeResult(s *side, width int) *node {
	if lanes := s.after.lanes; len(lanes) > 0 {
		return s.Resize(prim.Zext, width, lanes[len(s.choices)%len(lanes)].bits)
	}
	return s.Int(width, 0)
}

func allOnes(s *side, width int) *node { return s.Int(width, -1) }
