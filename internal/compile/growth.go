package compile

import (
	"fmt"
	"sync/atomic"
)

// A short text can ask for a long expansion, as a product of wide vectors of wide integers does. Legalization
// may multiply a function's nodes by a factor. What goes beyond that is bounded for the function and for the module.
const (
	growthFactor        = 32
	functionExcess      = 3 << 17
	moduleExcess        = 1 << 19
	moduleExcessPerByte = 4
)

// growth is a worker's dag.Budget.
type growth struct {
	w      *worker
	limit  int          // of the current function's nodes
	excess atomic.Int64 // of the whole module; only the first worker's counts
}

// limitGrowth comes before legalization.
func (w *worker) limitGrowth() {
	free := growthFactor * len(w.graph.Nodes)
	w.growth.w, w.growth.limit = w, free+functionExcess
	w.graph.LimitGrowth(free, &w.growth)
}

// Charge counts nodes as they are built, so that all workers together stay within the module's bound.
func (b *growth) Charge(nodes int) {
	w, g := b.w, b.w.graph
	if len(g.Nodes) > b.limit {
		g.Unsupported(fmt.Sprintf("a function that expands to more than %d operations", b.limit))
	}
	if w.Built != nil { // it has no text to be measured by
		return
	}
	w.hiring.Lock()
	total := &w.workers[0].growth.excess
	w.hiring.Unlock()
	if limit := int64(moduleExcess + moduleExcessPerByte*len(w.Source)); total.Add(int64(nodes)) > limit {
		g.Unsupported(fmt.Sprintf("a module that expands to more than %d operations", limit))
	}
}
