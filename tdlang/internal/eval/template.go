package eval

import (
	"slices"

	"github.com/tdgen/tdgen/internal/support/suggest"
	"github.com/tdgen/tdgen/tdlang/internal/record"
	"github.com/tdgen/tdgen/tdlang/internal/source"
	"github.com/tdgen/tdgen/tdlang/internal/syntax"
)

func (e *evaluator) declareParams(t *record.Record, params []*syntax.Param) {
	for _, p := range params {
		param := e.newField(t.Prefix, p.Name, &p.Type)
		if t.ParamIndex(p.Name.Text) >= 0 {
			e.FailAt(param.Pos, "there is already a template argument named '%s'", p.Name.Text)
		}
		if p.Default != nil {
			value := e.value(p.Default, param.Type)
			param.Value = e.Stored(value, param.Type)
			if param.Value == nil {
				e.FailAt(start(p.Default), "the template argument '%s' has type %s, and cannot hold %s", p.Name.Text, param.Type, value.Typed())
			}
		}
		e.Spend(len(t.Params))
		t.Params = append(t.Params, param)
		if e.options.WarnUnused {
			e.unused[param.Slot] = true
		}
	}
}

// warnUnused runs at the end of a class or multiclass.
func (e *evaluator) warnUnused(t *record.Record) {
	for i, param := range t.Params {
		if e.unused[param.Slot] {
			e.log.Warn(source.Errorf(param.Pos, "the template argument '%s' of '%s' is never used", t.ParamName(i), t.Name.Text))
		}
	}
}

// arguments evaluates the arguments of a class or multiclass as keys and values, each converted
// to the type of its parameter.
func (e *evaluator) arguments(t *record.Record, call *syntax.Call) []*record.Value {
	return e.checkedArguments(t, call, true)
}

func (e *evaluator) checkedArguments(t *record.Record, call *syntax.Call, convert bool) []*record.Value {
	args := make([]*record.Value, 0, 2*len(call.Args))
	given := make([]bool, len(t.Params))
	for position, arg := range call.Args {
		i := e.paramFor(t, call, position)
		param := t.Params[i]
		pos := start(arg.Value)
		if given[i] {
			e.FailAt(pos, "the template argument '%s' is given twice", t.ParamName(i))
		}
		given[i] = true
		key := param.Name
		value := e.value(arg.Value, param.Type)
		if arg.Label == "" {
			key = e.IntValue(int64(i))
		} else if value.Kind == record.Unset {
			e.FailAt(pos, "an argument that is given by name cannot be ?")
		}
		coerced := e.Coerce(value, param.Type)
		if coerced == nil {
			e.failWithNote(pos, declaredAt(param), "the template argument '%s' of '%s' has type %s, and cannot hold %s", t.ParamName(i), t.Name.Text, param.Type, value.Typed())
		}
		if convert {
			value = coerced
		}
		args = append(args, key, value)
	}
	for i, param := range t.Params {
		if !given[i] && !param.Value.Complete() {
			e.failWithNote(call.Where(), declaredAt(param), "'%s' needs a value for its template argument '%s'", t.Name.Text, t.ParamName(i))
		}
	}
	e.At = call.Where()
	return args
}

func declaredAt(param record.Field) source.Note {
	return source.Note{Pos: param.Pos, Message: "it is declared here"}
}

// paramFor returns the index of the parameter that an argument is for.
func (e *evaluator) paramFor(t *record.Record, call *syntax.Call, position int) int {
	arg := call.Args[position]
	switch {
	case arg.Label != "":
		i := t.ParamIndex(arg.Label)
		if i < 0 {
			e.FailAt(arg.LabelAt.Where(), "'%s' has no template argument named '%s'%s", t.Name.Text, arg.Label, suggest.Hint(arg.Label, slices.Values(paramNames(t))))
		}
		return i
	case position > 0 && call.Args[position-1].Label != "":
		e.FailAt(start(arg.Value), "an argument without a name cannot follow a named one")
	case position >= len(t.Params):
		e.failWithNote(start(arg.Value), source.Note{Pos: t.Pos, Message: "it is defined here"}, "too many template arguments: '%s' takes %d, not %d", t.Name.Text, len(t.Params), len(call.Args))
	}
	return position
}

// A multiclass is its template arguments and what its body left to be copied.
type multiclass struct {
	*record.Record
	entries []entry
}

func (e *evaluator) defineMulticlass(s *syntax.Multiclass) {
	e.checkPlacement("multiclass")
	name := s.Name.Text
	pos := s.Name.Where()
	switch earlier := e.multiclasses[name]; {
	case earlier != nil:
		e.failWithNote(pos, source.Note{Pos: earlier.Pos, Message: "the first is defined here"}, "there is already a multiclass named '%s'", name)
	case s.Bare && len(s.Parents) == 0:
		e.FailAt(pos, "a multiclass needs a body in braces, or other multiclasses to derive from")
	case !s.Bare && len(s.Body) == 0:
		e.FailAt(pos, "the body of a multiclass cannot be empty")
	}
	m := &multiclass{Record: e.NewTemplate(name, "::", pos)}
	e.multiclasses[name] = m
	sound := e.try(func() {
		e.multiclass = m
		e.enter(m.Record)
		e.declareParams(m.Record, s.Params)
		for _, parent := range s.Parents {
			e.current = m.Record
			m.entries = e.instantiate(m.entries, parent, e.Variable(m.NameVar, e.String), false)
		}
		e.current = nil
		for _, inner := range s.Body {
			if _, ok := inner.(*syntax.Deftype); ok {
				e.FailAt(inner.Start(), "a type cannot be defined inside a multiclass")
			}
			e.statement(inner)
		}
	})
	m.Broken = m.Broken || !sound
	e.warnUnused(m.Record)
}

// instantiate appends the entries of a multiclass, for a defm or else for a
// multiclass that derives from it.
func (e *evaluator) instantiate(entries []entry, call *syntax.Call, name *record.Value, byDefm bool) []entry {
	m := e.findMulticlass(call)
	// llvm-tblgen converts only a defm's arguments. That shows: C<1> is one anonymous record
	// if the 1 is a bit, and another if it is an int.
	args := e.checkedArguments(m.Record, call, byDefm)
	x := expansion{
		bindings: append(m.Bind(args), record.Binding{Name: m.NameVar, Value: name}),
		origins:  []record.Origin{{Pos: call.Where(), Multiclass: m.Record, Listed: byDefm}},
		final:    e.multiclass == nil && e.loop == nil,
		into:     &entries,
	}
	e.passes = 0
	e.expand(m.entries, x)
	return entries
}

func (e *evaluator) defm(s *syntax.Defm) {
	name := e.recordName(s.Name)
	if name == nil {
		name = e.NewAnonymousName()
		if e.multiclass != nil {
			name = e.prefixed(name)
		}
	}
	// The parents are one or more multiclasses, and then classes for every def that those make.
	var entries []entry
	var classes []*syntax.Call
	for i, parent := range s.Parents {
		if i > 0 && e.Classes[parent.Class] != nil {
			classes = s.Parents[i:]
			break
		}
		entries = e.instantiate(entries, parent, name, true)
	}
	for _, parent := range classes {
		class := e.findClass(parent)
		args := e.arguments(class, parent)
		eachDef(entries, func(r *record.Record) { e.Inherit(r, class, args, parent.Where()) })
	}
	for i := range entries {
		eachDef(entries[i:i+1], e.applyLets)
		e.add(entries[i])
	}
}
