package sim

import (
	"math/big"
	"slices"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/model/meaning"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/runtime/target/opdef"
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
			return prim.Number(prim.I32, comparisonResults[o.Name][lane.Bits()])
		}
		return lane
	}
	if compares {
		routine.Result = prim.I32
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

// placer finds where a convention passes one scalar after another. It is written apart
// from the compiler's own lowering of calls, so that each checks the other.
type placer struct {
	m          *Machine
	convention *target.Convention
	pools      []target.Pool
	used       []int
	isLegal    func(prim.Type) bool
	stack      uint64
}

func (m *Machine) newPlacer(f *function, c *target.Convention, pools []target.Pool) *placer {
	return &placer{m, c, pools, make([]int, len(pools)), f.machine.IsLegal, m.pointerIn(m.tables.Frame.StackPointer)}
}

func (p *placer) poolOf(t prim.Type) int {
	return slices.IndexFunc(p.pools, func(pool target.Pool) bool { return slices.Contains(pool.Types, t) && p.isLegal(t) })
}

// each calls visit for the pieces of a t in the order of memory, with a register or else an address.
func (p *placer) each(t prim.Type, visit func(piece prim.Type, shift int, r target.Reg, address uint64)) {
	piece, count := t, 1
	own := p.poolOf(t)
	exhausted := own >= 0 && p.used[own] == len(p.pools[own].Regs)
	if own < 0 || exhausted && p.convention.FloatsFallBack {
		piece = p.m.tables.Pointer
		count = (t.Width() + piece.Width() - 1) / piece.Width()
	}
	pool, free := p.poolOf(piece), 0
	if pool >= 0 {
		free = len(p.pools[pool].Regs) - p.used[pool]
	}
	if most := p.convention.MaxWords; most > 0 && count > most {
		failf("passing an %s in or out is not supported by the simulator", t)
	}
	spillsWhole := free < count && p.convention.SplitWhole
	alignsOnStack := free == 0 && p.convention.AlignsWide
	if count > 1 && (spillsWhole || alignsOnStack) {
		align := uint64(min(piece.Bytes()*count, p.m.tables.Frame.Align))
		free, p.stack = 0, (p.stack+align-1)/align*align
	}
	for i := range count {
		shift := i * piece.Width()
		if p.m.tables.BigEndian {
			shift = (count - 1 - i) * piece.Width()
		}
		if i < free {
			visit(piece, shift, p.pools[pool].Regs[p.used[pool]], 0)
			p.used[pool]++
			continue
		}
		room := uint64(max(piece.Bytes(), p.convention.SlotBytes))
		address := (p.stack + room - 1) / room * room
		p.stack = address + room
		if p.m.tables.BigEndian {
			address = p.stack - uint64(piece.Bytes())
		}
		visit(piece, shift, 0, address)
	}
}

func (p *placer) put(s prim.Scalar, e opdef.Extension) {
	if to := p.convention.ExtendTo; e != opdef.AnyBits && s.Type.IsInt() && to.Wider(s.Type) {
		s = map[opdef.Extension]prim.Op{opdef.ZeroBits: prim.Zext, opdef.SignBits: prim.Sext}[e].To(to, s)
	}
	open := new(big.Int).Lsh(p.m.noise(prim.I64).Big(), uint(s.Type.Width()))
	bits := open.Or(open, s.Big())
	p.each(s.Type, func(piece prim.Type, shift int, r target.Reg, address uint64) {
		v := meaning.Uniform(piece, prim.FromBig(piece, new(big.Int).Rsh(bits, uint(shift))))
		if r != 0 {
			p.m.write(r, v, false)
		} else {
			p.m.memory.store(address, v)
		}
	})
}

func (p *placer) take(t prim.Type) prim.Scalar {
	if t.IsVector() {
		failf("passing a vector in or out is not supported by the simulator")
	}
	bits := new(big.Int)
	p.each(t, func(piece prim.Type, shift int, r target.Reg, address uint64) {
		v := p.m.read(r, piece)
		if r == 0 {
			v = p.m.memory.load(address, piece)
		}
		bits.Or(bits, new(big.Int).Lsh(v.Lanes[0].Big(), uint(shift)))
	})
	return prim.FromBig(t, bits)
}
