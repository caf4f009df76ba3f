package cli

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

type recordsRun struct {
	Status   int
	Out, Err string
}

func runRecords(stdin string, args ...string) recordsRun {
	var out, err strings.Builder
	status := Main(append([]string{"records"}, args...), strings.NewReader(stdin), &out, &err)
	return recordsRun{status, out.String(), err.String()}
}

const noClasses = "------------- Classes -----------------\n------------- Defs -----------------\n"

func TestRecordsStreams(t *testing.T) {
	for _, test := range []struct {
		stdin string
		args  []string
		want  recordsRun
	}{
		{"#ifdef A\ndef a;\n#endif", []string{"-", "-DA"}, recordsRun{Out: noClasses + "def a {\n}\n"}},
		{"", []string{"--dump-json", "-"}, recordsRun{Out: `{"!instanceof":{},"!tablegen_json_version":1}` + "\n"}},
		{`include "prelude/Target.td"`, []string{"-null-backend", "--no-warn-on-unused-template-args", "-"}, recordsRun{}},
		{`dump "hi";`, []string{"-null-backend", "-"}, recordsRun{Err: "<stdin>:1:1: note: hi\ndump \"hi\";\n^\n"}},
		{"def a : B;", []string{"-"}, recordsRun{Status: 1, Err: "<stdin>:1:9: error: there is no class named 'B'\ndef a : B;\n        ^\n"}},
		{"class C<int n>;", []string{"-null-backend", "-"}, recordsRun{Err: "<stdin>:1:13: warning: the template argument 'n' of 'C' is never used\nclass C<int n>;\n            ^\n"}},
		{"class C<int n>;", []string{"-null-backend", "--no-warn-on-unused-template-args", "-"}, recordsRun{}},
	} {
		if diff := cmp.Diff(test.want, runRecords(test.stdin, test.args...)); diff != "" {
			t.Errorf("%v (-want +got):\n%s", test.args, diff)
		}
	}
}

func TestRecordsRefusesItsArguments(t *testing.T) {
	for _, test := range []struct {
		args    []string
		status  int
		message string
	}{
		{nil, 2, "no input file"},
		{[]string{"-", "--dump-jsno"}, 2, "did you mean '-dump-json'?"},
		{[]string{"-", "--dump-json", "--print-records"}, 2, "choose one"},
		{[]string{"-", "-d", "deps"}, 2, "-d needs -o"},
		{[]string{"-", "-D", "A=1"}, 1, "cannot define 'A=1'"},
		{[]string{"absent.td"}, 1, "error: cannot read 'absent.td'"},
	} {
		if got := runRecords("", test.args...); got.Status != test.status || !strings.Contains(got.Err, test.message) {
			t.Errorf("%v: got %+v, want status %d and %q", test.args, got, test.status, test.message)
		}
	}
}

func TestRecordsFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	wantFile := func(name, want string) {
		t.Helper()
		got, err := os.ReadFile(name)
		must(err)
		if diff := cmp.Diff(want, string(got)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
	must(os.Mkdir("my lib", 0o777))
	must(os.WriteFile("my lib/a.td", []byte("def a;"), 0o666))
	args := []string{"-I", "my lib", "-o", "out", "-d=deps", "--write-if-changed", "-"}

	runRecords(`include "a.td"`, args...)
	wantFile("out", noClasses+"def a {\n}\n")
	wantFile("deps", `out: my\ lib/a.td`+"\n")

	past := time.Unix(1e9, 0)
	must(os.Chtimes("out", past, past))
	for _, unchanging := range []string{"def a;", "def broken"} {
		runRecords(unchanging, args...)
		info, err := os.Stat("out")
		must(err)
		if !info.ModTime().Equal(past) {
			t.Errorf("%q rewrote the output", unchanging)
		}
	}

	runRecords("def b;", args...)
	wantFile("out", noClasses+"def b {\n}\n")
}
