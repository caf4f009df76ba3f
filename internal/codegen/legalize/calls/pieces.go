package calls

import (
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/machine"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// convention is a calling convention, narrowed to the types that one machine has.
type convention struct {
	*target.Convention
	arguments, results registerTypes
	integers           registerTypes // of arguments, without the floats
	savesBelow         bool
	// preservesValues is set where a register of an argument or a result is among the preserved.
	preservesValues bool
	// needsReserved is set where the machine reserves such a register.
	needsReserved bool
}

// registerTypes lists the types that travel in registers, from the fewest bits on.
type registerTypes struct {
	pools []target.Pool
	rules []target.PassingRule
	types []prim.Type
	pool  []int // for each of types
	word  prim.Type
	// packed is the width of the elements that share words, or zero.
	packed int
	starts []start
}

func newConvention(m *machine.Machine, c *target.Convention) *convention {
	integers := slices.DeleteFunc(slices.Clone(m.LegalTypes), prim.Type.IsFloat)
	narrowed := &convention{
		Convention: c,
		arguments:  registerTypesOf(m, c.Arguments, c.ArgumentRules, m.LegalTypes),
		results:    registerTypesOf(m, c.Results, c.ResultRules, m.LegalTypes),
		integers:   registerTypesOf(m, c.Arguments, c.ArgumentRules, integers),
	}
	narrowed.savesBelow = narrowed.canSaveBelow(m)
	hasPreserved := func(p target.Pool) bool {
		return slices.ContainsFunc(p.Regs, func(r target.Reg) bool { return slices.Contains(c.Preserved, r) })
	}
	narrowed.preservesValues = slices.ContainsFunc(c.Arguments, hasPreserved) || slices.ContainsFunc(c.Results, hasPreserved)
	narrowed.needsReserved = slices.ContainsFunc(m.Reservations, func(r target.Reservation) bool {
		return r.When.Holds(m.Enabled) && m.PassesIn(c, r.Reg)
	})
	return narrowed
}

func registerTypesOf(m *machine.Machine, pools []target.Pool, rules []target.PassingRule, legal []prim.Type) registerTypes {
	c := registerTypes{pools: pools, rules: rules, word: m.Pointer, packed: m.Wave.PackedWidth}
	for _, t := range legal {
		pool := slices.IndexFunc(pools, func(p target.Pool) bool { return slices.Contains(p.Types, t) })
		// An i1 travels as a wider integer, so that it can have a place in memory.
		if pool < 0 || t == prim.I1 {
			continue
		}
		c.types = append(c.types, t)
		c.pool = append(c.pool, pool)
		if t.IsInt() && !t.IsVector() {
			c.word = t
		}
	}
	return c
}

// poolOf returns the index of the pool that takes t, or -1.
func (c *registerTypes) poolOf(t prim.Type) int {
	if i := slices.Index(c.types, t); i >= 0 {
		return c.pool[i]
	}
	return -1
}

// method is one step in cutting a value into pieces.
type method uint8

const (
	asItIs method = iota
	asInteger
	extended // to wider elements
	widened  // to more lanes
	inWords
	inSubvectors
	inLanes
)

// step says how a value of type t becomes count values of the type part.
func (c *registerTypes) step(t prim.Type) (how method, part prim.Type, count int) {
	switch {
	case c.poolOf(t) >= 0 || t == c.word:
		return asItIs, t, 1
	case t.IsVector():
		return c.vectorStep(t)
	case t.IsFloat():
		return asInteger, t.AsInt(), 1
	case t.Wider(c.word):
		return inWords, c.word, (t.Width() + c.word.Width() - 1) / c.word.Width()
	}
	for _, u := range c.types {
		if u.IsInt() && u.Wider(t) {
			return extended, u, 1
		}
	}
	return extended, c.word, 1
}

func (c *registerTypes) vectorStep(t prim.Type) (how method, part prim.Type, count int) {
	lanes := t.Lanes()
	if width := ceilPowerOfTwo(t.Width()); t.IsInt() && width > t.Width() && width > 2*c.word.Width() {
		return extended, prim.Vector(prim.Int(width), lanes), 1
	}
	if lanes == 1 {
		return inLanes, t.Elem(), 1
	}
	if t.Width() == c.packed {
		if perWord := c.word.Width() / c.packed; lanes%perWord != 0 {
			return widened, prim.Vector(t, lanes+perWord-lanes%perWord), 1
		}
		return asInteger, prim.Int(t.Bits()), 1
	}
	var longest prim.Type
	for _, u := range c.types {
		if u.IsVector() && u.Elem() == t.Elem() {
			// An odd number of lanes is only rounded up to the next power of two.
			if whole := ceilPowerOfTwo(lanes); u.Lanes() > lanes && (whole == lanes || whole == u.Lanes()) {
				return widened, u, 1
			}
			longest = u
		}
	}
	if bits.OnesCount(uint(lanes)) != 1 {
		return inLanes, t.Elem(), lanes
	}
	if longest != prim.Void && lanes%longest.Lanes() == 0 {
		return inSubvectors, longest, lanes / longest.Lanes()
	}
	for _, u := range c.types {
		if t.IsInt() && u.IsInt() && u.Wider(t) {
			return extended, u, 1
		}
	}
	return inLanes, t.Elem(), lanes
}

func ceilPowerOfTwo(n int) int { return 1 << bits.Len(uint(max(n, 1)-1)) }

// piecesOf returns the type and number of the pieces of t, and whether they are words of one integer.
func (c *registerTypes) piecesOf(t prim.Type) (piece prim.Type, count int, words bool) {
	for count = 1; ; {
		how, part, n := c.step(t)
		if how == asItIs {
			return t, count, words
		}
		words = how == inWords && count == 1
		t, count = part, count*n
	}
}

// inLanes reports whether t is a vector that travels as a scalar of at most a word for each lane.
func (c *registerTypes) inLanes(t prim.Type) bool {
	if !t.IsVector() {
		return false
	}
	piece, count, _ := c.piecesOf(t)
	return !piece.IsVector() && count == t.Lanes() && piece.Bits() <= c.word.Bits()
}

// split appends the pieces of v to l.pieces, in the order of their bytes in memory.
func (l *Lowerer) split(c *registerTypes, v dag.Value, e op.Extension) {
	g := l.g
	switch how, part, count := c.step(g.Type(v)); how {
	case asItIs:
		l.pieces = append(l.pieces, v)
	case asInteger:
		if g.Type(v).IsVector() { // a poison lane must not spoil the others
			v = g.Op(op.Freeze, g.Type(v), v)
		}
		l.split(c, g.Op(op.Bitcast, part, v), op.AnyBits)
	case extended:
		l.split(c, g.Resize(v, part, e), e)
	case widened:
		l.split(c, g.Op(op.Widen, part, v), e)
	case inWords:
		start := len(l.pieces)
		l.splitWords(g.Resize(v, prim.Int(part.Width()*ceilPowerOfTwo(count)), e), part, count)
		if l.m.BigEndian {
			slices.Reverse(l.pieces[start:])
		}
	case inSubvectors:
		for i := range count {
			l.split(c, g.Op(op.Subvector, part, v, g.Int(prim.I32, int64(i*part.Lanes()))), e)
		}
	case inLanes:
		for i := range count {
			l.split(c, g.Op(op.Extract, part, v, g.Int(prim.I32, int64(i))), e)
		}
	}
}

// splitWords appends the lowest count words of v, whose size is a power of two.
func (l *Lowerer) splitWords(v dag.Value, word prim.Type, count int) {
	g := l.g
	if g.Type(v) == word {
		l.pieces = append(l.pieces, v)
		return
	}
	half := prim.Int(g.Type(v).Width() / 2)
	inHalf := half.Width() / word.Width()
	l.splitWords(g.Op(op.Trunc, half, v), word, min(count, inHalf))
	if count > inHalf {
		l.splitWords(g.Op(op.HighHalf, half, v), word, count-inHalf)
	}
}

// join is the reverse of split. It overwrites the pieces.
func (l *Lowerer) join(c *registerTypes, t prim.Type, pieces []dag.Value) dag.Value {
	g := l.g
	how, part, count := c.step(t)
	if how == asItIs {
		return pieces[0]
	}
	each := len(pieces) / count
	for i := range count {
		pieces[i] = l.join(c, part, pieces[i*each:(i+1)*each])
	}
	parts := pieces[:count]
	switch how {
	case asInteger:
		return g.Op(op.Bitcast, t, parts[0])
	case extended:
		return g.Op(op.Trunc, t, parts[0])
	case widened:
		return g.Op(op.Subvector, t, parts[0], g.Int(prim.I32, 0))
	case inWords:
		if l.m.BigEndian {
			slices.Reverse(parts)
		}
		return g.Op(op.Trunc, t, l.joinPairs(op.Pair, parts))
	case inSubvectors:
		return l.joinPairs(op.Concat, parts)
	default:
		return g.Op(op.Build, t, parts...)
	}
}

// joinPairs joins neighbours until one value is left.
func (l *Lowerer) joinPairs(code op.Code, parts []dag.Value) dag.Value {
	g := l.g
	for len(parts) > 1 {
		t := g.Type(parts[0])
		both := t.Twice()
		if code == op.Concat {
			both = prim.Vector(t, 2*t.Lanes())
		}
		for i := 0; i < len(parts); i += 2 {
			if i+1 < len(parts) {
				parts[i/2] = g.Op(code, both, parts[i], parts[i+1])
			} else {
				parts[i/2] = g.Op(op.Anyext, both, parts[i])
			}
		}
		parts = parts[:(len(parts)+1)/2]
	}
	return parts[0]
}
