// Package simulator runs compiled code without an assembler or hardware, by computing the
// meaning that the target's description states for each instruction. If that has bits, the code is
// encoded and decoded first, so that a wrong field gives a wrong result.
//
// Whatever the description leaves undefined is filled with noise, which is the same on every
// run. A call fails if it leaves its memory, misaligns an access, destroys a register that it
// must preserve or takes more than ten million instructions. The routines that the compiler calls
// of its own accord, such as __mulsi3, __adddf3 and memcpy, are built in.
package simulator

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/tdgen/tdgen/driver/compilation"
	"github.com/tdgen/tdgen/internal/compile"
	"github.com/tdgen/tdgen/internal/compile/explain"
	"github.com/tdgen/tdgen/internal/exec/sim"
	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/ir"
	"github.com/tdgen/tdgen/runtime/match"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/targets"
	"github.com/tdgen/tdgen/tdlang"
)

// Target is a back end with the meanings of its instructions. Several goroutines may use it at once.
type Target struct {
	backend *match.Backend
	model   *model.Model
}

// Open reads the description from which a back end was generated. If there is no such
// file, the name may be that of a shipped description, such as "RISCV.td".
func Open(backend *match.Backend, description string) (*Target, error) {
	if backend == nil || backend.Description == nil {
		return nil, errors.New("there is no back end to simulate")
	}
	config := tdlang.Config{Fallbacks: []fs.FS{targets.FS}}
	if _, err := os.Stat(description); err != nil {
		if _, err := fs.Stat(targets.FS, description); err == nil {
			config.FS = targets.FS
		}
	}
	records, err := config.Load(description)
	if err != nil {
		return nil, err
	}
	m, err := model.Build(records, description)
	if err != nil {
		return nil, err
	}
	return &Target{backend, m}, nil
}

// Load compiles a module of LLVM IR, as driver.Compile does, and returns a machine that holds it.
func (t *Target) Load(name string, source []byte, options compilation.Options) (*Machine, error) {
	return t.load(&compile.Job{Options: options, Name: name, Source: source})
}

// LoadModule is Load for a module that was built for the same back end.
func (t *Target) LoadModule(m *ir.Module, options compilation.Options) (*Machine, error) {
	if m == nil {
		return nil, errors.New("there is no module to load")
	}
	snapshot, err := m.Snapshot()
	if err != nil {
		return nil, err
	}
	built := snapshot.Module
	own := t.backend.Description
	if built.Triple != own.Triple || built.Pointer != own.Pointer || built.BigEndian != own.BigEndian {
		return nil, fmt.Errorf("the module was built for %s, not for %s", built.Triple, own.Triple)
	}
	return t.load(&compile.Job{Options: options, Built: snapshot})
}

func (t *Target) load(job *compile.Job) (*Machine, error) {
	explain.CountRules(job)
	program, err := sim.Compile(job, t.backend, t.model)
	if err != nil {
		return nil, err
	}
	machine, err := program.NewMachine(1)
	if err != nil {
		return nil, err
	}
	return &Machine{program, machine}, nil
}

// Machine is a loaded module with its memory, which lasts from call to call. It serves one goroutine at a time.
type Machine struct {
	program *sim.Program
	machine *sim.Machine
}

// Call runs a function whose parameters, and result if it has one, are scalars of at most 64 bits.
// Arguments are truncated to their types. An integer result is sign-extended, except that an i1
// is 0 or 1. A float goes in and out as its bits, and a pointer as its address.
func (m *Machine) Call(function string, arguments ...int64) (int64, error) {
	types, ok := m.program.Params(function)
	if !ok {
		return 0, fmt.Errorf("the module defines no function %s", function)
	}
	if len(arguments) != len(types) {
		return 0, fmt.Errorf("%s has %d parameters, but is given %d", function, len(types), len(arguments))
	}
	var scalars []prim.Scalar
	for i, t := range types {
		if t.IsVector() || t.Width() > 64 {
			return 0, fmt.Errorf("passing a %s to %s is not supported; pass its address", t, function)
		}
		scalars = append(scalars, prim.FromBits(t, uint64(arguments[i])))
	}
	results, err := m.machine.Call(function, scalars...)
	switch {
	case err != nil || len(results) == 0:
		return 0, err
	case len(results) > 1 || results[0].Type.Width() > 64:
		return 0, fmt.Errorf("a result like that of %s is not supported; store it in memory", function)
	case results[0].Type == prim.I1 || results[0].Type.IsFloat():
		return int64(results[0].Bits()), nil
	}
	return results[0].Int(), nil
}

// Allocate adds memory that holds a copy of the bytes, aligned to 64, and returns its address.
func (m *Machine) Allocate(contents []byte) (address int64, err error) {
	at, err := m.machine.Allocate(contents)
	return int64(at), err
}

// Read returns a copy of the bytes at an address.
func (m *Machine) Read(address int64, bytes int) ([]byte, error) {
	return m.machine.Read(uint64(address), bytes)
}
