package legalize

// Nearly all nodes are legal as they come. So one look along the array of nodes requests the others,
// and the walk visits only those and what it builds.

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// shape is all that decides the legality of most nodes.
type shape struct {
	code          op.Code
	result, first prim.Type
}

// shapeCache holds some shapes that were found legal.
type shapeCache [256]shape

func (c *shapeCache) slot(s shape) *shape {
	const spread = 0x9E3779B1
	return &c[(uint32(s.result)+uint32(s.first)<<3+uint32(s.code)<<12)*spread>>24]
}

// survey marks the nodes that need work as Requested.
func (l *Legalizer) survey() {
	g := l.g
	for v := l.nextUnknown(0); v != 0; v = l.nextUnknown(v) {
		s, info := shapeOf(g, &g.Nodes[v]), g.Info(v)
		switch {
		case !l.isLegal(s.result):
			g.Mark(v, dag.Requested)
			g.MarkUsers(v, dag.Requested)
		case !info.Is(op.Floating) && !l.mayStay(v, l.actionOf(v)):
			g.Mark(v, dag.Requested)
		case isDecidedByShape(s.code, info):
			*l.legalShapes.slot(s) = s
		}
	}
}

// nextUnknown returns the next node that is not known to be legal, or zero. It calls nothing, so its loop stays in registers.
func (l *Legalizer) nextUnknown(after dag.Value) dag.Value {
	g := l.g
	for v := int(after) + 1; v < len(g.Nodes); v++ {
		n := &g.Nodes[v]
		if n.Op == op.Invalid {
			continue
		}
		if s := shapeOf(g, n); *l.legalShapes.slot(s) != s {
			return dag.Value(v)
		}
		isAccess := n.Op == op.Load || n.Op == op.Store
		if isAccess && !l.isAlignedAccess(dag.Access(n.Aux)) {
			return dag.Value(v)
		}
		n.Settle()
	}
	return 0
}

func shapeOf(g *dag.Graph, n *dag.Node) shape {
	return shape{n.Op, n.Type, g.Nodes[g.FirstArg(n)].Type}
}

func isDecidedByShape(code op.Code, info *op.Info) bool {
	for _, source := range info.Key {
		if source == op.MemoryType || source > op.FirstOperand {
			return false
		}
	}
	return !isSpecial(code) || code == op.Load || code == op.Store
}

func (l *Legalizer) actionOf(v dag.Value) *target.Action {
	key := l.g.KeyTypes(v)
	return l.m.Action(l.g.Code(v), key[0], key[1])
}

// mayStay reports whether a node needs no work, provided that its types are legal.
func (l *Legalizer) mayStay(v dag.Value, action *target.Action) bool {
	return action.How == target.Legal && (!isSpecial(l.g.Code(v)) || l.isPlain(v))
}
