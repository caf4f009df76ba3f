package llvmir

// Programs use an empty template to hide a value or the state of memory from the optimizer. Every target takes that.

import (
	"strings"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/support/inlineasm"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

type assemblyOutput struct {
	register string    // in braces, if the constraint names one
	address  *argument // where it is stored, if it is not returned
	input    *argument // what it holds before the assembly, and so after it
}

// placeOf returns the first register or the first number of an output that a constraint allows, if there is one.
// Whatever else it allows is the compiler's choice, which no program can rely on.
func placeOf(constraint string) (register string, output uint64, tied bool) {
	for i := 0; i < len(constraint); i++ {
		switch c := constraint[i]; {
		case c == '{':
			name, _, _ := strings.Cut(constraint[i:], "}")
			return strings.ToLower(name) + "}", 0, false
		case c == '^': // a code of two characters follows
			i += 2
		case c == '@' && i+1 < len(constraint) && isDigit(constraint[i+1]): // a length and a code follow
			i += 1 + int(constraint[i+1]-'0')
		case isDigit(c):
			_, output = pastDigits(constraint, i)
			return "", output, true
		}
	}
	return "", 0, false
}

// assemblyOutputs pairs the constraints with the arguments.
func (p *parser) assemblyOutputs(c *callSite) (outputs []assemblyOutput) {
	used := 0
	nextArgument := func() *argument {
		used++
		if used > len(p.arguments) {
			p.fail(c.at, "the constraints need more arguments")
		}
		return &p.arguments[used-1]
	}
	for constraint := range strings.SplitSeq(c.assembly.constraints, ",") {
		indirect := strings.Contains(constraint, "*")
		c.assembly.hasEffects = c.assembly.hasEffects || indirect || constraint == "~{memory}"
		switch register, output, tied := placeOf(constraint); {
		case constraint == "" || constraint[0] == '~':
		case constraint[0] == '+' || constraint[0] == '!' || constraint[0] == '=' && tied:
			p.unsupported(c.at, "the constraint '"+constraint+"'")
		case constraint[0] == '=':
			out := assemblyOutput{register: register}
			if indirect {
				out.address = nextArgument()
			}
			outputs = append(outputs, out)
			if len(outputs) > inlineasm.MaxOperands {
				p.unsupported(c.at, "inline assembly with so many outputs")
			}
		case tied && output >= uint64(len(outputs)):
			p.fail(c.at, "the constraint '%s' names no output", constraint)
		case tied:
			p.tie(&outputs[output], nextArgument(), indirect)
		default:
			input := nextArgument()
			for i := range outputs {
				if register != "" && outputs[i].register == register {
					p.tie(&outputs[i], input, indirect)
				}
			}
		}
	}
	if used != len(p.arguments) {
		p.fail(c.at, "the constraints need fewer arguments")
	}
	return outputs
}

// tie puts an input where an output is. An indirect input is the address of its value.
func (p *parser) tie(out *assemblyOutput, input *argument, indirect bool) {
	switch {
	case !input.typ.isSimple():
		p.unsupported(input.at, "an aggregate as an operand of inline assembly")
	case indirect && out.address != nil && out.address.operand == input.operand: // it is there already
	case indirect:
		p.unsupported(input.at, "tying an operand in memory to another place")
	case out.input != nil && out.input.operand != input.operand:
		p.unsupported(input.at, "tying two inputs to one output")
	default:
		out.input = input
	}
}

func (p *parser) emptyAssembly(c *callSite) dag.Value {
	g := p.g
	var results []assemblyOutput
	for _, out := range p.assemblyOutputs(c) {
		switch {
		case out.input == nil && out.register != "":
			p.unsupported(c.at, "reading a register with inline assembly")
		case out.address == nil:
			results = append(results, out)
		case !out.address.typ.isScalarPointer():
			p.wrongType(out.address.at, "a pointer", out.address.typ)
		case out.input != nil:
			t := p.storedType(out.address)
			g.Store(dag.NewAccess(t, 1).WithSpace(out.address.typ.space()), p.tiedValue(out.input, t), out.address.value)
		}
	}
	if c.assembly.hasEffects {
		p.values = p.values[:0]
		for i := range p.arguments {
			p.values = p.appendParts(p.values, p.arguments[i].operand)
		}
		p.checkGrowth(len(p.values))
		p.effect(op.Barrier, p.values...)
	}
	if !p.hasAssemblyResults(c, len(results)) {
		return 0
	}
	return p.assemble(c.result, func(i int, l leaf) dag.Value {
		t := l.typ.prim()
		input := results[i].input
		if input == nil {
			return g.Op(op.Opaque, t, g.Bits(t, 0))
		}
		return g.Op(op.Opaque, t, p.tiedValue(input, t))
	})
}

// tiedValue returns what an output of type t finds in the place of an input.
func (p *parser) tiedValue(input *argument, t prim.Type) dag.Value {
	from := input.typ.prim()
	if from.Bits() == t.Bits() {
		return p.g.Op(op.Bitcast, t, input.value)
	}
	if !t.IsInt() || t.IsVector() || !from.IsInt() || from.IsVector() {
		p.unsupported(input.at, "tying operands of different sizes")
	}
	return p.g.Resize(input.value, t, op.ZeroBits)
}

// storedType returns the type of an output in memory.
func (p *parser) storedType(address *argument) prim.Type {
	element := p.elementType(address)
	if element == voidType {
		p.fail(address.at, "an output in memory needs the attribute elementtype")
	}
	t := p.registerType(element, address.at)
	if t == prim.Void {
		p.unsupported(address.at, "tying operands of different sizes")
	}
	return t
}
