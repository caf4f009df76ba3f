package combiner

// What to do at each operation is settled once for a machine, and so is which nodes to visit.
//
// Before legalization those are all at which something may apply. Afterwards most nodes are as the first
// walk left them, and nothing that failed then can succeed now. So the second walk visits a node only if
//
//   - it is Changed: it is new, an operand is, or an operand has lost its other uses;
//   - an operand was Changed, since patterns look further than one node;
//   - something starts at it that runs only after legalization;
//   - or it touches memory, in a block where an access has Changed.

import (
	"fmt"
	"math/bits"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/machine"
	"github.com/tdgen/tdgen/internal/core/rewrite"
	"github.com/tdgen/tdgen/runtime/op"
)

// plan is that of one machine.
type plan struct {
	machine *machine.Machine
	natives []native
	work    []work // by operation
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
	rules   machine.Rooted
	role    role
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

func newPlan(g *dag.Graph, m *machine.Machine) *plan {
	p := &plan{
		machine:           m,
		natives:           make([]native, len(m.Natives)),
		work:              make([]work, len(m.AllOps)),
		nothing:           g.NewFilter(0),
		first:             g.NewFilter(0),
		second:            g.NewFilter(dag.Changed | dag.Requested),
		secondWithEffects: g.NewFilter(dag.Changed | dag.Requested),
	}
	for i := range m.Natives {
		p.addNative(g, i)
	}
	late := p.inPhase[rewrite.AfterLegalizing] &^ p.inPhase[rewrite.BeforeLegalizing]
	p.hasLateMemoryWork = late&(p.deadStores|p.storeMerging) != 0
	for code, rules := range m.Rooted {
		w := &p.work[code]
		role := roleOf(op.Code(code), &m.AllOps[code])
		if rules == 0 && role == 0 && w.natives == 0 {
			continue
		}
		w.rules, w.role = rules, role
		if rules&machine.CombinesBefore != 0 || role != 0 || w.natives != 0 {
			p.first[code] = dag.Any
		}
		if rules&machine.CombinesOnlyAfter != 0 || w.natives&late != 0 {
			p.second[code] = dag.Any
		}
		if p.second[code] == dag.Any || role == memoryEffect || role == terminator {
			p.secondWithEffects[code] = dag.Any
		}
		if role == memoryEffect && w.natives&late != 0 {
			p.hasLateMemoryWork = true
		}
	}
	return p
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
		}
	}
}

// choosePlan settles what runs on the context's machine and in its phase.
func (c *Combiner) choosePlan() {
	if m := c.ctx.Machine; c.plan == nil || c.plan.machine != m {
		c.plan = newPlan(c.g, m)
	}
	c.natives = c.plan.inPhase[c.ctx.Phase]
	switch {
	case c.rules == nil:
		c.rooted = 0
	case c.beforeLegalizing:
		c.rooted = machine.CombinesBefore
	default:
		c.rooted = machine.CombinesAfter
	}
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
