package simt

// Two things make a masked branch cheaper.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

var oppositeRelations = [...][2]op.Code{{op.Eq, op.Ne}, {op.Ult, op.Uge}, {op.Ule, op.Ugt}, {op.Slt, op.Sge}, {op.Sle, op.Sgt}}

// TurnBranches lets the lanes run on for which a comparison holds, since one instruction then saves and sets the mask.
func (p *Passes) TurnBranches() {
	g := p.g
	for at := range p.blocks {
		b := &p.blocks[at]
		if !b.masked || b.parks != [2]bool{true, false} {
			continue
		}
		branch := g.Last(b.id)
		condition := g.Arg(branch, 0)
		for _, both := range oppositeRelations {
			i := slices.Index(both[:], g.Code(condition))
			if i >= 0 && g.Nodes[condition].Uses == 1 && g.Type(g.Arg(condition, 0)) != prim.I1 {
				g.Nodes[condition].Op = both[1-i]
				g.Touch(condition)
				slices.Reverse(g.Blocks[b.id].Succs)
				slices.Reverse(g.Blocks[b.id].Weights)
				b.parks = [2]bool{false, true}
				break
			}
		}
	}
}

// maxUnskipped is how many instructions cost less than a branch around them.
const maxUnskipped = 4

// dropShortSkips lets a wave without lanes run through a short block that does nothing but in its lanes.
func (p *Passes) dropShortSkips() {
	f := p.f
	costs := func(inst mir.Inst) bool {
		row := &p.w.Insts[inst.Op]
		isFar := row.Space > 0 && p.w.Spaces[row.Space-1].Role != target.Local
		return !row.PerLane || row.States > 1 || isFar || f.Info(&inst).Is(target.HasEffects) || p.writesScalar(&inst)
	}
	for i := 0; i+2 < len(f.Order); i++ {
		b := &f.Blocks[f.Order[i]]
		skipped := &f.Blocks[f.Order[i+1]]
		after := f.Order[i+2]
		if len(b.Succs) != 2 || b.Succs[0] != after || b.Succs[1] != f.Order[i+1] || b.Insts[len(b.Insts)-1].Op != p.w.BranchIfNone {
			continue
		}
		if !slices.Equal(skipped.Succs, []mir.BlockID{after}) || len(skipped.Insts) > maxUnskipped || slices.ContainsFunc(skipped.Insts, costs) {
			continue
		}
		b.Insts = b.Insts[:len(b.Insts)-1]
		b.Succs = b.Succs[1:]
		preds := &f.Blocks[after].Preds
		*preds = slices.DeleteFunc(*preds, func(pred mir.BlockID) bool { return pred == f.Order[i] })
	}
}

func (p *Passes) writesScalar(inst *mir.Inst) bool {
	isScalarResult := func(o mir.Operand) bool { return o.IsDef() && !p.inVectors(o.Reg()) }
	return len(p.f.Info(inst).Clobbers) > 0 || slices.ContainsFunc(p.f.OperandsOf(inst), isScalarResult)
}
