package witness

import (
	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/prim"
)

// guess returns a lane for a constant of a rule's pattern.
func (k *maker) guess(rule *model.Rule, constant *model.Term, t prim.Type) prim.Scalar {
	// The rules that build a constant compete, and the cheapest take all the usual numbers.
	if constant == rule.Source && t.Width() <= 64 && !k.plain && k.chance(2) {
		if lane := k.patchwork(t); t.IsFloat() || !constant.Immediate.Excludes(int64(lane.Bits())) {
			return lane
		}
	}
	return k.number(t, constant.Immediate)
}

// patchwork returns a lane with noise in some of its fields. The others are all zeros, or all ones.
func (k *maker) patchwork(t prim.Type) prim.Scalar {
	bits := pick(k, []uint64{0, ^uint64(0)})
	size := pick(k, []int{8, 16, 16})
	for at := 0; at < t.Width(); at += size {
		if k.chance(2) {
			bits ^= k.random.Uint64N(1<<size) << at
		}
	}
	return prim.FromBits(t, bits)
}
