package isel_test

import (
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/riscv"
)

var extensionOrZero = regexp.MustCompile(`sext\.w|andi|srli|srai|li\t\w+, 0\b`)

func TestExtensionsThatChangeNothingGo(t *testing.T) {
	for name, c := range map[string]struct {
		source string
		want   []string
	}{
		"extended arguments": {`define i1 @f(i32 signext %a, i8 zeroext %b) {
			%wide = zext i8 %b to i32
			%r = icmp ult i32 %a, %wide
			ret i1 %r }`, nil},
		"a plain argument": {`define i1 @f(i32 signext %a, i32 %b) {
			%r = icmp ult i32 %a, %b
			ret i1 %r }`, []string{"sext.w"}},
		"around a loop": {`define signext i32 @f(ptr %p, i32 signext %n) {
			entry: br label %loop
			loop: %i = phi i32 [%n, %entry], [%mixed, %loop]
			%loaded = load volatile i32, ptr %p
			%mixed = xor i32 %i, %loaded
			%more = icmp slt i32 %mixed, %n
			br i1 %more, label %loop, label %done
			done: ret i32 %i }`, nil},
		"truth values": {`define zeroext i1 @f(i64 %a, i64 %b, i1 zeroext %c) {
			%less = icmp slt i64 %a, %b
			%r = xor i1 %less, %c
			ret i1 %r }`, nil},
		"zero": {`define void @f(ptr %p) {
			store i64 0, ptr %p
			ret void }`, nil},
	} {
		assembly, err := driver.Compile(name, []byte(c.source), driver.Options{Verify: true}, riscv.Backend)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(c.want, extensionOrZero.FindAllString(string(assembly), -1)); diff != "" {
			t.Errorf("%s (-want +got):\n%s\n%s", name, diff, assembly)
		}
	}
}
