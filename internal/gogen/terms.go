package gogen

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/prim"
)

// body collects the statements of a function that computes terms.
type body struct {
	*generator
	locals     *namer
	statements []jen.Code
	// typeOf and scalarOf spell the type and the value of a term that the function is given.
	typeOf, scalarOf func(*model.Term) *jen.Statement
	uses             map[*model.Term]int
	scalars          map[*model.Term]string
}

func (g *generator) newBody(roots []*model.Term, reserved ...string) *body {
	b := &body{generator: g, locals: newNamer(g.globals, reserved...), uses: map[*model.Term]int{}, scalars: map[*model.Term]string{}}
	(&model.Term{Kind: model.Apply, Args: roots}).Walk(func(t *model.Term) {
		for _, a := range t.Args {
			b.uses[a]++
		}
	})
	return b
}

func (b *body) add(statement jen.Code) { b.statements = append(b.statements, statement) }

// once computes a term that is used several times into a variable, and notes it in memo.
func (b *body) once(t *model.Term, memo map[*model.Term]string, compute func() *jen.Statement) *jen.Statement {
	if memo[t] == "" {
		code := compute()
		if b.uses[t] < 2 || len(t.Args) == 0 {
			return code
		}
		memo[t] = b.declare(t.Name, code)
	}
	return jen.Id(memo[t])
}

func (b *body) declare(wanted string, value jen.Code) string {
	if wanted == "" {
		wanted = "n" + strconv.Itoa(len(b.statements))
	}
	name := b.locals.fresh(local(wanted))
	b.add(jen.Id(name).Op(":=").Add(value))
	return name
}

func (b *body) typ(e *model.TypeExpr) *jen.Statement {
	switch e.How {
	case model.Concrete:
		return typeLiteral(e.Type)
	case model.OfTerm:
		return b.typeOf(e.Term)
	}
	method := map[model.How]string{model.BoolOf: "Bool", model.ElementOf: "Elem", model.IntOf: "AsInt", model.FloatOf: "AsFloat", model.TwiceOf: "Twice"}
	return b.receiver(e.From).Dot(method[e.How]).Call()
}

// receiver is typ where a method follows.
func (b *body) receiver(e *model.TypeExpr) *jen.Statement {
	if e.How == model.Concrete {
		return jen.Parens(b.typ(e))
	}
	return b.typ(e)
}

func (b *body) check(c model.TypeCheck) *jen.Statement {
	both := func(method string) *jen.Statement {
		return b.receiver(c.A).Dot(method).Call().Op("==").Add(b.receiver(c.B).Dot(method).Call())
	}
	switch c.How {
	case model.Within:
		return b.within(c)
	case model.Same:
		return b.typ(c.A).Op("==").Add(b.typ(c.B))
	case model.Wider:
		return b.receiver(c.A).Dot("Wider").Call(b.typ(c.B))
	case model.NoNarrower:
		return jen.Parens(b.typ(c.A).Op("==").Add(b.typ(c.B)).Op("||").Add(b.receiver(c.A).Dot("Wider").Call(b.typ(c.B))))
	case model.SameShape:
		return b.receiver(c.A).Dot("SameShape").Call(b.typ(c.B))
	case model.SameSize:
		return both("Bits")
	case model.SameElements:
		return both("Elem")
	}
	return b.typ(c.A).Op("==").Add(b.typ(&model.TypeExpr{How: c.How, From: c.B}))
}

func (b *body) within(c model.TypeCheck) *jen.Statement {
	var kinds []jen.Code
	for kind, name := range []string{"VoidKind", "IntKind", "FloatKind", "FlagsKind"} {
		if c.Kinds>>kind&1 != 0 {
			kinds = append(kinds, b.receiver(c.A).Dot("Kind").Call().Op("==").Qual(primPath, name))
		}
	}
	code := joined("||", kinds, nil)
	if len(kinds) > 1 {
		code = jen.Parens(code)
	}
	switch c.Shapes {
	case model.VectorShape:
		code.Op("&&").Add(b.receiver(c.A).Dot("IsVector").Call())
	case model.ScalarShape:
		code.Op("&&").Op("!").Add(b.receiver(c.A).Dot("IsVector").Call())
	}
	return code
}

func (b *body) checks(checks []model.TypeCheck) (parts []jen.Code) {
	for _, c := range checks {
		parts = append(parts, b.check(c))
	}
	return parts
}

func (b *body) width(t *model.Term) *jen.Statement {
	if of := t.Args[0].Type; of.How == model.Concrete {
		return jen.Lit(of.Type.Width())
	}
	return jen.Int64().Call(b.typ(t.Args[0].Type).Dot("Width").Call())
}

// scalar spells one lane of a term as a prim.Scalar.
func (b *body) scalar(t *model.Term) *jen.Statement {
	return b.once(t, b.scalars, func() *jen.Statement {
		switch t.Kind {
		case model.Literal:
			return jen.Qual(primPath, "Number").Call(b.typ(t.Type), integer(t.Value))
		case model.Width:
			return jen.Qual(primPath, "Number").Call(b.typ(t.Type), b.width(t))
		case model.Apply:
			return b.scalarOperation(t)
		}
		return b.scalarOf(t)
	})
}

func (b *body) scalarOperation(t *model.Term) *jen.Statement {
	var args []jen.Code
	for _, a := range t.Args {
		args = append(args, b.scalar(a))
	}
	typed := func(more ...jen.Code) []jen.Code { return append(append([]jen.Code{b.typ(t.Type)}, more...), args...) }
	primitive := jen.Qual(primPath, camel(t.Op.Name))
	switch {
	case len(args) == 0:
		return jen.Qual(primPath, "Undefined").Call(b.typ(t.Type), primitive)
	case t.Op.Prim == prim.None:
		return jen.Id(b.folder(t.Op)).Call(typed()...)
	case t.Flags != 0:
		return primitive.Dot("Apply").Call(typed(bitNames(primPath, flagNames, uint64(t.Flags)))...)
	case t.Op.IsConversion() || t.Op.Prim >= prim.Fpext:
		return primitive.Dot("To").Call(typed()...)
	}
	return primitive.Dot("Of").Call(args...)
}
