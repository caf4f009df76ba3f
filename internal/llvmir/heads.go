package llvmir

// The common instructions are read in two parts. The head depends on nothing but its text, so it is a phrase; see phrases.go.

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// head is what an instruction says before its first operand, checked as far as that goes.
// For other kinds than those of readHead it has just the kind, and the cursor stays at the keyword.
type head struct {
	kind          kind
	code          op.Code
	flags         prim.Flags
	isAtomic      bool
	isConditional bool // a branch
	hasEntries    bool // a phi
	holds         bool // a comparison whose code is op.Const
	// namesAccessed is set where a load or getelementptr states a type apart from the pointer.
	namesAccessed bool
	typeAt        int32  // from the keyword to the first type
	typ           irType // of the first operand
	accessed      irType // by a load or a getelementptr
	access        dag.Access
	call          *callHead
}

// learnHead reads one that p.headPhrases has just failed to take. It lasts until the next.
func (p *parser) learnHead() *head {
	h := &p.newHead
	p.readHead(h)
	if h.call != nil && h.call.returned.hasPlaces() {
		return h
	}
	if number := p.headPhrases.add(&p.lexer); number != noPhrase {
		if h.call != nil {
			h.call = new(*h.call)
		}
		p.heads = append(roomy(p.heads[:number]), *h)
	}
	return h
}

func (p *parser) readHead(h *head) {
	start := p.offset()
	*h = head{kind: p.peek()}
	typeAt := start
	switch h.kind {
	case tIntBinary, tFloatBinary:
		p.binaryHead(h)
	case tIcmp, tFcmp:
		p.comparisonHead(h)
	case tCast, tPtrToInt, tIntToPtr, tAddrSpaceCast:
		p.castHead(h)
	case tSelect:
		typeAt = p.selectHead(h)
	case tGetElementPtr:
		typeAt = p.addressHead(h)
	case tLoad:
		typeAt = p.loadHead(h)
	case tStore:
		typeAt = p.storeHead(h)
	case tAlloca:
		typeAt = p.allocaHead(h)
	case tPhi:
		p.phiHead(h)
	case tBr:
		p.branchHead(h)
	case tCall, tTail:
		typeAt = p.callHead(h)
	case tInvoke:
		typeAt = p.invokeHead(h)
	case tExtractElement, tInsertElement, tShuffleVector:
		p.skipKeyword()
		p.openOperands()
		h.typ = p.typeIf(irType.isVector, "a vector")
	case tExtractValue, tInsertValue, tFreeze:
		p.skipKeyword()
		h.typ = p.valueType()
	}
	h.typeAt = int32(typeAt - start)
}

// first reads the first operand of an instruction.
func (p *parser) first(h *head) operand { return operand{h.typ, p.value(h.typ)} }

// parameterHead is what a parameter or an argument says before its name or value.
type parameterHead struct {
	typ irType
	paramAttributes
}

// parameterHead reads one, and returns its type.
func (p *parser) parameterHead(a *paramAttributes) irType {
	if number := p.parameterPhrases.take(&p.lexer); number != noPhrase {
		h := &p.parameterHeads[number]
		*a = h.paramAttributes
		return h.typ
	}
	t := p.parseType()
	p.paramAttributes(a)
	if !a.hasPlaces() {
		if number := p.parameterPhrases.add(&p.lexer); number != noPhrase {
			p.parameterHeads = append(roomy(p.parameterHeads[:number]), parameterHead{t, *a})
		}
	}
	return t
}
