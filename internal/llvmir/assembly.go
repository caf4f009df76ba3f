package llvmir

import (
	"strings"

	"github.com/tdgen/tdgen/internal/dag"
	"github.com/tdgen/tdgen/runtime/op"
)

// assembly is inline assembly with an empty template, which programs use to hide a
// value or the state of memory from the optimizer.
type assembly struct {
	hasEffects  bool
	constraints string
}

type assemblyOutput struct {
	constraint string
	address    *argument // where it is stored, if it is not returned
	input      *argument // what it holds before the assembly, and so after it
}

func (p *parser) inlineAssembly() *assembly {
	a, at := &assembly{}, p.start
	for p.next(); p.tok == tAsmFlag || p.tok == tFunctionAttribute; p.next() {
		a.hasEffects = a.hasEffects || p.tok == tAsmFlag && p.number != 0
	}
	if strings.TrimSpace(p.stringLiteral()) != "" {
		p.unsupported(at, "inline assembly with a template that is not empty")
	}
	p.expect(tComma)
	a.constraints = p.stringLiteral()
	return a
}

// assemblyOutputs pairs the constraints with the arguments.
func (p *parser) assemblyOutputs(c *callSite) (outputs []assemblyOutput) {
	const mostOutputs = 256
	used := 0
	nextArgument := func() *argument {
		if used++; used > len(p.arguments) {
			p.fail(c.at, "the constraints need more arguments")
		}
		return &p.arguments[used-1]
	}
	for constraint := range strings.SplitSeq(c.assembly.constraints, ",") {
		indirect := strings.Contains(constraint, "*")
		c.assembly.hasEffects = c.assembly.hasEffects || indirect || constraint == "~{memory}"
		switch {
		case constraint == "" || constraint[0] == '~':
		case constraint[0] == '=':
			out := assemblyOutput{constraint: strings.TrimLeft(constraint, "=&*")}
			if indirect {
				out.address = nextArgument()
			}
			if outputs = append(outputs, out); len(outputs) > mostOutputs {
				p.unsupported(c.at, "inline assembly with so many outputs")
			}
		case isDigit(constraint[0]):
			_, tied := pastDigits(constraint, 0)
			if tied >= uint64(len(outputs)) {
				p.fail(c.at, "the constraint '%s' names no output", constraint)
			}
			outputs[tied].input = nextArgument()
		default:
			input := nextArgument()
			for i := range outputs {
				if constraint[0] == '{' && outputs[i].constraint == constraint {
					outputs[i].input = input
				}
			}
		}
	}
	if used != len(p.arguments) {
		p.fail(c.at, "the constraints need fewer arguments")
	}
	return outputs
}

func (p *parser) expandAssembly(c *callSite) dag.Value {
	g := p.g
	var results []assemblyOutput
	for _, out := range p.assemblyOutputs(c) {
		switch {
		case out.input == nil && strings.HasPrefix(out.constraint, "{"):
			p.unsupported(c.at, "reading a register with inline assembly")
		case out.input != nil && !out.input.typ.isSimple():
			p.unsupported(out.input.at, "an aggregate as an operand of inline assembly")
		case out.address == nil:
			results = append(results, out)
		case !out.address.typ.isScalarPointer():
			p.wrongType(out.address.at, "a pointer", out.address.typ)
		case out.input != nil:
			g.Store(dag.NewAccess(out.input.typ.prim(), 1).WithSpace(out.address.typ.space()), out.input.value, out.address.value)
		}
	}
	if c.assembly.hasEffects {
		p.effect(op.Barrier)
	}
	if c.result == voidType && len(results) == 0 {
		return 0
	}
	if c.result == voidType || len(results) != p.types.leafCount(c.result) {
		p.fail(c.typeAt, "the constraints give %d results", len(results))
	}
	return p.assemble(c.result, func(i int, l leaf) dag.Value {
		t, input := l.typ.prim(), results[i].input
		switch {
		case input == nil:
			return g.Op(op.Opaque, t, g.Bits(t, 0))
		case input.typ.prim().Bits() == t.Bits():
			return g.Op(op.Opaque, t, g.Op(op.Bitcast, t, input.value))
		case !t.IsInt() || t.IsVector() || !input.typ.prim().IsInt() || input.typ.isVector():
			p.unsupported(input.at, "tying operands of different sizes")
		}
		return g.Op(op.Opaque, t, g.Resize(input.value, t, op.ZeroBits))
	})
}
