package cli

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/tdgen/tdgen/internal/support/cmdline"
	"github.com/tdgen/tdgen/tdgen/internal/generate"
	"github.com/tdgen/tdgen/tdlang"
)

func loadAndCheck(config tdlang.Config, file string, std streams) (findings tdlang.ErrorList, err error) {
	records, err := load(config, file, std)
	if err != nil {
		return nil, err
	}
	return generate.Check(records, file)
}

func checkDescription(args []string, std streams) int {
	c := cmdline.New("tdgen check", "[flags] FILE.td")
	config := descriptionFlags(c)
	asJSON := c.Bool("json", false, "print the findings as JSON")
	file, err := c.ParseFile(args)
	if err != nil {
		return c.Exit(err, std.out, std.err)
	}
	defer collectRarely()()
	findings, err := generate.AsFindings(loadAndCheck(config(), file, std))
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
