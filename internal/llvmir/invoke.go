package llvmir

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
)

// Exceptions are not supported. But a program that aborts instead of unwinding may still hold landing pads, from
// libraries that were built for either. It then defines a stub for their personality routine. A routine without
// a result cannot ask the unwinder to enter a landing pad, so there an invoke is a call and a jump.

// personality reads the routine that a function names for its landing pads. It returns zero for anything but a name.
func (m *moduleParser) personality() (id module.SymbolID) {
	t := m.valueType()
	if m.tok == tGlobal {
		id = m.symbol()
	}
	m.value(t)
	return id
}

// checkPadsAreDead refuses the current instruction unless the function's personality routine is a stub.
func (p *parser) checkPadsAreDead() {
	g := p.unit.globals[p.function.personality]
	if g != nil && g.sameAs != 0 { // optimizers merge empty functions
		g = p.unit.globals[g.sameAs]
	}
	if g == nil || g.function == nil || g.function.bodyStart == 0 || g.function.result.typ != voidType || g.linkage == weak {
		p.unsupported(p.start, "the instruction '"+p.spelling()+"'")
	}
}

func (p *parser) invoke() operand {
	p.checkPadsAreDead()
	p.next()
	p.site = callSite{}
	x := p.callOperands(&p.site)
	p.expect(tTo)
	at := p.start
	normal := p.destination()
	if p.spelling() != "unwind" {
		p.expected("'unwind'")
	}
	p.next()
	pad := p.destination()
	if pad == normal {
		p.fail(at, "an invoke cannot return to its landing pad")
	}
	p.jump(normal)
	p.g.AddEdge(p.block, pad)
	p.impossible = append(p.impossible, [2]dag.BlockID{p.block, pad})
	return x
}

func (p *parser) landingPad() operand {
	p.checkPadsAreDead()
	p.next()
	t := p.valueType()
	for p.tok == tClause {
		hasValue := p.number != 0
		p.next()
		if hasValue {
			p.typed()
		}
	}
	return operand{t, p.fill(t, p.g.Poison)}
}
