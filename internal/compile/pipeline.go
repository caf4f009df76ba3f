package compile

import (
	"github.com/tdgen/tdgen/internal/codegen/isel"
	"github.com/tdgen/tdgen/internal/codegen/legalize/inline"
	"github.com/tdgen/tdgen/internal/core/rewrite"
)

// form is what a function is after a stage.
type form uint8

const (
	graphForm         form = iota // a graph of operations
	virtualForm                   // machine instructions in SSA form, on virtual registers
	allocatedForm                 // the same on physical registers
	waveSSAForm                   // like virtualForm, but an operand may lie in the wrong bank of registers
	waveForm                      // the same with copies in place of phis
	allocatedWaveForm             // the same on physical registers
	finishedWaveForm              // real instructions only, with masks in place of divergent branches
	emittedForm                   // assembly, or a piece of an object
)

type stage struct {
	name  string
	gives form
	run   func(w *worker)
}

// pipeline takes a function from IR to code.
var pipeline = []stage{
	{"read", graphForm, (*worker).read},
	{"combine", graphForm, (*worker).combine},
	{"lower-calls", graphForm, (*worker).lowerCalls},
	{"legalize-vectors", graphForm, (*worker).legalizeVectors},
	{"legalize", graphForm, (*worker).legalize},
	{"combine-legal", graphForm, (*worker).combineLegal},
	{"lower", graphForm, (*worker).lower},
	{"select", virtualForm, (*worker).selectInstructions},
	{"flow", virtualForm, (*worker).prepareFlow},
	{"allocate", allocatedForm, (*worker).allocate},
	{"finish", allocatedForm, (*worker).finish},
	{"emit", emittedForm, (*worker).emit},
}

// wavePipeline does the same on a machine with waves. Its stages have the same names.
var wavePipeline = []stage{
	{"read", graphForm, (*worker).read},
	{"combine", graphForm, (*worker).combineOnWaves},
	{"lower-calls", graphForm, (*worker).lowerCalls},
	{"legalize-vectors", graphForm, (*worker).legalizeVectorsOnWaves},
	{"legalize", graphForm, (*worker).legalize},
	{"combine-legal", graphForm, (*worker).combineLegal},
	{"lower", graphForm, (*worker).lowerOnWaves},
	{"select", waveSSAForm, (*worker).selectOnWaves},
	{"flow", waveForm, (*worker).fitOperandsOnWaves},
	{"allocate", allocatedWaveForm, (*worker).allocateOnWaves},
	{"finish", finishedWaveForm, (*worker).finishOnWaves},
	{"emit", emittedForm, (*worker).emit},
}

func (w *worker) read() {
	if w.waves != nil && w.waves.ReadStub(w.graph, w.function) {
		return
	}
	if w.Built != nil {
		must(w.Built.Body(w.graph, w.function))
	} else {
		w.readText()
	}
	if w.Hosting != nil {
		w.checkForHost()
	}
}

func (w *worker) readText() {
	w.reader.Machine = w.context.Machine
	must(w.reader.Read(w.unit, w.graph, w.function))
	warnings, err := w.unit.CheckCalls(w.graph)
	for _, warning := range warnings {
		w.log = w.appendWarning(w.log, warning.Pos, warning.Message)
	}
	must(err)
}

func (w *worker) combine() {
	if w.context.Optimize {
		w.combiner.Run(&w.context)
		w.warnings = append(w.warnings, w.combiner.Warnings...)
	}
}

func (w *worker) lowerCalls() {
	inline.Lower(w.graph, w.context.Machine)
	w.calls.Run(&w.context)
	if w.Hosting != nil {
		w.adaptCallsToHost()
	}
}

func (w *worker) legalizeVectors() {
	w.limitGrowth()
	w.vectors.Run(&w.context)
}

func (w *worker) legalize() { w.scalars.Run(&w.context) }

// combineLegal may only build what the machine has.
func (w *worker) combineLegal() {
	w.graph.Legality = w.context.Machine
	w.context.Phase = rewrite.AfterLegalizing
	w.combine()
}

func (w *worker) lower() {
	if w.context.Optimize && w.context.Machine.Tuning.PredictsBranches {
		isel.ShortenRecurrences(w.graph)
	}
	isel.Guess(w.graph)
	w.lowerer.Run(&w.context)
}

func (w *worker) selectInstructions() { w.selector.Run(&w.context, w.backend.Select, &w.code) }

func (w *worker) prepareFlow() { w.flow.Prepare(&w.code, w.context.Optimize) }

func (w *worker) allocate() {
	w.allocator.Hasty = !w.context.Optimize
	must(w.allocator.Run(&w.code, w.Verify))
}

func (w *worker) finish() { w.finisher.Run(&w.code, w.context.Optimize) }

func (w *worker) emit() {
	if w.emits() {
		w.emitter.Debug = w.debug
		w.emitter.Function(w.sink.Reader, &w.code)
		w.output = w.sink.take()
	}
}
