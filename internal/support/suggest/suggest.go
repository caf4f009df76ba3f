// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"iter"
	"strings"
)

// maxLength keeps the quadratic comparison away from text that nobody typed.
const maxLength = 200

// Closest returns the candidate nearest to name, if one is near enough to be a
// likely slip of the keyboard. The order of the candidates does not matter.
func Closest(name string, candidates iter.Seq[string]) (string, bool) {
	if len(name) > maxLength {
		return "", false
	}
	folded := strings.ToLower(name)
	best, found := "", false
	limit := min((len(name)+1)/3, 3)
	if len(name) < 3 {
		limit = 0 // Any two short names are alike.
	}
	for candidate := range candidates {
		if candidate == name || max(len(candidate)-len(name), len(name)-len(candidate)) > limit {
			continue
		}
		d := distance(folded, strings.ToLower(candidate))
		if d < limit || d == limit && (!found || candidate < best) {
			best = candidate
			found = true
			limit = d
		}
	}
	return best, found
}

// Hint returns "; did you mean 'x'?" for the end of a message, or "" when no
// candidate is close.
func Hint(name string, candidates iter.Seq[string]) string {
	if best, ok := Closest(name, candidates); ok {
		return "; did you mean '" + best + "'?"
	}
	return ""
}

// distance counts the insertions, deletions, replacements and swaps of
// neighbours that turn a into b.
func distance(a, b string) int {
	n := len(b) + 1
	rows := make([]int, 3*n)
	older := rows[:n]
	previous := rows[n : 2*n]
	row := rows[2*n:]
	for j := range previous {
		previous[j] = j
	}
	for i := range len(a) {
		row[0] = i + 1
		for j := range len(b) {
			replace := previous[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, previous[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		older, previous, row = previous, row, older
	}
	return previous[len(b)]
}
