package meaning

import "github.com/tdgen/tdgen/runtime/prim"

// IsNaN reports whether a lane is a float that is not a number.
func IsNaN(s prim.Scalar) bool {
	return s.Type.IsFloat() && s.State == prim.Defined && !prim.Foeq.Of(s, s).True()
}
