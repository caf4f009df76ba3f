// Package rewrite is what generated rules and native combines work through.
package rewrite

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/machine"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// Phase says how far a function has come.
type Phase uint8

// The phases.
const (
	// BeforeLegalizing, anything may be built. It includes the legalizer's own walk.
	BeforeLegalizing Phase = iota
	// AfterLegalizing, only what can be selected may be built.
	AfterLegalizing
)

// Matcher tries a kind of rule on v. It returns the value that stands for v, or zero.
// For a node without a result, that is the node that takes its place.
type Matcher func(r *Rewriter, v dag.Value) dag.Value

// Matchers are a target's generated rules on graphs.
type Matchers struct{ Combine, Expand, Lower Matcher }

// Context is the state of one worker. It is reused from function to function.
type Context struct {
	Graph    *dag.Graph
	Machine  *machine.Machine
	Matchers Matchers
	Phase    Phase
	// Optimize is false at -O0.
	Optimize bool
	// Observer is nil unless rules are counted, traced or switched off.
	Observer Observer
	// Explains is set if the matchers are to be asked even where no rule can apply, so that they can say why.
	Explains bool
	// OnAction, unless it is nil, is told of each row of the action table that a node of legal types follows.
	OnAction func(v dag.Value, action *target.Action)
	// Demander is the search that has offered the lanes that are demanded of a value.
	Demander interface {
		Demand(lanes, v dag.Value) dag.Value
	}
	// Last is the rule that was applied last.
	Last target.RuleID
	// Budget is that of the pass that is expanding or lowering.
	Budget Budget

	rewriter Rewriter
}

// Outcome is how far an attempt at a rule came once its pattern had matched.
type Outcome uint8

// The outcomes.
const (
	RefusedByCondition Outcome = iota
	RefusedAsIllegal
	Applied
)

// Observer follows the rules.
type Observer interface {
	// Observe is told how an attempt ended, before anything is built. It may veto an application.
	Observe(rule target.RuleID, v dag.Value, outcome Outcome) (allowed bool)
}

// Fire must be asked right before a rule changes anything, and reports whether it may.
func (c *Context) Fire(rule target.RuleID, v dag.Value) bool {
	c.Last = rule
	return c.Observer == nil || c.Observer.Observe(rule, v, Applied)
}

// Refuse records why a rule that matched was not applied.
func (c *Context) Refuse(rule target.RuleID, v dag.Value, why Outcome) {
	if c.Observer != nil {
		c.Observer.Observe(rule, v, why)
	}
}

// MayBuild reports whether this phase allows an operation on the types that its op.Info.Key names.
func (c *Context) MayBuild(code op.Code, first, second prim.Type) bool {
	return c.Phase == BeforeLegalizing || c.Machine.Selects(code, first, second)
}

// Match runs a matcher on v, with the cursor at v, and returns what it gives.
func (c *Context) Match(matcher Matcher, v dag.Value) dag.Value {
	return matcher(c.Rewriter(), v)
}

// Rewriter returns what a matcher is to be given for the context's graph.
func (c *Context) Rewriter() *Rewriter {
	if c.rewriter.c != c || c.rewriter.g != c.Graph {
		c.rewriter = Rewriter{NewView(c)}
	}
	return &c.rewriter
}

// Try runs a matcher on v, with the cursor at v, and replaces v if a rule applies.
func (c *Context) Try(matcher Matcher, v dag.Value) bool {
	with := c.Match(matcher, v)
	if with == 0 || with == v {
		return false
	}
	c.Graph.Replace(v, with)
	return true
}

// Convert takes x to the type t, as one of the two steps of a conversion that goes Through a third type.
func (c *Context) Convert(conversion op.Code, t prim.Type, x dag.Value) dag.Value {
	g := c.Graph
	step := target.ConversionStep(g.Ops[conversion].Prim, g.Type(x), t)
	if step == prim.None {
		return x
	}
	code := slices.IndexFunc(g.Ops, func(info op.Info) bool { return info.Prim == step })
	return g.Op(op.Code(code), t, x)
}
