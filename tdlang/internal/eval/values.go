package eval

import (
	"slices"

	"github.com/tdgen/tdgen/internal/support/suggest"
	"github.com/tdgen/tdgen/tdlang/internal/record"
	"github.com/tdgen/tdgen/tdlang/internal/syntax"
)

// A mode says what a name means that no scope defines.
type mode bool

const (
	asValue mode = false // A def or a global variable.
	asName  mode = true  // Its own text.
)

// value evaluates x. The type wanted, which may be nil, gives a type to an
// empty list and rules some values out; it converts nothing.
func (e *evaluator) value(x syntax.Expr, want *record.Type) *record.Value {
	return e.evaluate(x, want, asValue)
}

func (e *evaluator) evaluate(x syntax.Expr, want *record.Type, m mode) *record.Value {
	e.At = x.Where()
	switch x := x.(type) {
	case *syntax.Name:
		if m == asValue {
			return e.identifier(x)
		}
		if v := e.local(x.Text); v != nil {
			return v
		}
		return e.StringValue(x.Text)
	case *syntax.Int:
		if x.Width == 0 {
			return e.IntValue(x.Value)
		}
		e.CheckElements(uint64(x.Width))
		return e.Stored(e.IntValue(x.Value), e.BitsOf(x.Width))
	case *syntax.String:
		if x.Code {
			return e.TextValue(record.Code, x.Text)
		}
		return e.StringValue(x.Text)
	case *syntax.Bits:
		return e.bits(x)
	case *syntax.List:
		return e.list(x, want)
	case *syntax.Dag:
		return e.dag(x)
	case *syntax.Call:
		class := e.findClass(x)
		return e.InstanceOf(class, e.arguments(class, x), x.Where())
	case *syntax.Operation:
		return e.operation(x, want)
	case *syntax.BitSelect:
		return e.selectBits(e.evaluate(x.Value, want, m), x)
	case *syntax.Index:
		return e.index(e.evaluate(x.Value, want, m), x)
	case *syntax.FieldSelect:
		return e.selectField(e.evaluate(x.Value, want, m), x)
	case *syntax.Paste:
		return e.paste(e.evaluate(x.Left, want, m), x, want)
	}
	return e.Unset
}

// apply folds an operation that is written at x.
func (e *evaluator) apply(x syntax.Expr, kind record.Kind, t *record.Type, args ...*record.Value) *record.Value {
	e.At = x.Where()
	return e.Apply(e.current, kind, t, args...)
}

func (e *evaluator) bits(x *syntax.Bits) *record.Value {
	var bits []*record.Value
	for _, element := range x.Elements {
		v := e.value(element, nil)
		isBitsVariable := v.Kind == record.Var && v.Type.Kind == record.BitsType
		if v.Kind == record.Bits || isBitsVariable {
			e.CheckElements(uint64(len(bits) + v.Type.Width))
			for i := v.Type.Width - 1; i >= 0; i-- {
				bits = append(bits, e.BitAt(v, i))
			}
			continue
		}
		bit := e.Coerce(v, e.Bit)
		if bit == nil {
			e.FailAt(start(element), "expected a bit, found %s", v.Typed())
		}
		bits = append(bits, bit)
	}
	slices.Reverse(bits)
	return e.BitsValue(bits)
}

func (e *evaluator) list(x *syntax.List, want *record.Type) *record.Value {
	var wantElement, t *record.Type
	if want != nil {
		if want.Kind != record.ListType {
			e.Failf("expected %s, found a list", want)
		}
		wantElement = want.Element
	}
	elements := make([]*record.Value, len(x.Elements))
	for i, element := range x.Elements {
		elements[i] = e.value(element, wantElement)
		t = e.widen(t, elements[i], element, "the elements before it")
	}
	if x.Type != nil {
		stated := e.typ(x.Type)
		e.checkElements(x, elements, t, stated)
		t = stated
	}
	switch {
	case t == nil && want == nil:
		e.FailAt(x.Where(), "the type of this list's elements is not known; state it, as in []<int>")
	case t == nil:
		t = wantElement
	case want != nil:
		e.checkElements(x, elements, t, wantElement)
	}
	return e.ListValue(t, elements)
}

// checkElements fails, at the first culprit, unless the common type t fits.
func (e *evaluator) checkElements(x *syntax.List, elements []*record.Value, t, want *record.Type) {
	if t == nil || t.ConvertsTo(want) {
		return
	}
	for i, v := range elements {
		if v.Type != nil && !v.Type.ConvertsTo(want) {
			e.FailAt(start(x.Elements[i]), "expected an element of type %s, found %s", want, v.Typed())
		}
	}
	e.FailAt(x.Where(), "expected list<%s>, found list<%s>", want, t)
}

// widen returns a type for both v and the values of type t before it. Either
// may have no type.
func (e *evaluator) widen(t *record.Type, v *record.Value, x syntax.Expr, others string) *record.Type {
	switch {
	case v.Type == nil:
		return t
	case t == nil:
		return v.Type
	}
	common := e.Common(t, v.Type)
	if common == nil {
		e.FailAt(start(x), "%s does not go with %s, of type %s", v.Typed(), others, t)
	}
	return common
}

func (e *evaluator) dag(x *syntax.Dag) *record.Value {
	parts := make([]*record.Value, 0, 2+2*len(x.Args))
	add := func(part syntax.Labelled) {
		value := e.value(part.Value, nil)
		label := e.Unset
		if part.Label != "" {
			label = e.StringValue(part.Label)
		}
		parts = append(parts, value, label)
	}
	add(x.Operator)
	for _, arg := range x.Args {
		add(arg)
	}
	return e.DagValue(parts)
}

// indices spells out ranges of constants, in the order written.
func (e *evaluator) indices(ranges []syntax.Range) []int {
	var indices []int
	for _, r := range ranges {
		first := e.bound(e.value(r.First, nil), r.First)
		last := first
		if r.Last != nil {
			last = e.bound(e.value(r.Last, nil), r.Last)
		}
		e.CheckElements(uint64(len(indices)) + uint64(max(first, last)-min(first, last)) + 1)
		step := 1
		if last < first {
			step = -1
		}
		for i := first; i != last; i += step {
			indices = append(indices, i)
		}
		indices = append(indices, last)
	}
	return indices
}

func (e *evaluator) bound(v *record.Value, x syntax.Expr) int {
	switch {
	case v.Kind != record.Int:
		e.FailAt(start(x), "a range needs an int that is known where it is written, not %s", v.Typed())
	case v.Int < 0:
		e.FailAt(start(x), "a range cannot hold a negative number, %d", v.Int)
	}
	return int(v.Int)
}

// bitIndices is indices with the least significant bit, written last, first.
func (e *evaluator) bitIndices(ranges []syntax.Range) []int {
	indices := e.indices(ranges)
	slices.Reverse(indices)
	return indices
}

func (e *evaluator) selectBits(v *record.Value, x *syntax.BitSelect) *record.Value {
	indices := e.bitIndices(x.Ranges)
	width := 64
	if v.Type.Is(record.BitsType) {
		width = v.Type.Width
	} else if v.Kind != record.Int {
		e.FailAt(x.Where(), "bits can be selected from bits or a known int, not from %s", v.Typed())
	}
	if highest := slices.Max(indices); highest >= width {
		e.FailAt(x.Where(), "%s has no bit %d", v.Typed(), highest)
	}
	return e.SelectBits(v, indices)
}

// index evaluates list[i], an element, or a slice such as list[0, 2...4, more], whose indices
// are first joined into one list: !listconcat([0], 2...4, more).
func (e *evaluator) index(list *record.Value, x *syntax.Index) *record.Value {
	if !list.Type.Is(record.ListType) {
		e.FailAt(x.Where(), "only a list can be indexed, not %s", list.Typed())
	}
	ints := e.ListOf(e.Int)
	var all *record.Value
	var singles []*record.Value
	join := func(part *record.Value) {
		if all != nil {
			part = e.apply(x, record.ListConcat, ints, all, part)
		}
		all = part
	}
	flush := func() {
		if len(singles) > 0 {
			join(e.ListValue(e.Int, singles))
			singles = nil
		}
	}
	for _, r := range x.Ranges {
		v := e.value(r.First, nil)
		if r.Last != nil {
			last := e.value(r.Last, nil)
			if v.Type != e.Int || last.Type != e.Int {
				e.FailAt(start(r.First), "a range needs two ints, not %s and %s", v.Typed(), last.Typed())
			}
			v = e.apply(r.First, record.Span, ints, v, last)
		}
		switch {
		case v.Type == ints:
			flush()
			join(v)
		case v.Type != e.Int:
			e.FailAt(start(r.First), "an index must be an int or a list of ints, not %s", v.Typed())
		case !x.Comma:
			return e.apply(x, record.Element, list.Type.Element, list, v)
		default:
			singles = append(singles, v)
		}
	}
	flush()
	return e.apply(x, record.Slice, list.Type, list, all)
}

func (e *evaluator) selectField(v *record.Value, x *syntax.FieldSelect) *record.Value {
	if !v.Type.Is(record.RecordType) {
		e.FailAt(x.Where(), "only a record has fields, not %s", v.Typed())
	}
	owners := v.Type.Classes
	if v.Kind == record.Ref {
		owners = []*record.Record{v.Record}
	}
	name := e.StringValue(x.Field)
	for _, owner := range owners {
		if i := e.FieldIndex(owner, name); i >= 0 {
			return e.apply(x, record.FieldOf, owner.Fields[i].Type, v, name)
		}
	}
	var names []string
	for _, owner := range owners {
		if owner.Broken {
			e.FailQuietly()
		}
		names = append(names, fieldNames(owner)...)
	}
	e.FailAt(x.Where(), "%s has no field '%s'%s", v.Typed(), x.Field, suggest.Hint(x.Field, slices.Values(names)))
	return nil
}

func (e *evaluator) paste(left *record.Value, x *syntax.Paste, want *record.Type) *record.Value {
	if left.Type.Is(record.ListType) {
		if x.Right == nil {
			return left
		}
		return e.apply(x, record.ListConcat, left.Type, left, e.value(x.Right, want))
	}
	left = e.pasted(left, x)
	right := e.StringValue("")
	if x.Right != nil {
		right = e.pasted(e.evaluate(x.Right, nil, asName), x)
	}
	return e.apply(x, record.StrConcat, e.String, left, right)
}

func (e *evaluator) pasted(v *record.Value, x *syntax.Paste) *record.Value {
	if v.Kind == record.Unset {
		e.FailAt(x.Where(), "'#' cannot join an unset value, ?")
	}
	if v.Type == e.String {
		return v
	}
	return e.apply(x, record.Cast, e.String, v)
}
