package simt

// The vector legalizer computes all lanes of one operation before the next, which would keep them
// all in registers. So what needs only one operand is put off until its first user in the block.

import (
	"github.com/tdgen/tdgen/internal/dag"
	"github.com/tdgen/tdgen/internal/isel"
	"github.com/tdgen/tdgen/runtime/op"
)

// maxDeferred bounds a chain of nodes that wait for each other.
const maxDeferred = 8

func (p *Passes) sink() {
	g := p.g
	chain := make([]uint8, len(g.Nodes)) // how long a deferred node's chain is
	var bring func(v, before dag.Value)
	bring = func(v, before dag.Value) {
		if chain[v] == 0 {
			return
		}
		chain[v] = 0
		for _, a := range g.Args(v) {
			bring(a, before)
		}
		moveBefore(g, v, before)
	}
	p.values = p.values[:0]
	p.eachNode(func(v dag.Value) {
		if g.Info(v).Is(op.Ends) {
			for _, a := range p.values {
				bring(a, v)
			}
			p.values = p.values[:0]
		}
		operands, longest := 0, uint8(0)
		for _, a := range g.Args(v) {
			if g.Nodes[a].Block != 0 {
				operands, longest = operands+1, max(longest, chain[a])
			}
		}
		if !g.Info(v).Is(dag.Impure) && (operands <= 1 || isel.Regroups(g, v)) && longest < maxDeferred {
			chain[v], p.values = longest+1, append(p.values, v)
			return
		}
		for _, a := range g.Args(v) {
			bring(a, v)
		}
	})
}

func moveBefore(g *dag.Graph, v, before dag.Value) {
	n := &g.Nodes[v]
	g.Nodes[n.Prev].Next, g.Nodes[n.Next].Prev = n.Next, n.Prev
	n.Prev, n.Next = g.Nodes[before].Prev, before
	g.Nodes[n.Prev].Next, g.Nodes[before].Prev = v, v
}
