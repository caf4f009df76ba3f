package model

import (
	"fmt"
	"strings"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/tdlang"
)

// Types are inferred by union-find. A class of equal types knows the kinds and shapes that it
// may still have, and why; relations between classes pass on what becomes known.
//
// In (select (ult $x, 5), $x, i32:$y), select unifies $x with $y, which fixes it and the 5 as i32.
// The comparison is related to $x as its BoolOf, and so becomes an i1.

// Kinds is a set with bit k for each prim.Kind k.
type Kinds uint8

// Sets of kinds.
const (
	IntKinds   Kinds = 1 << prim.IntKind
	FloatKinds Kinds = 1 << prim.FloatKind
	FlagsKinds Kinds = 1 << prim.FlagsKind
	AllKinds         = 1<<prim.VoidKind | IntKinds | FloatKinds | FlagsKinds
)

// Shapes says whether a type may be a scalar, a vector or either.
type Shapes uint8

// Sets of shapes.
const (
	ScalarShape Shapes = 1 << iota
	VectorShape
	AnyShape = ScalarShape | VectorShape
)

func shapeOf(t prim.Type) Shapes {
	if t.IsVector() {
		return VectorShape
	}
	return ScalarShape
}

// reason says where a constraint comes from. It is put into words only if types clash.
type reason func() (text string, at *tdlang.Record)

func because(text string) reason { return func() (string, *tdlang.Record) { return text, nil } }

func (r reason) String() string {
	if r == nil {
		return ""
	}
	text, _ := r()
	return text
}

type typeVar struct {
	parent *typeVar
	bounds
	isPointer                  bool
	whyType, whyKind, whyShape reason
}

type bounds struct {
	known  bool
	typ    prim.Type
	kinds  Kinds
	shapes Shapes
}

func newTypeVar() *typeVar { return &typeVar{bounds: bounds{kinds: AllKinds, shapes: AnyShape}} }

// root shortens the way as it goes. The lanes of a vector would else make one long chain.
func (v *typeVar) root() *typeVar {
	for v.parent != nil {
		if above := v.parent.parent; above != nil {
			v.parent = above
		}
		v = v.parent
	}
	return v
}

// relation says that a is how of b.
type relation struct {
	how  How
	a, b *typeVar
	why  reason
}

type solver struct {
	relations []relation
	changed   bool
}

func clash(first, second string, a, b reason) {
	f := fault{message: fmt.Sprintf("the types clash: %s because %s, but %s because %s", first, a, second, b)}
	for _, r := range []reason{a, b} {
		if r == nil {
			continue
		}
		if text, at := r(); at != nil {
			f.notes = append(f.notes, tdlang.Note{Pos: at.Pos(), Message: text})
		}
	}
	panic(f)
}

func (k Kinds) String() string {
	var names []string
	for kind, name := range []string{"void", "an integer", "a float", "flags"} {
		if k>>kind&1 != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}

func (s Shapes) String() string {
	return [...]string{"nothing", "a scalar", "a vector", "any shape"}[s]
}

func (s *solver) narrow(v *typeVar, kinds Kinds, shapes Shapes, why reason) {
	v = v.root()
	if v.kinds&kinds == 0 {
		clash(v.kinds.String(), kinds.String(), v.whyKind, why)
	}
	if v.shapes&shapes == 0 {
		clash(v.shapes.String(), shapes.String(), v.whyShape, why)
	}
	if v.kinds&^kinds != 0 {
		v.kinds = v.kinds & kinds
		v.whyKind = why
		s.changed = true
	}
	if v.shapes&^shapes != 0 {
		v.shapes = v.shapes & shapes
		v.whyShape = why
		s.changed = true
	}
}

func (s *solver) fix(v *typeVar, t prim.Type, why reason) {
	v = v.root()
	if v.known {
		if v.typ != t {
			clash(v.typ.String(), t.String(), v.whyType, why)
		}
		return
	}
	s.narrow(v, 1<<t.Kind(), shapeOf(t), why)
	v.known = true
	v.typ = t
	v.whyType = why
	s.changed = true
}

func (s *solver) unify(a, b *typeVar) {
	a, b = a.root(), b.root()
	if a == b {
		return
	}
	if b.known {
		s.fix(a, b.typ, b.whyType)
	}
	s.narrow(a, b.kinds, AnyShape, b.whyKind)
	s.narrow(a, AllKinds, b.shapes, b.whyShape)
	a.isPointer = a.isPointer || b.isPointer
	b.parent = a
	s.changed = true
}

// solve passes what is known along the relations until nothing changes.
func (s *solver) solve() {
	type derivation struct {
		how  How
		from *typeVar
	}
	for s.changed = true; s.changed; {
		s.changed = false
		derived := map[derivation]*typeVar{}
		for _, r := range s.relations {
			s.propagate(r)
			if r.how.derives() {
				key := derivation{r.how, r.b.root()}
				if same := derived[key]; same != nil {
					s.unify(same, r.a)
				}
				derived[key] = r.a
			}
		}
	}
}

func (s *solver) propagate(r relation) {
	a, b := r.a.root(), r.b.root()
	if r.how != ElementOf && r.how != SameSize && r.how != SameElements {
		s.narrow(a, AllKinds, b.shapes, b.whyShape)
		s.narrow(b, AllKinds, a.shapes, a.whyShape)
	}
	if r.how == ElementOf || r.how == TwiceOf || r.how == SameElements {
		s.narrow(a, b.kinds, AnyShape, b.whyKind)
		s.narrow(b, a.kinds, AnyShape, a.whyKind)
	}
	switch {
	case a == b && (r.how == Wider || r.how == TwiceOf):
		failf("the types clash: %s, but both have the same type", r.why)
	case a.known && b.known:
		if !r.how.Holds(a.typ, b.typ) {
			clash(a.typ.String(), fmt.Sprintf("%s %s (%s)", r.how, b.typ, r.why), a.whyType, b.whyType)
		}
	case b.known && r.how.derives():
		s.fix(a, r.how.Of(b.typ), r.why)
	case r.how == BoolOf && b.shapes == ScalarShape:
		s.fix(a, prim.I1, r.why)
	case r.how == IntOf && b.kinds == IntKinds, r.how == ElementOf && b.shapes == ScalarShape:
		s.unify(a, b)
	case r.how == IntOf && a.known && b.kinds == FloatKinds:
		s.fix(b, a.typ.AsFloat(), r.why)
	case r.how == TwiceOf && a.known && a.typ.Width() > 1:
		s.fix(b, a.typ.WithElem(prim.Int(a.typ.Width()/2)), r.why)
	}
}
