package suggest

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestHint(t *testing.T) {
	names := []string{"Register", "Registers", "sub", "add", "and", "i8", "EFLAGS"}
	for name, want := range map[string]string{
		"Regsiter": "; did you mean 'Register'?",
		"eflags":   "; did you mean 'EFLAGS'?",
		"I8":       "; did you mean 'i8'?",
		"aid":      "; did you mean 'add'?", // A tie goes to the first in byte order.
		"i9":       "",
		"multiply": "",
		"sub":      "",
		"":         "",
	} {
		for range 2 {
			slices.Reverse(names)
			if diff := cmp.Diff(want, Hint(name, slices.Values(names))); diff != "" {
				t.Errorf("Hint(%q) (-want +got):\n%s", name, diff)
			}
		}
	}
}
