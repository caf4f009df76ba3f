package vectors

import (
	"math/rand/v2"
	"testing"

	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/runtime/target"
)

// A reach that is too short would only show in slower code.
func TestReachCoversWhatOneShuffleDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range x86.Backend.Description.Shuffles {
		form := &x86.Backend.Description.Shuffles[i]
		bytes := form.Type.Bytes()
		p := planner{reach: newReach(bytes, []*target.Shuffle{form})}
		done := 0
		for range 3000 {
			var want layout
			for _, at := range random.Perm(bytes)[:1+random.IntN(3)] {
				want.set(at, random.IntN(2*bytes))
			}
			step := attempt{want: &want, asked: want.asked(bytes)}
			if !step.invert(form) || p.leaf(&step.needs[0]) == nil || p.leaf(&step.needs[1]) == nil {
				continue
			}
			done++
			if p.candidates(&want) == 0 {
				t.Fatalf("shuffle %d gives %x, which its reach rules out", i, want)
			}
		}
		if done == 0 {
			t.Errorf("shuffle %d gave none of the layouts", i)
		}
	}
}
