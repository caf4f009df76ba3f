package driver_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/x86"
)

func withPersonality(body string) string {
	return "declare i32 @p() declare i32 @g() define i32 @f(ptr %q) personality ptr @p {\nentry: " + body + " }"
}

func TestInvalidExceptions(t *testing.T) {
	const (
		call = "%x = invoke i32 @g() to label %a unwind label %b "
		pad  = " %e = landingpad {ptr, i32} cleanup "
	)
	for _, c := range [][2]string{
		{"define void @f() { invoke void @f() to label %a unwind label %b }", "'invoke' needs the function to name a personality routine"},
		{withPersonality(call + "a: ret i32 0 b: ret i32 1"), "must unwind to a block that starts with a landingpad"},
		{withPersonality(call + "a: br label %b b:" + pad + "ret i32 1"), "only the unwinding of an invoke may lead to a landingpad"},
		{withPersonality(call + "a: ret i32 0 b:" + pad + "ret i32 %x"), "the definition of '%x' does not dominate this use"},
		{withPersonality(call + "a: ret i32 0 b: %y = phi i32 [%x, %entry]" + pad + "ret i32 %y"), "the definition of '%x' does not dominate this use"},
		{withPersonality(call + "a: ret i32 0 b: call i32 @g()" + pad + "ret i32 1"), "a landingpad must come first"},
		{withPersonality(pad + "ret i32 1"), "a landingpad must come first"},
		{withPersonality(call + "a: ret i32 0 b: landingpad {ptr, i32} ret i32 1"), "expected 'cleanup', 'catch' or 'filter'"},
		{withPersonality(call + "a: ret i32 0 b: landingpad i8 cleanup ret i32 1"), "not a pair of pointers or integers is not supported"},
		{withPersonality(call + "a: ret i32 0 b: landingpad {ptr, i32} filter ptr null ret i32 1"), "expected an array"},
		{withPersonality("%n = call i32 @llvm.eh.typeid.for.p0(ptr %q) ret i32 %n"), "neither a global nor null is not supported"},
	} {
		_, err := driver.Compile("a.ll", []byte(c[0]), driver.Options{}, x86.Backend)
		if !strings.Contains(fmt.Sprint(err), c[1]) {
			t.Errorf("%s\ngives %v, want %s", c[0], err, c[1])
		}
	}
}

func TestOnlyFunctionsThatKeepTheirPadsGetTables(t *testing.T) {
	const ends = " to label %a unwind label %b a: %r = phi i32 [%x, %entry] ret i32 %r b: landingpad {ptr, i32} cleanup ret i32 1"
	for body, want := range map[string]bool{
		"%x = invoke i32 @g()" + ends:                             true,
		"%x = call i32 @g() invoke void @llvm.donothing()" + ends: false,
		"%x = call i32 @g() ret i32 %x":                           false,
	} {
		text, err := driver.Compile("a.ll", []byte(withPersonality(body)), driver.Options{Verify: true}, x86.Backend)
		if got := strings.Contains(string(text), ".cfi_lsda"); err != nil || got != want {
			t.Errorf("%s\ngives %v\n%s", body, err, text)
		}
	}
}
