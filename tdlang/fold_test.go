package tdlang_test

import (
	"fmt"
	"strings"
	"testing"
)

// An operand's bits have no number, yet a choice between them and a number is typed int.
func TestCondKeepsAnOperandsBitsAsIfDoes(t *testing.T) {
	for _, test := range []struct{ field, bits, number, want string }{
		{"bits<2> Out = CHOICE;", "rs{1-0}", "3", "{ rs{1}, rs{0} }"},
		{"bits<3> Out = CHOICE;", "rs", "3", "{ rs{2}, rs{1}, rs{0} }"},
		{"bits<2> Out = CHOICE;", "{1, rs{2}}", "3", "{ 1, rs{2} }"},
		{"bits<2> Out = CHOICE;", "{1, ?}", "3", "{ 1, ? }"},
		{"bits<2> Out = CHOICE;", "!cond(kind: 2, true: 1, false: 0)", "3", "{ 0, 1 }"},
		{"bits<2> Out = CHOICE;", "!cond(!not(kind): rs{1-0}, true: 1)", "3", "{ rs{1}, rs{0} }"},
		{"bits<2> Out = CHOICE;", "!cond(!not(kind): rs{1-0}, true: 1)", "0b11", "{ rs{1}, rs{0} }"},
		{"bits<2> Out = {1, CHOICE};", "rs{2}", "0", "{ 1, rs{2} }"},
		{"bits<2> Out = {1, CHOICE};", "flag", "0", "{ 1, flag }"},
		{"bits<3> Out = 0; let Out{2-1} = CHOICE;", "rs{1-0}", "3", "{ rs{1}, rs{0}, 0 }"},
		{"field list<bits<2>> Out = CHOICE;", "[rs{1-0}]", "[3]", "[{ rs{1}, rs{0} }]"},
	} {
		for _, choice := range []string{"!if(!eq(kind, 0), %s, %s)", "!cond(!eq(kind, 0): %s, true: %s)"} {
			field := strings.Replace(test.field, "CHOICE", fmt.Sprintf(choice, test.bits, test.number), 1)
			body := "{ bits<3> rs; bit flag; " + field + " }"
			for _, text := range []string{"class C<int kind> " + body + " def d : C<0>;", "defvar kind = 0; def d " + body} {
				d, err := read(text)
				if err != nil {
					t.Errorf("%s\n%v", text, err)
				} else if got := d.Def("d").Value("Out").String(); got != test.want {
					t.Errorf("%s\ngot %s, want %s", text, got, test.want)
				}
			}
		}
	}
}

func TestCondOfUnsetBitsIsNoInt(t *testing.T) {
	for _, bits := range []string{"rs", "{1, ?}"} {
		_, err := read("def d { bits<2> rs; int Out = !cond(true: " + bits + ", false: 3); }")
		if message := diagnostics(t, err)[0].Message; !strings.Contains(message, "'Out' cannot be resolved") {
			t.Errorf("%s: got %q", bits, message)
		}
	}
}

// Each of the layers uses the one below three times, so walking every path would pass the limit on steps.
func TestSharedValuesAreResolvedOnce(t *testing.T) {
	d := mustRead(t, `
class Size<int n, bit first> { int N = n; bit First = first; }
class Sizes<int most> {
  list<Size> All = !foldl([]<Size>, !range(14), all, n, !if(!le(n, most), !listconcat(all, [Size<n, !empty(all)>]), all));
}
multiclass Forms<int most> { def "" : Sizes<!add(most, 1)>; }
foreach most = 0...99 in defm f#most : Forms<most>;
def out { list<int> Sizes = !foreach(size, f2.All, size.N); int Most = !size(f99.All); }`)
	equal(t, "[0, 1, 2, 3]", d.Def("out").Value("Sizes").String())
	equal(t, "14", d.Def("out").Value("Most").String())
}

// Within its own value a field stays as it is, which must not be remembered for other fields.
func TestBitsThatReferToTheirOwnField(t *testing.T) {
	d := mustRead(t, `
class C { bits<2> Word; defvar deep = !not(!not(!not(!not(!not(!not(!not(Word{0}))))))); let Word{1} = deep; int Copy = deep; }
def d : C { let Word{0} = 0; }`)
	equal(t, "{ 1, 0 }", d.Def("d").Value("Word").String())
	equal(t, "1", d.Def("d").Value("Copy").String())
}
