package model

import (
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/runtime/target/opdef"
	"github.com/tdgen/tdgen/tdlang"
)

// typeSelection fixes the source's types, and gives an instruction's own types to inputs that have none.
func (s *scope) typeSelection(rule *Rule) {
	s.defaultTypes()
	for _, t := range rule.Matched {
		if !t.tv.root().known {
			failf("the type of %s is open, but a Pat needs all its types fixed; state it, as in i32:$a or (i32 ...)", t.brief())
		}
	}
	rule.Result.Walk(func(t *Term) {
		for i, a := range t.Args {
			if t.Kind == Instruction && a.Kind != Instruction && a.Kind != Pooled && !a.tv.root().known {
				s.fix(a.tv, t.Inst.Inputs[i].Type.Type, func() (string, *tdlang.Record) { return "it is an operand of " + t.Inst.Name, t.Inst.Record })
				s.solve()
			}
		}
	})
}

func (s *scope) checkSelection(rule *Rule) {
	root := rule.Result
	if root.Kind != Instruction && (root == rule.Source || !slices.Contains(rule.Matched, root)) {
		failf("the result of a Pat is an instruction, or (just $x) for an operand of the source")
	}
	rule.Align = 1
	root.Walk(func(t *Term) {
		if t.Kind != Instruction {
			return
		}
		if t.Inst.Guard != nil {
			failf("%s has a Guard, so only a Predication can use it", t.Inst.Name)
		}
		rule.When.Has = rule.When.Has | t.Inst.When.Has
		rule.When.Lacks = rule.When.Lacks | t.Inst.When.Lacks
		rule.Align = max(rule.Align, t.Inst.Align)
		for i, a := range t.Args {
			s.checkInput(rule, t.Inst, i, a)
		}
		if t != root && t.Inst.Is(target.Branches|target.Leaves|target.Calls) {
			failf("%s can stand only at the root of a result", t.Inst.Name)
		}
	})
	switch want := rule.Source.Type.Type; {
	case want.Kind() == prim.FlagsKind:
		s.checkFlags(root, "the result")
	case want != prim.Void:
		s.checkRegister(root, s.classesOf(want), "the result")
	}
	if kind := rule.Source.Type.Type.Kind(); root.Kind != Instruction && (kind == prim.VoidKind || kind == prim.FlagsKind || !rule.Source.Op.Pure()) {
		failf("%s needs an instruction, as it is more than a value in a register", rule.Source.brief())
	}
	var control target.InstTraits
	if rule.Source.Kind == Apply {
		control = controlTraits[rule.Source.Op.Name]
	}
	if root.Kind == Instruction && root.Inst.Traits&(target.Branches|target.Leaves|target.Returns) != control&^target.Calls {
		failf("%s and %s do not pass control in the same way", rule.Source.brief(), root.Inst.Name)
	}
	for _, t := range rule.Matched[1:] {
		if t.Kind == Apply && t.Op.Is(opdef.Writes|opdef.Pinned) {
			failf("%s can be matched only at the root", t.Op.Name)
		}
	}
}

func (s *scope) checkInput(rule *Rule, inst *Inst, i int, a *Term) {
	input := inst.Inputs[i]
	what := input.brief() + " of " + inst.Name
	matched := slices.Contains(rule.Matched, a)
	switch {
	case input.IsFlags:
		s.checkFlags(a, what)
		if a.Kind != Instruction && (!matched || a == rule.Source) {
			failf("%s takes an instruction, or flags of the source, but has %s", what, a)
		}
	case input.Class != nil:
		if a == rule.Source || a.Kind == Pooled || a.Kind == Apply && !matched && !a.IsConstant() {
			failf("%s is a register, which cannot take %s", what, a)
		}
		s.checkRegister(a, []target.ClassID{input.Class.ID}, what)
	case input.Mode != nil:
		if a.Kind == Pooled && !a.Args[0].IsConstant() || a.Kind != Pooled && (!matched || a.Type.Type != input.Type.Type) {
			failf("%s is an address, which takes a pointer of the source or (pooled $constant), but has %s", what, a)
		}
	case input.IsSymbol():
		isPooled := a.Kind == Pooled && a.Args[0].IsConstant() && input.Op.Name == "symbol"
		if !isPooled && (!matched || !a.IsSymbol()) {
			failf("%s is a symbol, but has %s", what, a)
		}
	case !a.IsScalarConstant() || a.Type.Type.Width() > 64:
		failf("%s is an immediate, but has %s", what, a)
	case a.Kind == Literal && input.Immediate.Ranged && (a.Value < input.Immediate.Min || a.Value > input.Immediate.Max):
		failf("%s takes %d to %d, but has %d", what, input.Immediate.Min, input.Immediate.Max, a.Value)
	}
}

func (s *scope) checkFlags(t *Term, what string) {
	if t.Kind == Instruction && !t.Inst.Is(target.WritesFlags) || t.Kind != Instruction && (t.Type == nil || t.Type.Type.Kind() != prim.FlagsKind) {
		failf("%s must be flags, but is %s", what, t)
	}
}

// checkRegister makes sure that a value can be in one of the classes.
func (s *scope) checkRegister(t *Term, want []target.ClassID, what string) {
	var have []target.ClassID
	switch {
	case t.Kind != Instruction:
		have = s.classesOf(t.Type.Type)
		if len(have) == 0 {
			failf("%s has the type %s, which no LegalTypes lists", t.brief(), t.Type.Type)
		}
	case len(t.Inst.Results) == 0:
		failf("%s is a register, but %s has no result", what, t.Inst.Name)
	default:
		have = []target.ClassID{t.Inst.Results[0].Class.ID}
	}
	for _, h := range have {
		for _, w := range want {
			if slices.ContainsFunc(s.Tables.Classes[h].Regs, func(r target.Reg) bool { return slices.Contains(s.Tables.Classes[w].Regs, r) }) {
				return
			}
		}
	}
	if len(want) == 0 {
		failf("%s has a type that no LegalTypes lists", what)
	}
	failf("%s is in %s, but %s is in %s", what, s.Tables.Classes[want[0]].Name, t.brief(), s.Tables.Classes[have[0]].Name)
}

func (b *builder) classesOf(t prim.Type) (classes []target.ClassID) {
	if b.hasWaves() {
		return b.classesHolding(t)
	}
	for _, row := range b.Tables.Types {
		if row.Type == t {
			classes = append(classes, row.Class)
		}
	}
	return classes
}
