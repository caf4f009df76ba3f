package record

import (
	"slices"

	"github.com/tdgen/tdgen/tdlang/internal/source"
)

// A value such as C<n> stands for an anonymous def, which is made as soon as no argument has a
// variable left. Equal arguments give the same def.
//
//	class Twice<int n> { int Value = !add(n, n); }
//	class User<int m> { int X = Twice<m>.Value; }   // Twice<User:m> waits
//	def a : User<3>;                                // Twice<3> becomes anonymous_0
//	def b : User<3>;                                // anonymous_0 again

// rewriteInstance makes the anonymous def once no argument has a variable left.
func (r *resolver) rewriteInstance(v *Value) *Value {
	w := r.w
	base := len(w.scratch)
	unresolved := r.pushTracked(v.Args)
	resolved := v
	args := w.pop(base)
	if !slices.Equal(args, v.Args) {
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

// instantiate returns the anonymous def for an Instance with known arguments.
func (w *World) instantiate(instance *Value) *Value {
	if ref := w.instances[instance]; ref != nil {
		return ref
	}
	class := instance.Record
	if len(w.active) > w.Limits.Recursion {
		w.CheckRecursion(len(w.active), "instantiating '"+class.Name.Text+"'")
	}
	r := &Record{
		Name:      w.NewAnonymousName(),
		Pos:       source.Pos(instance.Int),
		Fields:    slices.Clone(class.Fields),
		Checks:    slices.Clone(class.Checks),
		Anonymous: true,
	}
	w.addParent(r, class)
	w.substituteIn(r, class.Bind(instance.Args))
	w.enter(r)
	w.complete(r)
	w.runChecks(r)
	w.add(r)
	w.leave()
	w.instances[instance] = w.RefTo(r)
	return r.ref
}
