package calls

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/machine"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// savedPools returns the pools whose registers have room in the save area.
func (c *convention) savedPools() []target.Pool {
	switch {
	case c.VaList.SavedAt >= 0:
		return c.Arguments
	case c.savesBelow:
		return c.Arguments[:1]
	}
	return nil
}

// canSaveBelow reports whether the first pool's registers and the stack can make one array of all variable arguments.
func canSaveBelow(m *machine.Machine, c *target.Convention) bool {
	if m.Frame.Link == 0 || len(c.Arguments) == 0 || c.Arguments[0].SaveAs.Bytes() != c.SlotBytes {
		return false
	}
	return !slices.ContainsFunc(c.Arguments[1:], func(p target.Pool) bool {
		return slices.ContainsFunc(p.Types, func(t prim.Type) bool { return m.IsLegal(t) && !(t.IsFloat() && c.FloatsFallBack) })
	})
}

// takesUnnamed reports whether a variadic function would find a variable argument in a pool's registers.
func (c *convention) takesUnnamed(pool int) bool {
	return pool < len(c.savedPools()) && c.Arguments[pool].SaveAs != prim.Void
}

// savedAt returns the offset in the save area of register i of a pool.
func (c *convention) savedAt(pool, i int) int64 {
	offset := 0
	for _, p := range c.Arguments[:pool] {
		offset += len(p.Regs) * p.SaveAs.Bytes()
	}
	if i > 0 {
		offset += i * c.Arguments[pool].SaveAs.Bytes()
	}
	return int64(offset)
}

// eachUnnamed visits the registers that may hold variable arguments, with their offsets in the save area.
func (l *Lowerer) eachUnnamed(visit func(t prim.Type, reg target.Reg, offset int64)) {
	c := l.own.convention
	for i, p := range c.savedPools() {
		forbidden := l.g.Function.NoImplicitFloat && (p.SaveAs.IsFloat() || p.SaveAs.IsVector())
		if forbidden || l.m.ClassOf(p.SaveAs) == 0 {
			continue
		}
		for j := l.own.arguments.used[i]; j < len(p.Regs); j++ {
			visit(p.SaveAs, p.Regs[j], c.savedAt(i, j))
		}
	}
}

// readUnnamed reads those registers, and then their count if a musttail call is to pass that on.
func (l *Lowerer) readUnnamed() {
	f := &l.own
	f.unnamed = f.unnamed[:0]
	l.eachUnnamed(func(t prim.Type, reg target.Reg, _ int64) { f.unnamed = append(f.unnamed, l.incoming(t, reg)) })
	if c := f.convention; l.work.mustTail && c.CountRegister != 0 {
		f.unnamedCount = l.incoming(c.countType(), c.CountRegister)
	}
}

func (c *convention) countType() prim.Type {
	t, _, _ := c.arguments.piecesOf(prim.I32)
	return t
}

// forwardUnnamed adds them to the call that is being lowered. Those on the stack stay where they are.
func (l *Lowerer) forwardUnnamed() {
	f := &l.own
	l.values = append(l.values, f.unnamed...)
	l.eachUnnamed(func(_ prim.Type, reg target.Reg, _ int64) { l.regs = append(l.regs, reg) })
	if reg := f.convention.CountRegister; reg != 0 {
		l.values = append(l.values, f.unnamedCount)
		l.regs = append(l.regs, reg)
	}
}

// saveUnnamed stores them for va_start.
func (l *Lowerer) saveUnnamed() {
	g, f := l.g, &l.own
	c := f.convention
	pools := c.savedPools()

	// skipped is the part of the area that has no memory, and origin is aligned like the stack.
	var skipped, origin int64
	bytes := c.savedAt(len(pools), 0)
	switch {
	case c.VaList.SavedAt >= 0:
		f.saved = g.NewSlot(module.Slot{Size: bytes, Align: l.m.Frame.Align})
	case len(f.unnamed) > 0:
		skipped, origin = c.savedAt(0, f.arguments.used[0]), bytes
		f.saved = l.callerSlot(skipped-bytes, bytes-skipped)
	}
	next := f.unnamed
	l.eachUnnamed(func(t prim.Type, _ target.Reg, offset int64) {
		g.Store(l.stackAccess(t, offset-origin), next[0], g.Offset(f.saved, offset-skipped))
		next = next[1:]
	})
}

// field returns the access to a part of a va_list, and its address.
func (l *Lowerer) field(list dag.Value, t prim.Type, offset int) (dag.Access, dag.Value) {
	return dag.NewAccess(t, t.Bytes()), l.g.Offset(list, int64(offset))
}

func (l *Lowerer) setField(list dag.Value, offset int, v dag.Value) {
	access, address := l.field(list, l.g.Type(v), offset)
	l.g.Store(access, v, address)
}

func (l *Lowerer) vaStart(list dag.Value) {
	g, f := l.g, &l.own
	c := f.convention
	if c.VaList.SavedAt < 0 && len(f.unnamed) > 0 {
		l.setField(list, c.VaList.StackAt, f.saved)
		return
	}
	l.setField(list, c.VaList.StackAt, l.callerSlot(f.arguments.bytes, 0))
	if c.VaList.SavedAt < 0 {
		return
	}
	l.setField(list, c.VaList.SavedAt, f.saved)
	for i, p := range c.Arguments {
		if p.SaveAs != prim.Void {
			l.setField(list, p.CursorAt, g.Int(prim.I32, c.savedAt(i, f.arguments.used[i])))
		}
	}
}

// vaArg reads the next variable argument.
func (l *Lowerer) vaArg(list dag.Value, t prim.Type) dag.Value {
	c := l.own.convention
	if c.byReference(&module.Param{Type: t}) {
		return l.loadCopy(c, t, l.vaArg(list, l.m.Pointer))
	}
	by := &c.arguments
	if c.FloatsFallBack {
		by = &c.integers
	}
	piece, count, words := by.piecesOf(t)
	l.pieces = l.pieces[:0]
	if words && (c.staysWhole(&module.Param{Type: t}) || c.AlignsWide) {
		l.nextPieces(list, piece, count, l.wholeAlign(piece, count))
	} else {
		for range count {
			l.nextPieces(list, piece, 1, naturalAlign(piece))
		}
	}
	return l.join(by, t, l.pieces)
}

// nextPieces loads pieces that are either all among the saved registers or all on the stack.
func (l *Lowerer) nextPieces(list dag.Value, t prim.Type, count, align int) {
	g := l.g
	c := l.own.convention
	pointer := l.m.Pointer
	slot := max(c.SlotBytes, t.Bytes())
	stack := g.Load(l.field(list, pointer, c.VaList.StackAt))
	first := stack
	if align > c.SlotBytes {
		first = l.alignUp(stack, int64(align), int64(c.SlotBytes))
	}
	after := g.Offset(first, int64(count*slot))

	var fits, saved dag.Value
	stride := 0
	if i := c.arguments.poolOf(t); i >= 0 && c.VaList.SavedAt >= 0 && t.Bytes() <= c.Arguments[i].SaveAs.Bytes() {
		pool := &c.Arguments[i]
		stride = pool.SaveAs.Bytes()
		cursor := g.Load(l.field(list, prim.I32, pool.CursorAt))
		advanced := g.Offset(cursor, int64(count*stride))
		fits = g.Op(op.Ule, prim.I1, advanced, g.Int(prim.I32, c.savedAt(i, len(pool.Regs))))
		area := g.Load(l.field(list, pointer, c.VaList.SavedAt))
		saved = g.Op(op.Add, pointer, area, g.Resize(cursor, pointer, op.ZeroBits))
		l.setField(list, pool.CursorAt, g.Op(op.Select, prim.I32, fits, advanced, cursor))
		after = g.Op(op.Select, pointer, fits, stack, after)
	}
	l.setField(list, c.VaList.StackAt, after)
	for i := range count {
		address := g.Offset(first, int64(i*slot)+l.padding(t, slot))
		if fits != 0 {
			address = g.Op(op.Select, pointer, fits, g.Offset(saved, int64(i*stride)+l.padding(t, stride)), address)
		}
		l.pieces = append(l.pieces, g.Load(dag.NewAccess(t, min(naturalAlign(t), c.SlotBytes)), address))
	}
}
