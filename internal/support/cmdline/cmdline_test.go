package cmdline

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func run(line string) (output string, status int) {
	c := New("tool", "[flags] FILE")
	dirs := c.List("I", "search `DIR`")
	out := c.String("o", "", "write to `FILE`")
	verify := c.Bool("verify", false, "check the result")
	file, err := c.ParseFile(strings.Fields(line))
	if err != nil {
		var said strings.Builder
		status := c.Exit(err, &said, &said)
		return said.String(), status
	}
	return fmt.Sprintf("%s %v %s %v", file, *dirs, *out, *verify), ExitOK
}

func TestSpellings(t *testing.T) {
	for line, want := range map[string]string{
		"-I a --I b -I=c -Id=e f":  "f [a b c d=e]  false",
		"f --verify -o=x":          "f [] x true",
		"-verify=false -o - -":     "- [] - false",
		"-verify -o x -- -strange": "-strange [] x true",
	} {
		got, _ := run(line)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", line, diff)
		}
	}
}

func TestWrongUsage(t *testing.T) {
	for line, want := range map[string]string{
		"":                "no input file",
		"a b":             "expected one input file, got 2",
		"a -o":            "-o needs a value",
		"a --verfy":       "unknown flag '-verfy'; did you mean '-verify'?",
		"a -verify=maybe": "invalid value 'maybe' for -verify",
		"a -=":            "unknown flag",
		"a ---":           "unknown flag",
	} {
		if got, status := run(line); status != ExitUsage || !strings.Contains(got, want) {
			t.Errorf("%q: status %d, output %q; want status 2 and %q", line, status, got, want)
		}
	}
}

func TestHelp(t *testing.T) {
	got, status := run("--help")
	want := "usage: tool [flags] FILE\n\n  -I DIR    search DIR\n  -o FILE   write to FILE\n  -verify   check the result\n"
	if diff := cmp.Diff(want, got); diff != "" || status != ExitOK {
		t.Errorf("status %d (-want +got):\n%s", status, diff)
	}
}
