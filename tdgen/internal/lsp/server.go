// Package lsp is a language server for descriptions and for plain TableGen.
//
// Each open file belongs to a project: the description that includes it. An edit starts an analysis
// of a snapshot of the editor's texts, and cancels the one before. The analysis goes from the index
// to the model, the checks and the proofs, and a request waits only for the part that it needs.
package lsp

import (
	"context"
	"fmt"
	"io"
	"log"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/tdgen/tdgen/internal/support/cmdline"
)

type server struct {
	protocol.UnimplementedServer
	ctx      context.Context
	client   protocol.Client
	log      *log.Logger
	builtIn  *builtIn
	flags    Settings
	shutDown atomic.Bool
	exit     context.CancelFunc

	lock      sync.Mutex
	roots     []string
	settings  Settings
	documents map[string]*document // by path
	projects  map[string]*project  // by the path of the main file

	publishing sync.Mutex
	published  map[string]bool // the paths that have diagnostics in the editor
}

// Serve answers an editor until that says to exit, or its input ends. It reports whether it was shut down first.
func Serve(in io.Reader, out, errors io.Writer, flags Settings) (orderly bool, err error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	conn := jsonrpc2.NewConn(jsonrpc2.NewStream(pipes{io.NopCloser(in), out}), jsonrpc2.WithCodec(codec{}))
	s := &server{
		ctx:       ctx,
		exit:      cancel,
		client:    protocol.ClientDispatcher(conn),
		log:       log.New(errors, "tdgen lsp: ", 0),
		builtIn:   newBuiltIn(),
		flags:     flags,
		settings:  flags,
		documents: map[string]*document{},
		projects:  map[string]*project{},
		published: map[string]bool{},
	}
	// protocol.NewServer would run every message on its own goroutine, and so could apply edits out of order.
	// Its CancelHandler also keeps the context of a request that jsonrpc2 recycles, which can crash. Edits cancel work instead.
	conn.Go(ctx, s.guarded(protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler)))
	select {
	case <-ctx.Done():
	case <-conn.Done():
		err = conn.Err()
	}
	return s.shutDown.Load(), err
}

type pipes struct {
	io.ReadCloser
	io.Writer
}

type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

// guarded keeps a panic, or a notification that fails, from ending the connection.
func (s *server) guarded(handler jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (result any, err error) {
		isCall := request.IsCall()
		if fault := s.try(func() { result, err = handler(ctx, request) }); fault != nil {
			err = fault
		}
		if !isCall {
			return nil, nil
		}
		return result, err
	}
}

// try turns a panic into an error, and logs its stack.
func (s *server) try(work func()) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal fault in tdgen lsp: %v", fault)
			s.log.Printf("%v\n%s", err, debug.Stack())
		}
	}()
	work()
	return nil
}

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	folders, _ := params.WorkspaceFolders.Get()
	for _, folder := range folders {
		s.roots = append(s.roots, pathOf(folder.URI))
	}
	//lint:ignore SA1019 some editors send nothing else
	if root := params.RootURI; root != nil && len(s.roots) == 0 {
		s.roots = []string{pathOf(*root)}
	}
	if err := s.configure(params.InitializationOptions); err != nil {
		return nil, err
	}
	yes := protocol.Boolean(true)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "tdgen", Version: protocol.NewOptional(cmdline.ModuleVersion())},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync:           &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: yes},
			CompletionProvider:         &protocol.CompletionOptions{TriggerCharacters: []string{".", "!", "$"}},
			HoverProvider:              yes,
			DefinitionProvider:         yes,
			ReferencesProvider:         yes,
			DocumentSymbolProvider:     yes,
			WorkspaceSymbolProvider:    yes,
			DocumentFormattingProvider: yes,
		},
	}, nil
}

func (s *server) Shutdown(context.Context) error {
	s.shutDown.Store(true)
	return nil
}

func (s *server) Exit(context.Context) error {
	s.exit()
	return nil
}
