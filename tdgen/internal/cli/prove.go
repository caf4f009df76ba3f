package cli

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/support/atomicfile"
	"github.com/tdgen/tdgen/internal/support/cmdline"
	"github.com/tdgen/tdgen/internal/support/suggest"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/targets"
	"github.com/tdgen/tdgen/tdgen/internal/prove"
	"github.com/tdgen/tdgen/tdlang"
)

func proveRules(args []string, std streams) int {
	c := cmdline.New("tdgen prove", "[flags] FILE.td")
	config := descriptionFlags(c)
	asJSON := c.Bool("json", false, "print a verdict for each rule as JSON")
	names := c.List("rule", "judge only the rule `NAME`")
	solver := c.String("solver", "z3", "run `PROGRAM` as z3; with none, or if it is missing, rules are only tested")
	timeout := c.Duration("timeout", time.Minute, "stop a query after this long, whatever effort is left")
	effort := c.Int("effort", prove.DefaultEffort, "give each query `N` of z3's units of work")
	cacheFile := c.String("cache", "", "keep verdicts in `FILE`, or none (default: the description's name with .proofs)")
	fresh := c.Bool("fresh", false, "prove everything anew")
	retry := c.Bool("retry", false, "try again to prove the rules that are only tested")
	file, err := c.ParseFile(args)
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

	options := prove.Options{Effort: *effort, Timeout: *timeout}
	if *solver != "none" {
		if options.Solver, err = exec.LookPath(*solver); err != nil {
			fmt.Fprintf(std.err, "tdgen: warning: %s is not installed, so rules are only tested\n", *solver)
		}
	}
	if *cacheFile == "" && file != "-" {
		*cacheFile = strings.TrimSuffix(file, ".td") + ".proofs"
	}
	keeps := *cacheFile != "" && *cacheFile != "none"
	stored, _ := os.ReadFile(*cacheFile) // without it, all is proved anew
	if options.Cache = prove.ParseCache(""); keeps && !*fresh {
		options.Cache = prove.ParseCache(string(stored) + targets.Proofs())
	}
	if *retry {
		options.Cache.ForgetTested()
	}
	save := func(text string) error {
		if !keeps || options.Solver == "" || len(*names) > 0 || text == string(stored) {
			return nil
		}
		return atomicfile.WriteBytes(*cacheFile, []byte(text))
	}
	saved := false
	options.Progress = everyFewSeconds(func(done, total int) {
		fmt.Fprintf(std.err, "judged %d of %d rules\n", done, total)
		// An interrupted run keeps its verdicts beside the old ones. The last save reports any fault.
		saved = save(string(stored)+options.Cache.Text()) == nil
	})
	results, err := prove.Rules(m, rules, options)
	if saved {
		stored = nil
	}
	if err == nil {
		err = save(options.Cache.Text())
	}
	if err == nil && *asJSON {
		err = writeVerdicts(std.out, results)
	}
	if err != nil {
		return fault(err, std)
	}
	if !*asJSON {
		printVerdicts(std, results)
	}
	if slices.ContainsFunc(results, func(r prove.Result) bool { return r.Verdict == prove.Refuted }) {
		return cmdline.ExitFault
	}
	return cmdline.ExitOK
}

func rulesNamed(m *model.Model, names []string) (rules []*model.Rule, err error) {
	var known []string
	for _, r := range slices.Concat(m.Rules, m.Claims()) {
		if known = append(known, r.Name); len(names) == 0 || slices.Contains(names, r.Name) {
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

func everyFewSeconds(report func(done, total int)) func(done, total int) {
	last := time.Now()
	return func(done, total int) {
		if time.Since(last) > 5*time.Second {
			last = time.Now()
			report(done, total)
		}
	}
}

func printVerdicts(std streams, results []prove.Result) {
	counts, declarative := map[prove.Verdict]int{}, 0
	for _, r := range results {
		if counts[r.Verdict]++; r.Rule.Kind != target.NativeRule {
			declarative++
		}
		at := func(severity tdlang.Severity, message string) *tdlang.Diagnostic {
			return &tdlang.Diagnostic{Severity: severity, Pos: r.Rule.Record.Pos(), Message: message, Notes: r.Rule.Record.Origins()}
		}
		switch {
		case r.Verdict == prove.Refuted:
			fmt.Fprintln(std.err, at(tdlang.Error, fmt.Sprintf("%s is wrong: %s", r.Rule.Name, r.Reason)))
			printExample(std.err, r.Example)
		case r.NeverApplies:
			fmt.Fprintln(std.err, at(tdlang.Warning, fmt.Sprintf("the condition of %s can never hold", r.Rule.Name)))
		case r.Verdict == prove.Tested:
			fmt.Fprintf(std.out, "%s: tested: %s: %s\n", r.Rule.Place, r.Rule.Name, r.Reason)
		}
	}
	fmt.Fprintf(std.out, "%d proved (%.1f%% of the declarative rules), %d tested, %d refuted\n", counts[prove.Proved],
		100*float64(counts[prove.Proved])/float64(max(declarative, 1)), counts[prove.Tested], counts[prove.Refuted])
}

func printExample(w io.Writer, e *prove.Counterexample) {
	for _, input := range e.Inputs {
		fmt.Fprintf(w, "  with    %s\n", input)
	}
	fmt.Fprintf(w, "  source  %s\n  result  %s\n", e.Source, e.Result)
	if e.IR != "" {
		fmt.Fprintf(w, "  as a .ll file:\n    %s\n", strings.ReplaceAll(strings.TrimSpace(e.IR), "\n", "\n    "))
	}
}

func writeVerdicts(w io.Writer, results []prove.Result) error {
	type row struct {
		Rule         string                `json:"rule"`
		Place        string                `json:"place"`
		Native       bool                  `json:"native,omitempty"`
		Verdict      prove.Verdict         `json:"verdict"`
		Reason       string                `json:"reason,omitempty"`
		NeverApplies bool                  `json:"neverApplies,omitempty"`
		Example      *prove.Counterexample `json:"counterexample,omitempty"`
	}
	rows := []row{}
	for _, r := range results {
		rows = append(rows, row{r.Rule.Name, r.Rule.Place, r.Rule.Kind == target.NativeRule, r.Verdict, r.Reason, r.NeverApplies, r.Example})
	}
	return writeJSON(w, rows)
}
