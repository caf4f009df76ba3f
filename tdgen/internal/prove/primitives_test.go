package prove

import (
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/tdgen/tdgen/internal/test/testtool"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/tdgen/internal/prove/formula"
)

type signature struct {
	result   prim.Type
	operands []prim.Type
}

func signaturesOf(o prim.Op) (all []signature) {
	ints := []prim.Type{prim.I1, prim.Int(5), prim.I16, prim.I32, prim.I64, prim.Int(80)}
	floats := []prim.Type{prim.F32, prim.F64}
	add := func(result prim.Type, operands ...prim.Type) { all = append(all, signature{result, operands}) }
	for _, t := range ints {
		switch {
		case o <= prim.Ashr:
			add(t, t, t)
		case o <= prim.Bitreverse && (o != prim.Bswap || t.Width()%16 == 0):
			add(t, t)
		case o >= prim.Eq && o <= prim.Slt:
			add(prim.I1, t, t)
		case o == prim.Trunc:
			add(t, t+3)
		case o == prim.Zext || o == prim.Sext:
			add(t+3, t)
		case o == prim.Select:
			add(t, prim.I1, t, t)
		case o == prim.Fptosi || o == prim.Fptoui:
			add(t, prim.F32)
			add(t, prim.F64)
		case o >= prim.Sitofp:
			add(prim.F32, t)
			add(prim.F64, t)
		}
	}
	for i, t := range floats {
		switch {
		case o >= prim.Fadd && o <= prim.Frem:
			add(t, t, t)
		case o == prim.Fma:
			add(t, t, t, t)
		case o >= prim.Sqrt && o <= prim.Roundeven:
			add(t, t)
		case o == prim.Foeq || o == prim.Folt:
			add(prim.I1, t, t)
		case o == prim.Fpext && i == 1, o == prim.Fptrunc && i == 0:
			add(t, floats[1-i])
		}
	}
	return all
}

// The formula for each primitive must agree with the runtime's own code, both as the
// tester evaluates it and as z3 reads it. Anyext and Freeze are choices, and Bitcast moves no bit.
func TestPrimitivesAgreeWithTheRuntime(t *testing.T) {
	solver := &formula.Z3{Path: testtool.Need(t, "z3"), Timeout: 2 * time.Minute, Answers: &sync.Map{}}
	defer solver.Close()
	for o := prim.Add; o <= prim.Uitofp; o++ {
		q := &query{payloads: map[*node]*node{}}
		picker := &tester{query: q, random: rand.New(rand.NewPCG(uint64(o), 2)), free: []*node{q.Var(8, false)}, values: formula.Values{prim.Number(prim.I8, 7)}}
		given, mismatches := q.Bool(true), q.Bool(false)
		inputs := map[*node]prim.Scalar{}
		for _, sig := range signaturesOf(o) {
			for range 12 {
				flags := prim.Flags(picker.random.IntN(2) << picker.random.IntN(7))
				var concrete []prim.Scalar
				var lanes []lane
				for _, typ := range sig.operands {
					x := picker.pick(typ.Width(), true)
					v := q.Var(typ.Width(), false)
					inputs[v] = x
					given = q.All(given, q.Op(prim.Eq, v, q.Const(x)))
					x.Type = typ
					if picker.random.IntN(12) == 0 && o != prim.Sdiv && o != prim.Srem {
						x.State = prim.Poison
					}
					concrete = append(concrete, x)
					lanes = append(lanes, q.lane(v, q.Bool(x.State == prim.Poison)))
				}
				s := &side{query: q, undefined: q.Bool(false)}
				mismatches = q.Any(mismatches, s.differsFrom(s.primitive(o, sig.result, flags, lanes), o.Apply(sig.result, flags, concrete...)))
			}
		}
		wrong := q.All(given, mismatches)
		values := make(formula.Values, len(q.Nodes))
		for _, n := range q.Nodes {
			values[n.ID] = prim.Number(prim.Int(n.Width), 0)
		}
		for v, x := range inputs {
			values[v.ID] = x
		}
		values.Eval(q.Nodes)
		if values.Holds(mismatches) {
			t.Errorf("the tester computes %s otherwise", o)
		}
		if o == prim.Frem {
			continue // the solver leaves it uninterpreted
		}
		if answer, _ := solver.Solve(wrong, true); answer != formula.Never {
			t.Errorf("z3 computes %s otherwise: answer %d, %v", o, answer, solver.Err)
		}
	}
}

func (s *side) differsFrom(got lane, want prim.Scalar) *node {
	switch {
	case want.State == prim.Trap:
		return s.Not(s.undefined)
	case want.State == prim.Poison:
		return s.Any(s.undefined, s.Not(got.poison))
	case want.Type.IsFloat() && !prim.Foeq.Of(want, want).True():
		return s.Any(s.undefined, got.poison, s.Not(s.isNaN(got.bits)))
	}
	return s.Any(s.undefined, got.poison, s.Differ(got.bits, s.Const(want)))
}
