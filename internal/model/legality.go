package model

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/runtime/target/opdef"
	"github.com/tdgen/tdgen/tdlang"
)

// SelectedByRuntime names the operations that need no pattern.
var SelectedByRuntime = []string{"phi", "incoming", "result", "opaque", "freeze", "undef", "poison",
	"barrier", "br", "br_unwound", "unreachable", "get_stack", "set_stack", "frame_address",
	"intrinsic_value", "intrinsic_effect", "intrinsic_result", "inline_assembly", "inline_assembly_result"}

// HowNames are the prelude's names for target.How.
var HowNames = []string{"Expand", "Legal", "Promote", "Call", "Through"}

func (b *builder) readLegality() {
	d := &b.Tables
	seen := map[target.Action]bool{}
	add := func(row target.Action) {
		if !seen[row] {
			seen[row] = true
			d.Actions = append(d.Actions, row)
		}
	}
	for _, name := range append([]string{"const"}, SelectedByRuntime...) {
		o := b.Op(name)
		if o.Key[0] == opdef.NoType {
			add(target.Action{Op: o.Code, How: target.Legal})
			continue
		}
		for _, t := range d.Types {
			add(target.Action{Op: o.Code, Types: [2]prim.Type{t.Type}, How: target.Legal, When: t.When})
		}
	}
	for _, r := range b.Rules {
		if r.TakesAll() {
			add(r.legality())
		} else if step, ok := r.shiftStep(); ok {
			d.ShiftSteps = append(d.ShiftSteps, step)
		}
	}
	b.each("Actions", b.readActions)
	b.each("MathSuffix", func(r *tdlang.Record) {
		d.MathSuffixes = append(d.MathSuffixes, target.MathSuffix{Type: typeOf(ref(r, "Type")), Suffix: text(r, "Suffix")})
	})
	b.each("LibCall", func(r *tdlang.Record) {
		if b.isForOtherPointers(r) {
			return
		}
		call := target.LibCall{Op: b.ops[ref(r, "Op")].Code, Name: text(r, "Name")}
		types := typeList(r, "Types")
		if len(types) > len(call.Types) || call.Name == "" {
			failf("a LibCall needs a name, and at most %d types", len(call.Types))
		}
		copy(call.Types[:], types)
		b.checkKey(b.Ops[call.Op], call.Types)
		d.LibCalls = append(d.LibCalls, call)
	})
}

// Without returns the model that a description without one of the rules would have, but with the same numbers for the others.
func (m *Model) Without(deleted *Rule) *Model {
	rest := *m
	rest.rulesByKind = maps.Clone(m.rulesByKind)
	rest.rulesByKind[deleted.Kind] = slices.DeleteFunc(slices.Clone(m.RulesOf(deleted.Kind)), func(r *Rule) bool { return r == deleted })
	if !deleted.TakesAll() {
		return &rest
	}
	row := deleted.legality()
	alsoGives := func(r *Rule) bool { return r != deleted && r.When == row.When && r.TakesAll() && r.legality() == row }
	if m.ActionRecords[row] == nil && !slices.ContainsFunc(m.Rules, alsoGives) {
		rest.Tables.Actions = slices.DeleteFunc(slices.Clone(m.Tables.Actions), func(a target.Action) bool { return a == row })
	}
	if slices.Contains(deleted.Wave.Scalar, deleted.Source) {
		isOwn := func(a target.Action) bool { return a.Op == row.Op && a.Types == row.Types }
		rest.Tables.Wave.ScalarOps = slices.DeleteFunc(slices.Clone(m.Tables.Wave.ScalarOps), isOwn)
	}
	return &rest
}

// legality returns the row that follows from a rule that TakesAll.
func (r *Rule) legality() target.Action {
	return target.Action{Op: r.Source.Op.Code, Types: r.Source.KeyTypes(), How: target.Legal, When: r.When}
}

// shiftStep returns the step that a rule makes possible, if it takes every scalar shift by one amount.
func (r *Rule) shiftStep() (step target.ShiftStep, ok bool) {
	root := r.Source
	if r.Kind < target.LoweringRule || root.Kind != Apply || root.Flags != 0 || root.OneUse || len(r.Conditions) > 0 {
		return step, false
	}
	if p := root.Op.Prim; p != prim.Shl && p != prim.Lshr && p != prim.Ashr {
		return step, false
	}
	value, amount := root.Args[0], root.Args[1]
	takesAnyValue := value.Kind == Variable && !value.OneUse && value.Immediate == nil
	isScalar := root.Type.How == Concrete && !root.Type.Type.IsVector()
	step = target.ShiftStep{Op: root.Op.Code, Type: root.Type.Type, Amount: int(amount.Value), When: r.When}
	return step, takesAnyValue && isScalar && amount.Kind == Literal && step.Amount > 0
}

func (b *builder) sortActions() {
	slices.SortStableFunc(b.Tables.Actions, func(x, y target.Action) int { return cmp.Compare(x.Op, y.Op) })
}

func (b *builder) readActions(r *tdlang.Record) {
	action := ref(r, "Action")
	how := slices.Index(HowNames, text(action, "How"))
	if how < 0 {
		failf("%q is no action", text(action, "How"))
	}
	row := target.Action{How: target.How(how), Type: typeOf(ref(action, "Type")), When: b.condition(r)}
	for _, o := range refs(r, "Ops") {
		isStructural := o.Name() == "const" || slices.Contains(SelectedByRuntime, o.Name())
		isPlainAccess := b.ops[o].Narrowing || o.Name() == "load" || o.Name() == "store"
		if isStructural && row.How != target.Legal || isPlainAccess && row.How == target.Call {
			failf("the action %s is not supported for %s", text(action, "How"), o)
		}
		for _, first := range typeList(r, "Types") {
			for _, second := range typeList(r, "SecondTypes") {
				row.Op, row.Types = b.ops[o].Code, [2]prim.Type{first, second}
				if b.ops[o].Narrowing && !first.Wider(second) {
					continue
				}
				b.checkKey(b.ops[o], row.Types)
				if row.How == target.Promote || row.How == target.Through {
					checkDetour(b.ops[o], row)
				}
				b.ActionRecords[row] = r
				b.Tables.Actions = append(b.Tables.Actions, row)
			}
		}
	}
}

// checkDetour refuses a Promote or a Through whose steps would not be well typed. Whether they
// give the right value is a claim.
func checkDetour(o *Op, a target.Action) {
	first, second, middle := a.Types[0], a.Types[1], a.Type
	if a.How == target.Promote && !middle.Wider(first) && !middle.Wider(second) {
		failf("%s cannot be promoted to %s, which is no wider", first, middle)
	}
	var fits bool
	switch {
	case o.Prim == prim.Bitcast:
		fits = middle.Bits() == first.Bits()
	case o.Prim.Converts():
		fits = middle.SameShape(first) && (middle.Kind() == first.Kind() || middle.Kind() == second.Kind())
	case o.Narrowing:
		fits = middle.IsInt() && (middle == second || middle.Wider(second))
	case o.Name == "load" || o.Name == "store":
		fits = first.IsInt() && !first.IsVector() && middle.IsInt() && middle.Wider(first)
	case first.IsFloat():
		fits = o.Pure() && o.Is(opdef.Lanewise) && second == prim.Void && middle.IsFloat() && middle.Wider(first) && !first.IsVector()
	default:
		fits = o.Pure() && middle.IsInt() && middle.Wider(first)
	}
	if !fits {
		failf("%s of %s cannot be done by way of %s", o.Name, first, middle)
	}
}

func (b *builder) checkKey(o *Op, types [2]prim.Type) {
	want := 0
	for _, source := range o.Key {
		if source != opdef.NoType {
			want++
		}
	}
	if (types[0] != prim.Void) != (want > 0) || (types[1] != prim.Void) != (want > 1) {
		failf("%s is keyed by %s", o.Name, count(want, "type"))
	}
}

// TakesAll reports whether the rule lowers or selects every node of its root's operation and key.
func (r *Rule) TakesAll() bool {
	root := r.Source
	if r.Kind < target.LoweringRule || root.Kind != Apply || root.Flags != 0 || root.OneUse || len(r.Conditions) > 0 || r.Align > 1 ||
		root.Op.Narrowing && root.Memory == prim.Void {
		return false
	}
	for _, t := range r.Matched {
		if t.Type.How != Concrete {
			return false
		}
	}
	for i, a := range root.Args {
		static := root.Op.Static>>i&1 != 0
		if a.Kind != Variable || a.OneUse || slices.Index(root.Args, a) != i || a.Immediate != nil && (!static || a.Immediate.Ranged && !a.Immediate.Record.IsA("NamedImmediate")) {
			return false
		}
	}
	return true
}
