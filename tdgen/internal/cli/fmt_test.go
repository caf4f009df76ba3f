package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestFmt(t *testing.T) {
	dir := t.TempDir()
	files := map[string]string{"messy.td": "def  A ;", "tidy.td": "def B;\n", "broken.td": "def C", "other.txt": "def  D ;"}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(dir)
	type result struct {
		Status     int
		Out, Place string
	}
	for _, c := range []struct {
		args string
		want result
	}{
		{"messy.td -", result{0, "def A;\ndef In;\n", ""}},
		{"-l .", result{1, "messy.td\n", "broken.td:1:6"}},
		{"-w .", result{1, "", "broken.td:1:6"}},
		{"-l messy.td tidy.td", result{0, "", ""}},
	} {
		var out, log strings.Builder
		status := Main(strings.Fields("fmt "+c.args), strings.NewReader("def\tIn;"), &out, &log)
		place, _, _ := strings.Cut(log.String(), ": error")
		if diff := cmp.Diff(c.want, result{status, out.String(), place}); diff != "" {
			t.Errorf("fmt %s (-want +got):\n%s", c.args, diff)
		}
	}
	files["messy.td"] = "def A;\n"
	for name, want := range files {
		if got, _ := os.ReadFile(name); string(got) != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
}
