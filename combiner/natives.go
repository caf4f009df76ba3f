package combiner

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/target"
)

// An algorithm reports whether it changed the graph at v. It ignores a v that it has no use for.
type algorithm func(c *Combiner, v dag.Value) bool

// algorithmNamed returns the code of a record in the prelude's NativeCombines.td, or nil. Two that work on whole blocks are in plan.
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

func newNative(declared *target.Native) native {
	param := func(name string) int {
		i := slices.IndexFunc(declared.Params, func(p target.Param) bool { return p.Name == name })
		if i < 0 {
			return 0
		}
		return max(declared.Params[i].Value, 0)
	}
	return native{algorithmNamed(declared.Name), declared.Rule, declared.Roots, param("Window"), param("Depth"), param("MaxBytes")}
}
