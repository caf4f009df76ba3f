package ir

// A function is kept as the list of its steps, and becomes a graph each time that it is compiled.
// Reading a variable that the block has not set gives a placeholder. Once all edges are known,
// each placeholder becomes what the predecessors leave in the variable, through a phi at a join.
// This is SSA construction on demand:
//
//	entry: Set(n, 0); Jump(loop)          entry: br loop
//	loop:  Set(n, Get(n) + 1)             loop:  n = phi(0, next); next = n + 1
//	       Branch(c, loop, done)                 brcond c, loop, done
//
// The Get gives a placeholder. Entry leaves 0 in n and loop leaves the sum, so those are the inputs of its phi.

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/support/dominance"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

type replayer struct {
	*Function
	g      *dag.Graph
	block  dag.BlockID
	values []dag.Value   // by step
	homes  []dag.BlockID // likewise
	// crossings holds the blocks of a definition and a use, where they differ.
	crossings [][2]dag.BlockID

	held    map[holding]dag.Value // at the end of the block, or so far in the one being built
	awaited []awaited
}

type holding struct {
	variable int64
	block    dag.BlockID
}

// awaited is what a variable holds at the start of a block.
type awaited struct {
	holding
	placeholder dag.Value
}

func blockID(index int64) dag.BlockID { return dag.BlockID(index + 1) }

func (f *Function) replay(g *dag.Graph) error {
	fault := func(message string) error {
		return &module.Error{Pos: g.Function.Pos, Message: "in " + g.Symbol(f.symbol).Name + ", " + message}
	}
	if f.filling {
		return fault("the last block does not end with Jump, Branch or Return")
	}
	r := replayer{Function: f, g: g, values: make([]dag.Value, len(f.steps)), homes: make([]dag.BlockID, len(f.steps)), held: map[holding]dag.Value{}}
	for range f.blocks {
		g.NewBlock(0)
	}
	r.start(g.Entry)
	var operands []dag.Value
	for i, s := range f.steps {
		operands = operands[:0]
		for _, from := range f.operands[s.first : s.first+s.count] {
			operands = append(operands, r.values[from])
			if r.homes[from] != r.block {
				r.crossings = append(r.crossings, [2]dag.BlockID{r.homes[from], r.block})
			}
		}
		r.values[i] = r.build(s, operands)
		r.homes[i] = r.block
	}

	var tree dominance.Tree[dag.BlockID]
	tree.Compute(len(g.Blocks), g.Entry,
		func(b dag.BlockID) []dag.BlockID { return g.Blocks[b].Preds },
		func(b dag.BlockID) []dag.BlockID { return g.Blocks[b].Succs })
	for i, started := range f.blocks {
		if !started && tree.Reaches(blockID(int64(i))) {
			return fault("control goes to a block that is never started")
		}
	}
	for _, c := range r.crossings {
		if tree.Reaches(c[1]) && (!tree.Reaches(c[0]) || !tree.Dominates(c[0], c[1])) {
			return fault("a value is used where its block may not have run; keep it in a Variable")
		}
	}
	g.Reorder()
	r.settleVariables()
	g.Sweep()
	return nil
}

func (r *replayer) start(b dag.BlockID) {
	r.block = b
	r.g.AtEnd(b)
}

func (r *replayer) access(t prim.Type) dag.Access {
	return dag.NewAccess(t, min(t.Bytes()&-t.Bytes(), r.g.Module.Pointer.Bytes()))
}

func (r *replayer) build(s step, operands []dag.Value) dag.Value {
	g := r.g
	switch s.code {
	case startStep:
		r.start(blockID(s.aux[0]))
	case getStep:
		return r.valueOf(holding{s.aux[0], r.block})
	case setStep:
		r.held[holding{s.aux[0], r.block}] = operands[0]
	case floatStep:
		return g.Bits(s.typ, uint64(s.aux[0]))
	case op.Const:
		return g.Int(s.typ, s.aux[0])
	case op.Param:
		return g.Make(op.Param, s.typ, 0, uint64(s.aux[0]))
	case op.Symbol:
		return g.Address(module.SymbolID(s.aux[0]))
	case op.Slot:
		return g.NewSlot(module.Slot{Size: s.aux[0], Align: g.Module.Pointer.Bytes()})
	case op.Load:
		return g.Load(r.access(s.typ), operands[0])
	case op.Store:
		g.Store(r.access(g.Type(operands[0])), operands[0], operands[1])
	case op.Call:
		call := g.Make(op.Call, prim.Void, 0, g.NewCall(dag.Call{Signature: r.calls[s.aux[0]]}), operands...)
		if s.typ != prim.Void {
			return g.Make(op.Result, s.typ, 0, 0, call)
		}
	case op.Br, op.Brcond:
		g.Make(s.code, prim.Void, 0, 0, operands...)
		for _, to := range s.aux[:1+len(operands)] {
			g.AddEdge(r.block, blockID(to))
		}
	default:
		return g.Op(s.code, s.typ, operands...)
	}
	return 0
}

func (r *replayer) valueOf(h holding) dag.Value {
	if r.held[h] == 0 {
		r.held[h] = r.g.Placeholder(r.variables[h.variable])
		r.awaited = append(r.awaited, awaited{h, r.held[h]})
	}
	return r.held[h]
}

func (r *replayer) settleVariables() {
	g := r.g
	var inputs []dag.Value
	for i := 0; i < len(r.awaited); i++ {
		a := r.awaited[i]
		inputs = inputs[:0]
		for _, pred := range g.Blocks[a.block].Preds {
			inputs = append(inputs, r.valueOf(holding{a.variable, pred}))
		}
		t := r.variables[a.variable]
		switch len(inputs) {
		case 0:
			g.Replace(a.placeholder, g.Int(t, 0))
		case 1:
			g.Replace(a.placeholder, inputs[0])
		default:
			g.AtStart(a.block)
			g.Replace(a.placeholder, g.Make(op.Phi, t, 0, 0, inputs...))
		}
	}
}
