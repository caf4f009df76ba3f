package tdgen_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tdgen/tdgen/tdgen"
)

func TestGenerateRefuses(t *testing.T) {
	options := tdgen.Options{FS: fstest.MapFS{
		"Sound.td":  {Data: []byte(`include "RISCV.td"`)},
		"Broken.td": {Data: []byte(`def`)},
		"Circle.td": {Data: []byte(`include "RISCV.td" def : Combine<(xor $a, $b), (xor $a, $b)>;`)},
	}}
	for _, c := range []struct{ file, name, want string }{
		{"Sound.td", "a-b", "no name for a Go package"},
		{"Missing.td", "mine", "Missing.td"},
		{"Broken.td", "mine", "Broken.td:1"},
		{"Circle.td", "mine", "Circle.td:1"},
	} {
		backend, err := tdgen.Generate(c.file, c.name, options)
		if backend != nil || err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s as %s: got %v, want an error with %q", c.file, c.name, err, c.want)
		}
	}
}
