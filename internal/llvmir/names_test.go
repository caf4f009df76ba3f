package llvmir

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestNameTableIsAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// The count of forgotten names starts anew half-way through.
	table := nameTable{forgotten: math.MaxUint32 - MaxSource - 5000}
	for range 40 {
		want := map[name]int32{}
		for step := range random.Int32N(1000) {
			n := newName(strconv.Itoa(random.IntN(400)), random.IntN(2) == 0)
			n.hash &= 0xff // so that some collide
			if diff := cmp.Diff(want[n], table.get(n)); diff != "" {
				t.Fatalf("%v (-want +got):\n%s", n, diff)
			}
			if want[n] == 0 {
				want[n] = step + 1
				table.add(n, step+1)
			}
		}
		copied := table.clone()
		extra := newName("extra", false)
		copied.add(extra, 1)
		if table.get(extra) != 0 {
			t.Fatal("a name that was added to a copy is in the original")
		}
		table.clear()
	}
	if table.forgotten > math.MaxInt32 {
		t.Errorf("the count of forgotten names, %d, never started anew", table.forgotten)
	}
}
