package emit

import (
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/mc/stream"
)

// writer writes the items that functions and data have in common.
type writer struct {
	out     stream.Reader
	module  *module.Module
	current stream.Section
}

// enter goes to a section, unless that is the current one.
func (w *writer) enter(s stream.Section) {
	if s != w.current {
		w.reenter(s)
	}
}

func (w *writer) reenter(s stream.Section) {
	w.current = s
	w.out.Section(&w.current)
}

func (w *writer) align(bytes int) {
	if bytes > 1 {
		w.out.Align(bytes)
	}
}

// binding says who sees a symbol.
func (w *writer) binding(id module.SymbolID) {
	symbol := &w.module.Symbols[id]
	switch symbol.Linkage {
	case module.Internal, module.Private:
		return
	case module.Weak:
		w.out.Mark(stream.Of(id), stream.Weak)
	case module.External:
		w.out.Mark(stream.Of(id), stream.Global)
	}
	switch symbol.Visibility {
	case module.Hidden:
		w.out.Mark(stream.Of(id), stream.Hidden)
	case module.Protected:
		w.out.Mark(stream.Of(id), stream.Protected)
	}
}
