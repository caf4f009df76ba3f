package llvmir

// What only machines with waves need: their intrinsics, casts between address spaces, and the layout of kernels' arguments.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

const groupScope = 2

// targetIntrinsic returns the description's name for an intrinsic, which may be followed by types, or "".
// A call of one is read as a call of a routine.
func (p *parser) targetIntrinsic(name string) string {
	w := p.unit.options.Wave
	if w == nil {
		return ""
	}
	for _, in := range w.Inputs {
		if in.Intrinsic == name {
			return name
		}
	}
	for _, in := range w.Intrinsics {
		if isNamed(name, in.Name) {
			return in.Name
		}
	}
	return ""
}

func (p *parser) isGroupScope(name string) bool {
	w := p.unit.options.Wave
	return w != nil && slices.Contains(w.Kernels.GroupScopes, name)
}

// castSpace converts between a flat pointer and one into a window of flat memory, whose null is -1.
func (p *parser) castSpace(x operand, to irType, at int) dag.Value {
	g, w := p.g, p.unit.options.Wave
	is := func(t irType, flat bool) bool {
		s := w.SpaceOf(t.space())
		return s != nil && (flat && s.Role == target.Flat || !flat && s.Bytes != 0)
	}
	from, t := x.typ.prim(), to.prim()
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
	if start = p.binaryOp(op.And, start, g.Int(prim.I64, -1<<32)); t.IsVector() {
		start = g.Op(op.Splat, t, start)
	}
	return p.pick(p.test(op.Eq, x.value, g.Int(from, -1)), g.Int(t, 0), p.binaryOp(op.Or, start, g.Op(op.Zext, t, x.value)))
}

// checkVariableSpace looks at the initializer of a variable, which comes next.
func (m *moduleParser) checkVariableSpace(id dag.SymbolID) {
	w, g := m.unit.options.Wave, m.unit.globals[id]
	if w == nil || g.linkage == appending {
		return
	}
	m.module.Symbols[id].Space = g.typ.space()
	switch s := w.SpaceOf(g.typ.space()); {
	case s == nil || s.Role == target.Private:
		m.unsupported(g.at, "a variable in address space "+strconv.Itoa(g.typ.space()))
	case s.Role == target.Local && g.linkage != external && m.spelling() != "undef" && m.spelling() != "poison":
		m.unsupported(m.start, "an initializer for local memory")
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

// checkWaveParam refuses what would be passed otherwise than in vector registers and on the stack.
func (p *parser) checkWaveParam(a *paramAttributes, at int) {
	if p.unit.options.Wave != nil && a.flags&(inRegister|byValue) != 0 {
		p.unsupported(at, "passing an argument inreg or byval")
	}
}

// finishWaveFunction finds the size of a function's work-groups, and lays out a kernel's arguments.
func (m *moduleParser) finishWaveFunction(d *dag.Function, f *function) {
	w := m.unit.options.Wave
	if w == nil {
		return
	}
	d.GroupSize = w.Kernels.MaxGroupSize
	if text := f.attributes.groupSize; text != "" {
		n, err := strconv.Atoi(strings.TrimSpace(text[strings.LastIndex(text, ",")+1:]))
		if err != nil || n < 1 || n > d.GroupSize {
			m.fail(m.unit.globals[d.Symbol].at, "%s must end in a number between 1 and %d", w.Kernels.GroupSizeAttribute, d.GroupSize)
		}
		d.GroupSize = n
	}
	if !slices.Contains(w.Kernels.Conventions, f.convention) {
		return
	}
	k := &dag.Kernel{Align: w.Kernels.ArgumentAlign}
	for i := range f.params {
		param := &f.params[i]
		param.flags &^= inRegister
		t, byReference := param.typ, param.flags&byReference != 0
		if byReference {
			t = param.pointee
		}
		size, align := m.sizeOf(t, int(param.at))
		if byReference && param.align != 0 {
			align = int64(param.align)
		}
		offset := (k.Bytes + align - 1) / align * align
		if k.Bytes, k.Align = offset+size, max(k.Align, int(align)); k.Bytes > 1<<20 {
			m.unsupported(int(param.at), "passing more than a megabyte to a kernel")
		}
		k.Arguments = append(k.Arguments, dag.KernelArgument{Offset: offset, Bytes: size, IsPointer: t.isScalarPointer() && !byReference,
			Space: t.space(), PointeeAlign: max(param.align, 1)})
		if byReference || t.isSimple() {
			k.Params = append(k.Params, dag.KernelParam{Offset: offset, ByReference: byReference})
			continue
		}
		m.checkAggregate(t, int(param.at))
		for _, l := range m.leaves(t) {
			k.Params = append(k.Params, dag.KernelParam{Offset: offset + l.offset})
		}
	}
	d.Kernel = k
}
