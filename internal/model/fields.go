package model

import (
	"fmt"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/tdlang"
)

// failAt abandons the record that is being read, blaming one of r's fields.
func failAt(r *tdlang.Record, name, format string, args ...any) {
	f := fault{message: fmt.Sprintf(format, args...)}
	if field, ok := r.Field(name); ok && field.Pos.File == r.Pos().File {
		f.pos = field.Pos
	}
	panic(f)
}

func field[T tdlang.Value](r *tdlang.Record, name string) T {
	value, ok := r.Value(name).(T)
	if !ok {
		failAt(r, name, "%s of %s has no value", name, r)
	}
	return value
}

func text(r *tdlang.Record, name string) string { return string(field[tdlang.String](r, name)) }

func flag(r *tdlang.Record, name string) bool { return bool(field[tdlang.Bit](r, name)) }

func number(r *tdlang.Record, name string) int64 { return int64(field[tdlang.Int](r, name)) }

func ranged(r *tdlang.Record, name string, least, greatest int) int {
	n := number(r, name)
	if n < int64(least) || n > int64(greatest) {
		failAt(r, name, "%s is %d, but must be between %d and %d", name, n, least, greatest)
	}
	return int(n)
}

func alignment(r *tdlang.Record, name string) int {
	n := ranged(r, name, 1, 1<<16)
	if n&(n-1) != 0 {
		failAt(r, name, "%s is %d, but must be a power of two", name, n)
	}
	return n
}

func ref(r *tdlang.Record, name string) *tdlang.Record { return field[*tdlang.Record](r, name) }

// optional returns nil for a field that is unset.
func optional(r *tdlang.Record, name string) *tdlang.Record {
	value, _ := r.Value(name).(*tdlang.Record)
	return value
}

// stated returns nil for a dag that is left out.
func stated(r *tdlang.Record, name string) *tdlang.Dag {
	d, ok := r.Value(name).(*tdlang.Dag)
	if !ok || d.Operator.String() == "unstated" {
		return nil
	}
	return d
}

func listOf[T tdlang.Value, U any](r *tdlang.Record, name string, convert func(T) U) []U {
	var out []U
	for i, element := range field[tdlang.List](r, name) {
		value, ok := element.(T)
		if !ok {
			failAt(r, name, "element %d of %s has no value", i, name)
		}
		out = append(out, convert(value))
	}
	return out
}

func refs(r *tdlang.Record, name string) []*tdlang.Record {
	return listOf(r, name, func(e *tdlang.Record) *tdlang.Record { return e })
}

func texts(r *tdlang.Record, name string) []string {
	return listOf(r, name, func(s tdlang.String) string { return string(s) })
}

func numbers(r *tdlang.Record, name string) []int64 {
	return listOf(r, name, func(n tdlang.Int) int64 { return int64(n) })
}

func typeList(r *tdlang.Record, name string) []prim.Type { return listOf(r, name, typeOf) }
