package driver_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/aarch64"
)

// A scaled relocation links only where the address really is aligned, whatever the access promises.
func TestAScaledRelocationNeedsAnAlignedSymbol(t *testing.T) {
	const source = `@g = dso_local global [16 x i8] zeroinitializer, align %d
		define i32 @f() { %%v = load i32, ptr getelementptr (i8, ptr @g, i64 %d), align 4 ret i32 %%v }`
	for _, c := range []struct {
		align, offset int
		scaled        bool
	}{{4, 8, true}, {1, 8, false}, {4, 9, false}} {
		text, err := driver.Compile("a.ll", fmt.Appendf(nil, source, c.align, c.offset), driver.Options{}, aarch64.Backend)
		if err != nil || strings.Contains(string(text), ", :lo12:g+"+fmt.Sprint(c.offset)+"]") != c.scaled {
			t.Errorf("%+v gives %v\n%s", c, err, text)
		}
	}
}
