package eval

import (
	"math"

	"github.com/tdgen/tdgen/tdlang/internal/record"
)

func (o operation) arithmetic() *record.Value    { return o.uniform(o.Int, o.Int) }
func (o operation) concatStrings() *record.Value { return o.uniform(o.String, o.String) }
func (o operation) match() *record.Value         { return o.uniform(o.String, o.Bit) }
func (o operation) toInt() *record.Value         { return o.result(o.Int, o.operand(0, nil)) }
func (o operation) toString() *record.Value      { return o.result(o.String, o.operand(0, nil)) }
func (o operation) cast() *record.Value          { return o.result(o.typeArg, o.operand(0, nil)) }

func (o operation) comparison() *record.Value {
	o.gives(o.Bit)
	a := o.typed(0, nil)
	ordered := a.Type.ConvertsTo(o.Int) || a.Type == o.String
	if o.kind == record.Eq || o.kind == record.Ne {
		o.require(ordered || a.Type.Kind == record.RecordType, 0, "a bit, bits, int, string or record", a)
	} else {
		o.require(ordered, 0, "a bit, bits, int or string", a)
	}
	return o.result(o.Bit, a, o.like(1, a.Type))
}

func (o operation) choice() *record.Value {
	condition := o.operand(0, nil)
	then := o.operand(1, o.want)
	otherwise := o.operand(2, o.want)
	t := o.widen(then.Type, otherwise, o.x.Args[2], "the other branch")
	if t == nil {
		o.FailAt(o.x.Where(), "both branches of this !if are unset, so it has no type")
	}
	return o.result(t, condition, then, otherwise)
}

func (o operation) cases() *record.Value {
	args := make([]*record.Value, len(o.x.Args))
	var t *record.Type
	for i := 0; i < len(args); i += 2 {
		args[i] = o.operand(i, nil)
		args[i+1] = o.operand(i+1, o.want)
		t = o.widen(t, args[i+1], o.x.Args[i+1], "the values before it")
	}
	if t == nil {
		o.FailAt(o.x.Where(), "every value of this !cond is unset, so it has no type")
	}
	return o.result(t, args...)
}

func (o operation) test() *record.Value {
	if o.kind == record.IsA {
		return o.result(o.Int, o.operand(0, nil), o.TypeValue(o.typeArg))
	}
	return o.result(o.Int, o.exactly(0, o.String, false), o.TypeValue(o.typeArg))
}

func (o operation) instances() *record.Value {
	pattern := o.StringValue(".*")
	if len(o.x.Args) > 0 {
		pattern = o.exactly(0, o.String, false)
	}
	return o.result(o.ListOf(o.typeArg), pattern, o.TypeValue(o.typeArg))
}

func (o operation) size() *record.Value {
	v := o.operand(0, nil)
	o.require(v.Type.Is(record.ListType) || v.Type == o.String || v.Type == o.Dag, 0, "a list, string or dag", v)
	return o.result(o.Int, v)
}

// search evaluates !substr and !find.
func (o operation) search() *record.Value {
	t := o.String
	second := o.Int
	last := o.IntValue(math.MaxInt64)
	if o.kind == record.Find {
		t = o.Int
		second = o.String
		last = o.IntValue(0)
	}
	o.gives(t)
	text := o.exactly(0, o.String, true)
	middle := o.exactly(1, second, true)
	if len(o.x.Args) == 3 {
		last = o.exactly(2, o.Int, true)
	}
	return o.result(t, text, middle, last)
}

func (o operation) subst() *record.Value {
	target := o.operand(0, nil)
	replacement := o.operand(1, o.want)
	v := o.typed(2, o.want)
	return o.result(v.Type, target, replacement, v)
}

func (o operation) interleave() *record.Value {
	o.gives(o.String)
	list := o.typed(0, nil)
	o.require(list.Type == o.ListOf(o.String) || list.Type.ConvertsTo(o.ListOf(o.Int)), 0, "a list of strings or numbers", list)
	return o.result(o.String, list, o.exactly(1, o.String, false))
}
