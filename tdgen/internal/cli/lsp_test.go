package cli

import (
	"fmt"
	"strings"
	"testing"
)

func TestLSP(t *testing.T) {
	const (
		initialize = `{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"processId": null, "rootUri": null, "capabilities": {}}}`
		malformed  = `{"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": 3}}`
		shutdown   = `{"jsonrpc": "2.0", "id": 2, "method": "shutdown"}`
		exit       = `{"jsonrpc": "2.0", "method": "exit"}`
	)
	for name, c := range map[string]struct {
		messages []string
		status   int
	}{
		"in order":           {[]string{initialize, shutdown, exit}, 0},
		"a bad notification": {[]string{initialize, malformed, shutdown, exit}, 0},
		"no shutdown":        {[]string{initialize, exit}, 1},
		"the input ends":     {[]string{initialize}, 1},
	} {
		var in, out, log strings.Builder
		for _, message := range c.messages {
			fmt.Fprintf(&in, "Content-Length: %d\r\n\r\n%s", len(message), message)
		}
		status := Main([]string{"lsp", "--stdio"}, strings.NewReader(in.String()), &out, &log)
		if status != c.status || !strings.Contains(out.String(), `"hoverProvider":true`) {
			t.Errorf("%s: status %d, with:\n%s\n%s", name, status, &out, &log)
		}
	}
}
