package gogen

import (
	"fmt"
	"reflect"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/opdef"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// writeTables writes the description, with its long tables in files of their own.
func (g *generator) writeTables() {
	f := g.file("tables.go")
	homes := map[string]*jen.File{"Insts": g.file("insts.go"), "Actions": g.file("actions.go"), "Rules": g.file("rules.go")}
	enumerate(f, g.features, 0, jen.Qual(targetPath, "FeatureSet").Op("=").Lit(1).Op("<<").Iota())
	enumerate(f, g.regNames, 1, jen.Qual(targetPath, "Reg").Op("=").Lit(1).Op("+").Iota())
	enumerate(f, g.classes, 1, jen.Qual(targetPath, "ClassID").Op("=").Lit(1).Op("+").Iota())
	enumerate(homes["Insts"], g.instNames, int(target.FirstOpcode), jen.Op("=").Qual(targetPath, "FirstOpcode").Op("+").Iota())

	fields := []jen.Code{keyed("Ops", jen.Id("ops"))}
	for field, value := range reflect.ValueOf(g.Tables).Fields() {
		if value.IsZero() {
			continue
		}
		code := g.literal(value, true, true)
		if home := homes[field.Name]; home != nil {
			name := g.globals.fresh("all" + field.Name)
			home.Var().Id(name).Op("=").Add(code)
			code = jen.Id(name)
		}
		fields = append(fields, keyed(field.Name, code))
	}
	f.Var().Id("description").Op("=").Qual(targetPath, "Description").Add(lines(fields...))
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

// literal spells a value of the tables. Fields that are zero are left out.
func (g *generator) literal(v reflect.Value, typed, tall bool) *jen.Statement {
	if code := g.symbolic(v); code != nil {
		return code
	}
	var elements []jen.Code
	switch v.Kind() {
	case reflect.Bool:
		return jen.Lit(v.Bool())
	case reflect.String:
		return jen.Lit(v.String())
	case reflect.Struct:
		for field, value := range v.Fields() {
			if !value.IsZero() {
				elements = append(elements, keyed(field.Name, g.literal(value, true, tall)))
			}
		}
	case reflect.Slice, reflect.Array:
		tall = tall && v.Type().Elem().Kind() == reflect.Struct
		for i := range v.Len() {
			elements = append(elements, g.literal(v.Index(i), false, v.Type().Elem() == reflect.TypeFor[target.Convention]()))
		}
	case reflect.Uint64:
		return jen.Op(fmt.Sprintf("%#x", v.Uint()))
	default:
		if v.CanInt() {
			return integer(v.Int())
		}
		return integer(int64(v.Uint()))
	}
	code := jen.Null()
	if typed {
		code = typeName(v.Type())
	}
	if tall {
		return code.Add(lines(elements...))
	}
	return code.Values(elements...)
}

func integer(n int64) *jen.Statement { return jen.Op(strconv.FormatInt(n, 10)) }

func typeName(t reflect.Type) *jen.Statement {
	switch {
	case t.Kind() == reflect.Slice:
		return jen.Index().Add(typeName(t.Elem()))
	case t.Kind() == reflect.Array:
		return jen.Index(jen.Lit(t.Len())).Add(typeName(t.Elem()))
	case t.PkgPath() == reflect.TypeFor[opdef.Code]().PkgPath():
		return jen.Qual(opPath, t.Name())
	case t.PkgPath() == "":
		return jen.Id(t.Name())
	}
	return jen.Qual(t.PkgPath(), t.Name())
}

var (
	instTraitNames = []string{"ReadsFlags", "WritesFlags", "Loads", "Stores", "HasEffects", "Calls", "Branches", "Leaves",
		"Returns", "KeepsHolder", "ZeroExtends"}
	flagNames = []string{"NSW", "NUW", "Exact", "Disjoint", "NonNeg", "NoNaNs", "NoInfs", "NoSignedZeros", "Contract"}
)

// symbolic spells a value by its name, if it is of a type that has names.
func (g *generator) symbolic(v reflect.Value) *jen.Statement {
	numbered := func(names []string, n int) *jen.Statement {
		if n == 0 {
			return jen.Lit(0)
		}
		return jen.Id(names[n])
	}
	if !v.CanUint() {
		return nil
	}
	switch x := v.Interface().(type) {
	case prim.Type:
		return typeLiteral(x)
	case prim.Op:
		return jen.Qual(primPath, camel(x.String()))
	case opdef.Code:
		return g.opCode(x)
	case opdef.Traits:
		return bitNames(opPath, model.TraitNames, uint64(x))
	case opdef.Extension:
		return jen.Qual(opPath, [...]string{"AnyBits", "ZeroBits", "SignBits"}[x])
	case opdef.TypeSource:
		if x > opdef.FirstOperand {
			return jen.Qual(opPath, "FirstOperand").Op("+").Lit(int(x - opdef.FirstOperand))
		}
		return jen.Qual(opPath, [...]string{"NoType", "ResultType", "MemoryType", "FirstOperand"}[x])
	case target.Opcode:
		return numbered(g.instNames, int(x))
	case target.Reg:
		return numbered(g.regNames, int(x))
	case target.ClassID:
		return numbered(g.classes, int(x))
	case target.FeatureSet:
		return g.featureSet(x)
	case target.How:
		return jen.Qual(targetPath, model.HowNames[x])
	case target.InstTraits:
		return bitNames(targetPath, instTraitNames, uint64(x))
	case target.OperandKind:
		return jen.Qual(targetPath, [...]string{"Def", "EarlyDef", "Use", "Signed", "Unsigned", "Named", "Symbol", "Address"}[x])
	case target.RuleKind:
		return jen.Qual(targetPath, [...]string{"CombineRule", "NativeRule", "ExpansionRule", "LoweringRule", "SelectionRule"}[x])
	}
	return nil
}

func (g *generator) featureSet(set target.FeatureSet) *jen.Statement {
	return bitNames(g.path, g.features, uint64(set))
}

func bitNames(path string, names []string, bits uint64) *jen.Statement {
	var parts []jen.Code
	for i := range 64 {
		if bits>>i&1 != 0 {
			parts = append(parts, jen.Qual(path, names[i]))
		}
	}
	return joined("|", parts, jen.Lit(0))
}

func (g *generator) opCode(code opdef.Code) *jen.Statement {
	if int(code) < g.FirstTargetOp {
		return jen.Qual(opPath, g.opNames[code])
	}
	return jen.Id(g.opNames[code])
}

func typeLiteral(t prim.Type) *jen.Statement {
	var code *jen.Statement
	switch t.Elem() {
	case prim.Void, prim.I1, prim.I8, prim.I16, prim.I32, prim.I64, prim.I128, prim.F32, prim.F64:
		code = jen.Qual(primPath, camel(t.Elem().String()))
	default:
		kind := [...]string{prim.IntKind: "AnInt", prim.FloatKind: "AFloat", prim.FlagsKind: "AFlags"}[t.Kind()]
		code = jen.Qual(primPath, kind).Op("+").Lit(t.Width()).Op("*").Qual(primPath, "Bit")
	}
	if t.IsVector() {
		code.Op("+").Lit(t.Lanes()).Op("*").Qual(primPath, "Lane")
	}
	return code
}
