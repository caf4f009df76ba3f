package eval

import (
	"regexp"

	"github.com/tdgen/tdgen/tdlang/internal/record"
	"github.com/tdgen/tdgen/tdlang/internal/syntax"
)

// failIfPending explains a name whose def stands in an enclosing foreach or if. Such a def is made only when the whole statement has been read.
func (e *evaluator) failIfPending(name *syntax.Name) {
	for l := e.loop; l != nil; l = l.outer {
		statement := "foreach"
		if l.variable == nil {
			statement = "if"
		}
		eachDef(l.entries, func(def *record.Record) {
			pattern, isNamed := namePattern(def.Name)
			if matches, _ := regexp.MatchString("^"+pattern+"$", name.Text); matches && isNamed {
				e.FailAt(name.Where(), `'%s' is defined in the same %s, so it does not exist yet; write !cast<CLASS>("%[1]s")`, name.Text, statement)
			}
		})
	}
}

// namePattern returns a regular expression for what a name may become, and whether any of it is known.
func namePattern(name *record.Value) (pattern string, isKnown bool) {
	switch name.Kind {
	case record.String:
		return regexp.QuoteMeta(name.Text), name.Text != ""
	case record.StrConcat:
		for _, part := range name.Args {
			more, isPartKnown := namePattern(part)
			pattern += more
			isKnown = isKnown || isPartKnown
		}
		return pattern, isKnown
	}
	return ".*", false
}
