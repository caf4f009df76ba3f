// Package cover reports which of a description's rules profiles exercise.
package cover

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/support/profile"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdgen/internal/check"
	"github.com/tdgen/tdgen/tdgen/internal/prove"
	"github.com/tdgen/tdgen/tdgen/internal/witness"
	"github.com/tdgen/tdgen/tdlang"
)

// Description is a target, with the way to its source.
type Description struct {
	Model   *model.Model
	Records *tdlang.Description
	// Main is the path of the file that includes the others, or empty if that is built in.
	Main string
	// Read returns the text of a file that a position names.
	Read func(file string) ([]byte, error)
	// Counts tells the files whose rules count for the total. If it is nil, all do.
	Counts func(file string) bool
}

// formatVersion is that of the JSON.
const formatVersion = 1

// Report is a profile laid over a description.
type Report struct {
	Version int    `json:"version"`
	Target  string `json:"target"`
	// Total, like the groups, leaves out the rules that are ruled out. Like Kinds and
	// Features, it also leaves out those of the built-in files, which BuiltIn counts.
	Total    Group   `json:"total"`
	BuiltIn  Group   `json:"builtIn"`
	Kinds    []Group `json:"kinds"`
	Files    []Group `json:"files"`
	Features []Group `json:"features"`
	Rules    []*Rule `json:"rules"`
	// Stale lists what the profile has for rules that have changed or gone.
	Stale []Stale `json:"stale"`
	// Base is nil unless the profile is compared with another.
	Base *Comparison `json:"base,omitempty"`

	description Description
	counts      profile.Profile
	legalities  []check.Legality // of the distinct CPUs
	byID        map[*model.Rule]*Rule
	byAction    map[target.Action]*Rule
	byKey       map[profile.Key]*Rule
	byLooseKey  map[profile.Key]*Rule // without the ordinal
}

// Group counts some rules, and those of them that applied.
type Group struct {
	Name  string `json:"name"`
	Fired int    `json:"fired"`
	Rules int    `json:"rules"`
}

// Percent returns how many of a hundred fired.
func (g Group) Percent() float64 {
	if g.Rules == 0 {
		return 100
	}
	return 100 * float64(g.Fired) / float64(g.Rules)
}

// Rule is one instance of a rule, or one declared row of the action table.
type Rule struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	// Places holds its def, then each defm that leads to it from the innermost on. It counts in the file of the last.
	Places []Place `json:"places"`
	// Instance holds the values of the loops around it, the outermost first.
	Instance []string `json:"instance,omitempty"`
	Requires []string `json:"requires,omitempty"`
	Forbids  []string `json:"forbids,omitempty"`
	// Text is the source and the result, with fragments expanded.
	Text string `json:"text,omitempty"`
	// BuiltIn is set where the rule does not count for the total, as its file is not the user's.
	BuiltIn bool `json:"builtIn,omitempty"`
	// Verdict is the prover's, with the Reason unless that is "proved". An action has none.
	Verdict prove.Verdict `json:"verdict,omitempty"`
	Reason  string        `json:"reason,omitempty"`
	profile.Counts
	// Inputs names the first modules that fired it, and MoreInputs counts the others.
	Inputs     []string `json:"inputs,omitempty"`
	MoreInputs int      `json:"moreInputs,omitempty"`
	Change     Change   `json:"change,omitempty"`
	// RuledOut says why the target's legality leaves a rule of the prelude nothing to do.
	RuledOut string `json:"ruledOut,omitempty"`
	// Witness is the file that makes the rule fire, and NoWitness says why a search found none.
	Witness   string `json:"witness,omitempty"`
	NoWitness string `json:"noWitness,omitempty"`
	// WitnessIR is the text of that file, and WitnessCode the instructions that it gives.
	WitnessIR   string `json:"witnessIR,omitempty"`
	WitnessCode string `json:"witnessCode,omitempty"`

	goal witness.Goal
}

// Place is a line of the description.
type Place struct {
	File string `json:"file"` // relative to the main file
	Line int    `json:"line"`

	path string // as the reader has it
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// Stale is the count of a rule that the description no longer has as it was.
type Stale struct {
	Name    string `json:"name"`
	Kind    string `json:"kind"`
	Applied uint64 `json:"applied"`
	// Changed is set if a rule still has the name.
	Changed bool `json:"changed"`
}

func (r *Rule) isGap() bool { return r.Applied == 0 && r.RuledOut == "" }

// New lays a profile over a description. Counts for other targets are passed over.
func New(d Description, counts profile.Profile) *Report {
	m := d.Model
	r := &Report{Version: formatVersion, Target: m.Tables.Name, Rules: []*Rule{}, Stale: []Stale{}, description: d, counts: counts,
		byID: map[*model.Rule]*Rule{}, byAction: map[target.Action]*Rule{}}
	var cpus []target.CPU
	for _, cpu := range m.Tables.CPUs {
		if !slices.ContainsFunc(cpus, func(other target.CPU) bool { return other.Features == cpu.Features }) {
			cpus = append(cpus, cpu)
		}
	}
	r.legalities = check.Legalities(m, d.Records, cpus)
	for _, rule := range m.Rules {
		r.byID[rule] = r.add(witness.Goal{Key: profile.RuleKey(&m.Tables, rule.ID), Rule: rule}, rule.Record, rule.When, textOf(rule))
	}
	for i, a := range m.Tables.Actions {
		if record := m.ActionRecords[a]; record != nil && r.byAction[a] == nil {
			r.byAction[a] = r.add(witness.Goal{Key: r.keyOf(a), Action: &m.Tables.Actions[i]}, record, a.When, actionText(a))
		}
	}
	slices.SortStableFunc(r.Rules, func(a, b *Rule) int {
		return cmp.Or(cmp.Compare(a.home().File, b.home().File), a.home().Line-b.home().Line)
	})
	r.index()
	r.takeCounts()
	r.ruleOut()
	r.sum()
	return r
}

func (r *Report) keyOf(a target.Action) profile.Key {
	m := r.description.Model
	return profile.ActionKey(&m.Tables, m.Ops[a.Op].Name, &a)
}

func (r *Rule) home() Place { return r.Places[len(r.Places)-1] }

func textOf(rule *model.Rule) string {
	if rule.Source == nil {
		return ""
	}
	text := fmt.Sprintf("%s => %s", rule.Source, rule.Result)
	for _, c := range rule.Conditions {
		text += fmt.Sprint(" when ", c)
	}
	return text
}

func actionText(a target.Action) string {
	if a.Type == prim.Void {
		return model.HowNames[a.How]
	}
	return fmt.Sprintf("%s<%s>", model.HowNames[a.How], a.Type)
}

func (r *Report) add(goal witness.Goal, record *tdlang.Record, when target.Condition, text string) *Rule {
	tables := &r.description.Model.Tables
	rule := &Rule{Name: goal.Key.Name, Kind: goal.Key.Kind, Places: []Place{r.placeOf(record.Pos())}, Text: text, goal: goal,
		Requires: profile.FeatureNames(tables, when.Has), Forbids: profile.FeatureNames(tables, when.Lacks)}
	for _, origin := range record.Origins() {
		if binding, isLoop := strings.CutPrefix(origin.Message, "in this loop, with "); isLoop {
			rule.Instance = slices.Insert(rule.Instance, 0, binding)
		} else if place := r.placeOf(origin.Pos); !slices.Contains(rule.Places, place) {
			rule.Places = append(rule.Places, place)
		}
	}
	rule.BuiltIn = r.description.Counts != nil && !r.description.Counts(rule.home().path)
	r.Rules = append(r.Rules, rule)
	return rule
}

func (r *Report) placeOf(pos tdlang.Pos) Place {
	name := pos.File
	if relative, err := filepath.Rel(filepath.Dir(r.description.Main), name); err == nil && !r.isBuiltIn(name) {
		name = relative
	}
	return Place{filepath.ToSlash(name), pos.Line, pos.File}
}

// isBuiltIn reports whether a file is one of tdgen's own, which has no path on disk.
func (r *Report) isBuiltIn(path string) bool {
	return path != r.description.Main && !slices.Contains(r.description.Records.Includes(), path)
}

// ordinal ends the name of a rule that an earlier one shares, so edits elsewhere can change it.
var ordinal = regexp.MustCompile(`#\d+$`)

func loosen(key profile.Key) profile.Key {
	key.Name = ordinal.ReplaceAllString(key.Name, "")
	return key
}

func (r *Report) index() {
	r.byKey = map[profile.Key]*Rule{}
	r.byLooseKey = map[profile.Key]*Rule{}
	for _, a := range r.description.Model.Tables.Actions {
		r.byKey[r.keyOf(a)] = &Rule{} // the rows that are inferred from patterns are not reported
	}
	for _, rule := range slices.Backward(r.Rules) {
		r.byKey[rule.goal.Key] = rule
		r.byLooseKey[loosen(rule.goal.Key)] = rule
	}
}

// ruleFor returns the rule that a profile counts under a key, or nil.
func (r *Report) ruleFor(key profile.Key) *Rule {
	if rule := r.byKey[key]; rule != nil {
		return rule
	}
	return r.byLooseKey[loosen(key)]
}

func (r *Report) takeCounts() {
	names := map[string]bool{}
	for _, rule := range r.Rules {
		names[rule.Name] = true
	}
	for _, key := range r.counts.Keys() {
		switch rule := r.ruleFor(key); {
		case key.Target != r.Target || key.Kind == profile.Default:
		case rule != nil:
			rule.Counts = rule.Plus(r.counts[key])
		default:
			r.Stale = append(r.Stale, Stale{key.Name, key.Kind, r.counts[key].Applied, names[key.Name]})
		}
	}
}

var kindOrder = []string{"combine", "native", profile.Action, "expansion", "lowering", "selection"}

func (r *Report) sum() {
	own := slices.DeleteFunc(slices.Clone(r.Rules), func(rule *Rule) bool { return rule.BuiltIn })
	r.Kinds = groups(own, func(rule *Rule) []string { return []string{rule.Kind} })
	slices.SortFunc(r.Kinds, func(a, b Group) int { return slices.Index(kindOrder, a.Name) - slices.Index(kindOrder, b.Name) })
	r.Files = groups(r.Rules, func(rule *Rule) []string { return []string{rule.home().File} })
	r.Features = groups(own, func(rule *Rule) []string {
		if len(rule.Requires) == 0 {
			return []string{"(none)"}
		}
		return rule.Requires
	})
	r.Total = total("total", r.Kinds)
	r.BuiltIn = total("built in", r.Files)
	r.BuiltIn.Fired -= r.Total.Fired
	r.BuiltIn.Rules -= r.Total.Rules
}

func total(name string, groups []Group) Group {
	sum := Group{Name: name}
	for _, g := range groups {
		sum.Fired += g.Fired
		sum.Rules += g.Rules
	}
	return sum
}

func groups(rules []*Rule, namesOf func(*Rule) []string) []Group {
	byName := map[string]Group{}
	for _, rule := range rules {
		if rule.RuledOut != "" {
			continue
		}
		for _, name := range namesOf(rule) {
			g := byName[name]
			byName[name] = Group{name, g.Fired + int(min(rule.Applied, 1)), g.Rules + 1}
		}
	}
	groups := slices.AppendSeq([]Group{}, maps.Values(byName))
	slices.SortFunc(groups, func(a, b Group) int { return cmp.Compare(a.Name, b.Name) })
	return groups
}
