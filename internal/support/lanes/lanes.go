// Package lanes holds the meaning of the operations that only move lanes. They are known by
// name, since the generator uses them before there are opcodes.
package lanes

import (
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
)

// Filled returns one scalar in every lane of t.
func Filled(t prim.Type, lane prim.Scalar) []prim.Scalar {
	return slices.Repeat([]prim.Scalar{lane}, t.Lanes())
}

// Move computes an operation with the result type t, and returns nil unless it is one that only moves lanes.
func Move(name string, t prim.Type, x [][]prim.Scalar) (result []prim.Scalar) {
	poison := prim.Undefined(t, prim.Poison)
	undef := prim.Undefined(t, prim.Undef)
	within := func(index prim.Scalar, count int) bool {
		return index.State == prim.Defined && index.Bits() < uint64(count)
	}
	switch name {
	case "undef":
		return Filled(t, undef)
	case "poison":
		return Filled(t, poison)
	case "opaque":
		return x[0]
	case "splat":
		return Filled(t, x[0][0])
	case "build", "concat":
		return slices.Concat(x...)
	case "widen":
		result = Filled(t, poison)
		copy(result, x[0])
	case "extract", "subvector":
		result = Filled(t, poison)
		if within(x[1][0], len(x[0])) {
			copy(result, x[0][x[1][0].Bits():])
		}
	case "insert":
		if !within(x[2][0], t.Lanes()) {
			return Filled(t, poison)
		}
		result = slices.Clone(x[0])
		result[x[2][0].Bits()] = x[1][0]
	case "shuffle":
		both := slices.Concat(x[0], x[1])
		result = Filled(t, poison)
		for i, index := range x[2] {
			if index.State == prim.Undef {
				result[i] = undef
			} else if within(index, len(both)) {
				result[i] = both[index.Bits()]
			}
		}
	}
	return result
}

// ArePoison returns for each lane whether it is poison.
func ArePoison(x []prim.Scalar) (result []prim.Scalar) {
	for _, lane := range x {
		result = append(result, prim.Bool(lane.State == prim.Poison))
	}
	return result
}
