package legalize

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/targets"
	"github.com/tdgen/tdgen/tdlang"
)

func TestUpdatesAreThePreludes(t *testing.T) {
	const file = "prelude/Target.td"
	records, err := tdlang.Config{FS: targets.FS}.Load(file)
	if err != nil {
		t.Fatal(err)
	}
	m, err := model.BuildPrelude(records, file)
	if err != nil {
		t.Fatal(err)
	}
	var want [op.FirstTarget]op.Code
	for _, o := range m.Ops[1:] {
		if update := m.UpdateOf(o); update != nil {
			want[o.Code] = update.Code
		}
	}
	if diff := cmp.Diff(want, updates); diff != "" {
		t.Errorf("the table differs from the prelude (-want +got):\n%s", diff)
	}
}
