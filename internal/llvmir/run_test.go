package llvmir

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/test/testtool"
)

// execute has LLVM compile a program, and returns the lines that it prints.
func execute(t *testing.T, src string) []string {
	t.Helper()
	path := tempFile(t, "a.ll", src)
	testtool.Run(t, testtool.Need(t, "llc"), "-O1", "-relocation-model=pic", "-filetype=obj", path, "-o", path+".o")
	testtool.Run(t, testtool.Need(t, "gcc"), path+".o", "-o", path+".exe", "-lm")
	return strings.Split(testtool.Run(t, path+".exe"), "\n")
}

// checkSameOutput compares a program with what is left of it after reading and printing.
func checkSameOutput(t *testing.T, src string, lines int) {
	t.Helper()
	printed := reprint(t, src)
	want := execute(t, src)
	if len(want) <= lines {
		t.Fatalf("the program prints only %d lines", len(want)-1)
	}
	if diff := cmp.Diff(want, execute(t, printed)); diff != "" {
		t.Errorf("output (-original +read):\n%s", diff)
	}
}

func TestProgramKeepsItsMeaning(t *testing.T) {
	checkSameOutput(t, readFile(t, "testdata/program.ll"), 20)
}

// edgeValues returns the text of an array's elements: numbers at the edges of many ranges, and random ones.
func edgeValues(kind string, count int) string {
	random := rand.New(rand.NewPCG(1, 2))
	floats := []float64{0, 0.5, 1, 1.5, 2.5, 127, 127.5, 128, 129, 255, 256, 1 << 31, 1 << 32, 1 << 63, 1 << 64,
		0x1p-149, 0x1p-127, 0x1p-126, 0x1p127, math.Inf(1), math.Float64frombits(0x7FF8 << 48)}
	if kind == "double" {
		floats = append(floats, 0x1p-1074, 0x1p-1022, math.MaxFloat64, 1<<31-1, 1<<32-1)
	}
	values := make([]string, count)
	for i := range values {
		if kind == "i8" {
			values[i] = fmt.Sprintf("i8 %d", []int{0, 0, 0, -1, -1, 1, 127, -128, random.IntN(128)}[random.IntN(9)])
		} else {
			values[i] = fmt.Sprintf("%s 0x%016X", kind, math.Float64bits(floats[random.IntN(len(floats))])|random.Uint64()<<63)
		}
	}
	return strings.Join(values, ", ")
}

// exerciser writes a program that prints a hash of each computation's results on many operands.
type exerciser struct {
	functions, calls strings.Builder
	count            int
}

const edgeCount = 2048

// add takes instructions in which T is a type, and %a, %b and %c are values of it. They define %r, of type result.
func (e *exerciser) add(t, result, instructions string) {
	table := "i8"
	for _, float := range []string{"float", "double"} {
		if strings.Contains(t, float) {
			table = float
		}
	}
	expand := strings.NewReplacer("T", t).Replace
	e.count++
	title := expand(instructions)
	fmt.Fprintf(&e.functions, `
@title%[1]d = private constant [%[2]d x i8] c%[3]s
define void @f%[1]d(i64 %%i, ptr %%out) noinline {
  %%pa = getelementptr %[4]s, ptr @%[4]s, i64 %%i
  %%pb = getelementptr %[4]s, ptr %%pa, i64 301
  %%pc = getelementptr %[4]s, ptr %%pa, i64 602
  %%a = load %[5]s, ptr %%pa, align 1
  %%b = load %[5]s, ptr %%pb, align 1
  %%c = load %[5]s, ptr %%pc, align 1
  %[6]s
  store %[7]s %%r, ptr %%out, align 1
  ret void
}`, e.count, len(title)+1, quote(title+"\x00"), table, t, title, expand(result))
	fmt.Fprintf(&e.calls, "  call void @try(ptr @f%d, ptr @title%[1]d)\n", e.count)
}

// addFloat is add for a float result %f, whose NaNs all count the same.
func (e *exerciser) addFloat(t, result, mask, instructions string) {
	e.add(t, result, fmt.Sprintf("%s %%nan = fcmp uno %s %%f, %%f %%r = select %s %%nan, %[2]s zeroinitializer, %[2]s %%f", instructions, result, mask))
}

func (e *exerciser) program() string {
	var tables string
	for _, kind := range []string{"i8", "float", "double"} {
		tables += fmt.Sprintf("@%s = constant [%d x %[1]s] [%[3]s]\n", kind, edgeCount, edgeValues(kind, edgeCount))
	}
	return tables + e.functions.String() + `
@format = private constant [9 x i8] c"%s %llx\0A\00"
declare i32 @printf(ptr, ...)
define void @try(ptr %f, ptr %title) noinline {
entry:
  %out = alloca <8 x i64>
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %hash = phi <8 x i64> [ zeroinitializer, %entry ], [ %mixed, %loop ]
  store <8 x i64> zeroinitializer, ptr %out
  call void %f(i64 %i, ptr %out)
  %result = load <8 x i64>, ptr %out
  %sum = add <8 x i64> %hash, %result
  %high = lshr <8 x i64> %sum, splat (i64 29)
  %folded = xor <8 x i64> %sum, %high
  %mixed = mul <8 x i64> %folded, <i64 1001, i64 1003, i64 1005, i64 1007, i64 1009, i64 1011, i64 1013, i64 1015>
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 1300
  br i1 %more, label %loop, label %done
done:
  %total = call i64 @llvm.vector.reduce.xor(<8 x i64> %mixed)
  call i32 (ptr, ...) @printf(ptr @format, ptr %title, i64 %total)
  ret void
}
define i32 @main() {
` + e.calls.String() + "  ret i32 0\n}\n"
}

// shaped returns the type that has t's shape and the given elements.
func shaped(t, elem string) string {
	if lanes, _, ok := strings.Cut(t, " x "); ok {
		return lanes + " x " + elem + ">"
	}
	return elem
}

func TestIntegerIntrinsicsAgreeWithLLVM(t *testing.T) {
	var e exerciser
	for _, typ := range []string{"i8", "i64", "i128", "<3 x i16>"} {
		mask := shaped(typ, "i1")
		bytes := shaped(typ, "i8")
		for name := range strings.FieldsSeq("smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat") {
			e.add(typ, "T", "%r = call T @llvm."+name+"(T %a, T %b)")
		}
		for name := range strings.FieldsSeq("abs ctlz cttz") {
			e.add(typ, "T", "%r = call T @llvm."+name+"(T %a, i1 false)")
		}
		for name := range strings.FieldsSeq("fshl fshr") {
			e.add(typ, "T", "%r = call T @llvm."+name+"(T %a, T %b, T %c)")
			e.add(typ, "T", "%r = call T @llvm."+name+"(T %a, T %a, T %c)")
		}
		for name := range strings.FieldsSeq("umul.fix smul.fix umul.fix.sat smul.fix.sat") {
			e.add(typ, "T", "%r = call T @llvm."+name+"(T %a, T %b, i32 5)")
		}
		for name := range strings.FieldsSeq("ucmp scmp") {
			e.add(typ, bytes, fmt.Sprintf("%%r = call %s @llvm.%s(T %%a, T %%b)", bytes, name))
		}
		for name := range strings.FieldsSeq("uadd sadd usub ssub umul smul") {
			e.add(typ, "T", fmt.Sprintf("%%p = call {T, %s} @llvm.%s.with.overflow(T %%a, T %%b) %%v = extractvalue {T, %[1]s} %%p, 0 "+
				"%%o = extractvalue {T, %[1]s} %%p, 1 %%r = select %[1]s %%o, T %%c, T %%v", mask, name))
		}
	}
	for name := range strings.FieldsSeq("fshl fshr") {
		e.add("<3 x i8>", "i8", "%bits = icmp slt T %a, %b %x = extractelement <3 x i1> %bits, i8 0 %y = extractelement <3 x i1> %bits, i8 1 "+
			"%z = extractelement <3 x i1> %bits, i8 2 %s = call i1 @llvm."+name+"(i1 %x, i1 %y, i1 %z) %r = zext i1 %s to i8")
	}
	checkSameOutput(t, e.program(), e.count)
}

func TestFloatIntrinsicsAgreeWithLLVM(t *testing.T) {
	var e exerciser
	for _, typ := range []string{"float", "double", "<4 x float>"} {
		mask := shaped(typ, "i1")
		bytes := shaped(typ, "i8")
		ints := shaped(typ, "i32")
		for _, classes := range []int{0, 1, 2, 3, 4, 8, 16, 32, 64, 128, 256, 512, 96, 144, 264, 504, 516, 519, 60, 682, 341, 1023} {
			e.add(typ, bytes, fmt.Sprintf("%%is = call %s @llvm.is.fpclass(T %%a, i32 %d) %%r = zext %[1]s %%is to %[3]s", mask, classes, bytes))
		}
		for elem := range strings.FieldsSeq("i8 i32 i64") {
			for name := range strings.FieldsSeq("fptosi fptoui") {
				e.add(typ, shaped(typ, elem), fmt.Sprintf("%%r = call %s @llvm.%s.sat(T %%a)", shaped(typ, elem), name))
			}
		}
		for name := range strings.FieldsSeq("sin exp2 log10 rint nearbyint round trunc canonicalize") {
			e.addFloat(typ, "T", mask, "%f = call T @llvm."+name+"(T %a)")
		}
		for name := range strings.FieldsSeq("pow atan2 minimum maximumnum minimumnum copysign") {
			e.addFloat(typ, "T", mask, "%f = call T @llvm."+name+"(T %a, T %b)")
		}
		for _, n := range []string{"0", "1", "5", "-2", "%n"} {
			e.addFloat(typ, "T", mask, "%n = trunc i64 %i to i32 %f = call T @llvm.powi(T %a, i32 "+n+")")
		}
		e.addFloat(typ, "T", mask, fmt.Sprintf("%%n = call %s @llvm.fptosi.sat(T %%b) %%f = call T @llvm.ldexp(T %%a, %[1]s %%n)", ints))
		e.add(typ, ints, fmt.Sprintf("%%p = call {T, %s} @llvm.frexp(T %%a) %%r = extractvalue {T, %[1]s} %%p, 1", ints))
		for name := range strings.FieldsSeq("modf sincos") {
			e.addFloat(typ, "T", mask, "%p = call {T, T} @llvm."+name+"(T %a) %x = extractvalue {T, T} %p, 0 %y = extractvalue {T, T} %p, 1 %f = fdiv T %x, %y")
		}
	}
	for name := range strings.FieldsSeq("lround llrint") {
		e.add("i32", "i64", "%x = sitofp T %a to double %y = fmul double %x, 0.5 %r = call i64 @llvm."+name+"(double %y)")
	}
	checkSameOutput(t, e.program(), e.count)
}

func TestVectorIntrinsicsAgreeWithLLVM(t *testing.T) {
	var e exerciser
	for _, lanes := range []int{1, 2, 7, 8} {
		of := func(elem string) string { return fmt.Sprintf("<%d x %s>", lanes, elem) }
		for name := range strings.FieldsSeq("add mul and or xor smin smax umin umax") {
			e.add(of("i16"), "i16", "%r = call i16 @llvm.vector.reduce."+name+"(T %a)")
			e.add(of("i8"), "i8", fmt.Sprintf("%%m = icmp ule T %%a, %%b %%s = call i1 @llvm.vector.reduce.%s(%s %%m) %%r = zext i1 %%s to i8", name, of("i1")))
		}
		for name := range strings.FieldsSeq("fadd fmul") {
			e.addFloat(of("float"), "float", "i1", "%f = call float @llvm.vector.reduce."+name+"(float 3.0, T %a)")
		}
		e.add(of("i8"), "double", fmt.Sprintf("%%x = sitofp T %%a to %s %%r = call reassoc double @llvm.vector.reduce.fadd(double 0.5, %[1]s %%x)", of("double")))
		e.addFloat(of("double"), "double", "i1", "%f = call double @llvm.vector.reduce.fminimum(T %a)")
		e.add(of("i32"), "T", "%r = call T @llvm.vector.reverse(T %a)")
		mask := "%m = icmp ult T %a, %b "
		if lanes == 2 || lanes == 8 {
			e.add(of("i8"), "i64", mask+"%r = call i64 @llvm.experimental.cttz.elts("+of("i1")+" %m, i1 false)")
			e.add(of("i8"), "i8", mask+"%r = call i8 @llvm.experimental.vector.extract.last.active(T %c, "+of("i1")+" %m, i8 99)")
		}
	}
	for _, instructions := range []string{
		"%r = call T @llvm.vector.splice.left(T %a, T %b, i32 3)",
		"%r = call T @llvm.vector.splice.right(T %a, T %b, i32 3)",
		"%h = call <2 x i16> @llvm.vector.extract(T %a, i64 6) %r = call T @llvm.vector.insert(T %b, <2 x i16> %h, i64 2)",
		"%p = call {<4 x i16>, <4 x i16>} @llvm.vector.deinterleave2(T %a) %x = extractvalue {<4 x i16>, <4 x i16>} %p, 0 " +
			"%y = extractvalue {<4 x i16>, <4 x i16>} %p, 1 %r = call T @llvm.vector.interleave2(<4 x i16> %y, <4 x i16> %x)",
		"%r = call T @llvm.stepvector()",
		"%m = icmp ult T %a, %b %r = call T @llvm.experimental.vector.compress(T %a, <8 x i1> %m, T %c)",
		"%m = call <8 x i1> @llvm.get.active.lane.mask(i64 %i, i64 100) %r = select <8 x i1> %m, T %a, T %b",
		"%odd = trunc i64 %i to i1 %r = select i1 %odd, T %a, T %b",
		"%m = icmp ult T %a, %b %r = call T @llvm.masked.expandload(ptr %pb, <8 x i1> %m, T %c)",
		"%s = shufflevector T %a, T %b, <8 x i32> <i32 9, i32 undef, i32 2, i32 poison, i32 0, i32 0, i32 15, i32 7> " +
			"%t = insertelement T %s, i16 1, i32 1 %r = insertelement T %t, i16 2, i32 3",
	} {
		e.add("<8 x i16>", "T", instructions)
	}
	checkSameOutput(t, e.program(), e.count)
}
