package calls

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// function is what is known about the function being lowered.
type function struct {
	signature
	params []dag.Value // the arguments, a hidden one included
	// resultAddress is the sret argument or the hidden one, if there is either.
	resultAddress dag.Value
	link          dag.Value // the return address, where a register brings it
	saved         dag.Value // the address of the registers that va_start needs
	unnamed       []dag.Value
	unnamedCount  dag.Value
}

// lowerEntry builds what runs on entry: first the reading of every register, then the rest.
func (l *Lowerer) lowerEntry() {
	g, f := l.g, &l.own
	g.AtStart(g.Entry)
	g.Pos = g.Function.Pos
	l.assign(&f.signature, l.conventionNamed(g.Function.Convention), &g.Function.Signature, 0)
	l.checkForeignCallers()
	f.params = f.params[:0]
	f.resultAddress = 0
	f.link = 0

	l.pieces = l.pieces[:0]
	for _, p := range f.arguments.locations {
		var piece dag.Value
		if p.reg != 0 {
			piece = l.incoming(p.typ, p.reg)
		}
		l.pieces = append(l.pieces, piece)
	}
	isReturnAddress := func(v dag.Value) bool { return g.Code(v) == op.ReturnAddress }
	if l.m.Frame.Link != 0 && slices.ContainsFunc(l.work.others, isReturnAddress) {
		f.link = l.incoming(l.m.Pointer, l.m.Frame.Link)
	}
	if l.work.vaStart || l.work.mustTail && g.Function.Variadic {
		l.readUnnamed()
	}
	// This comes before anything uses a slot.
	if g.Function.ProbeInterval != 0 {
		l.allocateLargeSlots()
	}
	if l.work.vaStart {
		l.saveUnnamed()
	}

	if f.indirect {
		f.resultAddress = l.receive(0, &module.Param{Type: l.m.Pointer})
		f.params = append(f.params, f.resultAddress)
	}
	for i := range g.Function.Params {
		p := &g.Function.Params[i]
		v := l.receive(len(f.params), p)
		f.params = append(f.params, v)
		if p.StructReturn && !f.indirect {
			f.resultAddress = v
		}
	}
	l.alignSlots()
	g.MoveVariables(module.InParameter, f.params[f.hidden():])
	for _, v := range l.work.params {
		g.Replace(v, f.params[f.hidden()+int(g.Nodes[v].Aux)])
	}
}

func (l *Lowerer) incoming(t prim.Type, reg target.Reg) dag.Value {
	return l.g.Make(op.Incoming, t, 0, uint64(reg))
}

// callerSlot returns the address of bytes that lie offset above the caller's stack pointer.
func (l *Lowerer) callerSlot(offset, bytes int64) dag.Value {
	return l.g.NewSlot(module.Slot{Size: bytes, Align: l.stackAccess(prim.Void, offset).Align(), Incoming: true, Offset: offset})
}

// receive returns argument i, whose registers are in l.pieces.
func (l *Lowerer) receive(i int, p *module.Param) dag.Value {
	g, f := l.g, &l.own
	start, end := f.arguments.span(i)
	how := &f.arguments.values[i]
	byReference := how.byAddress
	if p.ByValue && !byReference {
		return l.callerSlot(f.arguments.locations[start].offset, int64(p.Size))
	}
	for j := start; j < end; j++ {
		if at := f.arguments.locations[j]; at.reg == 0 {
			access := l.stackAccess(at.typ, at.offset)
			if !l.work.mustTail {
				access |= dag.Invariant
			}
			l.pieces[j] = g.Load(access, l.callerSlot(at.offset, int64(at.typ.Bytes())))
		}
	}
	switch {
	case byReference && p.ByValue:
		return l.pieces[start]
	case byReference:
		return l.loadCopy(f.convention, p.Type, l.pieces[start])
	case f.arguments.diverted && how.typ.IsFloat() && how.by.inLanes(how.typ):
		lane, _, _ := how.by.piecesOf(how.typ)
		for j := start; j < end; j++ {
			if g.Type(l.pieces[j]) != lane {
				l.pieces[j] = g.Op(op.Bitcast, lane, g.Op(op.Trunc, lane.AsInt(), l.pieces[j]))
			}
		}
	}
	return l.joinParam(f.convention, how, p, l.pieces[start:end])
}

// loadCopy reads an argument that is passed by its address.
func (l *Lowerer) loadCopy(c *convention, t prim.Type, address dag.Value) dag.Value {
	g := l.g
	piece, count, _ := c.arguments.piecesOf(t)
	pieces := make([]dag.Value, count)
	for i := range pieces {
		offset := int64(i * piece.Bytes())
		pieces[i] = g.Load(dag.NewAccess(piece, l.m.Pointer.Bytes()).Part(piece, offset), g.Offset(address, offset))
	}
	return l.join(&c.arguments, t, pieces)
}

func (l *Lowerer) joinParam(c *convention, how *passing, p *module.Param, pieces []dag.Value) dag.Value {
	g := l.g
	if how.isAsItIs(p.Type) {
		return pieces[0]
	}
	isExtended := how.typ != p.Type && how.cast == p.Type && p.Extension != op.AnyBits
	if c.TrustsExtension && isExtended && len(pieces) == 1 && g.Info(pieces[0]).Is(op.Pinned) {
		g.Extended = append(g.Extended, dag.Extended{Value: pieces[0], From: p.Type, How: p.Extension})
	}
	return l.reinterpret(g.Op(op.Trunc, how.cast, l.join(how.by, how.typ, pieces)), p.Type)
}

func (l *Lowerer) splitParam(how *passing, v dag.Value) {
	if how.isAsItIs(l.g.Type(v)) {
		l.pieces = append(l.pieces, v)
		return
	}
	l.split(how.by, l.g.Resize(l.reinterpret(v, how.cast), how.typ, how.extension), how.extension)
}

func (l *Lowerer) reinterpret(v dag.Value, t prim.Type) dag.Value {
	g := l.g
	if g.Type(v) == t {
		return v
	}
	if g.Type(v).Lanes() > 1 { // a poison lane must not spoil the others
		v = g.Op(op.Freeze, g.Type(v), v)
	}
	if g.Type(v).Bits() != t.Bits() {
		return l.box(v, t)
	}
	return g.Op(op.Bitcast, t, v)
}

// lowerReturn lowers a return.
func (l *Lowerer) lowerReturn(v dag.Value) {
	g, f := l.g, &l.own
	c, values := f.convention, g.Args(v)
	l.pieces = l.pieces[:0]
	start := len(l.regs)
	if f.indirect {
		l.inMemory(g.Function.Results, func(i int, a dag.Access, offset int64) {
			g.Store(a, values[i], g.Offset(f.resultAddress, offset))
		})
	} else {
		for i, value := range values {
			if how := &f.results.values[i]; !how.isStacked {
				l.splitParam(how, value)
			}
		}
		if f.results.stacked > 0 {
			l.pushResults(values)
		}
		for _, p := range f.results.locations {
			l.regs = append(l.regs, p.reg)
		}
	}
	if pool := c.results.poolOf(l.m.Pointer); l.returnsAddress() && pool >= 0 {
		l.pieces = append(l.pieces, f.resultAddress)
		l.regs = append(l.regs, c.Results[pool].Regs[0])
	}
	g.SetArgs(v, l.pieces...)
	g.Nodes[v].Aux = g.NewCall(dag.Call{Lowered: true, ArgRegs: l.regsFrom(start), Preserved: c.Preserved})
}

// returnsAddress reports whether the function must return the address of its result.
func (l *Lowerer) returnsAddress() bool {
	f := &l.own
	return f.resultAddress != 0 && f.convention.ReturnsStructPointer && len(f.results.locations) == 0
}
