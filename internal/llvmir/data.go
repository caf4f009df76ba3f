package llvmir

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// dataBuilder collects one initializer at a time.
type dataBuilder struct {
	list    []module.Datum
	bytes   []byte // not yet in list
	zeros   int64  // these follow bytes
	written int64
}

// longZeros is the length from which zeros are not stored as bytes.
const longZeros = 32

// settle puts pending zeros in their place, before something else is added.
func (d *dataBuilder) settle() {
	if d.zeros >= longZeros {
		d.flush()
	} else if d.zeros > 0 {
		d.bytes = append(d.bytes, make([]byte, d.zeros)...)
		d.zeros = 0
	}
}

func (d *dataBuilder) flush() {
	if len(d.bytes) > 0 {
		d.list = append(d.list, module.Datum{Bytes: slices.Clip(d.bytes)})
		d.bytes = d.bytes[len(d.bytes):]
	}
	if d.zeros > 0 {
		d.list = append(d.list, module.Datum{Size: d.zeros})
		d.zeros = 0
	}
}

// padTo adds zeros up to an offset in the variable.
func (d *dataBuilder) padTo(offset int64) {
	d.zeros += offset - d.written
	d.written = offset
}

func (d *dataBuilder) addInt(bits uint64, size int, bigEndian bool) {
	d.written += int64(size)
	if bits == 0 {
		d.zeros += int64(size)
		return
	}
	if d.zeros > 0 {
		d.settle()
	}
	if cap(d.bytes) < 8 { // short runs share an array
		d.bytes = append(make([]byte, 0, 4096), d.bytes...)
	}
	d.bytes = appendInt(d.bytes, bits, size, bigEndian)
}

func (d *dataBuilder) addBig(n *big.Int, size int, bigEndian bool) {
	bytes := n.FillBytes(make([]byte, size))
	if !bigEndian {
		slices.Reverse(bytes)
	}
	d.settle()
	d.bytes = append(d.bytes, bytes...)
	d.written += int64(size)
}

func (d *dataBuilder) addRelocation(r module.Datum) {
	d.settle()
	d.flush()
	d.list = append(d.list, r)
	d.written += r.Size
}

// take returns the data, or nothing if all are zero, and starts anew.
func (d *dataBuilder) take() []module.Datum {
	d.settle()
	d.flush()
	list := d.list
	d.list = list[:0]
	d.written = 0
	for _, datum := range list {
		if datum.Symbol != 0 || slices.ContainsFunc(datum.Bytes, func(b byte) bool { return b != 0 }) {
			return slices.Clone(list)
		}
	}
	return nil
}

func appendInt(out []byte, value uint64, size int, bigEndian bool) []byte {
	if bigEndian {
		value = bits.ReverseBytes64(value) >> (64 - 8*size)
	}
	return binary.LittleEndian.AppendUint64(out, value)[:len(out)+size]
}

func (m *moduleParser) initializer(t irType, at int) []module.Datum {
	// The type may be defined later, so its size is not asked for.
	if m.accept(tZero) || m.accept(tUndef) || m.accept(tPoison) {
		return nil
	}
	size, _ := m.sizeOf(t, at)
	m.datum(t)
	m.data.padTo(size)
	return m.data.take()
}

// datum reads a constant into m.data. The caller adds the zeros that it leaves out at the end.
func (m *moduleParser) datum(t irType) {
	d := &m.data
	at := m.offset()
	p := t.prim()
	if t.isSmallInt() {
		if number, ok := m.takeInteger(); ok {
			d.addInt(number&(math.MaxUint64>>(64-p.Width())), p.Bytes(), m.module.BigEndian)
			return
		}
	}
	switch {
	case m.peek() == tZero || m.peek() == tUndef || m.peek() == tPoison || m.peek() == tNull && t.isScalarPointer():
		m.next()
	case t.isSimple():
		m.freshScratch()
		m.simpleDatum(m.value(t), at)
	case m.peek() == tC:
		text := m.byteString(t)
		d.settle()
		before := len(d.bytes)
		d.bytes = appendUnescaped(d.bytes, text)
		m.checkLength(t, len(d.bytes)-before, at)
		d.written += int64(len(d.bytes) - before)
	case m.types.is(t, foreignForm):
		m.unsupported(at, "the type "+m.types.spell(t))
	default:
		start := d.written
		m.members(t, func(member irType, offset int64) {
			d.padTo(start + offset)
			m.datum(member)
		})
	}
}

// simpleDatum adds a scalar or vector from the scratch graph.
func (m *moduleParser) simpleDatum(v dag.Value, at int) {
	g, t := m.g, m.g.Type(v)
	switch {
	case t.IsVector() && t.Width()%8 == 0:
		for i := range t.Lanes() {
			m.simpleDatum(m.laneOf(v, i), at)
		}
	case g.IsConstant(v) && t.Bits() <= 64 && !t.IsVector():
		m.data.addInt(g.Lane(v, 0).Bits(), t.Bytes(), m.module.BigEndian)
	case g.IsConstant(v):
		lanes := g.Lanes(v)
		packed := new(big.Int)
		if !m.module.BigEndian {
			slices.Reverse(lanes)
		}
		for _, lane := range lanes {
			packed.Lsh(packed, uint(t.Width())).Or(packed, lane.Big())
		}
		m.data.addBig(packed, t.Bytes(), m.module.BigEndian)
	case t != prim.I8 && t != prim.I16 && t != prim.I32 && t != prim.I64:
		m.unsupported(at, "an address in an initializer of type "+irType(t).String())
	default:
		r := m.relocation(v, at)
		r.Size = int64(t.Bytes())
		if r.Symbol == 0 {
			m.data.addInt(uint64(r.Addend), t.Bytes(), m.module.BigEndian)
		} else {
			m.data.addRelocation(r)
		}
	}
}

// laneOf extracts a lane from a constant expression.
func (m *moduleParser) laneOf(v dag.Value, i int) dag.Value {
	m.enter()
	defer m.leave()
	switch g := m.g; g.Code(v) {
	case op.Build:
		return g.Arg(v, i)
	case op.Splat:
		return g.Arg(v, 0)
	case op.Add, op.Sub, op.Trunc:
		var lanes []dag.Value
		for _, a := range g.Args(v) {
			lanes = append(lanes, m.laneOf(a, i))
		}
		return g.Op(g.Code(v), g.Type(v).Elem(), lanes...)
	}
	return m.extract(v, i)
}

// relocation brings a scalar expression into the form symbol - symbol + number.
func (m *moduleParser) relocation(v dag.Value, at int) module.Datum {
	var r module.Datum
	if !m.addTerms(&r, v, 1) || r.Symbol == 0 && r.Minus != 0 {
		m.unsupported(at, "this arithmetic on addresses in an initializer")
	}
	return r
}

func (m *moduleParser) addTerms(r *module.Datum, v dag.Value, sign int64) bool {
	m.enter()
	defer m.leave()
	switch g := m.g; g.Code(v) {
	case op.Const, op.Undef, op.Poison:
		r.Addend += sign * g.Lane(v, 0).Int()
		return true
	case op.GotSymbol: // no symbol is known to be local yet
		id, _ := g.SymbolOf(v)
		same := &r.Symbol
		opposite := &r.Minus
		if sign < 0 {
			same, opposite = opposite, same
		}
		if *opposite == id {
			*opposite = 0
			return true
		}
		free := *same == 0
		*same = id
		return free
	case op.Trunc:
		return m.addTerms(r, g.Arg(v, 0), sign)
	case op.Zext: // only of a whole address, which has no bits above
		return g.Code(g.Arg(v, 0)) == op.GotSymbol && m.addTerms(r, g.Arg(v, 0), sign)
	case op.Add:
		return m.addTerms(r, g.Arg(v, 0), sign) && m.addTerms(r, g.Arg(v, 1), sign)
	case op.Sub:
		return m.addTerms(r, g.Arg(v, 0), sign) && m.addTerms(r, g.Arg(v, 1), -sign)
	}
	return false
}
