package dag

// Budget pays for the nodes that a function has beyond those that are free.
type Budget interface {
	// Charge calls Graph.Unsupported if it cannot pay.
	Charge(nodes int)
}

// LimitGrowth sets the budget until the next Reset.
func (g *Graph) LimitGrowth(free int, b Budget) { g.paid, g.budget = free, b }

// CheckGrowth charges the budget, if there is one. A pass that expands operations calls it after each.
func (g *Graph) CheckGrowth() {
	if len(g.Nodes) > g.paid && g.budget != nil {
		g.budget.Charge(len(g.Nodes) - g.paid)
		g.paid = len(g.Nodes)
	}
}
