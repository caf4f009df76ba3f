// Package legalize leaves a function with only the scalar types and operations that its machine has.
//
// One walk does both type and operation legalization. A visit rewrites a node into simpler
// nodes, which are visited in their turn, so each step only has to come closer. A value whose type
// no register holds is replaced by a bundle of legal parts, which its users take apart: it is
// promoted to one wider integer, or expanded into several words. On a 64-bit machine
//
//	s = add i128 a, b
//
// becomes, with a = bundle a0, a1 and b = bundle b0, b1,
//
//	s0    = add i64 a0, b0
//	carry = ult s0, a0
//	s1    = add i64 (add i64 a1, b1), (zext carry)
//	s     = bundle s0, s1
//
// If the machine has no ult, the walk comes to that next, and package plan says what to do.
// Once every user of s has taken s0 and s1,
// the bundle goes. Vectors are legal already: see package vectors.
package legalize

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/codegen/legalize/calls"
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/machine"
	"github.com/tdgen/tdgen/internal/core/rewrite"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/runtime/target/plan"
)

// Legalizer is the pass. The calls that it makes refer to its memory until it starts on another function.
type Legalizer struct {
	c *rewrite.Context
	g *dag.Graph
	m *machine.Machine

	planner *plan.Planner
	word    prim.Type // the widest legal integer
	legal   [prim.FloatKind + 1][129]bool
	chunks  []prim.Type // what memory can be copied in, from the widest on

	legalShapes shapeCache
	requested   dag.Filter

	library  calls.Lowerer
	switches switchLowerer

	bundles       []dag.Value
	forwardRefs   []dag.Value // parts of values that the walk had not reached
	scratch       []dag.Value // backs the lists of parts during one visit
	blocksChanged bool
}

// Run legalizes c's function.
func (l *Legalizer) Run(c *rewrite.Context) {
	g := c.Graph
	if l.m != c.Machine {
		l.setMachine(c.Machine)
		l.requested = g.NewFilter(dag.Requested | dag.Due)
	}
	l.c, l.g = c, g
	l.library.Start(c)
	l.bundles = l.bundles[:0]
	l.forwardRefs = l.forwardRefs[:0]
	l.blocksChanged = false
	l.c.Budget.Start(c)

	if c.OnAction == nil {
		l.survey()
		g.WalkSome(l.requested, l.visit)
	} else {
		g.Walk(l.visit)
	}
	l.unbundle()
	if g.Function.NoRedZone {
		l.checkRedZone()
	}
	if l.blocksChanged {
		g.Reorder()
	}
	if len(l.bundles) > 0 {
		g.Sweep()
	}
}

func (l *Legalizer) setMachine(m *machine.Machine) {
	l.m = m
	l.planner = plan.New(m, m.AllOps, m.LegalTypes, m.Pointer)
	l.word = l.planner.Word
	clear(l.legalShapes[:])
	clear(l.legal[:])
	l.legal[prim.VoidKind][0] = true
	for _, t := range m.LegalTypes {
		if t.IsVector() || t.Kind() > prim.FloatKind || t.Width() >= len(l.legal[0]) {
			continue
		}
		l.legal[t.Kind()][t.Width()] = true
	}
	l.chunks = chunksOf(m, l.word)
}

func (l *Legalizer) isLegal(t prim.Type) bool {
	kind, width := t.Kind(), t.Width()
	return kind > prim.FloatKind || t.IsVector() || width < len(l.legal[0]) && l.legal[kind][width] && t != prim.BF16
}

func (l *Legalizer) hasLegalTypes(v dag.Value) bool {
	g := l.g
	if !l.isLegal(g.Type(v)) {
		return false
	}
	if g.Code(v) == op.Phi {
		return true
	}
	own := g.Type(v)
	for i, a := range g.Args(v) {
		if t := g.Type(a); t != own && !l.isLegal(t) && g.Info(v).Static>>i&1 == 0 {
			return false
		}
	}
	return true
}

// isSpecial reports whether an operation may need work even where the machine has it.
func isSpecial(code op.Code) bool {
	switch code {
	case op.Udiv, op.Sdiv, op.Urem, op.Srem, op.SetStack:
		return true
	}
	return dag.IsLoad(code) || dag.IsStore(code)
}

func (l *Legalizer) visit(v dag.Value) {
	l.g.Unmark(v, dag.Requested)
	action := l.actionOf(v)
	legalTypes := l.hasLegalTypes(v)
	if l.c.OnAction != nil && legalTypes {
		l.c.OnAction(v, action)
	}
	if legalTypes && l.mayStay(v, action) {
		return
	}

	if l.c.Budget.IsSpent(v) {
		l.refuse(v)
	}
	l.scratch = l.scratch[:0]
	l.rewrite(v, action, legalTypes)
	l.c.Budget.Charge(v)
}

// isPlain reports whether a special operation that the machine has can stay as it is.
func (l *Legalizer) isPlain(v dag.Value) bool {
	if l.g.Info(v).Is(op.Accesses) {
		return l.isPlainAccess(l.g.Access(v))
	}
	if l.g.Code(v) == op.SetStack {
		return l.g.Nodes[v].Aux == 0
	}
	return !l.c.Optimize || l.g.Code(l.g.Arg(v, 1)) != op.Const
}

func (l *Legalizer) rewrite(v dag.Value, action *target.Action, legalTypes bool) {
	g := l.g
	var with dag.Value
	switch code := g.Code(v); {
	case code == op.Switch:
		l.lowerSwitch(v)
		return
	case code == op.Barrier:
		l.keepParts(v)
		return
	case code == op.ClearCache && action.How != target.Legal && l.m.Wave.Lanes == 0:
		l.clearCache(v)
		g.Remove(v)
		return
	case code == op.SetStack && !l.isPlain(v):
		l.probeStack(v)
		g.Remove(v)
		return
	case dag.IsStore(code):
		l.store(v)
		return
	case code == op.Memcpy || code == op.Memmove || code == op.Memset:
		l.lowerMemIntrinsic(v)
		g.Remove(v)
		return
	case dag.IsLoad(code):
		if with := l.load(v); with != 0 {
			g.Replace(v, with)
		}
		return
	case isAtomic(code):
		l.atomic(v, action)
		return
	case code == op.Udiv || code == op.Sdiv || code == op.Urem || code == op.Srem:
		with = l.divideByConstant(v)
	}
	switch {
	case with != 0:
	case !legalTypes:
		with = l.legalizeTypes(v)
	case action.How == target.Legal, action.How == target.Expand && l.isStep(v):
		return
	default:
		with = l.take(l.next(v), v)
	}
	if g.Code(v) == op.Invalid {
		return
	}
	if with == 0 || with == v {
		l.refuse(v)
	}
	g.Replace(v, with)
}

// refuse abandons the function because nothing can be done for v.
func (l *Legalizer) refuse(v dag.Value) {
	what := l.g.Info(v).Name
	switch key := l.g.KeyTypes(v); {
	case key[1] != prim.Void:
		what = fmt.Sprintf("%s with %v and %v", what, key[0], key[1])
	case key[0] != prim.Void:
		what = fmt.Sprintf("%s on %v", what, key[0])
	}
	l.g.Unsupported(what + " for " + l.m.Name + l.c.Budget.Blame())
}

// selects reports whether the machine has an operation whose legality depends on one type.
func (l *Legalizer) selects(code op.Code, t prim.Type) bool { return l.m.Selects(code, t, prim.Void) }

// checkRedZone refuses the types whose instructions need one.
func (l *Legalizer) checkRedZone() {
	for i := range l.g.Nodes {
		if n := &l.g.Nodes[i]; n.Op != op.Invalid && slices.Contains(l.m.Frame.RedZoneTypes, n.Type) {
			l.g.Unsupported(fmt.Sprintf("a value of type %v in a noredzone function", n.Type))
		}
	}
}
