package combiner

// Most nodes match no rule, and their own type and their operands' operations are enough to tell. The description
// names one clue for each rule, and the matcher is called only at a node that shows a clue of some rule:
//
//	(add (sub $a, $b), $b)   an operand is a sub
//	(add $a, 0)              an operand is zero
//	add (load p), 8          shows neither

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/target"
)

// clues has a bit for each target.Clue. The operations of operands share all bits, which only costs a call in vain.
type clues uint64

const (
	anyNode       clues = 1 << target.NoClue
	vectorResult  clues = 1 << target.VectorResult
	zeroOperand   clues = 1 << target.ZeroOperand
	equalOperands clues = 1 << target.EqualOperands
)

func operandClue(code op.Code) clues { return 1 << (code % 64) }

func clueOf(r *target.Root) clues {
	if r.Needs == target.OperandOp {
		return operandClue(r.Operand)
	}
	return 1 << r.Needs
}

// isZero also holds for a constant that Aux does not describe.
func isZero(n *dag.Node) bool { return n.Aux == 0 && n.Op == op.Const }

// mayMatch reports whether the matcher is worth calling at v now. If it will be later, v is noted for then.
func (c *Combiner) mayMatch(v dag.Value, rules *ruleClues) bool {
	g := c.g
	n := &g.Nodes[v]
	a, b := g.FirstArg(n), g.SecondArg(n)
	first, second := &g.Nodes[a], &g.Nodes[b]
	shown := anyNode | operandClue(first.Op) | operandClue(second.Op)
	if n.Type.IsVector() {
		shown |= vectorResult
	}
	if a == b {
		shown |= equalOperands
	}
	if isZero(first) || isZero(second) {
		shown |= zeroOperand
	}
	if shown&rules.late != 0 {
		c.retryLater(v)
	}
	return shown&rules.inPhase[c.ctx.Phase] != 0 && c.rules != nil
}
