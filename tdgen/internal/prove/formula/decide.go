package formula

// A question goes through these steps, the cheapest first, until one answers it:
//
//  1. the simplifier, with each conjunct assumed in the others;
//  2. the algebra of products, and logic on words as logic on one bit;
//  3. the solver, with a little of its effort;
//  4. lemmas and case splits, after each of which the steps start again;
//  5. the solver, with all of its effort.
//
// Steps 2 and 4 can only show that a condition never holds. Every model comes from the solver.

import (
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
)

// Answer says whether a condition can hold.
type Answer uint8

// The answers.
const (
	Never Answer = iota
	Sometimes
	Unknown
)

// Model gives values to the variables of a condition that are not chosen.
type Model map[*Node]prim.Scalar

// A Solver searches for a model of a condition, under which it holds whatever is chosen.
type Solver interface {
	// Solve spends only a little of its effort unless it is to be thorough.
	Solve(condition *Node, thorough bool) (Answer, Model)
}

// Decide asks whether a condition can hold whatever is chosen, and if so returns a model.
func (b *Builder) Decide(solver Solver, condition *Node) (Answer, Model) {
	return decider{b, solver}.decide(condition, nestedSplits)
}

const nestedSplits = 2

type decider struct {
	*Builder
	solver Solver
}

func (d decider) decide(condition *Node, splits int) (Answer, Model) {
	condition = d.propagate(condition)
	if condition.Is(0) {
		return Never, nil
	}
	if condition.Chosen {
		return d.solve(condition)
	}
	reduced := d.reduce(condition)
	if reduced.Is(0) || d.neverInOneBit(reduced) {
		return Never, nil
	}
	// Shifts by constants need no solver, so that trying each amount is quicker than one large query.
	if splits > 0 && (splits < nestedSplits || has(condition, isWideShift)) {
		if cases := d.byShiftAmount(condition); cases != nil {
			return d.decideEach(condition, cases, splits-1)
		}
	}
	answer, _ := d.solver.Solve(reduced, false)
	switch {
	case answer == Never:
		return Never, nil
	case answer == Sometimes:
		return d.solve(condition)
	case d.neverByLemmas(reduced):
		return Never, nil
	}
	if splits > 0 {
		if cases := d.split(condition); cases != nil {
			return d.decideEach(condition, cases, splits-1)
		}
		if cases := d.byMagnitude(condition); cases != nil {
			return d.decideEach(condition, cases, 0)
		}
	}
	if answer, _ := d.solver.Solve(reduced, true); answer != Sometimes {
		return answer, nil
	}
	return d.solve(condition)
}

func (d decider) solve(condition *Node) (Answer, Model) {
	if condition.Is(0) {
		return Never, nil
	}
	if answer, model := d.solver.Solve(condition, false); answer != Unknown {
		return answer, model
	}
	return d.solver.Solve(condition, true)
}

// never reports whether a little effort shows that a condition cannot hold.
func (d decider) never(condition *Node) bool {
	condition = d.propagate(condition)
	if condition.Kind == Constant {
		return condition.Is(0)
	}
	answer, _ := d.solver.Solve(condition, false)
	return answer == Never
}

// reduce returns a simpler condition that can hold just if this one can.
func (d decider) reduce(condition *Node) *Node {
	condition = d.withoutEquations(condition)
	if !has(condition, func(n *Node) bool { return isRing(n.Op) }) {
		return condition
	}
	return d.propagate(d.mergeEqualPolynomials(condition))
}

func has(root *Node, property func(*Node) bool) bool {
	return slices.ContainsFunc(inUseOrder(root), property)
}

func isWideShift(n *Node) bool { return n.Op >= prim.Shl && n.Op <= prim.Ashr && n.Width > 64 }

// isHard reports whether a node is a large circuit.
func isHard(n *Node) bool { return n.Op >= prim.Mul && n.Op <= prim.Srem || isFloat(n) }

// easyPart returns the conjuncts without large circuits, which hold wherever the condition does.
func (d decider) easyPart(condition *Node) *Node {
	return d.All(slices.DeleteFunc(d.conjuncts(condition), func(part *Node) bool { return has(part, isHard) })...)
}

// hardInputs returns the variables from which large circuits are computed.
func hardInputs(condition *Node) (inputs []*Node) {
	order := inUseOrder(condition)
	feeds := map[*Node]bool{}
	for _, n := range slices.Backward(order) {
		for _, a := range n.operands() {
			feeds[a] = feeds[a] || feeds[n] || isHard(n)
		}
	}
	return slices.DeleteFunc(order, func(n *Node) bool { return n.Kind != Variable || n.Width == 1 || !feeds[n] })
}
