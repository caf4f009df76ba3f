package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestGenSkipsNoChange(t *testing.T) {
	cache, source, dir := t.TempDir(), t.TempDir(), t.TempDir()
	t.Setenv("XDG_CACHE_HOME", cache)
	small, err := os.ReadFile("testdata/Small.td")
	if err != nil {
		t.Fatal(err)
	}
	file, included := filepath.Join(source, "Small.td"), filepath.Join(source, "More.td")
	writeText(t, file, string(small)+"include \"More.td\"\n#ifdef WIDE\ndef : Feature<\"wide\">;\n#endif\n")
	writeText(t, included, "")
	// The first run may store verdicts, the second leaves a receipt, and the third goes by that.
	gen := func(more ...string) map[string]string {
		for range 3 {
			if status, _, stderr := tdgen(append([]string{"gen", "-I", source, "-o", dir, "-pkg", "small", file}, more...)...); status != 0 {
				t.Fatal(stderr)
			}
		}
		return contents(t, dir)
	}
	first := gen()
	if receipts, _ := filepath.Glob(filepath.Join(cache, "tdgen", "receipts", "*")); len(receipts) != 1 {
		t.Errorf("the receipts are %q", receipts)
	}
	writeText(t, filepath.Join(dir, "tables.go"), first["tables.go"]+"// edited\n")
	if diff := cmp.Diff(first, gen()); diff != "" {
		t.Errorf("an edited file stays:\n%s", diff)
	}
	shows := func(want string, files map[string]string) {
		if !strings.Contains(files["tables.go"], want) {
			t.Errorf("the tables lack %s", want)
		}
	}
	writeText(t, included, "def : Feature<\"more\">;\n")
	shows(`"more"`, gen())
	shows(`"wide"`, gen("-D", "WIDE"))
	shows("package other", gen("-D", "WIDE", "-pkg", "other"))
}
