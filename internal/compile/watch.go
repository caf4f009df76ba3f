package compile

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/rewrite"
	"github.com/tdgen/tdgen/internal/support/suggest"
	"github.com/tdgen/tdgen/runtime/match"
)

// Watcher follows the rules of a job.
type Watcher interface {
	// Start is told the back end before any function is compiled.
	Start(*match.Backend) error
	// Attach is called for one worker after another. It returns the matchers that the worker is to use and,
	// unless that is nil, a function to call before each stage, and with "" after the last.
	Attach(*rewrite.Context) (matchers *match.Backend, enter func(stage string))
	// Finish is called once every function has compiled.
	Finish() error
}

// Shows reports whether the function in g is among those that are printed.
func (j *Job) Shows(g *dag.Graph) bool {
	return j.Shown == "" || g.Symbol(g.Function.Symbol).Name == j.Shown
}

func (j *Job) startWatching() {
	if j.Shown != "" {
		var names []string
		for _, f := range j.unit.Module.Functions {
			names = append(names, j.unit.Module.Symbols[f.Symbol].Name)
		}
		if !slices.Contains(names, j.Shown) {
			panic(optionError("the module defines no function '" + j.Shown + "'" + suggest.Hint(j.Shown, slices.Values(names))))
		}
	}
	if j.Watcher == nil {
		return
	}
	if err := j.Watcher.Start(j.backend); err != nil {
		panic(optionError(err.Error()))
	}
}

// attach gives the worker its matchers.
func (w *worker) attach() {
	w.backend = w.Job.backend
	if w.Watcher != nil {
		w.backend, w.enter = w.Watcher.Attach(&w.context)
	}
	w.context.Matchers = rewrite.Matchers{Combine: w.backend.Combine, Expand: w.backend.Expand, Lower: w.backend.Lower}
}

func (w *worker) announce(stage string) {
	if w.enter != nil {
		w.enter(stage)
	}
}
