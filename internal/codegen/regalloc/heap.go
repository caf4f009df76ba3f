package regalloc

import "math"

// ranked orders numbers by a key, and then by themselves.
type ranked uint64

// rank puts the heaviest first.
func rank(weight float32, id int32) ranked { return keyed(^math.Float32bits(weight), id) }

func keyed(key uint32, id int32) ranked { return ranked(key)<<32 | ranked(uint32(id)) }

func (r ranked) key() uint32 { return uint32(r >> 32) }
func (r ranked) id() int32   { return int32(uint32(r)) }

// heap has its least element first.
type heap []ranked

func (h *heap) push(r ranked) {
	*h = append(*h, r)
	s := *h
	i := uint(len(s) - 1)
	for ; i > 0 && r < s[(i-1)/2]; i = (i - 1) / 2 {
		s[i] = s[(i-1)/2]
	}
	s[i] = r
}

func (h *heap) pop() ranked {
	s := *h
	n := len(s) - 1
	top := s[0]
	last := s[n]
	i := 0
	for child := 1; child < n; child = 2*i + 1 {
		if s[child+1] < s[child] {
			child++
		}
		if last <= s[child] {
			break
		}
		s[i] = s[child]
		i = child
	}
	s[i] = last
	*h = (*h)[:n]
	return top
}
