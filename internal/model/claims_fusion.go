package model

// A fusion is run on unknowns, once as two instructions and once as one. Loads in the same place
// give the same unknown. The claims are that each address, stored value and result comes out the same.

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// symbolicRun is the state after some instructions of a fusion.
type symbolicRun struct {
	variables []*Term
	// accesses holds the operands of each access so far.
	accesses [][]*Term
}

func (c *claimer) claimFusion(f *fusion) {
	var loaded []*Term
	for i, access := range f.insts[2].effects() {
		loaded = append(loaded, unknown(fmt.Sprint("loaded", i+1), access.Type.Type))
	}
	apart := symbolicRun{variables: slices.Clone(f.variables)}
	c.run(&apart, f.insts[0], f.Operands[0], loaded)
	c.run(&apart, f.insts[1], f.Operands[1], loaded)
	fused := symbolicRun{variables: slices.Clone(f.variables)}
	c.run(&fused, f.insts[2], f.Operands[2], loaded)

	claimSame := func(what string, want, got *Term) {
		if !isSameTerm(want, got) {
			c.claim(f.record, fmt.Sprintf("%s of %s for %s and %s", what, f.insts[2].Name, f.insts[0].Name, f.insts[1].Name), want, got)
		}
	}
	for i, operands := range apart.accesses {
		for k, want := range operands {
			what := "the value"
			if k == len(operands)-1 {
				what = "the address"
			}
			claimSame(fmt.Sprintf("%s of access %d", what, i+1), want, fused.accesses[i][k])
		}
	}
	for i := 1; i < len(f.variables); i++ {
		claimSame(f.variables[i].brief(), apart.variables[i], fused.variables[i])
	}
}

func (c *claimer) run(state *symbolicRun, inst *Inst, bindings []target.Binding, loaded []*Term) {
	values := map[*Term]*Term{}
	for i, t := range inst.Inputs {
		switch b := &bindings[len(inst.Results)+i]; {
		case t.Class != nil || t.Mode != nil && b.Number == 0 && b.Plus == 0:
			values[t] = state.variables[b.Register]
		case t.Mode != nil:
			values[t] = c.applied("add", t.Type, state.variables[b.Register], c.resized(c.boundNumber(state, b), t.Type))
		default:
			values[t] = c.resized(c.boundNumber(state, b), t.Type)
		}
	}
	for _, access := range inst.effects() {
		var operands []*Term
		for _, operand := range access.Args {
			operands = append(operands, operand.with(values))
		}
		values[access] = loaded[len(state.accesses)]
		state.accesses = append(state.accesses, operands)
	}
	for i, result := range inst.Results {
		state.variables[bindings[i].Register] = inst.valueOf(func(to *Term) bool { return to == result }).with(values)
	}
}

func (c *claimer) boundNumber(state *symbolicRun, b *target.Binding) *Term {
	t := concrete(prim.I64)
	if b.Number == 0 {
		return literal(t, b.Plus)
	}
	n := state.variables[b.Number]
	if b.Negated {
		n = c.applied("sub", t, literal(t, 0), n)
	}
	if b.Plus != 0 {
		n = c.applied("add", t, n, literal(t, b.Plus))
	}
	return n
}

func isSameTerm(a, b *Term) bool {
	alike := a.Kind == b.Kind && a.Op == b.Op && a.Value == b.Value && a.Flags == b.Flags && a.Type.Type == b.Type.Type
	return a == b || alike && a.Kind != Variable && slices.EqualFunc(a.Args, b.Args, isSameTerm)
}
