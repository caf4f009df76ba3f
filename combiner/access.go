package combiner

import (
	"github.com/tdgen/tdgen/internal/core/alias"
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/prim"
)

// isPlain reports whether v is a load or store that may be moved, resized or dropped.
func (c *Combiner) isPlain(v dag.Value) bool {
	code := c.g.Code(v)
	return (dag.IsLoad(code) || dag.IsStore(code)) && !c.g.Access(v).Is(dag.Volatile)
}

// mergedAccess returns the access a, of the memory at whole, once it stands for the access of v too.
func (c *Combiner) mergedAccess(a dag.Access, whole *alias.Location, v dag.Value, part *alias.Location) dag.Access {
	other := c.g.Access(v)
	if !other.Is(dag.Invariant) {
		a &^= dag.Invariant
	}
	a |= other & dag.Bytewise
	alignFromPart := other.Part(a.Type(), int64(whole.Offset-part.Offset)).Align()
	return a.WithAlign(max(a.Align(), alignFromPart, whole.Align(c.g)))
}

// isBytes reports whether every element of t fills whole bytes.
func isBytes(t prim.Type) bool { return t.Width()%8 == 0 }

func isScalarInt(t prim.Type) bool { return t.IsInt() && !t.IsVector() }

// endianOffset converts between a part's offset in memory and its offset from the
// lowest byte of the integer that holds it.
func (c *Combiner) endianOffset(offset, part, whole int) int {
	if c.g.Module.BigEndian {
		return whole - part - offset
	}
	return offset
}
