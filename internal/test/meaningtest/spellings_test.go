package meaningtest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/runtime/prim"
)

// spelling is an operation at some types, in LLVM's IR. In the texts $a is an operand and $A the same
// with its type, $T is the first operand's type, $R the result's, and "; " ends a line.
type spelling struct {
	op       string
	flags    prim.Flags
	result   prim.Type
	operands []prim.Type
	text     string // defines %r
	broken   string // defines %broken, which tells that the promise of the flags does not hold

	keepsBits  bool // of a NaN
	eitherZero bool
	indices    int // bounds the last operand
}

type spellingList []spelling

func (l *spellingList) add(op string, result prim.Type, text string, operands ...prim.Type) *spelling {
	*l = append(*l, spelling{op: op, result: result, operands: operands, text: text})
	return &(*l)[len(*l)-1]
}

func (s *spelling) promises(flags prim.Flags, broken string) {
	s.flags = flags
	s.broken = broken
}

// call spells a call of the intrinsic for some types.
func call(name, arguments string, types ...prim.Type) string {
	for _, t := range types {
		name += "." + t.String()
	}
	return fmt.Sprintf("%%r = call $R @llvm.%s(%s)", name, arguments)
}

func spellings() (l spellingList) {
	for _, t := range []prim.Type{prim.I1, prim.Int(3), prim.I8, prim.I32, prim.Int(48), prim.I64, prim.Int(65), prim.I128, prim.Vector(prim.I16, 2)} {
		l.addArithmetic(t)
		l.addIntrinsics(t)
		l.addConversions(t)
	}
	for _, t := range []prim.Type{prim.F32, prim.F64, prim.Vector(prim.F32, 2), prim.Vector(prim.F64, 2)} {
		l.addFloats(t)
	}
	l.addLanes()
	return l
}

func (l *spellingList) addArithmetic(t prim.Type) {
	binary := func(op, flag string) *spelling { return l.add(op, t, "%r = "+op+flag+" $A, $b", t, t) }
	for op := range strings.FieldsSeq("add sub mul and or xor udiv sdiv urem srem shl lshr ashr") {
		binary(op, "")
	}
	wide := irType(t.Twice())
	for _, wrap := range []struct {
		flags             prim.Flags
		name, sign, right string
	}{{prim.NSW, " nsw", "s", "ashr"}, {prim.NUW, " nuw", "z", "lshr"}} {
		widen := fmt.Sprintf("%%x = %sext $A to %s; %%y = %[1]sext $B to %[2]s; ", wrap.sign, wide)
		for _, op := range []string{"add", "sub", "mul"} {
			binary(op, wrap.name).promises(wrap.flags,
				widen+fmt.Sprintf("%%z = %s %s %%x, %%y; %%e = %sext $T %%r to %[2]s; %%broken = icmp ne %[2]s %%z, %%e", op, wide, wrap.sign))
		}
		binary("shl", wrap.name).promises(wrap.flags, "%z = "+wrap.right+" $T %r, $b; %broken = icmp ne $A, %z")
		l.add("trunc", t, "%r = trunc"+wrap.name+" $A to $R", t.Twice()).promises(wrap.flags, "%z = "+wrap.sign+"ext $R %r to $T; %broken = icmp ne $A, %z")
		l.add(map[string]string{"s": "mulhs", "z": "mulhu"}[wrap.sign], t,
			widen+fmt.Sprintf("%%z = mul %s %%x, %%y; %%h = lshr %[1]s %%z, %s; %%r = trunc %[1]s %%h to $R", wide, uniform(t.Twice(), t.Width())), t, t)
	}
	for _, op := range []string{"udiv", "sdiv"} {
		binary(op, " exact").promises(prim.Exact, "%z = mul $T %r, $b; %broken = icmp ne $A, %z")
	}
	for _, op := range []string{"lshr", "ashr"} {
		binary(op, " exact").promises(prim.Exact, "%z = shl $T %r, $b; %broken = icmp ne $A, %z")
	}
	binary("or", " disjoint").promises(prim.Disjoint, "%z = and $A, $b; %broken = icmp ne $T %z, zeroinitializer")
	for op := range strings.FieldsSeq("eq ne ult ule ugt uge slt sle sgt sge") {
		l.add(op, t.Bool(), "%r = icmp "+op+" $A, $b", t, t)
	}
	l.add("select", t, "%r = select $A, $B, $C", t.Bool(), t, t)
	l.add("freeze", t, "%r = freeze $A", t)
	l.add("pair", t.Twice(), "%x = zext $A to $R; %y = zext $B to $R; %h = shl $R %y, "+uniform(t.Twice(), t.Width())+"; %r = or $R %x, %h", t, t)
	l.add("high_half", t, "%h = lshr $A, "+uniform(t.Twice(), t.Width())+"; %r = trunc $T %h to $R", t.Twice())
}

func uniform(t prim.Type, n int) string {
	if t.IsVector() {
		return fmt.Sprintf("splat (%s %d)", t.Elem(), n)
	}
	return fmt.Sprint(n)
}

func (l *spellingList) addIntrinsics(t prim.Type) {
	for op := range strings.FieldsSeq("umin umax smin smax uadd_sat sadd_sat usub_sat ssub_sat ushl_sat sshl_sat") {
		l.add(op, t, call(strings.ReplaceAll(op, "_", "."), "$A, $B", t), t, t)
	}
	for op := range strings.FieldsSeq("ctpop bitreverse bswap") {
		if op != "bswap" || t.Width()%16 == 0 {
			l.add(op, t, call(op, "$A", t), t)
		}
	}
	for _, op := range []string{"ctlz", "cttz"} {
		l.add(op, t, call(op, "$A, i1 false", t), t)
		l.add(op+"_nonzero", t, call(op, "$A, i1 true", t), t)
	}
	l.add("abs", t, call("abs", "$A, i1 false", t), t)
	for _, side := range []string{"l", "r"} {
		l.add("fsh"+side, t, call("fsh"+side, "$A, $B, $C", t), t, t, t)
		l.add("rot"+side, t, call("fsh"+side, "$A, $A, $B", t), t, t)
	}
	for _, op := range []string{"ucmp", "scmp"} {
		l.add(op, t.WithElem(prim.I8), call(op, "$A, $B", t.WithElem(prim.I8), t), t, t)
	}
	for op := range strings.FieldsSeq("uadd sadd ssub umul smul") {
		l.add(op+"o", t.Bool(), fmt.Sprintf("%%z = call {$T, $R} @llvm.%s.with.overflow.%s($A, $B); %%r = extractvalue {$T, $R} %%z, 1", op, t), t, t)
	}
}

func (l *spellingList) addConversions(t prim.Type) {
	convert := func(op, flag string, to, from prim.Type) *spelling {
		return l.add(op, to, "%r = "+op+flag+" $A to $R", from)
	}
	wide := t.WithElem(prim.Int(t.Width() + 24))
	convert("zext", "", wide, t)
	convert("zext", " nneg", wide, t).promises(prim.NonNeg, "%broken = icmp slt $A, zeroinitializer")
	convert("sext", "", wide, t)
	convert("trunc", "", t, wide)
	for _, float := range []prim.Type{t.WithElem(prim.F32), t.WithElem(prim.F64)} {
		for _, sign := range []string{"s", "u"} {
			convert(sign+"itofp", "", float, t)
			convert("fpto"+sign+"i", "", t, float)
		}
	}
}

func (l *spellingList) addFloats(t prim.Type) {
	infinite := func(name, value string) string {
		return fmt.Sprintf("%%d%s = fsub $T %s, %[2]s; %%u%[1]s = fcmp uno $T %%d%[1]s, zeroinitializer; %%o%[1]s = fcmp ord $T %[2]s, %[2]s; "+
			"%%i%[1]s = and %[3]s %%u%[1]s, %%o%[1]s; ", name, value, irType(t.Bool()))
	}
	either := func(name, x, y string) string { return fmt.Sprintf("%s = or %s %s, %s", name, irType(t.Bool()), x, y) }
	for op := range strings.FieldsSeq("fadd fsub fmul fdiv frem") {
		l.add(op, t, "%r = "+op+" $A, $b", t, t)
		l.add(op, t, "%r = "+op+" nnan $A, $b", t, t).promises(prim.NoNaNs, "%broken = fcmp uno $T %r, %r")
		l.add(op, t, "%r = "+op+" ninf $A, $b", t, t).promises(prim.NoInfs,
			infinite("a", "$a")+infinite("b", "$b")+infinite("r", "%r")+either("%in", "%ia", "%ib")+"; "+either("%broken", "%in", "%ir"))
	}
	for op := range strings.FieldsSeq("sqrt floor ceil ftrunc round roundeven rint nearbyint fabs") {
		l.add(op, t, call(strings.Replace(op, "ftrunc", "trunc", 1), "$A", t), t).keepsBits = op == "fabs"
	}
	for op := range strings.FieldsSeq("copysign minnum maxnum minimum maximum") {
		s := l.add(op, t, call(op, "$A, $B", t), t, t)
		s.keepsBits = op == "copysign"
		s.eitherZero = strings.HasSuffix(op, "num")
	}
	l.add("fneg", t, "%r = fneg $A", t).keepsBits = true
	l.add("fma", t, call("fma", "$A, $B, $C", t), t, t, t)
	for op := range strings.FieldsSeq("oeq one olt ole ogt oge ord uno ueq une ult ule ugt uge") {
		l.add("f"+op, t.Bool(), "%r = fcmp "+op+" $A, $b", t, t)
	}
	if t.Elem() == prim.F32 {
		l.add("fpext", t.Twice(), "%r = fpext $A to $R", t)
		l.add("fptrunc", t, "%r = fptrunc $A to $R", t.Twice())
	}
}

func (l *spellingList) addLanes() {
	sameSize := []prim.Type{prim.I64, prim.F64, prim.Vector(prim.F32, 2), prim.Vector(prim.I8, 8), prim.Vector(prim.Int(4), 16)}
	for i, to := range sameSize {
		for _, from := range slices.Delete(slices.Clone(sameSize), i, i+1) {
			l.add("bitcast", to, "%r = bitcast $A to $R", from).keepsBits = true
		}
	}
	t := prim.Vector(prim.I16, 4)
	l.add("extract", t.Elem(), "%r = extractelement $A, $B", t, prim.I32).indices = 5
	l.add("insert", t, "%r = insertelement $A, $B, $C", t, t.Elem(), prim.I32).indices = 5
	l.add("shuffle", prim.Vector(t, 3), "%r = shufflevector $A, $B, $C", t, t, prim.Vector(prim.I32, 3)).indices = 8
}
