package record

import "slices"

// Resolving walks a value bottom up. It replaces the variables that its scope knows, and folds
// each operation whose operands have changed. A def's values go through it once for each class,
// loop and multiclass that binds arguments, and a last time for the def's own fields:
//
//	class C<int n> { int Size = 4; int Total = !mul(Size, !add(n, 1)); }
//	def d : C<2> { let Size = 8; }
//
//	!mul(Size, !add(C:n, 1))    in the class
//	!mul(Size, 3)               after the substitution C:n = 2
//	24                          after completion, which sees the let
//
// Values are interned, so "changed" is a comparison of pointers.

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
	w.frames++
	if w.frames > maxFrames {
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
	changed := !slices.Equal(args, v.Args)
	// These three look at which records exist, so may fold with the same operands.
	waitsForRecords := v.Kind == Cast || v.Kind == Exists || v.Kind == Instances
	if changed || r.final && waitsForRecords {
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
	base := len(r.w.scratch)
	body := len(v.Args) - 1
	r.push(v.Args[:body])
	inner := r.w.shadows.take()
	inner.outer = r
	inner.hidden = own
	inner.resolver = resolver{w: r.w, scope: inner, site: r.site, epoch: r.w.newEpoch()}
	inner.push(v.Args[body:])
	r.w.shadows.give(inner)
	return r.rebuild(v, base)
}
