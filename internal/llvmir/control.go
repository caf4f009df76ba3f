package llvmir

import (
	"math"
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

func (p *parser) effect(code op.Code, args ...dag.Value) dag.Value {
	return p.g.Make(code, prim.Void, 0, 0, args...)
}

func (p *parser) ret() {
	p.next()
	t := p.function.result.typ
	p.expectType(t)
	p.callHook(p.function.attributes.exitHook)
	p.values = p.values[:0]
	if t != voidType {
		x := operand{t, p.value(t)}
		p.values = p.appendParts(p.values, x)
		p.checkGrowth(len(p.values))
	}
	p.effect(op.Ret, p.values...)
}

// destination reads "label %name".
func (p *parser) destination() dag.BlockID {
	if p.seesText("label ") {
		p.skip(len("label "))
	} else {
		p.expect(tLabelType)
	}
	return p.successor()
}

// successor reads just the name.
func (p *parser) successor() dag.BlockID {
	at := p.offset()
	b := p.blockNamed()
	if b == entryBlock {
		p.fail(at, "nothing may branch to the entry block")
	}
	return b
}

// branchTo makes b a successor of the current block, unless it is one, and returns its index among them.
func (p *parser) branchTo(b dag.BlockID) int32 {
	state := &p.blocks[b]
	if state.from != p.block {
		state.from = p.block
		state.edge = int32(len(p.g.Blocks[p.block].Succs))
		p.g.AddEdge(p.block, b)
	}
	return state.edge
}

func (p *parser) jump(to dag.BlockID) {
	p.branchTo(to)
	p.effect(op.Br)
}

// edgeBlock gives the current block a successor that only leads to another, and leaves the cursor there.
func (p *parser) edgeBlock(to dag.BlockID) dag.BlockID {
	edge := p.newBlock()
	p.blocks[edge].origin = p.block
	p.g.AddEdge(p.block, edge)
	p.g.AddEdge(edge, to)
	p.g.AtEnd(edge)
	p.effect(op.Br)
	return edge
}

func (p *parser) branchHead(h *head) {
	p.skipKeyword()
	h.isConditional = !p.accept(tLabelType)
	if h.isConditional {
		p.expectType(boolType)
	}
}

func (p *parser) br(h *head) {
	if !h.isConditional {
		p.jump(p.successor())
		return
	}
	condition := p.valueAndComma(boolType)
	yes := p.destination()
	p.need(',')
	no := p.destination()
	if yes == no {
		p.jump(yes)
		return
	}
	p.g.AddEdge(p.block, yes)
	p.g.AddEdge(p.block, no)
	p.effect(op.Brcond, condition)
	if weights := p.weights(p.attachments()); len(weights) == 2 {
		b := &p.g.Blocks[p.block]
		b.Weights = append(b.Weights, weights...)
	}
}

func (p *parser) switchOn() {
	p.next()
	at := p.offset()
	x := p.typed()
	if !x.typ.isScalarInt() {
		p.wrongType(at, "an integer", x.typ)
	}
	p.need(',')
	otherwise := p.destination()
	p.need('[')
	first := len(p.cases)
	p.caseKeys = p.caseKeys[:0]
	for !p.take(']') {
		at := p.offset()
		p.expectType(x.typ)
		v := p.onlyConstant(x.typ)
		if p.g.Code(v) != op.Const {
			p.fail(at, "a case must be an integer constant")
		}
		p.need(',')
		p.cases = append(p.cases, dag.Case{Value: v, Target: p.destination()})
		p.caseKeys = append(p.caseKeys, uint64(v)<<32|uint64(at))
	}
	// Equal constants are one node.
	slices.Sort(p.caseKeys)
	for i := 1; i < len(p.caseKeys); i++ {
		if p.caseKeys[i]>>32 == p.caseKeys[i-1]>>32 {
			p.fail(int(uint32(p.caseKeys[i])), "the switch has this case twice")
		}
	}
	p.addSwitch(x.value, otherwise, slices.Clip(p.cases[first:]), p.weights(p.attachments()))
}

// addSwitch ends the block. The weights, if there are any, start with the default's.
func (p *parser) addSwitch(v dag.Value, otherwise dag.BlockID, cases []dag.Case, weights []uint32) {
	g := p.g
	p.branchTo(otherwise)
	for _, c := range cases {
		p.branchTo(c.Target)
	}
	b := &g.Blocks[p.block]
	if len(b.Succs) == 1 {
		p.effect(op.Br)
		return
	}
	if len(weights) == len(cases)+1 {
		b.Weights = append(b.Weights, make([]uint32, len(b.Succs))...)
		b.Weights[0] = weights[0]
		for i, weight := range weights[1:] {
			cases[i].Weight = weight
			sum := &b.Weights[p.branchTo(cases[i].Target)]
			*sum += min(weight, math.MaxUint32-*sum)
		}
	}
	g.Switches = append(g.Switches, dag.Switch{Default: otherwise, Cases: cases})
	g.Make(op.Switch, prim.Void, 0, uint64(len(g.Switches)-1), v)
}

func (p *parser) indirectBr() {
	g := p.g
	p.next()
	address := p.address()
	p.need(',')
	p.need('[')
	first := len(p.cases)
	var never []dag.BlockID
	for more := !p.sees(']'); more; more = p.takeComma() {
		b := p.destination()
		state := &p.blocks[b]
		if state.from == -p.block {
			continue
		}
		// A negative number marks it as listed, but not yet as a successor.
		state.from = -p.block
		if state.label == 0 {
			never = append(never, b)
		} else {
			p.cases = append(p.cases, dag.Case{Target: b})
		}
	}
	p.need(']')
	switch targets := slices.Clip(p.cases[first:]); {
	case len(targets) == 0:
		p.effect(op.Unreachable)
	case p.function.numberedLabels:
		for i, c := range targets {
			targets[i].Value = g.Int(address.typ.prim(), p.unit.globals[p.blocks[c.Target].label].label)
		}
		p.addSwitch(address.value, targets[0].Target, targets[1:], nil)
	default:
		p.effect(op.IndirectBr, g.Resize(address.value, g.Module.Pointer, op.ZeroBits))
		for _, c := range targets {
			edge := p.edgeBlock(c.Target)
			g.Blocks[edge].Label = p.blocks[c.Target].label
		}
	}
	// No address leads to these, but their phis list this block.
	for _, b := range never {
		g.AddEdge(p.block, b)
		p.impossible = append(p.impossible, [2]dag.BlockID{p.block, b})
	}
}
