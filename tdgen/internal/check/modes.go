package check

// A pattern that spells out the sum in an address competes with one that leaves the sum to an address mode:
//
//	(load (add $p, imm:$c))     is more specific, and so comes first
//	(load mem:$p)               would fold the sum, and perhaps more

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/support/treematch"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

// warnOfMode reports whether one of two patterns has an address mode that takes all that the other matches.
func (c *checker) warnOfMode(first, r *model.Rule) bool {
	if r.Kind != target.SelectionRule {
		return false
	}
	if mode, sum := c.foldingMode(first, r); mode != nil {
		c.report(tdlang.Warning, "shadowed", r.Record, fmt.Sprintf("%s can never fire: it always loses to the address mode %s of %s, which folds %s",
			r.Name, mode.Name, first.Name, sum), noteAt(first.Record, "this is %s", first.Name))
		return true
	}
	if mode, sum := c.foldingMode(r, first); mode != nil && first.Priority == r.Priority {
		c.report(tdlang.Warning, "mode", first.Record, fmt.Sprintf("%s always beats the address mode %s of %s, which would fold %s too; remove it, or give it a Priority",
			first.Name, mode.Name, r.Name, sum), noteAt(r.Record, "this is %s", r.Name))
	}
	return false
}

// foldingMode returns a mode of the general rule that holds a sum which the specific one spells out, or nil.
func (c *checker) foldingMode(general, specific *model.Rule) (mode *target.AddressMode, sum *model.Term) {
	isSum := func(t *model.Term) bool {
		// A pattern that hands the sum on leaves it to a mode itself.
		return isPrimitive(t, prim.Add) && specific.IsAddress(t) && specific.Result.Uses(t) == 0
	}
	if general.When != specific.When || !slices.ContainsFunc(specific.Matched, isSum) || !c.subsumes(general, specific) {
		return nil, nil
	}
	bound := treematch.Match(onPatterns{}, general.Source, specific.Source)
	general.Result.Walk(func(t *model.Term) {
		if t.Kind != model.Instruction {
			return
		}
		for i, input := range t.Inst.Inputs {
			if address := bound[t.Args[i]]; input.Mode != nil && address != nil && holdsSum(input.Mode, address) {
				mode, sum = input.Mode, address
			}
		}
	})
	return mode, sum
}

func isPrimitive(t *model.Term, o prim.Op) bool { return t.Kind == model.Apply && t.Op.Prim == o }

// holdsSum reports whether a mode has a form for every base plus constant, or base plus scaled index, that a term matches.
func holdsSum(mode *target.AddressMode, sum *model.Term) bool {
	if !isPrimitive(sum, prim.Add) {
		return false
	}
	holds := func(displacement int64) bool {
		return mode.Find(target.AddressShape{Parts: target.HasBase, Displacement: displacement}) >= 0
	}
	indexed := target.AddressShape{Parts: target.HasBase | target.HasIndex, IndexClass: mode.Class, Scale: 1}
	switch t := sum.Args[1]; {
	case t.Kind == model.Literal:
		return holds(t.Value)
	case t.Immediate != nil:
		imm := t.Immediate
		return imm.Ranged && holds(imm.Min) && holds(min(imm.Min+1, imm.Max)) && holds(imm.Max)
	case isPrimitive(t, prim.Shl) && t.Args[1].Kind == model.Literal:
		indexed.Scale <<= uint64(t.Args[1].Value)
	case t.Kind != model.Variable:
		return false
	}
	return mode.Find(indexed) >= 0
}
