package cli

import (
	"errors"
	"path/filepath"

	"github.com/tdgen/tdgen/internal/support/cmdline"
	"github.com/tdgen/tdgen/tdgen/internal/lsp"
)

func serveEditor(args []string, std streams) int {
	c := cmdline.New("tdgen lsp", "[flags]")
	config := descriptionFlags(c)
	c.Bool("stdio", true, "speak on standard input and output, which is the only way; some editors pass this")
	operands, err := c.Parse(args)
	if err == nil && len(operands) > 0 {
		err = errors.New("the editor names the files")
	}
	if err != nil {
		return c.Exit(err, std.out, std.err)
	}
	settings := lsp.Settings{Defines: config().Defines}
	for _, dir := range config().IncludeDirs {
		dir, err := filepath.Abs(dir)
		if err != nil {
			return fault(err, std)
		}
		settings.IncludeDirs = append(settings.IncludeDirs, dir)
	}
	// Each edit makes a description anew. The limit is for LLVM's largest, of which a few may be alive.
	defer collectAt(400)()
	defer limitMemory(2 << 30)()
	orderly, err := lsp.Serve(std.in, std.out, std.err, settings)
	if err != nil {
		return fault(err, std)
	}
	if !orderly {
		return cmdline.ExitFault
	}
	return cmdline.ExitOK
}
