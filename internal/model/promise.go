package model

// A pattern's operations promise some things about its types. Whatever else the rule
// needs is found by comparing those promises with what is inferred in the end.
//
// In a rule from (add $a, $b), the add promises only that $a and $b are integers of one type.
// If the result fits only i32, the difference becomes a check that the matcher makes.

// promise is what was known of a class of types, of which term is the first.
type promise struct {
	term *Term
	bounds
}

type snapshot []promise

func (s *scope) snapshot(terms []*Term) (promises snapshot) {
	seen := map[*typeVar]bool{}
	for _, t := range terms {
		if v := t.tv.root(); !seen[v] {
			seen[v] = true
			promises = append(promises, promise{t, v.bounds})
		}
	}
	return promises
}

// checks returns the tests that close the gap between the promises and the inferred types.
func (promises snapshot) checks(e typeExprs) (checks []TypeCheck) {
	for _, p := range promises {
		own := &TypeExpr{How: OfTerm, Term: p.term}
		v := p.term.tv.root()
		final := e.of(p.term.tv)
		switch {
		case p.known:
		case final.How != OfTerm || final.Term != p.term:
			checks = append(checks, TypeCheck{How: Same, A: own, B: final})
		case v.kinds != p.kinds || v.shapes != p.shapes:
			checks = append(checks, TypeCheck{How: Within, A: final, Kinds: v.kinds, Shapes: v.shapes})
		}
	}
	return checks
}

// loosenConversions lets the integer conversions from relation first on keep their operand's type.
func (s *scope) loosenConversions(first int) {
	for i := first; i < len(s.relations); i++ {
		if r := &s.relations[i]; r.how == Wider && r.a.root().kinds == IntKinds {
			r.how = NoNarrower
		}
	}
}
