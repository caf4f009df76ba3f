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
	"github.com/tdgen/tdgen/internal/mc/emit"
	"github.com/tdgen/tdgen/runtime/match"
)

// form is what a function is after a stage.
type form uint8

const (
	graphForm form = iota
	virtualForm
	allocatedForm
	textForm
)

type stage struct {
	name  string
	gives form
	run   func(w *worker)
}

// pipeline takes a function from text to text.
var pipeline = [...]stage{
	{"read", graphForm, func(w *worker) { must(w.read()) }},
	{"combine", graphForm, func(w *worker) { w.combine(rewrite.BeforeLegalizing) }},
	{"lower-calls", graphForm, func(w *worker) { w.calls.Run(&w.context) }},
	{"legalize-vectors", graphForm, func(w *worker) { w.limitGrowth(); w.vectors.Run(&w.context) }},
	{"legalize", graphForm, func(w *worker) { w.scalars.Run(&w.context) }},
	{"combine-legal", graphForm, func(w *worker) { w.combine(rewrite.AfterLegalizing) }},
	{"lower", graphForm, func(w *worker) { isel.Guess(w.graph); isel.Lower(&w.context) }},
	{"select", virtualForm, func(w *worker) { w.selector.Run(&w.context, w.backend.Select, &w.code) }},
	{"flow", virtualForm, func(w *worker) { w.flow.Prepare(&w.code, w.context.Optimize) }},
	{"allocate", allocatedForm, func(w *worker) { must(w.allocator.Run(&w.code, w.Verify)) }},
	{"finish", allocatedForm, func(w *worker) { w.finisher.Run(&w.code, w.context.Optimize) }},
	{"emit", textForm, func(w *worker) { w.text = w.emitter.Function(w.text, &w.code) }},
}

// worker compiles one function after another, reusing its memory.
type worker struct {
	*Job
	backend  *match.Backend // the job's, or one that a Watcher wraps it in
	enter    func(stage string)
	function *module.Function
	stage    int
	graph    *dag.Graph
	context  rewrite.Context
	code     mir.Function
	text     []byte
	log      []byte
	warnings []string
	times    []time.Duration // by stage
	growth   growth

	reader    llvmir.BodyReader
	combiner  combiner.Combiner
	calls     calls.Lowerer
	vectors   vectors.Legalizer
	scalars   legalize.Legalizer
	selector  isel.Pass
	flow      flow.Flow
	allocator regalloc.Allocator
	finisher  finish.Finisher
	emitter   emit.Emitter
	lockstep  simt.Passes
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func (w *worker) combine(phase rewrite.Phase) {
	if phase == rewrite.AfterLegalizing {
		w.graph.Legality = w.context.Machine
	}
	if w.context.Phase = phase; w.context.Optimize {
		w.combiner.Run(&w.context)
		w.warnings = append(w.warnings, w.combiner.Warnings...)
	}
}

// runPipeline appends the function's assembly to w.text, or its form after the last stage that was asked for.
func (w *worker) runPipeline() {
	w.context.Phase = rewrite.BeforeLegalizing
	for i := range pipeline[:w.lastStage()+1] {
		w.stage = i
		w.announce(pipeline[i].name)
		if w.TimePasses {
			start := time.Now()
			w.runStage(&pipeline[i])
			w.times[i] += time.Since(start)
		} else {
			w.runStage(&pipeline[i])
		}
		if w.PrintAfterAll && pipeline[i].gives != textForm && w.Shows(w.graph) {
			w.log = fmt.Appendf(w.log, "*** after %s ***\n%s\n", pipeline[i].name, w.dump())
		}
		if w.Verify {
			must(w.verify())
		}
		if w.Inspect != nil {
			w.Inspect(pipeline[i].name, &w.context, &w.code)
		}
	}
	w.announce("")
	if pipeline[w.lastStage()].gives != textForm && !w.EmitLLVM && w.Shows(w.graph) {
		w.text = append(w.text, w.dump()...)
	}
}

func (w *worker) verify() error {
	switch pipeline[w.stage].gives {
	case graphForm:
		return w.graph.Verify()
	case textForm:
		return nil
	}
	if w.waves != nil { // its code is checked once it is finished
		return nil
	}
	return w.code.Verify(pipeline[w.stage].gives == allocatedForm)
}

func (w *worker) dump() string {
	switch isGraph := pipeline[w.stage].gives == graphForm; {
	case isGraph && w.Graphviz:
		return w.graph.Dot()
	case isGraph:
		return w.graph.String()
	case w.Graphviz:
		return w.code.Dot()
	}
	return w.code.String()
}
