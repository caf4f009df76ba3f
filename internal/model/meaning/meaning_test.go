package meaning_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/model/meaning"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/targets"
	"github.com/tdgen/tdgen/tdlang"
)

const undef = 1000

func value(element prim.Type, numbers ...int64) meaning.Value {
	v := meaning.Value{Type: element}
	for _, n := range numbers {
		if n == undef {
			v.Lanes = append(v.Lanes, prim.Undefined(element, prim.Undef))
		} else {
			v.Lanes = append(v.Lanes, prim.Number(element, n))
		}
	}
	if len(numbers) > 1 {
		v.Type = prim.Vector(element, len(numbers))
	}
	return v
}

// These are what LLVM has no counterpart of. The package meaningtest compares the others.
func TestApply(t *testing.T) {
	records, err := tdlang.Config{Fallbacks: []fs.FS{targets.FS}}.Read("Empty.td", strings.NewReader(`include "prelude/Target.td"`))
	if err != nil {
		t.Fatal(err)
	}
	m, err := model.BuildPrelude(records, "Empty.td")
	if err != nil {
		t.Fatal(err)
	}
	type values = []meaning.Value
	v2 := prim.Vector(prim.I8, 2)
	v4 := prim.Vector(prim.I8, 4)
	pair := value(prim.I8, 1, 2)
	ones := func(t prim.Type) prim.Scalar { return prim.Number(t, -1) }
	for _, c := range []struct {
		eval meaning.Evaluator
		op   string
		typ  prim.Type
		args values
		want string
	}{
		{op: "splat", typ: v2, args: values{value(prim.I8, 7)}, want: "[7 7]"},
		{op: "build", typ: v2, args: values{value(prim.I8, 7), value(prim.I8, undef)}, want: "[7 undef]"},
		{op: "concat", typ: v4, args: values{pair, value(prim.I8, 3, 4)}, want: "[1 2 3 4]"},
		{op: "widen", typ: v4, args: values{pair}, want: "[1 2 poison poison]"},
		{op: "subvector", typ: v2, args: values{value(prim.I8, 1, 2, 3, 4), value(prim.I32, 3)}, want: "[4 poison]"},
		{op: "shuffle", typ: v2, args: values{pair, pair, value(prim.I32, undef, 3)}, want: "[undef 2]"},
		{op: "blend", typ: v4, args: values{value(prim.I8, -1, 0, 1, -1), value(prim.I8, 1, 2, 3, 4), value(prim.I8, 5, 6, 7, 8)}, want: "[1 6 poison 4]"},
		{op: "mask_slt", typ: v2, args: values{pair, value(prim.I8, 2, 2)}, want: "[-1 0]"},
		{op: "zext", typ: v2, args: values{pair}, want: "[1 2]"},
		// No choice for undef makes a minimum any number at all.
		{op: "umin", typ: prim.I8, args: values{value(prim.I8, undef), value(prim.I8, 5)}, want: "[0]"},
		{op: "undef", typ: prim.I8, want: "[undef]"},
		{eval: meaning.Evaluator{Noise: ones}, op: "undef", typ: v2, want: "[-1 -1]"},
		{eval: meaning.Evaluator{Noise: ones}, op: "anyext", typ: prim.I16, args: values{value(prim.I8, 1)}, want: "[-255]"},
		{eval: meaning.Evaluator{BigEndian: true}, op: "bitcast", typ: prim.I16, args: values{pair}, want: "[258]"},
	} {
		if got, ok := c.eval.Apply(m.Op(c.op), c.typ, 0, c.args...); !ok || got.Type != c.typ || fmt.Sprint(got.Lanes) != c.want {
			t.Errorf("%s of %v: got %v, want %s", c.op, c.args, got, c.want)
		}
	}
	if _, ok := new(meaning.Evaluator).Apply(m.Op("load"), prim.I8, 0, value(prim.I64, 0)); ok {
		t.Error("a load was computed without Effect")
	}
}
