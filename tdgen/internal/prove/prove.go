// Package prove shows that each rule's result refines its source: it is defined wherever the
// source is, and then gives one of the source's values and effects.
//
// A rule is turned into a formula for each choice of its types. The formula is first tested,
// which finds most faults at once and needs no solver, and then handed to z3.
package prove

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdgen/internal/prove/formula"
)

// Verdict is what became of a rule.
type Verdict string

// The verdicts.
const (
	Proved  Verdict = "proved"
	Tested  Verdict = "tested"
	Refuted Verdict = "refuted"
)

// Result is the verdict on a rule.
type Result struct {
	Rule    *model.Rule
	Verdict Verdict
	// Reason says why a rule is only tested, or how it goes wrong.
	Reason string
	// NeverApplies is set where the rule's conditions cannot hold.
	NeverApplies bool
	Example      *Counterexample
	Cached       bool
}

// DefaultEffort takes z3 a few seconds.
const DefaultEffort = 10_000_000

// Options steer a run.
type Options struct {
	// Solver is the path of z3. Without it, rules are only tested.
	Solver string
	// Effort and Timeout bound each query, as in formula.Solver.
	Effort  int
	Timeout time.Duration
	// Cache, unless it is nil, holds earlier verdicts and receives the new ones.
	Cache *Cache
	// Progress, unless it is nil, is called after each rule, by one goroutine at a time.
	Progress func(done, total int)
}

// Rules judges rules side by side.
func Rules(m *model.Model, rules []*model.Rule, options Options) ([]Result, error) {
	results, faults := make([]Result, len(rules)), make([]error, len(rules))
	var next atomic.Int64
	var lock sync.Mutex
	var group sync.WaitGroup
	done := 0
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() {
			p := prover{model: m, cache: options.Cache, digests: digests{}}
			if options.Solver != "" {
				p.solver = &formula.Solver{Path: options.Solver, Effort: options.Effort, Timeout: options.Timeout}
				defer p.solver.Close()
			}
			for i := int(next.Add(1) - 1); i < len(rules); i = int(next.Add(1) - 1) {
				results[i], faults[i] = p.judge(rules[i])
				lock.Lock()
				if done++; options.Progress != nil {
					options.Progress(done, len(rules))
				}
				lock.Unlock()
			}
		})
	}
	group.Wait()
	for i, err := range faults {
		if err != nil {
			return nil, fmt.Errorf("proving %s: %w", rules[i].Name, err)
		}
	}
	return results, nil
}

type prover struct {
	model   *model.Model
	solver  *formula.Solver
	cache   *Cache
	digests digests
}

func (p *prover) judge(rule *model.Rule) (r Result, err error) {
	if rule.Kind == target.NativeRule {
		return Result{Rule: rule, Verdict: Tested, Reason: "it is an algorithm in Go, which the runtime's own tests cover"}, nil
	}
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal fault at %s: %v", rule.Place, fault)
		}
	}()
	key := p.digests.rule(p.model, rule)
	if r, ok := p.cache.lookup(key); ok {
		r.Rule = rule
		return r, nil
	}
	if r, err = p.decide(rule); err == nil && p.solver != nil && r.Verdict != Refuted {
		p.cache.add(key, r)
	}
	return r, err
}

func (p *prover) decide(rule *model.Rule) (Result, error) {
	r := Result{Rule: rule, Verdict: Proved, NeverApplies: true}
	var open []*query
	formed, weakens := false, false
	for _, types := range instancesOf(p.model, rule) {
		q := newQuery(p.model, rule, types, nil)
		if formed = formed || q != nil; q == nil || q.applies.Is(0) {
			continue
		}
		weakens = weakens || q.weakensOrdering()
		t := newTester(q)
		if p.solver != nil && !types.onlyTested {
			t.samples = fewSamples
		}
		if example := t.run(); example != nil {
			// The few samples may have missed the same fault at a simpler type.
			if simpler := testOnly(rule, open, ""); simpler.Verdict == Refuted {
				return simpler, nil
			}
			return Result{Rule: rule, Verdict: Refuted, Reason: example.What, Example: example}, nil
		}
		r.NeverApplies = r.NeverApplies && !t.applied
		if !t.settled && !types.onlyTested {
			open = append(open, q)
		}
	}
	if !formed {
		return Result{Rule: rule, Verdict: Tested, Reason: "not even tested: no types were found at which it applies"}, nil
	}
	if p.solver == nil && len(open) > 0 {
		r.Verdict, r.Reason, r.NeverApplies, open = Tested, "there is no solver", false, nil
	}
	for i, q := range open {
		values := make(formula.Values, len(q.Nodes))
		if r.NeverApplies {
			answer, err := p.solver.Solve(q.applies, values)
			if r.NeverApplies = answer == formula.Never; err != nil {
				return r, err
			}
		}
		answer, example, err := p.solve(q)
		if example != nil || err != nil {
			return Result{Rule: rule, Verdict: Refuted, Reason: example.what(), Example: example}, err
		}
		if answer != formula.Never {
			// Instances come narrowest first, so the later ones would take longer still.
			return testOnly(rule, open[i:], "the solver gave up at "+q.instance.String()), nil
		}
	}
	if r.Verdict == Proved && weakens {
		r.Verdict, r.Reason = Tested, "proved for one thread; its ordering rests on the processor's memory model"
	}
	return r, nil
}

func testOnly(rule *model.Rule, queries []*query, reason string) Result {
	for _, q := range queries {
		t := newTester(q)
		t.samples *= 10
		if example := t.run(); example != nil {
			return Result{Rule: rule, Verdict: Refuted, Reason: example.What, Example: example}
		}
	}
	return Result{Rule: rule, Verdict: Tested, Reason: reason}
}
