// Package interp runs a graph, before or after legalization.
//
// Each lane and each byte of memory is defined, undef or poison. An operation gets
// its result from its primitive or from its meaning, so a target's own operations
// run too. Undefined behaviour ends the run with an error that names the node.
package interp

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// Lanes is a value. A scalar has one lane.
type Lanes = []prim.Scalar

// The reasons for which a run fails. Its error wraps one.
var (
	ErrUndefined   = errors.New("undefined behaviour")
	ErrTrap        = errors.New("trap")
	ErrTooLong     = errors.New("too many steps")
	ErrUnsupported = errors.New("not supported")
)

const defaultSteps = 10_000_000

// Interpreter holds the state that outlives a function. The zero value works.
type Interpreter struct {
	Memory Memory
	// Call runs a callee. The arguments and results of a lowered call are those of its registers.
	Call func(callee *module.Symbol, call *dag.Call, args []Lanes) ([]Lanes, error)
	// Incoming gives the value of type t that a register holds on entry, once calls are lowered.
	Incoming func(r target.Reg, t prim.Type) Lanes
	// Noise is used wherever any bits would do: for what anyext and anyextload leave open,
	// for frozen poison, and for an undef operand that does not make the result undef.
	Noise uint64
	// Steps bounds the nodes that one Run executes. Zero stands for ten million.
	Steps int

	symbols map[string]uint64
	named   map[uint64]*module.Symbol
}

// frame is one run of a function.
type frame struct {
	*Interpreter
	g       *dag.Graph
	args    []Lanes
	values  []Lanes
	results map[dag.Value][]Lanes // of calls
	slots   map[dag.SlotID]uint64
	locals  map[module.SymbolID]uint64
	stack   []uint64 // the regions that go on return
	at      dag.Value
}

// stop is the panic that ends a run.
type stop struct{ err error }

func fail(reason error, format string, args ...any) {
	panic(stop{fmt.Errorf("%w: %s", reason, fmt.Sprintf(format, args...))})
}

// Run calls the function and returns the operands of its ret.
func (in *Interpreter) Run(g *dag.Graph, args ...Lanes) (results []Lanes, err error) {
	f := &frame{Interpreter: in, g: g, args: args, values: make([]Lanes, len(g.Nodes)),
		results: map[dag.Value][]Lanes{}, slots: map[dag.SlotID]uint64{}, locals: map[module.SymbolID]uint64{}}
	in.Memory.bigEndian = g.Module.BigEndian
	defer func() {
		for _, address := range f.stack {
			in.Memory.free(address)
		}
		switch r := recover().(type) {
		case nil:
		case stop:
			err = fmt.Errorf("%s: %w", g.NodeString(f.at), r.err)
		default:
			panic(r)
		}
	}()
	return f.run(), nil
}

func (f *frame) run() []Lanes {
	g, steps := f.g, f.Steps
	if steps == 0 {
		steps = defaultSteps
	}
	for f.at = g.First(g.Entry); ; steps-- {
		v := f.at
		switch code := g.Code(v); {
		case steps <= 0:
			panic(stop{ErrTooLong})
		case code == op.Ret:
			return f.operands(v)
		case code == op.TailCall:
			return f.call(v)
		case g.Info(v).Is(op.Ends):
			f.enter(g.Nodes[v].Block, f.successor(v))
		default:
			f.values[v] = f.execute(v)
			f.at = g.Nodes[v].Next
		}
	}
}

// enter gives all phis of a block their values at once, and moves past them.
func (f *frame) enter(from, to dag.BlockID) {
	g, edge := f.g, f.g.PredIndex(to, from)
	var chosen []Lanes
	for v := g.First(to); g.Code(v) == op.Phi; v = g.Nodes[v].Next {
		chosen = append(chosen, f.value(g.Arg(v, edge)))
	}
	f.at = g.First(to)
	for _, value := range chosen {
		f.values[f.at], f.at = value, g.Nodes[f.at].Next
	}
}

func (f *frame) successor(v dag.Value) dag.BlockID {
	g := f.g
	succs := g.Blocks[g.Nodes[v].Block].Succs
	switch g.Code(v) {
	case op.Br, op.BrUnwound: // no callee throws
		return succs[0]
	case op.Brcond:
		return succs[1-defined(f.value(g.Arg(v, 0))[0], "the condition").Bits()]
	case op.Switch:
		value := defined(f.value(g.Arg(v, 0))[0], "the value")
		table := &g.Switches[g.Nodes[v].Aux]
		for _, c := range table.Cases {
			if g.Lane(c.Value, 0).Equal(value) {
				return c.Target
			}
		}
		return table.Default
	case op.IndirectBr:
		address := defined(f.value(g.Arg(v, 0))[0], "the address").Bits()
		for _, s := range succs {
			if f.blockAddress(s) == address {
				return s
			}
		}
		fail(ErrUndefined, "the address is that of no successor")
	case op.Unreachable:
		fail(ErrUndefined, "it was reached")
	}
	panic(stop{ErrUnsupported})
}

func defined(s prim.Scalar, what string) prim.Scalar {
	if s.State != prim.Defined {
		fail(ErrUndefined, "%s is %v", what, s)
	}
	return s
}

func (f *frame) value(v dag.Value) Lanes {
	g := f.g
	if f.values[v] != nil || !g.Info(v).Is(op.Floating) {
		return f.values[v]
	}
	switch g.Code(v) {
	case op.Const, op.Undef, op.Poison:
		f.values[v] = g.Lanes(v)
	default:
		f.values[v] = f.execute(v)
	}
	return f.values[v]
}

func (f *frame) operands(v dag.Value) []Lanes {
	x := make([]Lanes, f.g.NumArgs(v))
	for i, a := range f.g.Args(v) {
		x[i] = f.value(a)
	}
	return x
}

func (f *frame) execute(v dag.Value) Lanes {
	g, n := f.g, f.g.Nodes[v]
	pointer := func(address uint64, offset int64) Lanes { return Lanes{prim.FromBits(n.Type, address+uint64(offset))} }
	switch n.Op {
	case op.Param:
		if n.Aux >= uint64(len(f.args)) || len(f.args[n.Aux]) != n.Type.Lanes() || f.args[n.Aux][0].Type != n.Type.Elem() {
			fail(ErrUndefined, "the caller gave no such argument")
		}
		return f.args[n.Aux]
	case op.Incoming:
		if f.Incoming == nil {
			panic(stop{ErrUnsupported})
		}
		return f.Incoming(target.Reg(n.Aux), n.Type)
	case op.Slot:
		id, offset := g.SlotOf(v)
		return pointer(f.slotAddress(id), offset)
	case op.Symbol, op.GotSymbol, op.TlsLocalSymbol, op.TlsInitialSymbol, op.TlsDynamicSymbol:
		id, offset := g.SymbolOf(v)
		return pointer(f.symbolAddress(id), offset)
	case op.DynamicAlloca:
		x := f.operands(v)
		return pointer(f.push(defined(x[0][0], "the size").Bits(), int(x[1][0].Bits())), 0)
	case op.Window: // all address spaces are one here
		return pointer(0, 0)
	case op.GetStack:
		return pointer(uint64(len(f.stack)), 0)
	case op.Call:
		f.results[v] = f.call(v)
		if g.Calls[n.Aux].Handler != 0 {
			f.results[v] = slices.Concat(f.results[v], []Lanes{pointer(0, 0), pointer(0, 0)})
		}
		return nil
	case op.Result:
		return f.results[g.Arg(v, 0)][n.Aux]
	case op.Trap, op.DebugTrap:
		panic(stop{ErrTrap})
	case op.Fence, op.Barrier, op.SpinHint, op.SetStack, op.ClearCache:
		return nil
	}
	if g.Info(v).Is(op.Accesses) {
		return f.access(n.Op, n.Type, g.Access(v), f.operands(v))
	}
	x := make([]typed, g.NumArgs(v))
	for i, a := range g.Args(v) {
		x[i] = typed{g.Type(a), f.value(a)}
	}
	return f.apply(n.Op, n.Type, n.Flags, x)
}

func (f *frame) call(v dag.Value) []Lanes {
	x := f.operands(v)
	callee := f.named[defined(x[0][0], "the callee").Bits()]
	if callee == nil || !callee.IsFunction {
		fail(ErrUndefined, "the callee is no function")
	}
	if f.Call == nil {
		fail(ErrUnsupported, "a call to %s", callee.Name)
	}
	results, err := f.Call(callee, &f.g.Calls[f.g.Nodes[v].Aux], x[1:])
	if err != nil {
		panic(stop{err})
	}
	return results
}
