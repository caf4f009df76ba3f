package formula

import (
	"testing"

	"github.com/tdgen/tdgen/runtime/prim"
)

// A choice by a spread bit, in two spellings that the simplifier leaves apart.
func TestLogicOnWordsIsSettledInOneBit(t *testing.T) {
	for _, isRight := range []bool{true, false} {
		var b Builder
		x, y := b.Var(128, false), b.Var(128, false)
		mask := b.Convert(prim.Sext, 128, b.Var(1, false))
		byOr := b.Op(prim.Or, b.Op(prim.And, mask, x), b.Op(prim.And, b.Not(mask), y))
		if !isRight {
			y = b.Op(prim.Xor, y, b.Int(128, 1<<40))
		}
		byXor := b.Op(prim.Xor, b.Op(prim.And, mask, b.Op(prim.Xor, x, y)), y)
		if answer, _ := b.Decide(onlyBits{}, b.Differ(byOr, byXor)); (answer == Never) != isRight {
			t.Errorf("the answer is %d where the two being equal is %t", answer, isRight)
		}
	}
}

// onlyBits tries all values of a condition whose variables have one bit each, and gives up on any other.
type onlyBits struct{}

func (onlyBits) Solve(condition *Node, _ bool) (Answer, Model) {
	nodes := inUseOrder(condition)
	var variables []*Node
	for _, n := range nodes {
		if n.Kind == Variable && n.Width > 1 {
			return Unknown, nil
		} else if n.Kind == Variable {
			variables = append(variables, n)
		}
	}
	values := make(Values, condition.ID+1)
	for row := range int64(1) << len(variables) {
		for i, v := range variables {
			values[v.ID] = prim.Number(prim.I1, row>>i&1)
		}
		values.Eval(nodes)
		if values.Holds(condition) {
			return Sometimes, nil
		}
	}
	return Never, nil
}
