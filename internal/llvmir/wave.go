package llvmir

// What only machines with waves need: their intrinsics, address spaces and metadata on atomics.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/support/memorder"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// isLaunchValue reports whether a name is that of an intrinsic that gives what a kernel starts with,
// such as its work-item's number. That is no operation, so a call of it is read as a call of a routine.
func (p *parser) isLaunchValue(name string) bool {
	w := p.unit.options.Wave
	return w != nil && slices.ContainsFunc(w.Inputs, func(in target.Input) bool { return in.Intrinsic == name })
}

func (p *parser) isGroupScope(name string) bool {
	w := p.unit.options.Wave
	return w != nil && slices.Contains(w.Kernels.GroupScopes, name)
}

// accessScope reads the scope of an atomic access, which only a machine with waves makes use of.
func (p *parser) accessScope() dag.Access {
	if p.scope() != memorder.SystemScope && p.unit.options.Wave != nil {
		return dag.InGroup
	}
	return 0
}

// castSpace converts between a flat pointer and one into a window of flat memory, whose null is -1.
func (p *parser) castSpace(x operand, to irType, at int) dag.Value {
	g, w := p.g, p.unit.options.Wave
	is := func(t irType, flat bool) bool {
		s := w.SpaceOf(t.space())
		return s != nil && (flat && s.Role == target.Flat || !flat && s.Bytes != 0)
	}
	from := x.typ.prim()
	t := to.prim()
	switch {
	case w == nil:
		p.unsupported(at, "addrspacecast between pointers of different sizes")
	case p.function == nil:
		p.unsupported(at, "addrspacecast between pointers of different sizes in an initializer")
	case is(x.typ, true) && is(to, false):
		return p.pick(p.test(op.Eq, x.value, g.Int(from, 0)), g.Int(t, -1), g.Op(op.Trunc, t, x.value))
	case !is(x.typ, false) || !is(to, true):
		p.unsupported(at, "addrspacecast between these address spaces")
	}
	start := g.Op(op.Window, prim.I64, g.Int(prim.I32, int64(x.typ.space())))
	start = p.binaryOp(op.And, start, g.Int(prim.I64, -1<<32))
	if t.IsVector() {
		start = g.Op(op.Splat, t, start)
	}
	return p.pick(p.test(op.Eq, x.value, g.Int(from, -1)), g.Int(t, 0), p.binaryOp(op.Or, start, g.Op(op.Zext, t, x.value)))
}

// copyBetweenSpaces makes a memcpy or memmove one within flat memory, which holds all the others.
func (p *parser) copyBetweenSpaces(c *callSite) dag.Value {
	w := p.unit.options.Wave
	flat := p.layout.pointer(w.SpaceFor(target.Flat).Numbers[0])
	a := p.blockAccess(c).WithSpace(flat.space())
	var pointers [2]dag.Value
	for i := range pointers {
		x := operand{p.arguments[i].typ, p.arg(i)}
		pointers[i] = x.value
		if space := w.SpaceOf(x.typ.space()); space == nil {
			p.unsupported(c.at, "address space "+strconv.Itoa(x.typ.space()))
		} else if space.Bytes != 0 {
			pointers[i] = p.castSpace(x, flat, c.at)
		}
	}
	return p.g.Make(c.intrinsic.code, prim.Void, 0, uint64(a), pointers[0], pointers[1], p.g.Resize(p.arg(2), flat.prim(), op.ZeroBits))
}

// checkVariableSpace looks at the initializer of a variable, which comes next.
func (m *moduleParser) checkVariableSpace(id module.SymbolID) {
	w := m.unit.options.Wave
	g := m.unit.globals[id]
	if w == nil || g.linkage == appending {
		return
	}
	m.module.Symbols[id].Space = g.typ.space()
	switch s := w.SpaceOf(g.typ.space()); {
	case s == nil || s.Role == target.Private:
		m.unsupported(g.at, "a variable in address space "+strconv.Itoa(g.typ.space()))
	case s.Role == target.Local && g.linkage != external && m.spelling() != "undef" && m.spelling() != "poison":
		m.unsupported(m.offset(), "an initializer for local memory")
	}
}

func (m *moduleParser) checkModuleFlags() {
	if w := m.unit.options.Wave; w != nil {
		for _, flag := range w.Kernels.RefusedFlags {
			if at := strings.Index(m.src, flag); at >= 0 {
				m.unsupported(at, "the module flag "+flag)
			}
		}
	}
}

// atomicPromises reads the metadata of an atomic update, for what it says of the memory.
func (p *parser) atomicPromises() (promises dag.Access) {
	w := p.unit.options.Wave
	for w != nil && p.peek() == tAttachment {
		name := p.src[p.from:p.to]
		p.next()
		if slices.Contains(w.Remote.Unless, name) {
			promises |= dag.Near
		}
		if name == "noalias.addrspace" {
			private := uint32(w.SpaceFor(target.Private).Numbers[0])
			for bounds := range slices.Chunk(p.unit.integersIn(p.unit.tupleAt(p.offset())), 2) {
				// A range may wrap around.
				if len(bounds) == 2 && private-bounds[0] < bounds[1]-bounds[0] {
					promises |= dag.NotPrivate
				}
			}
		}
		p.skipMetadata()
	}
	return promises
}
