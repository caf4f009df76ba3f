package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/test/testtool"
)

func TestDoc(t *testing.T) {
	t.Chdir(t.TempDir())
	plain := "// Shapes.\n\n// Has $corners and a list<int>.\nclass Shape<int n> {\n  int Corners = n; // at least 3\n}\ndef Square : Shape<4>;\n"
	for name, text := range map[string]string{"plain.td": plain, "broken.td": "def A : B;"} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		args   string
		status int
		want   []string
	}{
		{"Combine", 0, []string{"class Combine<dag source, dag result>", "Improves the graph.", "From `Rule`: `Priority`."}},
		{"rotl", 0, []string{"(rotl AnyInt:$a, AnyInt:$b) -> AnyInt\n  = (fshl $a, $a, $b)"}},
		{"Op.Ends", 0, []string{"It ends a block."}},
		{"riscv SUB", 0, []string{
			" 31   25 24  20 19  15 14 12 11   7 6     0\n|0100000|b{4-0}|a{4-0}| 000 |d{4-0}|0110011|",
			"(set GPR:$d, (sub GPR:$a, GPR:$b))", "Verdict: **proved**",
		}},
		// A mnemonic; the constants of its form are filled in.
		{"RISCV.td neg", 0, []string{"|0100000|b{4-0}|00000000|d{4-0}|0110011|"}},
		{"riscv", 0, []string{"# The instructions of RISCV", "### SUB\n", "|target{12}|target{10-5}|"}},
		{"X86 ADD32rr", 0, []string{"|01000|reg{3}|rm{4-3}|", "0x01\n|~rm{6-5}|reg{2-0}|rm{2-0}|"}},
		{"plain.td", 0, []string{"Shapes.\n\n### Shape\n", "Has `$corners` and a `list<int>`.", "- `int Corners = n`: at least 3"}},
		{"plain.td Square", 0, []string{"def Square : Shape {\n  int Corners = 4;\n}"}},
		{"ADD32rr", 1, []string{"tdgen doc FILE.td ADD32rr"}},
		{"Combin", 1, []string{"nothing is named 'Combin'; did you mean 'Combine'?"}},
		{"broken.td", 1, []string{"broken.td:1:9: error"}},
		{"missing.td A", 1, []string{"cannot read 'missing.td'"}},
		{"a b c", 2, []string{"at most a description and one name"}},
	} {
		var out strings.Builder
		if status := Main(strings.Fields("doc "+c.args), nil, &out, &out); status != c.status {
			t.Errorf("doc %s exits with %d:\n%s", c.args, status, &out)
		}
		for _, want := range c.want {
			if !strings.Contains(out.String(), want) {
				t.Errorf("doc %s does not say %q:\n%.2000s", c.args, want, &out)
			}
		}
	}
}

func TestReferenceIsFresh(t *testing.T) {
	fresh := filepath.Join(t.TempDir(), "reference.md")
	var log strings.Builder
	if Main([]string{"doc", "-o", fresh}, nil, &log, &log) != 0 {
		t.Fatal(&log)
	}
	want, _ := os.ReadFile(fresh)
	got, _ := os.ReadFile(testtool.Path(t, "docs/reference.md"))
	if diff := cmp.Diff(string(want), string(got)); diff != "" {
		t.Errorf("docs/reference.md is stale; run go generate ./targets (-want +got):\n%s", diff)
	}
}
