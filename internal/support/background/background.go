// Package background runs a computation beside its caller.
package background

import "sync"

// Start begins to compute, and returns a function that waits for the result. A panic goes on in that function.
func Start[T any](compute func() T) (result func() T) {
	result = sync.OnceValue(compute)
	go func() {
		defer func() { _ = recover() }() // result panics again
		result()
	}()
	return result
}
