package conform

// No instruction need load or store the flags as a whole. A setter, which is an instruction such
// as a comparison, gives them a value that its meaning tells. Observers, which are all the
// conditional branches on them, show what they are afterwards.

import (
	"errors"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/model/meaning"
	"github.com/tdgen/tdgen/internal/support/edge"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

const (
	maxSetterInputs = 2
	maxObservers    = 64
)

// observer is a branch on the flags, with its condition if it takes one.
type observer struct {
	inst      *model.Inst
	condition int64
}

func (h *harness) chooseFlagInsts() error {
	readsFlags := false
	var ways []string
	for _, inst := range h.model.Insts {
		readsFlags = readsFlags || inst.Is(target.ReadsFlags)
		if !inst.When.Holds(h.features) || strings.Contains(inst.Asm, "\n") || len(inst.Implicit)+len(inst.Clobbers) > 0 {
			continue
		}
		h.addObservers(inst)
		if flags := h.flagsSetBy(inst); flags != nil && !slices.Contains(ways, flags.Op.Name) {
			ways = append(ways, flags.Op.Name)
			h.setters = append(h.setters, inst)
		}
	}
	h.observers = h.observers[:min(len(h.observers), maxObservers)]
	if readsFlags && (len(h.setters) == 0 || len(h.observers) == 0) {
		return errors.New("the harness needs an instruction that sets all the flags from registers, and one that branches on them")
	}
	return nil
}

func (h *harness) addObservers(inst *model.Inst) {
	if !inst.Is(target.ReadsFlags) || len(inst.Statements) != 1 || !named("brcond")(inst.Statements[0].Value) {
		return
	}
	switch {
	case len(inst.Operands) == 0:
		h.observers = append(h.observers, observer{inst, 0})
	case len(inst.Operands) == 1 && inst.Operands[0].Kind == target.Named:
		for n := inst.Inputs[0].Immediate.Min; n <= inst.Inputs[0].Immediate.Max; n++ {
			h.observers = append(h.observers, observer{inst, n})
		}
	}
}

// flagsSetBy returns the flags of an instruction that can serve as a setter, or nil.
func (h *harness) flagsSetBy(inst *model.Inst) *model.Term {
	if inst.Traits&^(target.KeepsHolder|target.ZeroExtends) != target.WritesFlags || len(inst.Inputs) > maxSetterInputs || len(inst.Results) > 1 {
		return nil
	}
	for i, t := range inst.Variables() {
		if t.Class == nil || t.Fixed != 0 || t.Early || t.Type.Type.IsVector() || h.setterRegister(inst, i) == 0 {
			return nil
		}
	}
	for _, st := range inst.Statements {
		if st.To.IsFlags && st.Value.Kind == model.Apply && len(st.Value.Args) > 0 {
			return st.Value
		}
	}
	return nil
}

// setterRegister returns the register for an operand of a setter, or zero.
func (h *harness) setterRegister(inst *model.Inst, i int) target.Reg {
	declared := inst.Operands[i]
	regs := h.tables.Existing(h.tables.Classes[declared.Class].Regs, h.features)
	if declared.Tied {
		i = int(declared.TiedTo)
	}
	if i >= len(regs) || h.moves[regs[i]] == nil {
		return 0
	}
	return regs[i]
}

func (h *harness) writeSetters(l *listing) {
	for n, inst := range h.setters {
		l.addf("%s%d:", setterSymbol, n)
		operands := make([]operand, len(inst.Operands))
		for i := range operands {
			operands[i].reg = h.setterRegister(inst, i)
			if input := i - len(inst.Results); input >= 0 {
				l.add(h.reloadText(operands[i].reg, h.setterInputs[input]))
			}
		}
		l.add(h.spell(inst, "", operands...), h.jumpText(loadSymbol))
	}
}

// writeObservers stores the address of the trial for each branch that is not taken.
func (h *harness) writeObservers(l *listing) {
	l.add(h.reloadText(h.spare, h.trialWord))
	for i, o := range h.observers {
		taken := fmt.Sprint(h.tables.Syntax.PrivatePrefix, "observed", i)
		l.add(h.spell(o.inst, taken, operand{imm: o.condition}), h.spillText(h.spare, h.observed[i]), taken+":")
	}
}

// setting is a way to give the flags a value.
type setting struct {
	setter int
	inputs []meaning.Value
	flags  uint64
}

// findSettings returns a setting for each value of the flags that it comes upon.
func (b *bench) findSettings() (settings []setting) {
	found := map[uint64]setting{}
	for n, inst := range b.setters {
		for range 200 {
			s := setting{setter: n}
			scope := meaning.Scope{}
			for _, t := range inst.Inputs {
				scope[t] = meaning.Scalar(edge.Scalar(b.Rand, t.Type.Type))
				s.inputs = append(s.inputs, scope[t])
			}
			flags := new(meaning.Evaluator).Eval(b.flagsSetBy(inst), maps.Clone(scope), nil).Lanes[0]
			if flags.State != prim.Defined || b.dependsOnNoise(b.flagsSetBy(inst), scope) {
				continue
			}
			s.flags = flags.Bits()
			if _, known := found[s.flags]; !known {
				found[s.flags] = s
				settings = append(settings, s)
			}
		}
	}
	return settings
}

func (b *bench) dependsOnNoise(t *model.Term, scope meaning.Scope) bool {
	under := func(fill int64) prim.Scalar {
		eval := meaning.Evaluator{Noise: func(t prim.Type) prim.Scalar { return filled(t, fill) }}
		return eval.Eval(t, maps.Clone(scope), nil).Lanes[0]
	}
	return !under(0).Equal(under(-1))
}

// vague is some bits, of which the open ones may be anything.
type vague struct{ bits, open uint64 }

// observe returns a bit for each observer that is taken.
func (b *bench) observe(flags vague) vague {
	flags.bits &^= flags.open
	seen, known := b.observations[flags]
	if known {
		return seen
	}
	const maxOpenFlags = 12
	switch lowest := flags.open & -flags.open; {
	case bits.OnesCount64(flags.open) > maxOpenFlags:
		seen.open = ^uint64(0)
	case lowest != 0:
		rest := flags.open &^ lowest
		without := b.observe(vague{flags.bits, rest})
		with := b.observe(vague{flags.bits | lowest, rest})
		seen = vague{with.bits, with.open | without.open | (with.bits ^ without.bits)}
	default:
		for i, o := range b.observers {
			if o.isTaken(flags.bits) {
				seen.bits |= 1 << i
			}
		}
	}
	b.observations[flags] = seen
	return seen
}

func (o observer) isTaken(flags uint64) bool {
	scope := meaning.Scope{}
	for _, t := range o.inst.Inputs {
		scope[t] = number(t.Type.Type, uint64(o.condition))
		if t.IsFlags {
			scope[t] = number(t.Type.Type, flags)
		}
	}
	return new(meaning.Evaluator).Eval(o.inst.Statements[0].Value.Args[0], scope, nil).Lanes[0].True()
}
