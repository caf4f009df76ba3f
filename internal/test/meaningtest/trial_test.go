package meaningtest

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/model/meaning"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// form is what is run in the name of an instruction: itself, or what the tables allow in its place.
type form struct {
	meant, run *model.Inst
	name       string
	from       []uint8 // for each operand of run, that of meant
	negated    int     // the operand that gets its opposite, or -1
	inverts    bool    // it branches where meant does not
}

func formsOf(m *model.Model, inst *model.Inst) []form {
	own := form{meant: inst, run: inst, name: inst.Name, negated: -1}
	for i := range inst.Operands {
		own.from = append(own.from, uint8(i))
	}
	forms := []form{own}
	add := func(how string, run target.Opcode) *form {
		f := own
		f.run = m.Insts[run-target.FirstOpcode]
		f.from = slices.Clone(own.from)
		f.name += " " + how + " as " + f.run.Name
		forms = append(forms, f)
		return &forms[len(forms)-1]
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
	return forms
}

// operand is a register, an immediate, or an address whose displacement is the immediate.
type operand struct {
	reg, index target.Reg
	imm, scale int64
}

// trial is a form with its operands chosen.
type trial struct {
	form
	operands []operand // of meant
	text     string
	stub     int
}

// trialsOf goes through all values of an immediate that has few, and through the ends of the others.
func (b *bench) trialsOf(f form, least int) (trials []*trial) {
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
		t := &trial{form: f, operands: make([]operand, len(f.meant.Operands))}
		if b.chooseRegisters(t, len(trials)) && b.chooseImmediates(t, len(trials)+tries/50*least) {
			t.text = b.spell(t)
			trials = append(trials, t)
		}
	}
	return trials
}

// chooseRegisters lets operands share registers in all trials but the first, as far as the constraints allow.
func (b *bench) chooseRegisters(t *trial, n int) bool {
	var used []target.Reg
	choose := func(class target.ClassID, fixed target.Reg) target.Reg {
		regs := b.tables.Classes[class].Regs
		r := pick(b.Rand, regs...)
		shared := slices.DeleteFunc(slices.Clone(used), func(r target.Reg) bool { return !slices.Contains(regs, r) })
		if fixed != 0 {
			r = fixed
		} else if n%2 == 1 && len(shared) > 0 && b.IntN(3) > 0 {
			r = pick(b.Rand, shared...)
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
			o.reg = choose(declared.Class, declared.Fixed)
			if zero := b.tables.Classes[declared.Class].Zero; zero != 0 && n == 2 && declared.Kind == target.Use && declared.Fixed == 0 && b.IntN(2) == 0 && !steers(t.meant, t.meant.Variables()[i]) {
				o.reg = zero
			}
		case target.Address:
			mode := &b.tables.AddressModes[declared.Table]
			shape := pick(b.Rand, slices.DeleteFunc([]string{mode.Base, mode.BaseIndex, mode.Index, mode.Symbol}, func(s string) bool { return s == "" })...)
			if strings.Contains(shape, "$b") {
				o.reg = choose(mode.Class, 0)
			}
			if strings.Contains(shape, "$i") {
				o.index = choose(mode.Class, 0)
				o.scale = int64(pick(b.Rand, mode.Scales...))
			}
			o.imm = pick(b.Rand, 0, mode.Min, mode.Max, mode.Min+b.Int64N(mode.Max-mode.Min+1))
			if o.reg == 0 {
				o.imm = b.place(t.meant) - o.scale*b.Int64N(100)
			} else if o.reg == o.index {
				return false
			}
		}
	}
	// Each input in turn shares the register of a result.
	if results := len(t.meant.Results); n%2 == 1 && results > 0 && len(used) > results {
		i := b.IntN(results)
		r := used[results+n/2%(len(used)-results)]
		if declared := t.meant.Operands[i]; declared.Kind == target.Def && declared.Fixed == 0 && slices.Contains(b.tables.Classes[declared.Class].Regs, r) {
			t.operands[i].reg = r
		}
	}
	for i, declared := range t.run.Operands {
		if declared.Tied {
			t.operands[t.from[i]].reg = t.operands[0].reg
		}
	}
	for i, x := range t.operands {
		for j, y := range t.operands[:i] {
			first := t.meant.Operands[j]
			second := t.meant.Operands[i]
			shares := y.reg != 0 && (x.reg == y.reg || x.index == y.reg)
			earlyClobber := first.Kind == target.EarlyDef && !second.Tied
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
		s := edge(b.Rand, typ)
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

var placeholder = regexp.MustCompile(`\$.`)

func (b *bench) spell(t *trial) string {
	t.stub = b.stubs
	b.stubs++
	return placeholder.ReplaceAllStringFunc(t.run.Asm, func(code string) string {
		switch code {
		case "$$":
			return "$"
		case "$t":
			return fmt.Sprint(".Ltarget", t.stub)
		case "$u":
			return fmt.Sprint("_", t.stub)
		}
		i := int(code[1] - '0')
		declared := t.run.Operands[i]
		o := t.operands[t.from[i]]
		switch declared.Kind {
		case target.Signed:
			return strconv.FormatInt(o.imm, 10)
		case target.Unsigned:
			return strconv.FormatUint(uint64(o.imm), 10)
		case target.Named:
			enum := b.tables.Enums[declared.Table]
			if i == t.negated {
				return enum.Names[enum.Opposite[o.imm]]
			}
			return enum.Names[o.imm]
		case target.Symbol:
			if isThreadLocal(t.run) {
				return "perThread"
			}
			return map[int64]string{jumpedAt: "jumped", calledAt: "called"}[destination(t.run)]
		case target.Address:
			return b.spellAddress(&b.tables.AddressModes[declared.Table], o)
		}
		return b.tables.Classes[declared.Class].Names[o.reg]
	})
}

func (b *bench) spellAddress(mode *target.AddressMode, o operand) string {
	shape := mode.Base
	displacement := strconv.FormatInt(o.imm, 10)
	switch {
	case o.reg == 0 && o.index == 0:
		shape = mode.Symbol
		displacement = fmt.Sprintf("page+%d", o.imm-pageAt)
	case o.reg == 0:
		shape = mode.Index
	case o.index != 0:
		shape = mode.BaseIndex
	}
	if mode.OmitZero && o.imm == 0 {
		displacement = ""
	}
	names := b.tables.Classes[mode.Class].Names
	return strings.NewReplacer("$b", names[o.reg], "$i", names[o.index], "$s", fmt.Sprint(o.scale), "$d", displacement).Replace(shape)
}

// find returns the first operation of a meaning that has a property, or nil.
func find(inst *model.Inst, property func(*model.Term) bool) (found *model.Term) {
	for _, st := range inst.Statements {
		st.Value.Walk(func(t *model.Term) {
			if found == nil && t.Kind == model.Apply && property(t) {
				found = t
			}
		})
	}
	return found
}

func named(names ...string) func(*model.Term) bool {
	return func(t *model.Term) bool { return slices.Contains(names, t.Op.Name) }
}

func isThreadLocal(inst *model.Inst) bool {
	return find(inst, func(t *model.Term) bool { return strings.HasPrefix(t.Op.Name, "tls_") }) != nil
}

// destination is the address that serves as any symbol and as the end of any jump.
func destination(inst *model.Inst) int64 {
	if find(inst, named("call")) != nil {
		return calledAt
	}
	return jumpedAt
}

func newRand(name string) *rand.Rand {
	var key [32]byte
	for i := range len(name) {
		key[i%len(key)] ^= name[i]
	}
	return rand.New(rand.NewPCG(rand.NewChaCha8(key).Uint64(), *seed))
}
