package calls

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// Library builds, at the cursor, a lowered call of a C routine, and returns its result
// unless t is void. Narrow integers are extended as e says.
func (l *Lowerer) Library(name string, t prim.Type, e op.Extension, args ...dag.Value) dag.Value {
	g := l.g
	l.params = l.params[:0]
	for _, a := range args {
		l.params = append(l.params, module.Param{Type: g.Type(a), Extension: e})
	}
	if t != prim.Void {
		l.params = append(l.params, module.Param{Type: t})
	}
	s := module.Signature{Params: l.params[:len(args)], Results: l.params[len(args):], Fixed: len(args)}
	l.assign(&l.site, l.conventionOfRoutine(name), &s, target.InLibraryCall)
	if what := l.site.incompatibility(&s, true); what != "" {
		g.Unsupported(what + " in a call of " + name)
	}
	aux := g.NewCall(dag.Call{})
	room := l.resultSlot(&s)
	stack := l.passArguments(&g.Calls[aux], &s, g.Routine(name), args, room, false)
	l.results = l.results[:0]
	l.collectResults(g.Make(op.Call, prim.Void, 0, aux, l.values...), &s, room, stack)
	if t == prim.Void {
		return 0
	}
	return l.results[0]
}

// call lowers a call in place, and appends its results to l.results. l.site describes it.
func (l *Lowerer) call(v dag.Value) {
	g := l.g
	call, args := &g.Calls[g.Nodes[v].Aux], g.Args(v)
	room := l.resultSlot(&call.Signature)
	stack := l.passArguments(call, &call.Signature, args[0], args[1:], room, false)
	if !slices.Equal(g.Args(v), l.values) {
		g.SetArgs(v, l.values...)
	}
	g.Before(g.Nodes[v].Next)
	l.collectResults(v, &call.Signature, room, stack)
}

// resultSlot returns the address of memory for results that need it, or zero.
func (l *Lowerer) resultSlot(s *module.Signature) dag.Value {
	if !l.site.indirect {
		return 0
	}
	return l.alignedSlot(l.inMemory(s.Results, nil))
}

// passArguments stores the arguments that go on the stack, and leaves the callee and the others in
// l.values. If it had to align the stack pointer, it returns the one to go back to.
func (l *Lowerer) passArguments(call *dag.Call, s *module.Signature, callee dag.Value, args []dag.Value, room dag.Value, tail bool) (stack dag.Value) {
	g := l.g
	c := l.site.convention
	layout := &l.site.arguments

	// Everything is computed before the first store, since computing may call the library.
	l.pieces = l.pieces[:0]
	if room != 0 {
		l.splitParam(&layout.values[0], room)
	}
	for i, a := range args {
		how := &layout.values[l.site.hidden()+i]
		if p := &s.Params[i]; how.byAddress && tail {
			l.pieces = append(l.pieces, l.placeOfStruct(i, p))
		} else if how.byAddress {
			address := l.copyOf(p, a)
			l.pieces = append(l.pieces, address)
		} else if p.ByValue {
			l.pieces = append(l.pieces, a)
		} else {
			l.splitParam(how, a)
		}
	}
	if layout.diverted {
		l.floatsToWords(layout.locations)
	}
	if layout.align > l.m.Frame.Align && !tail {
		stack = g.Op(op.GetStack, l.m.Pointer)
		l.growStack(g.Op(op.And, l.m.Pointer, stack, g.Int(l.m.Pointer, -int64(layout.align))))
	}
	for i := range args {
		if p := &s.Params[i]; p.ByValue && !tail && !layout.values[l.site.hidden()+i].byAddress {
			at, _ := layout.span(l.site.hidden() + i)
			// The legalizer never makes a call of a copy to an outgoing address.
			to := l.outgoing(layout.locations[at].offset)
			l.copyBytes(to, l.pieces[at], g.Int(l.m.Pointer, int64(p.Size)), min(p.Align, l.m.Frame.Align))
		}
	}

	start := len(l.regs)
	l.values = append(l.values[:0], callee)
	for i, p := range layout.locations {
		switch {
		case p.reg != 0:
			l.values = append(l.values, l.pieces[i])
			l.regs = append(l.regs, p.reg)
		case p.typ == prim.Void:
		case tail:
			// Volatile, because no load in this function shows that the store is needed.
			g.Store(l.stackAccess(p.typ, p.offset)|dag.Volatile, l.pieces[i], l.callerSlot(p.offset, int64(p.typ.Bytes())))
		default:
			g.Store(l.stackAccess(p.typ, p.offset), l.pieces[i], l.outgoing(p.offset))
		}
	}
	if call.MustTail && g.Function.Variadic {
		l.forwardUnnamed()
	} else if s.Variadic && c.CountRegister != 0 {
		l.values = append(l.values, g.Int(c.countType(), int64(layout.used[c.CountedPool])))
		l.regs = append(l.regs, c.CountRegister)
	}
	call.Lowered = true
	call.ArgRegs = l.regsFrom(start)
	call.Preserved = c.Preserved
	if !tail {
		call.StackBytes = layout.bytes
	}
	return stack
}

// floatsToWords converts the lanes in l.pieces that have fallen back to integer registers.
func (l *Lowerer) floatsToWords(locations []location) {
	g := l.g
	for i, p := range locations {
		if t := g.Type(l.pieces[i]); t.IsFloat() && t != p.typ {
			l.pieces[i] = g.Resize(g.Op(op.Bitcast, t.AsInt(), l.pieces[i]), p.typ, op.AnyBits)
		}
	}
}

// copyOf returns the address of a copy of an argument.
func (l *Lowerer) copyOf(p *module.Param, v dag.Value) dag.Value {
	if p.ByValue {
		address := l.alignedSlot(int64(p.Size), max(p.Align, 1))
		l.copyBytes(address, v, l.g.Int(l.m.Pointer, int64(p.Size)), max(p.Align, 1))
		return address
	}
	// The copy is an array of the pieces that registers would hold.
	g := l.g
	c := l.site.convention
	start := len(l.pieces)
	l.split(&c.arguments, v, p.Extension)
	pieces := l.pieces[start:]
	t := g.Type(pieces[0])
	address := l.alignedSlot(int64(len(pieces)*t.Bytes()), l.m.Frame.Align)
	for i, piece := range pieces {
		offset := int64(i * t.Bytes())
		g.Store(l.stackAccess(t, offset), piece, g.Offset(address, offset))
	}
	l.pieces = l.pieces[:start]
	return address
}

func (l *Lowerer) outgoing(offset int64) dag.Value {
	return l.g.Make(op.Outgoing, l.m.Pointer, 0, uint64(offset))
}

// resultPiece returns what a call leaves in location i. A lone result that arrives as it is keeps its node.
func (l *Lowerer) resultPiece(call dag.Value, s *module.Signature, i int) dag.Value {
	g, layout := l.g, &l.site.results
	t, next := layout.locations[i].typ, g.Cursor()
	isLone := len(s.Results) == 1 && len(layout.locations) == 1 && layout.values[0].isAsItIs(t)
	if isLone && g.Code(next) == op.Result && g.Arg(next, 0) == call && g.Nodes[next].Aux == 0 && g.Type(next) == t {
		g.Before(g.Nodes[next].Next)
		return next
	}
	return g.Make(op.Result, t, 0, uint64(i), call)
}

// collectResults reads the results of a call, which is right before the cursor, into l.results.
func (l *Lowerer) collectResults(call dag.Value, s *module.Signature, room, stack dag.Value) {
	g := l.g
	c := l.site.convention
	layout := &l.site.results
	l.pieces = l.pieces[:0]
	start := len(l.regs)
	for i, p := range layout.locations {
		l.pieces = append(l.pieces, l.resultPiece(call, s, i))
		l.regs = append(l.regs, p.reg)
	}
	if c.preservesValues {
		// A result overwrites its register even if nothing uses it.
		g.Calls[g.Nodes[call].Aux].Preserved = slices.DeleteFunc(slices.Clone(c.Preserved), layout.takes)
	}
	var exception [2]dag.Value
	if g.Calls[g.Nodes[call].Aux].Handler != 0 {
		exception = l.collectException(call, start)
	}
	g.Calls[g.Nodes[call].Aux].ResultRegs = l.regsFrom(start)
	if stack != 0 {
		g.Op(op.SetStack, prim.Void, stack)
	}
	if room != 0 {
		l.inMemory(s.Results, func(_ int, a dag.Access, offset int64) {
			l.results = append(l.results, g.Load(a, g.Offset(room, offset)))
		})
	} else {
		for i := range s.Results {
			start, end := layout.span(i)
			var result dag.Value
			if how := &layout.values[i]; !how.isStacked {
				result = l.joinParam(c, how, &s.Results[i], l.pieces[start:end])
			}
			l.results = append(l.results, result)
		}
		if layout.stacked > 0 {
			l.popResults(call, l.results[len(l.results)-len(s.Results):])
		}
	}
	if exception[0] != 0 {
		l.results = append(l.results, exception[:]...)
	}
}
