package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"go.lsp.dev/protocol"
)

// Settings come from the command line and from the editor.
type Settings struct {
	IncludeDirs []string `json:"includeDirs"`
	Defines     []string `json:"defines"`
	// CompilationDatabase is the path of a tablegen_compile_commands.yml, if that is not in a usual place.
	CompilationDatabase string `json:"compilationDatabase"`
}

// configure takes the editor's settings, which may be in a section "tdgen". Without any, it keeps those that it has.
func (s *server) configure(raw protocol.LSPAny) error {
	if len(raw) == 0 {
		return nil
	}
	var given struct {
		Settings
		Section *Settings `json:"tdgen"`
	}
	// Lua has one empty table, which Neovim may send as a list.
	if err := json.Unmarshal(raw, &given); err != nil && string(raw) != "[]" {
		return fmt.Errorf("bad settings for tdgen: %w", err)
	}
	own := given.Settings
	if given.Section != nil {
		own = *given.Section
	} else if own.IncludeDirs == nil && own.Defines == nil && own.CompilationDatabase == "" {
		return nil
	}
	s.settings = Settings{IncludeDirs: slices.Clone(s.flags.IncludeDirs), Defines: slices.Concat(s.flags.Defines, own.Defines)}
	root, _ := os.Getwd() // without it, relative paths find nothing
	if len(s.roots) > 0 {
		root = s.roots[0]
	}
	for _, dir := range own.IncludeDirs {
		s.settings.IncludeDirs = append(s.settings.IncludeDirs, below(root, dir))
	}
	if own.CompilationDatabase != "" {
		s.settings.CompilationDatabase = below(root, own.CompilationDatabase)
	}
	return nil
}

func below(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func (s *server) DidChangeConfiguration(_ context.Context, params *protocol.DidChangeConfigurationParams) error {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.warn(s.configure(params.Settings))
	s.reload()
	return nil
}

// warn shows the user an error that has no place.
func (s *server) warn(err error) {
	if err != nil {
		go s.client.ShowMessage(s.ctx, &protocol.ShowMessageParams{Type: protocol.MessageTypeWarning, Message: err.Error()})
	}
}

// A database gives the include folders of each main file, as LLVM's build lists them.
type database map[string][]string

const databaseName = "tablegen_compile_commands.yml"

// databaseFor reads the configured database, or else the nearest in a folder above path or in its "build".
func (s *server) databaseFor(path string) (database, error) {
	if s.settings.CompilationDatabase != "" {
		return readDatabase(s.settings.CompilationDatabase)
	}
	for dir := range ancestors(path) {
		for _, name := range []string{databaseName, filepath.Join("build", databaseName)} {
			if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
				return readDatabase(filepath.Join(dir, name))
			}
		}
	}
	return nil, nil
}

func readDatabase(path string) (database, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	entries := database{}
	// The decoder refuses the tag that starts each entry.
	decoder := yaml.NewDecoder(strings.NewReader(strings.ReplaceAll(string(text), "!FileInfo:", "")))
	for {
		var entry struct{ Filepath, Includes string }
		if err := decoder.Decode(&entry); errors.Is(err, io.EOF) {
			return entries, nil
		} else if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", path, err)
		}
		dirs := []string{}
		for dir := range strings.SplitSeq(entry.Includes, ";") {
			if dir != "" {
				dirs = append(dirs, below(filepath.Dir(path), dir))
			}
		}
		entries[below(filepath.Dir(path), entry.Filepath)] = dirs
	}
}
