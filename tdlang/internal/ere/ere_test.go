package ere

import (
	"strings"
	"testing"
)

func TestMatches(t *testing.T) {
	for _, test := range []struct {
		expression, text string
		want             bool
	}{
		{`b+`, "abbc", true},
		{`^b`, "a\nb", false},
		{`a.b`, "a\nb", true},
		{`\d`, "d", true},
		{`\d`, "1", false},
		{`^(ab|c){2,3}$`, "abc", true},
		{`^a{2}$`, "aaa", false},
		{`a{`, "a{", true},
		{`[]a]`, "]", true},
		{`[^[:digit:]-]`, "1-", false},
		{`[\n]`, `\`, true},
		{`[[.a.]-c]`, "b", true},
		{`^..$`, "é", true},
	} {
		pattern, err := Compile(test.expression)
		if err != nil {
			t.Errorf("%s: %v", test.expression, err)
		} else if got := pattern.Matches(test.text); got != test.want {
			t.Errorf("%s on %q: got %v", test.expression, test.text, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	for expression, want := range map[string]string{
		``: "empty", `a|`: "empty", `*a`: "nothing to repeat", `a+?`: "nothing to repeat", `(?i)a`: "nothing to repeat",
		`(a`: "missing closing )", `[a`: "missing closing ]", `[z-a]`: "range", `[[:word:]]`: "unknown character class",
		`a{256}`: "up to 255", `a\`: "backslash", `(a)\1`: "not supported",
	} {
		if _, err := Compile(expression); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", expression, err, want)
		}
	}
}

func FuzzCompile(f *testing.F) {
	f.Add(`^(a|[[:alpha:]x-z]){1,2}\.$`, "ab.")
	f.Fuzz(func(t *testing.T, expression, text string) {
		pattern, err := Compile(expression)
		if err != nil || strings.ContainsAny(expression, "^$") {
			return
		}
		if pattern.Matches(text) && !pattern.Matches("<"+text+">") {
			t.Errorf("%q matches %q, but not within a longer text", expression, text)
		}
	})
}
