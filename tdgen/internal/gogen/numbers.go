package gogen

import (
	"reflect"
	"strconv"

	"github.com/tdgen/tdgen/runtime/target"
)

// numberRows are the long lists' types that hold only numbers without names. Their rows are spelt as
// one word each, since a tree of code for each field would take longer than working them out.
var numberRows = map[reflect.Type]bool{
	reflect.TypeFor[target.InstPlan](): true,
	reflect.TypeFor[target.Step]():     true,
	reflect.TypeFor[target.Sieve]():    true,
	reflect.TypeFor[target.Recipe]():   true,
	reflect.TypeFor[target.Layout]():   true,
	reflect.TypeFor[target.Move]():     true,
}

// appendNumbers spells such a row, or a part of one, without its type.
func appendNumbers(out []byte, v reflect.Value) []byte {
	switch v.Kind() {
	case reflect.Bool:
		return strconv.AppendBool(out, v.Bool())
	case reflect.Int64:
		return strconv.AppendInt(out, v.Int(), 10)
	case reflect.Uint64:
		return strconv.AppendUint(append(out, "0x"...), v.Uint(), 16)
	case reflect.Array:
		return appendArray(out, v)
	case reflect.Struct:
		return appendFields(out, v)
	}
	return strconv.AppendUint(out, v.Uint(), 10)
}

// appendArray leaves out the zeros at the end.
func appendArray(out []byte, v reflect.Value) []byte {
	end := v.Len()
	for end > 0 && v.Index(end-1).IsZero() {
		end--
	}
	out = append(out, '{')
	for i := range end {
		if i > 0 {
			out = append(out, ", "...)
		}
		out = appendNumbers(out, v.Index(i))
	}
	return append(out, '}')
}

func appendFields(out []byte, v reflect.Value) []byte {
	out = append(out, '{')
	separator := ""
	for i := range v.NumField() {
		value := v.Field(i)
		if value.IsZero() {
			continue
		}
		out = append(append(append(out, separator...), v.Type().Field(i).Name...), ": "...)
		if value.Kind() == reflect.Array {
			out = append(out, value.Type().String()...)
		}
		out = appendNumbers(out, value)
		separator = ", "
	}
	return append(out, '}')
}
