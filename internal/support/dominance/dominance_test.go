package dominance

import (
	"math/rand/v2"
	"testing"
)

// reached returns the blocks that a path from block 0 reaches without passing through avoided.
func reached(succs [][]int32, avoided int32) []bool {
	seen := make([]bool, len(succs))
	for work := []int32{0}; len(work) > 0; work = work[1:] {
		if b := work[0]; b != avoided && !seen[b] {
			seen[b] = true
			work = append(work, succs[b]...)
		}
	}
	return seen
}

func TestAgreesWithTheDefinition(t *testing.T) {
	var tree Tree[int32]
	for seed := range uint64(2000) {
		r := rand.New(rand.NewPCG(seed, 0))
		n := 2 + r.Int32N(20)
		preds := make([][]int32, n)
		succs := make([][]int32, n)
		for range n + r.Int32N(n) {
			from := r.Int32N(n)
			to := r.Int32N(n)
			succs[from] = append(succs[from], to)
			preds[to] = append(preds[to], from)
		}
		tree.Compute(int(n), 0, func(b int32) []int32 { return preds[b] }, func(b int32) []int32 { return succs[b] })
		all := reached(succs, -1)
		for a := range n {
			if tree.Reaches(a) != all[a] {
				t.Fatalf("seed %d: Reaches(%d) = %v", seed, a, !all[a])
			}
			for b, without := range reached(succs, a) {
				b := int32(b)
				if !all[a] || !all[b] {
					continue
				}
				if tree.Dominates(a, b) == without {
					t.Fatalf("seed %d: Dominates(%d, %d) = %v", seed, a, b, without)
				}
				if a != b && b != 0 && tree.Dominates(a, tree.Parent(b)) == without {
					t.Fatalf("seed %d: %d is not the nearest dominator of %d", seed, tree.Parent(b), b)
				}
			}
		}
	}
}
