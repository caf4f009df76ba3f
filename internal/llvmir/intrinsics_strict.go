package llvmir

// A constrained operation follows the rounding mode and raises flags, which calls may change and read.
// It becomes the plain one, lane by lane, fenced so that it is neither folded, shared, moved nor dropped:
//
//	x = fadd (opaque a), (opaque b)
//	barrier x
//	opaque x
//
// Only operations that are one instruction or one routine are built so. The usual expansions of the others
// may raise more flags or count on the default mode, so those are spelt out here or left to C's library.

import (
	"math"
	"strings"
	"sync"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

const strictPrefix = "constrained."

// strictBuilder computes one lane of type t.
type strictBuilder func(p *parser, c *callSite, t prim.Type, args []dag.Value) dag.Value

// strictIntrinsics has a table of its own, since few modules need it.
var strictIntrinsics = sync.OnceValue(func() map[string]*intrinsic {
	byName := map[string]*intrinsic{}
	put := func(name, signature string, code op.Code, expand expander) {
		byName[strictPrefix+name] = &intrinsic{strictPrefix + name, signature, code, expand}
	}
	add := func(name, signature string, code op.Code, build strictBuilder) {
		put(name, signature, code, strictly(build))
	}
	add("fadd", "fff", op.Fadd, strictOperation)
	add("fsub", "fff", op.Fsub, strictOperation)
	add("fmul", "fff", op.Fmul, strictOperation)
	add("fdiv", "fff", op.Fdiv, strictOperation)
	add("sqrt", "ff", op.Sqrt, strictOperation)
	add("fma", "ffff", op.Fma, strictOperation)
	add("fmuladd", "ffff", op.Fmuladd, strictOperation)
	add("fpext", ".f", op.Fpext, strictOperation)
	add("fptrunc", ".f", op.Fptrunc, strictOperation)
	add("sitofp", "fj", op.Sitofp, strictFromInteger)
	add("uitofp", "fj", op.Uitofp, strictFromInteger)
	add("fptosi", "jf", op.Fptosi, strictToInteger)
	add("fptoui", "jf", op.Fptoui, strictToInteger)
	add("fcmp", "mff", 0, strictComparison(false))
	add("fcmps", "mff", 0, strictComparison(true))
	for name := range strings.FieldsSeq("sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10 floor ceil trunc round roundeven rint nearbyint") {
		add(name, "ff", 0, strictRoutine(name))
	}
	for name, routine := range map[string]string{"frem": "fmod", "pow": "pow", "atan2": "atan2", "minnum": "fmin", "maxnum": "fmax"} {
		add(name, "fff", 0, strictRoutine(routine))
	}
	// These only ever call the library.
	put("lround", "jf", 0, roundToInteger("llround"))
	put("llround", "jf", 0, roundToInteger("llround"))
	put("lrint", "jf", 0, roundToInteger("llrint"))
	put("llrint", "jf", 0, roundToInteger("llrint"))
	put("ldexp", "ffj", 0, scaleByPower)
	put("powi", "ffn", 0, callIntegerPower)
	return byName
})

// strictArgument reads the metadata among a constrained call's arguments. Only a comparison's first matters.
// The others promise a mode or excuse the flags, and the code is right without that.
func (p *parser) strictArgument(c *callSite) {
	p.expect(tMetadata)
	p.expect(tBang)
	if text := p.stringLiteral(); c.predicate == "" {
		c.predicate = text
	}
}

func strictly(build strictBuilder) expander {
	return func(p *parser, c *callSite) dag.Value {
		operands := make([]operand, len(p.arguments)) // a call of a routine reuses p.arguments
		for i := range operands {
			operands[i] = p.arguments[i].operand
		}
		from := operands[0].typ
		isResizing := c.intrinsic.code == op.Fpext || c.intrinsic.code == op.Fptrunc
		if isResizing && !canCast(tCast, c.intrinsic.code, from, c.result) {
			p.badIntrinsic(c)
		}
		for _, t := range [...]irType{from.elem(), c.result.elem()} {
			// Narrow floats and very wide integers are converted in line, in the default mode.
			if inLibrary(t.prim()) != t.prim() || t.prim().Width() > 128 || p.unit.options.Wave != nil {
				p.unsupported(c.at, "llvm."+c.intrinsic.name+" on "+t.String())
			}
		}
		return p.byLane(c.result, func(i int) dag.Value {
			args := make([]dag.Value, len(operands))
			for j, x := range operands {
				args[j] = p.lane(x, i).value
			}
			return build(p, c, c.result.prim().Elem(), args)
		})
	}
}

func (p *parser) opaque(v dag.Value) dag.Value { return p.g.Op(op.Opaque, p.g.Type(v), v) }

// fenced applies an operation right here. It takes over args.
func (p *parser) fenced(code op.Code, t prim.Type, args ...dag.Value) dag.Value {
	for i, a := range args {
		args[i] = p.opaque(a)
	}
	v := p.g.Op(code, t, args...)
	p.effect(op.Barrier, v)
	return p.opaque(v)
}

// raiseInvalid multiplies infinity by zero if a condition holds.
func (p *parser) raiseInvalid(condition dag.Value) {
	zero := p.float(prim.F32, 0)
	p.fenced(op.Fmul, prim.F32, p.pick(condition, p.float(prim.F32, math.Inf(1)), zero), zero)
}

func strictOperation(p *parser, c *callSite, t prim.Type, args []dag.Value) dag.Value {
	return p.fenced(c.intrinsic.code, t, args...)
}

func strictRoutine(name string) strictBuilder {
	return func(p *parser, c *callSite, t prim.Type, args []dag.Value) dag.Value {
		operands := make([]operand, len(args))
		for i, a := range args {
			operands[i] = operand{irType(t), a}
		}
		return p.callMath(p.mathName(name, c), irType(t), operands...)
	}
}

func strictComparison(signals bool) strictBuilder {
	return func(p *parser, c *callSite, _ prim.Type, args []dag.Value) dag.Value {
		word := findKeyword(c.predicate)
		code := op.Code(word.value >> floatPredicateShift)
		if word.kind != tPredicate || code == op.Invalid {
			p.badIntrinsic(c)
		}
		v, isUnordered := p.compareQuietly(code, args[0], args[1])
		if signals {
			p.raiseInvalid(isUnordered)
		}
		if strings.HasPrefix(c.predicate, "u") {
			return p.binaryOp(op.Or, v, isUnordered)
		}
		return p.pick(isUnordered, p.g.Int(prim.I1, 0), v)
	}
}

// compareQuietly takes both operands for zero if either is a NaN, since most comparisons signal one on some processor.
func (p *parser) compareQuietly(code op.Code, a, b dag.Value) (v, isUnordered dag.Value) {
	isUnordered = p.fenced(op.Funo, prim.I1, a, b)
	zero := p.float(p.g.Type(a), 0)
	return p.test(code, p.opaque(p.pick(isUnordered, zero, a)), p.opaque(p.pick(isUnordered, zero, b))), isUnordered
}

// strictFromInteger converts only signed words, or leaves a wider number to the library.
func strictFromInteger(p *parser, c *callSite, t prim.Type, args []dag.Value) dag.Value {
	g, code := p.g, c.intrinsic.code
	extension, width := op.ZeroBits, g.Type(args[0]).Width()
	if code == op.Sitofp {
		extension = op.SignBits
	}
	if width > 64 {
		return p.fenced(code, t, g.Resize(args[0], prim.I128, extension))
	}
	x := p.freeze(g.Resize(args[0], prim.I64, extension))
	if code == op.Sitofp || width < 64 {
		return p.fenced(op.Sitofp, t, x)
	}
	isLarge := p.test(op.Slt, x, g.Int(prim.I64, 0))
	if t.Wider(prim.F64) { // nothing is rounded
		return p.fenced(op.Fadd, t, p.fenced(op.Sitofp, t, x), p.pick(isLarge, p.float(t, 0x1p64), p.float(t, 0)))
	}
	// Half of it rounds the same way if it keeps the lowest bit.
	one := g.Int(prim.I64, 1)
	half := p.binaryOp(op.Or, p.binaryOp(op.Lshr, x, one), p.binaryOp(op.And, x, one))
	return p.fenced(op.Fmul, t, p.fenced(op.Sitofp, t, p.pick(isLarge, half, x)), p.pick(isLarge, p.float(t, 2), p.float(t, 1)))
}

// strictToInteger likewise converts only to signed words.
func strictToInteger(p *parser, c *callSite, t prim.Type, args []dag.Value) dag.Value {
	g, code := p.g, c.intrinsic.code
	x, from := p.freeze(args[0]), g.Type(args[0])
	if code == op.Fptoui && t == prim.I64 {
		limit := p.float(from, 0x1p63)
		isSmall, _ := p.compareQuietly(op.Folt, x, limit)
		v := p.freeze(p.fenced(op.Fptosi, t, p.fenced(op.Fsub, from, x, p.pick(isSmall, p.float(from, 0), limit))))
		p.raiseInvalid(p.test(op.Slt, v, g.Int(t, 0)))
		return p.binaryOp(op.Xor, v, p.pick(isSmall, g.Int(t, 0), g.Int(t, math.MinInt64)))
	}
	extension, wide := op.ZeroBits, prim.I128
	if code == op.Fptosi {
		extension = op.SignBits
	}
	if t.Width() <= 64 {
		code, wide = op.Fptosi, prim.I64
	}
	v := p.freeze(p.fenced(code, wide, x))
	narrow := g.Op(op.Trunc, t, v)
	if t != wide {
		p.raiseInvalid(p.test(op.Ne, g.Resize(narrow, wide, extension), v))
	}
	return narrow
}
