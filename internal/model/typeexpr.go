package model

import (
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/tdlang"
)

// How says how a type is found, or how two are related.
type How uint8

// The ways to find a type, then the relations that do not fix one.
const (
	Concrete How = iota
	OfTerm
	BoolOf
	ElementOf
	IntOf
	FloatOf
	TwiceOf

	Same
	Wider
	NoNarrower
	SameShape
	SameSize
	SameElements
	Within // the kinds and shapes of a TypeCheck
)

func (h How) String() string {
	return [...]string{"", "", "the i1 form of", "the element of", "the integer form of", "the float form of",
		"twice as wide as", "the same as", "wider than", "no narrower than", "shaped as", "as large as",
		"of the elements of", "within"}[h]
}

func (h How) derives() bool { return h >= BoolOf && h <= TwiceOf }

// Of derives a type.
func (h How) Of(t prim.Type) prim.Type {
	return [...]func() prim.Type{BoolOf: t.Bool, ElementOf: t.Elem, IntOf: t.AsInt, FloatOf: t.AsFloat, TwiceOf: t.Twice}[h]()
}

// Holds reports whether a is h of b.
func (h How) Holds(a, b prim.Type) bool {
	switch h {
	case Same:
		return a == b
	case Wider:
		return a.Wider(b)
	case NoNarrower:
		return a == b || a.Wider(b)
	case SameShape:
		return a.SameShape(b)
	case SameSize:
		return a.Bits() == b.Bits()
	case SameElements:
		return a.Elem() == b.Elem()
	}
	return a == h.Of(b)
}

// TypeExpr says how to find a type. Equal types of one record are the same *TypeExpr.
type TypeExpr struct {
	How  How
	Type prim.Type // if Concrete
	Term *Term     // if OfTerm
	From *TypeExpr // otherwise
	// Kinds and Shapes are those that an OfTerm may have.
	Kinds  Kinds
	Shapes Shapes
}

// Allows reports whether an OfTerm may be t, as far as its kind and shape go.
func (e *TypeExpr) Allows(t prim.Type) bool {
	return e.Kinds>>t.Kind()&1 != 0 && e.Shapes&shapeOf(t) != 0
}

// TypeCheck is a test on types that is left for the time when they are known.
type TypeCheck struct {
	How    How
	A, B   *TypeExpr
	Kinds  Kinds // for Within, which has no B
	Shapes Shapes
}

// Eval returns the type, given those of the terms that it starts from.
func (e *TypeExpr) Eval(typeOf func(*Term) prim.Type) prim.Type {
	switch e.How {
	case Concrete:
		return e.Type
	case OfTerm:
		return typeOf(e.Term)
	}
	return e.How.Of(e.From.Eval(typeOf))
}

// Holds reports whether the check passes, given the types of the terms that it starts from.
func (c TypeCheck) Holds(typeOf func(*Term) prim.Type) bool {
	a := c.A.Eval(typeOf)
	if c.How == Within {
		return c.Kinds>>a.Kind()&1 != 0 && c.Shapes&shapeOf(a) != 0
	}
	return c.How.Holds(a, c.B.Eval(typeOf))
}

// typeExprs says how to find each class of types from those of the anchors.
type typeExprs map[*typeVar]*TypeExpr

func (e typeExprs) of(v *typeVar) *TypeExpr {
	v = v.root()
	if v.known && e[v] == nil {
		e[v] = &TypeExpr{How: Concrete, Type: v.typ}
	}
	return e[v]
}

func (s *scope) derive(anchors []*Term) typeExprs {
	e := typeExprs{}
	for _, t := range anchors {
		if e.of(t.tv) == nil {
			v := t.tv.root()
			e[v] = &TypeExpr{How: OfTerm, Term: t, Kinds: v.kinds, Shapes: v.shapes}
		}
	}
	for found := true; found; {
		found = false
		for _, r := range s.relations {
			switch a, b := e.of(r.a), e.of(r.b); {
			case a == nil && b != nil && r.how.derives():
				e[r.a.root()], found = &TypeExpr{How: r.how, From: b}, true
			case a != nil && b == nil && r.how == IntOf && r.b.root().kinds == FloatKinds:
				e[r.b.root()], found = &TypeExpr{How: FloatOf, From: a}, true
			}
		}
	}
	return e
}

// settleTypes gives every term its Type. A number or a width that nothing constrains is an i32.
func (s *scope) settleTypes(anchors []*Term) typeExprs {
	s.grantWishes()
	s.solve()
	e := s.derive(anchors)
	for _, t := range s.terms {
		if e.of(t.tv) == nil && t.isNumber() && t.tv.root().kinds&IntKinds != 0 && t.tv.root().shapes&ScalarShape != 0 {
			s.fix(t.tv, prim.I32, because("nothing fixes the type of "+t.brief()))
			s.solve()
			e = s.derive(anchors)
		}
	}
	for _, t := range s.terms {
		t.Type = e.of(t.tv)
		if t.Type == nil && t.Kind != Instruction && t.Kind != Pooled {
			failf("the type of %s cannot be inferred; state it, as in (i32 ...)", t.brief())
		}
		if t.isNumber() && t.Type.How == Concrete && t.Type.Type == prim.Void {
			failf("the number %s cannot be of type void", t.brief())
		}
	}
	for _, c := range slices.Concat(s.conditions, s.laneConditions) {
		if c.Type.How != BoolOf && c.Type.Type.Elem() != prim.I1 && !s.derivesBool(c.tv) {
			failf("the condition %s is not of type i1", c)
		}
	}
	return e
}

func (t *Term) isNumber() bool { return t.Kind == Literal || t.Kind.Measures() || t.Kind == SignBits }

func (s *scope) derivesBool(v *typeVar) bool {
	return slices.ContainsFunc(s.relations, func(r relation) bool { return r.how == BoolOf && r.a.root() == v.root() })
}

func (t *Term) inClass() (string, *tdlang.Record) {
	return t.brief() + " is in " + t.Class.Record.Name(), t.Class.Record
}

// defaultTypes fixes the types that register classes and pointers leave open.
func (s *scope) defaultTypes() {
	s.grantWishes()
	for _, t := range s.terms {
		if t.Class != nil && !slices.ContainsFunc(t.Class.Types, prim.Type.IsVector) {
			s.narrow(t.tv, AllKinds, ScalarShape, t.inClass)
		}
	}
	s.solve()
	for _, t := range s.terms {
		v := t.tv.root()
		if t.Class != nil {
			at := slices.IndexFunc(t.Class.Types, func(typ prim.Type) bool {
				return v.known && v.typ == typ || !v.known && v.kinds>>typ.Kind()&1 != 0 && v.shapes&shapeOf(typ) != 0
			})
			s.fix(v, t.Class.Types[max(at, 0)], t.inClass)
			if s.changed {
				s.solve()
			}
		}
	}
	for _, t := range s.terms {
		if v := t.tv.root(); v.isPointer && !v.known {
			s.fix(v, s.Tables.Pointer, because(t.brief()+" is a pointer"))
			s.solve()
		}
	}
}

// relationChecks returns the tests for relations that inference could not decide.
func (e typeExprs) relationChecks(relations []relation) (checks []TypeCheck) {
	for _, r := range relations {
		a, b := e.of(r.a), e.of(r.b)
		check := TypeCheck{How: r.how, A: a, B: b}
		switch {
		case a == nil || b == nil || a.How == Concrete && b.How == Concrete:
		case a.How == r.how && a.From == b, b.How == FloatOf && b.From == a, a == b && r.how != BoolOf:
		case !slices.Contains(checks, check):
			checks = append(checks, check)
		}
	}
	return checks
}
