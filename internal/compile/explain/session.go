// Package explain watches rules at work. It counts them, traces them, turns them off,
// and says why one did not apply.
//
// The generated matchers know nothing of it. A worker that is watched gets an Observer,
// and for traces and explanations matchers that wrap the generated ones.
package explain

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/compile"
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/rewrite"
	"github.com/tdgen/tdgen/internal/support/profile"
	"github.com/tdgen/tdgen/internal/support/suggest"
	"github.com/tdgen/tdgen/runtime/match"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// Session watches one job. Its zero value only counts.
// A rule is named by its name, or by the FILE:LINE where it is defined.
type Session struct {
	Trace    bool
	Why      []string
	Disabled []string
	// Limited stops combining after Limit rewrites.
	Limited bool
	Limit   int
	// Log receives traces and explanations.
	Log io.Writer

	backend   *match.Backend
	job       *compile.Job
	disabled  []bool // by rule, or nil
	subjects  []subject
	observers []*observer
	// Only a job with one worker changes these.
	combines int
	nearest  finding
}

// CountRules makes a job that has not run yet add to the Profile of its options, if they have one.
func CountRules(job *compile.Job) {
	if job.Profile != nil {
		new(Session).Watch(job)
	}
}

// Watch makes the session follow a job that has not run yet.
func (s *Session) Watch(job *compile.Job) {
	s.job = job
	job.Watcher = s
	job.Serial = s.narrates() || s.Limited
}

func (s *Session) narrates() bool { return s.Trace || len(s.Why) > 0 || len(s.subjects) > 0 }

// Start looks up the rules that the session names.
func (s *Session) Start(b *match.Backend) error {
	s.backend = b
	for _, name := range s.Disabled {
		ids, err := rulesNamed(b.Description, name)
		if err != nil {
			return err
		}
		if s.disabled == nil {
			s.disabled = make([]bool, len(b.Description.Rules))
		}
		for _, id := range ids {
			s.disabled[id] = true
		}
	}
	for _, name := range s.Why {
		ids, err := rulesNamed(b.Description, name)
		if err != nil {
			return err
		}
		for _, id := range ids {
			s.subjects = append(s.subjects, newSubject(b.Description, id))
		}
	}
	return nil
}

func rulesNamed(d *target.Description, name string) (ids []target.RuleID, err error) {
	for id := range d.Rules {
		if r := &d.Rules[id]; r.Name == name || r.Place == name || path.Base(r.Place) == name {
			ids = append(ids, target.RuleID(id))
		}
	}
	if len(ids) > 0 {
		return ids, nil
	}
	var known []string
	for _, r := range d.Rules {
		known = append(known, r.Name)
	}
	if strings.Contains(name, ".td:") {
		return nil, fmt.Errorf("%s defines no rule at %s", d.Name, name)
	}
	return nil, errors.New(d.Name + " has no rule '" + name + "'" + suggest.Hint(name, slices.Values(known)))
}

// Attach gives a worker its observer.
func (s *Session) Attach(c *rewrite.Context) (*match.Backend, func(stage string)) {
	o := &observer{Session: s, c: c, rules: make([]profile.Counts, len(s.backend.Description.Rules)), actions: map[action]uint64{}}
	s.observers = append(s.observers, o)
	if !s.narrates() {
		c.Observer = o
		c.OnAction = o.countAction
		return s.backend, nil
	}
	n := &narrator{observer: o}
	c.Observer = n
	c.Explains = len(s.subjects) > 0
	c.OnAction = n.onAction
	return n.wrap(s.backend), n.enter
}

// Finish ends the explanations, and hands the counts to the Profile of the job's options.
func (s *Session) Finish() error {
	s.reportUntried()
	if s.job.Profile == nil {
		return nil
	}
	return s.job.Profile.Merge(bytes.NewReader(s.Profile().Text()))
}

// Profile returns the counts of the job, once it has run.
func (s *Session) Profile() profile.Profile {
	p := profile.Profile{}
	for _, o := range s.observers {
		d := s.backend.Description
		for id, counts := range o.rules {
			if counts.Tried > 0 {
				p.Add(profile.RuleKey(d, target.RuleID(id)), counts)
			}
		}
		for a, n := range o.actions {
			key := profile.Key{Target: d.Name, Kind: profile.Default, Name: profile.ActionName(a.op, a.types)}
			if a.row.Op != 0 {
				key = profile.ActionKey(d, a.op, a.row)
			}
			p.Add(key, profile.Counts{Tried: n, Applied: n})
		}
	}
	return p
}

// observer counts for one worker.
type observer struct {
	*Session
	c       *rewrite.Context
	rules   []profile.Counts
	actions map[action]uint64
}

type action struct {
	row   *target.Action
	op    string
	types [2]prim.Type
}

func (o *observer) Observe(rule target.RuleID, _ dag.Value, outcome rewrite.Outcome) bool {
	counts := &o.rules[rule]
	counts.Tried++
	switch {
	case outcome == rewrite.RefusedByCondition:
		counts.RefusedByCondition++
	case outcome == rewrite.RefusedAsIllegal:
		counts.RefusedAsIllegal++
	case o.forbids(rule) == "":
		counts.Applied++
		if o.job.Serial && o.isOptional(rule) {
			o.combines++
		}
		return true
	}
	return false
}

// isOptional reports whether a function can do without a rule.
func (s *Session) isOptional(rule target.RuleID) bool {
	kind := s.backend.Description.Rules[rule].Kind
	return kind == target.CombineRule || kind == target.NativeRule
}

// forbids returns why a rule may not apply now, or "".
func (s *Session) forbids(rule target.RuleID) string {
	switch {
	case s.disabled != nil && s.disabled[rule]:
		return "it is turned off"
	case s.Limited && s.combines >= s.Limit && s.isOptional(rule):
		return "the limit on rewrites is reached"
	}
	return ""
}

func (o *observer) countAction(v dag.Value, row *target.Action) {
	o.actions[action{row, o.c.Graph.Info(v).Name, o.c.Graph.KeyTypes(v)}]++
}
