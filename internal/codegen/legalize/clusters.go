package legalize

import (
	"cmp"
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// span is a run of consecutive cases with one target. Values are read as signed.
type span struct {
	low, high int64
	target    dag.BlockID
	weight    uint64
}

type clusterKind uint8

const (
	oneSpan clusterKind = iota
	jumpTable
	bitTests
)

// cluster is a run of spans that one kind of test tells apart.
type cluster struct {
	kind  clusterKind
	spans []span
	// before is the weight of the clusters up to this one, and weight its own.
	before, weight uint64
}

func (c *cluster) low() int64  { return c.spans[0].low }
func (c *cluster) high() int64 { return c.spans[len(c.spans)-1].high }

// extent returns one less than the number of values from the first span to the last.
func extent(spans []span) uint64 { return uint64(spans[len(spans)-1].high - spans[0].low) }

// findSpans sorts and joins the cases. Values too wide for an int64 are numbered instead,
// with gaps so that none are taken for neighbours; s.numbered then lists them.
func (s *switcher) findSpans(cases []dag.Case) {
	g := s.g
	s.spans, s.numbered, s.profiled = s.spans[:0], s.numbered[:0], false
	if g.Type(s.x).Width() > 64 {
		slices.SortFunc(cases, func(a, b dag.Case) int {
			if prim.Slt.Of(g.Lane(a.Value, 0), g.Lane(b.Value, 0)).True() {
				return -1
			}
			return 1
		})
	}
	for _, c := range cases {
		if c.Target == s.fallback {
			continue
		}
		n, narrow := g.Sint(c.Value)
		if !narrow {
			n, s.numbered = int64(2*len(s.numbered)), append(s.numbered, c.Value)
		}
		s.spans = append(s.spans, span{n, n, c.Target, uint64(c.Weight) + 1})
		s.profiled = s.profiled || c.Weight != 0
	}
	slices.SortFunc(s.spans, func(a, b span) int { return cmp.Compare(a.low, b.low) })
	joined := s.spans[:0]
	for _, next := range s.spans {
		if n := len(joined); n > 0 && joined[n-1].target == next.target && joined[n-1].high+1 == next.low {
			joined[n-1].high = next.high
			joined[n-1].weight += next.weight
		} else {
			joined = append(joined, next)
		}
	}
	s.spans = joined
}

// group is a run of spans, from start to the next group, that have so many cases.
type group struct {
	start int
	cases uint64
}

// findClusters takes the spans in order and joins each to those before it while the result
// is dense enough for a table. Among the rest it looks for bit tests.
func (s *switcher) findClusters() {
	g := s.g
	sparsest := uint64(10)
	if g.Function.OptimizeForSize {
		sparsest = 3
	}
	s.groups = s.groups[:0]
	for i, next := range s.spans {
		top := group{i, uint64(next.high-next.low) + 1}
		for n := len(s.groups); n > 0; n-- {
			both := group{s.groups[n-1].start, s.groups[n-1].cases + top.cases}
			if extent(s.spans[both.start:i+1]) >= sparsest*both.cases {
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
		end := len(s.spans)
		if i+1 < len(s.groups) {
			end = s.groups[i+1].start
		}
		if spans := s.spans[first.start:end]; tables && len(spans) >= max(fewest, 2) && s.bitTestable(spans) < len(spans) {
			s.addWithoutTables(s.spans[done:first.start])
			s.add(jumpTable, spans)
			done = end
		}
	}
	s.addWithoutTables(s.spans[done:])
}

func (s *switcher) addWithoutTables(spans []span) {
	for len(spans) > 0 {
		kind, n := bitTests, s.bitTestable(spans)
		if n == 0 {
			kind, n = oneSpan, 1
		}
		s.add(kind, spans[:n])
		spans = spans[n:]
	}
}

func (s *switcher) add(kind clusterKind, spans []span) {
	c := cluster{kind: kind, spans: spans}
	if n := len(s.clusters); n > 0 {
		c.before = s.clusters[n-1].before + s.clusters[n-1].weight
	}
	for _, span := range spans {
		c.weight += span.weight
	}
	s.clusters = append(s.clusters, c)
}

// maxBitTargets is how many targets the bit tests of one cluster may have.
const maxBitTargets = 3

// bitTestable returns how many of the first spans are best told apart by bit tests, or zero.
func (s *switcher) bitTestable(spans []span) (best int) {
	if !s.c.Optimize || len(s.numbered) > 0 {
		return 0
	}
	var room [maxBitTargets]dag.BlockID
	targets := room[:0]
	for i := 0; i < len(spans) && extent(spans[:i+1]) < uint64(min(s.word.Width(), 64)); i++ {
		if !slices.Contains(targets, spans[i].target) {
			if len(targets) == maxBitTargets {
				break
			}
			targets = append(targets, spans[i].target)
		}
		// There is a test for the range and one for each target.
		if i+1 > len(targets)+1 {
			best = i + 1
		}
	}
	return best
}
