package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/tdgen/tdgen/internal/support/cmdline"
	"github.com/tdgen/tdgen/tdgen/internal/check"
	"github.com/tdgen/tdgen/tdlang"
)

func loadAndCheck(config tdlang.Config, file string, std streams) (findings tdlang.ErrorList, err error) {
	m, records, err := loadModel(config, file, std)
	if err != nil {
		return nil, err
	}
	return check.Model(m, records), nil
}

func checkDescription(args []string, std streams) int {
	c := cmdline.New("tdgen check", "[flags] FILE.td")
	config := descriptionFlags(c)
	asJSON := c.Bool("json", false, "print the findings as JSON")
	file, err := c.ParseFile(args)
	if err != nil {
		return c.Exit(err, std.out, std.err)
	}
	findings, err := loadAndCheck(config(), file, std)
	if list, ok := errors.AsType[tdlang.ErrorList](err); ok {
		findings, err = list, nil
	}
	if err == nil && *asJSON {
		err = writeFindings(std.out, findings)
	} else if len(findings) > 0 {
		fmt.Fprintln(std.err, findings)
	}
	if err != nil {
		return fault(err, std)
	}
	if findings.Err() != nil {
		return cmdline.ExitFault
	}
	return cmdline.ExitOK
}

// printWarnings leaves out the remarks, which only tdgen check prints.
func printWarnings(w io.Writer, findings tdlang.ErrorList) {
	if warnings := slices.DeleteFunc(findings, func(d *tdlang.Diagnostic) bool { return d.Severity == tdlang.Remark }); len(warnings) > 0 {
		fmt.Fprintln(w, warnings)
	}
}

func writeFindings(w io.Writer, findings tdlang.ErrorList) error {
	type finding struct {
		Severity string    `json:"severity"`
		File     string    `json:"file"`
		Line     int       `json:"line"`
		Column   int       `json:"column"`
		Message  string    `json:"message"`
		Notes    []finding `json:"notes,omitempty"`
	}
	all := []finding{}
	for _, d := range findings {
		f := finding{d.Severity.String(), d.Pos.File, d.Pos.Line, d.Pos.Column, d.Message, nil}
		for _, n := range d.Notes {
			f.Notes = append(f.Notes, finding{tdlang.Remark.String(), n.Pos.File, n.Pos.Line, n.Pos.Column, n.Message, nil})
		}
		all = append(all, f)
	}
	return writeJSON(w, all)
}

func writeJSON[T any](w io.Writer, rows []T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(rows)
}
