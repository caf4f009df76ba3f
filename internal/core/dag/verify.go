package dag

import (
	"errors"
	"fmt"

	"github.com/tdgen/tdgen/internal/support/dominance"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// Verify returns the first broken invariant of a graph that no pass is working on, or nil.
// Blocks that cannot be reached may remain, and need not obey dominance.
func (g *Graph) Verify() error {
	c := verifier{Graph: g, place: make([]int32, len(g.Nodes)), listed: make([]bool, len(g.Blocks))}
	for _, check := range []func() error{c.rings, c.edges, c.operands, c.nodes} {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

type verifier struct {
	*Graph
	place  []int32 // of each node in the order of a walk, from 1
	listed []bool  // for each block, whether it is in the order
	types  []prim.Type
}

func (c *verifier) fault(v Value, format string, args ...any) error {
	return fmt.Errorf("b%d: %s: %s", c.Nodes[v].Block, c.NodeString(v), fmt.Sprintf(format, args...))
}

func (c *verifier) rings() error {
	if c.Entry == 0 {
		return errors.New("the function has no entry")
	}
	count := int32(0)
	for b := c.Entry; b != 0; b = c.Blocks[b].Next {
		if c.listed[b] {
			return fmt.Errorf("b%d is in the order twice", b)
		}
		c.listed[b] = true
		head := c.Blocks[b].Head
		for prev, v := head, c.First(b); ; prev, v = v, c.Nodes[v].Next {
			isStray := v != head && (c.IsHead(v) || c.place[v] != 0)
			if c.Nodes[v].Prev != prev || isStray {
				return fmt.Errorf("b%d: the ring of nodes is broken after v%d", b, prev)
			}
			if v == head {
				break
			}
			count++
			c.place[v] = count
			switch {
			case c.Nodes[v].Block != b:
				return c.fault(v, "it is linked into b%d", b)
			case c.Info(v).Is(op.Floating):
				return c.fault(v, "a floating node is in a block")
			case c.Code(v) == op.Phi && prev != head && c.Code(prev) != op.Phi:
				return c.fault(v, "a phi follows another operation")
			case c.Info(prev).Is(op.Ends):
				return c.fault(v, "it follows a terminator")
			}
		}
		if !c.Info(c.Last(b)).Is(op.Ends) {
			return fmt.Errorf("b%d has no terminator", b)
		}
	}
	return nil
}

func (c *verifier) edges() error {
	if len(c.Blocks[c.Entry].Preds) > 0 {
		return errors.New("the entry has a predecessor")
	}
	type edge struct{ from, to BlockID }
	unmatched := map[edge]bool{}
	for b := c.Entry; b != 0; b = c.Blocks[b].Next {
		block := &c.Blocks[b]
		for _, s := range block.Succs {
			if unmatched[edge{b, s}] || !c.listed[s] {
				return fmt.Errorf("b%d: the successor b%d is repeated or outside the order", b, s)
			}
			unmatched[edge{b, s}] = true
		}
		if len(block.Weights) != 0 && len(block.Weights) != len(block.Succs) {
			return fmt.Errorf("b%d has %d weights for %d successors", b, len(block.Weights), len(block.Succs))
		}
		targets, count := c.targets(c.Last(b))
		for _, s := range targets {
			if !unmatched[edge{b, s}] {
				return c.fault(c.Last(b), "b%d is not a successor", s)
			}
		}
		if count >= 0 && count != len(block.Succs) {
			return c.fault(c.Last(b), "it needs %d successors", count)
		}
	}
	for b := c.Entry; b != 0; b = c.Blocks[b].Next {
		for _, p := range c.Blocks[b].Preds {
			if !unmatched[edge{p, b}] {
				return fmt.Errorf("b%d: the predecessor b%d is repeated or does not lead here", b, p)
			}
			delete(unmatched, edge{p, b})
		}
	}
	for b := c.Entry; b != 0 && len(unmatched) > 0; b = c.Blocks[b].Next {
		for _, s := range c.Blocks[b].Succs {
			if unmatched[edge{b, s}] {
				return fmt.Errorf("b%d lacks the predecessor b%d", s, b)
			}
		}
	}
	return nil
}

// targets returns the blocks that a terminator names, and how many successors it has, or -1 for any number.
func (c *verifier) targets(v Value) ([]BlockID, int) {
	switch n := &c.Nodes[v]; n.Op {
	case op.Br:
		return nil, 1
	case op.BrUnwound:
		return nil, max(2, len(c.Blocks[n.Block].Succs))
	case op.Brcond:
		return nil, 2
	case op.Switch:
		targets := []BlockID{c.Switches[n.Aux].Default}
		for _, each := range c.Switches[n.Aux].Cases {
			targets = append(targets, each.Target)
		}
		return targets, -1
	case op.IndirectBr:
		if n.Aux != 0 {
			return c.JumpTables[n.Aux-1].Targets, -1
		}
	case op.Ret, op.TailCall, op.Unreachable:
		return nil, 0
	}
	return nil, -1
}

// operands checks that every operand exists, and the counts and lists of uses.
func (c *verifier) operands() error {
	uses := make([]int32, len(c.Nodes))
	for v := range Value(len(c.Nodes)) {
		if c.Code(v) == op.Invalid {
			continue
		}
		if c.Nodes[v].Block != 0 && c.place[v] == 0 {
			return c.fault(v, "it is in no block of the order")
		}
		for _, a := range c.Args(v) {
			if c.place[a] == 0 && !c.Info(a).Is(op.Floating) {
				return c.fault(v, "the operand v%d was removed or never placed", a)
			}
			uses[a]++
		}
	}
	for v, count := range uses {
		switch n := &c.Nodes[v]; {
		case n.Op == op.Invalid:
		case n.Uses != count:
			return c.fault(Value(v), "it has %d uses but counts %d", count, n.Uses)
		case !c.listsUses(Value(v)):
			return c.fault(Value(v), "its list of uses is broken")
		}
	}
	return nil
}

func (c *verifier) listsUses(v Value) bool {
	prev, at := int32(0), c.Nodes[v].firstUse
	for range c.Nodes[v].Uses {
		user := &c.Nodes[c.uses[at].user]
		isOperand := at >= user.first && at < user.first+user.count
		if !isOperand || c.args[at] != v || c.uses[at].prev != prev {
			return false
		}
		prev, at = at, c.uses[at].next
	}
	return at == 0
}

func (c *verifier) nodes() error {
	var tree dominance.Tree[BlockID]
	tree.Compute(len(c.Blocks), c.Entry,
		func(b BlockID) []BlockID { return c.Blocks[b].Preds },
		func(b BlockID) []BlockID { return c.Blocks[b].Succs })
	for b := c.Entry; b != 0; b = c.Blocks[b].Next {
		preds := c.Blocks[b].Preds
		for v := c.First(b); !c.IsHead(v); v = c.Nodes[v].Next {
			if c.Code(v) == op.Phi && c.NumArgs(v) != len(preds) {
				return c.fault(v, "the block has %d predecessors", len(preds))
			}
			for i, a := range c.Args(v) {
				user := v
				if c.Code(v) == op.Phi {
					user = c.Last(preds[i])
				}
				from, to := c.Nodes[a].Block, c.Nodes[user].Block
				switch {
				case from == 0 || !tree.Reaches(to):
				case !tree.Dominates(from, to):
					return c.fault(v, "the operand v%d does not dominate it", a)
				case c.place[a] >= c.place[user]:
					return c.fault(v, "the operand v%d comes later in the order", a)
				}
			}
			if !c.wellTyped(v) {
				return c.fault(v, "the operation does not take the types %v", c.types)
			}
			if c.Essential(v) != isEssential(&c.Nodes[v], c.Info(v).Traits) {
				return c.fault(v, "whether it may be dropped has changed since it was built")
			}
			if !c.accessFits(v) {
				return c.fault(v, "the type in memory does not fit")
			}
		}
	}
	return nil
}

func (c *verifier) wellTyped(v Value) bool {
	args := c.Args(v)
	switch c.Code(v) {
	case op.Call, op.TailCall:
		args = args[:min(1, len(args))]
	case op.Ret, op.Barrier, op.InlineAssembly, op.IntrinsicValue, op.IntrinsicEffect:
		args = nil
	}
	c.types = c.types[:0]
	for _, a := range args {
		c.types = append(c.types, c.Type(a))
	}
	check := c.Info(v).WellTyped
	return check == nil || check(c.Type(v), c.types)
}

func (c *verifier) accessFits(v Value) bool {
	memory := c.Access(v).Type()
	switch c.Code(v) {
	case op.Load:
		return c.Type(v) == memory
	case op.Anyextload, op.Zextload, op.Sextload:
		return c.Type(v).Wider(memory)
	case op.Store:
		return c.Type(c.Arg(v, 0)) == memory
	case op.Truncstore:
		return c.Type(c.Arg(v, 0)).Wider(memory)
	}
	return true
}
