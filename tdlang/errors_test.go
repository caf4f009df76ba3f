package tdlang_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/tdlang"
)

// refusals are mistakes on one line. A '»' marks where the error must point.
var refusals = []struct{ text, message string }{
	// Tokens and the preprocessor.
	{`def a { string s = »"open; }`, "not closed"},
	{`def a { string s = "»\q"; }`, "unknown escape"},
	{`def a { code c = »[{ open; }`, "never closed"},
	{`»/* /* */ def a;`, "comments nest"},
	{`def a { int n = »0x10000000000000000; }`, "does not fit in 64 bits"},
	{`def a { string s = »“x”; }`, "straight double quotes"},
	{`»#ifdef A`, "no #endif"},
	{`»#else`, "#else without"},
	{`#define A »1`, "only a comment may follow"},
	{`include »"absent.td"`, "cannot find the included file 'absent.td'"},

	// Syntax.
	{`»clas A;`, "did you mean 'class'?"},
	{`def a {}»;`, "remove it"},
	{`def a { int x = 1 »}`, "expected ';', found '}'"},
	{`def a { int »in; }`, "expected a name, found the keyword 'in'"},
	{`def a { x »= 1; }`, "'let x = ...'"},
	{`def a { »if 1 then let x = 1; }`, "use the operator !if"},
	{`let x»{0} = 1 in def a;`, "'<' and '>'"},
	{`def a { dag d = (»1 2); }`, "the operator of a dag"},

	// Names.
	{`class Reg; def a : »Rge;`, "did you mean 'Reg'?"},
	{`def first; def a { dag d = (»frist); }`, "did you mean 'first'?"},
	{`def a { int Size; let »Szie = 1; }`, "did you mean 'Size'?"},
	{`def a { »strng s; }`, "did you mean 'string'?"},
	{`def a { int n = »!sise("x"); }`, "did you mean '!size'?"},
	{`def a { int Size = 1; } def b { int n = a.»Sise; }`, "did you mean 'Size'?"},
	{`class C<int size>; def a : C<»sise = 1>;`, "did you mean 'size'?"},
	{`multiclass Forms { def a; } defm a : »Form;`, "did you mean 'Forms'?"},
	{`multiclass M { def a; } def a : »M;`, "is a multiclass"},
	{`class C; defm a : »C;`, "is a class, not a multiclass"},
	{`class C; def a { C c = »C; }`, "is a class, not a value"},
	{`def a; def »a;`, "already a record named 'a'"},
	{`class C { int x; } class »C;`, "already a class"},
	{`def a; defvar »a = 1;`, "already a record or global"},
	{`def a { int x; defvar »x = 1; }`, "already a field"},
	{`def a { int »NAME; }`, "reserved"},
	{`def a { int i; list<int> l = !foreach(»i, [1], i); }`, "already a field or variable"},

	// Statements.
	{`class A; class B : A; def c : B, »A;`, "already derives from 'A'"},
	{`multiclass M { »class C; }`, "inside a multiclass"},
	{`foreach i = [1] in »class C;`, "inside foreach"},
	{`multiclass »M {}`, "cannot be empty"},
	{`foreach i = »"x" in def a;`, "needs a list or a range"},
	{`foreach i = [1] in foreach j = 0...»i in def a;`, "known where it is written"},
	{`if »"x" then def a;`, "a condition must be"},
	{`class A; defset list<A> s = { def »b; }`, "cannot be in the defset"},
	{`class A; deftype T = »A;`, "second name"},
	{`assert »!eq(1, 2), "one " # "is not two";`, "assertion failed: one is not two"},
	{`»dump 1;`, "dump needs a string"},
	{`def »1;`, "must be a string"},

	// Template arguments.
	{`class C<int a>; def x : »C;`, "needs a value for its template argument 'a'"},
	{`class C<int a>; def x : C<1, »2>;`, "too many template arguments"},
	{`class C<int a>; def x : C<»"s">;`, "has type int"},
	{`class C<int a, int b = 1>; def x : C<1, a = »2>;`, "given twice"},
	{`class C<int a, int b>; def x : C<a = 1, »2>;`, "cannot follow a named one"},

	// Values.
	{`def a { bits<3> b = »0b11; }`, "has type bits<3>"},
	{`def a { bits<2> »b = 4; }`, "4 does not fit in bits<2>"},
	{`def a { bits<2> b; let »b{0, 0} = 0; }`, "set twice"},
	{`def a { bits<2> b = 0; bit c = b»{2}; }`, "has no bit 2"},
	{`def a { int x = »x; }`, "set to itself"},
	{`def a { int x; int »y = !add(x, 1); }`, "'x' is unset"},
	{`def a { bits<2> x; int »y = !add(x{1-0}, 1); }`, "'x' is unset"},
	{`def a { list<int> l = [1, »"s"]; }`, "does not go with"},
	{`defvar l = »[];`, "is not known"},
	{`defvar l = [1]; def a { int »x = l[1]; }`, "the list's length is 1"},
	{`defvar s = "a" »# ?;`, "unset"},

	// Operators.
	{`defvar x = »!sub(1, 2, 3);`, "takes 2 operands, not 3"},
	{`defvar x = !add(1, »"s");`, "needs an int"},
	{`defvar x = »!div(1, 0);`, "by zero"},
	{`defvar x = »!shl(1, 64);`, "between 0 and 63"},
	{`defvar x = »!cond(0: 1);`, "no condition is true"},
	{`defvar x = !if(1, 1, »"s");`, "does not go with the other branch"},
	{`defvar x = »!cast("s");`, "needs a type"},
	{`defvar x = !cast<»code>("s");`, "write 'string'"},
	{`defvar x = !head(»[]<int>);`, "not empty"},
	{`defvar x = »!substr("abc", 4);`, "starts at 4"},
	{`defvar x = »!range(1, 2, 0);`, "cannot be 0"},
	{`defvar x = »!match("a", "(");`, "regular expression"},
	{`defvar x = !foldl(0, [1], a, b, »"s");`, "the first operand's type"},
	{`def p; def q; defvar x = »!con((p), (q));`, "different operators"},
	{`def p; defvar x = »!getdagarg<int>((p 1:$left), "lfet");`, "did you mean 'left'?"},
	{`class A; def a { A »r = !cast<A>("nobody"); }`, "no record named 'nobody'"},
}

func TestRefusals(t *testing.T) {
	for _, test := range refusals {
		before, after, _ := strings.Cut(test.text, "»")
		_, err := read(before + after)
		if err == nil {
			t.Errorf("%s\nwas accepted", test.text)
			continue
		}
		first := diagnostics(t, err)[0]
		if first.Pos.Line != 1 || first.Pos.Column != len(before)+1 || !strings.Contains(first.Message, test.message) {
			t.Errorf("%s\nwant %q at the mark, got\n%v", test.text, test.message, first)
		}
	}
}

func TestLLVMRefusesThemToo(t *testing.T) {
	oracle := tblgen(t)
	for _, test := range refusals {
		command := exec.CommandContext(t.Context(), oracle, "--null-backend")
		command.Stdin = strings.NewReader(strings.Replace(test.text, "»", "", 1) + "\n")
		if command.Run() == nil {
			t.Errorf("llvm-tblgen accepts %s", test.text)
		}
	}
}

func TestSeveralErrorsWithoutEchoes(t *testing.T) {
	_, err := read(`class Reg { int Size = 0; }
def A : Regg;
def B { Reg R = A; }
class Broken { int X = missing; }
def C : Broken;
def D : Reg { let Sise = 1; let Size = "s"; }
def E { int X = 1 }
def F : Reg
def G;`)
	equal(t, []string{
		"test.td:2:9: there is no class named 'Regg'; did you mean 'Reg'?",
		"test.td:4:24: 'missing' is not defined",
		"test.td:6:19: the record 'D' has no field 'Sise'; did you mean 'Size'?",
		`test.td:6:40: the field 'Size' has type int, and cannot hold "s" of type string`,
		"test.td:7:19: expected ';', found '}'",
		"test.td:8:12: expected ';' or '{', found the keyword 'def'",
	}, summary(t, err))
}

func TestErrorsShowHowTheyWereReached(t *testing.T) {
	_, err := tdlang.Config{FS: files(map[string]string{
		"main.td":  "include \"forms.td\"\ndefm BAD : Outer<0>;",
		"forms.td": "include \"inst.td\"\nmulticlass Inner<int n> { foreach i = [7] in def _#i : Inst<n>; }\nmulticlass Outer<int n> { defm x : Inner<n>; }",
		"inst.td":  "class Inst<int n> { int Cost = !div(8, n); }",
	})}.Load("main.td")
	equal(t, []string{
		"inst.td:1:25: !div divides 8 by zero",
		"  forms.td:2:50: in the record 'BADx_7'",
		"  forms.td:2:27: in this loop, with i = 7",
		"  forms.td:3:36: in this instance of the multiclass 'Inner'",
		"  main.td:2:12: in this instance of the multiclass 'Outer'",
		"  forms.td:1:9: in the file included here",
		"  main.td:1:9: in the file included here",
	}, summary(t, err))
}

func TestErrorsStopAtTwenty(t *testing.T) {
	for _, line := range []string{"def : Absent;\n", "def a b;\n"} {
		_, err := read(strings.Repeat(line, 20_000))
		equal(t, 20, len(diagnostics(t, err)))
	}
}

func TestCaret(t *testing.T) {
	for _, test := range []struct {
		pos  tdlang.Pos
		want string
	}{
		{tdlang.Pos{}, "error: m"},
		{tdlang.Pos{File: "f.td"}, "f.td: error: m"},
		{tdlang.Pos{File: "f.td", Line: 2, Column: 5, Text: "\té y"}, "f.td:2:5: error: m\n\té y\n\t  ^"},
	} {
		equal(t, test.want, tdlang.Errorf(test.pos, "m").Error())
	}
}

func TestErrorListIsAnErrorOnlyWithOne(t *testing.T) {
	list := tdlang.ErrorList{{Severity: tdlang.Warning, Message: "w"}}
	equal(t, nil, list.Err())
	list = append(list, tdlang.Errorf(tdlang.Pos{}, "e"))
	equal(t, "warning: w\nerror: e", list.Err().Error())
}

func TestDumpsAndWarnings(t *testing.T) {
	d, err := tdlang.Config{WarnUnused: true}.Read("test.td", strings.NewReader(`class C<int used, int spare> { dump "n = " # used; }
def a : C<1, 2>;
multiclass M { def x; }
foreach i = [1, 2] in defm : M;`))
	if err != nil {
		t.Fatal(err)
	}
	equal(t, []string{"test.td:1:32: n = 1"}, summary(t, tdlang.ErrorList(d.Dumps())))
	var warnings []string
	for _, w := range d.Warnings() {
		warnings = append(warnings, w.Message)
	}
	equal(t, []string{
		"the template argument 'spare' of 'C' is never used",
		"there is already a record named 'anonymous_0x', so this one is dropped",
	}, warnings)
}
