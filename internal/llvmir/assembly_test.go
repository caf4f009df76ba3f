package llvmir

import (
	"strings"
	"testing"
)

func TestConstraintsThatCannotBeMetAreRefused(t *testing.T) {
	for _, c := range []struct{ call, want string }{
		{`i64 asm "", "=r,0,0"(i64 1, i64 2)`, "two inputs"},
		{`i64 asm "", "=r,*0"(ptr elementtype(i64) %p)`, "in memory"},
		{`i64 asm "", "+r"(i64 1)`, "the constraint '+r'"},
		{`i8 asm "", "={@ccz}"()`, "reading a register"},
		{`void asm "", "=*r,0"(ptr %p, i64 1)`, "elementtype"},
		{`void asm "", "=*r,0"(ptr elementtype(float) %p, i64 1)`, "different sizes"},
	} {
		_, err := readAll([]byte("define void @f(ptr %p) { call "+c.call+" ret void }"), wide, nil)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v", c.call, err)
		}
	}
}
