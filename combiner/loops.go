package combiner

// Strength reduction and linear function test replacement, in loops with one entry and one latch:
//
//	for i = 0; i != n; i++ { use(i * s) }   =>   for p = 0, left = n; left != 0; p += s, left-- { use(p) }
//
// They need no tree of loops: blocks are visited after their dominators, so an operand that was
// defined before a loop's header was visited is invariant, and is there already on the edge into the loop.

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// inductionVar is a basic induction variable, or counter: a phi that grows by a constant on each trip.
type inductionVar struct {
	phi, start, next dag.Value
	step             int64
	header           dag.BlockID
	entering         int // the index of the predecessor outside the loop
}

// product is the latest multiple of a counter by an invariant factor that a loop has computed.
type product struct {
	counter, factor dag.Value
	// These hold (counter + phiOffset) * factor and (counter + offset) * factor.
	phi, latest       dag.Value
	phiOffset, offset int64
}

// maxProducts is how many products are remembered, and maxLoopProducts how many registers they may take in one loop.
const (
	maxProducts     = 16
	maxLoopProducts = 3
)

// enteringEdge returns which of the two predecessors of a phi's block leads into its loop, or -1 if it heads none.
func (c *Combiner) enteringEdge(phi dag.Value) int {
	g := c.g
	header := g.Nodes[phi].Block
	if g.Code(phi) != op.Phi || g.NumArgs(phi) != 2 || c.flow.edgesRemoved {
		return -1
	}
	switch preds := g.Blocks[header].Preds; {
	case c.flow.precedes(preds[0], header) == c.flow.precedes(preds[1], header):
		return -1
	case c.flow.precedes(preds[0], header):
		return 0
	}
	return 1
}

// inductionVarOf takes v apart into a counter and a constant.
func (c *Combiner) inductionVarOf(v dag.Value) (k inductionVar, offset int64, ok bool) {
	g := c.g
	if g.Code(v) == op.Add {
		offset, ok = g.Sint(g.Arg(v, 1))
		if !ok {
			return k, 0, false
		}
		v = g.Arg(v, 0)
	}
	entering := c.enteringEdge(v)
	if entering < 0 || !isScalarInt(g.Type(v)) || g.Type(v).Width() > 64 {
		return k, 0, false
	}
	next := g.Arg(v, 1-entering)
	if g.Code(next) != op.Add || g.Arg(next, 0) != v {
		return k, 0, false
	}
	step, ok := g.Sint(g.Arg(next, 1))
	return inductionVar{v, g.Arg(v, entering), next, step, g.Nodes[v].Block, entering}, offset, ok && step != 0
}

func (c *Combiner) isInvariant(v dag.Value, k *inductionVar) bool {
	b := c.g.Nodes[v].Block
	return b == 0 || c.flow.precedes(b, k.header)
}

// inLoop reports whether the visited block comes no later than the loop's last.
func (c *Combiner) inLoop(k *inductionVar) bool { return !c.flow.precedes(c.latch(k), c.flow.block) }

// latch returns the block from which the loop goes round.
func (c *Combiner) latch(k *inductionVar) dag.BlockID {
	return c.g.Blocks[k.header].Preds[1-k.entering]
}

func (c *Combiner) atPreheader(k *inductionVar) { c.g.AtEnd(c.g.Blocks[k.header].Preds[k.entering]) }

// plus and times spare the rules their work, since what is built before a loop is not visited.
func (c *Combiner) plus(a, b dag.Value) dag.Value {
	switch g := c.g; {
	case g.IsInt(a, 0):
		return b
	case g.IsInt(b, 0):
		return a
	}
	return c.g.Op(op.Add, c.g.Type(a), a, b)
}

func (c *Combiner) minus(a, b dag.Value) dag.Value {
	if n, ok := c.g.Sint(b); ok {
		return c.plus(a, c.g.Int(c.g.Type(b), -n))
	}
	return c.g.Op(op.Sub, c.g.Type(a), a, b)
}

func (c *Combiner) times(a, b dag.Value) dag.Value {
	switch g := c.g; {
	case g.IsInt(b, 0):
		return b
	case g.IsInt(b, 1):
		return a
	}
	return c.g.Op(op.Mul, c.g.Type(a), a, b)
}

// reduceCounter handles a test for equality on a counter that serves nothing else. The test
// moves to another counter that goes in step with it, or else the counter is made to end at zero.
func (c *Combiner) reduceCounter(v dag.Value) bool {
	g := c.g
	if g.Code(v) != op.Eq && g.Code(v) != op.Ne {
		return false
	}
	for side := range 2 {
		tested, limit := g.Arg(v, side), g.Arg(v, 1-side)
		k, offset, ok := c.inductionVarOf(tested)
		if !ok {
			continue
		}
		isCounter := tested == k.phi || tested == k.next
		onlyCounts := g.Nodes[k.phi].Uses+g.Nodes[k.next].Uses == 3 // the step, the phi and this test
		if !isCounter || !onlyCounts || !c.isInvariant(limit, &k) || !c.inLoop(&k) {
			continue
		}
		if other, ok := c.sameStepVar(&k); ok {
			return c.replaceTest(v, &k, &other, limit, offset)
		}
		return c.countDown(v, &k, limit, offset)
	}
	return false
}

// replaceTest relies on equal steps keeping the distance between two counters.
func (c *Combiner) replaceTest(v dag.Value, k, other *inductionVar, limit dag.Value, offset int64) bool {
	g := c.g
	t := g.Type(k.phi)
	if !c.commit(v) {
		return false
	}
	// It now decides a branch, so it must not be poison.
	c.atPreheader(k)
	if g.Code(other.start) != op.Const {
		other.start = g.Op(op.Freeze, t, other.start)
		g.SetArg(other.phi, k.entering, other.start)
	}
	g.Nodes[other.next].Flags = 0
	tested := other.phi
	if c.inBlock(other.next) || c.flow.block == c.latch(k) {
		offset -= k.step
		tested = other.next
	}
	end := c.plus(c.minus(c.plus(limit, g.Int(t, -offset)), k.start), other.start)
	g.Before(v)
	if tested == other.next && c.inBlock(tested) {
		tested = g.Op(op.Add, t, other.phi, g.Int(t, k.step)) // a step that comes later gives way to this one
	}
	g.SetArgs(v, tested, end)
	c.dropped = true
	return true
}

// countDown makes the counter hold what is left to go.
func (c *Combiner) countDown(v dag.Value, k *inductionVar, limit dag.Value, offset int64) bool {
	g := c.g
	t := g.Type(k.phi)
	stepped := offset == k.step
	endsAtZero := stepped && g.IsInt(limit, 0)
	stepIsReady := stepped || c.comesShortlyBefore(k.next, v)
	if endsAtZero || !stepIsReady || !c.commit(v) {
		return false
	}
	c.atPreheader(k)
	from := c.plus(limit, g.Int(t, k.step-offset))
	to := k.start
	step := -k.step
	if k.step < 0 {
		from, to = to, from
		step = k.step
	}
	g.SetArg(k.phi, k.entering, c.minus(from, to))
	g.SetArg(k.next, 1, g.Int(t, step))
	g.Nodes[k.next].Flags = 0
	g.Before(v)
	g.SetArgs(v, k.next, g.Int(t, 0))
	return true
}

func (c *Combiner) comesShortlyBefore(a, v dag.Value) bool {
	for range c.native.window {
		v = c.g.Nodes[v].Prev
		if v == a || c.g.IsHead(v) {
			break
		}
	}
	return v == a
}

// sameStepVar finds another counter of the loop that has the same type and step.
func (c *Combiner) sameStepVar(k *inductionVar) (other inductionVar, ok bool) {
	g := c.g
	phi := g.First(k.header)
	for range c.native.window {
		if g.Code(phi) != op.Phi {
			break
		}
		if phi != k.phi && g.Type(phi) == g.Type(k.phi) {
			// One that only counts may have been left for dead a moment ago.
			other, _, ok = c.inductionVarOf(phi)
			if ok && other.step == k.step && g.Nodes[phi].Uses+g.Nodes[other.next].Uses > 2 {
				return other, true
			}
		}
		phi = g.Nodes[phi].Next
	}
	return other, false
}

// reduceProduct turns the product of a counter and an invariant into a sum that grows with the counter.
func (c *Combiner) reduceProduct(v dag.Value) bool {
	g := c.g
	if g.Code(v) != op.Mul || g.IsConstant(g.Arg(v, 1)) {
		return false
	}
	for side := range 2 {
		factor := g.Arg(v, 1-side)
		k, offset, ok := c.inductionVarOf(g.Arg(v, side))
		if !ok || !c.isInvariant(factor, &k) || !c.inLoop(&k) {
			continue
		}
		p, known := c.productOf(&k, factor)
		if p == nil || !c.commit(v) {
			return false
		}
		t := g.Type(v)
		if !known {
			c.startProduct(p, &k, factor, offset)
		}
		// Going on from the latest product needs no further invariant in a loop that was unrolled.
		with := g.Resolve(p.latest)
		if g.Code(with) == op.Invalid || !c.inBlock(with) {
			with, p.offset = p.phi, p.phiOffset
		}
		c.atPreheader(&k)
		distance := c.times(factor, g.Int(t, offset-p.offset))
		g.Before(v)
		p.latest, p.offset = c.plus(with, distance), offset
		g.Replace(v, p.latest)
		c.dropped = true
		return true
	}
	return false
}

// productOf finds a product, or makes room for it. It returns nil if the loop has too many.
func (c *Combiner) productOf(k *inductionVar, factor dag.Value) (p *product, known bool) {
	others := 0
	for i := range c.flow.products {
		p = &c.flow.products[i]
		if p.counter == k.phi && p.factor == factor {
			return p, true
		} else if c.g.Nodes[p.phi].Block == k.header {
			others++
		}
	}
	if others >= maxLoopProducts {
		return nil, false
	}
	if len(c.flow.products) == maxProducts {
		c.flow.products = append(c.flow.products[:0], c.flow.products[1:]...)
	}
	c.flow.products = append(c.flow.products, product{})
	return &c.flow.products[len(c.flow.products)-1], false
}

func (c *Combiner) startProduct(p *product, k *inductionVar, factor dag.Value, offset int64) {
	g := c.g
	t := g.Type(k.phi)
	c.atPreheader(k)
	first := c.times(factor, c.plus(k.start, g.Int(t, offset)))
	stride := c.times(factor, g.Int(t, k.step))
	g.Before(k.phi)
	phi := g.Make(op.Phi, t, 0, 0, first, first)
	g.AtEnd(c.latch(k))
	g.SetArg(phi, 1-k.entering, g.Op(op.Add, t, phi, stride))
	*p = product{k.phi, factor, phi, phi, offset, offset}
}

// shortenRecurrence regroups ((sum + a) + b) + c as sum + ((a + b) + c) where sum is
// carried round a loop, so that each trip waits for one operation of the trip before.
func (c *Combiner) shortenRecurrence(v dag.Value) bool {
	g := c.g
	code := g.Code(v)
	if !c.flow.blockHasPhis || g.Type(v) == prim.I1 || !isAssociative(code) {
		return false
	}
	for side := range 2 {
		inner, b := g.Arg(v, side), g.Arg(v, 1-side)
		isChain := g.Code(inner) == code && c.hasOneUse(inner) && c.inBlock(inner)
		if !isChain || !c.inBlock(b) || g.Code(b) == op.Phi {
			continue
		}
		for i := range 2 {
			sum, a := g.Arg(inner, i), g.Arg(inner, 1-i)
			isAccumulator := g.Code(sum) == op.Phi && c.hasOneUse(sum) && c.inBlock(sum) && c.enteringEdge(sum) >= 0
			if isAccumulator && c.inBlock(a) && g.Code(a) != op.Phi {
				return c.replace(v, g.Op(code, g.Type(v), sum, g.Op(code, g.Type(v), a, b)))
			}
		}
	}
	return false
}

func isAssociative(code op.Code) bool {
	switch code {
	case op.Add, op.Mul, op.And, op.Or, op.Xor, op.Smin, op.Smax, op.Umin, op.Umax:
		return true
	}
	return false
}
