package prove

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
)

// compare lists the ways in which the result may fall short of the source: in its behaviour, its value, memory and other effects.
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
	if !sameEffects {
		q.fail("the effects differ", q.Bool(true))
		return
	}
	for i, e := range q.source.events {
		for j, arg := range e.args {
			q.compareValues(fmt.Sprintf("operand %d of %s", j, e.name), arg, q.result.events[i].args[j])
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
