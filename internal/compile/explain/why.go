package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/codegen/isel"
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/rewrite"
	"github.com/tdgen/tdgen/internal/support/profile"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/target"
)

// subject is a rule that the session was asked about.
type subject struct {
	*target.Rule
	id      target.RuleID
	pattern pattern
	native  *target.Native
	seen    bool // at some node
}

func newSubject(d *target.Description, id target.RuleID) subject {
	s := subject{Rule: &d.Rules[id], id: id}
	if at := slices.IndexFunc(d.Natives, func(n target.Native) bool { return n.Rule == id }); at >= 0 {
		s.native = &d.Natives[at]
	} else {
		s.pattern = parsePattern(s.Pattern)
	}
	return s
}

// finding says what became of a rule at a node. Nearness grows with each test that passed.
type finding struct {
	text     string
	nearness int
}

// The nearness of a rule whose whole pattern matched.
const (
	matched = 1000 + iota
	refused
	forestalled
)

// question is a rule at a node where it could apply.
type question struct {
	*subject
	node, place string
	reached     bool // its conditions
	outcome     rewrite.Outcome
	// obstacle is what stops the rule whatever others do. It is empty if nothing does.
	obstacle finding
}

func (q *question) note(outcome rewrite.Outcome) {
	q.reached = true
	q.outcome = max(q.outcome, outcome)
}

func (n *narrator) isCandidate(s *subject, kind target.RuleKind, v dag.Value) bool {
	if s.native == nil {
		return s.Kind == kind && cmp.Or(s.pattern.root.op, "const") == n.c.Graph.Info(v).Name
	}
	runs := [...]bool{rewrite.BeforeLegalizing: s.native.Before, rewrite.AfterLegalizing: s.native.After}[n.c.Phase]
	return kind == target.CombineRule && runs && slices.Contains(s.native.Roots, n.c.Graph.Code(v))
}

func (n *narrator) newQuestion(s *subject, v dag.Value) question {
	s.seen = true
	return question{subject: s, node: n.spellTo(v, max(s.pattern.root.depth(), 1)), place: n.placeOf(v)}
}

// ask finds how far each subject comes at v. The generated matcher has the last word: it runs
// with every rule forbidden, and the pattern is walked only to word why that missed the subject.
func (n *narrator) ask(kind target.RuleKind, v dag.Value, selector *isel.Selector, run func()) (questions []question) {
	for i := range n.subjects {
		if !n.isCandidate(&n.subjects[i], kind, v) {
			continue
		}
		q := n.newQuestion(&n.subjects[i], v)
		probe := func() {
			last := n.c.Last
			n.probed = &q
			run()
			n.probed = nil
			n.c.Last = last
			q.obstacle = n.obstacleTo(&q, v, selector)
		}
		switch {
		case q.native != nil:
		case selector != nil:
			isel.Probe(selector, probe)
		default:
			probe()
		}
		questions = append(questions, q)
	}
	return questions
}

func (n *narrator) obstacleTo(q *question, v dag.Value, selector *isel.Selector) finding {
	switch {
	case !q.reached:
		if miss := q.pattern.miss(n.c, selector, v); miss.text != "" {
			return miss
		}
		return finding{"it matches, but needs " + cmp.Or(q.pattern.needs, "its operands in the other order"), matched}
	case q.outcome == rewrite.RefusedByCondition && q.pattern.conditions == "":
		return finding{"it matches, but is not proved at these types; see tdgen prove -types", refused}
	case q.outcome == rewrite.RefusedByCondition:
		return finding{"it matches, but its condition does not hold: " + q.pattern.conditions, refused}
	case q.outcome == rewrite.RefusedAsIllegal:
		return finding{"it matches, but would build something that this processor cannot select", refused}
	case n.forbids(q.id) != "":
		return finding{"it would apply, but " + n.forbids(q.id), refused}
	}
	return finding{}
}

func (n *narrator) answer(questions []question, applied *entry) {
	for _, q := range questions {
		switch {
		case q.obstacle.text != "":
			n.report(q, q.obstacle)
		case applied == nil:
			n.awaited = append(n.awaited, q)
		default:
			n.reportTaken(q, applied.rule)
		}
	}
}

func (n *narrator) reportTaken(q question, by target.RuleID) {
	rule := &n.backend.Description.Rules[by]
	if by != q.id {
		n.report(q, finding{fmt.Sprintf("the earlier rule %s (%s) takes the node", rule.Name, rule.Place), forestalled})
	} else {
		n.report(q, finding{"it applies", forestalled + 1})
	}
}

// answerForNative is told that a native combine has found something to do at v.
func (n *narrator) answerForNative(id target.RuleID, v dag.Value, outcome rewrite.Outcome) {
	n.awaited = slices.DeleteFunc(n.awaited, func(q question) bool { return q.id == id })
	for i := range n.subjects {
		if n.subjects[i].id != id || n.c.Graph.Code(v) == op.Invalid {
			continue
		}
		q := n.newQuestion(&n.subjects[i], v)
		q.note(outcome)
		if n.obstacleTo(&q, v, nil).text != "" {
			n.report(q, n.obstacleTo(&q, v, nil))
		} else {
			n.reportTaken(q, id)
		}
	}
}

func (n *narrator) report(q question, f finding) {
	if f.nearness > n.nearest.nearness {
		n.nearest = finding{fmt.Sprintf("at %s, %s", q.node, f.text), f.nearness}
	}
	n.logf("why %s: %s%s\n     %s\n", q.Name, q.node, q.place, f.text)
}

// reportUntried names the rules that were asked about, but had no node to be tried at.
func (s *Session) reportUntried() {
	for _, subject := range s.subjects {
		if !subject.seen && s.Log != nil {
			fmt.Fprintf(s.Log, "why %s: %s\n", subject.Name, subject.neverTried())
		}
	}
}

func (s *subject) neverTried() string {
	if s.native != nil {
		return "the combiner meets none of its operations"
	}
	root := cmp.Or(s.pattern.root.op, "const")
	switch s.Kind {
	case target.CombineRule:
		return "the combiner meets no " + root
	case target.ExpansionRule:
		return "the legalizer has no " + root + " to expand"
	}
	return "no " + root + " is left for " + profile.KindName(s.Kind)
}
