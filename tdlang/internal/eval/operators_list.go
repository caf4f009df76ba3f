package eval

import (
	"slices"

	"github.com/tdgen/tdgen/tdlang/internal/record"
	"github.com/tdgen/tdgen/tdlang/internal/syntax"
)

func (o operation) listOperand(i int) *record.Value {
	v := o.operand(i, nil)
	o.require(v.Type.Is(record.ListType), i, "a list", v)
	return v
}

// listPart evaluates !head, !tail and !listflatten.
func (o operation) listPart() *record.Value {
	list := o.listOperand(0)
	t := list.Type
	if list.Kind == record.List {
		o.require(len(list.Args) > 0, 0, "a list that is not empty", list)
		o.require(list.Args[0].Type != nil, 0, "a list whose first element is set", list)
	}
	flattens := o.kind == record.ListFlatten && t.Element.Kind == record.ListType
	if o.kind == record.Head || flattens {
		t = t.Element
	}
	return o.result(t, list)
}

// combineLists evaluates !listconcat and !listremove.
func (o operation) combineLists() *record.Value {
	t := o.want
	if t != nil && t.Kind != record.ListType {
		o.FailAt(o.x.Where(), "expected %s, but %s gives a list", t, o.x.Name)
	}
	args := make([]*record.Value, len(o.x.Args))
	for i := range args {
		if t == nil {
			args[i] = o.listOperand(i)
			t = args[i].Type
		} else {
			args[i] = o.like(i, t)
			t = o.Common(t, args[i].Type)
		}
	}
	return o.chain(t, args)
}

func (o operation) splat() *record.Value {
	element := o.typed(0, nil)
	t := o.ListOf(element.Type)
	o.gives(t)
	return o.result(t, element, o.exactly(1, o.Int, false))
}

// count evaluates !range.
func (o operation) count() *record.Value {
	first := o.operand(0, nil)
	step := o.IntValue(1)
	if len(o.x.Args) == 1 {
		if first.Type.Is(record.ListType) {
			first = o.apply(o.x, record.Size, o.Int, first)
		}
		o.require(first.Type == o.Int, 0, "an int or a list", first)
		return o.result(o.ListOf(o.Int), o.IntValue(0), first, step)
	}
	o.require(first.Type == o.Int, 0, "an int", first)
	end := o.exactly(1, o.Int, false)
	if len(o.x.Args) == 3 {
		step = o.exactly(2, o.Int, false)
	}
	return o.result(o.ListOf(o.Int), first, end, step)
}

// each evaluates !foreach and !filter.
func (o operation) each() *record.Value {
	name := o.iterator(0)
	sequence := o.typed(1, nil)
	if sequence.Type == o.Dag && o.kind == record.Foreach {
		o.gives(o.Dag)
		return o.result(o.Dag, name, sequence, o.body(nil, o.Variable(name, o.Dag)))
	}
	o.require(sequence.Type.Kind == record.ListType, 1, "a list", sequence)
	var wantBody *record.Type
	switch {
	case o.want == nil:
	case o.want.Kind != record.ListType:
		o.FailAt(o.x.Where(), "expected %s, but %s gives a list", o.want, o.x.Name)
	case o.kind == record.Filter:
		wantBody = o.Int
	default:
		wantBody = o.want.Element
	}
	body := o.body(wantBody, o.Variable(name, sequence.Type.Element))
	if o.kind == record.Filter {
		return o.result(sequence.Type, name, sequence, body)
	}
	o.require(body.Type != nil, 2, "a value", body)
	return o.result(o.ListOf(body.Type), name, sequence, body)
}

func (o operation) fold() *record.Value {
	initial := o.typed(0, nil)
	list := o.listOperand(1)
	total := o.iterator(2)
	element := o.iterator(3)
	step := o.body(nil, o.Variable(total, initial.Type), o.Variable(element, list.Type.Element))
	if step.Type != initial.Type {
		o.require(false, 4, "a value of the first operand's type, "+initial.Type.String()+",", step)
	}
	return o.result(initial.Type, initial, list, total, element, step)
}

// iterator returns the name of the variable that operand i declares.
func (o operation) iterator(i int) *record.Value {
	name, ok := o.x.Args[i].(*syntax.Name)
	if !ok {
		o.FailAt(start(o.x.Args[i]), "%s needs the name of a variable here", o.x.Name)
	}
	if slices.Contains(o.iterators, name.Text) || o.hasField(o.current, name.Text) {
		o.FailAt(name.Where(), "there is already a field or variable named '%s'", name.Text)
	}
	return o.StringValue(name.Text)
}

// body evaluates the last operand with variables in scope.
func (o operation) body(want *record.Type, variables ...*record.Value) *record.Value {
	outer := o.surroundings
	if o.current == nil {
		// What waits for a record to be complete also waits in a loop's body.
		o.current = &record.Record{Name: o.Unset}
	}
	o.enter(o.current, variables...)
	for _, v := range variables {
		o.iterators = append(o.iterators, v.Args[0].Text)
	}
	v := o.operand(len(o.x.Args)-1, want)
	o.surroundings = outer
	return v
}
