package gogen

import (
	"reflect"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/runtime/target"
)

// writeTables writes the description, with its long tables in files of their own.
func (g *generator) writeTables() {
	fields := []jen.Code{keyed("Ops", jen.Id("ops"))}
	for field, value := range reflect.ValueOf(g.Tables).Fields() {
		switch {
		case value.IsZero():
		case field.Name == "Insts" || field.Name == "Actions" || field.Name == "Rules" || field.Name == "Requests" || field.Name == "Encodings":
			fields = append(fields, keyed(field.Name, jen.Id("all"+field.Name)))
			g.write(strings.ToLower(field.Name)+".go", byLayOut, func(f *jen.File) {
				if field.Name == "Insts" {
					enumerate(f, g.instNames, int(target.FirstOpcode), jen.Op("=").Qual(targetPath, "FirstOpcode").Op("+").Iota())
				}
				if field.Name == "Rules" {
					g.enumerateRules(f)
				}
				f.Var().Id("all" + field.Name).Op("=").Add(g.newLiterals().literal(value, true, true))
			})
		default:
			fields = append(fields, keyed(field.Name, g.newLiterals().literal(value, true, true)))
		}
	}
	g.write("tables.go", byGofmt, func(f *jen.File) {
		enumerate(f, g.features, 0, jen.Qual(targetPath, "FeatureSet").Op("=").Lit(1).Op("<<").Iota())
		enumerate(f, g.regNames, 1, jen.Qual(targetPath, "Reg").Op("=").Lit(1).Op("+").Iota())
		enumerate(f, g.classes, 1, jen.Qual(targetPath, "ClassID").Op("=").Lit(1).Op("+").Iota())
		f.Var().Id("description").Op("=").Qual(targetPath, "Description").Add(lines(fields...))
	})
}

func (g *generator) enumerateRules(f *jen.File) {
	var constants []string
	for _, names := range g.ruleNames {
		constants = append(constants, names.constant)
	}
	enumerate(f, constants, 0, jen.Qual(targetPath, "RuleID").Op("=").Iota())
}

func enumerate(f *jen.File, names []string, first int, value jen.Code) {
	if len(names) <= first {
		return
	}
	f.Const().DefsFunc(func(defs *jen.Group) {
		defs.Id(names[first]).Add(value)
		for _, name := range names[first+1:] {
			defs.Id(name)
		}
	})
	f.Line()
}
