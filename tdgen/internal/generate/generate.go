// Package generate takes a description from its records to the files of its package.
// The commands and the Go API both go through it.
package generate

import (
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"os/exec"
	"slices"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/support/background"
	"github.com/tdgen/tdgen/targets"
	"github.com/tdgen/tdgen/tdgen/internal/check"
	"github.com/tdgen/tdgen/tdgen/internal/gogen"
	"github.com/tdgen/tdgen/tdgen/internal/prove"
	"github.com/tdgen/tdgen/tdlang"
)

// Config reads descriptions that may include the prelude and the shipped targets.
func Config(includeDirs, defines []string) tdlang.Config {
	return tdlang.Config{IncludeDirs: includeDirs, Defines: defines, Fallbacks: []fs.FS{targets.FS}}
}

// Check returns what is wrong or suspect in the records of file. Its error is a tdlang.ErrorList
// where they make no model, and so cannot be checked further.
func Check(records *tdlang.Description, file string) (tdlang.ErrorList, error) {
	m, err := model.Build(records, file)
	if err != nil {
		return nil, err
	}
	return check.Model(m, records), nil
}

// AsFindings adds the faults that have a place to the findings, and leaves any other error as it is.
func AsFindings(findings tdlang.ErrorList, err error) (tdlang.ErrorList, error) {
	if faults, ok := errors.AsType[tdlang.ErrorList](err); ok {
		return append(findings, faults...), nil
	}
	return findings, err
}

// CheckPackageName refuses what Go would not take as the name of a package.
func CheckPackageName(name string) error {
	if !token.IsIdentifier(name) || name == "_" {
		return fmt.Errorf("%q is no name for a Go package", name)
	}
	return nil
}

// Target checks the records of file, judges their rules, and returns their package unless there is
// an error. The warnings leave out the remarks, which only Check gives.
func Target(records *tdlang.Description, file string, pkg gogen.Package, judging prove.Options) (files []gogen.File, warnings tdlang.ErrorList, err error) {
	m, err := model.Build(records, file)
	if err != nil {
		return nil, nil, err
	}
	// Checking and writing only read the model, so they run side by side.
	checked := background.Start(func() tdlang.ErrorList { return check.Model(m, records) })
	files, err = gogen.Target(m, pkg)
	findings := checked()
	if findings.Err() != nil {
		return nil, nil, findings.Err()
	}
	if err != nil {
		return nil, nil, err
	}
	judging.Solver, _ = exec.LookPath("z3") // without it, the built-in solver proves what it can
	results, err := prove.Rules(m, prove.All(m), judging)
	if err != nil {
		return nil, nil, err
	}
	isRemark := func(d *tdlang.Diagnostic) bool { return d.Severity == tdlang.Remark }
	findings = append(slices.DeleteFunc(findings, isRemark), prove.Findings(results)...)
	if findings.Err() != nil {
		return nil, nil, findings.Err()
	}
	return files, findings, nil
}

// Prelude returns the generated part of the package runtime/op.
func Prelude(records *tdlang.Description, file string) ([]gogen.File, error) {
	m, err := model.BuildPrelude(records, file)
	if err != nil {
		return nil, err
	}
	return gogen.Prelude(m)
}
