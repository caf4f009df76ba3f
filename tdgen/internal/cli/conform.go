package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/support/cmdline"
	"github.com/tdgen/tdgen/internal/support/suggest"
	"github.com/tdgen/tdgen/tdgen/internal/conform"
	"github.com/tdgen/tdgen/tdlang"
)

func conformToOracle(args []string, std streams) int {
	c := cmdline.New("tdgen conform", "[flags] FILE.td")
	config := descriptionFlags(c)
	assemble := c.String("assemble", "", "make the object $out of $in with `COMMAND`, or none (default: the Oracle's)")
	link := c.String("link", "", "make the executable $out of $in with `COMMAND`, or none (default: the Oracle's)")
	run := c.String("run", "", "run the executable $in with `COMMAND` (default: the Oracle's)")
	features := c.String("features", "", "list the features that can be run with `COMMAND` (default: the Oracle's)")
	only := c.List("inst", "try only the instruction or form `NAME`")
	seed := c.Uint64("seed", 1, "choose the operands by `N`")
	effort := c.Int("effort", 1, "try `N` times as many operands")
	timeout := c.Duration("timeout", time.Minute, "stop a command after this long")
	keep := c.String("keep", "", "leave the last assembly and program in `DIR`")
	strict := c.Bool("strict", false, "fail if anything could not be tried")
	file, err := c.ParseFile(args)
	if err == nil && *effort < 1 {
		err = errors.New("-effort must be at least 1")
	}
	if err != nil {
		return c.Exit(err, std.out, std.err)
	}
	m, records, err := loadModel(config(), file, std)
	if err != nil {
		return fault(err, std)
	}
	for _, name := range *only {
		if records.Def(name) == nil {
			return fault(fmt.Errorf("there is no instruction '%s'%s", name, suggest.Hint(name, slices.Values(instNames(m)))), std)
		}
	}
	oracle, err := conform.ReadOracle(records)
	if err != nil {
		return fault(err, std)
	}
	override(&oracle.Assemble, *assemble)
	override(&oracle.Link, *link)
	override(&oracle.Run, *run)
	override(&oracle.Features, *features)
	oracle.Timeout = *timeout

	dir, err := workDir(*keep)
	if err != nil {
		return fault(err, std)
	}
	if *keep == "" {
		defer os.RemoveAll(dir)
	}
	return tryHalves(m, conform.Options{Oracle: oracle, Dir: dir, Only: *only, Seed: *seed, Effort: *effort}, *strict, std)
}

func instNames(m *model.Model) (names []string) {
	for _, inst := range m.Insts {
		names = append(names, inst.Name)
	}
	return names
}

func override(command *string, flag string) {
	switch flag {
	case "":
	case "none":
		*command = ""
	default:
		*command = flag
	}
}

func workDir(keep string) (string, error) {
	if keep == "" {
		return os.MkdirTemp("", "tdgen-conform")
	}
	if err := os.MkdirAll(keep, 0o777); err != nil {
		return "", err
	}
	return filepath.Abs(keep)
}

func tryHalves(m *model.Model, options conform.Options, strict bool, std streams) (status int) {
	halves := []struct {
		name string
		try  func(*model.Model, conform.Options) ([]conform.Finding, error)
	}{
		{"bits", conform.Bits},
		{"behaviour", conform.Behaviour},
	}
	agreed := 0
	for _, half := range halves {
		findings, err := half.try(m, options)
		if err != nil {
			status = fault(fmt.Errorf("the %s could not be tried: %w", half.name, err), std)
			continue
		}
		counts := printFindings(std, half.name, findings)
		agreed += counts[conform.Agrees]
		if counts[conform.Differs] > 0 || strict && counts[conform.NotTried] > 0 {
			status = cmdline.ExitFault
		}
	}
	if status == cmdline.ExitOK && agreed == 0 {
		return fault(errors.New("nothing was tried; define an Oracle, or give -assemble, -link and -run"), std)
	}
	return status
}

func printFindings(std streams, half string, findings []conform.Finding) map[conform.Verdict]int {
	counts := map[conform.Verdict]int{}
	var reasons []string
	untried := map[string][]*tdlang.Record{}
	for _, f := range findings {
		counts[f.Verdict]++
		switch f.Verdict {
		case conform.Differs:
			fmt.Fprintln(std.err, &tdlang.Diagnostic{Severity: tdlang.Error, Pos: f.Record.Pos(), Message: f.Detail, Notes: f.Record.Origins()})
		case conform.NotTried:
			if untried[f.Detail] == nil {
				reasons = append(reasons, f.Detail)
			}
			untried[f.Detail] = append(untried[f.Detail], f.Record)
		}
	}
	for _, reason := range reasons {
		fmt.Fprintf(std.out, "%s: not tried, as %s: %s\n", half, reason, someNames(untried[reason]))
	}
	fmt.Fprintf(std.out, "%s: %d agree, %d differ, %d not tried\n", half, counts[conform.Agrees], counts[conform.Differs], counts[conform.NotTried])
	return counts
}

func someNames(records []*tdlang.Record) string {
	const most = 12
	var names []string
	for _, r := range records[:min(len(records), most)] {
		if r.Anonymous() {
			names = append(names, r.Pos().String())
		} else {
			names = append(names, r.Name())
		}
	}
	if len(records) > most {
		names = append(names, fmt.Sprintf("and %d more", len(records)-most))
	}
	return strings.Join(names, ", ")
}
