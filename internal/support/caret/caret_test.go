package caret

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestShow(t *testing.T) {
	long := strings.Repeat("x", 500)
	for _, test := range []struct {
		line   string
		column int
		want   string
	}{
		{"", 1, "\n^"},
		{"ab", 0, "ab\n^"},
		{"ab", 9, "ab\n  ^"},
		{"\té y", 5, "\té y\n\t  ^"},
		{"\x1By", 2, "\uFFFDy\n ^"},
		{long + "y", 501, "..." + long[:160] + "y\n" + strings.Repeat(" ", 163) + "^"},
		{long[:159] + "é", 1, long[:159] + "...\n^"},
	} {
		if diff := cmp.Diff(test.want, Show(test.line, test.column)); diff != "" {
			t.Errorf("%.20q at %d (-want +got):\n%s", test.line, test.column, diff)
		}
	}
}
