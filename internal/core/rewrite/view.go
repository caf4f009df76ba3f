package rewrite

import (
	"github.com/tdgen/tdgen/internal/core/alias"
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// View is what generated code may ask about a graph.
type View struct {
	c *Context
	g *dag.Graph
}

// NewView returns the view of c's graph.
func NewView(c *Context) View { return View{c, c.Graph} }

// Op returns v's operation.
func (w *View) Op(v dag.Value) op.Code { return w.g.Code(v) }

// Type returns v's type.
func (w *View) Type(v dag.Value) prim.Type { return w.g.Type(v) }

// Arg returns operand i of v.
func (w *View) Arg(v dag.Value, i int) dag.Value { return w.g.Arg(v, i) }

// Operand is Arg, with the operation and type of what it returns.
func (w *View) Operand(v dag.Value, i int) (dag.Value, op.Code, prim.Type) {
	a := w.g.Arg(v, i)
	n := &w.g.Nodes[a]
	return a, n.Op, n.Type
}

// NumArgs returns how many operands v has.
func (w *View) NumArgs(v dag.Value) int { return w.g.NumArgs(v) }

// MemoryType returns the type in memory of an access.
func (w *View) MemoryType(v dag.Value) prim.Type { return w.g.Access(v).Type() }

// IsPlain reports whether an access is not volatile.
func (w *View) IsPlain(v dag.Value) bool { return !w.g.Access(v).Is(dag.Volatile) }

// IsAligned reports whether an access has the alignment. An access to a member of a packed variable may promise
// more than the variable has, and a relocation that is scaled would then not link.
func (w *View) IsAligned(v dag.Value, align int) bool {
	g := w.g
	if g.Access(v).Align() < align {
		return false
	}
	address := alias.AddressOf(g, v)
	if g.Code(address) != op.Symbol {
		return true
	}
	id, offset := g.SymbolOf(address)
	known := g.Symbol(id).Align
	return offset%int64(align) == 0 && (known == 0 || known >= align)
}

// HasFlags reports whether v has all the flags.
func (w *View) HasFlags(v dag.Value, flags prim.Flags) bool { return w.g.Nodes[v].Flags&flags == flags }

// HasOneUse reports whether exactly one operand refers to v.
func (w *View) HasOneUse(v dag.Value) bool { return w.g.Nodes[v].Uses == 1 }

// IsNumber reports whether v has n in every lane.
func (w *View) IsNumber(v dag.Value, n int64) bool { return w.g.IsInt(v, n) }

// IsImmediate reports whether v has one constant in every lane.
func (w *View) IsImmediate(v dag.Value) bool { return w.g.IsUniform(v) }

// InRange reports whether v is an immediate that lies in the range as a signed number.
func (w *View) InRange(v dag.Value, least, greatest int64) bool {
	n, ok := w.g.Sint(v)
	return ok && least <= n && n <= greatest
}

// InUnsignedRange reports whether v is an immediate that lies in the range as an unsigned number.
func (w *View) InUnsignedRange(v dag.Value, least, greatest uint64) bool {
	n, ok := w.g.Uint(v)
	return ok && least <= n && n <= greatest
}

// Scalar returns the value of an immediate.
func (w *View) Scalar(v dag.Value) prim.Scalar {
	if bits, ok := w.g.Uint(v); ok {
		return prim.FromBits(w.g.Type(v), bits)
	}
	return w.g.Lane(v, 0)
}

// Const returns the constant that has s in every lane of t.
func (w *View) Const(t prim.Type, s prim.Scalar) dag.Value { return w.g.Const(t, s) }

// Int returns the constant that has n in every lane of t.
func (w *View) Int(t prim.Type, n int64) dag.Value { return w.g.Int(t, n) }

// Build applies an operation without effects, or one that takes the root's place.
func (w *View) Build(code op.Code, t prim.Type, flags prim.Flags, args ...dag.Value) dag.Value {
	if flags == 0 || w.isIdentityCast(code, t, args) {
		return w.g.Op(code, t, args...)
	}
	return w.g.Make(code, t, flags, 0, args...)
}

func (w *View) isIdentityCast(code op.Code, t prim.Type, args []dag.Value) bool {
	switch code {
	case op.Zext, op.Sext, op.Anyext, op.Trunc, op.Bitcast:
		return w.g.Type(args[0]) == t
	}
	return false
}

// Supports reports whether the processor has all of the first features and none of the second.
func (w *View) Supports(has, lacks target.FeatureSet) bool {
	return target.Condition{Has: has, Lacks: lacks}.Holds(w.c.Machine.Enabled)
}

// Refuse records that a rule's condition does not hold at v.
func (w *View) Refuse(rule target.RuleID, v dag.Value) { w.c.Refuse(rule, v, RefusedByCondition) }

// Fire reports whether a rule that is ready to apply at v may do so.
func (w *View) Fire(rule target.RuleID, v dag.Value) bool { return w.c.Fire(rule, v) }
