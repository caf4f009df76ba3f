package isel

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/machine"
	"github.com/tdgen/tdgen/internal/core/rewrite"
)

// Lowerer applies the target's lowering rules.
type Lowerer struct {
	machine *machine.Machine
	roots   dag.Filter
}

// Run visits only the nodes at which a rule of this processor starts.
func (l *Lowerer) Run(c *rewrite.Context) {
	g := c.Graph
	if l.machine != c.Machine {
		l.machine = c.Machine
		l.roots = g.NewFilter(0)
		for code, rooted := range c.Machine.Rooted {
			if rooted&machine.Lowerings != 0 {
				l.roots[code] = dag.Any
			}
		}
	}
	budget := &c.Budget
	budget.Start(c)
	g.WalkSome(l.roots, func(v dag.Value) {
		if budget.IsSpent(v) {
			g.Unsupported(g.Info(v).Name + budget.Blame())
		}
		if budget.Try(c.Matchers.Lower, v) {
			budget.Charge(v)
		}
	})
}
