package llvmir

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/core/module"
)

// here marks where an error belongs.
const here = "→"

func checkError(t *testing.T, marked, message string) {
	t.Helper()
	checkErrorWith(t, wide, marked, message)
}

func checkErrorWith(t *testing.T, options Options, marked, message string) {
	t.Helper()
	src := []byte(strings.Replace(marked, here, "", 1))
	_, err := readAll(src, options, nil)
	got, ok := errors.AsType[*module.Error](err)
	if !ok {
		t.Errorf("%.200s\ngives %v, want %q", marked, err, message)
		return
	}
	want := &module.Error{Pos: got.Pos, Message: message}
	if at := strings.Index(marked, here); at >= 0 {
		want.Pos = module.Pos(at + 1)
	}
	if diff := cmp.Diff(describe(src, want), describe(src, got)); diff != "" {
		t.Errorf("%.200s\n(-want +got):\n%s", marked, diff)
	}
}

func inFunction(body string) string {
	return "declare void @g(i32, ...)\ndefine void @f(i32 %i, i1 %c, ptr %p, float %x, <2 x i32> %v) {\nentry:\n" + body + "\n}"
}

func TestInvalidBodies(t *testing.T) {
	for _, c := range [][2]string{
		{"%a = add i64 →%i, 1", "'%i' has the type i32, not i64"},
		{"%a = add i64 →%b, 1 %b = add i32 1, 1", "'%b' has the type i32, not i64"},
		{"%a = add →float %x, %x", "expected an integer, found float"},
		{"%a = fadd →ptr %p, %p", "expected a float, found ptr"},
		{"%a = add i32 %i, →1.0", "expected a value of type i32, found '1.0'"},
		{"%a = fadd float %x, →0.1", "a float cannot hold 0.1 exactly"},
		{"%a = and →nsw i32 %i, 1", "this instruction cannot be 'nsw'"},
		{"%a = icmp →oeq i32 %i, 1", "expected a comparison, found 'oeq'"},
		{"%a = →zext i32 %i to i32", "zext cannot turn i32 into i32"},
		{"%a = →bitcast ptr %p to i64", "bitcast cannot turn ptr into i64"},
		{"%a = select →i32 %i, i8 1, i8 2", "expected a condition for i8, found i32"},
		{"%a = shufflevector <2 x i32> %v, <2 x i32> %v, →<1 x i32> <i32 4>", "the operands have no lane 4"},
		{"%a = shufflevector <2 x i32> %v, <2 x i32> %v, →<2 x i8> undef", "a shuffle's mask must be a constant vector of i32"},
		{"%a = add <2 x i32> %v, <i32 1, i32 →%i>", "expected a constant, found '%i'"},
		{"%a = add <2 x i32> %v, →<i32 1>", "expected 2 lanes, found 1"},
		{"%a = extractvalue {i8} zeroinitializer, →1", "{ i8 } has no member 1"},
		{"%a = getelementptr {i8}, ptr %p, i32 0, →i32 %i", "expected the number of a field of { i8 }"},
		{"%a = getelementptr i8, ptr %p, <2 x i32> %v, →i32 0", "i8 has no members"},
		{"%a = load i8, →i32 %i", "expected a pointer, found i32"},
		{"%a = load ptr →%p", "expected ',', found '%p'"},
		{"%a = load i8, ptr %p, align →3", "an alignment must be a power of two, and at most 2^32"},
		{"%a = load atomic i8, ptr %p →release, align 1", "this instruction cannot be 'release'"},
		{"→%a = store i8 0, ptr %p", "an instruction without a result cannot have a name"},
		{"call void (i32, ...) @g(→i8 1)", "expected i32, found i8"},
		{"call void (i32, ...) →@g()", "expected 1 arguments, found 0"},
		{"call void →@h()", "'@h' is not defined"},
		{"%a = call i32 →@llvm.smax.i32(i32 1, i8 1)", "the types or constants in this call do not fit llvm.smax"},
		{"%a = call i32 →@llvm.ctlz.i32(i32 1, i1 %c)", "the types or constants in this call do not fit llvm.ctlz"},
		{"%a = call i1 →@llvm.ucmp(i32 1, i32 %i)", "the types or constants in this call do not fit llvm.ucmp"},
		{"ret →i32 0", "expected void, found i32"},
		{"→frobnicate", "expected an instruction, found 'frobnicate'"},
		{"%a = add i32 1, 1 →%a = add i32 1, 2", "'%a' is defined twice"},
		{"%1 = add i32 1, 1 →%0 = add i32 1, 2", "expected the number 2 or a higher one"},
		{"%a = add i32 →%b, 1 ret void", "'%b' is not defined"},
		{"br label →%nowhere", "'%nowhere' is not defined"},
		{"br label →%entry", "nothing may branch to the entry block"},
		{"br label →%i", "'%i' has the type i32, not label"},
		{"store i8 0, ptr %p\n→next: ret void", "the block before this has no terminator"},
		{"store i8 0, ptr %p", "the block before this has no terminator"},
		{"switch i8 0, label %a [i8 -1, label %a →i8 255, label %a] a: ret void", "the switch has this case twice"},
		{"switch i32 0, label %a [→i32 undef, label %a] a: ret void", "a case must be an integer constant"},
		{"%k = add i32 1, 1 switch i32 0, label %a [i32 →%k, label %a] a: ret void", "expected a constant, found '%k'"},

		{"%a = add i32 →%a, 1 ret void", "the definition of '%a' does not dominate this use"},
		{"br label %b b: %a = add i32 →%d, 1 %d = add i32 1, 1 br label %b", "the definition of '%d' does not dominate this use"},
		{"br i1 %c, label %a, label %b a: %d = add i32 1, 1 br label %b b: store i32 →%d, ptr %p ret void", "the definition of '%d' does not dominate this use"},
		{"br i1 %c, label %a, label %b a: %d = load i8, ptr %p br label %b b: phi i8 [%d, %a], [→%d, %entry] ret void", "the definition of '%d' does not dominate this use"},
		{"br label %b dead: %d = load i8, ptr %p br label %b b: store i8 →%d, ptr %p ret void", "the definition of '%d' does not dominate this use"},
		{"br i1 %c, label %a, label %b a: br label %b b: →phi i8 [1, %a] ret void", "the phi has no value for the predecessor %entry"},
		{"br label %b 7: ret void b: phi i8 [1, %entry], [→2, %7] ret void", "%7 is not a predecessor of the phi's block"},
		{"br i1 %c, label %b, label %b b: phi i8 [1, %entry], [→2, %entry] ret void", "the phi has two values for the predecessor %entry"},
		{"br i1 %c, label %b, label %b b: phi ptr [getelementptr (i8, ptr @g, i8 1), %entry], [→getelementptr (i8, ptr @g, i8 2), %entry] ret void", "the phi has two values for the predecessor %entry"},
		{"br label %b b: store i8 0, ptr %p →phi i8 [1, %entry] ret void", "a phi must come before the other instructions of its block"},
	} {
		checkError(t, inFunction(c[0]), c[1])
	}
}

func TestInvalidModules(t *testing.T) {
	for _, c := range [][2]string{
		{"→BC\xc0\xde\x35\x14", "LLVM bitcode is not supported; turn it into text with llvm-dis"},
		{"→int main() {}", "expected a definition or declaration, found 'int'"},
		{"@a = global i8 →\x00", `unexpected character "\x00"`},
		{"@a = global [1 x i8] c→\"a", "the string is not closed"},
		{"@a = global i8→", "expected a value of type i8, found the end of the file"},
		{"define void @f() →{ ret void", "the function's body is not closed"},
		{"@a = global ptr →@b", "'@b' is not defined"},
		{"@a = global i8 0 declare void →@a()", "'@a' is declared twice"},
		{"@a = global [2 x i8] →c\"abc\"", "expected 2 bytes, found 3"},
		{"@a = global {i8, i8} {i8 1→}", "{ i8, i8 } needs 2 values, not 1"},
		{"@a = global [1 x i8] [→i16 1]", "expected i8, found i16"},
		{"@a = external global →%t", "the type '%t' is not defined"},
		{"%t = type {[1 x %t]} →@a = global %t zeroinitializer", "%t contains itself"},
		{"%t = type opaque →@a = global %t zeroinitializer", "%t has no size"},
		{"@a = global i8 0, →comdat($c)", "the comdat 'c' is not defined"},
		{"→@a = alias i8, ptr @b @b = alias i8, ptr @a", "the alias refers to itself"},
		{"@a = global ptr blockaddress(@f, →%b) define void @f() { ret void }", "'%b' is not defined"},
		{"@a = global ptr blockaddress(@f, →%b) declare void @f()", "blockaddress needs a function that this module defines"},
		{"→@llvm.global_ctors = global [0 x i8] undef", "llvm.global_ctors must have appending linkage"},
		{`target datalayout = →"i64:7"`, "malformed datalayout"},
	} {
		checkError(t, c[0], c[1])
	}
}

func TestUnsupported(t *testing.T) {
	chain := "%t0 = type {i8}\n"
	for i := 1; i < 2*maxNesting; i++ {
		chain += fmt.Sprintf("%%t%d = type {%%t%d}\n", i, i-1)
	}
	for _, c := range [][2]string{
		{inFunction("%a = load →ppc_fp128, ptr %p"), "a value of type ppc_fp128"},
		{inFunction("%a = load →{i8, <2 x ppc_fp128>}, ptr %p"), "a value of type <2 x ppc_fp128>"},
		{inFunction("%a = alloca →<vscale x 2 x i8>"), "the type <vscale x 2 x i8>"},
		{inFunction("→invoke void @f() to label %a unwind label %b"), "the instruction 'invoke'"},
		{inFunction(`call void →asm "nop", ""()`), "inline assembly with a template that is not empty"},
		{inFunction(`call i64 →asm "", "={sp}"()`), "reading a register with inline assembly"},
		{inFunction("call void →@llvm.memset.element.unordered.atomic.p0.i32()"), "the intrinsic @llvm.memset.element.unordered.atomic.p0.i32"},
		{inFunction(`call void %p() →[ "deopt"() ]`), "an operand bundle"},
		{inFunction("%a = load atomic →i64, ptr %p seq_cst, align 4"), "an atomic operation that is aligned to less than its size"},
		{"declare void @p() define void @f() personality ptr @p { →landingpad i8 cleanup }", "the instruction 'landingpad'"},
		{"@t = internal constant ptr @h define internal void @h(→ppc_fp128) { ret void } define ptr @f() { ret ptr @t }", "a value of type ppc_fp128"},
		{`→module asm "nop"`, "module-level assembly"},
		{"@a = global i64 →xor (i64 ptrtoint (ptr @a to i64), i64 1)", "this arithmetic on addresses in an initializer"},

		{inFunction("%a = load i8, ptr addrspace(→256) null"), "an address space above 255"},
		{"@a = external global →i1025", "an integer of more than 1024 bits"},
		{"@a = external global <→1025 x i8>", "a vector of more than 1024 lanes"},
		{"→@a = global [4000000000 x [4000000000 x i8]] zeroinitializer", "an object of more than 2^60 bytes"},
		{inFunction("%a = load →[4097 x i8], ptr %p"), "a value with more than 4096 fields and elements"},
		{inFunction(strings.Repeat("freeze [4096 x i8] undef\n", 600)), "text that expands to more than 4194304 values"},
		{"define [4096 x i8] @f([4096 x i8] %a) {" + strings.Repeat("ret [4096 x i8] %a\n", 1100) + "}", "text that expands to more than 4194304 values"},
		{"@a = global ptr getelementptr (i8, ptr @a, i64 ptrtoint (ptr @a to i64))", "this arithmetic on addresses in an initializer"},
		{"@a = external global " + strings.Repeat("{", 1e6), "nesting deeper than 1000"},
		{"@a = external global " + strings.Repeat("i8(", 1e6), "nesting deeper than 1000"},
		{"@a = global i8 " + strings.Repeat("add (i8 ", 1e6), "nesting deeper than 1000"},
		{chain + "@a = global %t1999 zeroinitializer", "nesting deeper than 1000"},
		{chain + "@a = global %t900 zeroinitializer →@b = global %t1800 zeroinitializer", "nesting deeper than 1000"},
	} {
		checkError(t, c[0], c[1]+" is not supported")
	}
}
