package model

import "github.com/tdgen/tdgen/runtime/target"

// listRoots notes at which operations combines and lowerings start, so that the passes can skip the others.
func (b *builder) listRoots() {
	listed := map[target.Root]bool{}
	for _, r := range b.Rules {
		isWalked := r.Kind == target.CombineRule || r.Kind == target.LoweringRule
		if !isWalked || !r.Before && !r.After {
			continue
		}
		root := target.Root{Op: b.Root(r).Code, Kind: r.Kind, Before: r.Before, After: r.After, When: r.When}
		if !listed[root] {
			listed[root] = true
			b.Tables.Roots = append(b.Tables.Roots, root)
		}
	}
}
