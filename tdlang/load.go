// Package tdlang reads the TableGen language, as llvm-tblgen 22 does, and gives
// the records that a description defines.
//
// [Config.Load] evaluates a file to a [Description]. Its [Record]s have
// [Field]s, each holding a [Value]. What is wrong with a description comes back
// as an [ErrorList] of [Diagnostic]s, which a program can also make for its own
// checks.
package tdlang

import (
	"fmt"
	"io"
	"io/fs"
	"iter"
	"maps"
	"slices"

	"github.com/tdgen/tdgen/tdlang/internal/eval"
	"github.com/tdgen/tdgen/tdlang/internal/record"
	"github.com/tdgen/tdgen/tdlang/internal/source"
	"github.com/tdgen/tdgen/tdlang/internal/syntax"
)

// A Config says where files are and which macros are defined. The zero Config
// reads from the operating system.
//
// An included file is looked for under its name as written, in each of
// IncludeDirs, beside the file that includes it, beside each file that led to
// that one, and then in each of Fallbacks.
type Config struct {
	FS          fs.FS    // Holds the main file and IncludeDirs; nil for the operating system.
	IncludeDirs []string // As -I.
	Defines     []string // As -D.
	Fallbacks   []fs.FS  // Further roots for includes, such as an embedded library.

	// NoNearbyIncludes does not look beside the including files, as llvm-tblgen
	// does not, except for a file that stands in for one of Fallbacks.
	NoNearbyIncludes bool

	WarnUnused bool // Warn of template arguments that are never used.
}

// Load evaluates the file at path. If the description is at fault, the error is
// an [ErrorList].
func (c Config) Load(path string) (*Description, error) {
	text, err := readFile(c.FS, path)
	if err != nil {
		return nil, ErrorList{Errorf(Pos{}, "cannot read '%s': %v", path, cause(err))}
	}
	return c.evaluate(path, text)
}

// Read is Load for text that is not in a file. Positions in it carry the name.
func (c Config) Read(name string, r io.Reader) (*Description, error) {
	text, err := source.Read(r, 0)
	if err != nil {
		return nil, ErrorList{Errorf(Pos{}, "cannot read '%s': %v", name, cause(err))}
	}
	return c.evaluate(name, text)
}

func (c Config) evaluate(name, text string) (*Description, error) {
	input, includes, err := c.input(name, text)
	if err != nil {
		return nil, err
	}
	d := &Description{}
	var syntaxLog source.Log
	log := d.evaluate(syntax.Parse(input, &d.files, &syntaxLog), includes)
	if !d.world.GaveUp() {
		for _, e := range syntaxLog.Errors {
			log.Add(e)
		}
	}
	if len(log.Errors) > 0 {
		return nil, ErrorList(append(d.Dumps(), d.diagnostics(Error, log.Errors)...))
	}
	return d, nil
}

func (c Config) input(name, text string) (syntax.Input, *includer, error) {
	for _, macro := range c.Defines {
		if !syntax.IsMacroName(macro) {
			return syntax.Input{}, nil, fmt.Errorf("cannot define '%s': a macro's name is letters, digits and '_', and starts with no digit", macro)
		}
	}
	includes := &includer{Config: c, homes: map[string]fs.FS{}, texts: map[string]string{}}
	return syntax.Input{Name: name, Text: text, Macros: c.Defines, Include: includes.find}, includes, nil
}

// evaluate fills d with the records of the statements, as far as errors allow.
func (d *Description) evaluate(statements iter.Seq[syntax.Statement], includes *includer) *source.Log {
	log := &source.Log{}
	d.world = eval.Run(statements, eval.Options{Limits: record.DefaultLimits, WarnUnused: includes.WarnUnused}, log)
	d.includes = slices.Sorted(maps.Keys(includes.texts))
	d.dumps = log.Dumps
	d.warnings = log.Warnings
	d.defs = make([]Record, len(d.world.Order))
	for i, def := range d.world.Order {
		d.defs[i] = Record{d, def}
	}
	return log
}
