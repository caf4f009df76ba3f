package conform

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/model/meaning"
	"github.com/tdgen/tdgen/internal/support/edge"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// variant is what is run in the name of an instruction: itself, or what the tables allow in its place.
type variant struct {
	meant, run *model.Inst
	name       string
	from       []uint8 // for each operand of run, that of meant
	negated    int     // the operand that gets its opposite, or -1
	inverts    bool    // it branches where meant does not
}

func variantsOf(m *model.Model, inst *model.Inst) []variant {
	own := variant{meant: inst, run: inst, name: inst.Name, negated: -1}
	for i := range inst.Operands {
		own.from = append(own.from, uint8(i))
	}
	variants := []variant{own}
	add := func(how string, run target.Opcode) *variant {
		f := own
		f.run = m.Insts[run-target.FirstOpcode]
		f.from = slices.Clone(own.from)
		f.name += " " + how + " as " + f.run.Name
		variants = append(variants, f)
		return &variants[len(variants)-1]
	}
	x := inst.Commutes[0]
	y := inst.Commutes[1]
	if x != y {
		f := add("commuted", inst.Opcode)
		f.from[x], f.from[y] = y, x
		if inst.Negates != 0 {
			f.negated = int(inst.Negates)
		}
	}
	for _, shorter := range inst.Shorter {
		add("shortened", shorter.Inst).from = shorter.From
	}
	if inst.Far != "" {
		far := *inst
		far.Asm = inst.Far
		add("far", inst.Opcode).run = &far
	}
	if inst.Opposite != 0 {
		add("inverted", inst.Opposite).inverts = true
	} else if at := slices.IndexFunc(inst.Operands, func(o target.Operand) bool {
		return o.Kind == target.Named && len(m.Tables.Enums[o.Table].Opposite) > 0
	}); at >= 0 && inst.Is(target.Branches) {
		f := add("inverted", inst.Opcode)
		f.negated = at
		f.inverts = true
	}
	return variants
}

// trial is a variant with its operands chosen.
type trial struct {
	variant
	operands     []operand // of meant
	text, target string
	stackChange  int
	address      uint64 // in the program at hand
}

// trialsOf goes through all values of an immediate that has few, and through the ends of the others.
func (b *bench) trialsOf(f variant, least int) (trials []*trial) {
	if strings.Contains(f.run.Asm, "\n") {
		least = max(least, 4*len(f.meant.Inputs))
	}
	for _, t := range f.meant.Inputs {
		if imm := t.Immediate; imm != nil && imm.Ranged && uint64(imm.Max-imm.Min) < 16 {
			least = max(least, int(imm.Max-imm.Min+1))
		} else if imm != nil {
			least = max(least, 6)
		}
	}
	for tries := 0; len(trials) < least && tries < 1000*least; tries++ {
		t := &trial{variant: f, operands: make([]operand, len(f.meant.Operands))}
		if b.chooseRegisters(t, len(trials)) && b.chooseImmediates(t, len(trials)+tries/50*least) {
			b.spellTrial(t)
			trials = append(trials, t)
		}
	}
	return trials
}

// registersAt returns those that an operand may be given, and that a shorter form in its place takes too.
func (b *bench) registersAt(t *trial, operand int) []target.Reg {
	regs := b.registersFor(t.meant, t.meant.Operands[operand].Class)
	at := slices.Index(t.from, uint8(operand))
	if at < 0 || t.run.Operands[at].Fixed != 0 {
		return regs
	}
	taken := b.tables.Classes[t.run.Operands[at].Class].Regs
	return slices.DeleteFunc(slices.Clone(regs), func(r target.Reg) bool { return !slices.Contains(taken, r) })
}

// chooseRegisters lets operands share registers in all trials but the first, as far as the constraints allow.
func (b *bench) chooseRegisters(t *trial, n int) bool {
	var used []target.Reg
	choose := func(regs []target.Reg, fixed target.Reg) target.Reg {
		r := edge.Pick(b.Rand, regs...)
		shared := slices.DeleteFunc(slices.Clone(used), func(r target.Reg) bool { return !slices.Contains(regs, r) })
		if fixed != 0 {
			r = fixed
		} else if n%2 == 1 && len(shared) > 0 && b.IntN(3) > 0 {
			r = edge.Pick(b.Rand, shared...)
		}
		used = append(used, r)
		return r
	}
	for i, declared := range t.meant.Operands {
		switch o := &t.operands[i]; declared.Kind {
		case target.Def, target.EarlyDef, target.Use:
			if at := slices.Index(t.from, uint8(i)); at >= 0 {
				declared.Fixed = t.run.Operands[at].Fixed
			}
			o.reg = choose(b.registersAt(t, i), declared.Fixed)
			if zero := b.tables.Classes[declared.Class].Zero; zero != 0 && n == 2 && declared.Kind == target.Use && declared.Fixed == 0 && b.IntN(2) == 0 && !steers(t.meant, t.meant.Variables()[i]) {
				o.reg = zero
			}
		case target.Address:
			mode := &b.tables.AddressModes[declared.Table]
			o.form = &mode.Forms[b.IntN(len(mode.Forms))]
			if o.form.Has(target.HasBase) {
				o.reg = choose(b.registersFor(t.meant, mode.Class), 0)
			}
			if o.form.Has(target.HasIndex) {
				o.index = choose(b.registersFor(t.meant, o.form.IndexClass), 0)
				o.scale = edge.Pick(b.Rand, o.form.ScaleList()...)
			}
			r := &o.form.Displacement
			o.imm = r.RoundDown(edge.Pick(b.Rand, min(max(0, r.Min), r.Max), r.Min, r.Max, r.Min+b.Int64N(r.Max-r.Min+1)))
			switch {
			case o.form.Parts == 0:
				return false // a number cannot be aimed at the window
			case o.form.Has(target.HasSymbol) && (o.reg == 0 || o.reg != o.index):
				o.symbol = stateSymbol
				o.imm = int64(b.place(t.meant))
			case o.reg == 0:
				o.imm &^= stateAlign - 1
			case o.reg == o.index:
				return false
			}
		case target.Symbol:
			o.symbol = destination(t.meant)
			if access := accessOf(t.meant); access != nil && steers(t.meant, t.meant.Variables()[i]) {
				o.symbol = stateSymbol
				o.imm = int64(b.place(t.meant))
			}
		}
	}
	// Each input in turn shares the register of a result.
	if results := len(t.meant.Results); n%2 == 1 && results > 0 && len(used) > results {
		i := b.IntN(results)
		r := used[results+n/2%(len(used)-results)]
		if declared := t.meant.Operands[i]; declared.Kind == target.Def && declared.Fixed == 0 && slices.Contains(b.registersAt(t, i), r) {
			t.operands[i].reg = r
		}
	}
	for i, declared := range t.run.Operands {
		if declared.Tied {
			t.operands[t.from[i]].reg = t.operands[t.from[declared.TiedTo]].reg
		}
	}
	for i, x := range t.operands {
		for j, y := range t.operands[:i] {
			first := t.meant.Operands[j]
			second := t.meant.Operands[i]
			shares := y.reg != 0 && (x.reg == y.reg || x.index == y.reg)
			earlyClobber := first.Kind == target.EarlyDef && !(second.Tied && int(second.TiedTo) == j)
			if shares && (second.Kind <= target.EarlyDef || earlyClobber) {
				return false
			}
			if n == 0 && shares && first.Kind == target.Use {
				return false
			}
		}
	}
	return true
}

func (b *bench) chooseImmediates(t *trial, n int) bool {
	scope := meaning.Scope{}
	for i, v := range t.meant.Variables() {
		imm := v.Immediate
		typ := v.Type.Type
		if imm == nil {
			continue
		}
		s := edge.Scalar(b.Rand, typ)
		if span := uint64(imm.Max - imm.Min); imm.Ranged && span < 16 {
			s = prim.Number(typ, imm.Min+int64(uint64(n)%(span+1)))
		} else if imm.Ranged && n < 2 {
			s = prim.Number(typ, []int64{imm.Min, imm.Max}[n])
		}
		value := s.Int()
		if imm.Unsigned {
			value = int64(s.Bits())
		}
		if imm.Ranged && (value < imm.Min || value > imm.Max) {
			value = imm.Min + int64(s.Bits()%(uint64(imm.Max-imm.Min)+1))
		}
		t.operands[i].imm = value
		scope[v] = meaning.Uniform(typ, prim.Number(typ, value))
	}
	return !slices.ContainsFunc(t.meant.Accepts, func(accepts *model.Term) bool {
		return !new(meaning.Evaluator).Eval(accepts, scope, nil).Lanes[0].True()
	})
}

func (b *bench) spellTrial(t *trial) {
	var operands []operand
	for i, declared := range t.run.Operands {
		o := t.operands[t.from[i]]
		if i == t.negated {
			o.imm = int64(b.tables.Enums[declared.Table].Opposite[o.imm])
		}
		operands = append(operands, o)
	}
	b.labels++
	t.target = fmt.Sprint(b.tables.Syntax.PrivatePrefix, "target", b.labels)
	t.text = spell(b.tables, &t.run.Inst, t.run.Asm, spelling{operands, t.target, b.labels})
	t.stackChange, _ = b.stackChangeOf(t.meant)
}

// stackChangeOf returns what an instruction adds to the stack pointer, if that is a small constant.
func (h *harness) stackChangeOf(inst *model.Inst) (change int, ok bool) {
	pointer := h.tables.Frame.StackPointer
	if find(inst, named("ret")) != nil {
		change = h.returnAddressBytes()
	}
	for _, st := range inst.Statements {
		if st.To == nil || st.To.Fixed != pointer {
			continue
		}
		sum := st.Value
		if !named("add", "sub")(sum) || sum.Args[0].Fixed != pointer || sum.Args[1].Kind != model.Literal {
			return 0, false
		}
		if sum.Op.Name == "add" {
			change += int(sum.Args[1].Value)
		} else {
			change -= int(sum.Args[1].Value)
		}
	}
	return change, max(change, -change) <= stackBytes-stackBase
}

// destination is what serves as any symbol and as the end of any jump.
func destination(inst *model.Inst) string {
	if find(inst, named("call")) != nil {
		return calledSymbol
	}
	return jumpedSymbol
}
