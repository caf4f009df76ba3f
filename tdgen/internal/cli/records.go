package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/tdgen/tdgen/internal/support/atomicfile"
	"github.com/tdgen/tdgen/internal/support/cmdline"
	"github.com/tdgen/tdgen/tdlang"
)

func records(args []string, std streams) int {
	c := cmdline.New("tdgen records", "[flags] FILE.td")
	flags := descriptionFlags(c)
	output := c.String("o", "-", "write to `FILE`")
	depfile := c.String("d", "", "write the included files to `DEPFILE`, as a rule for make; needs -o")
	asText := c.Bool("print-records", false, "print the classes and defs (the default)")
	asJSON := c.Bool("dump-json", false, "print the defs as JSON")
	silent := c.Bool("null-backend", false, "only evaluate")
	ifChanged := c.Bool("write-if-changed", false, "leave the output file untouched if it is up to date")
	quiet := c.Bool("no-warn-on-unused-template-args", false, "do not warn of template arguments that are never used")
	timed := c.Bool("time-phases", false, "report how long evaluating and writing took")
	file, err := c.ParseFile(args)
	switch {
	case err != nil:
	case *asText && *asJSON, *silent && (*asText || *asJSON):
		err = errors.New("choose one of -print-records, -dump-json and -null-backend")
	case *depfile != "" && *output == "-":
		err = errors.New("-d needs -o, which names the target of its rule")
	}
	if err != nil {
		return c.Exit(err, std.out, std.err)
	}

	defer collectRarelyAtFirst()()
	start := time.Now()
	config := flags()
	config.NoNearbyIncludes = true
	config.WarnUnused = !*quiet
	description, err := load(config, file, std)
	if err != nil {
		return fault(err, std)
	}
	evaluated := time.Now()

	write := description.WriteText
	if *asJSON {
		write = description.WriteJSON
	} else if *silent {
		write = func(io.Writer) error { return nil }
	}
	// The depfile comes first, so that its failure leaves the output as it was.
	if *depfile != "" {
		err = atomicfile.WriteBytes(*depfile, makeRule(*output, description.Includes()))
	}
	switch {
	case err != nil:
	case *output == "-":
		err = write(std.out)
	case !*ifChanged || !atomicfile.Holds(*output, write):
		err = atomicfile.Write(*output, write)
	}
	if err != nil {
		return fault(err, std)
	}
	if *timed {
		fmt.Fprintf(std.err, "evaluate %8.3f s\nwrite    %8.3f s\n", evaluated.Sub(start).Seconds(), time.Since(evaluated).Seconds())
	}
	return cmdline.ExitOK
}

const stdinName = "<stdin>"

// load evaluates a file, a built-in description, or standard input for "-", and prints its dumps and warnings.
func load(config tdlang.Config, file string, std streams) (description *tdlang.Description, err error) {
	// The language's limits bound what stays alive. This bounds the garbage on top of it.
	defer limitMemory(900 << 20)()
	switch name := builtIn(file); {
	case file == "-":
		description, err = config.Read(stdinName, std.in)
	case name != "":
		description, err = config.Read("<built-in>", strings.NewReader(fmt.Sprintf("include %q", name)))
	case unknownName(file) != nil:
		err = unknownName(file)
	default:
		description, err = config.Load(file)
	}
	if err != nil {
		return nil, err
	}
	for _, d := range append(description.Dumps(), description.Warnings()...) {
		fmt.Fprintln(std.err, d)
	}
	return description, nil
}

// fault reports an error in the input, and returns the exit status.
func fault(err error, std streams) int {
	if _, ok := errors.AsType[tdlang.ErrorList](err); ok {
		fmt.Fprintln(std.err, err)
	} else {
		fmt.Fprintln(std.err, "tdgen: error:", err)
	}
	return cmdline.ExitFault
}

func makeRule(target string, prerequisites []string) []byte {
	escape := strings.NewReplacer(" ", `\ `, "#", `\#`, "$", "$$")
	rule := escape.Replace(target) + ":"
	for _, path := range prerequisites {
		rule += " " + escape.Replace(path)
	}
	return []byte(rule + "\n")
}
