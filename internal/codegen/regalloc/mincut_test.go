package regalloc

import (
	"math/rand/v2"
	"testing"
)

func TestCutIsTheBestOfAllSets(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var c cut
	for range 2000 {
		type link struct {
			x, y         int32
			onlyX, onlyY float32
		}
		c.reset()
		pulls := make([]float32, 1+r.IntN(8))
		links := make([]link, r.IntN(14))
		for i := range pulls {
			pulls[i] = float32(r.IntN(19) - 9)
			if r.IntN(10) == 0 {
				pulls[i] = forbidden
			}
			c.pull(c.addNode(), pulls[i])
		}
		for i := range links {
			n := int32(len(pulls))
			links[i] = link{r.Int32N(n), r.Int32N(n), float32(r.IntN(6)), float32(r.IntN(6))}
			c.link(links[i].x, links[i].y, links[i].onlyX, links[i].onlyY)
		}
		worth := func(has func(int32) bool) (sum float32) {
			for i, pull := range pulls {
				if has(int32(i)) {
					sum += pull
				}
			}
			for _, l := range links {
				if has(l.x) && !has(l.y) {
					sum -= l.onlyX
				} else if has(l.y) && !has(l.x) {
					sum -= l.onlyY
				}
			}
			return sum
		}
		var best float32
		for set := range 1 << len(pulls) {
			best = max(best, worth(func(i int32) bool { return set>>i&1 != 0 }))
		}
		if got := c.solve(); got != best || worth(c.chosen) != best {
			t.Fatalf("pulls %v, links %v: got %v for a set worth %v, want %v", pulls, links, got, worth(c.chosen), best)
		}
	}
}
