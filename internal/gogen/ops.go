package gogen

import (
	"reflect"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/opdef"
)

func (g *generator) writePreludeOps(f *jen.File) {
	f.Comment("The prelude documents each operation. Invalid is none.")
	enumerate(f, append(slices.Clone(g.opNames[:g.FirstTargetOp]), "FirstTarget"), 0, jen.Id("Code").Op("=").Iota())
	rows := []jen.Code{jen.Values(keyed("Name", jen.Lit("invalid")))}
	f.Var().Id("infos").Op("=").Index(jen.Op("...")).Id("Info").Add(lines(append(rows, g.opRows(g.Ops[1:g.FirstTargetOp])...)...))
}

func (g *generator) writeTargetOps(f *jen.File) {
	enumerate(f, g.opNames, g.FirstTargetOp, jen.Op("=").Qual(opPath, "FirstTarget").Op("+").Iota())
	f.Var().Id("ops").Op("=").Index().Qual(opPath, "Info").Add(lines(g.opRows(g.Ops[g.FirstTargetOp:])...))
	for i := 0; i < len(g.folded); i++ { // one may call for more
		g.writeFolder(f, g.folded[i])
	}
}

func (g *generator) opRows(ops []*model.Op) (rows []jen.Code) {
	for _, o := range ops {
		var fields []jen.Code
		for field, value := range reflect.ValueOf(o.Info).Fields() {
			if !value.IsZero() {
				fields = append(fields, keyed(field.Name, g.literal(value, true, false)))
			}
		}
		if o.Body != nil {
			fields = append(fields, keyed("Meaning", g.meaning(o)))
		}
		rows = append(rows, lines(append(fields, keyed("WellTyped", g.wellTyped(o)))...))
	}
	return rows
}

func operand(o *model.Op, t *model.Term) *jen.Statement {
	return jen.Id("x").Index(jen.Lit(slices.Index(o.Params, t)))
}

func (g *generator) meaning(o *model.Op) jen.Code {
	b := g.newBody([]*model.Term{o.Body}, "b", "t", "x")
	b.typeOf = func(t *model.Term) *jen.Statement {
		if t == o.Result {
			return jen.Id("t")
		}
		return jen.Id("b").Dot("Type").Call(operand(o, t))
	}
	// A statement for each operation keeps the lines short.
	o.Body.Walk(func(t *model.Term) {
		if t.Kind == model.Apply && t != o.Body {
			b.uses[t]++
		}
	})
	values := map[*model.Term]string{}
	var build func(t *model.Term) *jen.Statement
	build = func(t *model.Term) *jen.Statement {
		return b.once(t, values, func() *jen.Statement {
			switch t.Kind {
			case model.Variable:
				return operand(o, t)
			case model.Literal:
				return jen.Id("b").Dot("Int").Call(b.typ(t.Type), integer(t.Value))
			case model.Width:
				return jen.Id("b").Dot("Int").Call(b.typ(t.Type), b.width(t))
			}
			args := []jen.Code{g.opCode(t.Op.Code), b.typ(t.Type)}
			for _, a := range t.Args {
				args = append(args, build(a))
			}
			return jen.Id("b").Dot("Op").Call(args...)
		})
	}
	b.add(jen.Return(build(o.Body)))
	value := jen.Qual(opPath, "Value")
	return jen.Func().Params(jen.Id("b").Qual(opPath, "Builder"), jen.Id("t").Qual(primPath, "Type"), jen.Id("x").Index().Add(value)).
		Add(value).Block(b.statements...)
}

func (g *generator) wellTyped(o *model.Op) jen.Code {
	b := g.newBody(nil)
	b.typeOf = func(t *model.Term) *jen.Statement {
		if t == o.Result {
			return jen.Id("t")
		}
		return operand(o, t)
	}
	// Lowered calls and returns have further operands.
	count := "=="
	if o.Is(opdef.Variadic) || o.Name == "call" || o.Name == "tail_call" || o.Name == "ret" {
		count = ">="
	}
	var parts []jen.Code
	if count == "==" || len(o.Params) > 0 {
		parts = append(parts, jen.Len(jen.Id("x")).Op(count).Lit(len(o.Params)))
	}
	return jen.Func().Params(jen.Id("t").Qual(primPath, "Type"), jen.Id("x").Index().Qual(primPath, "Type")).Bool().
		Block(jen.Return(joined("&&", append(parts, b.checks(o.Checks)...), jen.True())))
}

// folder returns the name of the function that computes an operation on scalars.
func (g *generator) folder(o *model.Op) string {
	if !slices.Contains(g.folded, o) {
		g.folded = append(g.folded, o)
	}
	return g.folders[o]
}

func (g *generator) writeFolder(f *jen.File, o *model.Op) {
	b := g.newBody([]*model.Term{o.Body}, "t", "x")
	b.scalarOf = func(t *model.Term) *jen.Statement { return operand(o, t) }
	b.typeOf = func(t *model.Term) *jen.Statement {
		if t == o.Result {
			return jen.Id("t")
		}
		return operand(o, t).Dot("Type")
	}
	b.add(jen.Return(b.scalar(o.Body)))
	f.Line()
	f.Func().Id(g.folders[o]).Params(jen.Id("t").Qual(primPath, "Type"), jen.Id("x").Op("...").Qual(primPath, "Scalar")).
		Qual(primPath, "Scalar").Block(b.statements...)
}
