package compile

import "fmt"

// A short text can ask for a long expansion, as a product of wide vectors of wide integers does. Legalization
// may multiply a function's nodes by a factor. What goes beyond that is bounded for the function and for the module.
const (
	growthFactor        = 32
	functionExcess      = 3 << 17
	moduleExcess        = 1 << 19
	moduleExcessPerByte = 4
)

// limitGrowth comes before legalization. It makes the worker the graph's budget.
func (w *worker) limitGrowth() {
	free := growthFactor * len(w.graph.Nodes)
	w.maxNodes = free + functionExcess
	w.graph.LimitGrowth(free, w)
}

// Charge counts nodes as they are built, so that all workers together stay within the module's bound.
func (w *worker) Charge(nodes int) {
	if len(w.graph.Nodes) > w.maxNodes {
		w.graph.Unsupported(fmt.Sprintf("a function that expands to more than %d operations", w.maxNodes))
	}
	if w.Built != nil { // it has no text to be measured by
		return
	}
	if w.excess.Add(int64(nodes)) > w.maxExcess() {
		w.graph.Unsupported(fmt.Sprintf("a module that expands to more than %d operations", w.maxExcess()))
	}
}

func (j *Job) maxExcess() int64 { return moduleExcess + moduleExcessPerByte*int64(len(j.Source)) }

// hasOutgrown reports whether a worker has met the module's bound, and so failed.
func (j *Job) hasOutgrown() bool { return j.excess.Load() > j.maxExcess() }
