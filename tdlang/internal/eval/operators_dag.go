package eval

import "github.com/tdgen/tdgen/tdlang/internal/record"

func (o operation) concatDags() *record.Value { return o.uniform(o.Dag, o.Dag) }

func (o operation) makeDag() *record.Value {
	operator := o.operand(0, nil)
	args := o.operand(1, nil)
	o.require(args.Type == nil || args.Type.Kind == record.ListType, 1, "a list or ?", args)
	labels := o.exactly(2, o.ListOf(o.String), true)
	if args.Type == nil && labels.Type == nil {
		o.FailAt(o.x.Where(), "!dag needs a list of arguments or a list of names; both are unset")
	}
	return o.result(o.Dag, operator, args, labels)
}

func (o operation) dagOperator() *record.Value {
	t := o.typeArg
	if t == nil {
		t = o.AnyRecord
	} else if t.Kind != record.RecordType {
		o.FailAt(o.x.Type.Where(), "the type of !getdagop must be a class, not %s", t)
	}
	return o.result(t, o.operand(0, nil))
}

// dagPart evaluates the operators that take a dag and one more operand.
func (o operation) dagPart() *record.Value {
	var t, second *record.Type
	switch o.kind {
	case record.GetDagArg:
		o.gives(o.typeArg)
		dag := o.like(0, o.Dag)
		key := o.typed(1, nil)
		o.require(key.Type.ConvertsTo(o.Int) || key.Type == o.String, 1, "a position or a name", key)
		return o.result(o.typeArg, dag, key)
	case record.GetDagName:
		t = o.String
		second = o.Int
	case record.SetDagOp:
		t = o.Dag
		second = o.AnyRecord
	default:
		t = o.Dag
		second = o.String
	}
	o.gives(t)
	return o.result(t, o.like(0, o.Dag), o.like(1, second))
}

// setDagArg evaluates !setdagarg and !setdagname.
func (o operation) setDagArg() *record.Value {
	dag := o.operand(0, nil)
	key := o.operand(1, nil)
	o.require(key.Type == o.Int || key.Type == o.String, 1, "a position or a name", key)
	if o.kind == record.SetDagName {
		return o.result(o.Dag, dag, key, o.exactly(2, o.String, true))
	}
	return o.result(o.Dag, dag, key, o.operand(2, nil))
}
