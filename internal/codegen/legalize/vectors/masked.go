package vectors

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// A masked access touches memory only for the lanes that its mask chooses.
type masked struct {
	code                 op.Code
	access               dag.Access
	loads                bool
	data, address, lanes dag.Value // data is what is stored, or what stands in for lanes not loaded
}

func (m *masked) scattered() bool { return m.code == op.Gather || m.code == op.Scatter }
func (m *masked) packed() bool    { return m.code == op.ExpandLoad || m.code == op.CompressStore }

func (l *Legalizer) maskedAccess(v dag.Value) dag.Value {
	g := l.g
	x := l.operands(v)
	m := masked{code: g.Code(v), access: g.Access(v), data: x[0], address: x[1], lanes: x[2]}
	if g.Type(v) != prim.Void {
		m.loads = true
		m.address = x[0]
		m.lanes = x[1]
		m.data = x[2]
	}
	t := g.Type(m.data)
	// The key of a gather or a scatter leaves out the mask.
	if l.legalTypes(v) && l.selects(v) && (!m.scattered() || g.Type(m.lanes) == l.maskFor(t)) {
		return v
	}
	if t.Width()%8 != 0 && !m.scattered() {
		l.refuse(v)
	}
	if mask := g.Type(m.lanes); !isBool(mask) {
		m.lanes = l.op(op.Slt, mask.Bool(), m.lanes, g.Int(mask, 0))
	}
	if part, mask := l.nativeTypes(&m); part != prim.Void {
		return l.maskedInChunks(&m, part, mask)
	}
	return l.maskedByLane(v, &m)
}

// maskFor returns the type of mask that goes with a legal vector.
func (l *Legalizer) maskFor(t prim.Type) prim.Type {
	if l.m.IsLegal(t.Bool()) {
		return t.Bool()
	}
	return t.AsInt()
}

// nativeTypes returns the longest data and mask for which the machine has the access, or void.
func (l *Legalizer) nativeTypes(m *masked) (part, mask prim.Type) {
	t := l.g.Type(m.data)
	for _, legal := range l.m.LegalTypes {
		if !legal.IsVector() || legal.Elem() != t.Elem() || t.Lanes() == 1 {
			continue
		}
		lanes := l.maskFor(legal)
		second := lanes
		if m.scattered() {
			second = legal.WithElem(l.g.Type(m.address))
		}
		if l.m.IsLegal(lanes) && l.m.IsLegal(second) && l.m.Selects(m.code, legal, second) {
			part, mask = legal, lanes
		}
		if part.Lanes() >= t.Lanes() {
			break
		}
	}
	return part, mask
}

func (l *Legalizer) maskedInChunks(m *masked, part, maskType prim.Type) dag.Value {
	g := l.g
	t := g.Type(m.data)
	step := part.Lanes()
	size := int64(part.Elem().Bytes())
	lanes, next := m.lanes, m.address
	if m.packed() {
		lanes = l.freeze(lanes)
	}
	if !isBool(maskType) {
		lanes = l.maskAt(lanes, maskType.Width())
	}
	var pieces []dag.Value
	for at := 0; at < t.Lanes(); at += step {
		mask := l.slice(lanes, at, step, g.Int(maskType.Elem(), 0))
		data := l.slice(m.data, at, step, 0)
		access, address := m.access, next
		if access.Type().IsVector() {
			access = access.WithType(part)
		}
		switch {
		case m.scattered():
			address = l.slice(m.address, at, step, 0)
		case m.packed():
			access = access.Part(access.Type(), size*int64(min(at, 1)))
			if at+step < t.Lanes() {
				pointer := g.Type(address)
				bits := l.op(op.Bitcast, prim.Int(step), l.op(op.Trunc, part.Bool(), mask))
				count := g.Op(op.Ctpop, prim.Int(step), bits)
				next = g.Op(op.Add, pointer, next, l.withInt(op.Mul, g.Resize(count, pointer, op.ZeroBits), size))
			}
		default:
			access = access.Part(access.Type(), int64(at)*size)
			address = g.Offset(address, int64(at)*size)
		}
		if m.loads {
			pieces = append(pieces, g.Make(m.code, part, 0, uint64(access), address, mask, data))
		} else {
			g.Make(m.code, prim.Void, 0, uint64(access), data, address, mask)
		}
	}
	if !m.loads {
		return 0
	}
	return l.join(t, pieces)
}

// maskedByLane accesses each lane alone, behind a branch unless its mask is constant.
func (l *Legalizer) maskedByLane(v dag.Value, m *masked) dag.Value {
	g := l.g
	t := g.Type(m.data)
	elem, size := t.Elem(), int64(t.Elem().Bytes())
	// What a load has so far is kept in legal parts, since phis join them.
	var parts []dag.Value
	held := t
	if m.loads {
		if l.isMasked(t) {
			held = maskType(t, l.widthFor(v, t))
		}
		parts = l.parts(l.op(op.Sext, held, m.data))
	}
	part := l.partType(held)
	next := m.address

	accessLane := func(i int) {
		access, address := m.access.Part(elem, int64(i)*size), next
		switch {
		case m.scattered():
			access = m.access.WithType(elem)
			address = l.scalarAt(m.address, i)
		case m.packed():
			access = m.access.Part(elem, size)
			next = g.Offset(next, size)
		default:
			address = g.Offset(address, int64(i)*size)
		}
		if !m.loads {
			g.Store(access, l.scalarAt(m.data, i), address)
			return
		}
		loaded := g.Op(op.Sext, held.Elem(), g.Load(access, address))
		if part.IsVector() {
			loaded = g.Op(op.Insert, part, parts[i/part.Lanes()], loaded, l.index(i%part.Lanes()))
		}
		parts[i/part.Lanes()] = loaded
	}

	if g.IsConstant(m.lanes) {
		for i := range t.Lanes() {
			if g.Lane(m.lanes, i).True() {
				accessLane(i)
			}
		}
	} else {
		conditions := l.conditions(m.lanes)
		current, rest := g.Split()
		for i := range t.Lanes() {
			then := g.NewBlock(current)
			after := rest
			if i+1 < t.Lanes() {
				after = g.NewBlock(then)
			}
			g.Op(op.Brcond, prim.Void, conditions(i))
			g.AddEdge(current, then)
			g.AddEdge(current, after)

			var oldPart dag.Value
			oldNext, which := next, i/part.Lanes()
			if m.loads {
				oldPart = parts[which]
			}
			g.AtEnd(then)
			accessLane(i)
			g.Op(op.Br, prim.Void)
			g.AddEdge(then, after)

			g.AtStart(after)
			if m.loads {
				parts[which] = g.Op(op.Phi, part, oldPart, parts[which])
			}
			if m.packed() {
				next = g.Op(op.Phi, g.Type(next), oldNext, next)
			}
			current = after
		}
	}
	switch {
	case !m.loads:
		return 0
	case held != t:
		return l.fromMask(l.bundle(held, parts...))
	}
	return l.bundle(t, parts...)
}

// conditions returns a function that tests a lane of a mask. Where the machine
// can, the lanes are moved to scalars all at once.
func (l *Legalizer) conditions(lanes dag.Value) func(i int) dag.Value {
	g := l.g
	var words []dag.Value
	if t := g.Type(lanes); l.isMasked(t) { // only its top bits are read, so it may freeze to any
		words = l.packBools(l.bundle(t, l.freeze(l.mask(lanes))))
	} else if !l.isScalarized(t) {
		words = l.packBools(l.freeze(lanes))
	}
	if words == nil {
		return func(i int) dag.Value { return l.freeze(l.scalarAt(lanes, i)) }
	}
	step := g.Type(words[0]).Width()
	return func(i int) dag.Value {
		word := words[i/step]
		t := g.Type(word)
		bit := l.withInt(op.Shl, g.Int(t, 1), int64(l.significance(i%step, t.Width())))
		return g.Op(op.Ne, prim.I1, g.Op(op.And, t, word, bit), g.Int(t, 0))
	}
}
