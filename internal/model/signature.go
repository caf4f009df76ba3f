package model

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/tdlang"
)

// signature holds the type records of an operation or a fragment.
type signature struct {
	record   *tdlang.Record
	result   *tdlang.Record
	operands []*tdlang.Record
	names    []string
	reasons  []reason // for the type of each operand, and then the result's
}

func readSignature(r *tdlang.Record) *signature {
	sig := &signature{record: r, result: ref(r, "Result")}
	for _, arg := range field[*tdlang.Dag](r, "Operands").Args {
		t, ok := arg.Value.(*tdlang.Record)
		if !ok || !t.IsA("Type") || arg.Name == "" || slices.Contains(sig.names, arg.Name) {
			failf("each operand of %s needs a type and a name of its own, as in AnyInt:$a, but one is %s", r, arg)
		}
		sig.operands, sig.names = append(sig.operands, t), append(sig.names, arg.Name)
		sig.explain("operand $"+arg.Name, t)
	}
	sig.explain("the result", sig.result)
	return sig
}

func (sig *signature) explain(what string, typ *tdlang.Record) {
	sig.reasons = append(sig.reasons, func() (string, *tdlang.Record) {
		return fmt.Sprintf("%s of %s is %s", what, sig.record, spellType(typ)), sig.record
	})
}

// constrain gives a result and its operands the types of a signature. The last operand may repeat.
func (s *solver) constrain(sig *signature, result *Term, args []*Term) {
	variables := map[*tdlang.Record]*typeVar{}
	for i, a := range args {
		i = min(i, len(sig.operands)-1)
		s.unify(a.tv, s.instantiate(sig.operands[i], variables, sig.reasons[i], 0))
	}
	s.unify(result.tv, s.instantiate(sig.result, variables, sig.reasons[len(sig.operands)], 0))
}

var derivations = map[string]How{"bool": BoolOf, "element": ElementOf, "int": IntOf, "twice": TwiceOf}

func spellType(r *tdlang.Record) string {
	if classes := r.Classes(); r.Anonymous() && r.IsA("DerivedType") {
		return fmt.Sprintf("%s<%s>", classes[len(classes)-1], ref(r, "From"))
	}
	return r.Name()
}

func isPointer(r *tdlang.Record) bool { return r.Name() == "Pointer" || r.Name() == "OtherPointer" }

// instantiate returns the variable that a type record stands for among variables.
func (s *solver) instantiate(r *tdlang.Record, variables map[*tdlang.Record]*typeVar, why reason, depth int) *typeVar {
	if v := variables[r]; v != nil {
		return v
	}
	if depth > maxTermDepth {
		failf("types nest at most %d deep", maxTermDepth)
	}
	v := newTypeVar()
	variables[r] = v
	other := func(r *tdlang.Record) *typeVar { return s.instantiate(r, variables, why, depth+1) }
	switch {
	case r.IsA("ValueType"):
		s.fix(v, typeOf(r), why)
	case r.IsA("DerivedType"):
		how, ok := derivations[text(r, "How")]
		if !ok {
			failf("%q is no way to derive a type", text(r, "How"))
		}
		if how == ElementOf {
			s.narrow(v, AllKinds, ScalarShape, why)
		} else {
			s.narrow(v, IntKinds, AnyShape, why)
		}
		from := other(ref(r, "From"))
		s.relations = append(s.relations, relation{how, v, from, why})
	case r.IsA("TypeVariable"):
		var kinds Kinds
		for _, kind := range texts(r, "Kinds") {
			kinds |= map[string]Kinds{"int": IntKinds, "float": FloatKinds, "flags": FlagsKinds}[kind]
		}
		shapes := map[string]Shapes{"scalar": ScalarShape, "vector": VectorShape, "any": AnyShape}[text(r, "Shape")]
		if kinds == 0 || shapes == 0 {
			failf("the type variable %s allows no type", r)
		}
		s.narrow(v, kinds, shapes, why)
		v.isPointer = isPointer(r)
		for i, name := range []string{"NarrowerThan", "WiderThan", "ShapeOf", "SizeOf", "ElementsOf"} {
			if tie := optional(r, name); tie != nil {
				tied := relation{[]How{Wider, Wider, SameShape, SameSize, SameElements}[i], v, other(tie), why}
				if i == 0 {
					tied.a, tied.b = tied.b, tied.a
				}
				s.relations = append(s.relations, tied)
			}
		}
	default:
		failf("%s is no ValueType, TypeVariable or DerivedType", r)
	}
	return v
}
