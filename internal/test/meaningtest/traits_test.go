package meaningtest

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/model/meaning"
	"github.com/tdgen/tdgen/internal/support/edge"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target/opdef"
)

// The builder and the legalizer act on what an operation's record declares, and no rule stands for that.
func TestOperationsHaveTheirTraits(t *testing.T) {
	for i, file := range []string{"X86.td", "RISCV.td"} {
		m := loadModel(t, file)
		checked := 0
		first := m.FirstTargetOp
		if i == 0 {
			first = 1 // the prelude's operations are checked once
		}
		for _, o := range m.Ops[first:] {
			hasMeaning := o.Prim != prim.None || o.Body != nil
			hasTraits := o.Is(opdef.Commutative) || o.Swapped+o.Inverse+o.Mask != 0 || len(o.Promotion) > 0
			if !hasMeaning || !o.Pure() || !hasTraits {
				continue
			}
			r := edge.NewRand(o.Name, *seed)
			typings := typingsOf(o)
			if len(typings) == 0 {
				t.Errorf("%s has none of the types that are tried", o.Name)
				continue
			}
			checked++
			for range 200 * *effort {
				types := edge.Pick(r, typings...)
				if trait, args := brokenTrait(r, m, o, types[0], types[1:]); trait != "" {
					t.Errorf("%s: %s of %s does not hold for %v", file, trait, o.Name, args)
					break
				}
			}
		}
		t.Logf("%s: checked %d operations", file, checked)
	}
}

// typingsOf returns types for the result and the operands, of which at most two differ.
func typingsOf(o *model.Op) (typings [][]prim.Type) {
	candidates := []prim.Type{prim.I1, prim.I8, prim.I16, prim.I32, prim.I64, prim.F32, prim.F64}
	for _, t := range candidates[1:] {
		candidates = append(candidates, prim.Vector(t, 128/t.Width()), prim.Vector(t, 256/t.Width()), prim.Vector(t, 512/t.Width()))
	}
	results := candidates
	if o.Result.Type.How == model.Concrete {
		results = []prim.Type{o.Result.Type.Type}
	}
	for _, result := range results {
		for _, operand := range candidates {
			types := append([]prim.Type{result}, slices.Repeat([]prim.Type{operand}, len(o.Params))...)
			typeOf := func(t *model.Term) prim.Type { return types[1+slices.Index(o.Params, t)] }
			if !slices.ContainsFunc(o.Checks, func(c model.TypeCheck) bool { return !c.Holds(typeOf) }) && (o.Prim != prim.Bswap || result.Width() >= 16) {
				typings = append(typings, types)
			}
		}
	}
	return typings
}

func brokenTrait(r *rand.Rand, m *model.Model, o *model.Op, result prim.Type, operands []prim.Type) (trait string, args []meaning.Value) {
	for _, t := range operands {
		v := meaning.Uniform(t, prim.Scalar{})
		for i := range v.Lanes {
			v.Lanes[i] = edge.Scalar(r, t)
		}
		if len(args) > 0 && r.IntN(6) == 0 {
			v = args[0]
		}
		args = append(args, v)
	}
	apply := func(o *model.Op, t prim.Type, args ...meaning.Value) meaning.Value {
		v, _ := new(meaning.Evaluator).Apply(o, t, 0, args...)
		return v
	}
	want := apply(o, result, args...)
	differs := func(got meaning.Value) bool {
		return !slices.EqualFunc(want.Lanes, got.Lanes, func(a, b prim.Scalar) bool { return a.State != prim.Defined || a.Equal(b) })
	}
	exchanged := slices.Clone(args)
	slices.Reverse(exchanged[:min(2, len(args))])
	switch {
	case o.Is(opdef.Commutative) && differs(apply(o, result, exchanged...)):
		return "Commutative", args
	case o.Swapped != 0 && differs(apply(m.Ops[o.Swapped], result, exchanged...)):
		return "Swapped", args
	case o.Inverse != 0 && differs(apply(m.Op("xor"), result, apply(m.Ops[o.Inverse], result, args...), meaning.Uniform(result, prim.Number(result, -1)))):
		return "Inverse", args
	case o.Mask != 0 && differs(apply(m.Op("trunc"), result, apply(m.Ops[o.Mask], operands[0].AsInt(), args...))):
		return "MaskOf", args
	case len(o.Promotion) == 0:
		return "", args
	}
	// The integer side is widened, with noise for AnyBits.
	noisy := meaning.Evaluator{Noise: func(t prim.Type) prim.Scalar { return prim.FromBits(t, r.Uint64()) }}
	wide := result
	widened := slices.Clone(args)
	followsOperand := result == operands[0] && o.Result.Type.How != model.BoolOf
	if result.IsInt() && (followsOperand || operands[0].IsFloat()) {
		wide = result.Twice()
	}
	for i, v := range args {
		extension := []string{opdef.AnyBits: "anyext", opdef.ZeroBits: "zext", opdef.SignBits: "sext"}[o.Promotion[i]]
		if v.Type.IsInt() {
			widened[i], _ = noisy.Apply(m.Op(extension), v.Type.Twice(), 0, v)
		}
	}
	got := apply(o, wide, widened...)
	if differs(apply(m.Op("trunc"), result, got)) {
		return "Promotion", args
	}
	return "", args
}
