package calls

// A stack protector copies a secret, the guard, to a slot between the variables and the saved registers.
// An overflow on its way to the return address changes the copy, so each way out compares the two first.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// An overflow is taken to be this rare.
const returnsPerOverflow = 1 << 20

// protectStack comes before the calls are lowered.
func (l *Lowerer) protectStack() {
	g, pointer := l.g, l.m.Pointer
	if l.m.Frame.Guard.Failure == "" || !l.needsGuard() {
		return
	}
	g.Pos = g.Function.Pos
	if other := g.Module.OtherGuard; other != "" {
		g.Unsupported("a stack protector " + other)
	}
	access := dag.NewAccess(pointer, pointer.Bytes()) | dag.Volatile
	guard := func() dag.Value {
		if name := l.m.Frame.Guard.Symbol; name != "" {
			return g.Load(access, g.Routine(name))
		}
		return g.Op(op.StackGuard, pointer)
	}
	slot := dag.SlotID(len(g.Slots))
	g.Before(g.First(g.Entry))
	g.Store(access, guard(), g.NewSlot(module.Slot{Size: int64(pointer.Bytes()), Align: pointer.Bytes(), Role: module.GuardSlot}))

	failed := g.NewBlock(0)
	g.AtEnd(failed)
	g.Make(op.Call, prim.Void, 0, g.NewCall(dag.Call{NoReturn: true}), g.Routine(l.m.Frame.Guard.Failure))
	g.Op(op.Unreachable, prim.Void)

	var checked dag.Value // the last return that a check comes before
	g.Walk(func(v dag.Value) {
		ret := l.returnFrom(v)
		if ret == 0 || ret == checked {
			return
		}
		checked = ret
		before, rest := g.Split()
		intact := g.Op(op.Eq, prim.I1, g.Load(access, g.SlotAddress(slot, 0)), guard())
		g.Op(op.Brcond, prim.Void, intact)
		g.AddEdge(before, rest)
		g.AddEdge(before, failed)
		g.Blocks[before].Weights = append(g.Blocks[before].Weights, returnsPerOverflow, 1)
		g.Before(v)
	})
	g.Reorder()
}

// returnFrom returns the return that v is, or that follows it with no more use of the frame. Otherwise it returns zero.
func (l *Lowerer) returnFrom(v dag.Value) dag.Value {
	g := l.g
	if g.Code(v) == op.Call && g.Calls[g.Nodes[v].Aux].Tail {
		v = l.nextAfterResults(v)
	}
	if g.Code(v) != op.Ret {
		return 0
	}
	return v
}

func (l *Lowerer) needsGuard() bool {
	g := l.g
	level := g.Function.Protector
	if level == module.ProtectAlways {
		return true
	}
	for v := range dag.Value(len(g.Nodes)) {
		switch g.Code(v) {
		case op.Invalid:
		case op.DynamicAlloca:
			return true
		default:
			if slices.ContainsFunc(g.Args(v), func(a dag.Value) bool { return g.Code(a) == op.Slot && l.mayOverflow(v, a) }) {
				return true
			}
		}
	}
	return false
}

// mayOverflow reports whether a use of a slot's address asks for a guard.
func (l *Lowerer) mayOverflow(user, address dag.Value) bool {
	g := l.g
	id, offset := g.SlotOf(address)
	slot := &g.Slots[id]
	if slot.Role == module.ArraySlot || g.Function.Protector != module.ProtectVariables {
		return slot.Role == module.ArraySlot
	}
	isAccessed := dag.IsLoad(g.Code(user)) || dag.IsStore(g.Code(user)) && g.Arg(user, 0) != address
	return !isAccessed || offset < 0 || offset+int64(g.Access(user).Type().Bytes()) > slot.Size
}
