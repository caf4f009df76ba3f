package check

import (
	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

// Legality says what becomes of operations on one processor.
type Legality struct {
	target.CPU
	// Types lists the legal types.
	Types []prim.Type

	c *checker
	p *processor
}

// Legalities returns one for each processor.
func Legalities(m *model.Model, records *tdlang.Description, cpus []target.CPU) (all []Legality) {
	c := newChecker(m, records)
	for _, cpu := range cpus {
		p := c.newProcessor(cpu)
		all = append(all, Legality{cpu, p.types, c, p})
	}
	return all
}

// Holds reports whether a type needs no legalizing.
func (l Legality) Holds(t prim.Type) bool { return l.p.holds(t) }

// Action returns the row for an operation on the types of its key. Without one, it is to expand.
func (l Legality) Action(o *model.Op, types [2]prim.Type) target.Action {
	return *l.p.action(key{o, types})
}

// HasRoutine reports whether the library does an operation.
func (l Legality) HasRoutine(o *model.Op, types [2]prim.Type) bool {
	return l.p.LibCall(o.Code, types[0], types[1]) != ""
}

// Rule returns the rule that takes an operation of whose operands nothing is known, or nil:
// a pattern or a lowering if it is legal, and an expansion if it is to expand.
func (l Legality) Rule(o *model.Op, types [2]prim.Type) *model.Rule {
	k := key{o, types}
	switch l.p.action(k).How {
	case target.Legal:
		return l.c.takesAll(l.p, k)
	case target.Expand:
		if b := l.c.expansion(l.p, l.c.generic(k)); b != nil {
			return b.rule
		}
	}
	return nil
}

// Hole says how an operation leads to one that nothing handles, or returns "".
func (l Legality) Hole(o *model.Op, types [2]prim.Type) string {
	if h := l.c.resolve(l.p, key{o, types}); h != nil {
		return h.String()
	}
	return ""
}
