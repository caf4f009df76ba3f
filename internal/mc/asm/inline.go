package asm

import (
	"strings"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/mc/printer"
	"github.com/tdgen/tdgen/internal/mc/stream"
)

// StartFunction keeps the function for its inline assembly.
func (a *Assembler) StartFunction(f *mir.Function) {
	a.function = f
	a.Builder.StartFunction(f)
}

// InlineAssembly reads a statement of the function at hand. Its faults have the statement's place.
func (a *Assembler) InlineAssembly(inst *mir.Inst) {
	if a.printer == nil {
		a.printer = printer.New(a.function.Machine.Description, a.function.Scope.Module)
	}
	text, spellings := a.printer.InlineText(a.function, inst)
	for _, s := range spellings {
		a.Spell(s.Name, stream.Of(s.Symbol))
	}
	outer := a.Pos()
	a.Place(a.function.AssemblyOf(inst).Pos)
	a.Assembly(text)
	a.Place(outer)
}

// ModuleAssembly reads the lines as one text, since a macro may span several.
func (a *Assembler) ModuleAssembly(lines []module.AssemblyLine) {
	in := &input{}
	var text strings.Builder
	for _, line := range lines {
		in.parts = append(in.parts, part{text.Len(), line.Pos})
		text.WriteString(line.Text)
	}
	in.text = text.String()
	a.read(in)
	a.Remembers = a.Remembers || a.takesAnyFeatures
}
