package rewrite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/target"
)

const (
	// maxChain is how many rewrites may follow from each other. More means that rules go in a circle.
	maxChain = 100
	// MaxSuspects is how many of the last rewrites are looked at when a budget is spent.
	MaxSuspects = 32
)

// Suspects are the rules that were applied just before a budget was spent.
type Suspects []target.RuleID

// Add notes a rule.
func (s *Suspects) Add(rule target.RuleID) {
	if !slices.Contains(*s, rule) {
		*s = append(*s, rule)
	}
}

// Names lists the rules with their places.
func (s Suspects) Names(d *target.Description) string {
	var names []string
	for _, id := range slices.Sorted(slices.Values(s)) {
		names = append(names, fmt.Sprintf("%s (%s)", d.Rules[id].Name, d.Rules[id].Place))
	}
	return strings.Join(names, ", ")
}

// Blame returns a clause for the refusal of an operation, or "" if no rule is suspected.
func (s Suspects) Blame(d *target.Description) string {
	if len(s) == 0 {
		return ""
	}
	return ", for which the rules " + s.Names(d) + " undo each other,"
}

// Budget stops lowerings and expansions that go in a circle. A sound expansion may be large, but
// each of its steps comes closer to what the machine has. So it is the length of a chain of
// rewrites that is bounded, and not their number as in the combiner.
type Budget struct {
	c        *Context
	firstNew int
	chains   []uint8 // for each node from firstNew on, how many rewrites led to it
	suspects Suspects
}

// Start begins a walk over c's graph.
func (b *Budget) Start(c *Context) {
	b.c = c
	b.firstNew = len(c.Graph.Nodes)
	b.chains = b.chains[:0]
	b.suspects = b.suspects[:0]
}

func (b *Budget) chain(v dag.Value) uint8 {
	if i := int(v) - b.firstNew; i >= 0 && i < len(b.chains) {
		return b.chains[i]
	}
	return 0
}

// IsSpent reports whether too many rewrites have led to v.
func (b *Budget) IsSpent(v dag.Value) bool { return b.chain(v) >= maxChain }

// Try is Context.Try, but notes the rule if the budget is nearly spent.
func (b *Budget) Try(matcher Matcher, v dag.Value) bool {
	applied := b.c.Try(matcher, v)
	if applied && b.chain(v) >= maxChain-MaxSuspects {
		b.suspects.Add(b.c.Last)
	}
	return applied
}

// Charge accounts for the nodes that a rewrite of v has built.
func (b *Budget) Charge(v dag.Value) {
	g := b.c.Graph
	g.CheckGrowth()
	next := b.chain(v) + 1
	for len(b.chains) < len(g.Nodes)-b.firstNew {
		b.chains = append(b.chains, next)
	}
}

// Blame is Suspects.Blame for the rules that Try has noted.
func (b *Budget) Blame() string { return b.suspects.Blame(b.c.Machine.Description) }
