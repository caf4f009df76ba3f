// Package example runs the examples of a description: a little IR, and what should come of it.
// The prelude's Examples.td has the records.
package example

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/support/profile"
	"github.com/tdgen/tdgen/tdgen/internal/witness"
	"github.com/tdgen/tdgen/tdlang"
)

// Run returns an error at the example for each expectation that it does not meet.
// The other error is for a compiler that cannot answer.
func Run(m *model.Model, example *tdlang.Record, compiler witness.Compiler) (tdlang.ErrorList, error) {
	r := &run{model: m, example: example, compiler: compiler}
	r.trial = profile.Trial{
		Source:      r.text("Module"),
		CPU:         r.text("CPU"),
		Features:    r.text("Features"),
		Unoptimized: example.Value("Unoptimized") == tdlang.Bit(true),
		Rule:        profile.Key{Target: m.Tables.Name},
		Digest:      profile.Digest(&m.Tables),
		WantsCode:   true,
	}
	fired := r.rules("FiredRules", "FiredNatives")
	unfired := r.rules("UnfiredRules", "UnfiredNatives")
	unwanted := linesOf(r.text("UnwantedLines"))
	if len(fired)+len(unfired)+len(unwanted)+len(r.faults) == 0 && !example.IsA("Gives") {
		r.fail("", "expects nothing; add Fires, DoesNotFire, Gives or DoesNotGive")
	}
	if r.faults != nil {
		return r.faults, nil
	}
	verdict, err := compiler(r.trial)
	switch {
	case err != nil:
		return nil, err
	case verdict.Unknown:
		return nil, witness.ErrStale
	case verdict.Error != "":
		r.fail(verdict.Excerpt, "does not compile: %s", verdict.Error)
		return r.faults, nil
	}
	for _, key := range fired {
		if !slices.Contains(verdict.Fired, key) {
			if err := r.explain(key); err != nil {
				return nil, err
			}
		}
	}
	for _, key := range unfired {
		if slices.Contains(verdict.Fired, key) {
			r.fail("", "fires %s, which it should not", key.Name)
		}
	}
	r.compareCode(linesOf(verdict.Code), unwanted)
	return r.faults, nil
}

type run struct {
	model    *model.Model
	example  *tdlang.Record
	compiler witness.Compiler
	trial    profile.Trial
	faults   tdlang.ErrorList
}

func (r *run) fail(note, format string, args ...any) {
	name := r.example.Name()
	if r.example.Anonymous() {
		name = "the example"
	}
	fault := tdlang.Errorf(r.example.Pos(), "%s %s", name, fmt.Sprintf(format, args...))
	if note != "" {
		fault.Notes = []tdlang.Note{{Message: note}}
	}
	fault.Notes = append(fault.Notes, r.example.Origins()...)
	r.faults = append(r.faults, fault)
}

// text returns nothing for a field that the example lacks.
func (r *run) text(field string) string {
	value := r.example.Value(field)
	text, isText := value.(tdlang.String)
	if value != nil && !isText {
		r.fail("", "leaves %s unset", field)
	}
	return string(text)
}

func (r *run) rules(fields ...string) (keys []profile.Key) {
	for _, field := range fields {
		list, _ := r.example.Value(field).(tdlang.List)
		for _, value := range list {
			record, _ := value.(*tdlang.Record)
			at := slices.IndexFunc(r.model.Rules, func(rule *model.Rule) bool { return rule.Record == record })
			if record == nil {
				r.fail("", "leaves a rule unset")
			} else if at < 0 {
				r.fail("", "names %s, which is disabled or is no pattern", record.Name())
			} else {
				keys = append(keys, profile.RuleKey(&r.model.Tables, r.model.Rules[at].ID))
			}
		}
	}
	return keys
}

// explain asks the compiler how near a rule came to firing.
func (r *run) explain(key profile.Key) error {
	trial := r.trial
	trial.Rule = key
	verdict, err := r.compiler(trial)
	r.fail(verdict.Why, "does not fire %s", key.Name)
	return err
}

func (r *run) compareCode(code, unwanted []string) {
	if r.example.IsA("Gives") {
		if diff, differs := compare(linesOf(r.text("WantedLines")), code); differs {
			r.fail("the code differs (-wanted +given)\n"+diff, "gives other code")
		}
	}
	if len(unwanted) > 0 {
		if _, differs := compare(slices.Concat([]string{wildcard}, unwanted, []string{wildcard}), code); !differs {
			r.fail("the code is\n  "+strings.Join(code, "\n  "), "gives '%s', which it should not", strings.Join(unwanted, "; "))
		}
	}
}
