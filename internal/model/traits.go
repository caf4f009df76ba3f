package model

import (
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target/opdef"
	"github.com/tdgen/tdgen/tdlang"
)

// checkOps looks at the fields of the target's own operations. Two traits follow from the
// meaning, whatever the record says: it may trap if it divides, and is not lanewise if it moves lanes.
func (b *builder) checkOps() {
	b.each("Op", func(r *tdlang.Record) {
		o := b.ops[r]
		if b.inPrelude[r] {
			return
		}
		for _, name := range texts(r, "Static") {
			if !slices.Contains(o.signature.names, name) {
				failAt(r, "Static", "%s has no operand $%s", o.Name, name)
			}
		}
		if o.Promotion != nil && !b.isUniform(o) {
			failAt(r, "Promotion", "a Promotion needs integer operands of one open type, and a result of that type or its BoolOf")
		}
		if o.Body.has(mayTrap) {
			o.Traits |= opdef.MayTrap
		}
		if o.Body.has(movesLanes) {
			o.Traits &^= opdef.Lanewise
		}
	})
	for _, class := range []string{"Swapped", "Inverse", "MaskOf"} {
		b.each(class, func(r *tdlang.Record) {
			first, second := b.ops[ref(r, "A")], b.ops[ref(r, "B")]
			switch {
			case !b.resultIs(BoolOf, first) || class != "MaskOf" && !b.resultIs(BoolOf, second):
				failf("%s relates comparisons, which give the BoolOf their operands' type", class)
			case class == "MaskOf" && (!b.resultIs(IntOf, second) || second.Result.Type.Type.Width() == 1):
				failf("%s must give integers as wide as its operands, and wider than i1", second.Name)
			}
		})
	}
}

func mayTrap(t *Term) bool {
	if t.Kind != Apply || !t.Op.Is(opdef.MayTrap) {
		return false
	}
	isQuotient := t.Op.Prim != prim.None
	return !isQuotient || t.Args[1].Kind != Width && (t.Args[1].Kind != Literal || t.Args[1].Value <= 0)
}

func movesLanes(t *Term) bool {
	if t.Kind != Apply || t.Op.Is(opdef.Lanewise) || len(t.Args) == 0 {
		return false
	}
	return t.Op.Prim != prim.Bitcast || !t.Type.hasShapeOf(t.Args[0].Type)
}

// hasShapeOf reports whether two types are sure to have as many lanes.
func (e *TypeExpr) hasShapeOf(other *TypeExpr) bool {
	origin := func(e *TypeExpr) *TypeExpr {
		for e.From != nil && e.How != ElementOf {
			e = e.From
		}
		return e
	}
	a, b := origin(e), origin(other)
	return a == b || a.How == Concrete && b.How == Concrete && a.Type.SameShape(b.Type)
}

// resultIs reports whether an operation's result always has a type derived from its first operand's.
func (b *builder) resultIs(how How, o *Op) bool {
	operandRecord := o.signature.operands[0]
	result, operand := b.types[o.signature.result](), b.types[operandRecord]()
	switch {
	case result.known && operand.known:
		return result.typ == how.Of(operand.typ)
	case result.known:
		return how == BoolOf && result.typ == prim.I1 && operand.shapes == ScalarShape
	case o.signature.result == operandRecord:
		return how == IntOf && operand.kinds == IntKinds
	}
	return slices.Contains(result.ties, tie{how: how, to: operandRecord})
}

// isUniform reports whether one open integer type decides all of an operation's.
func (b *builder) isUniform(o *Op) bool {
	record := o.signature.operands[0]
	t := b.types[record]()
	differs := func(other *tdlang.Record) bool { return other != record }
	isOpen := !t.known && !t.isPointer && t.ties == nil && t.kinds == IntKinds
	return isOpen && !slices.ContainsFunc(o.signature.operands, differs) && (o.signature.result == record || b.resultIs(BoolOf, o))
}
