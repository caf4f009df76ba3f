package llvmir

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// linkOfChain builds a CarryIntrinsic in the steps that clang has for __builtin_addc, which targets know.
func linkOfChain(p *parser, c *callSite) dag.Value {
	g, code := p.g, c.intrinsic.code
	a, b := p.arg(1), p.arg(2)
	t := g.Type(a)
	if t.IsVector() || !p.isPair(c.result, irType(prim.I8), irType(t)) {
		p.unsupported(c.at, intrinsicPrefix+c.intrinsic.name+" with these types")
	}
	carries := op.Uaddo
	if code == op.Sub {
		carries = op.Ult
	}
	in := g.Resize(p.test(op.Ne, p.arg(0), g.Int(prim.I8, 0)), t, op.ZeroBits)
	partial := p.binaryOp(code, a, b)
	result := p.binaryOp(code, partial, in)
	out := p.binaryOp(op.Or, p.test(carries, a, b), p.test(carries, partial, in))
	return p.pair(g.Op(op.Zext, prim.I8, out), result)
}
