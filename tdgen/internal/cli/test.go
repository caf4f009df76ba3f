package cli

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/tdgen/tdgen/internal/support/cmdline"
	"github.com/tdgen/tdgen/tdgen/internal/example"
	"github.com/tdgen/tdgen/tdgen/internal/witness"
	"github.com/tdgen/tdgen/tdlang"
)

func testExamples(args []string, std streams) int {
	c := cmdline.New("tdgen test", "[flags] FILE.td")
	config := descriptionFlags(c)
	withCompiler := compilerFlag(c)
	withBuiltIn := c.Bool("built-in", false, "run the examples of the built-in files that the description includes too")
	verbose := c.Bool("v", false, "list the examples that pass")
	only := regexp.MustCompile("")
	c.Func("run", "run only the examples whose name or FILE:LINE matches `REGEXP`", func(text string) (err error) {
		only, err = regexp.Compile(text)
		return err
	})
	file, err := c.ParseFile(args)
	if err != nil {
		return c.Exit(err, std.out, std.err)
	}
	m, records, err := loadModel(config(), file, std)
	if err != nil {
		return fault(err, std)
	}
	isOwn := ownFiles(file, records)
	examples := slices.DeleteFunc(records.DerivedFrom("Example"), func(r *tdlang.Record) bool {
		// A class or a multiclass of a built-in file may make an example for the user.
		counts := *withBuiltIn || isOwn(r.Pos().File) || slices.ContainsFunc(r.Origins(), func(n tdlang.Note) bool { return isOwn(n.Pos.File) })
		return !counts || !only.MatchString(r.Name()) && !only.MatchString(r.Pos().String())
	})
	if len(examples) == 0 {
		return fault(errors.New("there is no example to run; 'tdgen doc Example' says how to write one"), std)
	}
	failed := 0
	err = withCompiler(file, std, func(compiler witness.Compiler) error {
		for _, r := range examples {
			faults, err := example.Run(m, r, compiler)
			switch {
			case err != nil:
				return err
			case faults != nil:
				failed++
				fmt.Fprintln(std.err, faults)
			case *verbose:
				fmt.Fprintf(std.out, "%s: %s passes\n", r.Pos(), r.Name())
			}
		}
		return nil
	})
	if err != nil {
		return fault(err, std)
	}
	fmt.Fprintf(std.out, "%d passed, %d failed\n", len(examples)-failed, failed)
	if failed > 0 {
		return cmdline.ExitFault
	}
	return cmdline.ExitOK
}
