package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tdgen/tdgen/tdlang"
)

// open returns a document with its analysis, and lets the messages after the request go ahead.
func (s *server) open(ctx context.Context, u uri.URI) (*document, *analysis, error) {
	defer jsonrpc2.Async(ctx)
	s.lock.Lock()
	defer s.lock.Unlock()
	d := s.documents[pathOf(u)]
	if d == nil {
		return nil, nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s is not open", u)
	}
	return d, s.projects[d.main].current, nil
}

// indexed is open that also waits for the index.
func (s *server) indexed(ctx context.Context, u uri.URI) (*document, *analysis, error) {
	d, a, err := s.open(ctx, u)
	if err != nil {
		return nil, nil, err
	}
	err = a.evaluate()
	if err != nil && a.ctx.Err() != nil {
		err = jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesContentModified), "the text has changed")
	}
	return d, a, err
}

// meaning returns what the name at the cursor stands for, and the analysis that knows. Where the text
// does not parse, or the name is a string, it goes by the name alone, and then by the last text without errors.
func (a *analysis) meaning(c cursor) (*analysis, []tdlang.Reference) {
	var found []tdlang.Reference
	for _, ref := range a.index.References {
		covers := ref.Pos.Line == c.line && ref.Pos.Column <= c.column && c.column <= ref.Pos.Column+ref.Length
		// A loop's variable lies within a pasted name.
		if covers && slices.Contains(a.names[c.path], ref.Pos.File) && (found == nil || ref.Length < found[0].Length) {
			found = []tdlang.Reference{ref}
		}
	}
	if found != nil {
		return a, found
	}
	t := c.token()
	if def := a.defAt(c); def != nil && def.Start.Line == c.line && (t.Text == "def" || t.Text == "defm") {
		return a, []tdlang.Reference{{Symbol: def}}
	}
	if t.Kind != tdlang.WordToken && t.Kind != tdlang.StringToken {
		return a, nil
	}
	name := strings.Trim(t.Text, `"`)
	found = a.index.Lookup(name)
	if sound := a.project.sound.Load(); found == nil && sound != nil && len(a.index.Errors) > 0 {
		return sound, sound.index.Lookup(name)
	}
	return a, found
}

// defAt returns the def or defm around the cursor, or nil.
func (a *analysis) defAt(c cursor) *tdlang.Symbol {
	around := func(s *tdlang.Symbol) bool {
		return c.after(s.Start) && !c.after(s.End) && slices.Contains(a.names[c.path], s.Pos.File)
	}
	for symbols := a.index.Symbols; ; {
		at := slices.IndexFunc(symbols, around)
		if at < 0 {
			return nil
		}
		if s := symbols[at]; s.Kind == tdlang.DefSymbol || s.Kind == tdlang.DefmSymbol {
			return s
		}
		symbols = symbols[at].Members
	}
}

func (a *analysis) declaration(s *tdlang.Symbol) protocol.Location {
	if s.Kind == tdlang.FileSymbol {
		return a.location(s.Pos, 0)
	}
	return a.location(s.Pos, max(len(s.Name), tokenLength(s.Pos)))
}

// Definition gives, for a record that a multiclass made, its def and then each defm on the way.
func (s *server) Definition(ctx context.Context, params *protocol.DefinitionParams) (protocol.DefinitionResult, error) {
	d, a, err := s.indexed(ctx, params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	a, refs := a.meaning(cursorAt(d, params.Position))
	locations := protocol.LocationSlice{}
	for _, ref := range refs {
		locations = append(locations, a.declaration(ref.Symbol))
		if ref.Record == nil {
			continue
		}
		for _, origin := range ref.Record.Origins() {
			if !strings.HasPrefix(origin.Pos.Text[origin.Pos.Column-1:], "foreach") {
				locations = append(locations, a.location(origin.Pos, tokenLength(origin.Pos)))
			}
		}
	}
	return locations, nil
}

func (s *server) References(ctx context.Context, params *protocol.ReferenceParams) ([]protocol.Location, error) {
	d, a, err := s.indexed(ctx, params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	a, wanted := a.meaning(cursorAt(d, params.Position))
	locations := []protocol.Location{}
	seen := map[protocol.Location]bool{} // a file may be included twice
	for _, want := range wanted {
		made := map[*tdlang.Record]bool{}
		for _, r := range want.Symbol.Records {
			made[r] = want.Record == nil || want.Record == r
		}
		for _, ref := range a.index.References {
			matches := made[ref.Record] || ref.Record == nil && ref.Symbol == want.Symbol
			if !matches || ref.Declares() && !params.Context.IncludeDeclaration {
				continue
			}
			if location := a.location(ref.Pos, ref.Length); !seen[location] {
				seen[location] = true
				locations = append(locations, location)
			}
		}
	}
	return locations, nil
}

func (s *server) Hover(ctx context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	d, a, err := s.indexed(ctx, params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	c := cursorAt(d, params.Position)
	var entries []string
	if t, def := c.token(), a.defAt(c); t.Kind == tdlang.DagNameToken && def != nil {
		entries = append(entries, a.book().Operand(def, t.Text))
	} else {
		a, refs := a.meaning(c)
		for _, ref := range refs {
			entries = append(entries, a.book().Describe(ref))
		}
	}
	text := strings.Join(entries, "\n---\n\n")
	if text == "" {
		return nil, nil
	}
	return &protocol.Hover{Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: text}}, nil
}

// Formatting leaves a text with faults of syntax as it is; the diagnostics say why.
func (s *server) Formatting(ctx context.Context, params *protocol.DocumentFormattingParams) ([]protocol.TextEdit, error) {
	d, _, err := s.open(ctx, params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	formatted, err := tdlang.Format(pathOf(d.uri), strings.NewReader(d.text))
	if err != nil {
		return []protocol.TextEdit{}, nil
	}
	// The line ends and the mark are the editor's business.
	if strings.Contains(d.text, "\r\n") {
		formatted = strings.ReplaceAll(formatted, "\n", "\r\n")
	}
	if strings.HasPrefix(d.text, byteOrderMark) {
		formatted = byteOrderMark + formatted
	}
	if formatted == d.text {
		return []protocol.TextEdit{}, nil
	}
	lines := strings.Split(lineEnds.Replace(d.text), "\n")
	end := protocol.Position{Line: uint32(len(lines) - 1), Character: units(lines[len(lines)-1])}
	return []protocol.TextEdit{{Range: protocol.Range{End: end}, NewText: formatted}}, nil
}
