// Package vectors leaves a function with only legal vector types and selectable
// vector operations. It may leave scalars of any type.
//
// A value of an illegal type becomes a bundle of legal parts: one wider vector,
// several vectors, or scalars as a last resort (layout.go). A bundle is a node that
// only keeps its parts alive. Its users take the parts, so it dies with the last of them.
//
// With registers of four i32, an add of six is split, and its second part widened:
//
//	s = add v6i32 a, b   =>   s0 = add v4i32 a0, b0
//	                          s1 = add v4i32 a1, b1   (two lanes are padding)
//	                          s  = bundle s0, s1
//
// The first walk removes illegal types and expands most arithmetic. It keeps products,
// shifts by constants and the operations that only move lanes, so that later nodes and the
// target's rules can look through them. Further walks turn those into what the machine has.
package vectors

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/machine"
	"github.com/tdgen/tdgen/internal/core/rewrite"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// Legalizer holds the pass's scratch space. The zero value is ready to use.
type Legalizer struct {
	c *rewrite.Context
	g *dag.Graph
	m *machine.Machine

	vectors   []dag.Value // the function's, as it came
	hasMasks  bool        // vectors of i1 are held as integer lanes
	compares  []op.Code   // for a mask comparison, the plain one
	wanted    []uint8     // for a vector of i1, the width of lane that its users want
	spilled   spill
	filled    map[dag.Value]op.Extension // what the spare bits of promoted lanes hold
	partTypes partCache
	planners  map[prim.Type]*planner

	// These back lists that last for one visit.
	valueRoom grow.Slab[dag.Value]
	laneRoom  grow.Slab[lane]
	indexRoom grow.Slab[int]

	round        round
	filter       dag.Filter
	postponed    [rounds][]dag.Value
	original     dag.Value // nodes from here on were made by this pass
	steps, depth int
	suspects     rewrite.Suspects
}

// A round is one walk over the function.
type round uint8

const (
	types round = iota
	products
	moves // of lanes, and of bits by a constant
	rounds
)

// These bound the work on one node of the input, in case a target's rules go round in circles.
const (
	maxSteps = 1 << 19
	maxDepth = 200
	// blamedSteps is enough of the last steps to hold a whole circle.
	blamedSteps = 1 << 10
)

// Run legalizes the vectors of c.Graph.
func (l *Legalizer) Run(c *rewrite.Context) {
	g := c.Graph
	if !l.listVectors(g) {
		return
	}
	l.c, l.g = c, g
	if l.m != c.Machine {
		l.setMachine(c.Machine)
	}
	l.depth = 0
	l.suspects = l.suspects[:0]
	for i := range l.postponed {
		l.postponed[i] = l.postponed[i][:0]
	}
	if slices.ContainsFunc(l.vectors, l.isOdd) {
		l.promoteOddLanes()
		l.listVectors(g)
	}
	if !c.Optimize {
		l.passOverRead()
	}
	l.noteWantedWidths()
	l.splitPhis()
	l.requestVectors()
	l.walk(types)
	for later := types + 1; later < rounds; later++ {
		for _, v := range l.postponed[later] {
			if g.Code(v) != op.Invalid {
				g.Mark(v, dag.Requested)
			}
		}
		if len(l.postponed[later]) > 0 {
			l.walk(later)
		}
	}
}

// listVectors reports whether g has any.
func (l *Legalizer) listVectors(g *dag.Graph) bool {
	vectors, nodes := l.vectors[:0], g.Nodes
	for i := range nodes {
		if n := &nodes[i]; n.Type.IsVector() && n.Op != op.Invalid {
			vectors = append(vectors, dag.Value(i))
		}
	}
	l.vectors = vectors
	return len(vectors) > 0
}

// passOverRead keeps the walk from nodes that are due only because no walk has come since they were read.
func (l *Legalizer) passOverRead() {
	for v := range l.g.Nodes {
		if l.g.Nodes[v].Uses > 0 {
			l.g.Unmark(dag.Value(v), dag.Due)
		}
	}
}

// requestVectors has the first walk visit what takes or gives a vector.
func (l *Legalizer) requestVectors() {
	g := l.g
	for _, v := range l.vectors {
		if g.Nodes[v].Block != 0 {
			g.Mark(v, dag.Requested)
		}
		g.MarkUsers(v, dag.Requested)
	}
}

// walk visits the nodes that are requested, and those that are new or have new operands.
func (l *Legalizer) walk(r round) {
	l.round = r
	l.original = dag.Value(len(l.g.Nodes))
	l.steps = 0
	l.spilled = spill{}
	l.g.WalkSome(l.filter, l.visit)
}

// postpone reports whether a round is still to come, and if so has it visit v.
func (l *Legalizer) postpone(v dag.Value, until round) bool {
	if l.round >= until {
		return false
	}
	l.postponed[until] = append(l.postponed[until], v)
	return true
}

func (l *Legalizer) setMachine(m *machine.Machine) {
	l.m, l.hasMasks = m, false
	for _, t := range m.LegalTypes {
		if isBool(t) {
			l.hasMasks = false
			break
		}
		l.hasMasks = l.hasMasks || t.IsVector() && t.IsInt() && l.hasArithmetic(t)
	}
	l.compares = make([]op.Code, len(m.AllOps))
	for code := range m.AllOps {
		if mask := m.AllOps[code].Mask; mask != op.Invalid {
			l.compares[mask] = op.Code(code)
		}
	}
	l.filter = l.g.NewFilter(dag.Requested | dag.Due)
	l.partTypes = partCache{}
	l.planners = map[prim.Type]*planner{}
}

func (l *Legalizer) visit(v dag.Value) {
	l.g.Unmark(v, dag.Requested)
	if !l.touchesVectors(v) || l.isBundle(v) {
		return
	}
	l.valueRoom.Reset()
	l.laneRoom.Reset()
	l.indexRoom.Reset()
	if dag.IsReduction(l.g.Code(v)) {
		l.reduction(v)
		return
	}
	if v < l.original {
		l.steps = 0
	}
	// A rule replaces the node itself.
	with := l.lower(v)
	if with == v || l.g.Code(v) == op.Invalid {
		return
	}
	if with == 0 {
		l.g.Remove(v)
	} else {
		l.g.Replace(v, with)
	}
}

func (l *Legalizer) touchesVectors(v dag.Value) bool {
	if l.g.Type(v).IsVector() {
		return true
	}
	for _, a := range l.g.Args(v) {
		if l.g.Type(a).IsVector() {
			return true
		}
	}
	return false
}

// lower returns a value that is nearer to legal than v: v itself if nothing is left to do
// in this walk, and zero for an effect that has been built anew.
func (l *Legalizer) lower(v dag.Value) dag.Value {
	l.steps++
	l.depth++
	if l.steps > maxSteps || l.depth > maxDepth {
		l.refuse(v)
	}
	with := l.dispatch(v)
	l.g.CheckGrowth()
	l.depth--
	return with
}

func (l *Legalizer) dispatch(v dag.Value) dag.Value {
	code := l.g.Code(v)
	switch code {
	case op.Build, op.Splat, op.Insert, op.Extract, op.Shuffle, op.Concat, op.Subvector, op.Widen:
		return l.move(v)
	case op.Load, op.Anyextload, op.Zextload, op.Sextload:
		return l.load(v)
	case op.Store, op.Truncstore:
		return l.store(v)
	case op.MaskedLoad, op.MaskedStore, op.Gather, op.Scatter, op.ExpandLoad, op.CompressStore:
		return l.maskedAccess(v)
	case op.Bitcast:
		return l.bitcast(v)
	case op.Barrier:
		return l.keepParts(v)
	}
	switch info, legal := l.g.Info(v), l.legalTypes(v); {
	case legal && (code == op.Freeze || info.Is(op.Pinned|op.Ends) || code == op.Call || l.selects(v)):
		return v
	case code == op.Opaque || info.Is(op.Lanewise) && info.Static == 0:
		return l.lanewise(v, l.g.Type(v).Lanes())
	case l.tryRules(v):
		return l.g.Resolve(v)
	case info.Meaning != nil:
		return l.expandMeaning(v)
	}
	l.refuse(v)
	return v
}

func (l *Legalizer) refuse(v dag.Value) {
	t := l.g.Type(v)
	if !t.IsVector() && l.g.NumArgs(v) > 0 {
		t = l.g.Type(l.g.Arg(v, 0))
	}
	l.g.Unsupported(fmt.Sprintf("%s of %v on this processor%s", l.g.Info(v).Name, t, l.suspects.Blame(l.m.Description)))
}

func (l *Legalizer) illegal(t prim.Type) bool { return t.IsVector() && l.m.ClassOf(t) == 0 }

// legalTypes reports whether all vectors that v takes and gives are legal.
func (l *Legalizer) legalTypes(v dag.Value) bool {
	own, static := l.g.Type(v), l.g.Info(v).Static
	if l.illegal(own) {
		return false
	}
	for i, a := range l.g.Args(v) {
		if t := l.g.Type(a); t != own && static>>i&1 == 0 && l.illegal(t) {
			return false
		}
	}
	return true
}

func (l *Legalizer) selects(v dag.Value) bool {
	key := l.g.KeyTypes(v)
	return l.m.Selects(l.g.Code(v), key[0], key[1])
}

// has reports whether the machine has an operation that is keyed by one type.
func (l *Legalizer) has(code op.Code, t prim.Type) bool { return l.m.Selects(code, t, prim.Void) }

// hasArithmetic reports whether the machine does arithmetic on t, and does not merely hold it.
func (l *Legalizer) hasArithmetic(t prim.Type) bool { return l.has(op.Add, t) || l.has(op.Fadd, t) }

// tryRules lets the target's expansion rules replace v. They build at the cursor,
// so they may not replace a node that another before the cursor uses.
func (l *Legalizer) tryRules(v dag.Value) bool {
	rules := l.c.Matchers.Expand
	mayReplace := v == l.g.Cursor() || l.g.Nodes[v].Uses == 0
	if rules == nil || !mayReplace || !l.c.Try(rules, v) {
		return false
	}
	if l.steps > maxSteps-blamedSteps || l.depth > maxDepth-rewrite.MaxSuspects {
		l.suspects.Add(l.c.Last)
	}
	return true
}

// op builds an operation. If its type is illegal the result is a bundle or a constant.
func (l *Legalizer) op(code op.Code, t prim.Type, args ...dag.Value) dag.Value {
	return l.lowerNow(l.g.Op(code, t, args...))
}

// lowerNow lowers a pure node of an illegal type ahead of the walk, so that its parts can be had.
func (l *Legalizer) lowerNow(v dag.Value) dag.Value {
	for !l.isBundle(v) && !l.g.IsConstant(v) && l.illegal(l.g.Type(v)) {
		v = l.lower(v)
	}
	return v
}

// tryOp builds an operation if the machine or one of its rules does it, and else returns zero.
// What it built in vain is unused, so the walk drops it.
func (l *Legalizer) tryOp(code op.Code, t prim.Type, args ...dag.Value) dag.Value {
	return l.tryNode(l.g.Op(code, t, args...))
}

// tryNode is tryOp for a node that has just been built.
func (l *Legalizer) tryNode(v dag.Value) dag.Value {
	switch {
	case l.g.IsConstant(v) || l.legalTypes(v) && l.selects(v):
		return v
	case l.tryRules(v):
		return l.lowerNow(l.g.Resolve(v))
	}
	return 0
}

// operands returns v's operands, settled.
func (l *Legalizer) operands(v dag.Value) []dag.Value {
	args := l.valueRoom.Copy(l.g.Args(v))
	for i, a := range args {
		if !l.g.IsConstant(a) {
			args[i] = l.lowerNow(a)
		}
	}
	return args
}

func (l *Legalizer) freeze(v dag.Value) dag.Value {
	if l.g.Code(v) == op.Freeze {
		return v
	}
	return l.op(op.Freeze, l.g.Type(v), v)
}

func isShift(code op.Code) bool { return code == op.Shl || code == op.Lshr || code == op.Ashr }

// withInt applies an operation to v and a number.
func (l *Legalizer) withInt(code op.Code, v dag.Value, n int64) dag.Value {
	t := l.g.Type(v)
	if n == 0 && isShift(code) {
		return v
	}
	return l.op(code, t, v, l.g.Int(t, n))
}

func (l *Legalizer) index(i int) dag.Value { return l.g.Int(prim.I32, int64(i)) }
