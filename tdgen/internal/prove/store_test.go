package prove

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestMergedFilesKeepTheStrongestVerdict(t *testing.T) {
	digest := func(letter string) string { return strings.Repeat(letter, 2*digestBytes) + "\t" }
	want := []string{
		storeHeader,
		digest("a") + "proved",
		digest("b") + "refuted\tthe result differs",
		digest("c") + "unsettled\t200\t0s\tthe solver gave up at i64",
	}
	lines := append([]string{
		"tdgen proofs 1",
		"0008a29cbb6a8162\tproved",
		digest("a") + "unsettled\t100\t0s\tthe solver gave up at i8",
		digest("b") + "proved",
		digest("c") + "unsettled\t100\t0s\tthe solver gave up at i32",
		digest("c") + "unsettled\t200\t1ms\tthe solver gave up at i8",
		digest("d") + "<<<<<<<",
	}, want...)
	for _, text := range []string{strings.Join(lines, "\n"), strings.Join(append(want, lines[:7]...), "\r\n")} {
		if diff := cmp.Diff(strings.Join(want, "\n")+"\n", NewStore(text).known.text()); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

func FuzzStore(f *testing.F) {
	f.Add(strings.Repeat("a", 2*digestBytes) + "\tunsettled\t100\t1s\tthe solver gave up at i8\n")
	f.Fuzz(func(t *testing.T, text string) {
		once := NewStore(text).known.text()
		if diff := cmp.Diff(once, NewStore(once).known.text()); diff != "" {
			t.Error(diff)
		}
	})
}
