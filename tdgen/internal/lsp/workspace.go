package lsp

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tdgen/tdgen/tdgen/internal/prove"
)

// A document is one version of an open file. It never changes.
type document struct {
	uri     uri.URI
	version int32
	text    string
	main    string // of its project
}

// A project is a description of which some file is open.
type project struct {
	main     string
	verdicts func() (*prove.File, error) // gains the new ones, but is never saved

	// One analysis at a time is in each of these stages, however fast the edits come.
	evaluating, modelling, proving sync.Mutex
	// indexed is the latest analysis that has an index, and sound the latest in which that has no errors.
	indexed, sound atomic.Pointer[analysis]

	// The server's lock guards these.
	includeDirs []string
	current     *analysis
	diagnostics map[string][]protocol.Diagnostic // by path
}

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	s.lock.Lock()
	defer s.lock.Unlock()
	item := params.TextDocument
	path := pathOf(item.URI)
	s.documents[path] = &document{uri: item.URI, version: item.Version, text: item.Text}
	s.adopt(path)
	s.changed(path)
	return nil
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	s.lock.Lock()
	defer s.lock.Unlock()
	path := pathOf(params.TextDocument.URI)
	for _, change := range params.ContentChanges {
		whole, ok := change.(*protocol.TextDocumentContentChangeWholeDocument)
		if old := s.documents[path]; ok && old != nil {
			s.documents[path] = &document{old.uri, params.TextDocument.Version, whole.Text, old.main}
		}
	}
	s.changed(path)
	return nil
}

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	s.lock.Lock()
	defer s.lock.Unlock()
	path := pathOf(params.TextDocument.URI)
	delete(s.documents, path)
	s.dropUnused()
	s.changed(path)
	return nil
}

func (s *server) DidSave(context.Context, *protocol.DidSaveTextDocumentParams) error {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.reload()
	return nil
}

func (s *server) DidChangeWatchedFiles(ctx context.Context, _ *protocol.DidChangeWatchedFilesParams) error {
	return s.DidSave(ctx, nil)
}

// adopt finds the project of an open file.
func (s *server) adopt(path string) {
	d := *s.documents[path]
	d.main = s.projectWith(path)
	if d.main == "" {
		d.main = s.mainOf(path)
	}
	if s.projects[d.main] == nil {
		open := func() (*prove.File, error) { return prove.Open(prove.PathBeside(d.main)) }
		s.projects[d.main] = &project{main: d.main, verdicts: sync.OnceValues(open), includeDirs: s.includeDirsOf(d.main)}
	}
	s.documents[path] = &d
}

// projectWith returns the main file of a project that is known to include the file at path, or nothing.
// That serves for a library, which the user reaches from a description that no search from the library would find.
func (s *server) projectWith(path string) string {
	for _, main := range slices.Sorted(maps.Keys(s.projects)) {
		if a := s.projects[main].indexed.Load(); main != path && a != nil && a.names[path] != nil {
			return main
		}
	}
	return ""
}

// reload analyses everything anew, as includes, settings or files that are not open may have changed.
func (s *server) reload() {
	for path := range s.documents {
		s.adopt(path)
	}
	s.dropUnused()
	for _, p := range s.projects {
		p.includeDirs = s.includeDirsOf(p.main)
		s.analyse(p)
	}
}

func (s *server) dropUnused() {
	used := map[string]bool{}
	for _, d := range s.documents {
		used[d.main] = true
	}
	for main, p := range s.projects {
		if !used[main] {
			p.cancel()
			delete(s.projects, main)
			go s.publish(nil)
		}
	}
}

func (p *project) cancel() {
	if p.current != nil {
		p.current.cancel()
	}
}

// changed analyses the projects that may have the file at path.
func (s *server) changed(path string) {
	for main, p := range s.projects {
		last := p.indexed.Load()
		isOwner := s.documents[path] != nil && s.documents[path].main == main
		if isOwner || last == nil || last.names[path] != nil {
			s.analyse(p)
		}
	}
}
