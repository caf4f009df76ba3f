package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/tdgen/tdgen/internal/support/atomicfile"
	"github.com/tdgen/tdgen/internal/support/cmdline"
	"github.com/tdgen/tdgen/tdlang"
)

// formatter is a run of tdgen fmt.
type formatter struct {
	streams
	write, list bool
}

func formatFiles(args []string, std streams) int {
	c := cmdline.New("tdgen fmt", "[-w | -l] FILE.td|FOLDER...")
	f := formatter{streams: std}
	c.BoolVar(&f.write, "w", false, "rewrite each file that is not formatted, instead of printing it")
	c.BoolVar(&f.list, "l", false, "list the files that are not formatted, instead of printing them")
	operands, err := c.Parse(args)
	if err == nil && len(operands) == 0 {
		err = errors.New("name a file or a folder, or - for standard input")
	}
	if err != nil {
		return c.Exit(err, std.out, std.err)
	}
	status := cmdline.ExitOK
	for _, operand := range operands {
		files, err := descriptionFiles(operand)
		if err != nil {
			status = fault(err, std)
		}
		for _, file := range files {
			if err := f.format(file); err != nil {
				status = fault(err, std)
			}
		}
	}
	return status
}

// descriptionFiles returns the operand, or the .td files below it if it is a folder.
func descriptionFiles(operand string) (files []string, err error) {
	if operand == "-" {
		return []string{operand}, nil
	}
	err = filepath.WalkDir(operand, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && (path == operand || filepath.Ext(path) == ".td") {
			files = append(files, path)
		}
		return err
	})
	return files, err
}

func (f formatter) format(file string) error {
	name, input, err := cmdline.Open(file, f.in)
	if err != nil {
		return err
	}
	defer input.Close()
	var original bytes.Buffer
	formatted, err := tdlang.Format(name, io.TeeReader(input, &original))
	if err != nil {
		return err
	}
	differs := formatted != original.String()
	if f.list && differs {
		fmt.Fprintln(f.out, name)
	}
	rewrites := f.write && file != "-"
	switch {
	case rewrites && differs:
		return atomicfile.WriteBytes(file, []byte(formatted))
	case !rewrites && !f.list:
		_, err = io.WriteString(f.out, formatted)
	}
	return err
}
