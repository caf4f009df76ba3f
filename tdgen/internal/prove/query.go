package prove

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdgen/internal/prove/formula"
)

// query asks whether a rule can go wrong at one choice of types.
type query struct {
	formula.Builder
	model    *model.Model
	rule     *model.Rule
	instance instance
	// guess, unless it is nil, makes the source's choices for it. That can prove a rule, but not refute it.
	guess func(s *side, width int) *node

	// inputs holds the values of the pattern's leaves. One that may be undef, and that the
	// result uses several times, has a value for each use; the source may see any of them.
	inputs    map[*model.Term][]value
	toFreeze  []*model.Term
	used      map[*model.Term]int
	shared    map[*model.Term]value // what both sides see alike
	memory    map[location]lane
	locations []location
	pooled    map[*node][]lane
	payloads  map[*node]*node
	outcomes  map[string]value
	undefs    map[*node]bool
	masks     map[*node]*node
	active    *node

	source, result *side
	before, after  value
	applies        *node
	failures       []failure
}

// failure is one way in which the result can fall short of the source.
type failure struct {
	what string
	when *node
}

const maxCopies = 4

func (q *query) selects() bool { return q.rule.Kind == target.SelectionRule }

func (q *query) fail(what string, when *node) {
	if !when.Is(0) {
		q.failures = append(q.failures, failure{what, when})
	}
}

// newQuery returns nil if the source is not well formed at the types.
func newQuery(m *model.Model, rule *model.Rule, types instance, guess func(*side, int) *node) (q *query) {
	defer func() {
		if fault := recover(); fault == (inapplicable{}) {
			q = nil
		} else if fault != nil {
			panic(fault)
		}
	}()
	q = &query{model: m, rule: rule, instance: types, guess: guess, toFreeze: rule.Frozen(),
		inputs: map[*model.Term][]value{}, used: map[*model.Term]int{}, shared: map[*model.Term]value{}, memory: map[location]lane{},
		pooled: map[*node][]lane{}, payloads: map[*node]*node{}, outcomes: map[string]value{}, undefs: map[*node]bool{}, masks: map[*node]*node{}}
	q.source, q.result = &side{query: q, isSource: true, undefined: q.Bool(false)}, &side{query: q, undefined: q.Bool(false)}
	q.applies = q.Bool(true)
	q.declareInputs()
	q.assumeConditions()
	q.assumeLegalIndices()
	// The result comes first, so that the source's choices can be guessed from its own.
	if q.selects() {
		q.after = q.result.selected(q.frameOf(q.result), types.of(rule.Source))
	} else {
		q.after = q.result.eval(rule.Result, q.frameOf(q.result))
	}
	q.before = q.source.eval(rule.Source, q.frameOf(q.source))
	q.compare()
	return q
}

func (q *query) variable(t prim.Type, mayBePoison bool) value {
	v := value{typ: t}
	for range t.Lanes() {
		l := q.defined(q.Var(t.Width(), false))
		if mayBePoison {
			l.poison = q.Var(1, false)
		}
		v.lanes = append(v.lanes, l)
	}
	return v
}

func isLeaf(t *model.Term) bool {
	return t.Kind == model.Variable || t.Kind == model.Apply && len(t.Args) == 0 && t.Type.Type.Kind() != prim.FlagsKind &&
		(t.Op.Pure() || t.Op.Name == "outgoing") && t.Op.Name != "undef" && t.Op.Name != "poison"
}

// inGraph reports whether the rule runs while a value can still be undef. From lowering on, each has its register.
func (q *query) inGraph() bool { return q.rule.Kind < target.LoweringRule }

func (q *query) declareInputs() {
	for _, t := range q.rule.Matched {
		if !isLeaf(t) {
			continue
		}
		typ := q.instance.of(t)
		if imm := t.Immediate; imm != nil {
			v := uniform(typ, q.variable(typ.Elem(), false).lanes[0])
			if q.inputs[t] = []value{v}; imm.Ranged {
				extend := map[bool]prim.Op{false: prim.Sext, true: prim.Zext}[imm.Unsigned]
				q.applies = q.All(q.applies, q.Bool(typ.Width() <= 64), q.inRange(q.Resize(extend, 64, v.lanes[0].bits), imm))
			}
			continue
		}
		first := q.variable(typ, t.Kind == model.Variable || t.Op.Name == "const" && typ.IsVector())
		q.inputs[t] = []value{first}
		for range min(q.rule.TimesSeen(t), maxCopies) - 1 {
			if q.inGraph() && t.Kind == model.Variable && !slices.Contains(q.toFreeze, t) {
				another := q.variable(typ, false)
				for i := range another.lanes {
					another.lanes[i].poison = first.lanes[i].poison
				}
				q.inputs[t] = append(q.inputs[t], another)
			}
		}
	}
}

func (q *query) assumeConditions() {
	for _, condition := range q.rule.Conditions {
		// Binding a constant that must equal a term spares the tests from hitting on it.
		if x := condition.Args; condition.Op.Name == "eq" && x[0].Immediate != nil && !x[0].Immediate.Ranged && len(q.shared) == 0 && isClosed(x[1]) {
			if v := q.constant(x[1]); v.lanes[0].poison.Is(0) {
				q.inputs[x[0]] = []value{v}
			}
			clear(q.shared)
		}
	}
	for _, condition := range q.rule.Conditions {
		holds := q.constant(condition).lanes[0]
		q.applies = q.All(q.applies, holds.bits, q.Not(holds.poison))
	}
}

// assumeLegalIndices notes what legalization promises of the constants that name lanes.
func (q *query) assumeLegalIndices() {
	for _, t := range q.rule.Matched {
		if q.inGraph() || t.Kind != model.Apply || len(t.Args) < 2 || t.Args[len(t.Args)-1].Immediate == nil {
			continue
		}
		limit, step := q.instance.of(t.Args[0]).Lanes(), 1
		slide := slices.IndexFunc(q.model.Tables.Shuffles, func(s target.Shuffle) bool {
			return s.Op == t.Op.Code && s.Group > 0 && s.Kind != target.TableShuffle
		})
		switch {
		case slide >= 0:
			limit = q.model.Tables.Shuffles[slide].Group
		case t.Op.Name == "subvector":
			step = q.instance.of(t).Lanes()
		case t.Op.Name != "extract" && t.Op.Name != "insert":
			continue
		}
		index := q.Resize(prim.Zext, 32, q.inputs[t.Args[len(t.Args)-1]][0].lanes[0].bits)
		q.applies = q.All(q.applies, q.Op(prim.Ult, index, q.Int(32, int64(limit))),
			q.Op(prim.Eq, q.Op(prim.Urem, index, q.Int(32, int64(step))), q.Int(32, 0)))
	}
}

func isClosed(t *model.Term) (closed bool) {
	closed = true
	t.Walk(func(t *model.Term) { closed = closed && t.Kind != model.Variable })
	return closed
}

// constant computes a term as the matcher does, which turns undefined behaviour into poison.
func (q *query) constant(t *model.Term) value {
	if _, ok := q.shared[t]; !ok {
		s := &side{query: q, undefined: q.Bool(false)}
		f := &frame{values: map[*model.Term]value{}, typeOf: q.instance.anchor, special: func(t *model.Term) (value, bool) {
			if t.Kind == model.KnownZeros || t.Kind == model.SignBits {
				return q.fact(t), true
			}
			return append(q.inputs[t], value{})[0], isLeaf(t)
		}}
		v := s.eval(t, f)
		v.lanes = slices.Clone(v.lanes)
		for i := range v.lanes {
			v.lanes[i].poison = q.Any(v.lanes[i].poison, s.undefined)
		}
		q.shared[t] = v
	}
	return q.shared[t]
}

// fact returns any answer that the analysis of known bits may give about a value.
func (q *query) fact(t *model.Term) value {
	for known, v := range q.shared {
		if known.Kind == t.Kind && known.Args[0] == t.Args[0] && v.typ == q.instance.of(t) {
			return v
		}
	}
	values := q.inputs[t.Args[0]]
	if values == nil {
		s := &side{query: q, isSource: true, undefined: q.Bool(false)}
		guess := q.guess
		q.guess = func(_ *side, width int) *node { return q.Var(width, false) }
		values, q.guess = []value{s.eval(t.Args[0], q.frameOf(s))}, guess
	}
	typ := q.instance.of(t)
	// The variable says how much of the truth is left out, so that zero gives the sharpest answer.
	answer := q.Not(q.Var(typ.Width(), false))
	for _, v := range values {
		for _, l := range v.lanes {
			answer = q.Op(prim.Select, l.poison, answer, q.bound(t.Kind, answer, l.bits))
		}
	}
	q.shared[t] = uniform(typ, q.defined(answer))
	return q.shared[t]
}

func (q *query) bound(kind model.TermKind, answer, bits *node) *node {
	if kind == model.KnownZeros {
		return q.Op(prim.And, answer, q.Not(bits))
	}
	width := max(answer.Width, bits.Width)
	count := q.Op(prim.Ctlz, q.Op(prim.Xor, bits, q.Op(prim.Ashr, bits, q.Int(bits.Width, int64(bits.Width-1)))))
	count = q.Resize(prim.Zext, width, count)
	return q.Op(prim.Select, q.Op(prim.Ult, count, q.Resize(prim.Zext, width, answer)), q.Slice(count, 0, answer.Width), answer)
}

func (q *query) frameOf(s *side) *frame {
	f := &frame{values: map[*model.Term]value{}, typeOf: q.instance.anchor}
	f.again = func(t *model.Term) bool { return q.varies(t) }
	f.special = func(t *model.Term) (value, bool) {
		if v, ok := q.shared[t]; ok {
			return v, true
		}
		switch matched := slices.Contains(q.rule.Matched, t); {
		case isLeaf(t):
			return s.input(t), true
		case s.isSource:
		case !matched && t.IsScalarConstant():
			return q.constant(t), true
		case matched && t.Kind == model.Apply && (t.Op.Prim == prim.Freeze || !t.Op.Pure()):
			// The node is there already, and the source sees the same value in it.
			guess := q.guess
			q.guess = func(_ *side, width int) *node { return q.Var(width, false) }
			q.shared[t], q.guess = q.source.compute(t, q.frameOf(q.source)), guess
			return q.shared[t], true
		}
		return value{}, false
	}
	return f
}

// varies reports whether two uses of a term may see different values.
func (q *query) varies(t *model.Term) bool {
	if !q.inGraph() || t.Kind != model.Apply || t.Op.Prim == prim.Freeze || !t.Op.Pure() {
		return len(q.inputs[t]) > 1
	}
	return t.Op.Prim == prim.Anyext || t.Op.Name == "undef" || slices.ContainsFunc(t.Args, q.varies)
}

func (s *side) input(t *model.Term) value {
	copies := s.inputs[t]
	if !s.isSource && slices.Contains(s.toFreeze, t) {
		if _, ok := s.frozen[t]; !ok {
			if s.frozen == nil {
				s.frozen = map[*model.Term]value{}
			}
			s.frozen[t] = s.named("freeze", copies[0].typ, copies[0])
		}
		return s.frozen[t]
	}
	if !s.isSource {
		s.used[t]++
		return copies[(s.used[t]-1)%len(copies)]
	}
	v := value{copies[0].typ, slices.Clone(copies[0].lanes)}
	for _, another := range copies[1:] {
		for i, l := range another.lanes {
			v.lanes[i].bits = s.Op(prim.Select, s.choose(1), l.bits, v.lanes[i].bits)
		}
	}
	return v
}

func (q *query) compare() {
	q.fail("the result has undefined behaviour", q.result.undefined)
	q.compareValues("the result", q.before, q.after)
	for _, a := range q.result.accesses {
		q.fail("the result touches memory that the source does not", q.All(a.enabled, q.Not(q.reaches(q.source.accesses, a.location))))
	}
	for _, a := range q.result.stores {
		q.fail("the result writes memory that the source does not", q.All(a.enabled, q.Not(q.reaches(q.source.stores, a.location))))
	}
	for _, a := range q.source.stores {
		q.compareLanes(fmt.Sprintf("stored byte %d", a.offset), q.source.final(a.location), q.result.final(a.location))
	}
	sameEffects := slices.EqualFunc(q.source.events, q.result.events, func(a, b event) bool {
		return a.name == b.name && slices.EqualFunc(a.args, b.args, func(a, b value) bool { return a.typ == b.typ })
	})
	if q.fail("the effects differ", q.Bool(!sameEffects)); sameEffects {
		for i, e := range q.source.events {
			for j, arg := range e.args {
				q.compareValues(fmt.Sprintf("operand %d of %s", j, e.name), arg, q.result.events[i].args[j])
			}
		}
	}
}

func (q *query) reaches(accesses []access, at location) *node {
	reached := q.Bool(false)
	for _, a := range accesses {
		if a.location == at {
			reached = q.Any(reached, a.enabled)
		}
	}
	return reached
}

func (q *query) compareValues(what string, before, after value) {
	for i := range before.lanes {
		name := what
		if before.typ.IsVector() {
			name = fmt.Sprintf("lane %d of %s", i, what)
		}
		q.compareLanes(name, before.lanes[i], after.lanes[i])
	}
}

func (q *query) compareLanes(what string, before, after lane) {
	differs := q.Differ(before.bits, after.bits)
	if width := before.bits.Width; !before.anyNaN.Is(0) || !before.anyZero.Is(0) {
		bothZero := q.Op(prim.Eq, q.magnitude(q.Op(prim.Or, before.bits, after.bits)), q.Int(width-1, 0))
		differs = q.All(differs, q.Not(q.All(before.anyNaN, q.isNaN(before.bits), q.isNaN(after.bits))), q.Not(q.All(before.anyZero, bothZero)))
	}
	q.fail(what+" is poison where the source's is not", q.All(q.Not(before.poison), after.poison))
	q.fail(what+" differs", q.All(q.Not(before.poison), differs))
}

// matters holds where the rule applies and its source is defined.
func (q *query) matters() *node { return q.All(q.applies, q.Not(q.source.undefined)) }

// goesWrong holds where the rule is wrong.
func (q *query) goesWrong() *node {
	wrong := q.Bool(false)
	for _, f := range q.failures {
		wrong = q.Any(wrong, f.when)
	}
	return q.All(q.matters(), wrong)
}
