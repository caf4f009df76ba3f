package explain

import (
	"encoding/json"
	"errors"
	"io"
	"slices"

	"github.com/tdgen/tdgen/internal/compile"
	"github.com/tdgen/tdgen/internal/profile"
	"github.com/tdgen/tdgen/runtime/match"
	"github.com/tdgen/tdgen/runtime/target"
)

// Serve answers trials until the input ends.
func Serve(in io.Reader, out io.Writer, backends []*match.Backend) error {
	trials, verdicts := json.NewDecoder(in), json.NewEncoder(out)
	for {
		var trial profile.Trial
		if err := trials.Decode(&trial); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := verdicts.Encode(Try(trial, backends...)); err != nil {
			return err
		}
	}
}

// Try compiles a trial's module.
func Try(trial profile.Trial, backends ...*match.Backend) (verdict profile.Verdict) {
	at := slices.IndexFunc(backends, func(b *match.Backend) bool { return b.Description.Name == trial.Rule.Target })
	if at < 0 {
		return profile.Verdict{Unknown: true}
	}
	var s Session
	if d := backends[at].Description; trial.Rule.Kind != profile.Action {
		id := slices.IndexFunc(d.Rules, func(r target.Rule) bool { return r.Hash == trial.Rule.Hash && r.Name == trial.Rule.Name })
		if id < 0 {
			return profile.Verdict{Unknown: true}
		}
		s.subjects = []subject{newSubject(d, target.RuleID(id))}
	}
	job := &compile.Job{Name: "witness.ll", Source: []byte(trial.Source), Options: compile.Options{Unoptimized: trial.Unoptimized, Static: trial.Static}}
	s.Watch(job)
	if _, err := job.Run(backends[at]); err != nil {
		if placed, ok := errors.AsType[*compile.Error](err); ok {
			return profile.Verdict{Error: placed.Message}
		}
		return profile.Verdict{Error: err.Error()}
	}
	counts := s.Profile()
	verdict.Fired = slices.DeleteFunc(counts.Keys(), func(k profile.Key) bool { return counts[k].Applied == 0 })
	if verdict.Why, verdict.Nearness = s.nearest.text, s.nearest.nearness; verdict.Why == "" && len(s.subjects) > 0 {
		verdict.Why = s.subjects[0].neverTried()
	}
	return verdict
}
