package cli

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/internal/test/bitstest"
	"github.com/tdgen/tdgen/targets"
	"github.com/tdgen/tdgen/tdlang"
)

func TestStarterHasBitsInEitherByteOrder(t *testing.T) {
	template, err := starterFiles.ReadFile("starter/NAME.td.tmpl")
	if err != nil {
		t.Fatal(err)
	}
	for _, big := range []string{"false", "true"} {
		text := strings.NewReplacer("{{.Record}}", "Toy", "{{.Arch}}", "toy", "BigEndian = false", "BigEndian = "+big).Replace(string(template))
		records, err := tdlang.Config{Fallbacks: []fs.FS{targets.FS}}.Read("toy.td", strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		m, err := model.Build(records, "toy.td")
		if err != nil {
			t.Fatal(err)
		}
		for _, inst := range m.Insts {
			if !encode.HasBits(&m.Tables, inst.Opcode) {
				t.Errorf("%s has no bits", inst.Name)
			}
		}
		bitstest.Hold(t, m, bitstest.Trial{Features: []string{"mul"}, Samples: 16})
	}
}
