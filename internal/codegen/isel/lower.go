package isel

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/machine"
	"github.com/tdgen/tdgen/internal/core/rewrite"
	"github.com/tdgen/tdgen/runtime/target"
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
		for i := range c.Machine.Roots {
			if r := &c.Machine.Roots[i]; r.Kind == target.LoweringRule && r.When.Holds(c.Machine.Enabled) {
				l.roots[r.Op] = dag.Any
			}
		}
	}
	filter := l.roots
	if c.Explains {
		filter = g.NewFilter(dag.Any)
	}
	budget := &c.Budget
	budget.Start(c)
	g.WalkSome(filter, func(v dag.Value) {
		if budget.IsSpent(v) {
			g.Unsupported(g.Info(v).Name + budget.Blame())
		}
		if budget.Try(c.Matchers.Lower, v) {
			budget.Charge(v)
		}
	})
}
