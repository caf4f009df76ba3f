// Package gogen writes a model as a Go package of static tables and compiled matchers.
package gogen

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

const (
	runtimePath = "github.com/tdgen/tdgen/runtime/"
	primPath    = runtimePath + "prim"
	opPath      = runtimePath + "op"
	targetPath  = runtimePath + "target"
	matchPath   = runtimePath + "match"
)

type generator struct {
	*model.Model
	output
	types     typeNames
	globals   *namer
	opNames   []string   // of the constants, by opdef.Code
	opCodes   []jen.Code // those constants, as code refers to them
	instNames []string   // by target.Opcode
	regNames  []string
	classes   []string
	features  []string
	ruleNames []ruleNames // by target.RuleID
	sources   []*source
	places    map[string]jen.Code // each Rule.Place, as code spells it
	// folders names the functions that compute operations on scalars; folded lists those that are used.
	folders map[*model.Op]string
	folded  []*model.Op
}

// Prelude returns the generated part of the package runtime/op.
func Prelude(m *model.Model) ([]File, error) {
	g := newGenerator(m, "op", opPath)
	g.write("ops.go", byLayOut, g.declarePreludeOps)
	g.write("stamp/stamp.go", byGofmt, declareStamp)
	return g.finish()
}

// Target returns the files of a target's package.
func Target(m *model.Model, pkg string) ([]File, error) {
	g := newGenerator(m, pkg, "generated/"+pkg)
	g.nameRules()
	g.write(stampFile, byGofmt, requireStamp)
	g.write("backend.go", byGofmt, g.declareBackend)
	g.write("places.go", byLayOut, g.declarePlaces)
	g.write("proved.go", byGofmt, g.declareProvedTypes)
	g.writeTables()
	// The largest comes first, so that it is written while the others are made.
	g.writeMatcher(target.SelectionRule, "select", "choose")
	g.writeMatcher(target.CombineRule, "combine", "combine")
	g.writeMatcher(target.ExpansionRule, "expand", "expand")
	g.writeMatcher(target.LoweringRule, "lower", "lower")
	g.write("ops.go", byLayOut, g.declareTargetOps)
	return g.finish()
}

func newGenerator(m *model.Model, pkg, path string) *generator {
	g := &generator{
		Model:   m,
		output:  output{pkg: pkg, path: path},
		types:   typeNames{used: map[prim.Type]jen.Code{}},
		globals: &namer{},
		opNames: []string{"Invalid"},
		places:  map[string]jen.Code{},
		folders: map[*model.Op]string{},
	}
	g.globals.reserve("prim", "op", "target", "match", "stamp", "init", "main", "_", "r", "s", "v")
	g.globals.reserve("Backend", "description", "ops", "combine", "expand", "lower", "choose", "allInsts", "allActions", "allRules", "allRequests", "allEncodings")
	for _, set := range g.typeSets() {
		g.globals.reserve(setTest(set))
	}
	for _, o := range m.Ops[1:] {
		if int(o.Code) < m.FirstTargetOp {
			g.opNames = append(g.opNames, camel(o.Name))
		} else {
			g.opNames = append(g.opNames, g.globals.fresh("op"+camel(o.Name)))
		}
	}
	for code, name := range g.opNames {
		if code < m.FirstTargetOp {
			g.opCodes = append(g.opCodes, jen.Qual(opPath, name))
		} else {
			g.opCodes = append(g.opCodes, jen.Id(name))
		}
	}
	// Named before any variable is, so that none hides them.
	for _, o := range m.Ops[1:] {
		g.folders[o] = g.globals.fresh("fold" + camel(o.Name))
	}
	for _, inst := range m.Tables.Insts {
		g.instNames = append(g.instNames, g.globals.fresh("inst"+camel(inst.Name)))
	}
	for _, r := range m.Tables.Registers {
		g.regNames = append(g.regNames, g.globals.fresh("reg"+camel(r.Name)))
	}
	for _, c := range m.Tables.Classes {
		g.classes = append(g.classes, g.globals.fresh("class"+camel(c.Name)))
	}
	for _, f := range m.Tables.Features {
		g.features = append(g.features, g.globals.fresh("has"+camel(f.Name)))
	}
	return g
}

// finish declares the types once every other file has asked for its own.
func (g *generator) finish() ([]File, error) {
	g.running.Wait()
	g.write("types.go", byGofmt, g.types.declare)
	return g.files()
}

func (g *generator) declareBackend(f *jen.File) {
	f.PackageComment(comment(fmt.Sprintf("Package %s is the back end for %s.", g.pkg, g.Tables.Name)))
	f.Comment("Backend is what the package driver needs to compile for this target.")
	f.Var().Id("Backend").Op("=").Op("&").Qual(matchPath, "Backend").Add(lines(
		keyed("Description", jen.Op("&").Id("description")), keyed("Combine", jen.Id("combine")),
		keyed("Expand", jen.Id("expand")), keyed("Lower", jen.Id("lower")), keyed("Select", jen.Id("choose"))))
}
