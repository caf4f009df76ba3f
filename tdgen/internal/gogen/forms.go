package gogen

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/runtime/target/opdef"
)

// A nodePath names a node by the way to it: "v" is the root, and "v_1_0" the first operand of its second.
type nodePath string

const root nodePath = "v"

func (p nodePath) child(i int) nodePath { return p + "_" + nodePath(strconv.Itoa(i)) }

func (p nodePath) split() (parent nodePath, index int) {
	at := strings.LastIndexByte(string(p), '_')
	index, _ = strconv.Atoi(string(p[at+1:]))
	return p[:at], index
}

func (p nodePath) within(q nodePath) bool {
	rest, ok := strings.CutPrefix(string(p), string(q))
	return ok && (rest == "" || rest[0] == '_')
}

// form is a rule with one order of its commutative operands, as a list of tests on nodes.
// (add (mul $a, 2), $c) has two: Op(v_0) is mul, then IsNumber(v_0_1, 2); and the same of v_1.
type form struct {
	rule  *model.Rule
	tests []*test
	paths map[*model.Term]nodePath
}

// maxCommuted bounds the forms of a rule at 2 to this power.
const maxCommuted = 6

func (m *matcher) formsOf(rule *model.Rule) (forms []form) {
	var commuted []*model.Term
	for _, t := range rule.Matched {
		if matchesBothWays(t) && len(commuted) < maxCommuted {
			commuted = append(commuted, t)
		}
	}
	mayFail := len(rule.Conditions) > 0 || rule.Kind != target.SelectionRule && len(rule.Checks) > 0
	for choice := range 1 << len(commuted) {
		f := form{rule: rule, paths: map[*model.Term]nodePath{}}
		m.describe(&f, rule.Source, root, func(t *model.Term) bool {
			at := slices.Index(commuted, t)
			return at >= 0 && choice>>at&1 != 0
		})
		m.describeWhole(&f)
		if mayFail || !slices.ContainsFunc(forms, func(earlier form) bool { return slices.Equal(earlier.tests, f.tests) }) {
			forms = append(forms, f)
		}
	}
	return forms
}

// matchesBothWays reports whether a pattern must try both orders of a term's operands.
// A constant needs only one, since the builder puts it on the right.
func matchesBothWays(t *model.Term) bool {
	if t.Kind != model.Apply || !t.Op.Is(opdef.Commutative) {
		return false
	}
	return t.Args[0] != t.Args[1] && !isConstant(t.Args[0]) && !isConstant(t.Args[1])
}

func isConstant(t *model.Term) bool {
	return t.Kind == model.Literal || t.Immediate != nil || t.Kind == model.Apply && len(t.Args) == 0 && t.IsConstant() || t.LiteralLanes() != nil
}

func (m *matcher) describe(f *form, t *model.Term, p nodePath, exchanged func(*model.Term) bool) {
	add := func(tests ...*test) { f.tests = append(f.tests, tests...) }
	if first, ok := f.paths[t]; ok {
		add(m.askSame(first, p))
		return
	}
	f.paths[t] = p
	lanes := t.LiteralLanes()
	if p != root && t.Kind == model.Apply && lanes == nil {
		add(m.askOp(p, t.Op))
	} else if p != root && isConstant(t) {
		add(m.askOp(p, m.Op("const")))
	}
	for _, c := range f.rule.Checks {
		if isTypeTest(c) && c.A.Term == t {
			add(m.askType("Type", p, c.B.Type))
		}
	}
	switch imm := t.Immediate; {
	case t.Kind == model.Literal:
		add(m.ask("IsNumber", p, t.Value))
	case imm != nil && imm.Ranged && imm.Unsigned:
		add(m.ask("InUnsignedRange", p, imm.Min, imm.Max))
	case imm != nil && imm.Ranged:
		add(m.ask("InRange", p, imm.Min, imm.Max))
	case imm != nil:
		add(m.ask("IsImmediate", p))
	}
	if lanes != nil && p != root {
		add(m.askLanes(p, lanes))
		return
	}
	if t.OneUse {
		add(m.ask("HasOneUse", p))
	}
	if t.Kind != model.Apply {
		return
	}
	add(m.operationTests(f.rule, t, p)...)
	args := slices.Clone(t.Args)
	constantOnLeft := t.Op.Is(opdef.Commutative) && isConstant(args[0]) && !isConstant(args[1])
	if exchanged(t) || constantOnLeft {
		args[0], args[1] = args[1], args[0]
	}
	for i, a := range args {
		m.describe(f, a, p.child(i), exchanged)
	}
}

// isTypeTest reports whether the decision tree makes a check, and not the rule's own function.
func isTypeTest(c model.TypeCheck) bool {
	return c.How == model.Same && c.A.How == model.OfTerm && c.B.How == model.Concrete
}

func (m *matcher) operationTests(rule *model.Rule, t *model.Term, p nodePath) (tests []*test) {
	selects := rule.Kind == target.SelectionRule
	if selects && p != root && !t.Op.Is(opdef.Floating) {
		tests = append(tests, m.askCovers(p))
	}
	if t.Op.Is(opdef.Variadic) {
		tests = append(tests, m.askNumArgs(p, len(t.Args)))
	}
	if t.Memory != prim.Void {
		tests = append(tests, m.askType("MemoryType", p, t.Memory))
	}
	if t.Flags != 0 {
		tests = append(tests, m.askFlags(p, t))
	}
	switch {
	case !t.Op.Is(opdef.Accesses):
	case t.Unchanged:
		tests = append(tests, m.askUnchanged(p))
	case selects && rule.Align > 1:
		tests = append(tests, m.ask("IsAligned", p, int64(rule.Align)))
	case !selects && (p == root) != (rule.Access == t):
		tests = append(tests, m.ask("IsPlain", p))
	}
	return tests
}

// describeWhole adds the tests that concern no node. They come last, so that rules group by their patterns.
func (m *matcher) describeWhole(f *form) {
	if when := f.rule.When; when != (target.Condition{}) {
		f.tests = append(f.tests, m.askFeatures(when))
	}
	if f.rule.Before != f.rule.After {
		f.tests = append(f.tests, m.askPhase(f.rule.After))
	}
}

// ready returns the index of the form's test on a subject, if it may be made now, and otherwise -1.
func (f *form) ready(asked question) int {
	for i, t := range f.tests {
		if t.question != asked {
			continue
		}
		for _, earlier := range f.tests[:i] {
			if earlier.guards && (t.nodes[0].within(earlier.nodes[0]) || t.nodes[1].within(earlier.nodes[0])) {
				return -1
			}
		}
		return i
	}
	return -1
}
