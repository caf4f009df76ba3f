package compile

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
)

// Built is a module that a program has built, which a job takes in place of a source.
type Built struct {
	Module *module.Module
	// Body resets g and builds f in it. Workers call it at the same time.
	Body func(g *dag.Graph, f *module.Function) error
	// Place says where in the program a position is.
	Place func(pos module.Pos) (file string, line int)
}

// place settles what depends on how the module will be linked.
func (b *Built) place(static bool) *module.Module {
	b.Module.Static, b.Module.Executable = static, static
	for i := range b.Module.Symbols {
		s := &b.Module.Symbols[i]
		s.Local = s.Local || s.Defined && static
	}
	return b.Module
}

// Maker makes jobs. A public type that embeds it is a Source without exporting a method for that.
type Maker func() (*Job, error)

func (m Maker) maker() Maker { return m }

// Source is what a job can be made of.
type Source interface{ maker() Maker }

// JobFor returns the job that compiles a source.
func JobFor(s Source) (*Job, error) {
	if s.maker() == nil {
		return nil, optionError("the module has no back end; make it with NewModule")
	}
	return s.maker()()
}

// Configure applies a driver.Options, a type that cannot be named here, and returns what is to be done
// if the job succeeds. Package driver sets it, for the other public packages that take its options.
var Configure func(job *Job, options any) (succeeded func())

func (w *worker) read() error {
	if w.Built != nil {
		return w.Built.Body(w.graph, w.function)
	}
	if err := w.reader.Read(w.unit, w.graph, w.function); err != nil {
		return err
	}
	warnings, err := w.unit.CheckCalls(w.graph)
	for _, warning := range warnings {
		w.log = w.appendWarning(w.log, warning.Pos, warning.Message)
	}
	return err
}
