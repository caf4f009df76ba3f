package driver

import (
	"strings"
	"testing"
)

func TestRulesApplyOnlyAtProvedTypes(t *testing.T) {
	const (
		lanewise = "%x = xor T %a, %b\n%r = xor T %x, %b"
		loading  = "%x = load NARROW, ptr %p\n%r = zext NARROW %x to T"
	)
	for _, c := range []struct {
		rule, body, typ, narrow string
		applies                 bool
	}{
		{"xor_twice", lanewise, "i32", "", true},
		{"xor_twice", lanewise, "<5 x i16>", "", true},
		{"xor_twice", lanewise, "i24", "", false},
		{"xor_twice", lanewise, "<4 x i24>", "", false},
		{"zext_load", loading, "<32 x i32>", "<32 x i8>", true},
		{"zext_load", loading, "<5 x i32>", "<5 x i8>", false},
		{"zext_load", loading, "i64", "i24", false},
	} {
		source := "define void @f(ptr %p, ptr %q) {\n%a = load T, ptr %q\n%b = load T, ptr %p\n" + c.body + "\nstore T %r, ptr %q\nret void\n}"
		source = strings.NewReplacer("NARROW", c.narrow, "T", c.typ).Replace(source)
		status, _, trace := invoke(source, "-trace-rules", "-stop-after=combine", "-o", "-", "-")
		if status != 0 || strings.Contains(trace, c.rule) != c.applies {
			t.Errorf("%s at %s: exit status %d, and the trace is:\n%s", c.rule, c.typ, status, trace)
		}
	}
}
