package combiner

import (
	"math/bits"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// inlineComparison replaces a call of the C library's bcmp or memcmp for a few bytes by loads.
func (c *Combiner) inlineComparison(v dag.Value) bool {
	g := c.g
	if g.Code(v) != op.Call || g.NumArgs(v) != 4 || !c.beforeLegalizing || !c.ctx.Machine.Tuning.Misaligned {
		return false
	}
	size, constant := g.Uint(g.Arg(v, 3))
	isSmall := constant && size > 0 && size <= uint64(c.native.maxBytes)
	isDirect := g.Code(g.Arg(v, 0)) == op.Symbol || g.Code(g.Arg(v, 0)) == op.GotSymbol
	if !isSmall || !isDirect {
		return false
	}
	id, offset := g.SymbolOf(g.Arg(v, 0))
	callee := g.Symbol(id)
	call := &g.Calls[g.Nodes[v].Aux]
	result := g.Nodes[v].Next
	a := g.Arg(v, 1)
	b := g.Arg(v, 2)
	pointer := g.Module.Pointer
	integer := target.Int(pointer)
	isComparison := callee.Name == "bcmp" || callee.Name == "memcmp"
	isLibraryCall := !callee.Defined && offset == 0 && !call.NoBuiltin && !call.MustTail
	takesPointers := g.Type(a) == pointer && g.Type(b) == pointer
	returnsInt := c.hasOneUse(v) && g.Code(result) == op.Result && g.Type(result) == integer
	if !isComparison || !isLibraryCall || !takesPointers || !returnsInt {
		return false
	}
	// Words of one size cover the bytes, and the last may overlap the one before it.
	width := min(int64(1)<<(bits.Len64(size)-1), int64(pointer.Bytes()))
	word := prim.I8
	for int64(word.Bytes()) < width {
		word = word.Twice()
	}
	load := func(address dag.Value, at int64) dag.Value {
		return g.Load(dag.NewAccess(word, 1), g.Offset(address, min(at, int64(size)-width)))
	}
	var with dag.Value
	switch {
	case callee.Name == "bcmp":
		differing := g.Op(op.Xor, word, load(a, 0), load(b, 0))
		for at := width; at < int64(size); at += width {
			differing = g.Op(op.Or, word, differing, g.Op(op.Xor, word, load(a, at), load(b, at)))
		}
		with = g.Op(op.Zext, integer, g.Op(op.Ne, prim.I1, differing, g.Int(word, 0)))
	case int64(size) <= 2*width:
		x, y := load(a, 0), load(b, 0)
		if int64(size) > width {
			decided := g.Op(op.Ne, prim.I1, x, y)
			laterX, laterY := load(a, width), load(b, width)
			x = g.Op(op.Select, word, decided, x, laterX)
			y = g.Op(op.Select, word, decided, y, laterY)
		}
		if width > 1 && !g.Module.BigEndian {
			x, y = g.Op(op.Bswap, word, x), g.Op(op.Bswap, word, y)
		}
		with = g.Op(op.Ucmp, integer, x, y)
	}
	if with == 0 || !c.commit(v) {
		return false
	}
	g.Replace(result, with)
	g.Remove(v)
	return true
}
