package target

import "github.com/tdgen/tdgen/runtime/prim"

// ConversionStep returns what takes a value from one type to the next, where a conversion goes
// Through a third. For fptosi from f32 to i8 through i32 the steps are fptosi and trunc.
// It returns prim.None if the types are the same.
func ConversionStep(conversion prim.Op, from, to prim.Type) prim.Op {
	switch {
	case from == to:
		return prim.None
	case conversion == prim.Bitcast || from.Kind() != to.Kind():
		return conversion
	case from.IsFloat() && to.Wider(from):
		return prim.Fpext
	case from.IsFloat():
		return prim.Fptrunc
	case from.Wider(to):
		return prim.Trunc
	case conversion == prim.Zext || conversion == prim.Uitofp || conversion == prim.Fptoui:
		return prim.Zext
	case conversion == prim.Sext || conversion == prim.Sitofp || conversion == prim.Fptosi:
		return prim.Sext
	}
	return prim.Anyext
}
