package gogen

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/prim"
)

// A small change in a description must be a small change in its package. So no generated line
// holds a rule's number or its line, which the next new rule would shift, but only constants:
//
//	r.Fire(ruleShlShl, v)                                      in prelude_combines_combine_rules.go
//	{Name: "shl_shl", Place: inPreludeCombines + lineShlShl}   in rules.go
//
// The numbers come from iota, and the lines are packed together in places.go.

// source is a file of the description.
type source struct {
	path, constant string
	// lines are those that have rules, and lineConstants their names.
	lines, lineConstants []string
}

// ruleNames are the identifiers that stand for a rule.
type ruleNames struct {
	constant, function string
	file               string // of the description
}

func (g *generator) nameRules() {
	sources := map[string]*source{}
	for _, rule := range g.Rules {
		colon := strings.LastIndexByte(rule.Place, ':')
		file, line := rule.Place[:colon], rule.Place[colon+1:]
		if sources[file] == nil {
			sources[file] = &source{path: file, constant: g.globals.fresh("in" + camel(strings.TrimSuffix(file, ".td")))}
			g.sources = append(g.sources, sources[file])
		}
		s := sources[file]
		stem := g.stableName(rule)
		if g.places[rule.Place] == nil {
			constant := g.globals.fresh("line" + stem)
			s.lines = append(s.lines, line)
			s.lineConstants = append(s.lineConstants, constant)
			g.places[rule.Place] = jen.Id(s.constant + " + " + constant)
		}
		g.ruleNames = append(g.ruleNames, ruleNames{g.globals.fresh("rule" + stem), g.globals.fresh("apply" + stem), file})
	}
}

// stableName depends on no other rule. An anonymous rule is named by what it does, and by its hash.
func (g *generator) stableName(rule *model.Rule) string {
	if !rule.Record.Anonymous() {
		return camel(rule.Name)
	}
	words := g.Root(rule).Name
	if t := rule.Source.Type; t.How == model.Concrete && t.Type != prim.Void {
		words += " " + t.Type.String()
	}
	if rule.Result.Kind == model.Instruction {
		words += " as " + rule.Result.Inst.Name
	}
	return fmt.Sprintf("%s_%04x", camel(words), uint16(rule.Hash))
}

// linesInRow fills a line with numbers of three digits.
const linesInRow = 16

func (g *generator) declarePlaces(f *jen.File) {
	for _, s := range g.sources {
		f.Const().Id(s.constant).Op("=").Lit(s.path + ":")
		f.Line()
		var rows []string
		for row := range slices.Chunk(s.lines, linesInRow) {
			rows = append(rows, `"`+strings.Join(row, `", "`)+`"`)
		}
		f.Const().Id(strings.Join(s.lineConstants, ",\n\t")).Op("=").Id(strings.Join(rows, ",\n\t"))
		f.Line()
	}
}

// fileFor names the Go file for one part of what comes from a source: x86_moves_select_rules.go.
// The part comes last, since Go reads a meaning into endings such as _test and _riscv.
func fileFor(source, part string) string {
	folder, file := path.Split(strings.TrimSuffix(source, ".td"))
	name := strings.ToLower(camel(path.Base(folder)) + "_" + camel(file) + "_" + part + ".go")
	if strings.HasPrefix(name, "__") {
		return "other_" + part + ".go"
	}
	return strings.TrimPrefix(name, "_")
}

// fileForOp is like fileFor, for the source that declares an operation.
func (g *generator) fileForOp(o *model.Op, part string) string {
	file := path.Base(strings.ReplaceAll(o.Record.Pos().File, `\`, "/"))
	if int(o.Code) < g.FirstTargetOp {
		file = "prelude/" + file
	}
	return fileFor(file, part)
}
