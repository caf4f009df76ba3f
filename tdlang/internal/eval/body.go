package eval

import (
	"slices"

	"github.com/tdgen/tdgen/internal/support/suggest"
	"github.com/tdgen/tdgen/tdlang/internal/record"
	"github.com/tdgen/tdgen/tdlang/internal/source"
	"github.com/tdgen/tdgen/tdlang/internal/syntax"
)

func (e *evaluator) def(s *syntax.Def) {
	r := &record.Record{Name: e.recordName(s.Name), Pos: s.Start()}
	if r.Name == nil {
		r.Name = e.NewAnonymousName()
		r.Anonymous = true
	} else {
		switch first := syntax.Leftmost(s.Name.Value).(type) {
		case *syntax.Name, *syntax.Call:
			r.Pos = first.Where()
		}
	}
	e.fill(r, s.Parents, s.Body)
	e.add(entry{def: r})
}

// start returns where x begins, which is where an error in all of it points.
func start(x syntax.Expr) source.Pos { return syntax.Leftmost(x).Where() }

// recordName evaluates the name of a def or defm, or returns nil if it has none.
func (e *evaluator) recordName(written syntax.RecordName) *record.Value {
	if written.Value == nil {
		return nil
	}
	m := e.multiclass
	if m != nil {
		e.current = m.Record
	}
	name := e.evaluate(written.Value, e.String, asName)
	e.current = nil
	switch {
	case name.Kind == record.Unset && m == nil:
		return nil
	case name.Type != e.String:
		e.FailAt(start(written.Value), "the name of a record must be a string, not %s", name.Typed())
	case m != nil && !e.Mentions(name, m.NameVar):
		return e.prefixed(name)
	}
	return name
}

// prefixed puts the name of the enclosing multiclass's instance before name.
func (e *evaluator) prefixed(name *record.Value) *record.Value {
	return e.Deferred(record.StrConcat, e.String, e.Variable(e.multiclass.NameVar, e.String), name)
}

func (e *evaluator) class(s *syntax.Class) {
	e.checkPlacement("class")
	name := s.Name.Text
	pos := s.Name.Where()
	class := e.Classes[name]
	switch {
	case e.aliases[name] != nil:
		e.FailAt(pos, "there is already a type named '%s'", name)
	case class == nil:
		class = e.NewTemplate(name, ":", pos)
		e.Classes[name] = class
	case !isForwardDeclaration(class):
		e.failWithNote(pos, source.Note{Pos: class.Pos, Message: "the first is defined here"}, "there is already a class named '%s'", name)
	}
	class.Pos = pos
	class.Broken = !e.try(func() {
		e.enter(class)
		e.current = class
		e.declareParams(class, s.Params)
		e.fill(class, s.Parents, s.Body)
	})
	e.Retain(class)
	e.warnUnused(class)
}

func isForwardDeclaration(class *record.Record) bool {
	return len(class.Fields) == 0 && len(class.Params) == 0 && len(class.Parents) == 0
}

// checkPlacement refuses a definition that cannot be copied.
func (e *evaluator) checkPlacement(keyword string) {
	if e.multiclass != nil {
		e.Failf("a %s cannot be defined inside a multiclass", keyword)
	}
	if e.loop != nil && keyword != "defset" {
		e.Failf("a %s cannot be defined inside foreach or if", keyword)
	}
}

// fill gives a record its parents, the enclosing lets and its body, in that order.
func (e *evaluator) fill(r *record.Record, parents []*syntax.Call, body []syntax.Item) {
	outer := e.surroundings
	e.enter(r)
	e.current = r
	for _, parent := range parents {
		class := e.findClass(parent)
		e.Inherit(r, class, e.arguments(class, parent), parent.Where())
	}
	e.applyLets(r)
	sound := true
	for _, item := range body {
		if !e.try(func() { e.item(r, item) }) {
			sound = false
		}
	}
	e.surroundings = outer
	if !sound {
		e.FailQuietly()
	}
}

func (e *evaluator) item(r *record.Record, item syntax.Item) {
	// A name whose declaration fails is lost, so that its uses add no errors.
	declared := ""
	defer func() {
		if declared != "" {
			e.lostNames[declared] = true
		}
	}()
	switch item := item.(type) {
	case *syntax.Field:
		declared = item.Name.Text
		field := e.declareField(r, item)
		declared = ""
		if item.Value != nil {
			value := e.value(item.Value, field.Type)
			e.set(r, override{name: field.Name, pos: item.Name.Where(), value: value, valuePos: start(item.Value)})
		}
	case *syntax.Override:
		o := override{name: e.StringValue(item.Name.Text), pos: item.Name.Where(), bits: e.bitIndices(item.Bits), valuePos: start(item.Value)}
		t := e.findField(r, o).Type
		if o.bits != nil && t.Kind == record.BitsType {
			t = e.BitsOf(len(o.bits))
		}
		o.value = e.value(item.Value, t)
		e.set(r, o)
	case *syntax.Defvar:
		declared = item.Name.Text
		e.defvar(item)
		declared = ""
	case *syntax.Assert:
		r.Checks = append(r.Checks, e.assert(item))
	case *syntax.Dump:
		r.Checks = append(r.Checks, e.dump(item))
	}
}

// newField returns an unset field or template argument.
func (e *evaluator) newField(prefix string, name syntax.Name, t *syntax.Type) record.Field {
	slot := &record.Slot{Name: e.StringValue(prefix + name.Text), Type: e.typ(t), Pos: name.Where()}
	if name.Text == "NAME" {
		e.FailAt(name.Where(), "NAME is reserved for the name of the record being defined")
	}
	return record.Field{Slot: slot, Value: e.Stored(e.Unset, slot.Type)}
}

// declareField adds a field. Declaring one again only makes it unset.
func (e *evaluator) declareField(r *record.Record, s *syntax.Field) record.Field {
	field := e.newField("", s.Name, &s.Type)
	field.Loose = s.Loose
	if e.scope.defvars[s.Name.Text] != nil {
		e.FailAt(field.Pos, "there is already a variable named '%s' in this block", s.Name.Text)
	}
	i := e.FieldIndex(r, field.Name)
	if i < 0 {
		r.AddField(field)
		return field
	}
	earlier := &r.Fields[i]
	value := e.Stored(field.Value, earlier.Type)
	if value == nil {
		e.FailAt(field.Pos, "there is already a field named '%s', of type %s", s.Name.Text, earlier.Type)
	}
	earlier.Set(value, field.Pos)
	return field
}

// An override is a new value for a field, or for some of its bits.
type override struct {
	name, value   *record.Value
	bits          []int // Least significant first.
	pos, valuePos source.Pos
}

func (e *evaluator) findField(r *record.Record, o override) *record.Field {
	i := e.FieldIndex(r, o.name)
	if i >= 0 {
		return &r.Fields[i]
	}
	name := o.name.Text
	if e.lostNames[name] {
		e.FailQuietly()
	}
	hint := suggest.Hint(name, slices.Values(fieldNames(r)))
	if slices.Contains(paramNames(r), name) {
		hint = "; a template argument cannot be changed"
	}
	e.failIn(r, o, o.pos, "%s has no field '%s'%s", r.Describe(), name, hint)
	return nil
}

// failIn points at the record too if the override comes from a let around it.
func (e *evaluator) failIn(r *record.Record, o override, pos source.Pos, format string, args ...any) {
	if slices.ContainsFunc(e.lets, func(let override) bool { return let.pos == o.pos }) {
		e.Within(r, func() { e.FailAt(pos, format, args...) })
	}
	e.FailAt(pos, format, args...)
}

func (e *evaluator) set(r *record.Record, o override) {
	field := e.findField(r, o)
	value := o.value
	e.At = o.valuePos
	if o.bits != nil {
		value = e.mergeBits(r, field, o)
	} else if value.Kind == record.Var && value.Args[0] == o.name {
		e.failIn(r, o, o.valuePos, "the field '%s' cannot be set to itself", o.name.Text)
	}
	stored := e.Stored(value, field.Type)
	if stored == nil {
		e.failIn(r, o, o.valuePos, "the field '%s' has type %s, and cannot hold %s", o.name.Text, field.Type, value.Typed())
	}
	field.Set(stored, o.pos)
}

func (e *evaluator) mergeBits(r *record.Record, field *record.Field, o override) *record.Value {
	if field.Value.Kind != record.Bits {
		e.failIn(r, o, o.pos, "the field '%s' has type %s, so it has no bits to set", o.name.Text, field.Type)
	}
	part := e.Coerce(o.value, e.BitsOf(len(o.bits)))
	if part == nil {
		e.failIn(r, o, o.valuePos, "these bits have type bits<%d>, and cannot hold %s", len(o.bits), o.value.Typed())
	}
	bits := make([]*record.Value, len(field.Value.Args))
	for i, index := range o.bits {
		switch {
		case index >= len(bits):
			e.failIn(r, o, o.pos, "the field '%s' has type %s, so it has no bit %d", o.name.Text, field.Type, index)
		case bits[index] != nil:
			e.failIn(r, o, o.pos, "bit %d of '%s' is set twice", index, o.name.Text)
		}
		bits[index] = e.BitAt(part, i)
	}
	for i, old := range field.Value.Args {
		if bits[i] == nil {
			bits[i] = old
		}
	}
	return e.BitsValue(bits)
}

func (e *evaluator) applyLets(r *record.Record) {
	e.Spend(len(e.lets))
	for _, o := range e.lets {
		e.set(r, o)
	}
}

func (e *evaluator) assert(s *syntax.Assert) record.Check {
	return record.Check{Pos: start(s.Condition), Condition: e.value(s.Condition, nil), Message: e.value(s.Message, nil)}
}

func (e *evaluator) dump(s *syntax.Dump) record.Check {
	message := e.value(s.Message, nil)
	if message.Kind == record.Ref {
		message = e.Apply(e.current, record.Repr, e.String, message)
	}
	if e.current == nil {
		message = e.Substitute(message, nil, true)
	}
	return record.Check{Pos: s.Start(), Message: message}
}
