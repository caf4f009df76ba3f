package llvmir

// The graph has no structs or arrays. A value of such a type is flattened into its leaves, the scalars
// and vectors in it, and each leaf is a value of its own:
//
//	%s = load { i32, [2 x float] }, ptr %p      three loads, at the offsets 0, 4 and 8
//	%f = extractvalue { i32, [2 x float] } %s, 1, 0      no node: %f names the second load

import (
	"fmt"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/prim"
)

// leaf is a scalar or vector inside an aggregate.
type leaf struct {
	typ    irType
	offset int64
}

// maxExpansion bounds the nodes and leaves that a function may have beyond one for each byte of its text.
const maxExpansion = 1 << 22

func (p *parser) checkValueType(t irType, at int) {
	if !t.isSimple() {
		p.checkAggregate(t, at)
	}
}

// checkAggregate fails unless values of the type, which is not simple, can be taken apart.
func (p *parser) checkAggregate(t irType, at int) {
	switch {
	case t == labelType || t == metadataType || p.types.is(t, foreignForm):
		p.unsupported(at, "a value of type "+p.types.spell(t))
	case t == voidType || p.types.is(t, functionForm):
		p.fail(at, "no value has the type %s", p.types.spell(t))
	}
	switch c := p.laidOut(t, at); {
	case c.foreign != voidType:
		p.unsupported(at, "a value of type "+p.types.spell(c.foreign))
	case c.leaves > maxLeaves:
		p.unsupported(at, fmt.Sprintf("a value with more than %d fields and elements", maxLeaves))
	}
}

// checkGrowth keeps a short text with large aggregates or vectors from using up the
// memory. It counts nodes and parts; the caller tells it of more operands or parameters.
func (p *parser) checkGrowth(more int) {
	p.allowance -= more
	if len(p.g.Nodes)+len(p.parts) > p.allowance {
		p.tooManyValues()
	}
}

func (p *parser) tooManyValues() {
	p.unsupported(p.offset(), fmt.Sprintf("text that expands to more than %d values", maxExpansion))
}

// newParts returns the value of an aggregate whose leaves the caller appends to p.parts.
func (p *parser) newParts() dag.Value {
	p.checkGrowth(0)
	return dag.Value(len(p.parts))
}

// leafCount needs a type that is simple or laid out.
func (tt *typeTable) leafCount(t irType) int {
	if t.isSimple() {
		return 1
	}
	return tt.at(t).leaves
}

// leaves lists the leaves of a value's type. The list lasts until the next call.
func (p *parser) leaves(t irType) []leaf {
	p.leafList = p.leafList[:0]
	p.addLeaves(t, 0)
	return p.leafList
}

func (p *parser) addLeaves(t irType, offset int64) {
	if t.isSimple() {
		p.leafList = append(p.leafList, leaf{t, offset})
		return
	}
	switch c := p.types.at(t); {
	case c.leaves == 0:
	case c.form == arrayForm:
		for i := range c.count {
			p.addLeaves(c.elem, offset+i*(c.size/c.count))
		}
	default:
		for i, field := range c.fields {
			p.addLeaves(field, offset+c.places[i].offset)
		}
	}
}

// part returns leaf i of a value.
func (p *parser) part(x operand, i int) dag.Value {
	if x.typ.isSimple() {
		return x.value
	}
	return p.parts[int(x.value)+i]
}

func (p *parser) appendParts(list []dag.Value, x operand) []dag.Value {
	if x.typ.isSimple() {
		return append(list, x.value)
	}
	return append(list, p.parts[x.value:][:p.types.leafCount(x.typ)]...)
}

// assemble makes a value of any type from its leaves.
func (p *parser) assemble(t irType, build func(i int, l leaf) dag.Value) dag.Value {
	if t.isSimple() {
		return build(0, leaf{typ: t})
	}
	first := p.newParts()
	for i, l := range p.leaves(t) {
		v := build(i, l)
		p.parts = append(p.parts, v)
	}
	return first
}

func (p *parser) fill(t irType, build func(prim.Type) dag.Value) dag.Value {
	return p.assemble(t, func(_ int, l leaf) dag.Value { return build(l.typ.prim()) })
}

// pair makes a struct of two simple values.
func (p *parser) pair(a, b dag.Value) dag.Value {
	first := p.newParts()
	p.parts = append(p.parts, a, b)
	return first
}

// path reads the indices of extractvalue or insertvalue, and returns the member's type and first leaf.
func (p *parser) path(t irType) (member irType, first int) {
	p.need(',')
	for more := true; more; more = p.takeComma() {
		at := p.offset()
		index := p.count()
		if t.isSimple() {
			p.fail(at, "%s has no members", t)
		}
		switch c := p.types.at(t); {
		case c.form == arrayForm && index < c.count:
			t = c.elem
			first += int(index) * p.types.leafCount(t)
		case c.form == structForm && index < int64(len(c.fields)):
			t = c.fields[index]
			first += c.places[index].leaf
		default:
			p.fail(at, "%s has no member %d", p.types.spell(t), index)
		}
	}
	return t, first
}

func (p *parser) extractValue(h *head) operand {
	x := p.first(h)
	t, first := p.path(x.typ)
	if t.isSimple() {
		return operand{t, p.part(x, first)}
	}
	return operand{t, x.value + dag.Value(first)}
}

func (p *parser) insertValue(h *head) operand {
	x := p.first(h)
	p.need(',')
	at := p.offset()
	member := p.typed()
	t, first := p.path(x.typ)
	if t != member.typ {
		p.wrongType(at, p.types.spell(t), member.typ)
	}
	result := p.newParts()
	p.parts = p.appendParts(p.parts, x)
	for i := range p.types.leafCount(t) {
		p.parts[int(result)+first+i] = p.part(member, i)
	}
	return operand{x.typ, result}
}
