package prove

import (
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/tdgen/internal/prove/formula"
)

// The prelude's numbers for orderings and scopes.
const (
	relaxed, acquireRelease, sequential = 0, 3, 4
	systemScope, threadScope            = 0, 1
)

// ordering is what an atomic access or a fence promises to other threads.
type ordering struct {
	isFence         bool
	strength, scope *node
}

func isAtomic(t *model.Term) bool {
	return t.Kind == model.Apply && (strings.HasPrefix(t.Op.Name, "atomic_") || t.Op.Name == "fence" || t.Op.Name == "cmpxchg")
}

func (s *side) noteOrdering(t *model.Term, args []value) {
	if t.Op.Name == "fence" {
		s.orderings = append(s.orderings, ordering{true, args[0].lanes[0].bits, args[1].lanes[0].bits})
	} else if isAtomic(t) {
		s.orderings = append(s.orderings, ordering{false, args[len(args)-1].lanes[0].bits, s.Int(8, systemScope)})
	}
}

// weakensOrdering reports whether the source can promise more than any one operation of the
// result does. An access to an aligned scalar counts as relaxed.
func (q *query) weakensOrdering() bool {
	for _, wanted := range q.source.orderings {
		free := slices.DeleteFunc([]*node{wanted.strength, wanted.scope}, func(n *node) bool { return n.Kind != formula.Variable })
		values := newTester(q).values
		for n := range (sequential + 1) * (threadScope + 1) {
			for _, v := range free {
				values[v.ID] = prim.FromBits(prim.I8, uint64(map[bool]int{true: n % (sequential + 1), false: n / (sequential + 1)}[v == wanted.strength]))
			}
			values.Eval(q.Nodes[:len(values)])
			need := values[wanted.strength.ID].Bits()
			covers := func(given ordering) bool {
				have, scope := values[given.strength.ID].Bits(), values[given.scope.ID].Bits()
				return given.isFence == wanted.isFence && (have == need || have >= acquireRelease && have > need) && scope <= values[wanted.scope.ID].Bits()
			}
			if values.Holds(q.applies) && need != relaxed && !slices.ContainsFunc(q.result.orderings, covers) {
				return true
			}
		}
	}
	return false
}
