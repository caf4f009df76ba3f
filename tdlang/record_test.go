package tdlang_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/tdlang"
)

func TestQueries(t *testing.T) {
	d := mustRead(t, `class Reg { int Size = 8; }
class Wide : Reg { let Size = 64; }
def z : Wide;
def other;
multiclass Pair { def lo : Reg; }
defm a : Pair;
def : Reg;`)
	equal(t, []string{"z", "other", "alo", "anonymous_0"}, names(d.Defs()))
	equal(t, []string{"z", "alo", "anonymous_0"}, names(d.DerivedFrom("Reg")))
	equal(t, nil, names(d.DerivedFrom("Absent")))
	equal(t, []bool{true, false}, []bool{d.HasClass("Wide"), d.HasClass("z")})
	equal(t, []bool{true, true}, []bool{d.Def("Reg") == nil, d.Def("z") == d.Defs()[0]})

	z := d.Def("z")
	equal(t, []string{"Reg", "Wide"}, z.Classes())
	equal(t, []bool{true, false, false}, []bool{z.IsA("Reg"), d.Def("alo").IsA("Wide"), z.IsA("Absent")})
	equal(t, []bool{false, true}, []bool{z.Anonymous(), d.Def("anonymous_0").Anonymous()})
	equal(t, "test.td:3:5", z.Pos().String())
	size := tdlang.Field{Name: "Size", Type: "int", Value: tdlang.Int(64),
		Pos: tdlang.Pos{File: "test.td", Line: 2, Column: 24, Text: "class Wide : Reg { let Size = 64; }"}}
	equal(t, []tdlang.Field{size}, z.Fields())
	field, _ := z.Field("Size")
	equal(t, size, field)
	if _, ok := z.Field("Absent"); ok || z.Value("Absent") != nil {
		t.Error("found a field that is absent")
	}
	equal(t, []tdlang.Note{{
		Pos:     tdlang.Pos{File: "test.td", Line: 6, Column: 10, Text: "defm a : Pair;"},
		Message: "in this instance of the multiclass 'Pair'",
	}}, d.Def("alo").Origins())
}

func TestValues(t *testing.T) {
	d := mustRead(t, `def op;
def a {
  int U; bit B = 1; bits<1> rd; bits<3> Bits = {rd, 1, 0};
  string S = "s"; code C = [{c}]; list<int> L = [-1];
  dag D = (op:$top op:$x, $y, (op));
}`)
	op := d.Def("op")
	want := []tdlang.Value{
		tdlang.Unset{}, tdlang.Bit(true), tdlang.Bits{tdlang.Unset{}},
		tdlang.Bits{tdlang.Bit(false), tdlang.Bit(true), tdlang.Unresolved("rd{0}")},
		tdlang.String("s"), tdlang.String("c"), tdlang.List{tdlang.Int(-1)},
		&tdlang.Dag{Operator: op, Name: "top", Args: []tdlang.Arg{
			{Value: op, Name: "x"}, {Value: tdlang.Unset{}, Name: "y"}, {Value: &tdlang.Dag{Operator: op}},
		}},
	}
	var got []tdlang.Value
	var spelt []string
	for _, field := range d.Def("a").Fields() {
		got, spelt = append(got, field.Value), append(spelt, field.Value.String())
	}
	if diff := cmp.Diff(want, got, cmp.Comparer(func(a, b *tdlang.Record) bool { return a == b })); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	equal(t, `? | 1 | { ? } | { rd{0}, 1, 0 } | "s" | "c" | [-1] | (op:$top op:$x, ?:$y, (op))`, strings.Join(spelt, " | "))
}

func TestBitsAsANumber(t *testing.T) {
	a := mustRead(t, "def a { bits<70> Fits = 6; bits<2> Partial = {1, ?}; bits<65> Large = 0; let Large{64} = 1; }").Def("a")
	for field, want := range map[string]uint64{"Fits": 6, "Partial": 0, "Large": 0} {
		n, ok := a.Value(field).(tdlang.Bits).Uint64()
		equal(t, want, n)
		equal(t, want != 0, ok)
	}
}
