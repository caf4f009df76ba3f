package lsp

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// An editor talks to a server over pipes. Files are named relative to its workspace.
type editor struct {
	t testing.TB
	protocol.Server
	dir      string
	texts    map[string]string
	versions map[string]int32

	lock      sync.Mutex
	published map[uri.URI]protocol.PublishDiagnosticsParams
	news      chan struct{}
}

// faultLog fails the test on anything that the server logs, such as a panic that it survived.
type faultLog struct{ t testing.TB }

func (l faultLog) Write(text []byte) (int, error) {
	l.t.Errorf("the server logs: %s", text)
	return len(text), nil
}

func newEditor(t testing.TB, files map[string]string, settings string) *editor {
	e := &editor{t: t, dir: t.TempDir(), texts: map[string]string{}, versions: map[string]int32{}}
	e.published = map[uri.URI]protocol.PublishDiagnosticsParams{}
	e.news = make(chan struct{}, 1)
	cache := t.TempDir()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, cache)
	}
	for name, text := range files {
		path := filepath.Join(e.dir, name)
		e.must(os.MkdirAll(filepath.Dir(path), 0o777))
		e.must(os.WriteFile(path, []byte(text), 0o666))
		e.texts[name] = text
	}
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	ended := make(chan bool)
	go func() {
		orderly, err := Serve(serverIn, serverOut, faultLog{t}, Settings{})
		ended <- orderly && err == nil
	}()
	conn := jsonrpc2.NewConn(jsonrpc2.NewStream(pipes{clientIn, clientOut}), jsonrpc2.WithCodec(codec{}))
	conn.Go(context.Background(), e.receive)
	e.Server = protocol.ServerDispatcher(conn)
	t.Cleanup(func() {
		e.must(e.Shutdown(context.Background()))
		e.must(e.Exit(context.Background()))
		if !<-ended {
			t.Error("the server did not end in order")
		}
		clientOut.Close()
		conn.Close()
	})
	params := &protocol.InitializeParams{}
	params.WorkspaceFolders = protocol.NewNullable([]protocol.WorkspaceFolder{{URI: uri.File(e.dir), Name: "test"}})
	if settings != "" {
		params.InitializationOptions = protocol.LSPAny(settings)
	}
	_, err := e.Initialize(t.Context(), params)
	e.must(err)
	e.must(e.Initialized(t.Context(), &protocol.InitializedParams{}))
	return e
}

func (e *editor) must(err error) {
	e.t.Helper()
	if err != nil {
		e.t.Fatal(err)
	}
}

func (e *editor) receive(_ context.Context, request *jsonrpc2.Request) (any, error) {
	var params protocol.PublishDiagnosticsParams
	if request.Method() != protocol.MethodTextDocumentPublishDiagnostics || protocol.Unmarshal(request.Params(), &params) != nil {
		e.t.Errorf("unexpected %s: %s", request.Method(), request.Params())
	}
	e.lock.Lock()
	defer e.lock.Unlock()
	e.published[params.URI] = params
	select {
	case e.news <- struct{}{}:
	default:
	}
	return nil, nil
}

func (e *editor) id(name string) protocol.TextDocumentIdentifier {
	if strings.HasPrefix(name, "untitled:") {
		return protocol.TextDocumentIdentifier{URI: uri.MustParse(name)}
	}
	return protocol.TextDocumentIdentifier{URI: uri.File(below(e.dir, name))}
}

func (e *editor) open(name string) {
	e.versions[name] = 1
	item := protocol.TextDocumentItem{URI: e.id(name).URI, LanguageID: "tablegen", Version: 1, Text: e.texts[name]}
	e.must(e.DidOpen(e.t.Context(), &protocol.DidOpenTextDocumentParams{TextDocument: item}))
}

// edit changes the text in the editor, and not on disk.
func (e *editor) edit(name, text string) {
	e.versions[name]++
	e.texts[name] = text
	e.must(e.DidChange(e.t.Context(), &protocol.DidChangeTextDocumentParams{
		TextDocument:   protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: e.id(name), Version: e.versions[name]},
		ContentChanges: []protocol.TextDocumentContentChangeEvent{&protocol.TextDocumentContentChangeWholeDocument{Text: text}},
	}))
}

// at returns the position of the ‸ in an excerpt of a file.
func (e *editor) at(name, excerpt string) protocol.TextDocumentPositionParams {
	e.t.Helper()
	before, after, _ := strings.Cut(excerpt, "‸")
	start := strings.Index(e.texts[name], before+after)
	if start < 0 {
		e.t.Fatalf("%s has no %q", name, excerpt)
	}
	lines := strings.Split(e.texts[name][:start+len(before)], "\n")
	position := protocol.Position{Line: uint32(len(lines) - 1), Character: units(lines[len(lines)-1])}
	return protocol.TextDocumentPositionParams{TextDocument: e.id(name), Position: position}
}

// await returns the diagnostics of a file's current text, once they are accepted. Each is "LINE:FROM-TO MESSAGE".
func (e *editor) await(name string, accept func([]string) bool) (found []string) {
	e.t.Helper()
	for deadline := time.After(3 * time.Minute); ; {
		e.lock.Lock()
		params, ok := e.published[e.id(name).URI]
		e.lock.Unlock()
		found = nil
		for _, d := range params.Diagnostics {
			if d.Severity != protocol.DiagnosticSeverityInformation {
				found = append(found, fmt.Sprint(spanText(d.Range), " ", d.Message))
			}
		}
		if version, _ := params.Version.Get(); ok && version == e.versions[name] && accept(found) {
			return found
		}
		select {
		case <-e.news:
		case <-deadline:
			e.t.Fatalf("the diagnostics of %s stay at %q", name, found)
		}
	}
}

func (e *editor) diagnostics(name string) []string {
	e.t.Helper()
	return e.await(name, func([]string) bool { return true })
}

func spanText(r protocol.Range) string {
	return fmt.Sprintf("%d:%d-%d", r.Start.Line, r.Start.Character, r.End.Character)
}

func places(locations []protocol.Location) (texts []string) {
	for _, l := range locations {
		texts = append(texts, filepath.Base(l.URI.FsPath())+":"+spanText(l.Range))
	}
	return texts
}

func (e *editor) definition(name, excerpt string) []protocol.Location {
	e.t.Helper()
	result, err := e.Definition(e.t.Context(), &protocol.DefinitionParams{TextDocumentPositionParams: e.at(name, excerpt)})
	e.must(err)
	locations, _ := result.(protocol.LocationSlice)
	return locations
}

func (e *editor) references(name, excerpt string) []string {
	e.t.Helper()
	locations, err := e.References(e.t.Context(), &protocol.ReferenceParams{TextDocumentPositionParams: e.at(name, excerpt)})
	e.must(err)
	return places(locations)
}

func (e *editor) hover(name, excerpt string) string {
	e.t.Helper()
	hover, err := e.Hover(e.t.Context(), &protocol.HoverParams{TextDocumentPositionParams: e.at(name, excerpt)})
	e.must(err)
	if hover == nil {
		return ""
	}
	return hover.Contents.(*protocol.MarkupContent).Value
}

func (e *editor) complete(name, excerpt string) (labels []string) {
	e.t.Helper()
	result, err := e.Completion(e.t.Context(), &protocol.CompletionParams{TextDocumentPositionParams: e.at(name, excerpt)})
	e.must(err)
	for _, item := range result.(*protocol.CompletionList).Items {
		labels = append(labels, item.Label)
	}
	return labels
}

func (e *editor) outline(name string) protocol.DocumentSymbolSlice {
	e.t.Helper()
	result, err := e.DocumentSymbol(e.t.Context(), &protocol.DocumentSymbolParams{TextDocument: e.id(name)})
	e.must(err)
	symbols, _ := result.(protocol.DocumentSymbolSlice)
	return symbols
}

func (e *editor) format(name string) []protocol.TextEdit {
	e.t.Helper()
	edits, err := e.Formatting(e.t.Context(), &protocol.DocumentFormattingParams{TextDocument: e.id(name)})
	e.must(err)
	return edits
}

func (e *editor) expect(what string, got []string, want ...string) {
	e.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		e.t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func (e *editor) expectIn(text string, parts ...string) {
	e.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			e.t.Errorf("there is no %q in:\n%s", part, text)
		}
	}
}
