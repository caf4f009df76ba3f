package llvmir

import (
	"fmt"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/op"
)

// CheckCalls applies to a body that has been read what its callees' attributes, and its own, say about calls.
// An error is a *dag.Error. It returns the warnings that callees ask for.
func (u *Unit) CheckCalls(g *dag.Graph) (warnings []module.Error, err error) {
	defer catch(&err)
	if !u.hasWaryCallees {
		return nil, nil
	}
	if u.globals[g.Function.Symbol].function.attributes.flags&noBuiltinCalls != 0 {
		for i := range g.Calls {
			g.Calls[i].NoBuiltin = true
		}
	}
	p := &parser{lexer: lexer{src: u.src}, unit: u}
	for _, b := range reachableBlocks(g) {
		for v := g.First(b); !g.IsHead(v); v = g.Nodes[v].Next {
			if g.Code(v) != op.Call {
				continue
			}
			if code := g.Code(g.Arg(v, 0)); code == op.Symbol || code == op.GotSymbol {
				callee, _ := g.SymbolOf(g.Arg(v, 0))
				warnings = p.checkCallee(warnings, callee, g.Nodes[v].Pos)
			}
		}
	}
	return warnings, nil
}

// isWary reports whether a function has an attribute that CheckCalls must see.
func (a *functionAttributes) isWary() bool {
	return a.refused.inCall != 0 || a.flags&(noBuiltinCalls|forbidsCalls|warnsOfCalls) != 0
}

func (p *parser) checkCallee(warnings []module.Error, id module.SymbolID, call module.Pos) []module.Error {
	if id < 0 || p.unit.globals[id].function == nil {
		return warnings
	}
	a := p.unit.globals[id].function.attributes
	at := int(call) - 1
	p.refuseAttribute(a.refused.inCall, at)
	name := p.unit.Module.Symbols[id].Name
	if a.flags&forbidsCalls != 0 {
		p.fail(at, "the declaration of %q forbids this call: %q", name, a.callNote)
	}
	if a.flags&warnsOfCalls != 0 {
		warnings = append(warnings, module.Error{Pos: call, Message: fmt.Sprintf("the declaration of %q warns of this call: %q", name, a.callNote)})
	}
	return warnings
}

// reachableBlocks leaves out the side of a branch that a constant rules out. Fortified headers put forbidden calls there.
func reachableBlocks(g *dag.Graph) []dag.BlockID {
	reached := make([]bool, len(g.Blocks))
	reached[g.Entry] = true
	blocks := []dag.BlockID{g.Entry}
	for i := 0; i < len(blocks); i++ {
		successors := g.Blocks[blocks[i]].Succs
		if last := g.Last(blocks[i]); g.Code(last) == op.Brcond {
			if condition, isConstant := g.Uint(g.Arg(last, 0)); isConstant {
				successors = successors[1-condition:][:1]
			}
		}
		for _, s := range successors {
			if !reached[s] {
				reached[s] = true
				blocks = append(blocks, s)
			}
		}
	}
	return blocks
}
