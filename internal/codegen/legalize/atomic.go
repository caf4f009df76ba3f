package legalize

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// The orderings, as the prelude numbers them.
const (
	relaxed = iota
	acquire
	release
	acquireRelease
	sequential
)

// The orderings as C numbers them, and those that go with them for a comparison that fails.
var (
	orderingInC = [...]int64{relaxed: 0, acquire: 2, release: 3, acquireRelease: 4, sequential: 5}
	failureInC  = [...]int64{relaxed: 0, acquire: 2, release: 0, acquireRelease: 2, sequential: 5}
)

// updates gives the operation that an atomic update applies. Others are in update.
var updates = [op.FirstTarget]op.Code{
	op.AtomicAdd: op.Add, op.AtomicSub: op.Sub, op.AtomicAnd: op.And, op.AtomicOr: op.Or, op.AtomicXor: op.Xor,
	op.AtomicSmin: op.Smin, op.AtomicSmax: op.Smax, op.AtomicUmin: op.Umin, op.AtomicUmax: op.Umax,
	op.AtomicUsubSat: op.UsubSat, op.AtomicFadd: op.Fadd, op.AtomicFsub: op.Fsub,
	op.AtomicMinnum: op.Minnum, op.AtomicMaxnum: op.Maxnum, op.AtomicMinimum: op.Minimum, op.AtomicMaximum: op.Maximum,
}

func isAtomic(code op.Code) bool {
	switch code {
	case op.AtomicLoad, op.AtomicStore, op.Cmpxchg, op.AtomicSwap, op.AtomicNand,
		op.AtomicUincWrap, op.AtomicUdecWrap, op.AtomicUsubCond:
		return true
	}
	return code < op.FirstTarget && updates[code] != op.Invalid
}

// IsUpdate reports whether an operation is an atomic one that both reads and writes.
func IsUpdate(code op.Code) bool {
	return isAtomic(code) && code != op.AtomicLoad && code != op.AtomicStore
}

// update returns what an atomic update stores where memory held old.
func (l *Legalizer) update(code op.Code, old, x dag.Value) dag.Value {
	switch t := l.g.Type(x); code {
	case op.AtomicSwap:
		return x
	case op.AtomicNand:
		return l.binaryInt(op.Xor, l.binary(op.And, old, x), -1)
	case op.AtomicUincWrap:
		return l.choose(l.compare(op.Uge, old, x), l.g.Int(t, 0), l.binaryInt(op.Add, old, 1))
	case op.AtomicUdecWrap:
		// Zero less one is above every limit.
		return l.binary(op.Umin, l.binaryInt(op.Add, old, -1), x)
	case op.AtomicUsubCond:
		return l.binary(op.Umin, l.binary(op.Sub, old, x), old)
	default:
		return l.g.Op(updates[code], t, old, x)
	}
}

// Updated returns what an atomic update or a cmpxchg leaves where memory held old.
func Updated(g *dag.Graph, v, old dag.Value) dag.Value {
	l := Legalizer{g: g}
	if g.Code(v) == op.Cmpxchg {
		return l.choose(l.compare(op.Eq, old, g.Arg(v, 1)), g.Arg(v, 2), old)
	}
	return l.update(g.Code(v), old, g.Arg(v, 1))
}

// UpdateInLoop builds a loop of cmpxchg for the atomic update that a walk is visiting, and returns its result.
func UpdateInLoop(g *dag.Graph, v dag.Value) dag.Value {
	l := Legalizer{g: g}
	return l.updateInLoop(v)
}

// atomic replaces an atomic operation that the machine does not have.
func (l *Legalizer) atomic(v dag.Value, action *target.Action) {
	g := l.g
	code, a, args := g.Code(v), g.Access(v), g.Args(v)
	t, ordering := a.Type(), args[len(args)-1]
	again := func(code op.Code, args ...dag.Value) dag.Value { return g.Make(code, t, 0, uint64(a), args...) }
	native := action.How != target.Call && l.selects(op.Cmpxchg, t.AsInt())

	var with dag.Value
	switch {
	case l.isLegal(t) && action.How == target.Expand && l.applyRule(v):
		return
	case !native && l.routine(code, g.KeyTypes(v)) != "":
		with = l.atomicInLibrary(v)
	case code == op.Cmpxchg, !native && (code == op.AtomicLoad || code == op.AtomicStore):
		l.refuse(v)
	case code == op.AtomicLoad:
		with = again(op.Cmpxchg, args[0], g.Int(t, 0), g.Int(t, 0), ordering)
	case code == op.AtomicStore:
		again(op.AtomicSwap, args[1], args[0], ordering)
	default:
		with = l.updateInLoop(v)
	}
	if with == 0 {
		g.Remove(v)
	} else {
		g.Replace(v, with)
	}
}

// updateInLoop tries to exchange until nothing came between reading and writing. The first read is only a guess.
func (l *Legalizer) updateInLoop(v dag.Value) dag.Value {
	g := l.g
	code, t, address, x, ordering := g.Code(v), g.Type(v), g.Arg(v, 0), g.Arg(v, 1), g.Arg(v, 2)
	a := g.Access(v).WithType(t.AsInt())
	guess := g.Load(a|dag.Volatile, address)

	lp := l.beginLoop()
	old := l.carried(guess)
	updated := l.bitsOf(l.update(code, g.Op(op.Bitcast, t, old), x))
	found := g.Make(op.Cmpxchg, a.Type(), 0, uint64(a), address, old, updated, ordering)
	g.SetArg(old, 1, found)
	l.endLoop(lp, l.compare(op.Eq, found, old))
	return g.Op(op.Bitcast, t, found)
}

// atomicInLibrary calls a routine with the arguments of C's __atomic functions.
func (l *Legalizer) atomicInLibrary(v dag.Value) dag.Value {
	g := l.g
	code, t, args := g.Code(v), g.Type(v), g.Args(v)
	name := l.routine(code, g.KeyTypes(v))
	ordering, _ := g.Uint(args[len(args)-1])
	ordering = min(ordering, sequential)
	inC := g.Int(prim.I32, orderingInC[ordering])
	switch code {
	case op.AtomicLoad:
		return l.library.Library(name, t, op.ZeroBits, args[0], inC)
	case op.AtomicStore:
		return l.library.Library(name, t, op.ZeroBits, args[1], args[0], inC)
	case op.Cmpxchg:
		// The routine overwrites the expected value with what it found.
		access, expected := l.temporary(t)
		g.Store(access, args[1], expected)
		l.library.Library(name, prim.Void, op.ZeroBits, args[0], expected, args[2], inC, g.Int(prim.I32, failureInC[ordering]))
		return g.Load(access, expected)
	}
	return l.library.Library(name, t, op.ZeroBits, args[0], args[1], inC)
}
