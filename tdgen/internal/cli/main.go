// Package cli is the command line of tdgen, with a file for each command.
package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"text/tabwriter"

	"github.com/tdgen/tdgen/internal/support/cmdline"
	"github.com/tdgen/tdgen/internal/support/suggest"
)

// streams are a command's standard input, output and error.
type streams struct {
	in       io.Reader
	out, err io.Writer
}

type command struct {
	name, summary string
	run           func(args []string, std streams) (status int)
}

var commands = []command{
	{"new", "start a module for a processor of your own", newTarget},
	{"gen", "check and prove a description, and write its Go package", gen},
	{"check", "find holes, dead rules and cycles in a description", checkDescription},
	{"prove", "show that each rule of a description is right", proveRules},
	{"conform", "hold each instruction against an outside assembler and a processor", conformToOracle},
	{"test", "run the examples that stand beside the rules", testExamples},
	{"cover", "report which rules profiles exercise, and find inputs for the rest", coverRules},
	{"doc", "describe a class, an operation or an instruction, or write a whole reference", document},
	{"fmt", "lay out TableGen files in one style", formatFiles},
	{"upgrade", "rewrite a description that an earlier release took, so that this one does", upgradeDescription},
	{"lsp", "serve an editor, as a language server on standard input and output", serveEditor},
	{"records", "evaluate a description and print its records, as llvm-tblgen does", records},
}

// Main runs the command that args name, and returns the exit status.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	if len(args) == 0 {
		usage(stderr)
		return cmdline.ExitUsage
	}
	if len(args) == 2 && args[0] == "help" && args[1] != "help" {
		args = []string{args[1], "-help"}
	}
	var names []string
	for _, c := range commands {
		if c.name == args[0] {
			return c.runGuarded(args[1:], streams{stdin, stdout, stderr})
		}
		names = append(names, c.name)
	}
	switch args[0] {
	case "help", "-h", "-help", "--help":
		usage(stdout)
		return cmdline.ExitOK
	case "version", "-version", "--version":
		fmt.Fprintln(stdout, cmdline.Version("tdgen"))
		return cmdline.ExitOK
	}
	fmt.Fprintf(stderr, "tdgen: error: unknown command '%s'%s\n", args[0], suggest.Hint(args[0], slices.Values(names)))
	usage(stderr)
	return cmdline.ExitUsage
}

func (c command) runGuarded(args []string, std streams) (status int) {
	defer func() {
		// Go's own variable asks for the stack.
		if os.Getenv("GOTRACEBACK") != "" {
			return
		}
		if fault := recover(); fault != nil {
			fmt.Fprintf(std.err, "tdgen: error: internal fault in tdgen %s: %v\nSet GOTRACEBACK=single to see the stack.\n", c.name, fault)
			status = cmdline.ExitFault
		}
	}()
	return c.run(args, std)
}

func usage(w io.Writer) {
	fmt.Fprint(w, "usage: tdgen COMMAND [flags] ...\n\n")
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, c := range commands {
		fmt.Fprintf(table, "  %s\t%s\n", c.name, c.summary)
	}
	table.Flush()
	fmt.Fprint(w, "\nRun 'tdgen COMMAND -help' for a command's flags, and 'tdgen -version' for the version.\n")
}
