// Package cmdline parses command lines as LLVM's tools do. A flag takes one
// dash or two, its value follows "=" or a space, and flags may come before or
// after the operands. "-" is an operand, and "--" ends the flags.
package cmdline

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/tdgen/tdgen/internal/support/suggest"
)

// The exit statuses of every command.
const (
	ExitOK    = 0
	ExitFault = 1 // The input is at fault.
	ExitUsage = 2
)

// A Command is a set of flags. Declare them with the methods of flag.FlagSet
// and with List, then call Parse.
type Command struct {
	*flag.FlagSet
	synopsis string
}

// New returns a command such as New("tdgen records", "[flags] FILE.td").
func New(name, synopsis string) *Command {
	return &Command{flag.NewFlagSet(name, flag.ContinueOnError), synopsis}
}

// List declares a flag that may be repeated. If its name is one letter, the
// value may be joined to it, as in -Idir.
func (c *Command) List(name, usage string) *[]string {
	values := new([]string)
	c.Var((*list)(values), name, usage)
	return values
}

// Private declares a switch for another of the project's programs. Help and hints leave it out.
func (c *Command) Private(value *bool, name string) { c.BoolVar(value, name, false, "") }

// visitPublic visits the flags that are not private, in the order of their names.
func (c *Command) visitPublic(visit func(*flag.Flag)) {
	c.VisitAll(func(f *flag.Flag) {
		if f.Usage != "" {
			visit(f)
		}
	})
}

type list []string

func (l *list) String() string { return strings.Join(*l, ",") }

func (l *list) Set(value string) error {
	*l = append(*l, value)
	return nil
}

// Parse sets the flags and returns the operands. Hand its error to Exit.
func (c *Command) Parse(args []string) (operands []string, err error) {
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		if arg == "--" {
			return append(operands, args...), nil
		}
		if arg == "-" || !strings.HasPrefix(arg, "-") {
			operands = append(operands, arg)
			continue
		}
		f, value, hasValue, err := c.split(arg)
		switch {
		case err != nil:
			return nil, err
		case hasValue:
		case isSwitch(f):
			value = "true"
		case len(args) == 0:
			return nil, fmt.Errorf("-%s needs a value", f.Name)
		default:
			value = args[0]
			args = args[1:]
		}
		if err := c.Set(f.Name, value); err != nil {
			return nil, fmt.Errorf("invalid value '%s' for -%s: %w", value, f.Name, err)
		}
	}
	return operands, nil
}

// ParseFile is Parse for a command whose only operand is an input file.
func (c *Command) ParseFile(args []string) (string, error) {
	operands, err := c.Parse(args)
	switch {
	case err != nil:
		return "", err
	case len(operands) == 0:
		return "", errors.New("no input file; name one, or - for standard input")
	case len(operands) > 1:
		return "", fmt.Errorf("expected one input file, got %d: %s", len(operands), strings.Join(operands, " "))
	}
	return operands[0], nil
}

// split finds the flag that arg names, and the value if arg holds one.
func (c *Command) split(arg string) (f *flag.Flag, value string, hasValue bool, err error) {
	text := strings.TrimPrefix(arg[1:], "-")
	name, value, hasValue := strings.Cut(text, "=")
	if f := c.Lookup(name); f != nil {
		return f, value, hasValue, nil
	}
	if name == "h" || name == "help" {
		return nil, "", false, flag.ErrHelp
	}
	if f := c.Lookup(text[:1]); f != nil {
		if _, ok := f.Value.(*list); ok {
			return f, text[1:], true, nil
		}
	}
	var names []string
	c.visitPublic(func(f *flag.Flag) { names = append(names, "-"+f.Name) })
	return nil, "", false, fmt.Errorf("unknown flag '-%s'%s", name, suggest.Hint("-"+name, slices.Values(names)))
}

func isSwitch(f *flag.Flag) bool {
	value, ok := f.Value.(interface{ IsBoolFlag() bool })
	return ok && value.IsBoolFlag()
}

// Exit reports wrong usage, or answers a request for help, and returns the
// exit status.
func (c *Command) Exit(err error, stdout, stderr io.Writer) int {
	usage := fmt.Sprintf("usage: %s %s\n", c.Name(), c.synopsis)
	if !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintf(stderr, "%s: error: %v\n%sRun '%[1]s -help' for the flags.\n", c.Name(), err, usage)
		return ExitUsage
	}
	fmt.Fprintln(stdout, usage)
	table := tabwriter.NewWriter(stdout, 0, 0, 2, ' ', 0)
	c.visitPublic(func(f *flag.Flag) {
		placeholder, help := flag.UnquoteUsage(f)
		fmt.Fprintf(table, "  -%s %s\t%s\n", f.Name, placeholder, help)
	})
	table.Flush()
	return ExitOK
}

// Open opens an input operand, where "-" is stdin, and returns the name that
// diagnostics should use for it.
func Open(operand string, stdin io.Reader) (name string, input io.ReadCloser, err error) {
	if operand == "-" {
		return "<stdin>", io.NopCloser(stdin), nil
	}
	file, err := os.Open(operand)
	if err != nil {
		return operand, nil, err
	}
	return operand, file, nil
}
