package llvmir

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

const prefetchName = "llvm.prefetch"

// findIntrinsic looks among the common intrinsics, and then among those that the description names.
func (u *Unit) findIntrinsic(name string) *intrinsic {
	if isNamed(name, prefetchName) {
		return &intrinsic{"prefetch", "vp*", 0, u.instructionsNamed(name).orElse(nothing)}
	}
	if in := findIntrinsic(name); in != nil {
		return in
	}
	named := u.instructionsNamed(name)
	for _, in := range u.options.Intrinsics {
		if isNamed(name, in.Name) && in.Link != op.Invalid {
			return &intrinsic{strings.TrimPrefix(in.Name, intrinsicPrefix), ".8ii", in.Link, linkOfChain}
		}
		if isNamed(name, in.Name) {
			return &intrinsic{strings.TrimPrefix(in.Name, intrinsicPrefix), "v* .*", in.Op, named.orElse(targetOperation(in.When))}
		}
	}
	if named.rows == nil {
		return u.assemblyIntrinsic(name)
	}
	return &intrinsic{strings.TrimPrefix(named.rows[0].Name, intrinsicPrefix), "v* .*", 0, named.orElse(named.refuse)}
}

// isNamed reports whether a name is that of an intrinsic, perhaps followed by types.
func isNamed(name, intrinsic string) bool {
	rest, ok := strings.CutPrefix(name, intrinsic)
	return ok && (rest == "" || rest[0] == '.' && spellsType(rest[1:]))
}

func targetOperation(when target.Condition) expander {
	return func(p *parser, c *callSite) dag.Value {
		types := make([]prim.Type, len(p.arguments))
		for i := range p.arguments {
			types[i] = p.arguments[i].typ.prim()
		}
		hasAggregate := c.result.isComposite() || slices.Contains(types, prim.Void)
		if hasAggregate || !p.g.Ops[c.intrinsic.code].WellTyped(c.result.prim(), types) {
			p.unsupported(c.at, intrinsicPrefix+c.intrinsic.name+" with these types")
		}
		if p.machine != nil && !when.Holds(p.machine.Enabled) {
			p.refuseProcessor(c, when)
		}
		c.flags = 0
		return direct(p, c)
	}
}

// refuseProcessor names the features that an intrinsic needs, but for those that others of them imply.
func (p *parser) refuseProcessor(c *callSite, when target.Condition) {
	m := p.machine
	missing := when.Has &^ m.Enabled
	for i, f := range m.Features {
		if missing>>i&1 != 0 {
			missing &^= f.Implies &^ (1 << i)
		}
	}
	var needs []string
	for i, f := range m.Features {
		if missing>>i&1 != 0 {
			needs = append(needs, "+"+f.Name)
		} else if when.Lacks&m.Enabled>>i&1 != 0 {
			needs = append(needs, "-"+f.Name)
		}
	}
	p.unsupported(c.at, fmt.Sprintf("%s%s on a processor without %s", intrinsicPrefix, c.intrinsic.name, strings.Join(needs, ",")))
}

// instructions are those that one name in IR may stand for.
type instructions struct {
	name string
	rows []*target.InstIntrinsic
}

func (u *Unit) instructionsNamed(name string) instructions {
	named := instructions{name: name}
	for i := range u.options.InstIntrinsics {
		if row := &u.options.InstIntrinsics[i]; isNamed(name, row.Name) {
			named.rows = append(named.rows, row)
		}
	}
	return named
}

// orElse builds a call as an instruction if one fits, and leaves it to the other expander if not.
func (in instructions) orElse(other expander) expander {
	return func(p *parser, c *callSite) dag.Value {
		if row, runs := in.choose(p, c); runs {
			return in.build(p, c, row)
		}
		return other(p, c)
	}
}

func (in instructions) refuse(p *parser, c *callSite) dag.Value {
	if row, _ := in.choose(p, c); row != nil {
		p.refuseProcessor(c, row.When)
	}
	p.unsupported(c.at, intrinsicPrefix+c.intrinsic.name+" with these types or constants")
	return 0
}

// choose returns the first row that fits the call and that the processor runs, or else one that only fits.
func (in instructions) choose(p *parser, c *callSite) (chosen *target.InstIntrinsic, runs bool) {
	if p.machine == nil {
		return nil, false
	}
	for _, row := range in.rows {
		switch {
		case !p.fitsInstruction(c, row):
		case row.When.Holds(p.machine.Enabled):
			return row, true
		case chosen == nil || chosen.When.Lacks&p.machine.Enabled != 0:
			chosen = row
		}
	}
	return chosen, false
}

func (p *parser) fitsInstruction(c *callSite, row *target.InstIntrinsic) bool {
	if len(p.arguments) != len(row.Arguments) {
		return false
	}
	for i, want := range row.Arguments {
		x := p.arguments[i].operand
		if want.Type != prim.Void && !fitsRegister(x.typ, want.Type) {
			return false
		}
		if _, ok := p.immediate(row, want, x); want.Type == prim.Void && !ok {
			return false
		}
	}
	if c.result == voidType {
		return true
	}
	leaves := p.leaves(c.result)
	if len(leaves) > len(row.Results) {
		return false
	}
	for i, l := range leaves {
		if !fitsRegister(l.typ, row.Results[i]) {
			return false
		}
	}
	return true
}

func fitsRegister(t irType, want prim.Type) bool {
	return t.isSimple() && t.space() == 0 && t.prim().Bits() == want.Bits() && t.prim().Lanes() == want.Lanes()
}

// immediate returns an argument as a number, if it is one that the row takes.
func (p *parser) immediate(row *target.InstIntrinsic, want target.IntrinsicArgument, x operand) (n int64, ok bool) {
	if !x.typ.isSimple() || !x.typ.isInt() {
		return 0, false
	}
	v := p.withoutHoles(x.value)
	if want.Least < 0 {
		n, ok = p.g.Sint(v)
	} else {
		var bits uint64
		bits, ok = p.g.Uint(v)
		n = int64(bits)
	}
	operands := p.machine.Insts[row.Inst].Operands[len(row.Results):]
	if int(want.Input) < len(operands) {
		if format := p.machine.FormatOf(&operands[want.Input]); format != nil && format.Values != nil {
			ok = ok && slices.Contains(format.Values, n)
		}
	}
	return n, ok && want.Least <= n && n <= want.Greatest
}

// withoutHoles fills the undef and poison lanes of a constant with its first lane, which is how clang passes a scalar.
func (p *parser) withoutHoles(v dag.Value) dag.Value {
	g := p.g
	if !g.Type(v).IsVector() || !g.IsConstant(v) {
		return v
	}
	lanes := g.Lanes(v)
	for i, lane := range lanes {
		if lane.State != prim.Defined {
			lanes[i] = lanes[0]
		}
	}
	return g.ConstLanes(g.Type(v), lanes)
}

func (in instructions) build(p *parser, c *callSite, row *target.InstIntrinsic) dag.Value {
	g := p.g
	if p.unit.options.KeepsIntrinsics {
		return p.addCall(&callSite{address: g.Routine(in.name), result: c.result, fixed: len(p.arguments)})
	}
	inst := &p.machine.Insts[row.Inst]
	inputs := make([]dag.Value, len(inst.Operands)-len(row.Results))
	for i, want := range row.Arguments {
		x := p.arguments[i].operand
		if want.Type != prim.Void {
			inputs[want.Input] = g.Op(op.Bitcast, want.Type, x.value)
		} else if int(want.Input) < len(inputs) {
			n, _ := p.immediate(row, want, x)
			inputs[want.Input] = g.Int(g.Module.Pointer, n)
		}
	}
	if c.result.isSimple() && !inst.Is(target.Loads|target.Stores|target.HasEffects) {
		v := g.Make(op.IntrinsicValue, row.Results[0], 0, uint64(row.Inst), inputs...)
		return g.Op(op.Bitcast, c.result.prim(), v)
	}
	effect := g.Make(op.IntrinsicEffect, prim.Void, 0, uint64(row.Inst), inputs...)
	if c.result == voidType {
		return 0
	}
	return p.assemble(c.result, func(i int, l leaf) dag.Value {
		return g.Op(op.Bitcast, l.typ.prim(), g.Make(op.IntrinsicResult, row.Results[i], 0, uint64(i), effect))
	})
}
