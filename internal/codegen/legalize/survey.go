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
	return &c[((uint32(s.result)+uint32(s.first)<<3)*spread+uint32(s.code)<<8)*spread>>24]
}

// survey marks the nodes that need work as Requested.
func (l *Legalizer) survey() {
	g := l.g
	nodes := g.Nodes
	for i := range nodes {
		n, v := &nodes[i], dag.Value(i)
		if n.Op == op.Invalid {
			continue
		}
		s := shape{code: n.Op, result: n.Type}
		if g.NumArgs(v) > 0 {
			s.first = nodes[g.Arg(v, 0)].Type
		}
		isAccess := n.Op == op.Load || n.Op == op.Store
		if *l.legalShapes.slot(s) != s || isAccess && !l.isPlainAccess(g.Access(v)) {
			l.surveyNode(v, s)
		} else if n.Uses > 0 {
			g.Unmark(v, dag.Due)
		}
	}
}

func (l *Legalizer) surveyNode(v dag.Value, s shape) {
	g := l.g
	info := g.Info(v)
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
