package inline

// Choosing among what the constraints allow.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// choose takes the first alternative in which every operand has a place.
func (s *statement) choose() {
	count := 1
	for _, o := range s.operands {
		count = max(count, len(o.Alternatives))
	}
	var misfit *operand
	for alternative := range count {
		s.isCrowded = false
		if misfit = s.try(alternative); misfit == nil {
			if s.isCrowded = s.needsTooMany(); s.isCrowded {
				s.try(alternative)
			}
			return
		}
	}
	what := "this value"
	if !s.g.IsConstant(misfit.argument) && misfit.Type != prim.Void {
		what = "a value of type " + misfit.Type.String()
	}
	if s.Intrinsic != "" {
		s.Failf("%s is not supported", what)
	}
	s.Failf("the constraint '%.80s' is not supported for %s", misfit.Constraint, what)
}

// needsTooMany reports whether the registers for pointers may not suffice. One may be the frame pointer.
func (s *statement) needsTooMany() bool {
	regs := s.m.Classes[s.m.ClassOf(s.m.Pointer)].Regs
	isAmong := func(r target.Reg) bool { return slices.Contains(regs, r) }
	var read, written int
	for _, o := range s.operands {
		switch {
		case o.Kind == target.InMemory && o.Indirect && s.g.Code(o.argument) != op.Slot:
			read++
		case o.Kind != target.InRegister || !slices.ContainsFunc(s.m.Classes[o.Class].Regs, isAmong):
		case !o.IsOutput:
			read++
		case o.Early && o.Tied == 0:
			read++
			written++
		default:
			written++
		}
	}
	isClobbered := func(r target.Reg) bool { return slices.Contains(s.Clobbers, r) }
	return max(read, written) >= len(slices.DeleteFunc(slices.Clone(regs), isClobbered))
}

// try returns the first operand that has no place in an alternative, or nil.
func (s *statement) try(alternative int) *operand {
	codesOf := func(o *operand) []string { return o.Alternatives[min(alternative, len(o.Alternatives)-1)] }
	isTied := make([]bool, len(s.operands))
	for i := range s.operands {
		o := &s.operands[i]
		*o = operand{AssemblyOperand: o.AssemblyOperand, argument: o.argument, result: o.result}
		o.Placed = module.Placed{}
		for _, code := range codesOf(o) {
			index, err := strconv.ParseUint(code, 10, 16)
			if err != nil {
				continue
			}
			if o.IsOutput || int(index) >= i || !s.operands[index].IsOutput || isTied[index] {
				s.Failf("the constraint '%.80s' names no output that it can be tied to", o.Constraint)
			}
			isTied[index] = true
			o.output = &s.operands[index]
			break
		}
	}
	for i := range s.operands {
		o := &s.operands[i]
		switch {
		case o.output == nil && s.place(o, s.rowsFor(codesOf(o)), isTied[i]):
		case o.output != nil && s.tie(o, s.rowsFor(codesOf(o.output))):
			o.output.Tied = i + 1
		default:
			return o
		}
	}
	return nil
}

// row is a constraint, perhaps narrowed to a register that the source names.
type row struct {
	*target.Constraint
	named target.Reg
}

func (s *statement) rowsFor(codes []string) (rows []row) {
	tables := &s.m.InlineAssembly
	for _, code := range codes {
		var named target.RegisterName
		if strings.HasPrefix(code, "{") {
			code = code[1 : len(code)-1]
			named, _ = tables.Named(code)
		}
		for i := range tables.Constraints {
			c := &tables.Constraints[i]
			isGeneral := c.Kind == target.InRegister && len(c.Members) == 0
			if named.Reg == 0 && slices.Contains(c.Codes, code) || named.Reg != 0 && !named.OnlyClobbers && isGeneral {
				rows = append(rows, row{c, named.Reg})
			}
		}
	}
	return rows
}

func (s *statement) place(o *operand, rows []row, isTied bool) bool {
	if o.Indirect && !isTied {
		return s.inMemory(o, rows) || s.inRegister(o, rows) || s.onStack(o, rows)
	}
	return s.asConstant(o, rows, false) || s.isCrowded && !isTied && s.inMemory(o, rows) || s.inRegister(o, rows) || s.onStack(o, rows) || s.inMemory(o, rows) ||
		s.asConstant(o, rows, true) || s.asCondition(o, rows) && !isTied
}

// tie gives an input the place of its output, whose rows these are.
func (s *statement) tie(o *operand, rows []row) bool {
	if o.output.isStacked {
		return s.onStack(o, rows)
	}
	if o.output.Kind == target.InMemory {
		isThere := o.Indirect && o.argument == o.output.argument
		fits := o.Type != prim.Void && o.Type.Bytes() == o.output.Type.Bytes()
		return (isThere || fits) && s.inMemory(o, rows)
	}
	rows = slices.DeleteFunc(rows, func(r row) bool { return !slices.Contains(r.Types, o.output.held) })
	return s.inRegister(o, rows)
}

func (s *statement) inMemory(o *operand, rows []row) bool {
	at := slices.IndexFunc(rows, func(r row) bool { return r.Kind == target.InMemory })
	if at >= 0 {
		o.Kind = target.InMemory
		o.Mode = rows[at].Mode
	}
	return at >= 0
}

func (s *statement) asCondition(o *operand, rows []row) bool {
	at := slices.IndexFunc(rows, func(r row) bool { return r.Kind == target.AsCondition })
	if at < 0 || !o.IsOutput || !o.Type.IsInt() || o.Type.IsVector() {
		return false
	}
	o.held = rows[at].Types[0]
	o.Kind = target.InRegister
	o.Class = s.m.ClassOf(o.held)
	o.Line = rows[at].Line
	return o.Class != 0
}

func (s *statement) asConstant(o *operand, rows []row, approximate bool) bool {
	g := s.g
	if o.IsOutput || o.Indirect || o.Type.IsVector() {
		return false
	}
	signed, isNumber := g.Sint(o.argument)
	unsigned, _ := g.Uint(o.argument)
	symbol, offset := symbolIn(g, o.argument)
	for _, r := range rows {
		number := signed
		if r.Range.Min >= 0 || o.Type == prim.I1 {
			number = int64(unsigned)
		}
		switch {
		case r.Approximate != approximate:
		case r.Kind == target.AsNumber && isNumber && r.Range.Holds(number):
			o.Placed = module.Placed{Kind: target.AsNumber, Number: number}
			return true
		case r.Kind == target.AsSymbol && symbol != 0:
			o.Placed = module.Placed{Kind: target.AsSymbol, Symbol: symbol, Number: offset}
			return true
		}
	}
	return false
}

// symbolIn returns no symbol unless v is the address of one, plus a constant.
func symbolIn(g *dag.Graph, v dag.Value) (module.SymbolID, int64) {
	var sum int64
	for g.Code(v) == op.Add {
		n, isNumber := g.Sint(g.Arg(v, 1))
		if !isNumber {
			return 0, 0
		}
		sum += n
		v = g.Arg(v, 0)
	}
	switch g.Code(v) {
	case op.Symbol, op.GotSymbol, op.TlsLocalSymbol, op.TlsInitialSymbol, op.TlsDynamicSymbol:
		id, offset := g.SymbolOf(v)
		return id, offset + sum
	}
	return 0, 0
}

// inRegister takes the type that is nearest to the operand's, and all registers that some row has for that.
func (s *statement) inRegister(o *operand, rows []row) bool {
	distance := func(t prim.Type) int {
		if t == o.Type {
			return -1
		}
		return t.Bits() - o.Type.Bits()
	}
	var best row
	for _, r := range rows {
		for _, t := range r.Types {
			fits := o.Type != prim.Void && t.Bits() >= o.Type.Bits() && s.holds(r, t)
			if fits && (best.Constraint == nil || distance(t) < distance(o.held)) {
				best, o.held = r, t
			}
		}
	}
	if best.Constraint == nil {
		return false
	}
	o.Kind = target.InRegister
	o.Class = s.m.ClassOf(o.held)
	o.signExtends = best.SignExtends
	if o.named = best.named; o.named != 0 {
		o.Among = []target.Reg{o.named}
		return true
	}
	for _, r := range rows {
		if r.named != 0 || !s.holds(r, o.held) || !slices.Contains(r.Types, o.held) {
			continue
		}
		if len(r.Members) == 0 {
			o.Among = nil
			break
		}
		o.Among = append(o.Among, r.Members...)
	}
	return true
}

// holds reports whether a row has a register for a type on this processor.
func (s *statement) holds(r row, t prim.Type) bool {
	class := s.m.ClassOf(t)
	if r.Kind != target.InRegister || class == 0 {
		return false
	}
	if r.named != 0 {
		return s.m.Classes[class].Spells(r.named) && s.m.Exists(r.named, s.m.Enabled)
	}
	return len(r.Members) == 0 || len(s.m.Existing(r.Members, s.m.Enabled)) > 0
}
