package prove

import (
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/tdgen/internal/prove/formula"
)

// solve returns Never if the rule is right at the query's types, and Sometimes with an example.
//
// A source may leave bits open, as anyext does. The rule is right if for all inputs there is a
// choice of them that explains the result. Such quantifiers slow the solver down, and one of a
// few guesses is nearly always that choice, so those are tried first.
func (p *prover) solve(q *query) (formula.Answer, *Counterexample) {
	if q.goesWrong().Chosen && p.solveByGuesses(q) {
		return formula.Never, nil
	}
	answer, model := p.solveEach(q)
	if answer != formula.Sometimes {
		return answer, nil
	}
	if example := newTester(q).confirm(model); example != nil {
		return answer, example
	}
	return formula.Unknown, nil
}

func (p *prover) solveByGuesses(q *query) (isRight bool) {
	var guessed []*query
	for _, guess := range []func(*side, int) *node{likeResultsChoice, likeResult, allOnes} {
		g := newQuery(p.model, q.rule, q.instance, guess)
		if g.goesWrong().Is(0) {
			return true
		}
		guessed = append(guessed, g)
	}
	return slices.ContainsFunc(guessed, func(g *query) bool {
		if newTester(g).run(fewSamples) != nil {
			return false
		}
		answer, _ := p.solveEach(g)
		return answer == formula.Never
	})
}

// solveEach asks about one failure at a time, which mostly makes all lanes one small question.
// That is not sound where the source has choices, as each failure could be met by another.
func (p *prover) solveEach(q *query) (formula.Answer, formula.Model) {
	if wrong := q.goesWrong(); wrong.Chosen {
		return q.Decide(p.solver, wrong)
	}
	for _, f := range q.failures {
		if answer, model := q.Decide(p.solver, q.All(q.matters(), f.when)); answer != formula.Never {
			return answer, model
		}
	}
	return formula.Never, nil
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
