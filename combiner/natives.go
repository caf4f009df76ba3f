package combiner

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/rewrite"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/target"
)

// An algorithm reports whether it changed the graph at v. It ignores a v that it has no use for.
type algorithm func(c *Combiner, v dag.Value) bool

// algorithmNamed returns the code of a record in the prelude's NativeCombines.td, or nil.
func algorithmNamed(name string) algorithm {
	switch name {
	case "fold_branches":
		return (*Combiner).foldBranch
	case "split_branches":
		return (*Combiner).splitBranch
	case "fold_phis":
		return (*Combiner).foldPhi
	case "reduce_counters":
		return (*Combiner).reduceCounter
	case "reduce_products":
		return (*Combiner).reduceProduct
	case "shorten_recurrences":
		return (*Combiner).shortenRecurrence
	case "inline_comparisons":
		return (*Combiner).inlineComparison
	case "forward_stores":
		return (*Combiner).forwardMemory
	case "drop_dead_stores":
		return (*Combiner).requestDeadStoreElimination
	case "merge_stores":
		return (*Combiner).requestStoreMerging
	case "retype_accesses":
		return (*Combiner).retypeAccess
	case "narrow_loads":
		return (*Combiner).narrowLoad
	case "extend_shared_loads":
		return (*Combiner).extendSharedLoad
	case "extend_strides":
		return (*Combiner).extendStride
	case "narrow_lanes":
		return (*Combiner).narrowLanes
	case "join_narrowings":
		return (*Combiner).joinNarrowings
	case "join_loads":
		return (*Combiner).joinLoads
	case "demanded_bits":
		return (*Combiner).demandBits
	case "trace_lanes":
		return (*Combiner).traceLanes
	case "masked_accesses":
		return (*Combiner).simplifyMasked
	case "demanded_lanes":
		return (*Combiner).demandLanes
	case "regroup_lane_sums":
		return (*Combiner).regroupLaneSums
	}
	return nil
}

// native is an algorithm with the figures that a description gives it.
type native struct {
	apply                   algorithm
	rule                    target.RuleID
	roots                   []op.Code
	window, depth, maxBytes int
}

// natives are the native combines of one target and phase.
type natives struct {
	description *target.Description
	list        []native
	byPhase     [2][]uint32
	rootedAt    []uint32 // for each operation, a set of indices into list
}

func (n *natives) prepare(ctx *rewrite.Context) {
	if m := ctx.Machine; n.description != m.Description {
		*n = natives{byPhase: [2][]uint32{make([]uint32, len(m.AllOps)), make([]uint32, len(m.AllOps))}}
		for i := range m.Natives {
			n.add(ctx.Graph, &m.Natives[i])
		}
		n.description = m.Description
	}
	n.rootedAt = n.byPhase[ctx.Phase]
}

func (n *natives) add(g *dag.Graph, declared *target.Native) {
	param := func(name string) int {
		i := slices.IndexFunc(declared.Params, func(p target.Param) bool { return p.Name == name })
		if i < 0 {
			return 0
		}
		return max(declared.Params[i].Value, 0)
	}
	apply := algorithmNamed(declared.Name)
	if apply == nil {
		g.Unsupported(fmt.Sprintf("the native combine %q", declared.Name))
	}
	for _, code := range declared.Roots {
		if declared.Before {
			n.byPhase[rewrite.BeforeLegalizing][code] |= 1 << len(n.list)
		}
		if declared.After {
			n.byPhase[rewrite.AfterLegalizing][code] |= 1 << len(n.list)
		}
	}
	n.list = append(n.list, native{apply, declared.Rule, declared.Roots, param("Window"), param("Depth"), param("MaxBytes")})
}
