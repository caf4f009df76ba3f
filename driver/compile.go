// Package driver compiles LLVM IR to assembly with generated back ends, from Go
// through Compile or from the command line through Main.
package driver

import (
	"bytes"
	"io"

	"github.com/tdgen/tdgen/internal/compile"
	"github.com/tdgen/tdgen/internal/compile/explain"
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
	// ABI, such as "lp64d", overrides the module's "target-abi".
	ABI string
	// Unoptimized is -O0.
	Unoptimized bool
	// Static is for code that is linked into an executable at a fixed address.
	Static bool
	// Verify checks the function after each stage.
	Verify bool
	// Warnings receives a line for each warning, unless it is nil.
	Warnings io.Writer
	// Profile, unless it is nil, receives the counts of the rules if the module compiles.
	Profile *Profile
}

// Error is a fault at a place in the input. It has the fields File, Line, Column and Message.
type Error = compile.Error

// Compile returns the assembly for a module of LLVM IR. Name stands for the source
// in errors. A fault with a place is an *Error. Several goroutines may call it at once.
func Compile(name string, source []byte, options Options, backends ...*match.Backend) ([]byte, error) {
	job := compile.Job{Name: name, Source: source}
	succeeded := options.configure(&job)
	parts, err := job.Run(backends...)
	if err != nil {
		return nil, err
	}
	succeeded()
	return bytes.Join(parts, nil), nil
}

// configure hands the options to a job, and returns what is to be done if that succeeds.
func (o Options) configure(job *compile.Job) (succeeded func()) {
	job.Options = compile.Options{Triple: o.Triple, CPU: o.CPU, Features: o.Features,
		ABI: o.ABI, Unoptimized: o.Unoptimized, Static: o.Static, Verify: o.Verify, Warnings: o.Warnings}
	if o.Profile == nil {
		return func() {}
	}
	var session explain.Session
	session.Watch(job)
	return func() { o.Profile.add(session.Profile()) }
}

func init() {
	compile.Configure = func(job *compile.Job, options any) func() { return options.(Options).configure(job) }
}
