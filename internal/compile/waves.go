package compile

import (
	"strings"

	"github.com/tdgen/tdgen/internal/codegen/isel"
	"github.com/tdgen/tdgen/internal/codegen/simt"
	"github.com/tdgen/tdgen/internal/core/rewrite"
	"github.com/tdgen/tdgen/runtime/target"
)

// onWaves holds what some stages do instead on a machine with waves.
var onWaves = map[string]func(w *worker){
	"combine": func(w *worker) {
		w.lockstep.Enter(&w.context, w.waves)
		w.combine(rewrite.BeforeLegalizing)
	},
	"lower": func(w *worker) {
		w.lockstep.PlaceFrame()
		w.lockstep.MergeAccesses()
		w.lockstep.FindDivergence()
		w.lockstep.FormAddresses()
		isel.Lower(&w.context)
		w.lockstep.ChooseBanks()
	},
	"select": func(w *worker) {
		w.selector.RunOnWaves(&w.context, w.backend.Select, &w.code, w.lockstep.InVectors(), w.lockstep.IsMasked)
	},
	"flow":     func(w *worker) { w.lockstep.FitOperands(&w.code) },
	"allocate": func(w *worker) { w.lockstep.Allocate() },
	"finish": func(w *worker) {
		if w.lockstep.Finish(); w.Verify {
			must(w.lockstep.Verify())
		}
	},
}

func (w *worker) runStage(s *stage) {
	if w.waves != nil && onWaves[s.name] != nil {
		onWaves[s.name](w)
	} else {
		s.run(w)
	}
}

// startsKernelsAlike reports whether a triple names the description's system, or none. Each system starts kernels in its own way.
func startsKernelsAlike(d *target.Description, triple []string) bool {
	const system = 2
	own := strings.Split(d.Triple, "-")
	return d.Wave.Lanes == 0 || min(len(triple), len(own)) <= system || triple[system] == own[system]
}

// Waves returns what Run has found out about a module for a machine with waves, or nil.
func (j *Job) Waves() *simt.Module { return j.waves }
