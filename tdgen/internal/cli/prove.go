package cli

import (
	"fmt"
	"os/exec"
	"slices"
	"time"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/support/cmdline"
	"github.com/tdgen/tdgen/internal/support/suggest"
	"github.com/tdgen/tdgen/tdgen/internal/prove"
)

func proveRules(args []string, std streams) int {
	c := cmdline.New("tdgen prove", "[flags] FILE.td")
	config := descriptionFlags(c)
	asJSON := c.Bool("json", false, "print a verdict for each rule as JSON")
	listsTypes := c.Bool("types", false, "list the types at which each rule with open types is proved, and may apply")
	names := c.List("rule", "judge only the rule `NAME`")
	solver := c.String("solver", "z3", "run `PROGRAM` as z3; with none, or if it is missing, only the built-in solver runs")
	timeout := c.Duration("timeout", prove.DefaultTimeout, "stop a query after this long, whatever effort is left")
	effort := c.Int("effort", prove.DefaultEffort, "give each query `N` of z3's units of work")
	cache := c.String("cache", "", "keep verdicts in `FILE`, or none (default: the description's name with .proofs)")
	fresh := c.Bool("fresh", false, "prove everything anew")
	retry := c.Bool("retry", false, "give each rule on which z3 gave up four times the effort that it had")
	file, err := c.ParseFile(args)
	if err == nil && (*effort <= 0 || *timeout <= 0) {
		err = fmt.Errorf("-effort and -timeout must be positive")
	}
	if err != nil {
		return c.Exit(err, std.out, std.err)
	}
	m, _, err := loadModel(config(), file, std)
	if err != nil {
		return fault(err, std)
	}
	rules, err := rulesNamed(m, *names)
	if err != nil {
		return fault(err, std)
	}
	verdicts, err := openVerdicts(*cache, file, *fresh)
	if err != nil {
		return fault(err, std)
	}

	results, err := prove.Rules(m, rules, prove.Options{
		Solver:   findSolver(*solver, std),
		Effort:   *effort,
		Timeout:  *timeout,
		Retry:    *retry,
		Store:    verdicts.Store,
		Progress: progress(verdicts, std),
	})
	if err != nil {
		return fault(err, std)
	}
	var gaps []model.Gap
	if len(*names) == 0 {
		gaps = m.Gaps()
	}
	if *asJSON {
		printGaps(std.err, gaps)
		err = writeVerdicts(std.out, results)
	} else {
		printVerdicts(std, m, results, gaps, *listsTypes)
	}
	if err == nil && len(*names) > 0 {
		err = verdicts.SaveJudged()
	} else if err == nil {
		err = verdicts.SaveUsed()
	}
	if err != nil {
		return fault(err, std)
	}
	if slices.ContainsFunc(results, func(r prove.Result) bool { return r.Verdict.Fails() }) || hasFault(gaps) {
		return cmdline.ExitFault
	}
	return cmdline.ExitOK
}

func openVerdicts(cache, description string, fresh bool) (*prove.File, error) {
	switch cache {
	case "":
		cache = verdictsBeside(description)
	case "none":
		cache, fresh = "", true
	}
	verdicts, err := prove.Open(cache)
	if err == nil && fresh {
		verdicts.Store = prove.NewStore()
	}
	return verdicts, err
}

// findSolver returns the path of z3, or nothing.
func findSolver(name string, std streams) string {
	if name == "none" {
		return ""
	}
	path, err := exec.LookPath(name)
	if err != nil {
		fmt.Fprintf(std.err, "tdgen: warning: %s is not installed, so only the built-in solver runs\n", name)
		return ""
	}
	return path
}

func rulesNamed(m *model.Model, names []string) (rules []*model.Rule, err error) {
	var known []string
	for _, r := range prove.All(m) {
		known = append(known, r.Name)
		if len(names) == 0 || slices.Contains(names, r.Name) {
			rules = append(rules, r)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no rule '%s'%s", name, suggest.Hint(name, slices.Values(known)))
		}
	}
	return rules, nil
}

// progress reports every few seconds, and saves what an interrupted run would lose.
func progress(verdicts *prove.File, std streams) func(done, total int) {
	var last time.Time
	return func(done, total int) {
		if last.IsZero() {
			last = time.Now() // what came before the first rule does not count
		}
		if time.Since(last) > 5*time.Second {
			last = time.Now()
			fmt.Fprintf(std.err, "judged %d of %d rules\n", done, total)
			_ = verdicts.SaveJudged() // the last save reports any fault
		}
	}
}
