package llvmir

import (
	"github.com/tdgen/tdgen/internal/dag"
	"github.com/tdgen/tdgen/runtime/op"
)

// findPointers decides which of the graph's integers are printed as pointers: those
// that come from one, and then those that lead to an address. A wrong guess costs a cast.
func (w *printer) findPointers() {
	g := w.g
	w.types = make([]irType, len(g.Nodes))
	for v := range g.Nodes {
		w.types[v] = w.ownType(dag.Value(v))
	}
	w.eachNode(w.inheritPointer)
	w.eachNode(func(v dag.Value) {
		for i, a := range g.Args(v) {
			if t := w.requiredType(v, i); t.isPointer() {
				w.makePointer(a, t)
			}
		}
	})
	w.eachNode(w.inheritPointer)
}

func (w *printer) eachNode(visit func(dag.Value)) {
	for b := w.g.Entry; b != 0; b = w.g.Blocks[b].Next {
		for v := w.g.First(b); !w.g.IsHead(v); v = w.g.Nodes[v].Next {
			visit(v)
		}
	}
}

func paramType(p dag.Param) irType {
	if p.IsPointer {
		return pointerType(p.Type, p.Space)
	}
	return irType(p.Type)
}

// ownType is the type of a node where its operation settles that, and otherwise an integer or float.
func (w *printer) ownType(v dag.Value) irType {
	g := w.g
	switch n := &g.Nodes[v]; n.Op {
	case op.Param:
		return paramType(g.Function.Params[n.Aux])
	case op.Result:
		return paramType(g.Calls[g.Nodes[g.Arg(v, 0)].Aux].Results[n.Aux])
	case op.Symbol, op.GotSymbol, op.TlsLocalSymbol, op.TlsInitialSymbol, op.TlsDynamicSymbol:
		if id, _ := g.SymbolOf(v); id > 0 {
			return pointerType(n.Type, w.unit.globals[id].typ.space())
		}
		return pointerType(n.Type, 0)
	case op.Slot, op.DynamicAlloca, op.GetStack, op.FrameAddress, op.ReturnAddress:
		return pointerType(n.Type, 0)
	}
	return irType(g.Type(v))
}

// carried returns the operands whose lanes an operation passes on, and which so have its kind of type.
func (w *printer) carried(v dag.Value) []dag.Value {
	switch args := w.g.Args(v); w.g.Code(v) {
	case op.Phi, op.Freeze, op.Opaque, op.Splat, op.Build, op.Concat, op.Widen:
		return args
	case op.Select:
		return args[1:]
	case op.Extract, op.Subvector:
		return args[:1]
	case op.Insert, op.Shuffle:
		return args[:2]
	}
	return nil
}

// base returns the index of the operand of an addition that is most like a pointer.
func (w *printer) base(add dag.Value) int {
	if !w.types[w.g.Arg(add, 0)].isPointer() && w.types[w.g.Arg(add, 1)].isPointer() {
		return 1
	}
	return 0
}

func (w *printer) inheritPointer(v dag.Value) {
	sources := w.carried(v)
	if w.g.Code(v) == op.Add {
		sources = w.g.Args(v)[w.base(v):][:1]
	}
	for _, a := range sources {
		if w.types[a].isPointer() && !w.types[v].isPointer() {
			w.types[v] = w.types[a].withPrim(w.g.Type(v))
		}
	}
}

func (w *printer) makePointer(v dag.Value, t irType) {
	g := w.g
	if g.Type(v).Elem() != w.unit.layout.pointer(t.space()).prim() {
		return
	}
	for work := []dag.Value{v}; len(work) > 0; {
		v, work = work[len(work)-1], work[:len(work)-1]
		if w.types[v].isPointer() {
			continue
		}
		switch sources := w.carried(v); {
		case g.Code(v) == op.Add:
			work = append(work, g.Arg(v, w.base(v)))
		case sources != nil:
			work = append(work, sources...)
		case g.Code(v) != op.Load:
			continue
		}
		w.types[v] = t.withPrim(g.Type(v))
	}
}

// requiredType returns the type that a node with effects needs for operand i, or void if any will do.
func (w *printer) requiredType(v dag.Value, i int) irType {
	g := w.g
	t := g.Type(g.Arg(v, i))
	address := 0
	switch g.Code(v) {
	case op.Ret:
		return paramType(g.Function.Results[i])
	case op.Call:
		if i > 0 {
			return paramType(g.Calls[g.Nodes[v].Aux].Params[i-1])
		}
		return pointerType(t, 0)
	case op.IndirectBr, op.VaStart, op.VaCopy, op.VaArg, op.SetStack:
		return pointerType(t, 0)
	case op.Store:
		if address = 1; i == 0 {
			return voidType
		}
	case op.Truncstore, op.MaskedStore, op.Scatter, op.CompressStore, op.AtomicStore:
		address = 1
	case op.Memcpy, op.Memmove:
		address = min(i, 1)
	}
	if i == address && g.Info(v).Is(op.Accesses) {
		return pointerType(t, g.Access(v).Space())
	}
	return irType(t)
}
