package tdlang

import (
	"context"
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/tdlang/internal/source"
	"github.com/tdgen/tdgen/tdlang/internal/syntax"
)

// An Index says what a description declares and where it uses each name, for editors and manuals.
// It is made of half-written text too, less the statements that cannot be parsed.
type Index struct {
	// Description has the records that could be completed.
	*Description
	// Errors is empty where [Config.Load] would succeed. Faults of syntax hide all others, which they may have caused.
	Errors ErrorList
	// Files has the text of each file that was read, by the name that positions give it.
	Files map[string]string
	// Symbols are the declarations outside all others, in the order they are written.
	Symbols []*Symbol
	// References has each declaration and each use of a name.
	References []Reference

	byName   map[string][]*Symbol
	byRecord map[*Record]*Symbol
}

// A Reference is a place that names a symbol.
type Reference struct {
	Pos    Pos
	Length int // In bytes.
	Symbol *Symbol
	// Record is the one that is meant, where a use names a def. One statement may make many.
	Record *Record
}

// Declares reports whether the reference is the symbol's own declaration.
func (r Reference) Declares() bool { return r.Pos == r.Symbol.Pos }

// Index reads the file at path as Load does. It fails only if that file cannot be read, a macro's name is bad, or ctx ends.
func (c Config) Index(ctx context.Context, path string) (*Index, error) {
	text, err := readFile(c.FS, path)
	if err != nil {
		return nil, fmt.Errorf("cannot read '%s': %w", path, cause(err))
	}
	input, includes, err := c.input(path, text)
	if err != nil {
		return nil, err
	}
	input.Tolerant = true
	d := &Description{}
	var syntaxLog source.Log
	var statements []syntax.Statement
	log := d.evaluate(func(evaluate func(syntax.Statement) bool) {
		// What evaluation gives up on is still indexed.
		evaluating := true
		for s := range syntax.Parse(input, &d.files, &syntaxLog) {
			if ctx.Err() != nil {
				return
			}
			statements = append(statements, s)
			evaluating = evaluating && evaluate(s)
		}
	}, includes)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if len(syntaxLog.Errors) > 0 {
		log = &syntaxLog
	}
	x := &Index{
		Description: d,
		Errors:      d.diagnostics(Error, log.Errors),
		Files:       map[string]string{},
		byName:      map[string][]*Symbol{},
		byRecord:    map[*Record]*Symbol{},
	}
	x.resolve(statements)
	return x, nil
}

// Lookup returns what a name means outside any class or loop: a class, a multiclass, a def,
// a variable, a type, or several of those. The references have no place.
func (x *Index) Lookup(name string) []Reference {
	var found []Reference
	def := x.Def(name)
	if s := x.byRecord[def]; s != nil {
		found = append(found, Reference{Symbol: s, Record: def})
	}
	for _, s := range x.byName[name] {
		if !slices.Contains(s.Records, def) {
			found = append(found, Reference{Symbol: s})
		}
	}
	return found
}

// IsGlobal reports whether a symbol can be named from anywhere after it.
func (x *Index) IsGlobal(s *Symbol) bool {
	isRepeated := s.Kind == DefSymbol && slices.ContainsFunc(s.Records, func(r *Record) bool { return r.Name() != s.Name })
	return slices.Contains(x.byName[s.Name], s) && !isRepeated
}

// Declaration returns the def statement that made a record, or nil if a value such as C<1> made it.
func (x *Index) Declaration(r *Record) *Symbol { return x.byRecord[r] }
