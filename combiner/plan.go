package combiner

// What to do at each operation is settled once for a machine, and so is which nodes to visit.
//
// Before legalization those are all at which something may apply. Afterwards most nodes are as the first
// walk left them, and what failed then fails again. So the second walk visits a node only if
//
//   - it is Changed: it is new, an operand is, or an operand has lost its other uses;
//   - the first walk saw that something which runs only after legalization may apply;
//   - or it touches memory, in a block where an access has Changed.

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/machine"
	"github.com/tdgen/tdgen/internal/core/rewrite"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/target"
)

// plan is that of one machine.
type plan struct {
	machine  *machine.Machine
	explains bool
	natives  []native
	work     []work      // by operation
	rules    []ruleClues // the first is for operations without rules
	// These sets of natives run in each phase. Two run at the end of a block rather than at their roots.
	inPhase                  [2]nativeSet
	deadStores, storeMerging nativeSet
	// hasLateMemoryWork is set if a native combine on memory runs only after legalization.
	hasLateMemoryWork bool

	nothing, first, second, secondWithEffects dag.Filter
}

// nativeSet has a bit for each of plan.natives.
type nativeSet uint32

func (s nativeSet) first() int { return bits.TrailingZeros32(uint32(s)) }

// work is what a visit may do.
type work struct {
	natives nativeSet
	rules   uint16 // an index into plan.rules
	role    role
}

// ruleClues are those of the rules that start at one operation.
type ruleClues struct {
	inPhase [2]clues
	late    clues // of those that run only after legalization
}

type role uint8

const (
	extension role = 1 + iota
	reduction
	memoryEffect
	terminator
)

func roleOf(code op.Code, info *op.Info) role {
	switch {
	case info.Is(op.Ends):
		return terminator
	case info.Is(op.Reads | op.Writes):
		return memoryEffect
	case code >= op.FirstTarget:
	case code == op.Zext || code == op.Sext:
		return extension
	case dag.IsReduction(code):
		return reduction
	}
	return 0
}

func newPlan(ctx *rewrite.Context) *plan {
	g, m := ctx.Graph, ctx.Machine
	p := &plan{
		machine:           m,
		explains:          ctx.Explains,
		natives:           make([]native, len(m.Natives)),
		work:              make([]work, len(m.AllOps)),
		rules:             make([]ruleClues, 1, 128),
		nothing:           g.NewFilter(0),
		first:             g.NewFilter(0),
		second:            g.NewFilter(0),
		secondWithEffects: g.NewFilter(0),
	}
	for i := range m.Roots {
		if r := &m.Roots[i]; r.Kind == target.CombineRule {
			p.addRoot(r)
		}
	}
	for i := range m.Natives {
		p.addNative(g, i)
	}
	for i := range m.AllOps {
		role := roleOf(op.Code(i), &m.AllOps[i])
		if role == 0 {
			continue
		}
		p.work[i].role = role
		switch code := op.Code(i); role {
		case terminator: // remember marks it where there are stores
			p.first[code] |= dag.Changed
			p.secondWithEffects[code] |= dag.Changed
		case memoryEffect:
			p.first[code] = dag.Any
			p.secondWithEffects[code] = dag.Any
		default:
			p.visitAt(code)
		}
	}
	return p
}

// visitAt has the first walk visit all nodes of an operation, and the second those that have changed.
func (p *plan) visitAt(code op.Code) {
	p.first[code] = dag.Any
	p.second[code] |= dag.Changed
	p.secondWithEffects[code] |= dag.Changed
}

func (p *plan) addRoot(r *target.Root) {
	runs := r.When.Holds(p.machine.Enabled)
	if !runs && !p.explains {
		return
	}
	w := &p.work[r.Op]
	if w.rules == 0 {
		w.rules = uint16(len(p.rules))
		p.rules = append(p.rules, ruleClues{})
		p.visitAt(r.Op)
	}
	rules, clue := &p.rules[w.rules], clueOf(r)
	if runs && !r.Before {
		rules.late |= clue
	}
	if p.explains {
		clue = anyNode
	}
	if r.Before || p.explains {
		rules.inPhase[rewrite.BeforeLegalizing] |= clue
	}
	if r.After || p.explains {
		rules.inPhase[rewrite.AfterLegalizing] |= clue
	}
}

func (p *plan) addNative(g *dag.Graph, index int) {
	declared, set := &p.machine.Natives[index], nativeSet(1)<<index
	p.natives[index] = newNative(declared)
	if declared.Before {
		p.inPhase[rewrite.BeforeLegalizing] |= set
	}
	if declared.After {
		p.inPhase[rewrite.AfterLegalizing] |= set
	}
	isLate := declared.After && !declared.Before
	touchesMemory := func(code op.Code) bool { return g.Ops[code].Is(op.Reads | op.Writes) }
	p.hasLateMemoryWork = p.hasLateMemoryWork || isLate && slices.ContainsFunc(declared.Roots, touchesMemory)
	switch {
	case declared.Name == "drop_dead_stores":
		p.deadStores = set
	case declared.Name == "merge_stores":
		p.storeMerging = set
	case p.natives[index].apply == nil:
		g.Unsupported(fmt.Sprintf("the native combine %q", declared.Name))
	default:
		for _, code := range declared.Roots {
			p.work[code].natives |= set
			p.visitAt(code)
			if isLate {
				p.second[code] = dag.Any
				p.secondWithEffects[code] = dag.Any
			}
		}
	}
}

// choosePlan settles what runs on the context's machine and in its phase.
func (c *Combiner) choosePlan() {
	if p := c.plan; p == nil || p.machine != c.ctx.Machine || p.explains != c.ctx.Explains {
		c.plan = newPlan(c.ctx)
	}
	c.natives = c.plan.inPhase[c.ctx.Phase]
}

// enter starts on a block, and returns which of its nodes are to be visited.
func (c *Combiner) enter(b dag.BlockID) dag.Filter {
	c.flow.enter(c.g, b)
	c.memory.reset()
	switch {
	case !c.flow.reachable:
		c.leaveDeadBlock()
		return c.plan.nothing
	case c.beforeLegalizing:
		return c.plan.first
	case c.plan.hasLateMemoryWork || c.hasChangedAccess(b):
		return c.plan.secondWithEffects
	}
	c.memory.isPartlySeen = true
	return c.plan.second
}

// hasChangedAccess reports whether there can be more to learn of a block's memory than the first walk did.
func (c *Combiner) hasChangedAccess(b dag.BlockID) bool {
	g := c.g
	for v := g.First(b); !g.IsHead(v); v = g.Nodes[v].Next {
		if g.Marks(v)&dag.Changed != 0 && g.Info(v).Is(op.Accesses) {
			return true
		}
	}
	return false
}

// retryLater has the second walk visit a node, at which the first has met something that must wait until then.
func (c *Combiner) retryLater(v dag.Value) {
	if c.beforeLegalizing {
		c.g.Mark(v, dag.Changed)
	}
}
