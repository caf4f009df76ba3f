package sim

import (
	"slices"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/model/meaning"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// libraryRoutine makes the routine that a LibCall names from its operation's meaning.
func (m *Machine) libraryRoutine(name string) Routine {
	at := slices.IndexFunc(m.tables.LibCalls, func(c target.LibCall) bool { return c.Name == name })
	if at < 0 {
		failf("%s is called but not defined", name)
	}
	call := m.tables.LibCalls[at]
	o := m.program.model.Ops[call.Op]
	switch {
	case o.Name == "memcpy" || o.Name == "memmove" || o.Name == "memset":
		return m.bulkRoutine(o.Name == "memset")
	case o.IsAtomic():
		return m.atomicRoutine(o, call.Types[0])
	case !o.Pure():
		failf("the routine %s is not supported by the simulator", name)
	}
	typeOf := func(anchor *model.Term) prim.Type {
		if typ, ok := o.KeyType(anchor, call.Types); ok {
			return typ
		}
		return prim.I1
	}
	routine := Routine{Result: o.Result.Type.Eval(typeOf)}
	for _, p := range o.Params {
		routine.Params = append(routine.Params, p.Type.Eval(typeOf))
	}
	compares := routine.Result == prim.I1
	result := routine.Result
	routine.Run = func(args []prim.Scalar) prim.Scalar {
		var values []meaning.Value
		for _, a := range args {
			values = append(values, meaning.Uniform(a.Type, a))
		}
		lane := m.apply(o.Name, result, values...).Lanes[0]
		if compares {
			return prim.Number(target.Int(m.tables.Pointer), comparisonResults[o.Name][lane.Bits()])
		}
		return lane
	}
	if compares {
		routine.Result = target.Int(m.tables.Pointer)
	}
	return routine
}

// comparisonResults holds what each routine returns where its comparison is false, and where it is true.
var comparisonResults = map[string][2]int64{"foeq": {1, 0}, "fune": {0, 1}, "funo": {0, 1},
	"folt": {0, -1}, "fole": {1, 0}, "fogt": {0, 1}, "foge": {-1, 0}}

func (m *Machine) bulkRoutine(fills bool) Routine {
	pointer := m.tables.Pointer
	return Routine{Params: []prim.Type{pointer, pointer, pointer}, Result: pointer, Run: func(args []prim.Scalar) prim.Scalar {
		to := m.memory.span(args[0].Bits(), args[2].Bits(), true)
		if !fills {
			copy(to, m.memory.span(args[1].Bits(), args[2].Bits(), false))
			return args[0]
		}
		for i := range to {
			to[i] = byte(args[1].Bits())
		}
		return args[0]
	}}
}
