package prove

// A whole graph becomes formulas by following each of its paths. Values, and the contents of memory,
// are symbolic and may be poison. Pointers are numbers, so whether two accesses overlap is chosen by
// the caller, and an address that is computed from a value must lie in a small window.

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdgen/internal/prove/formula"
)

const (
	// maxVisits bounds how often a path enters one block.
	maxVisits = 3
	// The window starts at the first pointer. Slots and symbols lie above all that outlives a call.
	windowBytes = 16
	slotsAt     = 0x10000
	symbolsAt   = 0x20000
	spacing     = 0x100
)

// world is what the graphs before and after a rewrite both see.
type world struct {
	*query
	pointers []uint64 // the first arguments
	// isLegal is set after legalization, which no longer expects poison in arguments and memory.
	isLegal   bool
	arguments map[uint64]value
	bytes     map[uint64]lane
}

func newWorld(m *model.Model, pointers []uint64, isLegal bool) *world {
	q := &query{model: m, rule: new(model.Rule), payloads: map[*node]*node{}, undefs: map[*node]bool{}}
	q.source = &side{query: q, isSource: true}
	q.result = &side{query: q}
	q.applies = q.Bool(true)
	return &world{q, pointers, isLegal, map[uint64]value{}, map[uint64]lane{}}
}

func (w *world) initialByte(address uint64) lane {
	if _, ok := w.bytes[address]; !ok {
		w.bytes[address] = w.variable(prim.I8, !w.isLegal && address < slotsAt).lanes[0]
	}
	return w.bytes[address]
}

// touch is a way of accessing a byte. A volatile access has its size.
type touch struct {
	address       uint64
	writes        bool
	volatileBytes int
}

// path is one way through a graph.
type path struct {
	taken   *node
	values  map[dag.Value]value
	visits  map[dag.BlockID]int
	memory  map[uint64]lane
	touched map[touch]*node
}

// execution is all paths of a graph.
type execution struct {
	*side
	world *world
	g     *dag.Graph
	path
	at dag.Value
	// chosen holds the bits that each node leaves open, in order.
	chosen   map[dag.Value][]*node
	returned []path
	// goesAstray holds on a path that is undefined or too long.
	goesAstray *node
}

func (w *world) newExecution(s *side, g *dag.Graph) *execution {
	return &execution{side: s, world: w, g: g, chosen: map[dag.Value][]*node{}, goesAstray: w.Bool(false)}
}

func (e *execution) run() {
	e.enter(path{e.Bool(true), map[dag.Value]value{}, map[dag.BlockID]int{}, map[uint64]lane{}, map[touch]*node{}}, 0, e.g.Entry)
}

func (e *execution) enter(before path, from, to dag.BlockID) {
	g := e.g
	if before.taken.Is(0) {
		return
	}
	if before.visits[to] == maxVisits {
		e.goesAstray = e.Any(e.goesAstray, before.taken)
		return
	}
	e.path = path{before.taken, maps.Clone(before.values), maps.Clone(before.visits), maps.Clone(before.memory), maps.Clone(before.touched)}
	e.visits[to]++
	e.undefined = e.Bool(false)
	var ways map[dag.BlockID]*node
	for e.at = g.First(to); !g.IsHead(e.at); e.at = g.Nodes[e.at].Next {
		earlier := len(e.choices)
		switch {
		case g.Code(e.at) == op.Phi:
			e.values[e.at] = e.valueIn(before, g.Arg(e.at, g.PredIndex(to, from)))
		case g.Info(e.at).Is(op.Ends):
			ways = e.ways()
		default:
			e.values[e.at] = e.execute(e.at)
		}
		e.chosen[e.at] = append(e.chosen[e.at], e.choices[earlier:]...)
		e.choices = e.choices[:earlier]
	}
	after := e.path
	e.goesAstray = e.Any(e.goesAstray, e.All(after.taken, e.undefined))
	if g.Code(g.Last(to)) == op.Ret {
		e.returned = append(e.returned, after)
	}
	for _, next := range g.Blocks[to].Succs {
		onward := after
		onward.taken = e.All(after.taken, ways[next])
		e.enter(onward, to, next)
	}
}

// ways returns the condition of each successor of the terminator.
func (e *execution) ways() map[dag.BlockID]*node {
	g := e.g
	succs := g.Blocks[g.Nodes[e.at].Block].Succs
	switch g.Code(e.at) {
	case op.Ret:
		return nil
	case op.Br:
		return map[dag.BlockID]*node{succs[0]: e.Bool(true)}
	case op.Brcond:
		condition := e.decisive(g.Arg(e.at, 0))
		return map[dag.BlockID]*node{succs[0]: condition, succs[1]: e.Not(condition)}
	case op.Switch:
		ways := map[dag.BlockID]*node{}
		for _, s := range succs {
			ways[s] = e.Bool(false)
		}
		tested := e.decisive(g.Arg(e.at, 0))
		table := &g.Switches[g.Nodes[e.at].Aux]
		other := e.Bool(true)
		for _, c := range table.Cases {
			isCase := e.Op(prim.Eq, tested, e.Const(g.Lane(c.Value, 0)))
			ways[c.Target] = e.Any(ways[c.Target], isCase)
			other = e.All(other, e.Not(isCase))
		}
		ways[table.Default] = e.Any(ways[table.Default], other)
		return ways
	}
	panic("no formula for " + g.NodeString(e.at))
}

// decisive returns the bits on which a branch decides.
func (e *execution) decisive(v dag.Value) *node {
	l := e.valueIn(e.path, v).lanes[0]
	if e.world.isLegal {
		return e.settle(l)
	}
	e.undefinedIf(l.poison)
	return l.bits
}

func (e *execution) valueIn(p path, v dag.Value) value {
	if e.g.Info(v).Is(op.Floating) {
		return e.execute(v)
	}
	known, ok := p.values[v]
	if !ok {
		panic(e.g.NodeString(v) + " is used before it is computed")
	}
	return e.withUndefsApart(known, false)
}

func (e *execution) execute(v dag.Value) value {
	g, n := e.g, e.g.Nodes[v]
	if g.IsConstant(v) {
		return e.literal(n.Type, g.Lanes(v))
	}
	var args []value
	for _, a := range g.Args(v) {
		args = append(args, e.valueIn(e.path, a))
	}
	switch {
	case n.Op == op.Param:
		return e.argument(int(n.Aux), n.Aux, n.Type)
	case n.Op == op.Incoming:
		return e.argument(slices.Index(e.model.Tables.Conventions[0].Arguments[0].Regs, target.Reg(n.Aux)), n.Aux, n.Type)
	case n.Op == op.Slot:
		id, offset := g.SlotOf(v)
		return e.number(n.Type, slotsAt+spacing*int64(id)+offset)
	case n.Op == op.Symbol || n.Op == op.GotSymbol:
		id, offset := g.SymbolOf(v)
		return e.number(n.Type, symbolsAt+spacing*int64(id)+offset)
	case n.Op == op.Call:
		id, _ := g.SymbolOf(g.Arg(v, 0))
		return e.comparison(g.Symbol(id).Name, args[1:])
	case n.Op == op.Result:
		return args[0]
	case g.Info(v).Is(op.Accesses):
		return e.access(v, args)
	}
	result := e.apply(e.model.Ops[n.Op], n.Type, n.Flags, args...)
	if n.Op == op.Shuffle {
		for i, index := range args[2].lanes {
			e.undefs[result.lanes[i].bits] = e.undefs[result.lanes[i].bits] || e.undefs[index.bits]
		}
	}
	return e.withUndefsApart(result, n.Op == op.Freeze)
}

// withUndefsApart gives each copy of an undef lane bits of its own, which are undef no longer if they are frozen.
func (e *execution) withUndefsApart(v value, freezes bool) value {
	v.lanes = slices.Clone(v.lanes)
	for i, l := range v.lanes {
		if e.undefs[l.bits] {
			v.lanes[i].bits = e.choose(l.bits.Width)
			e.undefs[v.lanes[i].bits] = !freezes
		}
	}
	return v
}

func (e *execution) literal(t prim.Type, lanes []prim.Scalar) value {
	v := value{typ: t}
	for _, s := range lanes {
		switch s.State {
		case prim.Defined:
			v.lanes = append(v.lanes, e.defined(e.Const(s)))
		case prim.Undef:
			v.lanes = append(v.lanes, e.named("undef", t.Elem()).lanes...)
		default:
			v.lanes = append(v.lanes, e.named("poison", t.Elem()).lanes...)
		}
	}
	return v
}

func (e *execution) argument(index int, key uint64, t prim.Type) value {
	w := e.world
	if index >= 0 && index < len(w.pointers) {
		return e.number(t, int64(w.pointers[index]))
	}
	if _, ok := w.arguments[key]; !ok {
		w.arguments[key] = w.variable(t, !w.isLegal)
	}
	return w.arguments[key]
}

// comparison is memcmp or bcmp, with the least numbers that they may give.
func (e *execution) comparison(name string, args []value) value {
	less := map[string]int64{"memcmp": -1, "bcmp": 1}[name]
	if less == 0 {
		panic("no formula for a call of " + name)
	}
	bytes := prim.Vector(prim.I8, int(args[2].lanes[0].bits.Value.Bits()))
	a := e.read(args[0].lanes[0], dag.NewAccess(bytes, 1), e.Bool(true))
	b := e.read(args[1].lanes[0], dag.NewAccess(bytes, 1), e.Bool(true))
	order := e.defined(e.Int(32, 0))
	for i, x := range slices.Backward(a.lanes) {
		y := b.lanes[i]
		sign := e.Op(prim.Select, e.Op(prim.Ult, x.bits, y.bits), e.Int(32, less), e.Int(32, 1))
		order = e.lane(e.Op(prim.Select, e.Differ(x.bits, y.bits), sign, order.bits), e.Any(order.poison, x.poison, y.poison))
	}
	return uniform(prim.I32, order)
}

func (e *execution) access(v dag.Value, args []value) value {
	g, always := e.g, e.Bool(true)
	a, t := g.Access(v), g.Type(v)
	switch code := g.Code(v); code {
	case op.Load, op.Anyextload, op.Zextload, op.Sextload:
		extension := map[op.Code]string{op.Load: "zext", op.Anyextload: "anyext", op.Zextload: "zext", op.Sextload: "sext"}[code]
		return e.named(extension, t, e.read(args[0].lanes[0], a, always))
	case op.Store, op.Truncstore:
		e.write(args[1].lanes[0], a, always, e.named("trunc", a.Type(), args[0]))
	case op.MaskedLoad, op.Gather, op.ExpandLoad:
		result := value{typ: t}
		e.eachLane(v, t, args[0], args[1], func(i int, address lane, part dag.Access, enabled *node) {
			result.lanes = append(result.lanes, e.laneIf(enabled, e.read(address, part, enabled).lanes[0], args[2].lanes[i]))
		})
		return result
	case op.MaskedStore, op.Scatter, op.CompressStore:
		e.eachLane(v, args[0].typ, args[1], args[2], func(i int, address lane, part dag.Access, enabled *node) {
			e.write(address, part, enabled, uniform(part.Type(), args[0].lanes[i]))
		})
	default:
		panic("no formula for " + g.NodeString(v))
	}
	return value{}
}

func (e *execution) eachLane(v dag.Value, t prim.Type, addresses, mask value, visit func(i int, address lane, part dag.Access, enabled *node)) {
	address, size := addresses.lanes[0], int64(t.Elem().Bytes())
	for i, l := range mask.lanes {
		e.undefinedIf(l.poison)
		enabled := e.Slice(l.bits, l.bits.Width-1, 1)
		step := e.Int(address.bits.Width, size)
		part := e.g.Access(v).Part(t.Elem(), int64(i)*size)
		switch e.g.Code(v) {
		case op.Gather, op.Scatter:
			address, part = addresses.lanes[i], e.g.Access(v).WithType(t.Elem())
		case op.ExpandLoad, op.CompressStore:
			step, part = e.Op(prim.Select, enabled, step, e.Int(step.Width, 0)), e.g.Access(v).Part(t.Elem(), size)
		}
		visit(i, address, part, enabled)
		address.bits = e.Op(prim.Add, address.bits, step)
	}
}

func (s *side) laneIf(condition *node, yes, no lane) lane {
	return s.primitive(prim.Select, prim.Void, 0, []lane{s.defined(condition), yes, no})
}

// eachByte visits byte i of an access at each address where it may lie. Anywhere else it is undefined.
func (e *execution) eachByte(address lane, a dag.Access, enabled *node, writes bool, visit func(i int, at uint64, isThere *node)) {
	first, last := e.world.pointers[0], e.world.pointers[0]+windowBytes-uint64(a.Type().Bytes())
	if address.bits.Kind == formula.Constant {
		first, last = address.bits.Value.Bits(), address.bits.Value.Bits()
	}
	isPlaced := e.Bool(false)
	for start := first; start <= last; start++ {
		if start%uint64(a.Align()) != 0 {
			continue
		}
		isThere := e.All(enabled, e.Op(prim.Eq, address.bits, e.Int(address.bits.Width, int64(start))))
		isPlaced = e.Any(isPlaced, isThere)
		for i := range a.Type().Bytes() {
			at := start + uint64(i)
			e.note(touch{address: at}, isThere)
			e.note(touch{address: at, writes: writes}, isThere)
			if a.Is(dag.Volatile) {
				e.note(touch{at, writes, a.Type().Bytes()}, isThere)
			}
			visit(i, at, isThere)
		}
	}
	e.undefinedIf(e.All(enabled, e.Any(address.poison, e.Not(isPlaced))))
}

func (e *execution) note(t touch, when *node) {
	if earlier := e.touched[t]; earlier != nil {
		when = e.Any(when, earlier)
	}
	e.touched[t] = when
}

func (e *execution) byteOn(p path, at uint64) lane {
	if b, ok := p.memory[at]; ok {
		return b
	}
	for _, entry := range e.g.Pool {
		if offset := at - symbolsAt - spacing*uint64(entry.Symbol); offset < uint64(len(entry.Bytes)) {
			return e.defined(e.Int(8, int64(entry.Bytes[offset])))
		}
	}
	return e.world.initialByte(at)
}

func (e *execution) read(address lane, a dag.Access, enabled *node) value {
	bytes := e.number(prim.Vector(prim.I8, a.Type().Bytes()), 0)
	e.eachByte(address, a, enabled, false, func(i int, at uint64, isThere *node) {
		bytes.lanes[i] = e.laneIf(isThere, e.byteOn(e.path, at), bytes.lanes[i])
	})
	return e.reinterpret(bytes, a.Type(), e.model.Tables.BigEndian)
}

func (e *execution) write(address lane, a dag.Access, enabled *node, v value) {
	bytes := e.bytesOf(v)
	e.eachByte(address, a, enabled, true, func(i int, at uint64, isThere *node) {
		e.memory[at] = e.laneIf(isThere, bytes[i], e.byteOn(e.path, at))
	})
}

// lastByte returns what a byte holds on return.
func (e *execution) lastByte(at uint64) lane {
	b := e.world.initialByte(at)
	for _, p := range e.returned {
		b = e.laneIf(p.taken, e.byteOn(p, at), b)
	}
	return b
}

func (e *execution) touches(t touch) *node {
	when := e.Bool(false)
	for _, p := range e.returned {
		if p.touched[t] != nil {
			when = e.Any(when, e.All(p.taken, p.touched[t]))
		}
	}
	return when
}

// compareGraphs lists the ways in which a graph may fall short of the one before it. If guesses is
// set, a node that both have leaves the same bits open in both, which can prove but not refute.
func (w *world) compareGraphs(before, after *dag.Graph, guesses bool) {
	source, result := w.newExecution(w.source, before), w.newExecution(w.result, after)
	result.run()
	if guesses {
		w.guess = func(s *side, width int) *node {
			theirs, i := result.chosen[source.at], len(source.chosen[source.at])+len(s.choices)
			if i < len(theirs) && theirs[i].Width == width {
				return theirs[i]
			}
			return s.Var(width, true)
		}
	}
	source.run()
	w.source.undefined = source.goesAstray
	w.fail("the result has undefined behaviour, or loops for longer", result.goesAstray)

	all := map[touch]*node{}
	for _, p := range slices.Concat(source.returned, result.returned) {
		maps.Copy(all, p.touched)
	}
	byPlace := func(a, b touch) int { return slices.Compare(a.key(), b.key()) }
	for _, t := range slices.SortedFunc(maps.Keys(all), byPlace) {
		if t.address >= slotsAt {
			continue
		}
		w.fail(fmt.Sprintf("only the result has the access %+v", t), w.All(result.touches(t), w.Not(source.touches(t))))
		if t.volatileBytes > 0 {
			w.fail(fmt.Sprintf("only the source has the access %+v", t), w.All(source.touches(t), w.Not(result.touches(t))))
		} else if t.writes {
			w.compareLanes(fmt.Sprintf("the byte at %#x", t.address), source.lastByte(t.address), result.lastByte(t.address))
		}
	}
}

func (t touch) key() []int {
	if t.writes {
		return []int{int(t.address), t.volatileBytes, 1}
	}
	return []int{int(t.address), t.volatileBytes}
}
