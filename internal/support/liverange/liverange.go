// Package liverange says when a value is live, or when a unit of a register or a slot is taken.
package liverange

import (
	"slices"
	"sort"
)

// Segment is the points from From to To, both included, during which one value is held.
type Segment struct{ From, To, Value int32 }

// Range is a list of segments that do not overlap, in their order.
type Range []Segment

// search returns the index of the first segment that ends at or after a point.
func (t Range) search(point int32) int {
	if len(t) == 0 || t[len(t)-1].To < point {
		return len(t)
	}
	return sort.Search(len(t), func(i int) bool { return t[i].To >= point })
}

// Interferes reports whether two ranges hold different values at some point.
func (t Range) Interferes(other Range) bool {
	for _, s := range other {
		for i := t.search(s.From); i < len(t) && t[i].From <= s.To; i++ {
			if t[i].Value != s.Value {
				return true
			}
		}
	}
	return false
}

// With adds segments. Those that overlap become one.
func (t Range) With(other ...Segment) Range {
	for _, s := range other {
		first := t.search(s.From)
		end := first
		for ; end < len(t) && t[end].From <= s.To; end++ {
			s.From = min(s.From, t[end].From)
			s.To = max(s.To, t[end].To)
		}
		t = slices.Replace(t, first, end, s)
	}
	return t
}

// Length returns the number of points in a range.
func (t Range) Length() (points int32) {
	for _, s := range t {
		points += s.To - s.From + 1
	}
	return points
}
