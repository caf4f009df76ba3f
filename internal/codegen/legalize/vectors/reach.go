package vectors

// Nearly all of the planner's searches ask whether one shuffle alone will do, and nearly all fail.
// A table of the shuffles that can take one byte to another's place rules most out in a few steps.

import (
	"math/bits"

	"github.com/tdgen/tdgen/runtime/target"
)

// A formSet has bit i%64 set for a planner's form i.
type formSet uint64

// reach says which shuffles can move a byte how.
type reach struct {
	bytes int
	// movers is indexed by the byte's place in the result, and then by that in its source.
	movers []formSet
	// even has the shuffles that move all bytes equally far.
	even formSet
}

func newReach(bytes int, forms []*target.Shuffle) reach {
	r := reach{bytes: bytes, movers: make([]formSet, bytes*bytes), even: ^formSet(0)}
	for i, form := range forms {
		r.add(form, 1<<(i%64))
	}
	return r
}

func (r *reach) add(form *target.Shuffle, bit formSet) {
	lanes, size := form.Type.Lanes(), form.Type.Width()/8
	isSlide := form.Kind == target.DownShuffle || form.Kind == target.UpShuffle
	if !isSlide || form.Vectors == 2 {
		r.even &^= bit
	}
	for i := range lanes {
		// The lane can come from count lanes, a stride apart.
		first, count, stride := i&-form.Group, min(form.Group, lanes), 1
		switch {
		case form.Kind == target.FieldShuffle && form.Shifts[i] != noField:
			first, count, stride = form.Lanes[i], 1<<form.Bits, form.Stride
		case form.Lanes != nil:
			first, count = form.Lanes[i], 1
		case form.Kind == target.DownShuffle && form.Vectors == 1:
			first, count = i+1, first+count-i-1
		case form.Kind == target.UpShuffle && form.Vectors == 1:
			count = i - first
		}
		for n := range count {
			at := i*size*r.bytes + (first+n*stride)&(lanes-1)*size
			for range size {
				r.movers[at] |= bit
				at += r.bytes + 1
			}
		}
	}
}

// candidates returns a set that holds each shuffle that gives want straight from the sources.
func (r *reach) candidates(want *layout) formSet {
	forms := ^formSet(0)
	last := r.bytes - 1
	var distances uint64
	for start := 0; start <= last; start += 8 {
		word := *want.word(start)
		for rest := word & topBits; rest != 0; rest &= rest - 1 {
			shift := bits.TrailingZeros64(rest) & 56
			to, from := start+shift/8, int(^word>>shift)&last
			forms &= r.movers[to*r.bytes+from]
			if forms == 0 {
				return 0
			}
			distances |= 1 << ((from - to) & last & 63)
		}
	}
	if distances&(distances-1) != 0 {
		forms &^= r.even
	}
	return forms
}
