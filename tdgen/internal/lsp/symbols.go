package lsp

import (
	"context"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/tdgen/tdgen/tdlang"
)

var kinds = [...]struct {
	symbol     protocol.SymbolKind
	completion protocol.CompletionItemKind
}{
	tdlang.ClassSymbol:      {protocol.SymbolKindClass, protocol.CompletionItemKindClass},
	tdlang.MulticlassSymbol: {protocol.SymbolKindInterface, protocol.CompletionItemKindInterface},
	tdlang.DefSymbol:        {protocol.SymbolKindConstant, protocol.CompletionItemKindConstant},
	tdlang.DefmSymbol:       {protocol.SymbolKindStruct, protocol.CompletionItemKindStruct},
	tdlang.FieldSymbol:      {protocol.SymbolKindField, protocol.CompletionItemKindField},
	tdlang.ArgumentSymbol:   {protocol.SymbolKindTypeParameter, protocol.CompletionItemKindTypeParameter},
	tdlang.VariableSymbol:   {protocol.SymbolKindVariable, protocol.CompletionItemKindVariable},
	tdlang.IteratorSymbol:   {protocol.SymbolKindVariable, protocol.CompletionItemKindVariable},
	tdlang.TypeSymbol:       {protocol.SymbolKindTypeParameter, protocol.CompletionItemKindTypeParameter},
	tdlang.FileSymbol:       {protocol.SymbolKindFile, protocol.CompletionItemKindFile},
}

// detail is a symbol's type, or else its parents.
func detail(s *tdlang.Symbol) string {
	if s.Type != "" {
		return s.Type
	}
	var names []string
	for _, parent := range s.Parents {
		names = append(names, parent.Name)
	}
	return strings.Join(names, ", ")
}

func (s *server) DocumentSymbol(ctx context.Context, params *protocol.DocumentSymbolParams) (protocol.DocumentSymbolResult, error) {
	d, a, err := s.indexed(ctx, params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	return protocol.DocumentSymbolSlice(a.outline(a.index.Symbols, a.names[pathOf(d.uri)])), nil
}

func (a *analysis) outline(symbols []*tdlang.Symbol, files []string) []protocol.DocumentSymbol {
	outline := []protocol.DocumentSymbol{}
	for _, s := range symbols {
		if !slices.Contains(files, s.Pos.File) {
			continue
		}
		entry := protocol.DocumentSymbol{
			Name:           s.Name,
			Detail:         new(detail(s)),
			Kind:           kinds[s.Kind].symbol,
			Range:          protocol.Range{Start: a.span(s.Start, 0).Start, End: a.span(s.End, 0).End},
			SelectionRange: a.declaration(s).Range,
			Children:       a.outline(s.Members, files),
		}
		if s.Name == "" {
			entry.Name = "(anonymous)"
		}
		outline = append(outline, entry)
	}
	return outline
}

// maxMatches bounds a list of completions or of symbols. Editors ask again as the user types on.
const maxMatches = 300

// globals returns what the names outside all classes stand for, with those that loops and multiclasses make.
func (a *analysis) globals() map[string]*tdlang.Symbol {
	globals := map[string]*tdlang.Symbol{}
	for _, def := range a.index.Defs() {
		if s := a.index.Declaration(def); s != nil && !def.Anonymous() {
			globals[def.Name()] = s
		}
	}
	for _, s := range a.index.Symbols {
		if a.index.IsGlobal(s) {
			globals[s.Name] = s
		}
	}
	return globals
}

// matching returns the names that hold a text in any case, with those that start with it first.
func matching[T any](named map[string]T, text string) []string {
	var starting, holding []string
	text = strings.ToLower(text)
	for name := range named {
		if at := strings.Index(strings.ToLower(name), text); at == 0 {
			starting = append(starting, name)
		} else if at > 0 {
			holding = append(holding, name)
		}
	}
	slices.Sort(starting)
	slices.Sort(holding)
	return append(starting, holding...)
}

func (s *server) Symbols(ctx context.Context, params *protocol.WorkspaceSymbolParams) (protocol.WorkspaceSymbolResult, error) {
	var analyses []*analysis
	s.lock.Lock()
	for _, main := range slices.Sorted(maps.Keys(s.projects)) {
		analyses = append(analyses, s.projects[main].current)
	}
	s.lock.Unlock()
	jsonrpc2.Async(ctx)
	found := protocol.SymbolInformationSlice{}
	type key struct {
		name string
		pos  tdlang.Pos
	}
	seen := map[key]bool{} // projects share the prelude
	for _, a := range analyses {
		if a.evaluate() != nil {
			continue
		}
		globals := a.globals()
		for _, name := range matching(globals, params.Query) {
			if symbol := globals[name]; len(found) < maxMatches && !seen[key{name, symbol.Pos}] {
				seen[key{name, symbol.Pos}] = true
				base := protocol.BaseSymbolInformation{Name: name, Kind: kinds[symbol.Kind].symbol}
				found = append(found, protocol.SymbolInformation{BaseSymbolInformation: base, Location: a.declaration(symbol)})
			}
		}
	}
	return found, nil
}
