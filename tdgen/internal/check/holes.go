package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/runtime/target/opdef"
	"github.com/tdgen/tdgen/tdlang"
)

// hole is a way from an operation to one that nothing handles.
type hole struct{ path []string }

func (h *hole) after(step string) *hole {
	if h == nil {
		return nil
	}
	return &hole{append([]string{step}, h.path...)}
}

// Operations that every function may need, and those that only some programs use.
var (
	essential = []string{"symbol", "got_symbol", "slot", "outgoing", "brcond", "call", "ret"}
	optional  = []string{"indirect_br", "trap", "fence", "tls_local_symbol", "tls_initial_symbol", "tls_dynamic_symbol"}
)

func (c *checker) holes(p *processor) {
	whole := c.records.DerivedFrom("Target")[0]
	for _, t := range []prim.Type{prim.I1, c.Tables.Pointer} {
		if !p.holds(t) {
			c.report(c.holeSeverity(), t.String(), whole, fmt.Sprintf("on %s, no LegalTypes lists %s, which every target needs", p.Name, t))
			return
		}
	}
	c.declaredLegal(p)
	c.loweredOperations(p)
	// On a machine with waves, the runtime copies words, makes constants and lays out the frame with the Wave's instructions.
	if !c.hasWaves() {
		c.moves(p)
	}
	for _, t := range p.types {
		if !c.hasWaves() && !slices.ContainsFunc(c.byRoot[rootKey{target.SelectionRule, c.ops["const"]}], func(r *model.Rule) bool { return p.takesAllConstants(r, t) }) {
			c.report(c.holeSeverity(), "const"+t.String(), whole, fmt.Sprintf("on %s, no pattern takes every constant of type %s", p.Name, t))
		}
	}
	var absent []string
	for _, name := range slices.Concat(essential, optional) {
		k := key{op: c.ops[name]}
		needed := slices.Contains(essential, name) || name == "indirect_br" && c.Tables.Tuning.MinJumpTableCases > 0
		if h := c.resolve(p, k); h != nil && needed {
			c.reportHole(p, whole, k, h)
		} else if h != nil {
			absent = append(absent, name)
		}
	}
	if len(absent) > 0 {
		c.report(tdlang.Remark, "optional", whole, fmt.Sprintf("on %s, programs that need these are refused as not supported: %s", p.Name, strings.Join(absent, ", ")))
	}
	for _, k := range c.scalarOperations(p) {
		if h := c.resolve(p, k); h != nil && c.hasWaves() && k.op.Prim == prim.Frem {
			c.report(tdlang.Remark, k.String(), whole, fmt.Sprintf("on %s, which has no library, %s is refused as not supported", p.Name, k))
		} else if h != nil {
			c.reportHole(p, whole, k, h)
		}
	}
}

// holeSeverity is milder on a machine with waves, where the runtime does a part of the selection itself.
func (c *checker) holeSeverity() tdlang.Severity {
	if c.hasWaves() {
		return tdlang.Warning
	}
	return tdlang.Error
}

// reportHole reports only the first path to each hole.
func (c *checker) reportHole(p *processor, at *tdlang.Record, k key, h *hole) {
	if end := h.path[len(h.path)-1]; !c.reported[end] {
		c.reported[end] = true
		c.report(c.holeSeverity(), end, at, fmt.Sprintf("on %s, nothing handles %s: %s", p.Name, k, strings.Join(h.path, "; ")))
	}
}

func (p *processor) takesAllConstants(r *model.Rule, t prim.Type) bool {
	imm := r.Source.Immediate
	coversRange := imm != nil && (!imm.Ranged || t.Width() < 64 &&
		(imm.Unsigned && imm.Min == 0 && imm.Max >= 1<<t.Width()-1 || !imm.Unsigned && imm.Min <= -1<<(t.Width()-1) && imm.Max >= 1<<(t.Width()-1)-1))
	return concrete(r.Source) == t && r.When.Holds(p.Features) && len(r.Conditions) == 0 && (r.Source.Kind == model.Apply || coversRange && !t.IsVector())
}

// declaredLegal makes sure that each operation that an Actions record leaves for selection has a pattern.
func (c *checker) declaredLegal(p *processor) {
	for _, a := range c.Tables.Actions {
		k, from := key{c.Ops[a.Op], a.Types}, c.ActionRecords[a]
		if from == nil || p.actions[k] != a || !a.When.Holds(p.Features) || !p.holds(k.types[0]) || !k.op.Narrowing && !p.holds(k.types[1]) {
			continue
		}
		if h := c.resolve(p, k); h != nil && a.How != target.Expand {
			c.reportHole(p, from, k, h)
		}
	}
}

// loweredOperations makes sure that what a lowering builds can be selected, as nothing legalizes it.
func (c *checker) loweredOperations(p *processor) {
	for _, r := range c.Rules {
		if r.Kind != target.LoweringRule || !r.When.Holds(p.Features) || !p.reaches(r) {
			continue
		}
		for _, t := range r.Builds() {
			k := keyOf(t, concrete)
			mayMatch := func(pat *model.Rule) bool { return pat.When.Holds(p.Features) && mentions(pat, k) }
			if t.Type.How == model.Concrete && !t.Legal && !p.selects(k) && !(t.Op.IsConversion() && k.types[0] == k.types[1]) &&
				!slices.ContainsFunc(c.RulesOf(target.SelectionRule), mayMatch) {
				c.report(c.holeSeverity(), "lowering", r.Record, fmt.Sprintf("on %s, %s builds %s, for which there is no pattern", p.Name, r.Name, k))
			}
		}
	}
}

func mentions(r *model.Rule, k key) bool {
	return slices.ContainsFunc(r.Matched, func(t *model.Term) bool { return t.Op == k.op && t.Kind == model.Apply && keyOf(t, concrete) == k })
}

// reaches reports whether all of a rule's types are fixed and legal.
func (p *processor) reaches(r *model.Rule) bool {
	return !slices.ContainsFunc(r.Matched, func(t *model.Term) bool {
		return t.Type.How != model.Concrete || !t.IsConstant() && !p.holds(concrete(t))
	})
}

func (c *checker) moves(p *processor) {
	for _, t := range p.types {
		holder := c.Tables.Classes[p.classes[t]].Holder
		if !slices.ContainsFunc(c.Tables.Moves, func(m target.Moves) bool { return m.Class == holder && m.When.Holds(p.Features) }) {
			name := c.Tables.Classes[holder].Name
			c.report(c.holeSeverity(), "moves", c.records.Def(name), fmt.Sprintf("on %s, %s holds %s, but no Moves says how to copy and spill it", p.Name, name, t))
		}
	}
}

// scalarOperations lists the prelude's computations and accesses on each legal scalar type.
// The vector legalizer can always fall back on those, given a vector's load and store.
func (c *checker) scalarOperations(p *processor) (keys []key) {
	for _, t := range slices.Backward(p.types) {
		if t.Width() > 1 {
			keys = append(keys, key{c.ops["load"], [2]prim.Type{t}}, key{c.ops["store"], [2]prim.Type{t}})
		}
		for _, o := range c.Ops[1:c.FirstTargetOp] {
			if !t.IsVector() && o.Is(opdef.Lanewise) && o.Key[1] == opdef.NoType && o.Prim != prim.Bswap && !isMask(o) && c.typesOf(key{o, [2]prim.Type{t}}) != nil {
				keys = append(keys, key{o, [2]prim.Type{t}})
			}
		}
	}
	return keys
}

func isMask(o *model.Op) bool { return strings.HasPrefix(o.Name, "mask_") || o.Name == "blend" }

// typesOf gives the types of an operation's result and parameters at a key, or nil if it has no such form.
func (c *checker) typesOf(k key) func(*model.Term) prim.Type {
	anchor := func(t *model.Term) prim.Type {
		if typ, ok := k.op.KeyType(t, k.types); ok {
			return typ
		}
		return c.Tables.Pointer
	}
	for _, t := range append([]*model.Term{k.op.Result}, k.op.Params...) {
		if t.Type.How == model.OfTerm && !t.Type.Allows(anchor(t.Type.Term)) {
			return nil
		}
	}
	return func(t *model.Term) prim.Type { return t.Type.Eval(anchor) }
}

// resolve follows the legalizer's choices from an operation, and returns nil if they end in patterns or routines.
func (c *checker) resolve(p *processor, k key) *hole {
	if h, ok := p.resolved[k]; ok {
		return h
	}
	p.resolved[k] = &hole{[]string{k.String() + " leads back to itself"}}
	p.resolved[k] = c.follow(p, k)
	return p.resolved[k]
}

func (c *checker) follow(p *processor, k key) *hole {
	switch a := p.actions[k]; {
	case !p.holds(k.types[0]) || !k.op.Narrowing && !p.holds(k.types[1]):
		return nil // the legalizer splits or widens it, into operations that are checked by themselves
	case a.How == target.Legal && p.covered[k] == nil && !slices.Contains(model.SelectedByRuntime, k.op.Name) && !c.isLegalByParts(p, k):
		return &hole{[]string{k.String() + " is Legal, but no pattern takes it with any operands"}}
	case a.How == target.Legal:
		return nil
	case a.How == target.Call && !p.libCalls[k]:
		return &hole{[]string{k.String() + " is a Call, but no LibCall names its routine"}}
	case a.How == target.Call:
		return nil
	case a.How == target.Promote, a.How == target.Through:
		next := k
		if next.types[0] = a.Type; !p.holds(a.Type) {
			return &hole{[]string{fmt.Sprintf("%s goes through %s, which is not legal", k, a.Type)}}
		}
		if k.types[1] != prim.Void && !k.op.Narrowing {
			return nil
		}
		return c.resolve(p, next).after(fmt.Sprintf("%s is done in %s", k, a.Type))
	}
	return c.expand(p, k)
}

// isLegalByParts reports whether patterns take the operation for the constants that legalization leaves.
// On a machine with waves the runtime shapes addresses and moves registers' parts itself, so its word is taken.
func (c *checker) isLegalByParts(p *processor, k key) bool {
	return c.hasWaves() || (k.op.Static != 0 || k.op.Is(opdef.Variadic)) && slices.ContainsFunc(slices.Concat(c.byRoot[rootKey{target.SelectionRule, k.op}], c.byRoot[rootKey{target.LoweringRule, k.op}]),
		func(r *model.Rule) bool { return r.When.Holds(p.Features) && keyOf(r.Source, concrete) == k })
}

func (c *checker) expand(p *processor, k key) *hole {
	t := k.types[0]
	with := func(o *model.Op, t prim.Type) key { return key{o, [2]prim.Type{t}} }
	if p.libCalls[k] || t.IsVector() && k.op.Pure() || k.op.IsConversion() || k.types[1] != prim.Void || k.op.Name == "select" && t.IsInt() || k.op.Is(opdef.MayTrap) {
		return nil // the legalizer has ways of its own for these
	}
	for _, relative := range []opdef.Code{k.op.Inverse, k.op.Swapped} {
		if relative != 0 && p.selects(with(c.Ops[relative], t)) {
			return nil
		}
	}
	found := &hole{[]string{k.String() + " has no pattern, expansion or library routine"}}
	if body := k.op.Body; body != nil {
		if found = c.resolveAll(p, builtBy(body), c.typesOf(k)).after(k.String() + " is expanded by its meaning"); found == nil {
			return nil
		}
	}
	for _, r := range c.byRoot[rootKey{target.ExpansionRule, k.op}] {
		if b := c.bindAll(p, r, k); b != nil {
			if found = c.resolveAll(p, r.Builds(), b.typeOf).after(fmt.Sprintf("%s is expanded by %s", k, r.Name)); found == nil {
				return nil
			}
			break
		}
	}
	for _, wide := range append(slices.Clone(p.types), prim.I32, prim.I64) {
		if t.IsInt() && wide.IsInt() && wide.Wider(t) && k.op.Name != "freeze" && (p.holds(wide) || p.libCalls[with(k.op, wide)]) {
			widened := k
			if widened.types[0] = wide; k.op.Name == "load" || k.op.Name == "store" {
				widened = c.widerAccess(p, k, wide)
			}
			if k.op.Pure() && c.resolve(p, widened) == nil || !k.op.Pure() && p.selects(widened) {
				return nil
			}
			if k.op.Pure() {
				found = c.resolve(p, widened).after(fmt.Sprintf("%s is done in %s", k, wide))
			}
		}
	}
	if t.IsFloat() && (k.op.Name == "load" || k.op.Name == "store") {
		return c.resolve(p, with(k.op, t.AsInt()))
	}
	return found
}

func (c *checker) widerAccess(p *processor, k key, wide prim.Type) (access key) {
	for _, name := range map[string][]string{"load": {"anyextload", "zextload", "sextload"}, "store": {"truncstore"}}[k.op.Name] {
		if access = (key{c.ops[name], [2]prim.Type{wide, k.types[0]}}); p.selects(access) {
			break
		}
	}
	return access
}

func builtBy(body *model.Term) (built []*model.Term) {
	body.Walk(func(t *model.Term) {
		if t.Kind == model.Apply && !t.IsConstant() {
			built = append(built, t)
		}
	})
	return built
}

func (c *checker) resolveAll(p *processor, terms []*model.Term, typeOf func(*model.Term) prim.Type) *hole {
	for _, t := range terms {
		if h := c.resolve(p, keyOf(t, typeOf)); h != nil {
			return h
		}
	}
	return nil
}

// bindAll matches an expansion against an operation on operands of which nothing is known.
func (c *checker) bindAll(p *processor, r *model.Rule, k key) *binding {
	typeOf := c.typesOf(k)
	if typeOf == nil {
		return nil
	}
	root := &tree{op: k.op, typ: typeOf(k.op.Result)}
	for i, param := range k.op.Params {
		root.args = append(root.args, &tree{name: fmt.Sprint("x", i), typ: typeOf(param)})
	}
	return c.bind(p, r, root)
}
