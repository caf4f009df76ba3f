package witness

import (
	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/model/meaning"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/tdgen/internal/prove"
)

// withFacts makes true of a variable's copy what the conditions were told, other than of its zeros and its sign.
func (k *maker) withFacts(c, of *model.Term, scope meaning.Scope) *model.Term {
	typ := typeOf(c)
	told := map[model.TermKind]prim.Scalar{}
	for t, v := range scope {
		if t.Kind.IsFact() && t.Args[0] == of {
			told[t.Kind] = v.Lanes[0]
		}
	}
	number := func(n int64) *model.Term { return k.uniform(typ, prim.Number(typ, n)) }
	if told[model.KnownNotPoison].True() {
		c = apply(k.Op("freeze"), typ, c)
	}
	switch ones, hasOnes := told[model.KnownOnes]; {
	case told[model.KnownNotNaN].True():
		return apply(k.Op("sitofp"), typ, variable(of.Name, typ.AsInt()))
	case told[model.KnownPowerOfTwo].True():
		return apply(k.Op("rotl"), typ, number(2), c)
	case hasOnes:
		return apply(k.Op("add"), typ, apply(k.Op("and"), typ, c, k.uniform(typ, prim.Xor.Of(ones, prim.Number(typ, -1)))), k.uniform(typ, ones))
	case told[model.KnownNonzero].True():
		return apply(k.Op("or"), typ, c, number(4))
	}
	return c
}

// suitableLanes returns a constant each of whose lanes meets a rule's conditions, as those of the first do.
func (k *maker) suitableLanes(rule *model.Rule, typing prove.Typing, constant *model.Term, first meaning.Value) *model.Term {
	for i := range first.Lanes[1:] {
		if scope := k.solve(rule, typing, nil); scope != nil {
			first.Lanes[1+i] = scope[constant].Lanes[0]
		}
	}
	return k.constant(first)
}

// after returns a term that computes one value, then another, and needs both.
func (k *maker) after(first, second *model.Term) *model.Term {
	if typeOf(first) != typeOf(second) {
		return nil
	}
	return apply(k.Op("select"), typeOf(first), variable("c", typeOf(first).Bool()), first, second)
}
