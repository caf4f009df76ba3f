package compile

import (
	"fmt"
	"time"

	"github.com/tdgen/tdgen/combiner"
	"github.com/tdgen/tdgen/internal/codegen/finish"
	"github.com/tdgen/tdgen/internal/codegen/flow"
	"github.com/tdgen/tdgen/internal/codegen/isel"
	"github.com/tdgen/tdgen/internal/codegen/legalize"
	"github.com/tdgen/tdgen/internal/codegen/legalize/calls"
	"github.com/tdgen/tdgen/internal/codegen/legalize/vectors"
	"github.com/tdgen/tdgen/internal/codegen/regalloc"
	"github.com/tdgen/tdgen/internal/codegen/simt"
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/core/rewrite"
	"github.com/tdgen/tdgen/internal/llvmir"
	"github.com/tdgen/tdgen/internal/mc/asm"
	"github.com/tdgen/tdgen/internal/mc/emit"
	"github.com/tdgen/tdgen/runtime/match"
)

// worker compiles one function after another, reusing its memory.
type worker struct {
	*Job
	backend  *match.Backend // the job's, or one that a Watcher wraps it in
	enter    func(stage string)
	function *module.Function
	stage    *stage
	context  rewrite.Context
	output   part
	log      []byte
	warnings []string
	times    []time.Duration // by stage
	maxNodes int             // that the function may grow to
	sink     sink
	*passes
}

// passes is the memory that a worker leaves to one of a later job for the same description.
// So a pass that keeps something of a module or of a machine must notice when that changes.
type passes struct {
	graph     *dag.Graph
	code      mir.Function
	reader    llvmir.BodyReader
	combiner  combiner.Combiner
	calls     calls.Lowerer
	vectors   vectors.Legalizer
	scalars   legalize.Legalizer
	lowerer   isel.Lowerer
	selector  isel.Pass
	flow      flow.Flow
	allocator regalloc.Allocator
	finisher  finish.Finisher
	emitter   emit.Emitter
	assembler *asm.Assembler // nil until an object is asked for
	lockstep  simt.Passes
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// runPipeline leaves in w.output the function's code, or its form after the last stage that was asked for.
func (w *worker) runPipeline() {
	w.context.Phase = rewrite.BeforeLegalizing
	for i := range w.pipeline {
		w.runStage(i)
		if w.PrintAfterAll && w.isPrinted() {
			w.log = fmt.Appendf(w.log, "*** after %s ***\n%s\n", w.stage.name, w.dump())
		}
		if w.Verify {
			must(w.verify())
		}
		if w.Inspect != nil {
			w.Inspect(w.stage.name, &w.context, &w.code)
		}
	}
	w.announce("")
	if !w.EmitLLVM && w.isPrinted() {
		w.output.text = []byte(w.dump())
	}
}

func (w *worker) runStage(index int) {
	w.stage = &w.pipeline[index]
	w.announce(w.stage.name)
	if !w.TimePasses {
		w.stage.run(w)
		return
	}
	start := time.Now()
	w.stage.run(w)
	w.times[index] += time.Since(start)
}

func (w *worker) verify() error {
	switch w.stage.gives {
	case graphForm:
		return w.graph.Verify()
	case virtualForm:
		return w.code.Verify(false)
	case allocatedForm:
		return w.code.Verify(true)
	case waveSSAForm:
		return w.code.VerifyWaveSSA()
	case waveForm:
		return w.code.VerifyWaveCode(false)
	case allocatedWaveForm:
		return w.code.VerifyWaveCode(true)
	case finishedWaveForm:
		return w.lockstep.Verify()
	}
	return nil
}

// isPrinted reports whether the function can be dumped as it is now, and is among those that are asked for.
func (w *worker) isPrinted() bool { return w.stage.gives != emittedForm && w.Shows(w.graph) }

func (w *worker) dump() string {
	isGraph := w.stage.gives == graphForm
	switch {
	case isGraph && w.Graphviz:
		return w.graph.Dot()
	case isGraph:
		return w.graph.String()
	case w.Graphviz:
		return w.code.Dot()
	}
	return w.code.String()
}
