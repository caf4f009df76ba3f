package driver

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/runtime/match"
)

func TestEmitLLVM(t *testing.T) {
	const source = `define i8 @f(ptr %p, i8 %x) {
entry:
  store i8 %x, ptr %p, align 1
  %again = load i8, ptr %p, align 1
  ret i8 %again
}`
	combined := strings.NewReplacer("  %again = load i8, ptr %p, align 1\n", "", "%again", "%x").Replace(source)
	for _, c := range []struct {
		flag   string
		status int
		want   string
	}{{"-O2", 0, combined}, {"-stop-after=read", 0, source}, {"-stop-after=select", 2, ""}} {
		var stdout, stderr strings.Builder
		status := command("tdc", []string{"-emit-llvm", c.flag, "-"}, strings.NewReader(source), &stdout, &stderr, []*match.Backend{x86.Backend})
		if diff := cmp.Diff(c.want, strings.TrimSpace(stdout.String())); diff != "" || status != c.status {
			t.Errorf("%s: status %d, %s(-want +got):\n%s", c.flag, status, &stderr, diff)
		}
	}
}
