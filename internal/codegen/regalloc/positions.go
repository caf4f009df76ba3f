package regalloc

// Sets of positions are bit sets, in chunks of 64. A live range is one, and so is what stands in the
// way of each register. So whether two values interfere, or a register is free, takes a few ANDs.

import (
	"math"
	"math/bits"
)

// position is a point in the code. A block has an odd one at which its phis are
// defined, an even one for each instruction's reads and an odd one for its writes,
// and an even one at which the next block's phis read. Zero is none.
type position int32

const never position = math.MaxInt32

const chunkSize = 64

// chunk returns the number of the chunk that has the position.
func (at position) chunk() int { return int(uint32(at) >> 6) }

// bit returns the position as a set within its chunk.
func (at position) bit() positions { return 1 << (at & 63) }

// positions is a set of those in one chunk.
type positions uint64

const (
	allPositions           = ^positions(0)
	writes       positions = 0xaaaaaaaaaaaaaaaa
)

// first and last return a position of s, which lies in a chunk.
func (s positions) first(chunk int) position {
	return position(chunk*chunkSize + bits.TrailingZeros64(uint64(s)))
}

func (s positions) last(chunk int) position {
	return position(chunk*chunkSize + bits.Len64(uint64(s)) - 1)
}

func (s positions) count() int      { return bits.OnesCount64(uint64(s)) }
func (s positions) rest() positions { return s & (s - 1) }

// onward returns the positions of a chunk from one on, and upTo those up to one.
func (at position) onward() positions { return allPositions << (at & 63) }
func (at position) upTo() positions   { return allPositions >> (^at & 63) }

// span returns the positions between two, both included, in a chunk that has some.
func span(from, to position, chunk int) positions {
	s := allPositions
	if from.chunk() == chunk {
		s = from.onward()
	}
	if to.chunk() == chunk {
		s &= to.upTo()
	}
	return s
}

// positionSet has a set for each chunk of the function.
type positionSet []positions

// add puts in the positions between two, both included.
func (s positionSet) add(from, to position) {
	i := from.chunk()
	run := from.onward()
	for ; i < to.chunk(); i++ {
		s[i] |= run
		run = allPositions
	}
	s[i] |= run & to.upTo()
}

// chunk is what stands in the way of the registers at 64 positions.
type chunk struct {
	// starts are those of all blocks, and joins those of the blocks with several predecessors.
	starts, joins positions
	hasLoop       bool
	// calls clobber program.callClobbers. The hot ones run in many iterations of their loop.
	calls, hotCalls positions
	// names are where some input must be in a certain register.
	names positions
	// blocked says where each register is claimed, or else clobbered. It is empty but for the busy ones.
	busy    regSet
	blocked [maxUnits]positions
}

func (c *chunk) block(u unit, where positions) {
	c.busy |= u.set()
	c.blocked[u%maxUnits] |= where
}

// conflicts returns those of the registers that cannot keep a value at some positions of a chunk.
func (a *Allocator) conflicts(c *chunk, where positions, among regSet) (conflicts regSet) {
	if c.calls&where != 0 {
		conflicts = among & a.callClobbers
	}
	for s := among & c.busy &^ conflicts; s != 0; s = s.rest() {
		if c.blocked[s.first()%maxUnits]&where != 0 {
			conflicts |= s & -s
		}
	}
	return conflicts
}
