// Package treematch walks a pattern and a tree together, as the generated matchers do.
//
// Nodes are taken root first and from left to right. Where operands commute, the other order is tried
// if anything after the first fails. So (sub (add $a, $b), $a) matches (sub (add x, y), y), although
// the first order of the add fits by itself.
package treematch

import "slices"

// Matcher knows single nodes P of patterns and V of trees.
type Matcher[P comparable, V any] interface {
	// Fits compares two nodes, but not their operands. If the pattern repeats p, bound has its first value.
	Fits(p P, v V, bound map[P]V) bool
	// Operands lists those of two nodes that fit, and says whether the first two commute.
	// There is a value for each pattern.
	Operands(p P, v V) (patterns []P, values []V, commute bool)
}

type pair[P, V any] struct {
	p P
	v V
}

// Match returns the value of each node of the pattern, or nil if it does not match.
func Match[P comparable, V any](m Matcher[P, V], pattern P, tree V) map[P]V {
	bound := map[P]V{}
	if !match(m, []pair[P, V]{{pattern, tree}}, bound) {
		return nil
	}
	return bound
}

// match leaves bound as it was if it fails.
func match[P comparable, V any](m Matcher[P, V], todo []pair[P, V], bound map[P]V) bool {
	if len(todo) == 0 {
		return true
	}
	p, v, rest := todo[0].p, todo[0].v, todo[1:]
	if !m.Fits(p, v, bound) {
		return false
	}
	if _, isRepeat := bound[p]; isRepeat {
		return match(m, rest, bound)
	}
	bound[p] = v

	patterns, values, commute := m.Operands(p, v)
	next := slices.Grow([]pair[P, V](nil), len(patterns)+len(rest))
	for i := range patterns {
		next = append(next, pair[P, V]{patterns[i], values[i]})
	}
	next = append(next, rest...)
	if match(m, next, bound) {
		return true
	}
	if commute {
		next[0].v, next[1].v = next[1].v, next[0].v
		if match(m, next, bound) {
			return true
		}
	}
	delete(bound, p)
	return false
}
