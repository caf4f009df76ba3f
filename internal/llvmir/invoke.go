package llvmir

// An invoke is a call with two more results, the exception and its selector, and then a branch that
// needs no instruction. Each way has a block of its own, and a landing pad takes the two results by phis:
//
//	%x = invoke i32 @f() to label %a unwind label %b        c = call f
//	                                                        x, e, s = results of c
//	                                                        br_unwound (br a), (br b)
//	b: %y = landingpad { ptr, i32 } cleanup                 b: y = phi e, phi s
//
// So up to the layout, no pass needs to know about exceptions.

import (
	"slices"
	"strconv"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/op"
)

// resumeRoutine goes on with an exception after a cleanup.
const resumeRoutine = "_Unwind_Resume"

// Exceptions are taken to be this rare.
const returnsPerException = 1 << 20

// landing is a landing pad, or an invoke's edge to one.
type landing struct {
	block  dag.BlockID
	values [2]dag.Value // the exception and its selector: phis of the pad, or what the edge gives them
	at     int
}

// personality reads the routine that a function names for its landing pads. It returns zero for anything but a name.
func (m *moduleParser) personality() (id module.SymbolID) {
	t := m.valueType()
	if m.peek() == tGlobal {
		id = m.symbol()
	}
	m.value(t)
	return id
}

// personalityPointer returns the variable through which unwind tables name a routine. Objects share it, unless the routine is their own.
func (m *moduleParser) personalityPointer(routine module.SymbolID) module.SymbolID {
	for _, v := range m.module.PersonalityPointers {
		if v.Data[0].Symbol == routine {
			return v.Symbol
		}
	}
	bytes := m.module.Pointer.Bytes()
	target := m.module.Symbols[routine]
	symbol := module.Symbol{Name: "DW.ref." + target.Name, Linkage: module.Weak, Visibility: module.Hidden, Defined: true, Local: true, Pos: target.Pos}
	place := module.Placement{Comdat: symbol.Name, Align: bytes}
	isOwn := target.Linkage == module.Internal || target.Linkage == module.Private
	if isOwn || m.unit.symbols.get(newName(symbol.Name, false)) != 0 {
		symbol.Name = "personality$" + strconv.Itoa(int(routine))
		symbol.Linkage = module.Private
		place.Comdat = ""
	}
	id := m.unit.addSymbol(symbol, &global{declared: true, typ: m.pointer})
	m.module.PersonalityPointers = append(m.module.PersonalityPointers, module.Variable{
		Symbol: id, Placement: place, Size: int64(bytes), Data: []module.Datum{{Size: int64(bytes), Symbol: routine}}})
	return id
}

// finishPersonality gives a function its routine if it may reach a landing pad. Rust names one in many that have none.
func (m *moduleParser) finishPersonality(d *module.Function, f *function) {
	if f.personality != 0 && m.unit.options.Exceptions && f.mayInvoke {
		d.Personality = m.personalityPointer(f.personality)
		d.NoUnwindTable = false
	}
}

// needExceptions comes before the keyword of an instruction that needs them.
func (p *parser) needExceptions() {
	if !p.unit.options.Exceptions {
		p.unsupported(p.offset(), "the instruction '"+p.spelling()+"'")
	}
}

func (p *parser) needPersonality(keywordAt int) {
	if p.function.personality == 0 {
		p.fail(keywordAt, "'%s' needs the function to name a personality routine", p.spellingAt(keywordAt))
	}
}

func (p *parser) invokeHead(h *head) (typeAt int) {
	p.needExceptions()
	p.skipKeyword()
	h.call = &p.newCallHead
	return p.readCallHead(h.call)
}

// invoke leaves the parser in the block on the normal edge, where the result counts as defined.
func (p *parser) invoke(h *head, keywordAt int) operand {
	g := p.g
	p.needPersonality(keywordAt)
	x := p.call(h.call, keywordAt+int(h.typeAt))
	p.needTo()
	at := p.offset()
	normal := p.destination()
	if p.spelling() != "unwind" {
		p.expected("'unwind'")
	}
	p.next()
	unwind := landing{at: p.offset()}
	pad := p.destination()
	if pad == normal {
		p.fail(at, "an invoke cannot return to its landing pad")
	}
	if node := p.site.node; node != 0 {
		call := &g.Calls[g.Nodes[node].Aux]
		call.Handler = p.handlerOf(pad)
		call.NoBuiltin = true
		for i := range unwind.values {
			unwind.values[i] = g.Make(op.Result, g.Module.Pointer, 0, uint64(len(call.Results)+i), node)
		}
		p.effect(op.BrUnwound)
		b := &g.Blocks[p.block]
		b.Weights = append(b.Weights, returnsPerException, 1)
	} else { // what the reader expands itself never throws
		if p.site.intrinsic != nil && p.site.intrinsic.name != "donothing" {
			p.unsupported(p.site.at, "an invoke of this intrinsic")
		}
		if p.site.assembly != nil && p.site.assembly.unwinds {
			p.unsupported(p.site.at, "an invoke of inline assembly that unwinds")
		}
		unwind.values = [2]dag.Value{g.Poison(g.Module.Pointer), g.Poison(g.Module.Pointer)}
		p.effect(op.Br)
	}
	returned := p.edgeBlock(normal)
	unwind.block = p.edgeBlock(pad)
	p.unwinds = append(p.unwinds, unwind)
	p.blocks[unwind.block].unwind = int32(len(p.unwinds))
	if p.site.node == 0 {
		p.impossible = append(p.impossible, [2]dag.BlockID{p.block, unwind.block})
	}
	p.block = returned
	return x
}

func (p *parser) handlerOf(pad dag.BlockID) module.HandlerID {
	state := &p.blocks[pad]
	if state.handler == 0 {
		state.handler = p.g.Exceptions.NewHandler()
	}
	return state.handler
}

// exceptionType reads the type of an exception and its selector.
func (p *parser) exceptionType() irType {
	at := p.offset()
	t := p.valueType()
	isOther := func(l leaf) bool { return !l.typ.isScalarPointer() && !l.typ.isScalarInt() }
	if p.types.leafCount(t) != 2 || slices.ContainsFunc(p.leaves(t), isOther) {
		p.unsupported(at, "an exception that is not a pair of pointers or integers")
	}
	return t
}

func (p *parser) landingPad() operand {
	g := p.g
	pad := landing{block: p.block, at: p.offset()}
	p.needExceptions()
	p.needPersonality(pad.at)
	p.next()
	last := g.Last(p.block)
	if p.block == entryBlock || p.blocks[p.block].isPad || !g.IsHead(last) && g.Code(last) != op.Phi {
		p.fail(pad.at, "a landingpad must come first after the phis of a block other than the entry")
	}
	p.blocks[p.block].isPad = true
	t := p.exceptionType()
	for i := range pad.values {
		pad.values[i] = g.Make(op.Phi, g.Module.Pointer, 0, 0)
	}
	p.pads = append(p.pads, pad)
	var handler module.Handler
	for p.peek() == tClause {
		keyword := p.spelling()
		p.next()
		if keyword == "cleanup" {
			handler.Cleanup = true
		} else {
			handler.Clauses = append(handler.Clauses, p.clause(keyword == "filter"))
		}
	}
	if !handler.Cleanup && len(handler.Clauses) == 0 {
		p.expected("'cleanup', 'catch' or 'filter'")
	}
	*g.Exceptions.Handler(p.handlerOf(p.block)) = handler
	return operand{t, p.assemble(t, func(i int, l leaf) dag.Value { return g.Resize(pad.values[i], l.typ.prim(), op.SignBits) })}
}

func (p *parser) clause(isFilter bool) module.Clause {
	at := p.offset()
	t := p.valueType()
	if isFilter && !p.types.is(t, arrayForm) {
		p.wrongType(at, "an array", t)
	} else if !isFilter && !t.isScalarPointer() {
		p.wrongType(at, "a pointer", t)
	}
	clause := module.Clause{IsFilter: isFilter}
	for _, v := range p.appendParts(nil, operand{t, p.onlyConstant(t)}) {
		clause.Types = append(clause.Types, p.typeID(v, at))
	}
	return clause
}

// typeID returns the number of the type that is described at an address.
func (p *parser) typeID(address dag.Value, at int) module.TypeID {
	g := p.g
	if g.IsInt(address, 0) {
		return g.Exceptions.TypeID(0)
	}
	id, offset := g.SymbolOf(address)
	if code := g.Code(address); code != op.Symbol && code != op.GotSymbol || offset != 0 {
		p.unsupported(at, "a type of exception that is neither a global nor null")
	}
	return g.Exceptions.TypeID(id)
}

func typeIDFor(p *parser, c *callSite) dag.Value {
	return p.g.Int(c.result.prim(), int64(p.typeID(p.arg(0), p.arguments[0].at)))
}

func (p *parser) resume() {
	p.next()
	if !p.unit.options.Exceptions { // none can be in flight, since landing pads are refused
		p.typed()
		p.effect(op.Unreachable)
		return
	}
	t := p.exceptionType()
	exception := p.g.Resize(p.part(operand{t, p.value(t)}, 0), p.pointer.prim(), op.ZeroBits)
	p.arguments = append(p.arguments[:0], argument{operand: operand{p.pointer, exception}})
	p.addCall(&callSite{address: p.g.Routine(resumeRoutine), result: voidType, fixed: 1, attributes: callAttributes{flags: noReturn}})
	p.effect(op.Unreachable)
}

// fillPads checks that invokes unwind to landing pads and that nothing else leads there, and gives the pads' phis their operands.
func (p *parser) fillPads() {
	g := p.g
	for _, edge := range p.unwinds {
		if !p.blocks[g.Blocks[edge.block].Succs[0]].isPad {
			p.fail(edge.at, "an invoke must unwind to a block that starts with a landingpad")
		}
	}
	for _, pad := range p.pads {
		for i, phi := range pad.values {
			p.values = p.values[:0]
			for _, pred := range g.Blocks[pad.block].Preds {
				edge := p.blocks[pred].unwind
				if edge == 0 {
					p.fail(pad.at, "only the unwinding of an invoke may lead to a landingpad")
				}
				p.values = append(p.values, p.unwinds[edge-1].values[i])
			}
			g.SetArgs(phi, p.values...)
		}
	}
}

// isOnNormalEdge reports whether an invoke's result is defined on the very edge between two blocks.
func (p *parser) isOnNormalEdge(definition, from, to dag.BlockID) bool {
	return p.blocks[definition].origin == from && p.g.Blocks[definition].Succs[0] == to
}
