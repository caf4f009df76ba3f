package compile

import (
	"strings"

	"github.com/tdgen/tdgen/internal/codegen/regalloc/check"
	"github.com/tdgen/tdgen/internal/codegen/simt"
	"github.com/tdgen/tdgen/runtime/target"
)

func (j *Job) startOnWaves() {
	j.waves = simt.NewModule(j.base, j.unit.Module)
	for len(j.machines) < len(j.unit.Module.Functions) {
		j.machines = append(j.machines, j.base) // for a stub
	}
	j.variants = j.variantsOfModule(j.base.Enabled)
	j.waves.ListEnd = j.fileDescription().Wave.Kernels.ListEnd
}

// These are the stages of wavePipeline that pipeline lacks.

func (w *worker) combineOnWaves() {
	w.lockstep.Enter(&w.context, w.waves)
	w.combine()
}

func (w *worker) legalizeVectorsOnWaves() {
	w.lockstep.PackLanes()
	w.legalizeVectors()
}

func (w *worker) lowerOnWaves() {
	w.lockstep.PlaceFrame()
	w.lockstep.MergeAccesses()
	w.lockstep.FindDivergence()
	w.lockstep.SplitCalls()
	w.lockstep.TurnBranches()
	w.lockstep.FormAddresses()
	w.lowerer.Run(&w.context)
	w.lockstep.ChooseBanks()
}

func (w *worker) selectOnWaves() {
	w.selector.RunOnWaves(&w.context, w.backend.Select, &w.code, w.lockstep.InVectors(), w.lockstep.IsMasked)
}

func (w *worker) fitOperandsOnWaves() { w.lockstep.FitOperands(&w.code) }

func (w *worker) allocateOnWaves() {
	if !w.Verify {
		w.lockstep.Allocate()
		return
	}
	original := check.Record(&w.code)
	w.lockstep.Allocate()
	must(original.Verify(&w.code))
}

func (w *worker) finishOnWaves() { w.lockstep.Finish() }

// startsKernelsAlike reports whether a triple names the description's system, or none. Each system starts kernels in its own way.
func startsKernelsAlike(d *target.Description, triple []string) bool {
	const system = 2
	own := strings.Split(d.Triple, "-")
	return d.Wave.Lanes == 0 || min(len(triple), len(own)) <= system || triple[system] == own[system]
}

// Waves returns what Run has found out about a module for a machine with waves, or nil.
func (j *Job) Waves() *simt.Module { return j.waves }
