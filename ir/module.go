// Package ir builds functions from Go and compiles them, with no IR text in between.
//
// A Module holds functions and data for one back end. A Function is built block by block:
// operations give Values, which never change, and Variables carry what does change from
// block to block, so a front end needs no phis. Types come from package prim and operations
// from package op. A pointer is an integer of the type Module.Pointer.
//
// No misuse panics. The first mistake is kept, with the line of Go that made it, and
// Compile returns it; until then, building goes on without effect.
//
// Several goroutines may each build a function of one module at the same time. Once they
// are done, several may compile it at the same time.
package ir

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/tdgen/tdgen/driver/compilation"
	"github.com/tdgen/tdgen/internal/compile"
	"github.com/tdgen/tdgen/internal/compile/explain"
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/match"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// Module is what becomes one file of assembly. NewModule makes one.
type Module struct {
	backend *match.Backend

	lock    sync.Mutex
	symbols []symbol // from module.SymbolID 1 on
	names   map[string]module.SymbolID
	err     error
}

// symbol is a function, or else data.
type symbol struct {
	name     string
	site     site
	function *Function
	data     []byte
}

// Signature describes a function that follows the target's convention for C. The types are
// integers and floats. An i1 is passed like C's bool, and other integers like its signed types.
type Signature struct {
	Params []prim.Type
	// Result is prim.Void if there is none.
	Result prim.Type
	// Variadic lets calls pass more arguments than Params has. C expects no f32 among those.
	Variadic bool
}

const (
	maxIntWidth = 1024
	dataAlign   = 16
)

var errNoBackend = errors.New("the module has no back end; make it with NewModule")

// NewModule returns an empty module for a generated back end.
func NewModule(backend *match.Backend) *Module {
	m := &Module{}
	if backend != nil && backend.Description != nil {
		m.backend = backend
	}
	return m
}

// Pointer returns the integer type of an address.
func (m *Module) Pointer() prim.Type {
	if m == nil || m.backend == nil {
		return prim.I64
	}
	return m.backend.Description.Pointer
}

// Define adds a function that other files can call. What is built in it goes to its first block.
func (m *Module) Define(name string, s Signature) *Function { return m.addFunction(name, s, true) }

// Declare names a function that another file defines.
func (m *Module) Declare(name string, s Signature) *Function { return m.addFunction(name, s, false) }

// Data adds a variable that only this module sees. It starts as a copy of the bytes, and is aligned to 16.
func (m *Module) Data(name string, contents []byte) {
	m.add(symbol{name: name, data: bytes.Clone(contents)})
}

func (m *Module) addFunction(name string, s Signature, defined bool) *Function {
	s.Params = slices.Clone(s.Params)
	f := &Function{module: m, signature: s}
	f.symbol = m.add(symbol{name: name, function: f})
	if f.takesSignature(s) && defined {
		f.open()
	}
	return f
}

func (m *Module) add(s symbol) module.SymbolID {
	if m == nil {
		return 0
	}
	s.site = caller()
	m.lock.Lock()
	defer m.lock.Unlock()
	if m.err == nil && (s.name == "" || m.names[s.name] != 0) {
		m.err = s.site.errorf("the name %q is empty or taken", s.name)
	}
	if m.names == nil {
		m.names = map[string]module.SymbolID{}
	}
	m.symbols = append(m.symbols, s)
	m.names[s.name] = module.SymbolID(len(m.symbols))
	return m.names[s.name]
}

func (m *Module) lookUp(name string) module.SymbolID {
	m.lock.Lock()
	defer m.lock.Unlock()
	return m.names[name]
}

// Compile returns the module's assembly, or its object if the options ask for that.
// A fault with a place is a *compilation.Error that names a line of Go.
func (m *Module) Compile(options compilation.Options) ([]byte, error) {
	built, err := m.Snapshot()
	if err != nil {
		return nil, err
	}
	job := &compile.Job{Options: options, Built: built}
	explain.CountRules(job)
	parts, err := job.Run(m.backend)
	if err != nil {
		return nil, err
	}
	return bytes.Join(parts, nil), nil
}

// Snapshot returns what has been built so far, or the first mistake. It is how the packages
// that run a module, such as simulator, take it in; other programs have no use for the result.
func (m *Module) Snapshot() (*compile.Built, error) {
	if m == nil || m.backend == nil {
		return nil, errNoBackend
	}
	m.lock.Lock()
	symbols := slices.Clip(m.symbols)
	err := m.err
	m.lock.Unlock()
	if err != nil {
		return nil, err
	}
	d := m.backend.Description
	mod := &module.Module{Triple: d.Triple, Pointer: d.Pointer, BigEndian: d.BigEndian, Symbols: make([]module.Symbol, 1)}
	for i, s := range symbols {
		id := module.SymbolID(i + 1)
		pos := module.Pos(i + 1)
		switch f := s.function; {
		case f == nil:
			mod.Symbols = append(mod.Symbols, module.Symbol{Name: s.name, Pos: pos, Linkage: module.Internal,
				Defined: true, Local: true, Distinct: true, Align: dataAlign})
			variable := module.Variable{Symbol: id, Placement: module.Placement{Align: dataAlign}, Size: int64(len(s.data))}
			if len(s.data) > 0 {
				variable.Data = []module.Datum{{Bytes: s.data}}
			}
			mod.Variables = append(mod.Variables, variable)
		case f.err != nil:
			return nil, f.err
		default:
			defined := len(f.blocks) > 0
			mod.Symbols = append(mod.Symbols, module.Symbol{Name: s.name, Pos: pos, IsFunction: true, Defined: defined})
			if defined {
				mod.Functions = append(mod.Functions, &module.Function{Symbol: id, Index: len(mod.Functions), Pos: pos,
					Signature: f.signature.lowered(f.signature.Params)})
			}
		}
	}
	return &compile.Built{
		Module: mod,
		Body: func(g *dag.Graph, f *module.Function) error {
			g.Reset(mod, f)
			return symbols[f.Symbol-1].function.replay(g)
		},
		Place: func(pos module.Pos) (string, int) {
			if pos == 0 {
				return "module", 1
			}
			return symbols[pos-1].site.file, symbols[pos-1].site.line
		},
	}, nil
}

// lowered returns the signature of a function, or a call, that has arguments of the types.
func (s Signature) lowered(arguments []prim.Type) module.Signature {
	param := func(t prim.Type) module.Param {
		switch {
		case t == prim.I1:
			return module.Param{Type: t, Extension: op.ZeroBits}
		case t.IsInt():
			return module.Param{Type: t, Extension: op.SignBits}
		}
		return module.Param{Type: t}
	}
	out := module.Signature{Variadic: s.Variadic, Fixed: len(s.Params)}
	for _, t := range arguments {
		out.Params = append(out.Params, param(t))
	}
	if s.Result != prim.Void {
		out.Results = []module.Param{param(s.Result)}
	}
	return out
}

// site is a line of the program that uses this package.
type site struct {
	file string
	line int
}

func caller() site {
	var callers [8]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(1, callers[:])])
	own, more := frames.Next()
	prefix := strings.TrimSuffix(own.Function, "caller")
	for more {
		var frame runtime.Frame
		frame, more = frames.Next()
		if !strings.HasPrefix(frame.Function, prefix) {
			return site{frame.File, frame.Line}
		}
	}
	return site{own.File, own.Line}
}

func (s site) errorf(format string, args ...any) error {
	return &compilation.Error{File: s.file, Line: s.line, Column: 1, Message: fmt.Sprintf(format, args...)}
}
