package grow

// Slab hands out short slices, with one allocation for many.
type Slab[T any] struct {
	chunk []T
	used  int
}

// Take returns n elements, which are zero unless the slab has been Reset.
func (s *Slab[T]) Take(n int) []T {
	const longest = 512
	if s.used+n > len(s.chunk) {
		if n > longest {
			return make([]T, n)
		}
		s.chunk = make([]T, min(2*len(s.chunk)+n, longest))
		s.used = 0
	}
	s.used += n
	return s.chunk[s.used-n : s.used : s.used]
}

// Copy returns a copy of some items.
func (s *Slab[T]) Copy(items []T) []T {
	kept := s.Take(len(items))
	copy(kept, items)
	return kept
}

// New returns the address of a copy of an item.
func (s *Slab[T]) New(item T) *T {
	kept := &s.Take(1)[0]
	*kept = item
	return kept
}

// Reset lets the slab hand out again what it has handed out.
func (s *Slab[T]) Reset() { s.used = 0 }
