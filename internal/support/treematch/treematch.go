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
	todo := append(make([]pair[P, V], 0, 16), pair[P, V]{pattern, tree})
	if !match(m, todo, bound) {
		return nil
	}
	return bound
}

// match takes the pairs of todo from its end. It leaves both todo and bound as they were if it fails.
func match[P comparable, V any](m Matcher[P, V], todo []pair[P, V], bound map[P]V) bool {
	if len(todo) == 0 {
		return true
	}
	last := len(todo) - 1
	p, v, rest := todo[last].p, todo[last].v, todo[:last]
	if !m.Fits(p, v, bound) {
		return false
	}
	_, isRepeat := bound[p]
	if isRepeat && match(m, rest, bound) || !isRepeat && matchOperands(m, p, v, rest, bound) {
		return true
	}
	todo[last] = pair[P, V]{p, v}
	return false
}

func matchOperands[P comparable, V any](m Matcher[P, V], p P, v V, todo []pair[P, V], bound map[P]V) bool {
	bound[p] = v
	patterns, values, commute := m.Operands(p, v)
	for i, pattern := range slices.Backward(patterns) {
		todo = append(todo, pair[P, V]{pattern, values[i]})
	}
	if match(m, todo, bound) {
		return true
	}
	if commute {
		first, second := &todo[len(todo)-1], &todo[len(todo)-2]
		first.v, second.v = second.v, first.v
		if match(m, todo, bound) {
			return true
		}
	}
	delete(bound, p)
	return false
}
