package target

import (
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target/opdef"
)

// ShuffleKind says where a shuffle's mask comes from.
type ShuffleKind uint8

// The kinds of shuffle. All but the first take a last operand that gives the mask.
const (
	// FixedShuffle has the mask Lanes.
	FixedShuffle ShuffleKind = iota
	// FieldShuffle adds to Lanes[i], Stride times, the Bits bits of an i8 from Shifts[i] on.
	FieldShuffle
	// DownShuffle and UpShuffle move the lanes of each Group by an i8, and fill in from the second vector.
	DownShuffle
	UpShuffle
	// TableShuffle takes each lane's index within its Group from a vector.
	TableShuffle
)

// Shuffle is an operation of the target that rearranges the lanes of one or two vectors.
// Indices past the first vector's lanes pick from the second, or else zero.
type Shuffle struct {
	Op      opdef.Code
	Type    prim.Type
	Kind    ShuffleKind
	Vectors int
	Cost    int

	Lanes, Shifts       []int
	Bits, Stride, Group int
	// Zeroes is set where a negative index in a table gives zero.
	Zeroes bool
	When   Condition
}
