package prove

// Questions about the conditions of rules, for the package check. They are asked at a few types and
// of the built-in solver, so an answer is an example, and no answer promises nothing.

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/tdgen/internal/prove/formula"
)

const (
	typingsAsked     = 2
	conditionTimeout = time.Second
)

// askAtTypes returns constants for which a question's formula holds.
func askAtTypes(m *model.Model, rule *model.Rule, question func(*query) *node) (values string, found bool) {
	candidates := []prim.Type{prim.I32, prim.I16, prim.I64, prim.I8, prim.I1, prim.F32, prim.F64, prim.Vector(prim.I32, 4), prim.Vector(prim.F32, 4)}
	asked := 0
	for types := range instancesAmong(m, rule, candidates) {
		q := newQuery(m, rule, types, nil)
		if q == nil {
			continue
		}
		if holds := question(q); !holds.Chosen {
			if answer, solution := q.Decide(formula.SAT{Timeout: conditionTimeout}, holds); answer == formula.Sometimes {
				return q.spellConstants(solution), true
			}
		}
		asked++
		if asked == typingsAsked {
			break
		}
	}
	return "", false
}

func (q *query) spellConstants(solution formula.Model) string {
	var parts []string
	for _, t := range q.rule.Matched {
		if t.Immediate == nil {
			continue
		}
		input := q.inputs[t][0]
		s, isSolved := solution[input.lanes[0].bits]
		if input.lanes[0].bits.Kind == formula.Constant {
			s, isSolved = input.lanes[0].bits.Value, true
		}
		if isSolved {
			s.Type = input.typ.Elem()
			parts = append(parts, fmt.Sprintf("$%s = %s %s", t.Name, s.Type, s))
		}
	}
	return strings.Join(parts, " and ")
}

// Rival is a rule with the shape of another. Pairs maps each term of its pattern to the other's.
type Rival struct {
	Rule  *model.Rule
	Pairs map[*model.Term]*model.Term
}

// BothApply looks for constants that meet the conditions of a rule and of its rival, and those of no earlier rule.
func BothApply(m *model.Model, rule *model.Rule, rival Rival, earlier []Rival) (values string, found bool) {
	return askAtTypes(m, rule, func(q *query) *node {
		both := q.All(q.applies, q.rivalApplies(rival))
		for _, other := range earlier {
			both = q.All(both, q.Not(q.rivalApplies(other)))
		}
		return both
	})
}

func (q *query) rivalApplies(rival Rival) *node {
	rule, own := q.rule, q.instance
	defer func() { q.rule, q.instance = rule, own }()
	q.rule = rival.Rule
	q.instance = instance{q.rule, map[*model.Term]prim.Type{}, map[*model.Term]prim.Type{}}
	applies := q.Bool(true)
	for _, t := range q.rule.Matched {
		q.instance.anchors[t] = own.of(rival.Pairs[t])
		inputs := q.inputs[rival.Pairs[t]]
		switch {
		case inputs == nil:
		case t.Kind == model.Literal:
			applies = q.All(applies, q.Op(prim.Eq, inputs[0].lanes[0].bits, q.number(inputs[0].typ, t.Value).lanes[0].bits))
		default:
			q.inputs[t] = inputs
			applies = q.All(applies, q.isInRange(t))
		}
	}
	if !q.instance.mayHold(q.rule.Checks) || !q.instance.holdsNumbers(q.rule.LeastWidths()) {
		return q.Bool(false)
	}
	for _, condition := range q.rule.Conditions {
		holds := q.constant(condition).lanes[0]
		applies = q.All(applies, holds.bits, q.Not(holds.poison))
	}
	return applies
}

// isInRange holds where a matched constant lies in the range of its immediate, if it has one.
func (q *query) isInRange(t *model.Term) *node {
	imm := t.Immediate
	if imm == nil || !imm.Ranged {
		return q.Bool(true)
	}
	extend := prim.Sext
	if imm.Unsigned {
		extend = prim.Zext
	}
	return q.inRange(q.Resize(extend, 64, q.inputs[t][0].lanes[0].bits), imm)
}

// PoisonedCondition looks for constants at which the source has a value, and only poison keeps the conditions from holding.
func PoisonedCondition(m *model.Model, rule *model.Rule) (values string, found bool) {
	return askAtTypes(m, rule, func(q *query) *node {
		matters, isPoison := q.Not(q.source.undefined), q.Bool(false)
		for _, l := range q.before.lanes {
			matters = q.All(matters, q.Not(l.poison))
		}
		for _, t := range rule.Matched {
			matters = q.All(matters, q.isInRange(t))
		}
		for _, part := range conjunctsOf(rule.Conditions) {
			holds := q.constant(part).lanes[0]
			matters = q.All(matters, q.Any(holds.bits, holds.poison))
			isPoison = q.Any(isPoison, holds.poison)
		}
		return q.All(isPoison, matters)
	})
}

func conjunctsOf(conditions []*model.Term) (parts []*model.Term) {
	for _, t := range conditions {
		if t.Kind == model.Apply && t.Op.Prim == prim.And {
			parts = slices.Concat(parts, conjunctsOf(t.Args))
		} else {
			parts = append(parts, t)
		}
	}
	return parts
}
