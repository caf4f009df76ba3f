package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/tdgen/tdgen/internal/support/atomicfile"
	"github.com/tdgen/tdgen/internal/support/cmdline"
	"github.com/tdgen/tdgen/internal/support/profile"
	"github.com/tdgen/tdgen/targets"
	"github.com/tdgen/tdgen/tdgen/internal/cover"
	"github.com/tdgen/tdgen/tdgen/internal/prove"
	"github.com/tdgen/tdgen/tdgen/internal/witness"
	"github.com/tdgen/tdgen/tdlang"
)

func coverRules(args []string, std streams) int {
	c := cmdline.New("tdgen cover", "[flags] FILE.td [PROFILE...]")
	config := descriptionFlags(c)
	format := c.String("format", "text", "write the report as `text`, json, html or lcov")
	output := c.String("o", "-", "write to `FILE`")
	all := c.Bool("all", false, "let the text list the rules that fired too")
	least := c.Float64("fail-under", 0, "fail if less than `PERCENT` of the rules fired")
	dir := c.String("witness", "", "write a function to `DIR` for each rule that never fired, or say why none was found")
	base := c.List("base", "say which rules are gained and lost since `PROFILE`")
	withBuiltIn := c.Bool("built-in", false, "count the rules of the built-in files that the description includes too")
	withCompiler := compilerFlag(c)
	operands, err := c.Parse(args)
	write, known := map[string]func(*cover.Report, io.Writer) error{
		"text": func(r *cover.Report, w io.Writer) error { return r.WriteText(w, *all) },
		"json": (*cover.Report).WriteJSON,
		"html": (*cover.Report).WriteHTML,
		"lcov": (*cover.Report).WriteLCOV,
	}[*format]
	switch {
	case err != nil:
	case len(operands) == 0 || operands[0] == "-":
		err = errors.New("name a description's file, and then its profiles")
	case !known:
		err = fmt.Errorf("the format is text, json, html or lcov, not '%s'", *format)
	case !(*least >= 0 && *least <= 100):
		err = errors.New("-fail-under takes a number from 0 to 100")
	}
	if err != nil {
		return c.Exit(err, std.out, std.err)
	}

	report, err := loadReport(config(), operands[0], operands[1:], *base, *withBuiltIn, std)
	if err == nil && *dir != "" {
		err = withCompiler(operands[0], std, func(compiler witness.Compiler) error {
			found, err := report.FindWitnesses(compiler)
			if err != nil {
				return err
			}
			return report.WriteWitnesses(*dir, found, compiler)
		})
	}
	if err == nil && *output == "-" {
		err = write(report, std.out)
	} else if err == nil {
		err = atomicfile.Write(*output, func(w io.Writer) error { return write(report, w) })
	}
	if placed, ok := errors.AsType[*profile.Error](err); ok {
		fmt.Fprintln(std.err, placed)
		return cmdline.ExitFault
	}
	if err == nil && report.Total.Percent() < *least {
		err = fmt.Errorf("%s of the rules fired, which is under %g%%", report.Total.Share(), *least)
	}
	if err != nil {
		return fault(err, std)
	}
	return cmdline.ExitOK
}

func readProfiles(operands []string, std streams) (profile.ByInput, error) {
	inputs := profile.ByInput{}
	for _, operand := range operands {
		name, input, err := cmdline.Open(operand, std.in)
		if err != nil {
			return nil, err
		}
		if err := errors.Join(inputs.Read(name, input), input.Close()); err != nil {
			return nil, err
		}
	}
	return inputs, nil
}

func loadReport(config tdlang.Config, file string, profiles, baseProfiles []string, withBuiltIn bool, std streams) (*cover.Report, error) {
	inputs, err := readProfiles(profiles, std)
	if err != nil {
		return nil, err
	}
	base, err := readProfiles(baseProfiles, std)
	if err != nil {
		return nil, err
	}
	m, records, err := loadModel(config, file, std)
	if err != nil {
		return nil, err
	}
	verdicts, err := prove.Open(verdictsBeside(file))
	if err != nil {
		return nil, err
	}
	counts := inputs.Sum()
	if len(counts) > 0 && !slices.ContainsFunc(counts.Keys(), func(k profile.Key) bool { return k.Target == m.Tables.Name }) {
		fmt.Fprintf(std.err, "tdgen: warning: the profiles have no counts for %s\n", m.Tables.Name)
	}
	d := cover.Description{Model: m, Records: records}
	if builtIn(file) == "" {
		d.Main = file
	}
	if !withBuiltIn {
		d.Counts = ownFiles(file, records)
	}
	d.Read = func(path string) ([]byte, error) {
		if path == d.Main || slices.Contains(records.Includes(), path) {
			return os.ReadFile(path)
		}
		return fs.ReadFile(targets.FS, path)
	}
	report := cover.New(d, counts)
	report.NameInputs(inputs)
	if len(baseProfiles) > 0 {
		report.CompareWith(base.Sum())
	}
	return report, report.AddVerdicts(verdicts.Store)
}
