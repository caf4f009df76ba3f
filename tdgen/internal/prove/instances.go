package prove

import (
	"cmp"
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
	// onlyTested is set for the types beyond those at which rules are proved.
	onlyTested bool
}

// A rule that leaves types open is proved at these, and tested at the further ones.
var (
	provedTypes = []prim.Type{prim.I1, prim.Int(3), prim.I8, prim.I16, prim.I32, prim.I64, prim.F32, prim.F64,
		prim.Vector(prim.I1, 2), prim.Vector(prim.I8, 2), prim.Vector(prim.I16, 2), prim.Vector(prim.I32, 2), prim.Vector(prim.I8, 4), prim.Vector(prim.F32, 2)}
	furtherTypes = []prim.Type{prim.Int(2), prim.Int(5), prim.Int(24), prim.I128}
	memoryTypes  = []prim.Type{prim.I1, prim.I8, prim.I16, prim.I32}
)

// maxInstances bounds the work on a rule with many open types.
const maxInstances = 400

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

// String lists the types of the root and of the named terms.
func (in instance) String() string {
	var parts []string
	for _, t := range in.rule.Matched {
		if typ, ok := in.anchors[t]; ok || t == in.rule.Source && in.of(t) != prim.Void {
			parts = append(parts, cmp.Or(typ, in.of(t)).String())
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "its types")
}

func (in instance) size() (bits int) {
	for _, t := range in.anchors {
		bits += t.Width()*t.Width() + t.Lanes()
	}
	return bits
}

// Typing is a choice of the types that a rule leaves open.
type Typing struct{ Of, MemoryOf func(*model.Term) prim.Type }

// Typings returns the first few choices among the candidates, and those that the rule names, at which it applies.
func Typings(m *model.Model, rule *model.Rule, candidates []prim.Type, limit int) (typings []Typing) {
	for _, in := range enumerate(m, rule, slices.Clone(candidates), limit) {
		typings = append(typings, Typing{in.of, in.memoryOf})
	}
	return typings
}

func instancesOf(m *model.Model, rule *model.Rule) []instance {
	instances := enumerate(m, rule, slices.Concat(provedTypes, furtherTypes), maxInstances)
	slices.SortStableFunc(instances, func(a, b instance) int { return a.size() - b.size() })
	return instances
}

func enumerate(m *model.Model, rule *model.Rule, candidates []prim.Type, limit int) (instances []instance) {
	for _, o := range m.Ops[1:] {
		if t := o.Result.Type.Type; t.Kind() == prim.FlagsKind && !slices.Contains(candidates, t) {
			candidates = append(candidates, t)
		}
	}
	// A vector that the rule names ties the others to its own number of lanes, or to twice or half that.
	for _, t := range append(slices.Clone(rule.Matched), rule.Builds()...) {
		if named := t.Type.Type; named.IsVector() {
			for _, tied := range []prim.Type{named, named.Bool(), named.Twice(), named.Twice().Twice(), prim.Vector(named, 2*named.Lanes()), prim.Vector(named, max(named.Lanes()/2, 1))} {
				if !slices.Contains(candidates, tied) && tied.Width() <= 64 && (tied.IsInt() || tied.Width() >= 32) {
					candidates = append(candidates, tied)
				}
			}
		}
	}
	in := instance{rule: rule, anchors: map[*model.Term]prim.Type{}, inMemory: map[*model.Term]prim.Type{}}
	var choose func(rest []*model.Term)
	choose = func(rest []*model.Term) {
		switch {
		case len(instances) >= limit:
		case len(rest) > 0:
			t := rest[0]
			for _, typ := range in.choices(m, t, candidates) {
				if typ != prim.Void {
					in.anchors[t] = typ
				}
				if !in.mayHold() {
					continue
				}
				for _, memory := range in.memoryChoices(t) {
					in.inMemory[t] = memory
					choose(rest[1:])
				}
			}
			delete(in.anchors, t)
		case in.accessesFit():
			found := instance{rule, maps.Clone(in.anchors), maps.Clone(in.inMemory), false}
			for _, t := range in.anchors {
				found.onlyTested = found.onlyTested || slices.Contains(furtherTypes, t)
			}
			instances = append(instances, found)
		}
	}
	choose(rule.Matched)
	return instances
}

// choices returns void alone for a term whose type follows from others.
func (in instance) choices(m *model.Model, t *model.Term, candidates []prim.Type) []prim.Type {
	if t.Type.How != model.OfTerm || t.Type.Term != t {
		return []prim.Type{prim.Void}
	}
	if in.rule.IsAddress(t) {
		return []prim.Type{m.Tables.Pointer}
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(typ prim.Type) bool { return !t.Type.Allows(typ) })
}

func (in instance) memoryChoices(t *model.Term) []prim.Type {
	if t.Kind == model.Apply && t.Op.Narrowing && t.Memory == prim.Void {
		return memoryTypes
	}
	return []prim.Type{prim.Void}
}

// mayHold reports whether the types chosen so far pass the checks that concern only them.
func (in instance) mayHold() bool {
	for _, c := range slices.Concat(in.rule.Promised, in.rule.Checks) {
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

func (in instance) accessesFit() bool {
	for _, t := range in.rule.Matched {
		if t.Kind == model.Apply && t.Op.Narrowing && !in.accessed(t).Wider(in.memoryOf(t)) {
			return false
		}
	}
	if in.rule.Access == nil {
		return true
	}
	memory := in.memoryOf(in.rule.Access)
	return !slices.ContainsFunc(in.rule.Builds(), func(t *model.Term) bool {
		return t.Address() != nil && (t.Op.Narrowing && !(memory.IsInt() && in.accessed(t).Wider(memory)) || !t.Op.Narrowing && in.accessed(t).Bits() != memory.Bits())
	})
}
