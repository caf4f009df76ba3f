package model

import (
	"math"
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

// fusion is a Fusion record. Its instructions are the first, the second and the fused one.
type fusion struct {
	target.Fusion
	record *tdlang.Record
	insts  [3]*Inst
	// variables holds an unknown for each register and number, from one on.
	variables []*Term
	// results holds the operand through which each variable is last written.
	results    map[uint8]*Term
	isRegister uint16
	isComplete bool // all variables are known
}

func (b *builder) readFusion(r *tdlang.Record) {
	f := &fusion{record: r, variables: []*Term{nil}, results: map[uint8]*Term{}}
	for i, name := range []string{"First", "Second", "Fused"} {
		f.isComplete = name == "Fused"
		f.insts[i], f.Operands[i] = b.readFusionPart(f, field[*tdlang.Dag](r, name))
	}
	first, second, fused := f.insts[0], f.insts[1], f.insts[2]
	f.Second, f.Fused, f.When = second.Opcode, fused.Opcode, fused.When
	for i := range first.Results {
		f.Written |= 1 << f.Operands[0][i].Register
	}
	for _, binding := range f.Operands[1] {
		f.Named |= 1 << binding.Register &^ 1
	}
	b.checkFusedResults(f)
	f.checkAccesses()

	s := &b.Tables.Scheduling
	s.Insts[first.Opcode].Fusions = append(s.Insts[first.Opcode].Fusions, f.Fusion)
	s.Insts[first.Opcode].Fuses = true
	s.Insts[second.Opcode].Fuses = true
	s.FusesFrame = s.FusesFrame || first.Opcode == b.Tables.Frame.Add && second.Is(target.Stores)
	b.fusions = append(b.fusions, f)
}

func (b *builder) readFusionPart(f *fusion, d *tdlang.Dag) (*Inst, []target.Binding) {
	record, _ := d.Operator.(*tdlang.Record)
	inst := b.insts[record]
	if inst == nil {
		failf("a Fusion is made of instructions, but has %s", d)
	}
	row := &b.Tables.Scheduling.Insts[inst.Opcode]
	isFixed := func(o target.Operand) bool { return o.Fixed != 0 || o.Kind == target.Symbol }
	usesMore := len(row.Reads)+len(row.Writes)+len(inst.Clobbers) > 0 || inst.Is(target.ReadsFlags|target.WritesFlags)
	if usesMore || inst.Guard != nil || !inst.hasOnlyPlainEffects() || slices.ContainsFunc(inst.Operands, isFixed) {
		failf("%s cannot be part of a Fusion: it may only compute, load and store, without a Guard, flags, symbols or fixed registers", inst.Name)
	}
	if len(d.Args) != len(inst.Operands) {
		failf("%s has %d operands, counting its results, but is given %d", inst.Name, len(inst.Operands), len(d.Args))
	}
	bindings := make([]target.Binding, len(d.Args))
	for i, t := range inst.Variables() {
		binding, arg := &bindings[i], d.Args[i]
		switch {
		case t.Class != nil:
			binding.Register = f.variable(arg, t.Type.Type, true)
		case t.Mode != nil:
			if parts := operandsOf(arg, "add", 2); parts != nil {
				arg = parts[0]
				f.readNumber(binding, parts[1])
			}
			binding.Register = f.variable(arg, t.Type.Type, true)
		default:
			f.readNumber(binding, arg)
			if f.isComplete {
				binding.Range = rangeOf(inst, t)
			}
		}
		if i < len(inst.Results) && !f.isComplete {
			f.results[binding.Register] = t
		}
		if declared := inst.Operands[i]; declared.Tied && binding.Register != bindings[declared.TiedTo].Register {
			failf("%s of %s is tied to a result, so both need the same name", t.brief(), inst.Name)
		}
	}
	return inst, bindings
}

// operandsOf returns those of an argument that applies an operator to as many, or else nil.
func operandsOf(arg tdlang.Arg, operator string, count int) []tdlang.Arg {
	if d, ok := arg.Value.(*tdlang.Dag); ok && d.Operator.String() == operator && len(d.Args) == count {
		return d.Args
	}
	return nil
}

func (f *fusion) readNumber(binding *target.Binding, arg tdlang.Arg) {
	if n, ok := arg.Value.(tdlang.Int); ok {
		binding.Plus = int64(n)
		return
	}
	if sum := operandsOf(arg, "add", 2); sum != nil {
		if n, ok := sum[1].Value.(tdlang.Int); ok {
			arg, binding.Plus = sum[0], int64(n)
		}
	}
	if negation := operandsOf(arg, "neg", 1); negation != nil {
		arg, binding.Negated = negation[0], true
	}
	binding.Number = f.variable(arg, prim.I64, false)
}

func (f *fusion) variable(arg tdlang.Arg, t prim.Type, isRegister bool) uint8 {
	if _, isBare := arg.Value.(tdlang.Unset); !isBare || arg.Name == "" {
		failf("%s cannot stand here: a register is $r, a number 4, $n, (neg $n) or (add $n, 4), and an address $r or (add $r, NUMBER)", arg)
	}
	at := 1 + slices.IndexFunc(f.variables[1:], func(v *Term) bool { return v.Name == arg.Name })
	switch {
	case at > 0:
	case f.isComplete:
		failf("$%s is no operand of the two instructions that fuse", arg.Name)
	case len(f.variables) > target.MaxFusionVariables:
		failf("a Fusion has at most %d names", target.MaxFusionVariables)
	default:
		at = len(f.variables)
		f.variables = append(f.variables, unknown(arg.Name, t))
		if isRegister {
			f.isRegister |= 1 << at
		}
	}
	if isRegister != (f.isRegister>>at&1 != 0) {
		failf("$%s names both a register and a number", arg.Name)
	}
	if known := f.variables[at].Type.Type; known != t {
		failf("$%s holds an %s in one operand and an %s in another", arg.Name, known, t)
	}
	return uint8(at)
}

// rangeOf returns the values of an immediate, which must be all that there is to know of them.
func rangeOf(inst *Inst, t *Term) target.Range {
	imm := t.Immediate
	r := target.Range{Min: imm.Min, Max: imm.Max}
	switch {
	case imm.Record.IsA("MultipleRange"):
		r.LowZeros = uint8(bits.TrailingZeros(uint(alignment(imm.Record, "Multiple"))))
	case stated(imm.Record, "Accepts") != nil:
		failf("%s of %s must be a plain range or a MultipleRange, as it comes of a Fusion", t.brief(), inst.Name)
	case !imm.Ranged:
		shift := 64 - t.Type.Type.Width()
		r = target.Range{Min: math.MinInt64 >> shift, Max: math.MaxInt64 >> shift}
		if imm.Unsigned {
			r.Min = 0
		}
	}
	return r
}

// checkFusedResults sees that the fused instruction writes the same registers, and as much of them.
func (b *builder) checkFusedResults(f *fusion) {
	fused := f.insts[2]
	var seen []uint8
	for i, result := range fused.Results {
		variable := f.Operands[2][i].Register
		original := f.results[variable]
		if original == nil || slices.Contains(seen, variable) {
			failf("%s writes $%s more often than the two instructions do", fused.Name, f.variables[variable].Name)
		}
		seen = append(seen, variable)
		zeroes := b.Tables.Classes[result.Class.ID].ZeroesHolder && !fused.Is(target.KeepsHolder)
		if b.Tables.Classes[original.Class.ID].ZeroesHolder && !zeroes {
			failf("%s does not clear the rest of $%s", fused.Name, f.variables[variable].Name)
		}
	}
	if len(seen) != len(f.results) {
		failf("%s writes %d registers, but the two instructions write %d", fused.Name, len(seen), len(f.results))
	}
}

// checkAccesses sees that the fused instruction has accesses of the same kinds, in the same order.
func (f *fusion) checkAccesses() {
	first, second, fused := f.insts[0], f.insts[1], f.insts[2]
	isAlike := func(a, b *Term) bool {
		sameValue := !isStore(a) || a.Args[0].Type.Type == b.Args[0].Type.Type
		return a.Op == b.Op && a.Type.Type == b.Type.Type && a.Memory == b.Memory && sameValue
	}
	isMoreAligned := func(part *Inst) bool { return part.Is(target.Loads|target.Stores) && fused.Align > part.Align }
	switch {
	case first.Is(target.Stores) && second.Is(target.Loads):
		failf("%s may load what %s stores, which one instruction cannot", second.Name, first.Name)
	case !slices.EqualFunc(slices.Concat(first.effects(), second.effects()), fused.effects(), isAlike):
		failf("%s must have the loads and stores of %s and then those of %s", fused.Name, first.Name, second.Name)
	case isMoreAligned(first) || isMoreAligned(second):
		failf("%s needs more alignment than the accesses that it stands for", fused.Name)
	}
}
