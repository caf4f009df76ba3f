package gogen

import (
	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/model"
)

// provedTypes returns the tests that keep a rule to the types at which it is proved.
func (b *ruleBody) provedTypes() (conditions []condition) {
	for _, open := range b.m.OpenTypes(b.rule) {
		typ := b.typ(open.Term.Type)
		if open.InMemory {
			typ = b.m.call("MemoryType", b.matched(open.Term))
		}
		conditions = append(conditions, holds(call(setTest(open.Among), typ)))
	}
	for _, least := range b.rule.LeastWidths() {
		conditions = append(conditions, compare(b.method(least.Type, "Width"), ">=", integer(least.Bits)))
	}
	return conditions
}

func setTest(set *model.TypeSet) string { return "isProved" + set.Name }

func (g *generator) typeSets() []*model.TypeSet {
	return []*model.TypeSet{&g.Proved.Elements, &g.Proved.Types, &g.Proved.Pointers}
}

func (g *generator) declareProvedTypes(f *jen.File) {
	f.Comment("A rule that leaves a type open applies only where it is proved, which these functions tell.")
	for _, set := range g.typeSets() {
		tested := jen.Id("t")
		if set.AnyLanes {
			tested = callOn(tested, "Elem")
		}
		var types []jen.Code
		for _, t := range set.Types() {
			types = append(types, g.types.of(t))
		}
		f.Line()
		f.Func().Id(setTest(set)).Params(jen.Id("t").Qual(primPath, "Type")).Bool().Block(
			jen.Switch(tested).Block(jen.Case(types...).Block(returnTrue)),
			jen.Return(jen.False()))
	}
}
