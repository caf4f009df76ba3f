// Package printer writes a stream as assembly for ELF, as GNU as and llvm-mc read it.
package printer

import (
	"strings"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/mc/stream"
	"github.com/tdgen/tdgen/runtime/target"
)

// Printer is a stream.Reader for one module and one goroutine.
type Printer struct {
	// Text is where the items are appended.
	Text []byte
	// Annotate comments each instruction with the pattern that selected it.
	Annotate bool
	// Features holds those of all the functions, for the start of the file.
	Features target.FeatureSet

	speller
	description *target.Description
	templates   templates

	// These belong to the function at hand.
	f            *mir.Function
	distances    distances
	targeted     []bool // by block
	tableInUse   []bool
	named        []bool // by the negated ID of one of the function's own symbols
	block        mir.BlockID
	labelPrefix  []byte
	inStatements bool  // the last .loc is known to have left is_stmt set
	unique       int64 // what $u stands for next
	usedUnique   bool
}

// New returns a printer for a module.
func New(d *target.Description, mod *module.Module) *Printer {
	return &Printer{speller: speller{syntax: &d.Syntax, module: mod}, description: d}
}

// Name returns a symbol of the module as a directive spells it.
func Name(d *target.Description, mod *module.Module, id module.SymbolID) string {
	return string((&speller{syntax: &d.Syntax, module: mod}).name(nil, id))
}

// StartFile refuses the names that assembly cannot spell, and gives the awkward ones their stand-ins.
func (p *Printer) StartFile(sourceName string) {
	p.remember()
	p.checkNames()
	for _, line := range p.syntax.Preamble {
		p.line("\t", line)
	}
	p.buildAttributes()
	if sourceName != "" && !strings.Contains(sourceName, "\x00") {
		p.write("\t.file\t")
		p.Text = appendString(p.Text, sourceName)
		p.line()
	}
	for id := module.SymbolID(1); int(id) < len(p.module.Symbols); id++ {
		if s := &p.module.Symbols[id]; !stream.IsLocal(s) && p.classify(id) == awkward {
			// Unlike an alias, this leaves relocations pointing at the symbol itself.
			p.write("\t.weakref\t")
			p.Text = p.standIn(p.Text, id)
			p.directive(", ", stream.Of(id), "\n")
		}
	}
}

// EndFile declares the symbols that stand-ins would otherwise leave weak.
func (p *Printer) EndFile() {
	for id := module.SymbolID(1); int(id) < len(p.module.Symbols); id++ {
		s := &p.module.Symbols[id]
		if !s.Defined && s.Linkage == module.External && s.Visibility == module.DefaultVisibility && p.classify(id) == awkward {
			p.Mark(stream.Of(id), stream.Global)
		}
	}
	p.Section(&stream.StackNote)
}

// StartFunction numbers the labels after the function, which keeps them apart from all others.
func (p *Printer) StartFunction(f *mir.Function) {
	if p.templates.description == nil {
		p.templates.start(p.description)
	}
	p.remember()
	p.named = p.named[:0]
	p.f = f
	p.inStatements = false
	p.distances.measure(f)
	p.unique = int64(f.Scope.Function.Index)
	p.labelPrefix = append(p.labelPrefix[:0], p.syntax.PrivatePrefix...)
	p.labelPrefix = append(p.labelPrefix, blockLabel...)
	p.labelPrefix = append(appendInt(p.labelPrefix, p.unique), '_')
}

// EndFunction leaves a line blank.
func (p *Printer) EndFunction() { p.line() }

// Place prints nothing.
func (p *Printer) Place(module.Pos) {}

// Assembly prints the text as it is.
func (p *Printer) Assembly(text string) { p.write(text) }

func (p *Printer) write(text string) { p.Text = append(p.Text, text...) }

func (p *Printer) number(n int64) { p.Text = appendInt(p.Text, n) }

// line writes some texts, and ends the line.
func (p *Printer) line(texts ...string) {
	for _, text := range texts {
		p.write(text)
	}
	p.Text = append(p.Text, '\n')
}

// directive writes a symbol as directives spell it, between two texts.
func (p *Printer) directive(before string, s stream.Symbol, after string) {
	p.write(before)
	if s.Kind == stream.Declared && s.ID > 0 {
		p.Text = p.name(p.Text, module.SymbolID(s.ID))
	} else {
		p.symbol(s)
	}
	p.write(after)
}

// symbol writes a symbol as operands spell it.
func (p *Printer) symbol(s stream.Symbol) {
	switch s.Kind {
	case stream.Declared:
		p.Text = p.declared(p.Text, module.SymbolID(s.ID))
	case stream.Block:
		p.Text = p.blockLabel(p.Text, mir.BlockID(s.ID))
	case stream.Anchor:
		p.write(p.syntax.PrivatePrefix)
		p.Text = stream.AppendAnchorName(p.Text, s.ID)
	case stream.Temporary:
		p.ownLabel("tmp$", s.ID)
	case stream.Site:
		p.ownLabel("site$", s.ID)
	case stream.TypePointer:
		p.ownLabel("type$", s.ID)
	case stream.Here:
		p.write(".")
	}
}

// declared appends a symbol of the module or of the function. The latter's names need no care.
func (p *Printer) declared(out []byte, id module.SymbolID) []byte {
	if id > 0 {
		return p.reference(out, id)
	}
	p.noteNamed(id)
	return p.spell(out, p.f.Scope.Symbol(id), bare)
}

func (p *Printer) noteNamed(id module.SymbolID) {
	for int(-id) >= len(p.named) {
		p.named = append(p.named, false)
	}
	p.named[-id] = true
}

// HasNamed reports whether an item has named one of the function's own symbols.
func (p *Printer) HasNamed(id module.SymbolID) bool { return int(-id) < len(p.named) && p.named[-id] }

func (p *Printer) blockLabel(out []byte, id mir.BlockID) []byte {
	return appendInt(append(out, p.labelPrefix...), int64(id))
}
