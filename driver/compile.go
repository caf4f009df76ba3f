// Package driver compiles LLVM IR to assembly with generated back ends, from Go
// through Compile or from the command line through Main.
package driver

import (
	"bytes"
	"io"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tdgen/tdgen/internal/dag"
	"github.com/tdgen/tdgen/internal/emit"
	"github.com/tdgen/tdgen/internal/llvmir"
	"github.com/tdgen/tdgen/internal/machine"
	"github.com/tdgen/tdgen/internal/rewrite"
	"github.com/tdgen/tdgen/runtime/match"
)

// Options say what to compile for. The zero value gives optimized,
// position-independent code for the target that the module names.
type Options struct {
	// Triple overrides the module's. If neither has one, the first back end is used.
	Triple string
	// CPU overrides each function's "target-cpu".
	CPU string
	// Features, such as "+a,-b", is applied after each function's "target-features".
	Features string
	// Unoptimized is -O0.
	Unoptimized bool
	// Static is for code that is linked into an executable at a fixed address.
	Static bool
	// Verify checks the function after each stage.
	Verify bool
	// Warnings receives a line for each warning, unless it is nil.
	Warnings io.Writer
}

// Compile returns the assembly for a module of LLVM IR. Name stands for the source
// in errors. A fault with a place is an *Error. Several goroutines may call it at once.
func Compile(name string, source []byte, options Options, backends ...*match.Backend) ([]byte, error) {
	j := newJob(name, source, options)
	parts, err := j.run(backends)
	if err != nil {
		return nil, err
	}
	return bytes.Join(parts, nil), nil
}

// job is the compilation of one module.
type job struct {
	Options
	name   string
	source []byte

	lastStage     int
	emitLLVM      bool
	printAfterAll bool
	timePasses    bool
	stackDump     bool

	backend  *match.Backend
	unit     *llvmir.Unit
	machines []*machine.Machine // by function
	results  []result
	next     atomic.Int64 // the first function that no worker has taken
	workers  []*worker
	// outside is the time spent on the module's top level, in reading and in emitting.
	outside [2]time.Duration
}

type result struct {
	text, log []byte
	ir        llvmir.Printed
	warnings  []string
	err       error
}

func newJob(name string, source []byte, options Options) *job {
	return &job{Options: options, name: name, source: source, lastStage: len(pipeline) - 1}
}

// run returns the output in parts.
func (j *job) run(backends []*match.Backend) (parts [][]byte, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			parts, err = nil, j.explain(fault, 0, "the module")
		}
	}()
	start := time.Now()
	base := j.readModule(backends)
	j.outside[0] = time.Since(start)
	module, emits := j.unit.Module, pipeline[j.lastStage].gives == textForm
	if emits {
		parts = append(parts, emit.Header(nil, base, module))
	}
	j.compileFunctions()
	functions := make([]llvmir.Printed, 0, len(j.results))
	for i, r := range j.results {
		j.report(module.Functions[i], r)
		if r.err != nil {
			return nil, r.err
		}
		parts, functions = append(parts, r.text), append(functions, r.ir)
	}
	if j.emitLLVM {
		return [][]byte{llvmir.PrintModule(j.unit, functions)}, nil
	}
	if start = time.Now(); emits {
		parts = append(parts, emit.Data(nil, base, module))
	}
	j.outside[1] = time.Since(start)
	return parts, nil
}

// readModule reads all but the bodies, and returns the machine that the options alone give.
func (j *job) readModule(backends []*match.Backend) *machine.Machine {
	j.backend = j.chooseBackend(backends)
	d := j.backend.Description
	unit, err := llvmir.Read(j.source, llvmir.Options{Pointer: d.Pointer, BigEndian: d.BigEndian, Static: j.Static, Executable: j.Static, KeepNames: j.emitLLVM})
	must(err)
	j.unit = unit
	return j.chooseMachines()
}

func (j *job) compileFunctions() {
	j.results = make([]result, len(j.machines))
	var group sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(j.results)) {
		w := &worker{job: j, graph: dag.New(j.machines[0].AllOps), times: make([]time.Duration, len(pipeline))}
		w.context = rewrite.Context{Graph: w.graph, Optimize: !j.Unoptimized,
			Matchers: rewrite.Matchers{Combine: j.backend.Combine, Expand: j.backend.Expand, Lower: j.backend.Lower}}
		j.workers = append(j.workers, w)
		group.Go(w.work)
	}
	group.Wait()
}

// work takes functions in order, so the first fault is found whatever the number of workers.
func (w *worker) work() {
	for {
		i := int(w.next.Add(1) - 1)
		if i >= len(w.results) {
			return
		}
		if w.results[i] = w.compile(i); w.results[i].err != nil {
			w.next.Store(int64(len(w.results)))
			return
		}
	}
}

func (w *worker) compile(index int) (r result) {
	w.function, w.context.Machine = w.unit.Module.Functions[index], w.machines[index]
	w.text, w.log, w.warnings = w.text[:0], nil, nil
	defer func() {
		if fault := recover(); fault != nil {
			name := w.unit.Module.Symbols[w.function.Symbol].Name
			r = result{log: w.log, err: w.explain(fault, w.function.Pos, "stage "+pipeline[w.stage].name+" of function "+name)}
		}
	}()
	if w.runPipeline(); w.emitLLVM {
		return result{ir: llvmir.PrintFunction(w.unit, w.graph), log: w.log, warnings: w.warnings}
	}
	return result{text: bytes.Clone(w.text), log: w.log, warnings: w.warnings}
}
