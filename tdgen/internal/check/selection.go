package check

// Selection has no fallback: whatever reaches it must have a pattern. Most operations are legal just
// because one pattern takes them with any operands. This file is about the others.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/runtime/target/opdef"
	"github.com/tdgen/tdgen/tdgen/internal/prove"
)

// takesAll returns the lowering, or else the pattern, that takes every node of a key, or nil.
func (c *checker) takesAll(p *processor, k key) *model.Rule {
	for _, r := range c.generalRules[k] {
		// Any computation may differ between the lanes of a wave.
		needsScalars := len(r.Wave.Scalar) > 0 && k.op.Pure() && len(k.op.Params) > 0
		if r.When.Holds(p.Features) && !needsScalars {
			return r
		}
	}
	return nil
}

func (c *checker) isAlwaysSelected(p *processor, k key) bool {
	return c.takesAll(p, k) != nil || slices.Contains(model.SelectedByRuntime, k.op.Name) || c.hasWaves() && isDoneByWaveRuntime(k)
}

// uncovered returns a hole unless a Legal operation can be selected in every form that legalization leaves.
func (c *checker) uncovered(p *processor, k key) *hole {
	if c.isAlwaysSelected(p, k) {
		return nil
	}
	forms := c.staticForms(k)
	if forms == nil && (k.op.Static != 0 || k.op.Is(opdef.Variadic)) && c.isMentioned(p, k) {
		return nil
	}
	if forms == nil {
		return holef("%s is Legal, but no pattern takes it with any operands", k)
	}
	for _, t := range forms {
		if c.unselected(p, t, 0) != nil {
			return holef("%s is Legal, but no pattern takes %s", k, t)
		}
	}
	return nil
}

// staticForms lists an operation with each constant that legalization may leave as its last operand,
// or returns nil if those are not known.
func (c *checker) staticForms(k key) (forms []*tree) {
	t := c.generic(k)
	if t == nil {
		return nil
	}
	limit, step := 0, 1
	isSlide := func(s target.Shuffle) bool { return s.Op == k.op.Code && s.Group > 0 && s.Kind != target.TableShuffle }
	switch slide := slices.IndexFunc(c.Tables.Shuffles, isSlide); {
	case slide >= 0:
		limit = c.Tables.Shuffles[slide].Group
	case k.op.Name == "extract" || k.op.Name == "insert":
		limit = t.args[0].typ.Lanes()
	case k.op.Name == "subvector":
		limit = t.args[0].typ.Lanes()
		step = t.typ.Lanes()
	}
	for n := 0; n < limit; n += step {
		forms = append(forms, t.with(len(t.args)-1, number(t.args[len(t.args)-1].typ, int64(n))))
	}
	return forms
}

// isMentioned reports whether some pattern or lowering has the operation in its source.
func (c *checker) isMentioned(p *processor, k key) bool {
	return slices.ContainsFunc(c.mentions[k], func(r *model.Rule) bool { return r.When.Holds(p.Features) })
}

// maxLowerings bounds a chain of lowerings. One that goes in a circle is reported as that.
const maxLowerings = 8

// unselected returns a part of a tree that no pattern covers, or nil.
func (c *checker) unselected(p *processor, t *tree, depth int) *tree {
	if t.op == nil || t.given || depth > maxLowerings {
		return nil
	}
	parts := t.args
	if !c.isAlwaysSelected(p, t.key()) {
		if b := c.firstRule(p, target.LoweringRule, t); b != nil {
			return c.unselected(p, b.build(b.rule.Result), depth+1)
		}
		b := c.firstRule(p, target.SelectionRule, t)
		if b == nil {
			return t
		}
		parts = b.inputs()
	}
	for _, part := range parts {
		if missing := c.unselected(p, part, depth); missing != nil {
			return missing
		}
	}
	return nil
}

// loweredOperations makes sure that what a lowering builds can be selected, as nothing legalizes it.
func (c *checker) loweredOperations(p *processor) {
	for _, r := range c.RulesOf(target.LoweringRule) {
		if !r.When.Holds(p.Features) {
			continue
		}
		for _, source := range c.examplesOf(r) {
			if !p.holdsAll(source) || !p.selects(source.key()) {
				continue
			}
			b := c.bind(p, r, source)
			if b == nil {
				continue
			}
			if missing := c.unselected(p, b.build(r.Result), 0); missing != nil {
				c.errorOn(p, "lowering", r.Record, "%s builds %s, for which there is no pattern", r.Name, missing.key())
			}
		}
	}
}

// examplesOf returns sources of a rule at the target's types. They are the same for all processors.
func (c *checker) examplesOf(r *model.Rule) []*tree {
	const maxTypings = 64
	if examples, known := c.examples[r]; known {
		return examples
	}
	var types []prim.Type
	for _, legal := range c.Tables.Types {
		if !slices.Contains(types, legal.Type) {
			types = append(types, legal.Type)
		}
	}
	var examples []*tree
	for _, typing := range prove.Typings(c.Model, r, types, maxTypings) {
		for _, constants := range constantsFor(r) {
			if t := c.example(r, typing, constants); t.op != nil && !slices.ContainsFunc(examples, t.equals) {
				t.markGiven()
				examples = append(examples, t)
			}
		}
	}
	c.examples[r] = examples
	return examples
}

func (c *checker) constants(p *processor) {
	rules := c.byRoot[rootKey{target.SelectionRule, c.ops["const"]}]
	for _, t := range p.types {
		takesAll := func(r *model.Rule) bool { return r.When.Holds(p.Features) && takesAllConstants(r, t) }
		if !slices.ContainsFunc(rules, takesAll) {
			c.errorOn(p, "const"+t.String(), c.target(), "no pattern takes every constant of type %s", t)
		}
	}
}

func takesAllConstants(r *model.Rule, t prim.Type) bool {
	imm := r.Source.Immediate
	switch {
	case concrete(r.Source) != t || len(r.Conditions) > 0:
		return false
	case imm == nil || t.IsVector():
		return r.Source.Kind == model.Apply
	case !imm.Ranged:
		return true
	case t.Width() >= 64:
		return false
	case imm.Unsigned:
		return imm.Min == 0 && imm.Max >= 1<<t.Width()-1
	}
	return imm.Min <= -1<<(t.Width()-1) && imm.Max >= 1<<(t.Width()-1)-1
}

// roles makes sure that the processor has the instructions that the runtime emits by itself.
func (c *checker) roles(p *processor) {
	has := func(class string, index int, opcodes ...target.Opcode) {
		for _, opcode := range opcodes {
			if opcode == 0 {
				continue
			}
			if inst := c.Insts[opcode-target.FirstOpcode]; !inst.When.Holds(p.Features) {
				c.errorOn(p, inst.Name, c.records.DerivedFrom(class)[index], "%s is needed here, but is only for processors with other features", inst.Name)
			}
		}
	}
	frame := &c.Tables.Frame
	has("Frame", 0, frame.Add, frame.AddFar, frame.Jump, frame.Push, frame.Pop)
	for i, cleanup := range c.Tables.Cleanups {
		if cleanup.When.Holds(p.Features) {
			has("Cleanup", i, cleanup.Inst)
		}
	}
	for _, t := range p.types {
		holder := c.Tables.Classes[p.classes[t]].Holder
		chosen := -1
		for i, moves := range c.Tables.Moves {
			if moves.Class == holder && moves.When.Holds(p.Features) {
				chosen = i
			}
		}
		if chosen < 0 {
			name := c.Tables.Classes[holder].Name
			c.errorOn(p, "moves", c.records.Def(name), "%s holds %s, but no Moves says how to copy and spill it", name, t)
			continue
		}
		moves := c.Tables.Moves[chosen]
		has("Moves", chosen, moves.Copy, moves.Load, moves.Store)
	}
}
