package model

// Some records let later passes change instructions: a Shorter form, opposite branches and
// conditions, a ZeroTest. What each takes for granted is put as a rule here, for the prover.

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

// Claims returns rules that are never applied, but must hold for what the description says of its instructions.
func (m *Model) Claims() []*Rule { return m.claims() }

type claimer struct {
	*builder
	claims []*Rule
	seen   map[string]bool
}

func (b *builder) deriveClaims() []*Rule {
	c := &claimer{builder: b, seen: map[string]bool{}}
	for _, inst := range b.Insts {
		for _, shorter := range refs(inst.Record, "Shorter") {
			c.claimShorter(inst, b.insts[shorter])
		}
		c.claimOppositeConditions(inst)
	}
	for _, r := range b.records.DerivedFrom("OppositeBranches") {
		c.claimOppositeBranches(r, b.insts[ref(r, "A")], b.insts[ref(r, "B")])
	}
	for _, r := range b.records.DerivedFrom("ZeroTest") {
		c.claimZeroTest(r)
	}
	return c.claims
}

// claim skips a repetition, as where several instructions read the flags alike.
func (c *claimer) claim(at *tdlang.Record, name string, source, result *Term, conditions ...*Term) {
	rule := &Rule{Record: at, Source: source, Result: result, Conditions: conditions, Before: true, After: true}
	rule.identify(fmt.Sprint(source, result, conditions))
	if key := fmt.Sprint(name, rule.Hash); !c.seen[key] {
		c.seen[key], c.claims = true, append(c.claims, rule)
	}
	rule.Name, rule.Place, rule.Kind = name, c.place(at), target.LoweringRule
	if result.Kind == Instruction {
		rule.Kind = target.SelectionRule
	}
	source.Walk(func(t *Term) { rule.Matched = append(rule.Matched, t) })
	slices.Reverse(rule.Matched)
	// An input that only one side reads may be anything.
	(&Term{Kind: Apply, Args: append([]*Term{result}, conditions...)}).Walk(func(t *Term) {
		if t.Kind == Variable && !slices.Contains(rule.Matched, t) {
			rule.Matched = append(rule.Matched, t)
		}
	})
}

func (c *claimer) claimShorter(inst, shorter *Inst) {
	result := &Term{Kind: Instruction, Inst: shorter}
	for _, input := range shorter.Inputs {
		same := func(own *Term) bool { return own.Name == input.Name }
		if at := slices.IndexFunc(inst.Inputs, same); at >= 0 {
			input = inst.Inputs[at]
		}
		result.Args = append(result.Args, input)
	}
	at := slices.IndexFunc(inst.Statements, func(st Statement) bool { return len(inst.Results) == 0 || st.To == inst.Results[0] })
	if at >= 0 {
		c.claim(inst.Record, shorter.Name+" for "+inst.Name, inst.Statements[at].Value, result, inst.Accepts...)
	}
}

// decider returns the condition of a branch, or of a select whose sides may change places.
func (inst *Inst) decider() *Term {
	for _, st := range inst.Statements {
		if t := st.Value; t.Kind == Apply && (t.Op.Name == "brcond" || t.Op.Name == "select" && inst.Negates != 0) {
			return t.Args[0]
		}
	}
	return nil
}

func (c *claimer) claimOppositeConditions(inst *Inst) {
	decider := inst.decider()
	for i, t := range inst.Variables() {
		if decider == nil || inst.Operands[i].Kind != target.Named {
			continue
		}
		enum := c.Tables.Enums[inst.Operands[i].Table]
		for value, opposite := range enum.Opposite {
			under := func(n int) *Term { return decider.with(map[*Term]*Term{t: literal(t.Type, int64(n))}) }
			c.claim(t.Immediate.Record, fmt.Sprintf("%s as the opposite of %s", enum.Names[opposite], enum.Names[value]), c.negated(under(value)), under(int(opposite)))
		}
	}
}

func (c *claimer) claimOppositeBranches(r *tdlang.Record, a, b *Inst) {
	if a.decider() == nil || b.decider() == nil {
		return
	}
	same := map[*Term]*Term{}
	for i, input := range b.Inputs[:min(len(a.Inputs), len(b.Inputs))] {
		if input.Type.Type == a.Inputs[i].Type.Type {
			same[input] = a.Inputs[i]
		}
	}
	for _, t := range b.Implicit {
		if at := slices.IndexFunc(a.Implicit, func(own *Term) bool { return own.Fixed == t.Fixed && own.Type.Type == t.Type.Type }); at >= 0 {
			same[t] = a.Implicit[at]
		}
	}
	c.claim(r, b.Name+" as the opposite of "+a.Name, c.negated(a.decider()), b.decider().with(same))
}

func (c *claimer) claimZeroTest(r *tdlang.Record) {
	test, readings := c.insts[ref(r, "Test")], c.flagReadings()
	for _, record := range refs(r, "Insts") {
		inst, tested := c.insts[record], map[*Term]*Term{}
		for _, input := range test.Inputs {
			tested[input] = c.resized(inst.valueOf(func(to *Term) bool { return to == inst.Results[0] }), input.Type)
		}
		isFlags := func(to *Term) bool { return to.IsFlags }
		for _, reading := range readings {
			under := func(flags *Term) *Term { return reading.term.with(map[*Term]*Term{reading.flags: flags}) }
			listed := literal(boolType, 0)
			for _, n := range numbers(r, "Conditions") {
				listed = c.applied("or", boolType, listed, c.applied("eq", boolType, reading.condition, literal(reading.condition.Type, n)))
			}
			c.claim(r, inst.Name+" for "+test.Name, under(test.valueOf(isFlags).with(tested)), under(inst.valueOf(isFlags)), listed)
		}
	}
}

// flagReading is a part of an instruction's meaning that depends on the flags and on a NamedImmediate.
type flagReading struct{ term, flags, condition *Term }

func (c *claimer) flagReadings() (readings []flagReading) {
	for _, inst := range c.Insts {
		named := slices.IndexFunc(inst.Operands, func(o target.Operand) bool { return o.Kind == target.Named })
		if !inst.Is(target.ReadsFlags) || named < 0 {
			continue
		}
		flags, condition := inst.Inputs[len(inst.Inputs)-1], inst.Variables()[named]
		for _, st := range inst.Statements {
			st.Value.Walk(func(t *Term) {
				if (slices.Contains(t.Args, flags) || t == st.Value && t == flags) && !slices.ContainsFunc(readings, func(r flagReading) bool { return r.term.String() == t.String() }) {
					readings = append(readings, flagReading{t, flags, condition})
				}
			})
		}
	}
	return readings
}

func (inst *Inst) valueOf(wanted func(to *Term) bool) *Term {
	return inst.Statements[slices.IndexFunc(inst.Statements, func(st Statement) bool { return st.To != nil && wanted(st.To) })].Value
}

var boolType = &TypeExpr{How: Concrete, Type: prim.I1}

func literal(t *TypeExpr, n int64) *Term { return &Term{Kind: Literal, Value: n, Type: t} }

func (c *claimer) applied(name string, t *TypeExpr, args ...*Term) *Term {
	return &Term{Kind: Apply, Op: c.Op(name), Args: args, Type: t}
}

func (c *claimer) negated(t *Term) *Term { return c.applied("xor", boolType, t, literal(boolType, -1)) }

// resized reads a register that holds t at another type.
func (c *claimer) resized(t *Term, as *TypeExpr) *Term {
	switch from := t.Type.Type; {
	case from == as.Type:
		return t
	case from.Bits() == as.Type.Bits():
		return c.applied("bitcast", as, t)
	case from.Bits() > as.Type.Bits():
		return c.applied("trunc", as, t)
	}
	return c.applied("anyext", as, t)
}

// with returns t with some of its parts replaced. The map receives the copies that this takes.
func (t *Term) with(replacements map[*Term]*Term) *Term {
	if replacements[t] == nil {
		changed := *t
		changed.Args = slices.Clone(t.Args)
		for i, a := range t.Args {
			changed.Args[i] = a.with(replacements)
		}
		if replacements[t] = &changed; slices.Equal(changed.Args, t.Args) {
			replacements[t] = t
		}
	}
	return replacements[t]
}
