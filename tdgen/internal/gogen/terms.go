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
	locals     namer
	statements []jen.Code
	// typeOf and scalarOf spell the type and the value of a term that the function is given.
	typeOf, scalarOf func(*model.Term) jen.Code
	uses             map[*model.Term]int
	scalars          map[*model.Term]string
}

func (g *generator) newBody(roots ...*model.Term) *body {
	b := &body{generator: g, locals: namer{outer: g.globals}, uses: map[*model.Term]int{}, scalars: map[*model.Term]string{}}
	(&model.Term{Kind: model.Apply, Args: roots}).Walk(func(t *model.Term) {
		for _, a := range t.Args {
			b.uses[a]++
		}
	})
	return b
}

func (b *body) add(statement jen.Code) { b.statements = append(b.statements, statement) }

// once computes a term that is used several times into a variable, and notes it in memo.
func (b *body) once(t *model.Term, memo map[*model.Term]string, compute func() jen.Code) jen.Code {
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

func (b *body) typ(e *model.TypeExpr) jen.Code {
	switch e.How {
	case model.Concrete:
		return b.types.of(e.Type)
	case model.OfTerm:
		return b.typeOf(e.Term)
	}
	method := map[model.How]string{model.BoolOf: "Bool", model.ElementOf: "Elem", model.IntOf: "AsInt", model.FloatOf: "AsFloat", model.TwiceOf: "Twice"}
	return b.method(e.From, method[e.How])
}

func (b *body) method(of *model.TypeExpr, name string, args ...jen.Code) jen.Code {
	return callOn(b.typ(of), name, args...)
}

func (b *body) check(c model.TypeCheck) condition {
	switch c.How {
	case model.Within:
		return b.within(c)
	case model.Same:
		return equal(b.typ(c.A), b.typ(c.B))
	case model.Wider:
		return holds(b.method(c.A, "Wider", b.typ(c.B)))
	case model.NoNarrower:
		return either(equal(b.typ(c.A), b.typ(c.B)), holds(b.method(c.A, "Wider", b.typ(c.B))))
	case model.SameShape:
		return holds(b.method(c.A, "SameShape", b.typ(c.B)))
	case model.SameSize:
		return equal(b.method(c.A, "Bits"), b.method(c.B, "Bits"))
	case model.SameElements:
		return equal(b.method(c.A, "Elem"), b.method(c.B, "Elem"))
	}
	return equal(b.typ(c.A), b.typ(&model.TypeExpr{How: c.How, From: c.B}))
}

func (b *body) within(c model.TypeCheck) condition {
	var kinds []condition
	for kind, name := range []string{"VoidKind", "IntKind", "FloatKind", "FlagsKind"} {
		if c.Kinds>>kind&1 != 0 {
			kinds = append(kinds, equal(b.method(c.A, "Kind"), jen.Qual(primPath, name)))
		}
	}
	switch c.Shapes {
	case model.VectorShape:
		return all(either(kinds...), holds(b.method(c.A, "IsVector")))
	case model.ScalarShape:
		return all(either(kinds...), not(holds(b.method(c.A, "IsVector"))))
	}
	return either(kinds...)
}

func (b *body) checks(checks []model.TypeCheck) (parts []condition) {
	for _, c := range checks {
		parts = append(parts, b.check(c))
	}
	return parts
}

func (b *body) width(t *model.Term) jen.Code {
	if of := t.Args[0].Type; of.How == model.Concrete {
		return integer(of.Type.Width())
	}
	return call("int64", b.method(t.Args[0].Type, "Width"))
}

// flagsOf spells a term's flags as an argument.
func flagsOf(t *model.Term) jen.Code {
	return bitNames(primPath, flagNames, uint64(t.Flags), inArguments)
}

// scalar spells one lane of a term as a prim.Scalar.
func (b *body) scalar(t *model.Term) jen.Code {
	return b.once(t, b.scalars, func() jen.Code {
		switch t.Kind {
		case model.Literal:
			return callQualified(primPath, "Number", b.typ(t.Type), integer(t.Value))
		case model.Width:
			return callQualified(primPath, "Number", b.typ(t.Type), b.width(t))
		case model.LaneCount:
			return callQualified(primPath, "Number", b.typ(t.Type), call("int64", b.method(t.Args[0].Type, "Lanes")))
		case model.Apply:
			return b.scalarOperation(t)
		}
		return b.scalarOf(t)
	})
}

func (b *body) scalarOperation(t *model.Term) jen.Code {
	var args []jen.Code
	for _, a := range t.Args {
		args = append(args, b.scalar(a))
	}
	typed := func(more ...jen.Code) []jen.Code { return append(append([]jen.Code{b.typ(t.Type)}, more...), args...) }
	primitive := jen.Qual(primPath, camel(t.Op.Name))
	switch {
	case len(args) == 0:
		return callQualified(primPath, "Undefined", b.typ(t.Type), primitive)
	case t.Op.Prim == prim.None:
		return call(b.folder(t.Op), typed()...)
	case t.Flags != 0:
		return callOn(primitive, "Apply", typed(flagsOf(t))...)
	case t.Op.IsConversion() || t.Op.Prim >= prim.Fpext:
		return callOn(primitive, "To", typed()...)
	}
	return callOn(primitive, "Of", args...)
}
