package eval

import (
	"fmt"
	"maps"
	"math"

	"github.com/tdgen/tdgen/internal/support/suggest"
	"github.com/tdgen/tdgen/tdlang/internal/record"
	"github.com/tdgen/tdgen/tdlang/internal/syntax"
)

// A signature says how an operator is written, and checks its operands.
type signature struct {
	least, most int // Operands.
	typeArg     presence
	evaluate    func(operation) *record.Value
}

const many = math.MaxInt

type presence uint8

const (
	absent presence = iota
	optional
	required
)

func signatureOf(kind record.Kind) signature {
	switch kind {
	case record.Add, record.Mul, record.And, record.Or, record.Xor:
		return signature{2, many, absent, operation.arithmetic}
	case record.Sub, record.Div, record.Shl, record.Sra, record.Srl:
		return signature{2, 2, absent, operation.arithmetic}
	case record.Not, record.LogTwo, record.Initialized:
		return signature{1, 1, absent, operation.toInt}
	case record.Repr, record.ToLower, record.ToUpper, record.GetDagOpName:
		return signature{1, 1, absent, operation.toString}
	case record.Eq, record.Ne, record.Lt, record.Le, record.Gt, record.Ge:
		return signature{2, 2, absent, operation.comparison}
	case record.If:
		return signature{3, 3, absent, operation.choice}
	case record.Cond:
		return signature{2, many, absent, operation.cases}
	case record.Cast:
		return signature{1, 1, required, operation.cast}
	case record.IsA, record.Exists:
		return signature{1, 1, required, operation.test}
	case record.Instances:
		return signature{0, 1, required, operation.instances}
	case record.Size, record.Empty:
		return signature{1, 1, absent, operation.size}

	case record.StrConcat:
		return signature{2, many, absent, operation.concatStrings}
	case record.Match:
		return signature{2, 2, absent, operation.match}
	case record.Substr, record.Find:
		return signature{2, 3, absent, operation.search}
	case record.Subst:
		return signature{3, 3, absent, operation.subst}
	case record.Interleave:
		return signature{2, 2, absent, operation.interleave}

	case record.Head, record.Tail, record.ListFlatten:
		return signature{1, 1, absent, operation.listPart}
	case record.ListConcat:
		return signature{2, many, absent, operation.combineLists}
	case record.ListRemove:
		return signature{2, 2, absent, operation.combineLists}
	case record.ListSplat:
		return signature{2, 2, absent, operation.splat}
	case record.Range:
		return signature{1, 3, absent, operation.count}
	case record.Foreach, record.Filter:
		return signature{3, 3, absent, operation.each}
	case record.Foldl:
		return signature{5, 5, absent, operation.fold}

	case record.Con:
		return signature{2, many, absent, operation.concatDags}
	case record.MakeDag:
		return signature{3, 3, absent, operation.makeDag}
	case record.GetDagOp:
		return signature{1, 1, optional, operation.dagOperator}
	case record.GetDagArg:
		return signature{2, 2, required, operation.dagPart}
	case record.GetDagName, record.SetDagOp, record.SetDagOpName:
		return signature{2, 2, absent, operation.dagPart}
	}
	return signature{3, 3, absent, operation.setDagArg} // SetDagArg, SetDagName
}

var operatorKinds = func() map[string]record.Kind {
	kinds := map[string]record.Kind{}
	for kind, name := range record.OperatorNames {
		if name != "" {
			kinds[name] = record.Kind(kind)
		}
	}
	return kinds
}()

// An operation is one use of a bang operator.
type operation struct {
	*evaluator
	x       *syntax.Operation
	kind    record.Kind
	typeArg *record.Type
	want    *record.Type
}

func (e *evaluator) operation(x *syntax.Operation, want *record.Type) *record.Value {
	kind, known := operatorKinds[x.Name]
	if !known {
		e.Failf("there is no operator named '%s'%s", x.Name, suggest.Hint(x.Name, maps.Keys(operatorKinds)))
	}
	s := signatureOf(kind)
	switch n := len(x.Args); {
	case x.Type == nil && s.typeArg == required:
		e.Failf("%s needs a type, as in %[1]s<Type>(...)", x.Name)
	case x.Type != nil && s.typeArg == absent:
		e.FailAt(x.Type.Where(), "%s takes no type", x.Name)
	case n == 0 && kind == record.Cond:
		e.Failf("!cond needs at least one 'condition: value'")
	case n < s.least || n > s.most:
		e.Failf("%s takes %s, not %d", x.Name, s.operands(), n)
	}
	o := operation{evaluator: e, x: x, kind: kind, want: want}
	if x.Type != nil {
		if x.Type.Name == "code" {
			e.FailAt(x.Type.Where(), "an operator does not take the type 'code'; write 'string'")
		}
		o.typeArg = e.typ(x.Type)
	}
	return s.evaluate(o)
}

func (s signature) operands() string {
	switch {
	case s.most == many:
		return fmt.Sprintf("%d or more operands", s.least)
	case s.least != s.most:
		return fmt.Sprintf("%d to %d operands", s.least, s.most)
	case s.least == 1:
		return "1 operand"
	}
	return fmt.Sprintf("%d operands", s.least)
}

func (o operation) operand(i int, want *record.Type) *record.Value { return o.value(o.x.Args[i], want) }

// require fails at operand i, whose value is v, unless it is what is needed.
func (o operation) require(holds bool, i int, needed string, v *record.Value) {
	if !holds {
		o.FailAt(start(o.x.Args[i]), "%s needs %s here, not %s", o.x.Name, needed, v.Typed())
	}
}

// typed returns an operand that has some type.
func (o operation) typed(i int, want *record.Type) *record.Value {
	v := o.operand(i, want)
	o.require(v.Type != nil, i, "a value", v)
	return v
}

// like returns an operand that has a type in common with t.
func (o operation) like(i int, t *record.Type) *record.Value {
	v := o.operand(i, t)
	if v.Type == nil || o.Common(t, v.Type) == nil {
		o.require(false, i, article(t), v)
	}
	return v
}

// exactly returns an operand that has type t, or is unset if that is allowed.
func (o operation) exactly(i int, t *record.Type, mayBeUnset bool) *record.Value {
	v := o.operand(i, nil)
	excused := mayBeUnset && v.Type == nil
	if v.Type != t && !excused {
		o.require(false, i, article(t), v)
	}
	return v
}

func article(t *record.Type) string {
	switch t.Kind {
	case record.IntType:
		return "an int"
	case record.RecordType:
		return "a record"
	}
	return "a " + t.String()
}

// gives fails unless a result of type t can be what is wanted.
func (o operation) gives(t *record.Type) {
	if o.want != nil && !t.ConvertsTo(o.want) {
		o.FailAt(o.x.Where(), "expected %s, but %s gives %s", o.want, o.x.Name, t)
	}
}

func (o operation) result(t *record.Type, args ...*record.Value) *record.Value {
	return o.apply(o.x, o.kind, t, args...)
}

// chain nests more than two operands to the right.
func (o operation) chain(t *record.Type, args []*record.Value) *record.Value {
	v := args[len(args)-1]
	for i := len(args) - 2; i >= 0; i-- {
		v = o.result(t, args[i], v)
	}
	return v
}

// uniform evaluates an operator whose operands all have one type.
func (o operation) uniform(operand, result *record.Type) *record.Value {
	o.gives(result)
	args := make([]*record.Value, len(o.x.Args))
	for i := range args {
		args[i] = o.like(i, operand)
	}
	return o.chain(result, args)
}
