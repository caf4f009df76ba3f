package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/support/atomicfile"
	"github.com/tdgen/tdgen/internal/support/cmdline"
	"github.com/tdgen/tdgen/internal/support/profile"
	"github.com/tdgen/tdgen/targets"
	"github.com/tdgen/tdgen/tdgen/internal/cover"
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
	compiler := c.String("compiler", "", "try witnesses with `COMMAND`, the target's own compiler (default: tdc)")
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

	report, err := loadReport(config(), operands[0], operands[1:], std)
	if err == nil && *dir != "" {
		err = writeWitnesses(report, *dir, *compiler, std)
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

func loadReport(config tdlang.Config, file string, profiles []string, std streams) (*cover.Report, error) {
	counts := profile.Profile{}
	for _, operand := range profiles {
		name, input, err := cmdline.Open(operand, std.in)
		if err != nil {
			return nil, err
		}
		if err := errors.Join(counts.Read(name, input), input.Close()); err != nil {
			return nil, err
		}
	}
	m, records, err := loadModel(config, file, std)
	if err != nil {
		return nil, err
	}
	if len(counts) > 0 && !slices.ContainsFunc(counts.Keys(), func(k profile.Key) bool { return k.Target == m.Tables.Name }) {
		fmt.Fprintf(std.err, "tdgen: warning: the profiles have no counts for %s\n", m.Tables.Name)
	}
	read := func(path string) ([]byte, error) {
		if path == file || slices.Contains(records.Includes(), path) {
			return os.ReadFile(path)
		}
		return fs.ReadFile(targets.FS, path)
	}
	return cover.New(cover.Description{Model: m, Records: records, Main: file, Read: read}, counts), nil
}

// defaultCompiler is the tdc beside this program, or on the path, or else the module's own.
func defaultCompiler() []string {
	self, _ := os.Executable() // without it, the other places remain
	for _, candidate := range []string{filepath.Join(filepath.Dir(self), "tdc"), "tdc"} {
		if path, err := exec.LookPath(candidate); err == nil {
			return []string{path}
		}
	}
	return []string{"go", "run", "github.com/tdgen/tdgen/cmd/tdc"}
}

// writeWitnesses runs the target's compiler, since tdgen itself has no generated code.
func writeWitnesses(report *cover.Report, dir, compiler string, std streams) error {
	words := strings.Fields(compiler)
	if len(words) == 0 {
		words = defaultCompiler()
	}
	command := exec.Command(words[0], append(words[1:], "-try-rules", "-")...)
	command.Stderr = std.err
	in, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return fmt.Errorf("%w; name the target's compiler with -compiler", err)
	}
	trials := json.NewEncoder(in)
	verdicts := json.NewDecoder(out)
	found, err := report.FindWitnesses(func(trial profile.Trial) (verdict profile.Verdict, err error) {
		if trials.Encode(trial) != nil || verdicts.Decode(&verdict) != nil {
			err = errors.New("it does not answer; name the target's compiler with -compiler")
		}
		return verdict, err
	})
	// Every answer is in, so how the compiler ends no longer matters.
	_ = in.Close()
	_ = out.Close()
	_ = command.Wait()
	if err != nil {
		return fmt.Errorf("%s: %w", strings.Join(words, " "), err)
	}
	return report.WriteWitnesses(dir, found)
}
