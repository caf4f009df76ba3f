package example

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestCompare(t *testing.T) {
	const code = "\tmov\ta, b\n\tadd a, (c)\n\tret\n"
	for wanted, want := range map[string]string{
		"mov a,b \n\n add  a, (c) \n ret":  "",
		"...":                              "",
		"... \n add ..., (...) \n ...":     "",
		"mov ... \n ... \n add ... \n ret": "",
		"":                                 "+ mov a, b\n+ add a, (c)\n+ ret",
		"mov a, b \n sub a, (c) \n ret":    "  mov a, b\n- sub a, (c)\n+ add a, (c)\n  ret",
		"... \n add a \n ...":              "- add a\n  mov a, b\n  add a, (c)\n  ret",
		"mov a. b \n ...":                  "- mov a. b\n  mov a, b\n  add a, (c)\n  ret",
		"... \n ret \n ret":                "  mov a, b\n  add a, (c)\n  ret\n- ret",
	} {
		diff, differs := compare(linesOf(wanted), linesOf(code))
		if !differs {
			diff = ""
		}
		if d := cmp.Diff(want, diff); d != "" {
			t.Errorf("%q (-want +got):\n%s", wanted, d)
		}
	}
}
