package legalize

import (
	"cmp"
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// A switch is lowered in three steps: consecutive cases with one target are joined into ranges,
// runs of ranges are gathered into clusters, and a binary search leads to the clusters (switch.go).
//
//	cases     1:A 2:B 3:C 4:D 5:D   100:E 102:E 104:E   900:F
//	ranges    1:A 2:B 3:C 4-5:D     100:E 102:E 104:E   900:F
//	clusters  a jump table          one bit test        one comparison

// caseRange is a run of consecutive cases with one target. Values are read as signed.
type caseRange struct {
	low, high int64
	target    dag.BlockID
	weight    uint64
}

type clusterKind uint8

const (
	oneRange clusterKind = iota
	jumpTable
	bitTests
)

// cluster is a run of ranges that one kind of test tells apart.
type cluster struct {
	kind   clusterKind
	ranges []caseRange
	// before is the weight of the clusters up to this one, and weight its own.
	before, weight uint64
}

func (c *cluster) low() int64  { return c.ranges[0].low }
func (c *cluster) high() int64 { return c.ranges[len(c.ranges)-1].high }

// extent returns one less than the number of values from the first range to the last.
func extent(ranges []caseRange) uint64 { return uint64(ranges[len(ranges)-1].high - ranges[0].low) }

// findRanges sorts and joins the cases. Values too wide for an int64 are numbered instead,
// with gaps so that none are taken for neighbours; s.numbered then lists them.
func (s *switchLowerer) findRanges(cases []dag.Case) {
	g := s.g
	s.ranges = s.ranges[:0]
	s.numbered = s.numbered[:0]
	s.profiled = false
	if g.Type(s.x).Width() > 64 {
		slices.SortFunc(cases, func(a, b dag.Case) int {
			if prim.Slt.Of(g.Lane(a.Value, 0), g.Lane(b.Value, 0)).True() {
				return -1
			}
			return 1
		})
	}
	for _, c := range cases {
		if c.Target == s.defaultBlock {
			continue
		}
		n, narrow := g.Sint(c.Value)
		if !narrow {
			n = int64(2 * len(s.numbered))
			s.numbered = append(s.numbered, c.Value)
		}
		s.ranges = append(s.ranges, caseRange{n, n, c.Target, uint64(c.Weight) + 1})
		s.profiled = s.profiled || c.Weight != 0
	}
	slices.SortFunc(s.ranges, func(a, b caseRange) int { return cmp.Compare(a.low, b.low) })
	joined := s.ranges[:0]
	for _, next := range s.ranges {
		if n := len(joined); n > 0 && joined[n-1].target == next.target && joined[n-1].high+1 == next.low {
			joined[n-1].high = next.high
			joined[n-1].weight += next.weight
		} else {
			joined = append(joined, next)
		}
	}
	s.ranges = joined
}

// group is a run of ranges, from start to the next group, that have so many cases.
type group struct {
	start int
	cases uint64
}

// findClusters takes the ranges in order and joins each to those before it while the result
// is dense enough for a table. Among the rest it looks for bit tests.
func (s *switchLowerer) findClusters() {
	g := s.g
	sparsest := uint64(10)
	if g.Function.OptimizeForSize {
		sparsest = 3
	}
	s.groups = s.groups[:0]
	for i, next := range s.ranges {
		top := group{i, uint64(next.high-next.low) + 1}
		for n := len(s.groups); n > 0; n-- {
			both := group{s.groups[n-1].start, s.groups[n-1].cases + top.cases}
			if extent(s.ranges[both.start:i+1]) >= sparsest*both.cases {
				break
			}
			top, s.groups = both, s.groups[:n-1]
		}
		s.groups = append(s.groups, top)
	}

	fewest := s.m.Tuning.MinJumpTableCases
	tables := fewest > 0 && !g.Function.NoJumpTables && len(s.numbered) == 0 && s.selects(op.IndirectBr, prim.Void)
	s.clusters = s.clusters[:0]
	done := 0
	for i, first := range s.groups {
		end := len(s.ranges)
		if i+1 < len(s.groups) {
			end = s.groups[i+1].start
		}
		ranges := s.ranges[first.start:end]
		fillsTable := tables && len(ranges) >= max(fewest, 2)
		if fillsTable && s.bitTestable(ranges) < len(ranges) {
			s.addWithoutTables(s.ranges[done:first.start])
			s.add(jumpTable, ranges)
			done = end
		}
	}
	s.addWithoutTables(s.ranges[done:])
}

func (s *switchLowerer) addWithoutTables(ranges []caseRange) {
	for len(ranges) > 0 {
		kind, n := bitTests, s.bitTestable(ranges)
		if n == 0 {
			kind, n = oneRange, 1
		}
		s.add(kind, ranges[:n])
		ranges = ranges[n:]
	}
}

func (s *switchLowerer) add(kind clusterKind, ranges []caseRange) {
	c := cluster{kind: kind, ranges: ranges}
	if n := len(s.clusters); n > 0 {
		c.before = s.clusters[n-1].before + s.clusters[n-1].weight
	}
	for _, r := range ranges {
		c.weight += r.weight
	}
	s.clusters = append(s.clusters, c)
}

// maxBitTargets is how many targets the bit tests of one cluster may have.
const maxBitTargets = 3

// bitTestable returns how many of the first ranges are best told apart by bit tests, or zero.
func (s *switchLowerer) bitTestable(ranges []caseRange) (best int) {
	if !s.c.Optimize || len(s.numbered) > 0 {
		return 0
	}
	var room [maxBitTargets]dag.BlockID
	targets := room[:0]
	for i := 0; i < len(ranges) && extent(ranges[:i+1]) < uint64(min(s.word.Width(), 64)); i++ {
		if !slices.Contains(targets, ranges[i].target) {
			if len(targets) == maxBitTargets {
				break
			}
			targets = append(targets, ranges[i].target)
		}
		// There is a test for the range and one for each target.
		if i+1 > len(targets)+1 {
			best = i + 1
		}
	}
	return best
}
