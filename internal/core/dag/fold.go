package dag

import (
	"math"
	"slices"

	"github.com/tdgen/tdgen/internal/support/lanes"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// fold returns a simpler value for a pure operation, or zero. It builds only floating nodes.
func (g *Graph) fold(code op.Code, t prim.Type, flags prim.Flags, args []Value) Value {
	if code == op.Select {
		if condition, ok := g.Uint(args[0]); ok {
			return args[2-condition]
		}
	}
	if len(args) == 0 || !g.IsConstant(args[len(args)-1]) {
		return 0
	}
	for _, a := range args {
		if !g.IsConstant(a) {
			if code == op.Add {
				return g.foldOffset(args[0], args[1])
			}
			return 0
		}
	}
	info := &g.Ops[code]
	switch {
	case t.Kind() == prim.FlagsKind: // no instruction could make such a constant
		return 0
	case code == op.Bitcast:
		return g.ConstReinterpreted(t, g.Lanes(args[0]))
	case info.Prim >= prim.Fadd && g.Function != nil && g.Function.MayFlush:
		return g.foldUnlessDenormal(info.Prim, t, flags, args)
	case info.Prim != prim.None:
		return g.foldLanes(info.Prim, t, flags, args)
	case info.Meaning != nil:
		return g.foldMeaning(info, t, args)
	}
	return g.foldVector(code, t, args)
}

// foldUnlessDenormal leaves denormals to the machine, whose mode may take them for zeros.
func (g *Graph) foldUnlessDenormal(o prim.Op, t prim.Type, flags prim.Flags, args []Value) Value {
	hasDenormal := func(v Value) bool { return g.Type(v).IsFloat() && slices.ContainsFunc(g.Lanes(v), isDenormal) }
	if v := g.foldLanes(o, t, flags, args); !hasDenormal(v) && !slices.ContainsFunc(args, hasDenormal) {
		return v
	}
	return 0
}

func isDenormal(s prim.Scalar) bool {
	magnitude := math.Abs(s.Float())
	return magnitude > 0 && magnitude < math.Ldexp(1, 1-s.Type.Format().Bias())
}

func (g *Graph) foldOffset(base, offset Value) Value {
	n := &g.Nodes[base]
	more, ok := g.Sint(offset)
	if !ok || n.Op != op.Symbol && n.Op != op.Slot {
		return 0
	}
	sum := int64(int32(n.Aux)) + more
	if sum <= -maxOffset || sum >= maxOffset {
		return 0
	}
	return g.Make(n.Op, n.Type, 0, packAddress(int32(n.Aux>>32), int32(sum)))
}

func (g *Graph) foldLanes(o prim.Op, t prim.Type, flags prim.Flags, args []Value) Value {
	var room [16]Value
	var x [3]prim.Scalar
	lanes := room[:0]
	count := t.Lanes()
	if count > 1 && !slices.ContainsFunc(args, func(a Value) bool { return g.Nodes[a].Flags == irregular }) {
		count = 1 // all lanes are alike
	}
	for i := range count {
		for j, a := range args {
			x[j] = g.Lane(a, i)
		}
		lanes = append(lanes, g.Const(t.Elem(), o.Apply(t, flags, x[:len(args)]...)))
	}
	if !t.IsVector() {
		return lanes[0]
	}
	return g.constVector(t, lanes)
}

func (g *Graph) foldMeaning(info *op.Info, t prim.Type, args []Value) Value {
	x := make([]Value, len(args))
	for i, a := range args {
		x[i] = a
		if info.Repeats>>i&1 != 0 {
			x[i] = g.withoutUndef(a)
		}
	}
	f := folder{Graph: g}
	if v := info.Meaning(&f, t, x); !f.isStuck && g.IsConstant(v) {
		return v
	}
	return 0
}

// folder follows a meaning without building nodes in a block, which a walk would come to again and again.
type folder struct {
	*Graph
	isStuck bool // at a step that is no constant
}

func (f *folder) Op(code op.Code, t prim.Type, args ...Value) Value {
	info := &f.Ops[code]
	if info.Is(op.Floating) || info.Prim >= prim.Trunc && info.Prim <= prim.Bitcast && f.Type(args[0]) == t {
		return f.Graph.Op(code, t, args...)
	}
	if !info.Is(Impure) && !f.isStuck {
		if v := f.fold(code, t, 0, args); v != 0 {
			return v
		}
	}
	f.isStuck = true
	return f.Poison(t)
}

// withoutUndef picks zero for each undef lane, so that all uses see one value.
func (g *Graph) withoutUndef(v Value) Value {
	if _, ok := g.Uint(v); ok {
		return v
	}
	lanes := g.Lanes(v)
	for i := range lanes {
		if lanes[i].State == prim.Undef {
			lanes[i].State = prim.Defined
		}
	}
	return g.ConstLanes(g.Type(v), lanes)
}

func (g *Graph) foldVector(code op.Code, t prim.Type, args []Value) Value {
	switch code {
	case op.Build:
		return g.constVector(t, args)
	case op.Splat:
		return g.Const(t, g.Lane(args[0], 0))
	case op.Extract: // scalarizing takes every lane in turn, which must not read them all each time
		if index, ok := g.Uint(args[1]); ok && index < uint64(g.Type(args[0]).Lanes()) {
			return g.Const(t, g.Lane(args[0], int(index)))
		}
		return g.Poison(t)
	case op.Insert, op.Shuffle, op.Concat, op.Subvector, op.Widen:
		operands := make([][]prim.Scalar, len(args))
		for i, a := range args {
			operands[i] = g.Lanes(a)
		}
		return g.ConstLanes(t, lanes.Move(g.Ops[code].Name, t, operands))
	}
	return 0
}
