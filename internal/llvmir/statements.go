package llvmir

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/op"
)

// The statements of a block, and the choice among instructions.

func (p *parser) basicBlock(entry bool) {
	p.defineBlock(entry)
	p.inPhis = true
	for {
		at, target := p.offset(), unnamed
		if p.sees('%') {
			target = p.result()
		} else if p.sees('#') && !isDigit(p.ahead(1)) {
			p.debugRecord()
			continue
		}
		p.g.Pos = module.Pos(at + 1)
		first := dag.Value(len(p.g.Nodes))
		start := p.offset()
		var h *head
		if number := p.headPhrases.take(&p.lexer); number != noPhrase {
			h = &p.heads[number]
		} else {
			h = p.learnHead()
		}
		p.inPhis = p.inPhis && h.kind == tPhi
		x := p.instruction(h, start)
		p.attachments()
		p.checkGrowth(0)
		if x.typ != voidType {
			p.define(target, x)
		} else if target != unnamed {
			p.fail(at, "an instruction without a result cannot have a name")
		}
		if p.keepsSource {
			p.noteSource(x, at, first)
		}
		if h.kind >= tRet && h.kind <= tUnreachable {
			return
		}
	}
}

// noteSource keeps the location and the name of the instruction at an offset. Nodes from first on were built for it.
func (p *parser) noteSource(x operand, at int, first dag.Value) {
	if p.debug.info != nil {
		p.locate(at)
	}
	if p.unit.options.KeepNames && p.src[at] == '%' {
		p.keepName(x, at, first)
	}
}

func (p *parser) debugRecord() {
	if p.seesText("#dbg_value(") { // most are, and they say nothing that is used
		p.skip(len("#dbg_value"))
	} else {
		name := p.spelling()[len("#"):]
		p.next()
		p.noteMarker(name, false)
	}
	p.skipBrackets()
}

// instruction reads what follows a head, which starts at an offset. Some kinds can be constant expressions too.
func (p *parser) instruction(h *head, at int) operand {
	switch h.kind {
	case tIntBinary, tFloatBinary:
		return p.binary(h)
	case tIcmp, tFcmp:
		return p.compare(h)
	case tCast, tPtrToInt, tIntToPtr, tAddrSpaceCast:
		return p.cast(h, at)
	case tSelect:
		return p.choose(h, at+int(h.typeAt))
	case tGetElementPtr:
		return p.getElementPtr(h, at+int(h.typeAt))
	case tLoad:
		return p.load(h, at+int(h.typeAt))
	case tStore:
		p.store(h, at+int(h.typeAt))
	case tPhi:
		return p.phi(h, at)
	case tBr:
		p.br(h)
	case tCall, tTail:
		return p.call(h.call, at+int(h.typeAt))
	case tFneg:
		return p.negate()
	case tExtractElement, tInsertElement:
		return p.element(h)
	case tShuffleVector:
		return p.shuffleVector(h)
	case tAlloca:
		return p.alloca(h, at+int(h.typeAt))
	case tFreeze:
		x := p.first(h)
		return operand{x.typ, p.assemble(x.typ, func(i int, _ leaf) dag.Value { return p.freeze(p.part(x, i)) })}
	case tExtractValue:
		return p.extractValue(h)
	case tInsertValue:
		return p.insertValue(h)
	case tFence:
		p.fence()
	case tCmpxchg:
		return p.cmpxchg()
	case tAtomicRMW:
		return p.atomicRMW()
	case tVaArg:
		return p.vaArg()
	case tRet:
		p.ret()
	case tSwitch:
		p.switchOn()
	case tIndirectBr:
		p.indirectBr()
	case tInvoke:
		return p.invoke(h, at)
	case tCallBr:
		return p.callBr()
	case tLandingPad:
		return p.landingPad()
	case tResume:
		p.resume()
	case tUnreachable:
		p.next()
		p.effect(op.Unreachable)
	case tForeignInstruction:
		p.unsupported(p.offset(), "the instruction '"+p.spelling()+"'")
	case tLabel, tCloseBrace:
		p.fail(p.offset(), "the block before this has no terminator")
	default:
		p.expected("an instruction")
	}
	return operand{}
}
