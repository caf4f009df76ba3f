package formula

import "github.com/tdgen/tdgen/runtime/prim"

// neverInOneBit looks for a conjunct that has two trees of logic differ, and shows that they cannot in any one bit.
//
// That pays where a truth value is spread over a word, as each of a table's is. It ties all bits
// together for the solver, which then searches each of them anew.
func (d decider) neverInOneBit(condition *Node) bool {
	for _, part := range d.conjuncts(condition) {
		equation, holds := literalOf(part)
		if holds || equation.Op != prim.Eq {
			continue
		}
		bits := oneBit{Builder: d.Builder, known: substitution{}}
		differs := d.Differ(bits.of(equation.Args[0]), bits.of(equation.Args[1]))
		if bits.spreads && d.never(differs) {
			return true
		}
	}
	return false
}

// oneBit takes the same bit out of words, without knowing which.
type oneBit struct {
	*Builder
	known substitution
	// spreads is set once it has met a truth value that fills a word.
	spreads bool
}

func (b *oneBit) of(word *Node) *Node {
	if b.known[word] == nil {
		b.known[word] = b.compute(word)
	}
	return b.known[word]
}

func (b *oneBit) compute(word *Node) *Node {
	switch {
	case word.Is(0) || word.Is(-1):
		return b.Bool(word.Is(-1))
	case word.Op == prim.Sext && word.Args[0].Width == 1:
		b.spreads = true
		return word.Args[0]
	case isBitwise(word.Op):
		return b.Op(word.Op, b.of(word.Args[0]), b.of(word.Args[1]))
	}
	return b.Var(1, false)
}
