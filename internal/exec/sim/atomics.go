package sim

import (
	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/model/meaning"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// updateOf returns the operation that an atomic update applies. Any other effect that gets here is unknown.
func (m *Machine) updateOf(o *model.Op) *model.Op {
	update := m.program.model.UpdateOf(o)
	if update == nil {
		failf("the operation %s is not supported by the simulator", o.Name)
	}
	return update
}

// atomicRoutine makes the one of C's __atomic functions that does o on a t. It ignores the orderings.
func (m *Machine) atomicRoutine(o *model.Op, t prim.Type) Routine {
	if o.Name == "cmpxchg" {
		return m.compareExchangeRoutine(m.updateOf(o), t)
	}
	return Routine{Params: []prim.Type{m.tables.Pointer, t}, Result: t, Run: func(args []prim.Scalar) prim.Scalar {
		address := args[0].Bits()
		operand := meaning.Scalar(args[1])
		old := m.memory.load(address, t)
		switch o.Name {
		case "atomic_load":
		case "atomic_store":
			m.memory.store(address, operand)
		default:
			m.memory.store(address, m.eval.Updated(m.updateOf(o), old, []meaning.Value{operand}))
		}
		return old.Lanes[0]
	}}
}

// compareExchangeRoutine takes the expected value by address, leaves there what it found, and reports success.
func (m *Machine) compareExchangeRoutine(update *model.Op, t prim.Type) Routine {
	pointer := m.tables.Pointer
	integer := target.Int(pointer)
	return Routine{Params: []prim.Type{pointer, pointer, t}, Result: integer, Run: func(args []prim.Scalar) prim.Scalar {
		address := args[0].Bits()
		expectedAt := args[1].Bits()
		old := m.memory.load(address, t)
		expected := m.memory.load(expectedAt, t)
		m.memory.store(address, m.eval.Updated(update, old, []meaning.Value{expected, meaning.Scalar(args[2])}))
		if old.Lanes[0].Equal(expected.Lanes[0]) {
			return prim.Number(integer, 1)
		}
		m.memory.store(expectedAt, old)
		return prim.Number(integer, 0)
	}}
}
