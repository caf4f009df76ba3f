// Package driver compiles LLVM IR to assembly or objects with generated back ends, from Go
// through Compile or from the command line through Main.
package driver

import (
	"bytes"

	"github.com/tdgen/tdgen/driver/compilation"
	"github.com/tdgen/tdgen/internal/compile"
	"github.com/tdgen/tdgen/internal/compile/explain"
	"github.com/tdgen/tdgen/runtime/match"
)

// Options say what to compile for. Package compilation lists the fields.
type Options = compilation.Options

// FileType is a kind of output.
type FileType = compilation.FileType

// The kinds of output.
const (
	Assembly = compilation.Assembly
	Object   = compilation.Object
	Null     = compilation.Null
)

// Profile counts what becomes of each rule. Package compilation lists the methods.
type Profile = compilation.Profile

// Error is a fault at a place in the input. It has the fields File, Line, Column and Message.
type Error = compilation.Error

// Compile returns the assembly or the object for a module of LLVM IR. Name stands for the source
// in errors. A fault with a place is an *Error. Several goroutines may call it at once.
func Compile(name string, source []byte, options Options, backends ...*match.Backend) ([]byte, error) {
	job := &compile.Job{Options: options, Name: name, Source: source}
	explain.CountRules(job)
	parts, err := job.Run(backends...)
	if err != nil {
		return nil, err
	}
	return bytes.Join(parts, nil), nil
}

// Assemble returns the ELF object for a file of assembly. Of the options, it heeds Triple, CPU,
// Features, ABI and Warnings. Otherwise it is like Compile.
func Assemble(name string, source []byte, options Options, backends ...*match.Backend) ([]byte, error) {
	job := &compile.Job{Options: options, Name: name, Source: source}
	parts, err := job.Assemble(backends...)
	if err != nil {
		return nil, err
	}
	return bytes.Join(parts, nil), nil
}

// Disassemble lists the code of an ELF file, with the back end for its machine. It knows the
// instructions of every feature that the options do not remove.
func Disassemble(name string, file []byte, options Options, backends ...*match.Backend) ([]byte, error) {
	job := &compile.Job{Options: options, Name: name, Source: file}
	return job.Disassemble(backends...)
}
