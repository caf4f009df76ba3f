package regalloc

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTallyIsFullAtItsLimit(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for limit := range maxUnits + 1 {
		var sum tally
		sum.reset(allPositions, limit)
		var counts [chunkSize]int
		for range 2*limit + 2 {
			where := positions(r.Uint64())
			sum.add(where)
			var want positions
			for at := range position(chunkSize) {
				if where&at.bit() != 0 {
					counts[at]++
				}
				if counts[at] >= limit {
					want |= at.bit()
				}
			}
			if sum.full != want {
				t.Fatalf("limit %d: got %x, want %x", limit, sum.full, want)
			}
		}
	}
}

func TestSpansIncludeBothEnds(t *testing.T) {
	const size = 3 * chunkSize
	for from := range position(size) {
		for to := from; to < size; to++ {
			want := make(positionSet, size/chunkSize)
			for at := from; at <= to; at++ {
				want[at.chunk()] |= at.bit()
			}
			added := make(positionSet, len(want))
			added.add(from, to)
			spans := make(positionSet, len(want))
			for i := from.chunk(); i <= to.chunk(); i++ {
				spans[i] = span(from, to, i)
			}
			if !slices.Equal(added, want) || !slices.Equal(spans, want) {
				t.Fatalf("%d to %d: got %x and %x, want %x", from, to, added, spans, want)
			}
		}
	}
}

func TestHeapSorts(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 0))
	for n := range 40 {
		var h heap
		var got, want []ranked
		for i := range n {
			want = append(want, keyed(r.Uint32N(10), int32(i)))
			h.push(want[i])
		}
		for len(h) > 0 {
			got = append(got, h.pop())
		}
		slices.Sort(want)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
}
