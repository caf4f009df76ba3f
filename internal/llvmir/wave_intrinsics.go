package llvmir

// On a machine with waves, the description's WaveIntrinsic rows come before what the reader would make
// of an intrinsic or a division, as there is no library to call.

import (
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/support/floattext"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// The rows of a register's name are found under this prefix.
const registerRows = "llvm.read_register."

// namedRegister stands for llvm.read_register, whose argument is no value.
var namedRegister = &intrinsic{name: "read_register"}

// intrinsicNamed returns nil for a name that neither the reader nor the description knows.
func (u *Unit) intrinsicNamed(name string) *intrinsic {
	common := u.findIntrinsic(name)
	w := u.options.Wave
	if w == nil {
		return common
	}
	if strings.HasPrefix(name, registerRows) {
		return namedRegister
	}
	at := slices.IndexFunc(w.Intrinsics, func(row target.WaveIntrinsic) bool { return isNamed(name, row.Name) })
	if at < 0 {
		return common
	}
	name = w.Intrinsics[at].Name
	expand := func(p *parser, c *callSite) dag.Value {
		args := make([]operand, len(p.arguments))
		for i := range args {
			args[i] = p.arguments[i].operand
		}
		if v, ok := p.byRows(name, c.flags, c.result, args); ok {
			return v
		}
		if common == nil {
			p.unsupported(c.at, name+" with these operands")
		}
		c.intrinsic = common
		return p.expandIntrinsic(c)
	}
	return &intrinsic{name: strings.TrimPrefix(name, intrinsicPrefix), signature: "v* .*", expand: expand}
}

// rowName returns the last intrinsic that is just an operation, without "llvm.", or "".
func (u *Unit) rowName(code op.Code) string {
	if u.options.Wave == nil {
		return ""
	}
	for _, row := range slices.Backward(u.options.Wave.Intrinsics) {
		isPlain := row.Flags == 0 && row.HalfUlps == 0 && !strings.HasPrefix(row.Name, registerRows)
		if isPlain && len(row.Results) == 1 && row.Results[0] == code {
			return strings.TrimPrefix(row.Name, intrinsicPrefix)
		}
	}
	return ""
}

// readNamedRegister reads what follows the callee.
func (p *parser) readNamedRegister(c *callSite, t irType) operand {
	p.need('(')
	p.expect(tMetadata)
	name := strings.Join(p.unit.textsIn(p.unit.tupleAt(p.offset())), " ")
	p.skipMetadata()
	p.need(')')
	p.callAttributes(c)
	v, ok := p.byRows(registerRows+name, 0, t, nil)
	if !ok {
		p.unsupported(c.at, "reading the register '"+name+"' as "+p.types.spell(t))
	}
	return operand{t, v}
}

// divideOnWaves leaves a constant divisor to the combiner, which may multiply by its reciprocal.
func (p *parser) divideOnWaves(flags prim.Flags, a, b operand) dag.Value {
	const errorOfTwoRoundings = 1.5
	if !p.g.IsConstant(b.value) {
		if v, ok := p.byRows("fdiv", flags, a.typ, []operand{a, b}); ok {
			return v
		}
	} else if flags&prim.Approximate != 0 || p.allowedError() >= errorOfTwoRoundings {
		flags |= prim.Reciprocal
	}
	return p.g.Make(op.Fdiv, a.typ.prim(), graphFlags(flags), 0, a.value, b.value)
}

// allowedError returns the units in the last place by which the instruction that has just been read may be off.
func (p *parser) allowedError() (ulps float64) {
	for l := p.lexer; l.peek() == tAttachment; l.skipMetadata() {
		name := l.src[l.from:l.to]
		l.next()
		if name != "fpmath" {
			continue
		}
		for _, text := range p.unit.textsIn(p.unit.tupleAt(l.offset())) {
			if s, err := floattext.Parse(prim.F32, text); err == nil {
				ulps = s.Float()
			}
		}
	}
	return ulps
}

// byRows builds what a row of the name says, and reports whether one applies.
func (p *parser) byRows(name string, flags prim.Flags, result irType, args []operand) (dag.Value, bool) {
	w := p.unit.options.Wave
	if slices.ContainsFunc(args, func(x operand) bool { return !x.typ.isSimple() }) {
		return 0, false
	}
	types := []irType{result}
	if result.isComposite() {
		if !p.types.is(result, structForm) {
			return 0, false
		}
		types = p.types.at(result).fields
	}
	if slices.ContainsFunc(types, irType.isComposite) {
		return 0, false
	}
	ulps := p.allowedError()
	var build rowBuilder
	var codes []op.Code
	for i := range w.Intrinsics {
		row := &w.Intrinsics[i]
		isAllowed := flags&row.Flags == row.Flags && float64(row.HalfUlps) <= 2*ulps
		if row.Name != name || !isAllowed || len(row.Results) != len(types) {
			continue
		}
		if p.takes(row, types, args, irType.prim) {
			build, codes = p.applyWhole, row.Results
			break
		}
		if build == nil {
			build, codes = p.inParts(row, types, args), row.Results
		}
	}
	switch {
	case build == nil:
		return 0, false
	case result.isComposite():
		return p.assemble(result, func(i int, l leaf) dag.Value { return build(codes[i], l.typ, args) }), true
	}
	return build(codes[0], result, args), true
}

// A rowBuilder applies an operation to all of the operands, or to one part of them after another.
type rowBuilder func(code op.Code, t irType, args []operand) dag.Value

// takes reports whether a row's operations fit some part of each operand and result.
func (p *parser) takes(row *target.WaveIntrinsic, results []irType, args []operand, part func(irType) prim.Type) bool {
	types := make([]prim.Type, len(args))
	for i, x := range args {
		types[i] = part(x.typ)
	}
	for k, code := range row.Results {
		info := &p.g.Ops[code]
		for i, x := range args {
			if info.Static>>i&1 != 0 && p.g.Code(x.value) != op.Const {
				return false
			}
		}
		if !info.WellTyped(part(results[k]), types) {
			return false
		}
	}
	return true
}

// inParts returns nil unless the row's operations take the operands' words or lanes.
func (p *parser) inParts(row *target.WaveIntrinsic, results []irType, args []operand) rowBuilder {
	first := results[0]
	asWord := func(t irType) prim.Type {
		if t == first {
			return prim.I32
		}
		return t.prim()
	}
	otherShape := func(t irType) bool { return !t.prim().SameShape(first.prim()) }
	hasOneShape := !slices.ContainsFunc(results, otherShape) &&
		!slices.ContainsFunc(args, func(x operand) bool { return otherShape(x.typ) })
	switch {
	case row.MovesWords && first != voidType && p.takes(row, results, args, asWord):
		return p.applyToWords
	case first.isVector() && hasOneShape && p.takes(row, results, args, func(t irType) prim.Type { return t.prim().Elem() }):
		return p.applyToLanes
	}
	return nil
}

func (p *parser) applyWhole(code op.Code, t irType, args []operand) dag.Value {
	values := make([]dag.Value, len(args))
	for i, x := range args {
		values[i] = x.value
	}
	return p.g.Op(code, t.prim(), values...)
}

func (p *parser) applyToLanes(code op.Code, t irType, args []operand) dag.Value {
	return p.byLane(t, func(lane int) dag.Value {
		lanes := make([]operand, len(args))
		for i, x := range args {
			lanes[i] = p.lane(x, lane)
		}
		return p.applyWhole(code, t.elem(), lanes)
	})
}

// applyToWords cuts the operands that have the result's type into words.
func (p *parser) applyToWords(code op.Code, t irType, args []operand) dag.Value {
	g := p.g
	bits := prim.Int(t.prim().Bits())
	count := (bits.Width() + 31) / 32
	padded := prim.Int(32 * count)
	words := prim.I32
	if count > 1 {
		words = prim.Vector(prim.I32, count)
	}
	cut := slices.Clone(args)
	for i, x := range args {
		if x.typ == t {
			whole := g.Op(op.Zext, padded, g.Op(op.Bitcast, bits, p.freeze(x.value)))
			cut[i] = operand{irType(words), g.Op(op.Bitcast, words, whole)}
		}
	}
	moved := p.applyToLanes(code, irType(words), cut)
	return g.Op(op.Bitcast, t.prim(), g.Op(op.Trunc, bits, g.Op(op.Bitcast, padded, moved)))
}

// HasFlag reports whether the module has a flag, spelt as "name=value".
func (u *Unit) HasFlag(spelling string) bool {
	return slices.ContainsFunc(u.flags, func(f moduleFlag) bool { return f.name+"="+f.value == spelling })
}
