package lsp

import (
	"maps"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tdgen/tdgen/tdlang"
)

var severities = [...]protocol.DiagnosticSeverity{
	tdlang.Error:   protocol.DiagnosticSeverityError,
	tdlang.Warning: protocol.DiagnosticSeverityWarning,
	tdlang.Remark:  protocol.DiagnosticSeverityInformation,
}

// report replaces the project's diagnostics, unless a later edit has outdated the analysis.
func (a *analysis) report(findings tdlang.ErrorList) {
	byPath := map[string][]protocol.Diagnostic{}
	for _, finding := range findings {
		if path, d, ok := a.diagnostic(finding); ok {
			byPath[path] = append(byPath[path], d)
		}
	}
	s := a.server
	s.lock.Lock()
	isCurrent := a.ctx.Err() == nil
	if isCurrent {
		a.project.diagnostics = byPath
	}
	s.lock.Unlock()
	if isCurrent {
		s.publish(a)
	}
}

// diagnostic puts a finding in a built-in file where the user can mend it: at the first note in a file of their own.
func (a *analysis) diagnostic(finding *tdlang.Diagnostic) (path string, d protocol.Diagnostic, ok bool) {
	isOwn := func(note tdlang.Note) bool { return note.Pos.Line > 0 && !isBuiltIn(note.Pos.File) }
	pos, notes := finding.Pos, finding.Notes
	if !isOwn(tdlang.Note{Pos: pos}) {
		at := slices.IndexFunc(notes, isOwn)
		if at < 0 && finding.Severity == tdlang.Remark {
			return "", d, false
		}
		pos = tdlang.Pos{File: a.project.main, Line: 1, Column: 1}
		if at >= 0 {
			pos = notes[at].Pos
		}
		if finding.Pos.Line > 0 {
			notes = append([]tdlang.Note{{Pos: finding.Pos, Message: "it is found here"}}, notes...)
		}
	}
	d = protocol.Diagnostic{Range: a.span(pos, tokenLength(pos)), Severity: severities[finding.Severity], Source: protocol.NewOptional("tdgen")}
	message := finding.Message
	for _, note := range notes {
		if note.Pos.Line == 0 {
			message += "\n" + note.Message
		} else {
			related := protocol.DiagnosticRelatedInformation{Location: a.location(note.Pos, tokenLength(note.Pos)), Message: note.Message}
			d.RelatedInformation = append(d.RelatedInformation, related)
		}
	}
	d.Message = protocol.String(message)
	return a.server.builtIn.path(pos.File), d, true
}

// publish sends the diagnostics of all projects, and clears those that are gone. It also sends
// an empty list for the open files of the analysis, if any, which tells the editor that they are checked.
func (s *server) publish(a *analysis) {
	s.publishing.Lock()
	defer s.publishing.Unlock()
	for _, params := range s.pending(a) {
		_ = s.client.PublishDiagnostics(s.ctx, params) // a broken connection ends Serve
	}
}

func (s *server) pending(a *analysis) (all []*protocol.PublishDiagnosticsParams) {
	s.lock.Lock()
	defer s.lock.Unlock()
	byPath := map[string][]protocol.Diagnostic{}
	for path := range s.published {
		byPath[path] = []protocol.Diagnostic{}
	}
	for path, d := range s.documents {
		if a != nil && d.main == a.project.main {
			byPath[path] = []protocol.Diagnostic{}
		}
	}
	clear(s.published)
	for _, main := range slices.Sorted(maps.Keys(s.projects)) {
		for path, diagnostics := range s.projects[main].diagnostics {
			// Of the descriptions that share an open file, only its own speaks.
			if d := s.documents[path]; d != nil && d.main == main || d == nil && !s.published[path] {
				byPath[path] = diagnostics
				s.published[path] = true
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		params := &protocol.PublishDiagnosticsParams{URI: uri.File(path), Diagnostics: byPath[path]}
		if d := s.documents[path]; d != nil {
			params.URI = d.uri
		}
		if a != nil && a.files[path] != nil && a.files[path].main == a.project.main {
			params.Version = protocol.NewOptional(a.files[path].version)
		}
		all = append(all, params)
	}
	return all
}
