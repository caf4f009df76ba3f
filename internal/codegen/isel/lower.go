package isel

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/rewrite"
)

// Lower applies the target's lowering rules.
func Lower(c *rewrite.Context) {
	g := c.Graph
	budget := &c.Budget
	budget.Start(c)
	g.Walk(func(v dag.Value) {
		if budget.IsSpent(v) {
			g.Unsupported(g.Info(v).Name + budget.Blame())
		}
		if budget.Try(c.Matchers.Lower, v) {
			budget.Charge(v)
		}
	})
}
