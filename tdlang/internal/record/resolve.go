package record

import "slices"

// A scope supplies the values of variables.
type scope interface {
	// lookup returns nil for a variable that is to stay as it is.
	lookup(r *resolver, name *Value) *Value
}

// A resolver substitutes variables and folds what that makes known.
type resolver struct {
	w     *World
	scope scope
	site
	epoch epoch

	// unresolved is set by a tracker once a variable stays.
	unresolved bool

	// keepBits leaves a reference to an unset bit in place, as an encoding
	// needs to know which operand's bit goes where.
	keepBits bool
}

// A site is where folding happens.
type site struct {
	record *Record // Being built, or nil.
	final  bool    // No more will become known.
}

func (r *resolver) resolve(v *Value) *Value {
	if v.constant {
		return v
	}
	w := r.w
	w.Spend(1)
	if w.frames++; w.frames > maxFrames {
		w.Failf("recursion and nesting together exceed the limit of %s levels", grouped(maxFrames))
	}
	if v.depth < memoDepth {
		v = r.rewrite(v)
	} else {
		v = r.rewriteOnce(v)
	}
	w.frames--
	return v
}

func (r *resolver) rewrite(v *Value) *Value {
	w := r.w
	switch v.Kind {
	case Var:
		if value := r.scope.lookup(r, v.Args[0]); value != nil {
			return value
		}
		return v
	case AnonymousName:
		if name := r.scope.lookup(r, v); name != nil {
			v = name
		}
		if r.final && v.Kind == AnonymousName {
			return w.StringValue(v.String())
		}
		return v
	case BitOf:
		if whole := r.resolve(v.Args[0]); whole != v.Args[0] {
			return w.BitAt(whole, int(v.Int))
		}
		return v
	case Bits:
		return r.rewriteBits(v)
	case Dag:
		return r.rewriteDag(v)
	case Instance:
		return r.rewriteInstance(v)
	case If, And, Or:
		return r.rewriteLazily(v)
	case Foreach, Filter:
		return r.rewriteLoop(v, v.Args[:1])
	case Foldl:
		return r.rewriteLoop(v, v.Args[2:4])
	}
	base := len(w.scratch)
	r.push(v.Args)
	return r.rebuild(v, base)
}

// push resolves values onto the scratch stack.
func (r *resolver) push(values []*Value) {
	r.w.Spend(len(values) / 2)
	r.w.reserve(len(values))
	for _, v := range values {
		v = r.resolve(v)
		r.w.scratch = append(r.w.scratch, v)
	}
}

// rebuild returns v with the operands that are on the scratch stack above base.
func (r *resolver) rebuild(v *Value, base int) *Value {
	w := r.w
	args := w.scratch[base:]
	changed := false
	for i, arg := range args {
		changed = changed || arg != v.Args[i]
	}
	// These three look at which records exist, so may fold with the same operands.
	if changed || r.final && (v.Kind == Cast || v.Kind == Exists || v.Kind == Instances) {
		v = w.apply(r.site, v.Kind, v.Type, args)
	}
	w.scratch = w.scratch[:base]
	return v
}

// rewriteDag resolves the operator last, which decides how anonymous defs are numbered.
func (r *resolver) rewriteDag(v *Value) *Value {
	base := len(r.w.scratch)
	r.w.scratch = append(r.w.scratch, nil)
	r.push(v.Args[1:])
	operator := r.resolve(v.Args[0])
	r.w.scratch[base] = operator
	return r.rebuild(v, base)
}

func (r *resolver) rewriteBits(v *Value) *Value {
	w := r.w
	base := len(w.scratch)
	w.Spend(len(v.Args) / 2)
	w.reserve(len(v.Args))
	// Neighbours mostly come from one value, which is resolved only once.
	var whole, resolvedWhole *Value
	for _, bit := range v.Args {
		resolved := bit
		if bit.Kind == BitOf {
			if bit.Args[0] != whole {
				whole = bit.Args[0]
				resolvedWhole = r.resolve(whole)
			}
			if resolvedWhole != whole {
				resolved = w.BitAt(resolvedWhole, int(bit.Int))
			}
		} else if !bit.constant {
			resolved = w.BitAt(r.resolve(bit), 0)
		}
		if resolved.Kind == Unset && r.keepBits {
			resolved = bit
		}
		w.scratch = append(w.scratch, resolved)
	}
	return r.rebuild(v, base)
}

// rewriteLazily skips the operands that the first makes irrelevant, which is
// what lets a recursive class end.
func (r *resolver) rewriteLazily(v *Value) *Value {
	w := r.w
	first := r.resolve(v.Args[0])
	if n, known := first.AsInt(); known {
		switch {
		case v.Kind == If && n != 0:
			return r.resolve(v.Args[1])
		case v.Kind == If:
			return r.resolve(v.Args[2])
		case v.Kind == And && n == 0, v.Kind == Or && n == -1:
			return w.IntValue(n)
		}
	}
	base := len(w.scratch)
	w.scratch = append(w.scratch, first)
	r.push(v.Args[1:])
	return r.rebuild(v, base)
}

// rewriteLoop resolves a loop, whose own variables hide others in its body.
func (r *resolver) rewriteLoop(v *Value, own []*Value) *Value {
	base, body := len(r.w.scratch), len(v.Args)-1
	r.push(v.Args[:body])
	inner := r.w.shadows.take()
	inner.outer, inner.hidden = r, own
	inner.resolver = resolver{w: r.w, scope: inner, site: r.site, epoch: r.w.newEpoch()}
	inner.push(v.Args[body:])
	r.w.shadows.give(inner)
	return r.rebuild(v, base)
}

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

// rewriteInstance makes the anonymous def once no argument has a variable left.
func (r *resolver) rewriteInstance(v *Value) *Value {
	w := r.w
	base := len(w.scratch)
	unresolved := r.pushTracked(v.Args)
	resolved := v
	if args := w.pop(base); !slices.Equal(args, v.Args) {
		resolved = w.intern(v, args)
	}
	if resolved == v || unresolved {
		return resolved
	}
	return w.instantiate(resolved)
}

// pushTracked is push, and reports whether a variable stays in any of the values.
func (r *resolver) pushTracked(values []*Value) (unresolved bool) {
	if _, tracking := r.scope.(*tracker); tracking {
		before := r.unresolved
		r.unresolved = false
		r.push(values)
		unresolved = r.unresolved
		r.unresolved = before || unresolved
		return unresolved
	}
	t := r.w.newTracker(r)
	t.push(values)
	r.w.trackers.give(t)
	return t.unresolved
}

// A tracker notices whether any variable stays unresolved.
type tracker struct {
	resolver
	outer *resolver // nil if nothing is substituted.
}

func (w *World) newTracker(outer *resolver) *tracker {
	t := w.trackers.take()
	t.outer = outer
	t.resolver = resolver{w: w, scope: t, epoch: noBindings}
	if outer != nil {
		t.record = outer.record
		t.epoch = outer.epoch + 1
	}
	return t
}

func (t *tracker) lookup(_ *resolver, name *Value) *Value {
	var value *Value
	if t.outer != nil {
		value = t.outer.scope.lookup(t.outer, name)
	}
	t.unresolved = t.unresolved || value == nil || t.w.hasVariables(value)
	return value
}

func (w *World) hasVariables(values ...*Value) bool {
	for _, v := range values {
		if v.constant {
			continue
		}
		t := w.newTracker(nil)
		t.resolve(v)
		w.trackers.give(t)
		if t.unresolved {
			return true
		}
	}
	return false
}

// Mentions reports whether v refers to the variable of the name.
func (w *World) Mentions(v, name *Value) bool {
	s := &search{name: name}
	(&resolver{w: w, scope: s, epoch: w.newEpoch()}).resolve(v)
	return s.found
}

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

var busy = new(Value)

func (w *World) newSubstitution(bindings []Binding, at site) *substitution {
	s := w.substitutions.take()
	s.bindings, s.resolved = bindings, s.resolved[:0]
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
			s.w.passingAnswers++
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
		c.w.passingAnswers++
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

// spares holds scopes that are free for reuse. Allocating one for every loop
// and instance would be most of the evaluator's garbage.
type spares[T any] []*T

func (s *spares[T]) take() *T {
	n := len(*s) - 1
	if n < 0 {
		return new(T)
	}
	item := (*s)[n]
	*s = (*s)[:n]
	return item
}

func (s *spares[T]) give(item *T) { *s = append(*s, item) }
