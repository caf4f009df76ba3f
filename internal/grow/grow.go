// Package grow makes room in the arrays that are as long as their function.
package grow

import "slices"

// Room returns s with capacity for n more elements, doubling it if need be.
// Append grows large slices by a quarter, and so copies them five times over.
func Room[T any](s []T, n int) []T {
	if cap(s)-len(s) < n {
		return slices.Grow(s, max(len(s), n, 16))
	}
	return s
}

// Zeroed returns n zeros, in the memory of s if that is large enough.
func Zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}
