package llvmir

// A phi names blocks that may come later in the text, and in any order, while the graph wants its operands in
// the order of the block's predecessors. So its entries are kept until the body has been read:
//
//	%x = phi i32 [ 1, %b ], [ %y, %a ]
//
// becomes (phi %y, 1) if the predecessors turn out to be a and b.

import (
	"cmp"
	"strconv"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/op"
)

// phi waits for its block's predecessors to be known.
type phi struct {
	operand
	block       dag.BlockID
	at          int32
	first, last int32 // its entries in parser.incoming
}

type incoming struct {
	value dag.Value
	local localID // unless the value is a constant
	block dag.BlockID
	at    int32
}

// computed is the local of a constant expression that needs nodes. It is read again, into its block.
const computed = unnamed - 1

func (p *parser) phiHead(h *head) {
	p.skipKeyword()
	p.flags(fastMath)
	h.typ = p.valueType()
	h.hasEntries = p.take('[')
}

func (p *parser) phi(h *head, at int) operand {
	g, t := p.g, h.typ
	if !p.inPhis {
		p.fail(at, "a phi must come before the other instructions of its block")
	}
	x := operand{t, p.assemble(t, func(_ int, l leaf) dag.Value { return g.Make(op.Phi, l.typ.prim(), 0, 0) })}
	first := len(p.incoming)
	for more := h.hasEntries; more; more = p.nextEntry() {
		in := incoming{at: int32(p.offset()), local: unnamed}
		if p.sees('%') {
			in.local = p.takeLocal()
			if l := p.local(in.local); l.typ != t {
				p.useEarly(l, t, int(in.at))
			}
		} else {
			lastPhi := g.Last(p.block)
			for in.value = p.constant(t); g.Last(p.block) != lastPhi; in.local = computed {
				g.Remove(g.Last(p.block))
			}
		}
		p.need(',')
		in.block = p.blockNamed()
		grow.Reserve(&p.incoming, 1)
		p.incoming = append(p.incoming, in)
	}
	grow.Reserve(&p.phis, 1)
	p.phis = append(p.phis, phi{x, p.block, int32(at), int32(first), int32(len(p.incoming))})
	return x
}

// nextEntry moves past the end of a phi's entry, and the start of another if there is one.
func (p *parser) nextEntry() bool {
	if p.seesText("], [ ") {
		p.skip(len("], [ "))
		return true
	}
	p.need(']')
	if !p.takeComma() {
		return false
	}
	p.need('[')
	return true
}

// fillPhis gives each phi its operands, in the order of its block's predecessors.
func (p *parser) fillPhis() {
	g := p.g
	for i := range p.phis {
		f := &p.phis[i]
		stamp := int32(i + 1)
		unmatched, undominated := p.indexEntries(f, stamp)
		values := p.values[:0]
		for _, pred := range g.Blocks[f.block].Preds {
			from := &p.blocks[p.blocks[pred].origin]
			if from.phi == stamp {
				from.phi = -stamp
				unmatched--
			} else if from.phi != -stamp {
				p.fail(int(f.at), "the phi has no value for the predecessor %s", p.blockName(from.origin))
			}
			values = append(values, p.incoming[from.entry].value)
		}
		p.values = values
		for j := f.first; unmatched > 0; j++ {
			if in := &p.incoming[j]; p.blocks[in.block].phi == stamp {
				p.fail(int(in.at), "%s is not a predecessor of the phi's block", p.blockName(in.block))
			}
		}
		if undominated != 0 {
			p.notDominated(int(undominated))
		}
		if f.typ.isSimple() {
			g.SetArgs(f.value, values...)
		} else {
			p.fillParts(f, values)
		}
	}
}

// fillParts gives the phis of an aggregate's leaves their operands.
func (p *parser) fillParts(f *phi, values []dag.Value) {
	p.seek(int(f.at))
	p.checkGrowth(len(values) * p.types.leafCount(f.typ))
	for part := range p.types.leafCount(f.typ) {
		for _, v := range values {
			p.valueStack = append(p.valueStack, p.part(operand{f.typ, v}, part))
		}
		p.g.SetArgs(p.part(f.operand, part), p.valueStack...)
		p.valueStack = p.valueStack[:0]
	}
}

// indexEntries gives a phi's entries their values, and notes in each block that it lists where the entry is.
// It counts those blocks, and returns the offset of a value that is not available in its own.
func (p *parser) indexEntries(f *phi, stamp int32) (blocks int, undominated int32) {
	for i := f.first; i < f.last; i++ {
		in := &p.incoming[i]
		switch in.local {
		case unnamed:
		case computed:
			p.g.AtEnd(in.block)
			in.value = p.reread(in, f.typ)
		default:
			l := p.local(in.local)
			in.value = l.value
			isNear := l.block == in.block || l.block == entryBlock
			if !isNear && !p.isAvailable(l.block, in.block) && !p.isOnNormalEdge(l.block, in.block, f.block) {
				undominated = cmp.Or(undominated, in.at)
			}
		}
		if from := &p.blocks[in.block]; from.phi == stamp {
			p.checkRepeatedEntry(f.typ, in, p.incoming[from.entry])
		} else {
			from.phi = stamp
			from.entry = i
			blocks++
		}
	}
	return blocks, undominated
}

func (p *parser) checkRepeatedEntry(t irType, in *incoming, other incoming) {
	if in.local == computed && other.local == computed { // built side by side, equal expressions share their nodes
		other.value = p.reread(&other, t)
	}
	for part := range p.types.leafCount(t) {
		a := p.part(operand{t, in.value}, part)
		b := p.part(operand{t, other.value}, part)
		if p.g.Resolve(a) != p.g.Resolve(b) {
			p.fail(int(in.at), "the phi has two values for the predecessor %s", p.blockName(in.block))
		}
	}
}

func (p *parser) reread(in *incoming, t irType) dag.Value {
	p.g.Pos = module.Pos(in.at + 1)
	p.seek(int(in.at))
	return p.value(t)
}

// blockName finds a block's name, for a message.
func (p *parser) blockName(b dag.BlockID) string {
	isIt := func(l local) bool { return l.typ == labelType && l.block == b }
	for number, l := range p.numberedLocals {
		if isIt(l) {
			return "%" + strconv.Itoa(number)
		}
	}
	for _, e := range p.localNames.entries {
		if isIt(p.namedLocals[^e.value]) {
			if e.hash&1 != 0 {
				return "%" + e.text
			}
			return "%" + quoteName(e.text)
		}
	}
	return "block"
}
