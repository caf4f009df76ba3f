package gogen

import (
	"reflect"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/runtime/target/opdef"
)

// literals spells the values of one table. Rows have many fields in common, which are spelt once.
type literals struct {
	*generator
	shared map[sharedField]jen.Code
}

type sharedField struct {
	of    reflect.Type
	index int
	value any
}

var (
	ruleType      = reflect.TypeFor[target.Rule]()
	ruleIDType    = reflect.TypeFor[target.RuleID]()
	placeField, _ = ruleType.FieldByName("Place")
)

func (g *generator) newLiterals() literals { return literals{g, map[sharedField]jen.Code{}} }

// literal spells a value of the tables. Fields that are zero are left out.
func (g literals) literal(v reflect.Value, typed, tall bool) jen.Code {
	if code := g.symbolic(v); code != nil {
		return code
	}
	var elements []jen.Code
	switch v.Kind() {
	case reflect.Bool:
		return jen.Lit(v.Bool())
	case reflect.String:
		return jen.Id(strconv.Quote(v.String())) // jen.Lit is slow
	case reflect.Struct:
		if numberRows[v.Type()] {
			return jen.Id(string(appendNumbers(nil, v)))
		}
		elements = g.fields(v, tall)
	case reflect.Slice, reflect.Array:
		tall = tall && v.Type().Elem().Kind() == reflect.Struct
		for i := range v.Len() {
			elements = append(elements, g.literal(v.Index(i), false, v.Type().Elem() == reflect.TypeFor[target.Convention]()))
		}
	case reflect.Uint64:
		return jen.Id("0x" + strconv.FormatUint(v.Uint(), 16))
	default:
		if v.CanInt() {
			return integer(v.Int())
		}
		return integer(int64(v.Uint()))
	}
	body := inline
	if tall {
		body = lines
	}
	if typed {
		return glued(typeName(v.Type()), body(elements...))
	}
	return body(elements...)
}

func (g literals) fields(v reflect.Value, tall bool) (fields []jen.Code) {
	for i := range v.NumField() {
		value := v.Field(i)
		if value.IsZero() && value.Type() != ruleIDType {
			continue
		}
		if v.Type() == ruleType && i == placeField.Index[0] {
			fields = append(fields, keyed("Place", g.places[value.String()]))
			continue
		}
		spell := func() jen.Code { return keyed(v.Type().Field(i).Name, g.literal(value, true, tall)) }
		if tall || value.Kind() == reflect.String || value.Kind() == reflect.Uint64 || !value.Type().Comparable() {
			fields = append(fields, spell())
			continue
		}
		key := sharedField{v.Type(), i, value.Interface()}
		if g.shared[key] == nil {
			g.shared[key] = spell()
		}
		fields = append(fields, g.shared[key])
	}
	return fields
}

func typeName(t reflect.Type) jen.Code {
	switch {
	case t.Kind() == reflect.Slice:
		return sliceOf(typeName(t.Elem()))
	case t.Kind() == reflect.Array:
		return glued(jen.Index(integer(t.Len())), typeName(t.Elem()))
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
	flagNames = []string{"NSW", "NUW", "Exact", "Disjoint", "NonNeg", "NoNaNs", "NoInfs", "NoSignedZeros", "Contract", "Reassociate", "Reciprocal", "Approximate"}
)

// symbolic spells a value by its name, if it is of a type that has names.
func (g *generator) symbolic(v reflect.Value) jen.Code {
	numbered := func(names []string, n int) jen.Code {
		if n == 0 {
			return integer(0)
		}
		return jen.Id(names[n])
	}
	if v.Type() == ruleIDType {
		return jen.Id(g.ruleNames[v.Int()].constant)
	}
	if !v.CanUint() {
		return nil
	}
	switch x := v.Interface().(type) {
	case prim.Type:
		return g.types.of(x)
	case prim.Op:
		return jen.Qual(primPath, camel(x.String()))
	case opdef.Code:
		return g.opCodes[x]
	case opdef.Traits:
		return bitNames(opPath, model.TraitNames, uint64(x), inLiteral)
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
		return g.featureSet(x, inLiteral)
	case target.How:
		return jen.Qual(targetPath, model.HowNames[x])
	case target.InstTraits:
		return bitNames(targetPath, instTraitNames, uint64(x), inLiteral)
	case target.OperandKind:
		return jen.Qual(targetPath, [...]string{"Def", "EarlyDef", "Use", "Signed", "Unsigned", "Named", "Symbol", "Address"}[x])
	case target.RuleKind:
		return jen.Qual(targetPath, [...]string{"CombineRule", "NativeRule", "ExpansionRule", "LoweringRule", "SelectionRule"}[x])
	}
	return nil
}

func (g *generator) featureSet(set target.FeatureSet, or string) jen.Code {
	return bitNames("", g.features, uint64(set), or)
}
