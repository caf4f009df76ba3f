package robust

import (
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/x86"
)

// chains returns a module of functions that each repeat an operation, from their third line on.
func chains(operation, typ string, length, functions int) []byte {
	var b strings.Builder
	for f := range functions {
		fmt.Fprintf(&b, "define void @f%d(ptr %%p) {\n%%v0 = load %s, ptr %%p\n", f, typ)
		for i := range length {
			fmt.Fprintf(&b, "%%v%d = %s %s %%v%d, %%v0\n", i+1, operation, typ, i)
		}
		fmt.Fprintf(&b, "store %s %%v%d, ptr %%p\nret void\n}\n", typ, length)
	}
	return []byte(b.String())
}

func TestGrowthIsBounded(t *testing.T) {
	for _, c := range []struct {
		operation, typ    string
		length, functions int
		want              string // a pattern for the error
	}{
		{"mul", "<1024 x i1024>", 1, 1, `^in.ll:3:1: .*a function that expands to more than`},
		{"shl", "<1024 x i1024>", 50, 1, `^in.ll:\d+:1: .*a function that expands to more than`},
		{"mul", "i1024", 5000, 1, `^in.ll:\d+:1: .*a function that expands to more than`},
		{"mul", "<16 x i1024>", 1, 500, `^in.ll:\d+:1: .*a module that expands to more than`},
		{"mul", "i1024", 50, 1, `^<nil>$`},
	} {
		_, err := driver.Compile("in.ll", chains(c.operation, c.typ, c.length, c.functions), driver.Options{}, x86.Backend)
		if got := fmt.Sprint(err); !regexp.MustCompile(c.want).MatchString(got) {
			t.Errorf("%+v: got %.200s", c, got)
		}
	}
}

func TestGrowthIsRefusedAtOnePlace(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	refusal := func(threads int) string {
		runtime.GOMAXPROCS(threads)
		_, err := driver.Compile("in.ll", chains("mul", "<16 x i1024>", 1, 500), driver.Options{Unoptimized: true}, x86.Backend)
		return fmt.Sprint(err)
	}
	alone, together := refusal(1), refusal(8)
	if alone != together || !strings.Contains(alone, "a module that expands") {
		t.Errorf("one thread: %s\neight threads: %s", alone, together)
	}
}
