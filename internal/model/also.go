package model

// A rule with two results is two rewrites that apply together. The second is of an earlier node, and what
// it builds goes there. So it must be right by itself, and is proved as a rule of its own.

import (
	"slices"

	"github.com/tdgen/tdgen/tdlang"
)

func (s *scope) readAlso(r *tdlang.Record) *Rule {
	also := &Rule{Source: s.term(field[*tdlang.Dag](r, "OtherSource"))}
	also.Result = s.term(field[*tdlang.Dag](r, "OtherResult"))
	s.unify(also.Source.tv, also.Result.tv)
	return also
}

func (r *Rule) finishAlso() {
	if r.Also == nil {
		return
	}
	source, result := r.Also.Source, r.Also.Result
	isNew := func(t *Term) bool { return !slices.Contains(r.Matched, t) && !t.IsConstant() }
	if source.Kind != Apply || !isNew(source) || !source.Op.Pure() || source.Flags != 0 || slices.ContainsFunc(source.Args, isNew) {
		failf("Also needs one operation, without effects or flags, on constants and values of the pattern")
	}
	if !r.Source.Op.Pure() || r.Reshapes || r.Access != nil {
		failf("a rule with Also cannot have effects")
	}
	if slices.Contains(r.Builds(), source) {
		failf("a result cannot use the node that Also replaces")
	}
	used := []*Term{result}
	for _, t := range r.BuildsOf(result) {
		used = append(used, t.Args...)
	}
	for _, t := range used {
		if slices.Contains(r.Matched, t) && !t.IsConstant() && !slices.Contains(source.Args, t) {
			failf("the result of Also cannot use %s, which may not exist yet at %s", t.brief(), source.brief())
		}
	}
	also := *r
	also.Source = source
	also.Result = result
	also.Matched = append(slices.Clip(r.Matched), source)
	also.Also = nil
	r.Also = &also
}
