package record

// A scope supplies the values of variables.
type scope interface {
	// lookup returns nil for a variable that is to stay as it is.
	lookup(r *resolver, name *Value) *Value
}

// A shadow is the scope of a loop's body, where the loop's variables hide those outside.
type shadow struct {
	resolver
	outer  *resolver
	hidden []*Value
}

func (s *shadow) lookup(_ *resolver, name *Value) *Value {
	for _, hidden := range s.hidden {
		if hidden == name {
			return nil
		}
	}
	return s.outer.scope.lookup(s.outer, name)
}

// Mentions reports whether v refers to the variable of the name.
func (w *World) Mentions(v, name *Value) bool {
	s := &search{name: name}
	(&resolver{w: w, scope: s, epoch: w.newEpoch()}).resolve(v)
	return s.found
}

// A search substitutes nothing, and notices one name.
type search struct {
	name  *Value
	found bool
}

func (s *search) lookup(_ *resolver, name *Value) *Value {
	s.found = s.found || name == s.name
	return nil
}

// A Binding gives a variable a value. Of two with one name, the later counts.
type Binding struct{ Name, Value *Value }

// A substitution applies bindings. They may refer to one another, as the
// default of a template argument does to an earlier argument.
type substitution struct {
	resolver
	bindings []Binding
	resolved []*Value // Lazily; busy while being computed.
}

// busy marks a variable whose value is being resolved, so that a cycle ends.
var busy = new(Value)

func (w *World) newSubstitution(bindings []Binding, at site) *substitution {
	s := w.substitutions.take()
	s.bindings = bindings
	s.resolved = s.resolved[:0]
	s.resolver = resolver{w: w, scope: s, site: at, epoch: w.newEpoch()}
	return s
}

func (s *substitution) lookup(r *resolver, name *Value) *Value {
	for i := len(s.bindings) - 1; i >= 0; i-- {
		if s.bindings[i].Name != name {
			continue
		}
		value := s.bindings[i].Value
		if value.constant || len(s.bindings) == 1 {
			return value
		}
		if len(s.resolved) == 0 {
			s.resolved = append(s.resolved, make([]*Value, len(s.bindings))...)
		}
		switch s.resolved[i] {
		case busy:
			s.w.unstableAnswers++
			return nil
		case nil:
			s.resolved[i] = busy
			s.resolved[i] = r.resolve(value)
		}
		return s.resolved[i]
	}
	return nil
}

// Substitute applies bindings to a value outside any record. If final, a cast
// or test that waits for a record to be defined gets its answer now.
func (w *World) Substitute(v *Value, bindings []Binding, final bool) *Value {
	if v.constant {
		return v
	}
	s := w.newSubstitution(bindings, site{final: final})
	v = s.resolve(v)
	w.substitutions.give(s)
	return v
}

// A completion resolves a def's references to its own fields.
type completion struct {
	resolver
	resolved         []*Value // By field; busy while being computed.
	oldName, newName *Value   // Of an anonymous def whose number was taken.
}

func (c *completion) lookup(r *resolver, name *Value) *Value {
	if name == c.oldName {
		return c.newName
	}
	i := c.w.FieldIndex(c.record, name)
	if i < 0 {
		return nil
	}
	field := c.record.Fields[i]
	switch {
	case field.Value.Kind == Unset:
		return nil
	case field.Value.constant:
		return field.Value
	case len(c.resolved) == 0:
		c.resolved = append(c.resolved, make([]*Value, len(c.record.Fields))...)
	}
	switch c.resolved[i] {
	case busy:
		c.w.unstableAnswers++
		return nil
	case nil:
		from := c.w.here()
		c.w.reach(field.Pos)
		c.resolved[i] = busy
		c.resolved[i] = r.resolve(field.Value)
		c.w.reach(from)
	}
	return c.resolved[i]
}

// A freeList holds scopes that are free for reuse. Allocating one for every loop
// and instance would be most of the evaluator's garbage.
type freeList[T any] []*T

func (s *freeList[T]) take() *T {
	n := len(*s) - 1
	if n < 0 {
		return new(T)
	}
	item := (*s)[n]
	*s = (*s)[:n]
	return item
}

func (s *freeList[T]) give(item *T) { *s = append(*s, item) }
