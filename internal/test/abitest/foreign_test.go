package abitest

import (
	"errors"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/riscv"
	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/runtime/match"
)

// TestPrivateSignatures has signatures that LLVM passes otherwise, which only one module's own calls may have.
func TestPrivateSignatures(t *testing.T) {
	for _, s := range []struct {
		backend         *match.Backend
		result, args    string
		callsAreAllowed bool
	}{
		{x86.Backend, "coldcc i64", "i64 poison", true},
		{x86.Backend, "<3 x double>", "", false},
		{x86.Backend, "{<4 x i32>, <4 x i32>, <4 x i32>, float, float}", "", false},
		{x86.Backend, "i64", "<64 x i4> poison", false},
		{riscv.Backend, "fastcc i64", strings.Repeat("i64 poison, ", 8) + "i64 poison", false},
		{riscv.Backend, "fastcc i64", strings.Repeat("float poison, ", 8) + "float poison", false},
		{riscv.Backend, "fastcc i64", "i256 poison", false},
		{riscv.Backend, "i64", "{i256, i8} poison", false},
	} {
		_, plain, _ := strings.Cut(s.result, "cc ")
		if plain == "" {
			plain = s.result
		}
		prototype := s.result + " @f(" + strings.ReplaceAll(s.args, " poison", "") + ")"
		definition := prototype + " { ret " + plain + " zeroinitializer }\n"
		internal := "define internal " + definition
		calling := func(callee string) string {
			return "define void @g(ptr %p) { call " + s.result + " " + callee + "(" + s.args + ") ret void }\n"
		}
		for source, allowed := range map[string]bool{
			internal + calling("@f"):                                              true,
			"define " + definition:                                                false,
			"define linkonce_odr hidden " + definition:                            false,
			internal + "@p = global ptr @f":                                       false,
			internal + "@a = alias i8, ptr @f":                                    false,
			internal + "define ptr @g() { ret ptr @f }":                           false,
			internal + "define void @g(ptr %p) { call void %p(ptr @f) ret void }": false,
			"declare " + prototype + "\n" + calling("@f"):                         s.callsAreAllowed,
			calling("%p"): s.callsAreAllowed,
		} {
			_, err := driver.Compile("a.ll", []byte(source), driver.Options{Verify: true}, s.backend)
			refusal, _ := errors.AsType[*driver.Error](err)
			isRefused := refusal != nil && refusal.Line > 0 && strings.Contains(err.Error(), " module")
			asExpected := isRefused
			if allowed {
				asExpected = err == nil
			}
			if !asExpected {
				t.Errorf("%s\ngot the error %v", source, err)
			}
		}
	}
}
