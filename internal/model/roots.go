package model

import "github.com/tdgen/tdgen/runtime/target"

// listRoots notes where combines and lowerings start, so that the passes can skip all other nodes.
func (b *builder) listRoots() {
	listed := map[target.Root]bool{}
	for _, r := range b.Rules {
		isWalked := r.Kind == target.CombineRule || r.Kind == target.LoweringRule
		if !isWalked || !r.Before && !r.After {
			continue
		}
		root := target.Root{Op: b.Root(r).Code, Kind: r.Kind, Before: r.Before, After: r.After, When: r.When}
		if r.Kind == target.CombineRule {
			b.findClue(r, &root)
		}
		if !listed[root] {
			listed[root] = true
			b.Tables.Roots = append(b.Tables.Roots, root)
		}
	}
}

// findClue picks, of what the rule's pattern needs, what is likely to be the rarest.
func (b *builder) findClue(r *Rule, root *target.Root) {
	for _, c := range r.Checks {
		if c.How == Same && c.A.How == OfTerm && c.A.Term == r.Source && c.B.How == Concrete && c.B.Type.IsVector() {
			root.Needs = target.VectorResult
			return
		}
	}
	operands := r.Source.Args[:min(len(r.Source.Args), 2)]
	for _, t := range operands {
		if t.Kind == Apply && t.LiteralLanes() == nil {
			root.Needs, root.Operand = target.OperandOp, t.Op.Code
			return
		}
	}
	for _, t := range operands {
		switch {
		case t.Kind == Literal && t.Value == 0:
			root.Needs, root.Operand = target.ZeroOperand, 0
			return
		case t.Kind == Literal || t.Immediate != nil:
			root.Needs, root.Operand = target.OperandOp, b.Op("const").Code
		}
	}
	if len(operands) == 2 && operands[0] == operands[1] {
		root.Needs, root.Operand = target.EqualOperands, 0
	}
}
