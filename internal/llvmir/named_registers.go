package llvmir

// C's global register variables become intrinsics that name a reserved register.

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
)

var registerIntrinsics = []intrinsic{
	{"read_register", "nM", 0, nil}, {"read_volatile_register", "nM", 0, nil}, {"write_register", "vMn", 0, nil},
}

func (in *intrinsic) takesRegisterName() bool { return in.signature == "nM" || in.signature == "vMn" }

// registerAccess reads the arguments of a call of one of them, and what follows.
func (p *parser) registerAccess(c *callSite, result irType) dag.Value {
	g, tables := p.g, p.unit.assemblyTables()
	if tables == nil {
		p.unsupported(c.at, "the intrinsic llvm."+c.intrinsic.name)
	}
	p.need('(')
	if p.spelling() != "metadata" {
		p.expected("'metadata'")
	}
	p.next()
	at, name := p.offset(), ""
	p.unit.elements(p.unit.tupleAt(at), func(e element) { name = e.text })
	p.skipMetadata()
	p.arguments = p.arguments[:0]
	writes, t := c.intrinsic.signature[0] == 'v', result
	if writes {
		p.need(',')
		p.arguments = append(p.arguments, argument{at: p.offset()})
		p.arguments[0].operand = p.typed()
		t = p.arguments[0].typ
	}
	p.need(')')
	p.callAttributes(c)
	if !t.isScalarInt() || writes && result != voidType {
		p.fail(c.typeAt, "llvm.%s does not have this type", c.intrinsic.name)
	}
	row, _ := tables.Named(name)
	frame := &p.unit.options.Assembly.Frame
	switch {
	case row.Reg == 0 || row.OnlyClobbers:
		p.fail(at, "there is no register '%.80s'", name)
	case row.Reg == frame.StackPointer && writes:
		p.effect(op.SetStack, g.Resize(p.arguments[0].value, g.Module.Pointer, op.ZeroBits))
		return 0
	case row.Reg == frame.StackPointer:
		return g.Resize(g.Op(op.GetStack, g.Module.Pointer), t.prim(), op.ZeroBits)
	case row.Reg == frame.FramePointer && !writes:
		return g.Resize(g.Op(op.FrameAddress, g.Module.Pointer), t.prim(), op.ZeroBits)
	}
	c.result = result
	c.assembly = &assembly{constraints: "{" + name + "}"}
	if !writes {
		c.assembly.constraints = "=" + c.assembly.constraints
	}
	v := p.expandAssembly(c)
	g.Assemblies[c.assembly.statement-1].OnlyReserved = true
	return v
}
