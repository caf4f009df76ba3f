package model

// A claim is what a pass takes for granted because a record says so. Each is put as a rule that
// is never applied, but judged like the others. For example, the frame is made with Frame's Add:
//
//	def : Frame<SP, FP, ADDI, JMP>;    claims    Pat<(add $a, imm:$amount), (ADDI $a, $amount)>
//
// The readers of the records have checked their shapes, so nothing here can fail.

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

// Claims returns rules that are never applied, but must hold for what the description says
// of its operations and instructions.
func (m *Model) Claims() []*Rule { return m.claims() }

type claimer struct {
	*builder
	claims []*Rule
	seen   map[string]bool
}

func (b *builder) deriveClaims() []*Rule {
	c := &claimer{builder: b, seen: map[string]bool{}}
	c.claimOperations()
	c.claimActions()
	c.claimInstructions()
	c.claimRoles()
	c.claimScheduling()
	c.claimSequences()
	return c.claims
}

// claim adds that a result may stand for a source. The types of both are concrete.
func (c *claimer) claim(at *tdlang.Record, name string, source, result *Term, conditions ...*Term) {
	c.add(at, name, &Rule{Source: source, Result: result, Conditions: conditions})
}

// add completes a rule. It skips a repetition, as where several instructions read the flags alike.
func (c *claimer) add(at *tdlang.Record, name string, rule *Rule) {
	rule.Record = at
	rule.identify(fmt.Sprint(rule.Source, rule.Source.Type.Type, rule.Result, rule.Conditions))
	key := fmt.Sprint(name, rule.Hash)
	if c.seen[key] {
		return
	}
	c.seen[key] = true
	c.claims = append(c.claims, rule)

	rule.Name = name
	rule.Place = c.place(at)
	rule.InPrelude = c.inPrelude[at]
	rule.Before, rule.After = true, true
	rule.Kind = target.LoweringRule
	if rule.Result.Kind == Instruction {
		rule.Kind = target.SelectionRule
	}
	if rule.Matched == nil {
		rule.Matched = rule.inputsAndSource()
	}
}

// inputsAndSource lists the source's terms, the root first, and then the inputs that only
// the other side reads. Those may be anything.
func (r *Rule) inputsAndSource() (terms []*Term) {
	r.Source.Walk(func(t *Term) { terms = append(terms, t) })
	slices.Reverse(terms)
	for _, other := range append([]*Term{r.Result}, r.Conditions...) {
		other.Walk(func(t *Term) {
			if t.Kind == Variable && !slices.Contains(terms, t) {
				terms = append(terms, t)
			}
		})
	}
	return terms
}

func (inst *Inst) valueOf(wanted func(to *Term) bool) *Term {
	return inst.Statements[slices.IndexFunc(inst.Statements, func(st Statement) bool { return st.To != nil && wanted(st.To) })].Value
}

var boolType = concrete(prim.I1)

func concrete(t prim.Type) *TypeExpr { return &TypeExpr{How: Concrete, Type: t} }

func unknown(name string, t prim.Type) *Term {
	return &Term{Kind: Variable, Name: name, Type: concrete(t)}
}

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
		replacements[t] = &changed
		if slices.Equal(changed.Args, t.Args) {
			replacements[t] = t
		}
	}
	return replacements[t]
}
