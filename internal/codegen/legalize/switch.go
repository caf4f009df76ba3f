package legalize

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// switchLowerer lowers a switch. Its cases are sorted into clusters, each of which one comparison,
// one jump table or a few bit tests can handle, and a tree that is balanced by weight leads to those.
type switchLowerer struct {
	*Legalizer

	x             dag.Value
	defaultBlock  dag.BlockID
	exhaustive    bool // the default is never taken
	profiled      bool
	defaultWeight uint64

	ranges   []caseRange
	numbered []dag.Value
	groups   []group
	clusters []cluster

	last       dag.BlockID // that was added
	firstBlock dag.BlockID
	firstTable int
	exits      []exit
	targets    []dag.BlockID
	states     []targetState // indexed by block
}

// maxChain is how many clusters are tested one after another rather than in a tree.
const maxChain = 3

func (l *Legalizer) lowerSwitch(v dag.Value) {
	g, s := l.g, &l.switches
	b, table := g.Nodes[v].Block, &g.Switches[g.Nodes[v].Aux]
	s.Legalizer = l
	s.x = g.Arg(v, 0)
	s.defaultBlock = table.Default
	s.exhaustive = g.Code(g.First(s.defaultBlock)) == op.Unreachable
	s.defaultWeight = 1
	if block := &g.Blocks[b]; len(block.Weights) > 0 {
		s.defaultWeight += uint64(block.Weights[slices.Index(block.Succs, s.defaultBlock)])
	}
	s.findRanges(table.Cases)
	s.findClusters()

	t := g.Type(s.x)
	low := int64(math.MinInt64) >> (64 - min(t.Width(), 64))
	if part, count := l.partsOfType(t); count == 1 && t != prim.I1 {
		s.x = l.resize(s.x, part, op.SignBits)
	}
	g.Remove(v)
	s.detach(b)
	if len(s.clusters) == 0 {
		s.jump(b, s.defaultBlock)
	} else {
		s.tree(b, s.clusters, low, ^low, s.defaultWeight)
	}
	s.attach(b)
	l.blocksChanged = true
}

func (s *switchLowerer) newBlock() dag.BlockID {
	s.last = s.g.NewBlock(s.last)
	return s.last
}

func (s *switchLowerer) constant(n int64) dag.Value {
	if len(s.numbered) > 0 {
		return s.numbered[n/2]
	}
	return s.g.Int(s.g.Type(s.x), n)
}

func (s *switchLowerer) jump(b, to dag.BlockID) {
	s.g.AtEnd(b)
	s.g.Op(op.Br, prim.Void)
	s.connect(b, to)
}

// branch ends b, where the cursor is.
func (s *switchLowerer) branch(b dag.BlockID, condition dag.Value, yes, no dag.BlockID, yesWeight, noWeight uint64) {
	s.g.Op(op.Brcond, prim.Void, condition)
	s.connect(b, yes)
	s.connect(b, no)
	excess := max(bits.Len64(yesWeight|noWeight)-31, 0)
	block := &s.g.Blocks[b]
	block.Weights = append(block.Weights, uint32(yesWeight>>excess)+1, uint32(noWeight>>excess)+1)
	block.Guessed = !s.profiled
}

// tree ends b with the tests for clusters, where the value is known to lie between low and high.
// The default is taken from here with the weight missed.
func (s *switchLowerer) tree(b dag.BlockID, clusters []cluster, low, high int64, missed uint64) {
	if len(clusters) <= maxChain {
		s.chain(b, clusters, low, high, missed)
		return
	}
	start := clusters[0].before
	last := &clusters[len(clusters)-1]
	end := last.before + last.weight
	isPastMiddle := func(i int) bool { return 2*clusters[i].before+clusters[i].weight > start+end }
	middle := sort.Search(len(clusters), isPastMiddle)
	middle = min(max(middle, 1), len(clusters)-1)
	pivot := clusters[middle].low()
	split := clusters[middle].before

	left, right := s.newBlock(), s.newBlock()
	s.g.AtEnd(b)
	s.branch(b, s.compare(op.Slt, s.x, s.constant(pivot)), left, right, split-start+missed/2, end-split+missed/2)
	s.tree(left, clusters[:middle], low, pivot-1, missed/2)
	s.tree(right, clusters[middle:], pivot, high, missed/2)
}

// chain tests clusters one after another, the heaviest first.
func (s *switchLowerer) chain(b dag.BlockID, clusters []cluster, low, high int64, missed uint64) {
	slices.SortStableFunc(clusters, func(a, b cluster) int { return cmp.Compare(b.weight, a.weight) })
	left := missed
	for _, c := range clusters {
		left += c.weight
	}
	for i := range clusters {
		c, isLast := &clusters[i], i == len(clusters)-1
		left -= c.weight
		first := s.origin(c, clusters[i+1:])
		s.g.AtEnd(b)
		distance := s.binaryInt(op.Add, s.x, -first)
		isOnlyChoice := isLast && s.exhaustive
		coversRange := first <= low && c.high() >= high
		if isOnlyChoice || coversRange {
			s.dispatch(b, c, first, distance)
			return
		}

		inside, next := c.ranges[0].target, s.defaultBlock
		if c.kind != oneRange {
			inside = s.newBlock()
		}
		if !isLast {
			next = s.newBlock()
		}
		s.branch(b, s.inRange(distance, first, c.high(), low, high), inside, next, c.weight, left)
		if c.kind != oneRange {
			s.dispatch(inside, c, first, distance)
		}
		if c.low() == low {
			low = c.high() + 1
		} else if c.high() == high {
			high = c.low() - 1
		}
		b = next
	}
}

// inRange returns whether a value that lies between low and high also lies between first and last.
func (s *switchLowerer) inRange(distance dag.Value, first, last, low, high int64) dag.Value {
	switch {
	case first == last:
		return s.compare(op.Eq, s.x, s.constant(first))
	case first <= low:
		return s.compare(op.Sle, s.x, s.constant(last))
	case last >= high:
		return s.compare(op.Sge, s.x, s.constant(first))
	}
	return s.compareInt(op.Ule, distance, last-first)
}

// origin returns the value from which a cluster's entries or bits are counted. Zero saves a
// subtraction, but takes in more values, which must not be those of clusters that are tested later.
func (s *switchLowerer) origin(c *cluster, later []cluster) int64 {
	const maxPadding = 4
	tableNearZero := c.kind == jumpTable && c.low() <= maxPadding
	bitsFitWord := c.kind == bitTests && c.high() < int64(min(s.word.Width(), 64))
	liesInPadding := func(o cluster) bool { return o.high() >= 0 && o.low() < c.low() }
	if (tableNearZero || bitsFitWord) && c.low() > 0 && !slices.ContainsFunc(later, liesInPadding) {
		return 0
	}
	return c.low()
}

// dispatch ends b, where the value is known to lie in a cluster, at a distance from first.
func (s *switchLowerer) dispatch(b dag.BlockID, c *cluster, first int64, distance dag.Value) {
	s.g.AtEnd(b)
	switch c.kind {
	case oneRange:
		s.jump(b, c.ranges[0].target)
	case jumpTable:
		s.table(b, c, first, distance)
	case bitTests:
		s.testBits(b, c, first, distance)
	}
}

func (s *switchLowerer) table(b dag.BlockID, c *cluster, first int64, index dag.Value) {
	g, pointer := s.g, s.m.Pointer
	targets := make([]dag.BlockID, 0, c.high()-first+1)
	for _, r := range c.ranges {
		hole := s.defaultBlock
		if s.exhaustive {
			hole = r.target
		}
		for int64(len(targets)) < r.low-first {
			targets = append(targets, hole)
			s.connectOnce(b, hole, 0)
		}
		for int64(len(targets)) <= r.high-first {
			targets = append(targets, r.target)
		}
		s.connectOnce(b, r.target, r.weight)
	}
	table, aux := g.NewJumpTable(targets)
	t, relative := target.TableEntry(pointer)
	offset := s.shift(op.Shl, g.Resize(index, pointer, op.ZeroBits), bits.TrailingZeros(uint(t.Bytes())))
	entry := s.binary(op.Add, table, offset)
	access := dag.NewAccess(t, t.Bytes()) | dag.Invariant
	to := g.ExtendingLoad(pointer, op.SignBits, access, entry)
	if relative {
		to = s.binary(op.Add, to, table)
	}
	g.Make(op.IndirectBr, prim.Void, 0, aux, to)
}

func (s *switchLowerer) testBits(b dag.BlockID, c *cluster, first int64, index dag.Value) {
	type test struct {
		target       dag.BlockID
		mask, weight uint64
	}
	g := s.g
	var room [maxBitTargets]test
	tests, all := room[:0], uint64(0)
	for _, r := range c.ranges {
		i := slices.IndexFunc(tests, func(t test) bool { return t.target == r.target })
		if i < 0 {
			i = len(tests)
			tests = append(tests, test{target: r.target})
		}
		tests[i].mask |= (2<<(r.high-r.low) - 1) << (r.low - first)
		tests[i].weight += r.weight
		all |= tests[i].mask
	}
	slices.SortStableFunc(tests, func(a, b test) int { return cmp.Compare(b.weight, a.weight) })

	t := s.word
	if bits.Len64(all) <= 32 && s.isLegal(prim.I32) {
		t = prim.I32
	}
	index = g.Resize(index, t, op.ZeroBits)
	left := c.weight + s.defaultWeight
	for i, test := range tests {
		next := s.defaultBlock
		if i < len(tests)-1 {
			next = s.newBlock()
		} else if s.exhaustive || all&(all+1) == 0 {
			s.jump(b, test.target)
			return
		}
		left -= test.weight
		g.AtEnd(b)
		bit := s.binaryInt(op.And, s.binary(op.Lshr, g.Bits(t, test.mask), index), 1)
		s.branch(b, s.compareInt(op.Ne, bit, 0), test.target, next, test.weight, left)
		b = next
	}
}
