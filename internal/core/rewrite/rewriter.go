package rewrite

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// Rewriter is what generated combines, expansions and lowerings work through.
type Rewriter struct{ View }

// IsLegalized reports whether legalization is over.
func (r *Rewriter) IsLegalized() bool { return r.c.Phase == AfterLegalizing }

// MayBuild reports whether this phase allows an operation on the types of its key.
func (r *Rewriter) MayBuild(code op.Code, first, second prim.Type) bool {
	return r.c.MayBuild(code, first, second)
}

// Selects reports whether an operation is legal on the types of its key.
func (r *Rewriter) Selects(code op.Code, first, second prim.Type) bool {
	return r.c.Machine.Selects(code, first, second)
}

// RefuseAsIllegal records that a rule would build something illegal at v.
func (r *Rewriter) RefuseAsIllegal(rule target.RuleID, v dag.Value) {
	r.c.Refuse(rule, v, RefusedAsIllegal)
}

// Frozen returns v with one value in place of each undef lane.
func (r *Rewriter) Frozen(v dag.Value) dag.Value {
	if r.g.Code(v) == op.Freeze || r.g.IsUniform(v) {
		return v
	}
	return r.g.Op(op.Freeze, r.g.Type(v), v)
}

// Fits reports whether an access to a value of type t touches the same bits as the old access.
func (r *Rewriter) Fits(t prim.Type, narrowing bool, old dag.Value) bool {
	memory := r.MemoryType(old)
	if narrowing {
		return memory.IsInt() && t.Wider(memory)
	}
	return memory == prim.Void || t.Bits() == memory.Bits()
}

// Access builds an access to a value of type memory in the place of an old one.
func (r *Rewriter) Access(old dag.Value, memory prim.Type, code op.Code, t prim.Type, args ...dag.Value) dag.Value {
	g := r.g
	access := g.Access(old)
	if access.Type() != prim.Void {
		access = access.WithType(memory)
	}
	if cursor := g.Cursor(); cursor != old {
		g.Before(old)
		defer g.Before(cursor)
	}
	return g.Make(code, t, 0, uint64(access), args...)
}

// PassPhis has what follows built after the phis of the block.
func (r *Rewriter) PassPhis() {
	v := r.g.Cursor()
	for r.g.Code(v) == op.Phi {
		v = r.g.Nodes[v].Next
	}
	r.g.Before(v)
}

// Earlier returns a node that precedes the root in its block, or zero.
func (r *Rewriter) Earlier(code op.Code, t prim.Type, args ...dag.Value) dag.Value {
	return r.g.Earlier(code, t, args...)
}

// MoveTo has what follows built before v.
func (r *Rewriter) MoveTo(v dag.Value) { r.g.Before(v) }

// Replace replaces a node other than the root.
func (r *Rewriter) Replace(old, with dag.Value) { r.g.Replace(old, with) }
