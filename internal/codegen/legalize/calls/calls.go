// Package calls applies the calling convention to a function and to its calls.
//
// A value is cut into pieces that the convention's registers can hold, and each
// piece is given a register or a place on the stack. The cutting and joining are
// ordinary operations on whatever types the source used; the legalizers, which run
// next, make them disappear. With 64-bit registers, of which one is left for arguments,
//
//	call f(i128 x)
//
// becomes, if the convention lets a value be split,
//
//	store (high_half x), (outgoing 0)
//	call f(trunc x in that register)
//
// The pass also lowers what else depends on the stack: variable arguments, dynamic and
// over-aligned allocations, and the return address.
package calls

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/machine"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/core/rewrite"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// Lowerer is the pass. The calls that it lowers refer to its memory until it starts on another function.
type Lowerer struct {
	c *rewrite.Context
	g *dag.Graph
	m *machine.Machine

	conventions []*convention // of m; each is nil until it is used
	work        worklist
	own         function
	site        signature // of the call being lowered

	regs    []target.Reg // backs every ArgRegs and ResultRegs
	pieces  []dag.Value
	values  []dag.Value
	results []dag.Value // of all calls, joined
	// firstResult is, for each of Graph.Calls, where its results start.
	firstResult []int32
	params      []module.Param
}

// worklist lists the nodes that need lowering. Few do, so one look at the array beats a walk.
type worklist struct {
	params, calls, results, returns, others []dag.Value
	vaStart, mustTail, returnsTwice         bool
}

// Start prepares for calls of Library in c's function.
func (l *Lowerer) Start(c *rewrite.Context) {
	if l.m != c.Machine {
		l.conventions = make([]*convention, len(c.Machine.Conventions))
	}
	l.c = c
	l.g = c.Graph
	l.m = c.Machine
	l.regs, l.results = l.regs[:0], l.results[:0]
}

// Run lowers the function's parameters, calls and returns.
func (l *Lowerer) Run(c *rewrite.Context) {
	l.Start(c)
	g := l.g
	if g.Function.Protector != module.NoProtector {
		l.protectStack()
	}
	if len(l.m.Protections.WithoutFloats) > 0 {
		l.refuseFloats()
	}
	l.find()
	l.lowerEntry()

	l.firstResult = append(l.firstResult[:0], make([]int32, len(g.Calls))...)
	edgesChanged := false
	for _, v := range l.work.calls {
		l.moveTo(v)
		if exit := l.tailExit(v); exit != 0 {
			edgesChanged = edgesChanged || g.Code(exit) == op.Br
			l.tailCall(v, exit)
		} else {
			l.firstResult[g.Nodes[v].Aux] = int32(len(l.results))
			l.call(v)
		}
	}
	for _, v := range l.work.results {
		if g.Code(v) == op.Result {
			call := g.Nodes[g.Arg(v, 0)].Aux
			g.Replace(v, l.results[int(l.firstResult[call])+int(g.Nodes[v].Aux)])
		}
	}
	if edgesChanged {
		g.Reorder()
	}
	for _, v := range l.work.returns {
		if g.Code(v) == op.Ret {
			l.moveTo(v)
			l.lowerReturn(v)
		}
	}
	for _, v := range l.work.others {
		l.lowerOther(v)
	}
}

var isLowered = [op.FirstTarget]bool{
	op.Param: true, op.Call: true, op.Result: true, op.Ret: true,
	op.VaStart: true, op.VaCopy: true, op.VaArg: true, op.DynamicAlloca: true, op.ReturnAddress: true,
}

func (l *Lowerer) find() {
	g, f := l.g, &l.work
	*f = worklist{
		params:  f.params[:0],
		calls:   f.calls[:0],
		results: f.results[:0],
		returns: f.returns[:0],
		others:  f.others[:0],

		returnsTwice: g.ReturnsTwice(),
	}
	nodes := g.Nodes
	for i := range nodes {
		code, v := nodes[i].Op, dag.Value(i)
		if code >= op.FirstTarget || !isLowered[code] {
			continue
		}
		switch code {
		case op.Param:
			f.params = append(f.params, v)
		case op.Call:
			call := &g.Calls[g.Nodes[i].Aux]
			f.calls = append(f.calls, v)
			f.mustTail = f.mustTail || call.MustTail
		case op.Result:
			f.results = append(f.results, v)
		case op.Ret:
			f.returns = append(f.returns, v)
		case op.VaStart:
			f.vaStart = true
			f.others = append(f.others, v)
		case op.VaCopy, op.VaArg, op.DynamicAlloca, op.ReturnAddress:
			f.others = append(f.others, v)
		}
	}
}

func (l *Lowerer) lowerOther(v dag.Value) {
	g := l.g
	if g.Code(v) == op.Invalid {
		return
	}
	l.moveTo(v)
	switch g.Code(v) {
	case op.VaStart:
		l.vaStart(g.Arg(v, 0))
		g.Remove(v)
	case op.VaCopy:
		bytes := g.Int(l.m.Pointer, int64(l.own.convention.VaList.Bytes))
		l.copyBytes(g.Arg(v, 0), g.Arg(v, 1), bytes, l.m.Pointer.Bytes())
		g.Remove(v)
	case op.VaArg:
		g.Replace(v, l.vaArg(g.Arg(v, 0), g.Type(v)))
	case op.DynamicAlloca:
		align, _ := g.Uint(g.Arg(v, 1))
		g.Replace(v, l.allocate(g.Arg(v, 0), int64(align)))
	case op.ReturnAddress:
		g.Replace(v, l.returnAddress())
	}
}

func (l *Lowerer) moveTo(v dag.Value) {
	l.g.Before(v)
	l.g.Pos = l.g.Nodes[v].Pos
}

func (l *Lowerer) conventionNamed(name string) *convention {
	for i := range l.m.Conventions {
		if !slices.Contains(l.m.Conventions[i].Names, name) {
			continue
		}
		c := l.convention(i)
		if c.needsReserved {
			l.g.Unsupported(fmt.Sprintf("the calling convention %q with one of its registers reserved", name))
		}
		return c
	}
	l.g.Unsupported(fmt.Sprintf("the calling convention %q", name))
	return nil
}

func (l *Lowerer) conventionOfRoutine(name string) *convention {
	for i := range l.m.Conventions {
		if slices.Contains(l.m.Conventions[i].Routines, name) {
			return l.convention(i)
		}
	}
	return l.conventionNamed("")
}

func (l *Lowerer) convention(index int) *convention {
	if l.conventions[index] == nil {
		l.conventions[index] = newConvention(l.m, &l.m.Conventions[index])
	}
	return l.conventions[index]
}

func (l *Lowerer) copyBytes(to, from, bytes dag.Value, align int) {
	l.g.Make(op.Memcpy, prim.Void, 0, uint64(dag.NewAccess(prim.Void, align)), to, from, bytes)
}

// regsFrom returns the registers that were added to l.regs since it had that length.
func (l *Lowerer) regsFrom(start int) []target.Reg { return l.regs[start:len(l.regs):len(l.regs)] }
