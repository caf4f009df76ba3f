package llvmir

import (
	"strings"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

const intrinsicPrefix = "llvm."

// intrinsic says how calls of one intrinsic are checked and built.
//
// A signature has a letter for the result and one for each argument. Signatures of
// different versions are separated by spaces. The letters i, f, I, F and V stand for one type T:
//
//	i  integers      I  a vector of integers   e  T's element            v  void
//	f  floats        F  a vector of floats     m  i1 in T's shape        p  a pointer
//	V  any vector    j  integers in T's shape  P  pointers in T's shape  n  an integer
//	k  an integer constant                     8  i8                     .  any type
//	*  any further arguments                   o  { T, i1 in T's shape } M  metadata
type intrinsic struct {
	name      string
	signature string
	code      op.Code
	expand    expander
}

// expander builds a call whose types fit the signature.
type expander func(p *parser, c *callSite) dag.Value

func (in *intrinsic) takesMetadata() bool { return in.signature == "vM" }

// commonIntrinsics are searched from end to end: a module declares few, so a table would cost more to build.
var commonIntrinsics = [...][]intrinsic{
	hintIntrinsics, memoryIntrinsics, plainIntrinsics, integerIntrinsics, floatIntrinsics, vectorIntrinsics, registerIntrinsics,
}

func commonIntrinsic(name string) *intrinsic {
	for _, list := range &commonIntrinsics {
		for i := range list {
			if list[i].name == name {
				return &list[i]
			}
		}
	}
	return nil
}

// findIntrinsic returns nil for a name that it does not know. The name may end in the spelling of types.
func findIntrinsic(name string) *intrinsic {
	name = strings.TrimPrefix(name, intrinsicPrefix)
	for i := range len(name) {
		if name[i] == '.' && spellsType(name[i+1:]) {
			name = name[:i]
			break
		}
	}
	name = strings.TrimPrefix(name, "experimental.")
	if strings.HasPrefix(name, strictPrefix) {
		return strictIntrinsics()[name]
	}
	return commonIntrinsic(name)
}

func spellsType(s string) bool {
	for _, prefix := range [...]string{"i", "f", "p", "v", "a", "bf", "nxv", "ppcf"} {
		if rest, ok := strings.CutPrefix(s, prefix); ok && rest != "" && isDigit(rest[0]) {
			return !strings.HasPrefix(s, "v2.") // a second version, not a type
		}
	}
	return strings.HasPrefix(s, "sl_") || strings.HasPrefix(s, "s_")
}

func (p *parser) expandIntrinsic(c *callSite) dag.Value {
	for rest := c.intrinsic.signature; ; {
		end := 0
		for end < len(rest) && rest[end] != ' ' {
			end++
		}
		if p.fits(c, rest[:end]) {
			return c.intrinsic.expand(p, c)
		}
		if end == len(rest) {
			p.badIntrinsic(c)
		}
		rest = rest[end+1:]
	}
}

func (p *parser) badIntrinsic(c *callSite) {
	p.fail(c.at, "the types or constants in this call do not fit llvm.%s", c.intrinsic.name)
}

func (p *parser) fits(c *callSite, signature string) bool {
	signature, open := strings.CutSuffix(signature, "*")
	if extra := len(p.arguments) + 1 - len(signature); extra < 0 || extra > 0 && !open {
		return false
	}
	at := func(i int) operand {
		if i == 0 {
			return operand{typ: c.result}
		}
		return p.arguments[i-1].operand
	}
	var main irType
	for i := range len(signature) {
		if letter := signature[i]; letter|0x20 == 'i' || letter|0x20 == 'f' || letter == 'V' {
			main = at(i).typ
			break
		}
	}
	for i := range len(signature) {
		if !p.fitsLetter(signature[i], at(i), main) {
			return false
		}
	}
	return true
}

func (p *parser) fitsLetter(letter byte, x operand, main irType) bool {
	t := x.typ
	switch letter {
	case 'i':
		return t == main && t.isInt()
	case 'f':
		return t == main && t.isFloat()
	case 'I':
		return t == main && t.isInt() && t.isVector()
	case 'F':
		return t == main && t.isFloat() && t.isVector()
	case 'V':
		return t == main && t.isVector()
	case 'e':
		return t == main.elem()
	case 'm':
		return t == irType(main.prim().Bool())
	case 'j':
		return t.isInt() && t.prim().SameShape(main.prim())
	case 'P':
		return t.isPointer() && t.prim().SameShape(main.prim())
	case 'o':
		return p.isPair(t, main, irType(main.prim().Bool()))
	case 'v':
		return t == voidType
	case 'p':
		return t.isScalarPointer()
	case 'n':
		return t.isScalarInt()
	case 'k':
		return t.isSmallInt() && p.g.Code(x.value) == op.Const
	case '8':
		return t == irType(prim.I8)
	}
	return x.typ != voidType
}

func (p *parser) isPair(t, first, second irType) bool {
	if !p.types.is(t, structForm) {
		return false
	}
	fields := p.types.at(t).fields
	return len(fields) == 2 && fields[0] == first && fields[1] == second
}

// arg returns the value of argument i of the current call.
func (p *parser) arg(i int) dag.Value { return p.arguments[i].value }

// constantArg returns an argument whose letter is k.
func (p *parser) constantArg(i int) uint64 {
	n, _ := p.g.Uint(p.arg(i))
	return n
}

// binaryOp applies an operation whose result has its operands' type.
func (p *parser) binaryOp(code op.Code, a, b dag.Value) dag.Value {
	return p.g.Op(code, p.g.Type(a), a, b)
}

func (p *parser) test(code op.Code, a, b dag.Value) dag.Value {
	return p.g.Op(code, p.g.Type(a).Bool(), a, b)
}

func (p *parser) pick(condition, a, b dag.Value) dag.Value {
	return p.g.Op(op.Select, p.g.Type(a), condition, a, b)
}

// plainIntrinsics are operations of the graph.
var plainIntrinsics = []intrinsic{
	{"smin", "iii", op.Smin, direct}, {"smax", "iii", op.Smax, direct},
	{"umin", "iii", op.Umin, direct}, {"umax", "iii", op.Umax, direct},
	{"sadd.sat", "iii", op.SaddSat, direct}, {"uadd.sat", "iii", op.UaddSat, direct},
	{"ssub.sat", "iii", op.SsubSat, direct}, {"usub.sat", "iii", op.UsubSat, direct},
	{"sshl.sat", "iii", op.SshlSat, direct}, {"ushl.sat", "iii", op.UshlSat, direct},
	{"ctpop", "ii", op.Ctpop, direct}, {"bitreverse", "ii", op.Bitreverse, direct},
	{"sqrt", "ff", op.Sqrt, direct}, {"fabs", "ff", op.Fabs, direct}, {"copysign", "fff", op.Copysign, direct},
	{"fma", "ffff", op.Fma, direct}, {"fmuladd", "ffff", op.Fmuladd, direct},
	{"floor", "ff", op.Floor, direct}, {"ceil", "ff", op.Ceil, direct}, {"trunc", "ff", op.Ftrunc, direct},
	{"round", "ff", op.Round, direct}, {"roundeven", "ff", op.Roundeven, direct},
	{"rint", "ff", op.Rint, direct}, {"nearbyint", "ff", op.Nearbyint, direct},
	{"minnum", "fff", op.Minnum, direct}, {"maxnum", "fff", op.Maxnum, direct},
	{"minimum", "fff", op.Minimum, direct}, {"maximum", "fff", op.Maximum, direct},
	{"arithmetic.fence", "ff", op.Opaque, direct},
	{"trap", "v", op.Trap, trap}, {"debugtrap", "v", op.DebugTrap, trap}, {"ubsantrap", "vk", op.Trap, trap},
	{"clear_cache", "vpp", op.ClearCache, direct},
	{"va_start", "vp", op.VaStart, direct}, {"va_copy", "vpp", op.VaCopy, direct},
	{"stacksave", "p", op.GetStack, direct}, {"stackrestore", "vp", op.SetStack, direct},
	{"get.dynamic.area.offset", "n", 0, dynamicAreaOffset},
	{"frameaddress", "pk", op.FrameAddress, ofFrame}, {"returnaddress", "pk", op.ReturnAddress, ofFrame},
}

func direct(p *parser, c *callSite) dag.Value {
	p.values = p.values[:0]
	for i := range p.arguments {
		p.values = append(p.values, p.arg(i))
	}
	return p.g.Make(c.intrinsic.code, c.result.prim(), graphFlags(c.flags), 0, p.values...)
}

func withoutOperands(p *parser, c *callSite) dag.Value {
	return p.g.Op(c.intrinsic.code, c.result.prim())
}

func trap(p *parser, c *callSite) dag.Value {
	if c.attributes.trapRoutine == "" {
		return withoutOperands(p, c)
	}
	for i := range p.arguments {
		p.arguments[i].flags = zeroExtended
	}
	return p.addCall(&callSite{address: p.g.Routine(c.attributes.trapRoutine), fixed: len(p.arguments)})
}

// dynamicAreaOffset is the distance from the stack pointer to the latest dynamic allocation.
func dynamicAreaOffset(p *parser, c *callSite) dag.Value {
	g, t := p.g, p.g.Module.Pointer
	if p.unit.options.Wave != nil || p.unit.options.KeepNames {
		p.unsupported(c.at, "the intrinsic llvm."+c.intrinsic.name)
	}
	area := p.opaque(g.Make(op.Outgoing, t, 0, dag.AboveOutgoing))
	return g.Resize(p.binaryOp(op.Sub, area, g.Op(op.GetStack, t)), c.result.prim(), op.ZeroBits)
}

// ofFrame follows the chain of frame pointers to the frame that a call asks about.
func ofFrame(p *parser, c *callSite) dag.Value {
	const maxDepth = 1 << 16
	g, t, depth := p.g, c.result.prim(), p.constantArg(0)
	if depth == 0 {
		return withoutOperands(p, c)
	}
	if p.machine == nil || p.machine.FrameRecord == (target.FrameRecord{}) || depth > maxDepth {
		p.unsupported(c.at, "llvm."+c.intrinsic.name+" of an outer frame")
	}
	follow := func(frame dag.Value, offset int) dag.Value {
		return g.Load(dag.NewAccess(t, t.Bytes()), g.Offset(frame, int64(offset)))
	}
	frame := g.Op(op.FrameAddress, t)
	for range depth {
		frame = follow(frame, p.machine.FrameRecord.FramePointer)
	}
	p.checkGrowth(0)
	if c.intrinsic.code == op.ReturnAddress {
		return follow(frame, p.machine.FrameRecord.ReturnAddress)
	}
	return frame
}

// hintIntrinsics compute nothing.
var hintIntrinsics = []intrinsic{
	{"dbg.declare", "vM", 0, nil}, {"dbg.value", "vM", 0, nil}, {"dbg.assign", "vM", 0, nil},
	{"dbg.addr", "vM", 0, nil}, {"dbg.label", "vM", 0, nil}, {"noalias.scope.decl", "vM", 0, nil},
	{"codeview.annotation", "vM", 0, nil},
	{"lifetime.start", "vp vnp", 0, markLifetime(true)}, {"lifetime.end", "vp vnp", 0, markLifetime(false)},
	{"eh.typeid.for", "np", 0, typeIDFor},
	{"assume", "vn", 0, nothing}, {"donothing", "v", 0, nothing}, {"sideeffect", "v", 0, nothing},
	{"va_end", "vp", 0, nothing}, {"pseudoprobe", "v*", 0, nothing},
	{"fake.use", "v*", 0, nothing}, {"var.annotation", "vp*", 0, nothing},
	{"invariant.start", "pnp", 0, zero}, {"invariant.end", "vpnp", 0, nothing},
	{"expect", "iii", 0, firstArgument}, {"expect.with.probability", "iii.", 0, firstArgument},
	{"annotation", "ii*", 0, firstArgument}, {"ptr.annotation", "pp*", 0, firstArgument},
	{"ssa.copy", "..", 0, firstArgument}, {"threadlocal.address", "pp", 0, firstArgument},
	{"launder.invariant.group", "pp", 0, firstArgument}, {"strip.invariant.group", "pp", 0, firstArgument},
	{"is.constant", "n.", 0, isConstant}, {"objectsize", "npk*", 0, unknownSize},
	{"allow.ubsan.check", "nk", 0, one}, {"widenable.condition", "n", 0, one},
}

func nothing(*parser, *callSite) dag.Value { return 0 }

func zero(p *parser, c *callSite) dag.Value { return p.g.Int(c.result.prim(), 0) }

func one(p *parser, c *callSite) dag.Value { return p.g.Int(c.result.prim(), 1) }

func firstArgument(p *parser, c *callSite) dag.Value {
	if p.arguments[0].typ != c.result {
		p.badIntrinsic(c)
	}
	return p.arg(0)
}

func isConstant(p *parser, c *callSite) dag.Value {
	if p.arguments[0].typ.isSimple() && p.g.Code(p.arg(0)) == op.Const {
		return one(p, c)
	}
	return zero(p, c)
}

// unknownSize is zero where a lower bound is asked for, and otherwise the largest number.
func unknownSize(p *parser, c *callSite) dag.Value {
	return p.g.Int(c.result.prim(), int64(p.constantArg(1)&1)-1)
}

var integerIntrinsics = []intrinsic{
	{"abs", "iik", op.Abs, absolute}, {"bswap", "ii", op.Bswap, swapBytes},
	{"ctlz", "iik ii", op.Ctlz, countZeros}, {"cttz", "iik ii", op.Cttz, countZeros},
	{"fshl", "iiii", op.Fshl, funnelShift}, {"fshr", "iiii", op.Fshr, funnelShift},
	{"ucmp", "jii", op.Ucmp, threeWay}, {"scmp", "jii", op.Scmp, threeWay},
	{"uadd.with.overflow", "oii", op.Uaddo, withOverflow(op.Add)}, {"sadd.with.overflow", "oii", op.Saddo, withOverflow(op.Add)},
	{"usub.with.overflow", "oii", op.Ult, withOverflow(op.Sub)}, {"ssub.with.overflow", "oii", op.Ssubo, withOverflow(op.Sub)},
	{"umul.with.overflow", "oii", op.Umulo, withOverflow(op.Mul)}, {"smul.with.overflow", "oii", op.Smulo, withOverflow(op.Mul)},
	{"ptrmask", "PPi", op.And, maskPointer},
	{"umul.fix", "iiik", 0, fixedProduct(op.ZeroBits, false)}, {"umul.fix.sat", "iiik", 0, fixedProduct(op.ZeroBits, true)},
	{"smul.fix", "iiik", 0, fixedProduct(op.SignBits, false)}, {"smul.fix.sat", "iiik", 0, fixedProduct(op.SignBits, true)},
}

func absolute(p *parser, c *callSite) dag.Value { return p.g.Op(op.Abs, c.result.prim(), p.arg(0)) }

func swapBytes(p *parser, c *callSite) dag.Value {
	if c.result.prim().Width()%16 != 0 {
		p.badIntrinsic(c)
	}
	return direct(p, c)
}

func countZeros(p *parser, c *callSite) dag.Value {
	code := c.intrinsic.code
	if zeroIsPoison := len(p.arguments) > 1 && p.constantArg(1) != 0; zeroIsPoison && code == op.Ctlz {
		code = op.CtlzNonzero
	} else if zeroIsPoison {
		code = op.CttzNonzero
	}
	return p.g.Op(code, c.result.prim(), p.arg(0))
}

func funnelShift(p *parser, c *callSite) dag.Value {
	rotation := op.Rotl
	unshifted := p.arg(0)
	if c.intrinsic.code == op.Fshr {
		rotation = op.Rotr
		unshifted = p.arg(1)
	}
	switch {
	case c.result.prim().Width() == 1:
		return unshifted
	case p.arg(0) == p.arg(1):
		return p.binaryOp(rotation, p.arg(0), p.arg(2))
	}
	return direct(p, c)
}

func threeWay(p *parser, c *callSite) dag.Value {
	if c.result.prim().Width() == 1 {
		p.badIntrinsic(c)
	}
	return direct(p, c)
}

func withOverflow(arithmetic op.Code) expander {
	return func(p *parser, c *callSite) dag.Value {
		return p.pair(p.binaryOp(arithmetic, p.arg(0), p.arg(1)), p.test(c.intrinsic.code, p.arg(0), p.arg(1)))
	}
}

// fixedProduct multiplies numbers whose lowest bits are a fraction, and rounds down.
func fixedProduct(e op.Extension, saturates bool) expander {
	return func(p *parser, c *callSite) dag.Value {
		g := p.g
		t := c.result.prim()
		scale := p.constantArg(2)
		if scale > uint64(t.Width()) {
			p.badIntrinsic(c)
		} else if 2*t.Width() > maxIntWidth {
			p.unsupported(c.at, "llvm."+c.intrinsic.name+" on "+c.result.String())
		}
		wide := t.Twice()
		down := op.Lshr
		lower := op.Umin
		greatest := g.Op(op.Zext, wide, g.Int(t, -1))
		if e == op.SignBits {
			down = op.Ashr
			lower = op.Smin
			greatest = p.binaryOp(op.Lshr, greatest, g.Int(wide, 1))
		}
		v := p.binaryOp(down, p.binaryOp(op.Mul, g.Resize(p.arg(0), wide, e), g.Resize(p.arg(1), wide, e)), g.Int(wide, int64(scale)))
		if saturates {
			v = p.binaryOp(lower, v, greatest)
			if e == op.SignBits {
				v = p.binaryOp(op.Smax, v, p.binaryOp(op.Xor, greatest, g.Int(wide, -1)))
			}
		}
		return g.Op(op.Trunc, t, v)
	}
}

func maskPointer(p *parser, c *callSite) dag.Value {
	return p.binaryOp(op.And, firstArgument(p, c), p.g.Resize(p.arg(1), c.result.prim(), op.ZeroBits))
}
