// Package combiner simplifies a graph, before and after legalization.
//
// One walk visits operands before their users. At each node it tries the target's
// generated peephole rules, then the native combines: algorithms that the description
// switches on by name. What they build is visited in its turn, so there is no
// worklist, and a node that nothing applies to is looked at once:
//
//	store x, p
//	v1 = load p        store-to-load forwarding replaces v1 by x
//	v2 = sub v1, x     is visited as sub x, x, which a rule replaces by 0
//	v3 = mul y, v2     is visited as mul y, 0
//
// After legalization the walk visits only what has changed since: see plan.go.
// natives.go lists the native combines, and each one's file opens with its idea.
package combiner

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/rewrite"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

const (
	// A function may take this many rewrites for each node, and spareRewrites more.
	rewritesPerNode = 8
	spareRewrites   = 256
	// maxWalks bounds the walks that follow one another while edges go.
	maxWalks = 3
)

// Combiner holds what is reused from function to function.
type Combiner struct {
	// Warnings names the rules that the last Run stopped for not coming to an end.
	Warnings []string

	ctx              *rewrite.Context
	g                *dag.Graph
	beforeLegalizing bool // before legalization

	rewriter *rewrite.Rewriter
	rules    rewrite.Matcher
	plan     *plan
	natives  nativeSet // of the plan, in this phase
	native   *native   // the one being tried
	built    int       // the nodes from this one on were built by it

	budget  int
	suspect rewrite.Suspects
	// dropped is set once a rewrite has left out some computation, rather than restated it.
	dropped bool

	flow   flow
	memory memory
	demand demand
	bytes  []byte
	lanes  []lane
	mask   []int
	values []dag.Value
	// widened holds extensions of loaded vectors. They join their loads last, so that rules can see them.
	widened []dag.Value
}

// Run simplifies the context's graph.
func (c *Combiner) Run(ctx *rewrite.Context) {
	c.ctx = ctx
	c.g = ctx.Graph
	c.beforeLegalizing = ctx.Phase == rewrite.BeforeLegalizing
	ctx.Demander = demander{c}
	c.rewriter = ctx.Rewriter()
	c.rules = ctx.Matchers.Combine
	c.choosePlan()
	if c.beforeLegalizing {
		c.g.UnmarkAll(dag.Changed)
	}
	c.Warnings = nil
	c.suspect = c.suspect[:0]
	c.widened = c.widened[:0]
	c.dropped = false
	c.budget = rewritesPerNode*len(c.g.Nodes) + spareRewrites
	for range maxWalks {
		c.flow.reset(c.g)
		c.g.WalkBlocks(c.enter, c.visit)
		if !c.flow.edgesRemoved {
			break
		}
		c.flow.finish(c.g)
		c.dropped = true
	}
	c.joinExtensions()
	// Counting uses finds all that is dead but for cycles, and those pass through phis.
	if c.flow.hasPhis && c.dropped {
		c.g.Sweep()
	}
	if c.budget <= 0 {
		c.warn()
	}
}

func (c *Combiner) visit(v dag.Value) {
	g := c.g
	code := g.Code(v)
	g.Unmark(v, dag.Changed)
	if c.budget <= 0 {
		return
	}
	work := c.plan.work[code]
	if work.role == extension && c.beforeLegalizing && c.extendsVectorLoad(v) {
		c.widened = append(c.widened, v)
		return
	}
	if work.rules != 0 && c.mayMatch(v, &c.plan.rules[work.rules]) {
		old := len(g.Nodes)
		if with := c.rules(c.rewriter, v); with != 0 && with != v {
			g.Replace(v, with)
			c.spendBudget()
			c.noteReplacement(g.Resolve(v), old)
			return
		}
	}
	for set := work.natives & c.natives; set != 0; set &= set - 1 {
		c.begin(&c.plan.natives[set.first()])
		if c.native.apply(c, v) {
			return
		}
		if c.built < len(g.Nodes) || g.Cursor() != v {
			c.abandon()
			g.Before(v)
		}
	}
	switch {
	case work.role == reduction && !c.hasReduction(v):
		g.Replace(v, g.ExpandReduction(v))
	case work.role == memoryEffect && !c.memory.isPartlySeen:
		c.remember(v)
	case work.role == terminator && c.memory.stores > 0:
		c.optimizeStores(v)
	}
}

// hasReduction reports whether the machine has v's reduction for some vector of its elements.
func (c *Combiner) hasReduction(v dag.Value) bool {
	m := c.ctx.Machine
	for _, t := range m.LegalTypes {
		if t.IsVector() && t.Elem() == c.g.Type(v) && m.Selects(c.g.Code(v), t, prim.Void) {
			return true
		}
	}
	return false
}

func (c *Combiner) extendsVectorLoad(v dag.Value) bool {
	g := c.g
	return g.Type(v).IsVector() && g.Code(g.Arg(v, 0)) == op.Load
}

func (c *Combiner) joinExtensions() {
	for _, v := range c.widened {
		if c.rules != nil && c.g.Code(v) != op.Invalid {
			c.g.Before(v)
			c.g.Pos = c.g.Nodes[v].Pos
			c.ctx.Try(c.rules, v)
		}
	}
	if len(c.widened) > 0 {
		c.g.Sweep()
	}
}

// begin starts an attempt. A native combine first builds what it wants, and then
// asks commit whether it may use it, so that none can forget about legality.
func (c *Combiner) begin(n *native) { c.native, c.built = n, len(c.g.Nodes) }

// commit reports whether the attempt on v may change the graph. If not, what it built is gone.
func (c *Combiner) commit(v dag.Value) bool {
	switch {
	case !c.builtLegally():
		c.ctx.Refuse(c.native.rule, v, rewrite.RefusedAsIllegal)
	case c.ctx.Fire(c.native.rule, v):
		c.built = len(c.g.Nodes)
		c.spendBudget()
		return true
	}
	c.abandon()
	return false
}

// replace commits an attempt whose result is a value for v.
func (c *Combiner) replace(v, with dag.Value) bool {
	old := c.built
	if with == 0 || with == v || !c.commit(v) {
		return false
	}
	c.g.Replace(v, with)
	c.noteReplacement(with, old)
	return true
}

// noteReplacement is given how many nodes there were before the rewrite.
func (c *Combiner) noteReplacement(with dag.Value, old int) {
	c.dropped = c.dropped || int(with) < old || c.g.Nodes[with].Block == 0 || c.g.Type(with).IsVector()
}

// remove commits an attempt whose result is that v goes.
func (c *Combiner) remove(v dag.Value) bool {
	if !c.commit(v) {
		return false
	}
	c.g.Remove(v)
	c.dropped = true
	return true
}

func (c *Combiner) builtLegally() bool {
	if c.beforeLegalizing {
		return true
	}
	for v := dag.Value(c.built); int(v) < len(c.g.Nodes); v++ {
		if n := &c.g.Nodes[v]; n.Block != 0 && n.Op != op.Invalid {
			if key := c.g.KeyTypes(v); !c.ctx.MayBuild(n.Op, key[0], key[1]) {
				return false
			}
		}
	}
	return true
}

func (c *Combiner) abandon() {
	c.g.RemoveFrom(dag.Value(c.built))
	c.built = len(c.g.Nodes)
}

// hasOneUse reports whether v goes once its one user does.
func (c *Combiner) hasOneUse(v dag.Value) bool { return c.g.Nodes[v].Uses == 1 }

// inBlock reports whether v is in the visited block, so that rebuilding it at the cursor moves it into no loop.
func (c *Combiner) inBlock(v dag.Value) bool { return c.g.Nodes[v].Block == c.flow.block }

func (c *Combiner) spendBudget() {
	c.budget--
	if c.budget < rewrite.MaxSuspects {
		c.suspect.Add(c.ctx.Last)
	}
}

func (c *Combiner) warn() {
	c.Warnings = append(c.Warnings, "combining stopped early, because these rules undo each other: "+c.suspect.Names(c.ctx.Machine.Description))
}
