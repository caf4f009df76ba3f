package main

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/riscv"
)

func TestCollatz(t *testing.T) {
	var out strings.Builder
	for _, args := range [][]string{{"collatz.calc", "steps", "27"}, {"collatz.calc", "longest", "20"}} {
		if err := run(&out, false, args); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff("111\n18\n", out.String()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if err := run(&out, true, []string{"collatz.calc"}); err != nil || !strings.Contains(out.String(), "call\tsteps\n") {
		t.Errorf("got %v and no call in:\n%s", err, &out)
	}
}

func TestFaultsHavePlaces(t *testing.T) {
	for source, want := range map[string]string{
		"func f(a) {\n  return b\n}":  "bad.calc:2:10: error: b has no value",
		"func f(a) { return f() }":    "bad.calc:1:20: error: there is no function of that name for these arguments",
		"func f(a) { if a { } }":      "bad.calc:1:16: error: expected a comparison",
		"func f() {}\nfunc f() {}":    "bad.calc:2:1: error: expected a new function",
		"func f(a) { switch a { } }":  "bad.calc:1:13: error: this statement is not supported",
		"func f(a) { return a << 1 }": "bad.calc:1:20: error: this expression is not supported",
	} {
		if _, err := translate("bad.calc", source, riscv.Backend); err == nil || err.Error() != want {
			t.Errorf("%q gives %v, want %s", source, err, want)
		}
	}
}
