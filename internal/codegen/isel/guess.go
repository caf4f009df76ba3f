package isel

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
)

// The probabilities that a condition holds.
const (
	even      = 0.5
	unusual   = 0.35
	exception = 1.0 / 128
)

// Guess weighs each branch without a profile by what its condition compares: values are
// seldom equal, negative or NaN. It must see the graph before a target's rules lower the conditions.
func Guess(g *dag.Graph) {
	const total, depth = 1024, 2
	for id := g.Entry; id != 0; id = g.Blocks[id].Next {
		b, last := &g.Blocks[id], g.Last(id)
		if len(b.Weights) == 0 && g.Code(last) == op.Brcond {
			yes := uint32(total * holds(g, g.Arg(last, 0), depth))
			b.Weights = append(b.Weights, yes, total-yes)
			b.Guessed = true
		}
	}
}

// holds estimates the probability of a condition, looking through some levels of logic.
func holds(g *dag.Graph, condition dag.Value, depth int) float32 {
	switch code := g.Code(condition); code {
	case op.And, op.Or:
		if depth == 0 {
			break
		}
		// Conditions that are tested together are far from independent, so the extreme one decides.
		a := holds(g, g.Arg(condition, 0), depth-1)
		b := holds(g, g.Arg(condition, 1), depth-1)
		if code == op.And {
			return min(a, b)
		}
		return max(a, b)
	case op.Eq, op.Ne:
		if g.Code(g.Arg(condition, 0)) == op.And && g.IsInt(g.Arg(condition, 1), 0) {
			break // a flag is as often set as clear
		}
		if code == op.Eq {
			return unusual
		}
		return 1 - unusual
	case op.Slt:
		if y := g.Arg(condition, 1); g.IsInt(y, 0) || g.IsInt(y, 1) {
			return unusual
		}
	case op.Sgt:
		if y := g.Arg(condition, 1); g.IsInt(y, 0) || g.IsInt(y, -1) {
			return 1 - unusual
		}
	case op.Foeq, op.Fueq:
		return unusual
	case op.Fone, op.Fune:
		return 1 - unusual
	case op.Funo, op.Saddo, op.Ssubo, op.Umulo, op.Smulo:
		return exception
	case op.Ford:
		return 1 - exception
	}
	return even
}
