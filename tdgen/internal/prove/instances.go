package prove

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/prim"
)

// instance is a choice of the types that a rule leaves open.
type instance struct {
	rule     *model.Rule
	anchors  map[*model.Term]prim.Type
	inMemory map[*model.Term]prim.Type
}

func (in instance) anchor(t *model.Term) prim.Type { return in.anchors[t] }

func (in instance) of(t *model.Term) prim.Type { return t.Type.Eval(in.anchor) }

// memoryOf returns the type in memory of an access of the source.
func (in instance) memoryOf(t *model.Term) prim.Type {
	switch {
	case t.Memory != prim.Void:
		return t.Memory
	case t.Op.Narrowing:
		return in.inMemory[t]
	}
	return in.accessed(t)
}

// accessed returns the type of the value that an access loads or stores.
func (in instance) accessed(t *model.Term) prim.Type {
	if typ := in.of(t); typ != prim.Void {
		return typ
	}
	return in.of(t.Args[0])
}

// String lists the types of the root and of the terms that leave theirs open.
func (in instance) String() string {
	var parts []string
	for _, t := range in.rule.Matched {
		if typ, ok := in.anchors[t]; ok || t == in.rule.Source && in.of(t) != prim.Void {
			parts = append(parts, cmp.Or(typ, in.of(t)).String())
		}
		if typ, ok := in.inMemory[t]; ok {
			parts = append(parts, typ.String()+" in memory")
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "its types")
}

// size orders instances by how hard they are likely to be.
func (in instance) size() (size int) {
	for _, t := range in.anchors {
		size += t.Bits() * t.Width()
	}
	return size
}

// chosen returns the map that holds the choice for an open type.
func (in instance) chosen(open model.OpenType) map[*model.Term]prim.Type {
	if open.InMemory {
		return in.inMemory
	}
	return in.anchors
}

// Typing is a choice of the types that a rule leaves open.
type Typing struct{ Of, MemoryOf func(*model.Term) prim.Type }

// Typings returns the first few choices among the candidates, and those that the rule names, at which it applies.
func Typings(m *model.Model, rule *model.Rule, candidates []prim.Type, limit int) (typings []Typing) {
	for in := range instancesAmong(m, rule, candidates) {
		typings = append(typings, Typing{in.of, in.memoryOf})
		if len(typings) >= limit {
			break
		}
	}
	return typings
}

func instancesAmong(m *model.Model, rule *model.Rule, candidates []prim.Type) iter.Seq[instance] {
	candidates = withTiedTypes(m, rule, candidates)
	choices := func(open model.OpenType) []prim.Type {
		switch {
		case open.Among == &m.Proved.Pointers:
			return []prim.Type{m.Tables.Pointer}
		case open.InMemory:
			return []prim.Type{prim.I1, prim.I8, prim.I16, prim.I32}
		}
		return slices.DeleteFunc(slices.Clone(candidates), func(t prim.Type) bool { return !open.Among.Has(t) })
	}
	return enumerate(rule, m.OpenTypes(rule), choices)
}

// withTiedTypes adds the flags, and the vectors to which one that the rule names may tie the others.
func withTiedTypes(m *model.Model, rule *model.Rule, candidates []prim.Type) []prim.Type {
	tied := slices.DeleteFunc(m.Proved.Types.Types(), func(t prim.Type) bool { return t.Kind() != prim.FlagsKind })
	for _, t := range namedVectors(rule) {
		tied = append(tied, t, t.Bool(), t.Twice(), t.Twice().Twice(), prim.Vector(t, 2*t.Lanes()), prim.Vector(t, max(t.Lanes()/2, 1)))
	}
	candidates = slices.Clone(candidates)
	for _, t := range tied {
		if !slices.Contains(candidates, t) && t.Width() <= 64 {
			candidates = append(candidates, t)
		}
	}
	return candidates
}

func namedVectors(rule *model.Rule) (vectors []prim.Type) {
	for _, root := range append([]*model.Term{rule.Source, rule.Result}, rule.Conditions...) {
		root.Walk(func(t *model.Term) {
			if t.Type != nil && t.Type.Type.IsVector() {
				vectors = append(vectors, t.Type.Type)
			}
		})
	}
	return vectors
}

// enumerate yields every choice of the open types that passes the rule's checks.
func enumerate(rule *model.Rule, open []model.OpenType, choices func(model.OpenType) []prim.Type) iter.Seq[instance] {
	return func(yield func(instance) bool) {
		in := instance{rule, map[*model.Term]prim.Type{}, map[*model.Term]prim.Type{}}
		checks := slices.Concat(rule.Promised, rule.Checks)
		widths := rule.LeastWidths()
		var choose func(rest []model.OpenType) (more bool)
		choose = func(rest []model.OpenType) bool {
			if !in.mayHold(checks) {
				return true
			}
			if len(rest) == 0 {
				applies := in.holdsNumbers(widths) && in.accessesFit()
				return !applies || yield(instance{rule, maps.Clone(in.anchors), maps.Clone(in.inMemory)})
			}
			next := rest[0]
			defer delete(in.chosen(next), next.Term)
			for _, t := range choices(next) {
				if !next.InMemory && !next.Term.Type.Allows(t) {
					continue
				}
				in.chosen(next)[next.Term] = t
				if !choose(rest[1:]) {
					return false
				}
			}
			return true
		}
		choose(open)
	}
}

func (in instance) holdsNumbers(widths []model.LeastWidth) bool {
	return !slices.ContainsFunc(widths, func(w model.LeastWidth) bool { return w.Type.Eval(in.anchor).Width() < w.Bits })
}

// mayHold reports whether the types chosen so far pass the checks that concern only them.
func (in instance) mayHold(checks []model.TypeCheck) bool {
	for _, c := range checks {
		open := false
		var typeOf func(t *model.Term) prim.Type
		typeOf = func(t *model.Term) prim.Type {
			if t.Type.How != model.OfTerm || t.Type.Term != t {
				return t.Type.Eval(typeOf)
			}
			open = open || in.anchors[t] == prim.Void
			return in.anchors[t]
		}
		if !c.Holds(typeOf) && !open {
			return false
		}
	}
	return true
}

// accessesFit reports whether each narrowing access narrows, and the result's fits the memory of the source's.
func (in instance) accessesFit() bool {
	narrows := func(t *model.Term, memory prim.Type) bool { return memory.IsInt() && in.accessed(t).Wider(memory) }
	for _, t := range in.rule.Matched {
		if t.Kind == model.Apply && t.Op.Narrowing && !narrows(t, in.memoryOf(t)) {
			return false
		}
	}
	if in.rule.Access == nil {
		return !in.rule.Reshapes || !slices.ContainsFunc(in.rule.Builds(), func(t *model.Term) bool { return t.Op.Narrowing && !narrows(t, t.Memory) })
	}
	memory := in.memoryOf(in.rule.Access)
	return !slices.ContainsFunc(in.rule.Builds(), func(t *model.Term) bool {
		switch {
		case t.Address() == nil:
			return false
		case t.Op.Narrowing:
			return !narrows(t, memory)
		}
		return in.accessed(t).Bits() != memory.Bits()
	})
}
