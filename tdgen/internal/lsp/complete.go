package lsp

import (
	"context"
	"fmt"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/tdgen/tdgen/tdlang"
)

// A candidate is a name that may be completed. Keywords, operators and local names have no symbol.
type candidate struct {
	symbol *tdlang.Symbol
	kind   protocol.CompletionItemKind
}

type candidates map[string]candidate

func (c candidates) add(name string, s *tdlang.Symbol) {
	c[name] = candidate{s, kinds[s.Kind].completion}
}

// Completion does not wait for the latest text to be evaluated. It takes its names from the last
// index, and from the last without errors, as a half-written class takes all its defs with it.
func (s *server) Completion(ctx context.Context, params *protocol.CompletionParams) (protocol.CompletionResult, error) {
	d, a, err := s.open(ctx, params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	if a.project.indexed.Load() == nil {
		_ = a.evaluate() // without an index there are still the keywords
	}
	c := cursorAt(d, params.Position)
	at := siteAt(c)
	list := &protocol.CompletionList{IsIncomplete: true, Items: []protocol.CompletionItem{}}
	if at.inText {
		return list, nil
	}
	found := candidates{}
	found.addWords(at)
	for _, known := range []*analysis{a.project.sound.Load(), a.project.indexed.Load()} {
		if known != nil {
			found.addSymbols(at, known)
		}
	}
	replaced := protocol.Range{Start: c.position, End: c.position}
	replaced.Start.Character -= min(units(at.typed), c.position.Character)
	names := matching(found, at.typed)
	for i, name := range names[:min(len(names), maxMatches)] {
		item := protocol.CompletionItem{
			Label:    name,
			Kind:     found[name].kind,
			SortText: protocol.NewOptional(fmt.Sprintf("%03d", i)),
			TextEdit: &protocol.TextEdit{Range: replaced, NewText: name},
		}
		if symbol := found[name].symbol; symbol != nil {
			item.Detail = protocol.NewOptional(detail(symbol))
			if comment := symbol.Comment(); comment != "" {
				item.Documentation = protocol.String(comment)
			}
		}
		list.Items = append(list.Items, item)
	}
	return list, nil
}

// A slot is the sort of name that a site takes.
type slot uint8

const (
	anySlot slot = iota
	operatorSlot
	dagNameSlot
	selectedSlot   // after a dot
	overriddenSlot // after let
	classSlot
	multiclassSlot
)

func (s *site) slot() slot {
	keyword, _, depth := shapeOf(s.statement)
	previous := s.previous(1)
	startsItem := depth == 0 && (previous == ":" || previous == ",")
	switch {
	case strings.HasPrefix(s.typed, "!"):
		return operatorSlot
	case strings.HasPrefix(s.typed, "$"):
		return dagNameSlot
	case previous == ".":
		return selectedSlot
	case previous == "let" || keyword == "let" && startsItem:
		return overriddenSlot
	case startsItem && (keyword == "def" || keyword == "class"):
		return classSlot
	case startsItem && (keyword == "defm" || keyword == "multiclass"):
		return multiclassSlot
	}
	return anySlot
}

// addWords adds what needs no index.
func (c candidates) addWords(at site) {
	switch at.slot() {
	case operatorSlot:
		for _, name := range tdlang.Operators() {
			c[name] = candidate{kind: protocol.CompletionItemKindOperator}
		}
	case dagNameSlot:
		for _, tokens := range append(at.headers, at.statement) {
			for _, t := range tokens {
				if t.Kind == tdlang.DagNameToken {
					c[t.Text] = candidate{kind: protocol.CompletionItemKindVariable}
				}
			}
		}
	case anySlot:
		for _, name := range tdlang.Keywords() {
			c[name] = candidate{kind: protocol.CompletionItemKindKeyword}
		}
		for name := range at.locals {
			c[name] = candidate{kind: protocol.CompletionItemKindVariable}
		}
	}
}

func (c candidates) addSymbols(at site, a *analysis) {
	addFields := func(holders ...string) {
		for _, name := range holders {
			for _, ref := range a.index.Lookup(name) {
				for _, field := range ref.Symbol.Fields() {
					c.add(field.Name, field)
				}
			}
		}
	}
	addDeclared := func(kind tdlang.SymbolKind) {
		for _, s := range a.index.Symbols {
			if s.Kind == kind {
				c.add(s.Name, s)
			}
		}
	}
	classes, inRecord := at.classes()
	switch slot := at.slot(); slot {
	case anySlot:
		for name, s := range a.globals() {
			c.add(name, s)
		}
		addFields(classes...)
	case classSlot:
		addDeclared(tdlang.ClassSymbol)
	case multiclassSlot:
		addDeclared(tdlang.MulticlassSymbol)
		if keyword, _, _ := shapeOf(at.statement); keyword == "defm" && at.previous(1) == "," {
			addDeclared(tdlang.ClassSymbol)
		}
	case selectedSlot, overriddenSlot:
		if slot == selectedSlot {
			addFields(at.previous(2), at.locals[at.previous(2)])
		} else {
			addFields(classes...)
		}
		if len(c) == 0 && (slot == selectedSlot || !inRecord) {
			c.addAllFields(a.index)
		}
	}
}

// addAllFields serves where the class is not known.
func (c candidates) addAllFields(index *tdlang.Index) {
	for _, s := range index.Symbols {
		for _, member := range s.Members {
			if member.Kind == tdlang.FieldSymbol {
				c.add(member.Name, member)
			}
		}
	}
}
