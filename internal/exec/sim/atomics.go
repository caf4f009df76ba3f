package sim

import (
	"strings"

	"github.com/tdgen/tdgen/internal/model/meaning"
	"github.com/tdgen/tdgen/runtime/prim"
)

// atomicRoutine makes one of C's __atomic functions, for the operation of the name on a t. It ignores the orderings.
func (m *Machine) atomicRoutine(name string, t prim.Type) Routine {
	pointer := m.tables.Pointer
	if name == "cmpxchg" {
		return Routine{Params: []prim.Type{pointer, pointer, t}, Result: prim.I32, Run: func(args []prim.Scalar) prim.Scalar {
			old := m.memory.load(args[0].Bits(), t)
			if !old.Lanes[0].Equal(m.memory.load(args[1].Bits(), t).Lanes[0]) {
				m.memory.store(args[1].Bits(), old)
				return prim.Number(prim.I32, 0)
			}
			m.memory.store(args[0].Bits(), meaning.Uniform(t, args[2]))
			return prim.Number(prim.I32, 1)
		}}
	}
	return Routine{Params: []prim.Type{pointer, t}, Result: t, Run: func(args []prim.Scalar) prim.Scalar {
		old, value := m.memory.load(args[0].Bits(), t), meaning.Uniform(t, args[1])
		switch how := strings.TrimPrefix(name, "atomic_"); how {
		case "load":
			return old.Lanes[0]
		case "store", "swap":
		case "nand":
			value = m.apply("xor", t, m.apply("and", t, old, value), meaning.Uniform(t, prim.Number(t, -1)))
		default:
			value = m.apply(how, t, old, value)
		}
		m.memory.store(args[0].Bits(), value)
		return old.Lanes[0]
	}}
}
