package encode

import (
	"slices"

	"github.com/tdgen/tdgen/runtime/target"
)

// sharedCase is the Shared case that the form at hand has taken.
type sharedCase struct {
	takers   int // how many operands have taken it; the rest counts only if any has
	form     target.FormID
	numbers  [slots]uint64
	symbolic bool
}

// share takes a Shared case whose operands are bound at a depth, unless the form has taken another.
func (e *Encoder) share(id target.FormID, depth uint8, symbolic bool) bool {
	shared := &e.shared
	numbers := e.frames[depth].numbers[:len(e.tables.Forms[id].Operands)]
	shared.takers++
	if shared.takers > 1 {
		return id == shared.form && !symbolic && !shared.symbolic && slices.Equal(numbers, shared.numbers[:len(numbers)])
	}
	shared.form = id
	shared.symbolic = symbolic
	copy(shared.numbers[:], numbers)
	return true
}

// sharedTail reads the tail of a Shared case. If an earlier operand has one, this is that one again.
func (d *Decoder) sharedTail(c *guess, at int, next func(end int) bool) bool {
	parts := d.tables.Forms[c.form].Parts
	if d.sharedAt != 0 {
		return d.parts(c, parts, d.sharedAt, func(int) bool { return next(at) })
	}
	d.sharedAt = at
	found := d.parts(c, parts, at, next)
	d.sharedAt = 0
	return found
}
