package record

import (
	"slices"

	"github.com/tdgen/tdgen/tdlang/internal/source"
)

// Bind pairs a template's parameters with args, which alternate between keys
// and values, and with the defaults of the others.
func (t *Template) Bind(args []*Value) []Binding {
	bindings := make([]Binding, len(t.Params), len(t.Params)+1)
	for i, param := range t.Params {
		bindings[i] = Binding{param.Name, param.Value}
	}
	for i := 0; i < len(args); i += 2 {
		key := args[i]
		index := int(key.Int)
		if key.Kind == String {
			index = slices.IndexFunc(t.Params, func(param Field) bool { return param.Name == key })
		}
		bindings[index].Value = args[i+1]
	}
	return bindings
}

// Inherit makes r derive from class<args>, as written at pos.
func (w *World) Inherit(r, class *Record, args []*Value, pos source.Pos) {
	circular := r == class || r.Template != nil && class.Derives(r)
	switch {
	case circular:
		w.FailAt(pos, "the class '%s' cannot derive from itself", r.Name.Text)
	case r.Derives(class):
		w.FailAt(pos, "%s already derives from '%s'", r.Describe(), class.Name.Text)
	}
	w.mergeFields(r, class, pos)
	r.Checks = append(slices.Clip(r.Checks), class.Checks...)
	name := r.Name
	if r.Template != nil {
		name = w.Variable(r.NameVar, w.String)
	}
	w.substituteIn(r, append(class.Bind(args), Binding{class.NameVar, name}))
	w.addParent(r, class)
}

// mergeFields adds a class's fields to r. One that r has already keeps its
// place and type, and takes the class's value.
func (w *World) mergeFields(r, class *Record, pos source.Pos) {
	if len(r.Fields) == 0 {
		r.Fields = slices.Clone(class.Fields)
		return
	}
	// A name's hint is its index in some record. Once the hints of all r's fields point into r,
	// a hint that misses proves that r lacks the field, so merging needs no search.
	for i, field := range r.Fields {
		field.Name.hint = uint32(i)
	}
	r.Fields = slices.Grow(r.Fields, len(class.Fields))
	for _, inherited := range class.Fields {
		i := int(inherited.Name.hint)
		if i >= len(r.Fields) || r.Fields[i].Name != inherited.Name {
			r.Fields = append(r.Fields, inherited)
			continue
		}
		field := &r.Fields[i]
		value := w.Stored(inherited.Value, field.Type)
		if value == nil {
			w.FailAt(pos, "'%s' has a field '%s' of type %s, but there is one of type %s already", class.Name.Text, field.Name.Text, inherited.Type, field.Type)
		}
		if field.Type == inherited.Type && field.Loose == inherited.Loose {
			field.Slot = inherited.Slot
		}
		field.Set(value, inherited.Pos)
	}
}

// Set gives a field a value that Stored has returned.
func (f *Field) Set(value *Value, pos source.Pos) {
	f.Value = value
	if f.Pos == pos {
		return
	}
	if f.moved == nil || f.moved.Pos != pos {
		f.moved = &Slot{Name: f.Name, Type: f.Type, Pos: pos, Loose: f.Loose}
	}
	f.Slot = f.moved
}

// Expand returns a copy of a def in a loop or multiclass, with bindings applied.
func (w *World) Expand(template *Record, bindings []Binding, origin *Origin) *Record {
	r := *template
	r.Fields = slices.Clone(r.Fields)
	r.Checks = slices.Clone(r.Checks)
	r.Origin = origin
	r.retained = 0
	w.substituteIn(&r, bindings)
	return &r
}

func (w *World) substituteIn(r *Record, bindings []Binding) {
	w.enter(r)
	w.Retain(r)
	s := w.newSubstitution(bindings, site{record: r})
	s.rewriteRecord()
	w.substitutions.give(s)
	w.leave()
}

// rewriteRecord resolves the name, fields and checks of the active record.
func (r *resolver) rewriteRecord() {
	w := r.w
	record := r.record
	w.Spend(1 + len(record.Fields))
	record.Name = r.resolve(record.Name)
	if record.Name.Type != w.String {
		w.Failf("the name of a record must be a string, not %s", record.Name.Brief())
	}
	for i := range record.Fields {
		field := &record.Fields[i]
		if field.Value.constant {
			continue
		}
		w.reach(field.Pos)
		resolved := r.resolve(field.Value)
		if resolved == field.Value {
			continue
		}
		stored := w.Stored(resolved, field.Type)
		if stored == nil {
			w.Failf("the field '%s' has type %s, but its value turns out to be %s", field.Name.Text, field.Type, resolved.Typed())
		}
		field.Value = stored
	}
	for i := range record.Checks {
		w.reach(record.Checks[i].Pos)
		record.Checks[i] = r.rewriteCheck(record.Checks[i])
	}
}

func (r *resolver) rewriteCheck(c Check) Check {
	if c.Condition != nil {
		c.Condition = r.resolve(c.Condition)
	}
	c.Message = r.resolve(c.Message)
	return c
}

// ExpandCheck applies bindings to an assert or dump outside any record.
func (w *World) ExpandCheck(c Check, bindings []Binding) Check {
	w.At = c.Pos
	return w.newSubstitution(bindings, site{}).rewriteCheck(c)
}

// Define completes a def and adds it to the world.
func (w *World) Define(r *Record) {
	w.enter(r)
	namedLate := !r.Name.IsText()
	w.complete(r)
	for _, field := range r.Fields {
		if !field.Value.constant && !field.Loose {
			w.checkResolved(r, field)
		}
	}
	w.runChecks(r)
	if earlier := w.defOf(r.Name); earlier != nil && namedLate {
		// llvm-tblgen misses this clash, and keeps the first.
		d := w.clash(r, earlier)
		d.Message += ", so this one is dropped"
		w.log.Warn(d)
		r.Index = earlier.Index
	} else {
		w.add(r)
	}
	w.leave()
}

// complete resolves the active record's references to its own fields.
func (w *World) complete(r *Record) {
	c := w.completions.take()
	*c = completion{resolved: c.resolved[:0]}
	c.resolver = resolver{w: w, scope: c, site: site{record: r, final: true}, epoch: w.newEpoch(), keepBits: true}
	if r.Anonymous && w.defOf(r.Name) != nil {
		// Each copy of an anonymous def starts with the number of the original.
		c.oldName = r.Name
		c.newName = w.NewAnonymousName()
	} else {
		w.checkUnique(r)
	}
	c.rewriteRecord()
	w.completions.give(c)
	w.reach(r.Pos)
	if !r.Name.IsText() {
		w.Failf("the name of this record cannot be resolved: %s%s", r.Name.Brief(), obstacle(r.Name, r))
	}
}

func (w *World) checkUnique(r *Record) {
	if earlier := w.defOf(r.Name); earlier != nil {
		panic(w.clash(r, earlier))
	}
}

func (w *World) clash(r, earlier *Record) *source.Diagnostic {
	d := w.Diagnose(r.Pos, "there is already a record named '%s'", brief(r.NameText()))
	d.Notes = append(d.Notes, source.Note{Pos: earlier.Pos, Message: "the first is defined here"})
	d.Notes = appendOrigins(d.Notes, earlier.Origin)
	return d
}

func (w *World) add(r *Record) {
	w.checkUnique(r)
	w.CheckRecords(len(w.Order) + 1)
	if cap(r.Fields) > len(r.Fields)*5/4 {
		r.Fields = slices.Clone(r.Fields)
	}
	r.Index = len(w.Order)
	r.Checks = nil
	w.Retain(r)
	w.list(r)
}
