package tdlang_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/test/testtool"
	"github.com/tdgen/tdgen/tdlang"
)

func formatted(t *testing.T, name, text string) string {
	t.Helper()
	once, err := tdlang.Format(name, strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	twice, err := tdlang.Format(name, strings.NewReader(once))
	if diff := cmp.Diff(once, twice); err != nil || diff != "" {
		t.Errorf("%s does not settle in one run: %v (-first +second):\n%s", name, err, diff)
	}
	return once
}

var long = strings.Repeat("x", 50)

var formatCases = [][2]string{
	{"def   A:B < 1,2 > ,C;def D ;", "def A : B<1, 2>, C;\ndef D;\n"},
	{"\ufeff\r\n\r\ndef A;\r\n\r\n\r\n\tdef B;", "def A;\n\ndef B;\n"},
	{"class A<int n=1>{bits<4>b={n{1-0},0,1};}", "class A<int n = 1> { bits<4> b = { n{1-0}, 0, 1 }; }\n"},
	{"class A\n{\n\nint a ; int b;\n\n}", "class A {\n  int a;\n  int b;\n}\n"},
	{"def R # n:A<( add GPR : $a ,-1,[ 1 ]),!cast < A > ( \"a\"#n ) . F [ 0 ... 3 ]>;",
		"def R#n : A<(add GPR:$a, -1, [1]), !cast<A>(\"a\" # n).F[0...3]>;\n"},
	{"defvar a = [ {0,1} ];", "defvar a = [ { 0, 1 }];\n"},
	{"defvar a = !cond(x:1,true:2);", "defvar a = !cond(x : 1, true : 2);\n"},
	{"foreach i=0-3 in\nlet a=1 in\ndef;", "foreach i = 0-3 in\n  let a = 1 in\n    def;\n"},
	{"if a then {\ndef A;\n}\nelse if b then\ndef B;\nelse\ndef C;", "if a then {\n  def A;\n} else if b then\n  def B;\nelse\n  def C;\n"},
	{"def A; // one\ndef Long;// two\n/* three */\ndef B:C</*n=*/1>;", "def A;    // one\ndef Long; // two\n/* three */\ndef B : C</*n=*/ 1>;\n"},
	{"defvar a = [\n1, // one\n  #ifdef X\n2,\n#endif\n3\n];", "defvar a = [\n  1, // one\n#ifdef X\n  2,\n#endif\n  3\n];\n"},
	{"def A { code c = [{  a\n   b }]; }", "def A {\n  code c = [{  a\n   b }];\n}\n"},
	{"def A : B<(add (mul $" + long + ", $" + long + "), (sub $" + long + ", 1)), 2>;",
		"def A : B<(add (mul $" + long + ",\n                    $" + long + "),\n               (sub $" + long + ", 1)),\n          2>;\n"},
	{"def A : B<\"" + long + "\"> { let " + long + " = 1; let b = 2; }", "def A : B<\"" + long + "\"> {\n  let " + long + " = 1;\n  let b = 2;\n}\n"},
}

func TestFormat(t *testing.T) {
	for _, c := range formatCases {
		if diff := cmp.Diff(c[1], formatted(t, "a.td", c[0])); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c[0], diff)
		}
	}
}

func TestFormatRefusesFaultySyntax(t *testing.T) {
	_, err := tdlang.Format("a.td", strings.NewReader("def A;\ndef B : C<;"))
	if err == nil || !strings.HasPrefix(err.Error(), "a.td:2:11: error: ") {
		t.Errorf("got %v", err)
	}
}

// Format itself refuses to change a token, so LLVM's files need only be accepted, and settle.
func TestFormatTakesLLVMsFiles(t *testing.T) {
	headers := strings.TrimSpace(testtool.Run(t, testtool.Need(t, "llvm-config"), "--includedir"))
	count := 0
	err := filepath.WalkDir(headers+"/llvm/", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".td" {
			return err
		}
		text, err := os.ReadFile(path)
		formatted(t, path, string(text))
		count++
		return err
	})
	if err != nil || count == 0 {
		t.Fatalf("%d files: %v", count, err)
	}
}

func FuzzFormat(f *testing.F) {
	for _, c := range formatCases {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := tdlang.Format("a.td", strings.NewReader(text)); err == nil {
			formatted(t, "a.td", text)
		}
	})
}
