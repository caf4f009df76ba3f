package driver

import (
	"bufio"
	"errors"
	"slices"
	"strconv"

	"github.com/tdgen/tdgen/internal/compile"
	"github.com/tdgen/tdgen/internal/compile/explain"
	"github.com/tdgen/tdgen/internal/support/cmdline"
	"github.com/tdgen/tdgen/runtime/match"
)

// watching holds the flags that count and explain rules.
type watching struct {
	explain.Session
	cover         string
	why, disabled *[]string
}

func declareWatching(c *cmdline.Command, job *compile.Job) *watching {
	w := &watching{}
	c.StringVar(&w.cover, "cover", "", "add what became of each rule to the profile `FILE`, for tdgen cover")
	c.BoolVar(&w.Trace, "trace-rules", false, "print each rewrite, to standard error")
	w.why = c.List("why", "say at each node why `RULE`, a name or a FILE:LINE, does or does not apply")
	w.disabled = c.List("disable-rule", "never apply `RULE`, a name or a FILE:LINE")
	c.Func("rewrite-limit", "stop combining after `N` rewrites, as -trace-rules numbers them", func(text string) (err error) {
		w.Limit, err = strconv.Atoi(text)
		if err != nil || w.Limit < 0 {
			return errors.New("expected a number from 0 on")
		}
		w.Limited = true
		return nil
	})
	c.BoolVar(&job.Annotate, "annotate", false, "comment each instruction with the pattern that selected it")
	c.BoolVar(&job.Graphviz, "graphviz", false, "draw what -stop-after prints, for Graphviz")
	c.StringVar(&job.Shown, "function", "", "let -stop-after, -print-after-all, -trace-rules and -why show only the function `NAME`")
	return w
}

func checkWatching(job *compile.Job) error {
	stages := compile.StageNames()
	if job.Graphviz && (job.EmitLLVM || !slices.Contains(stages[:len(stages)-1], job.StopAfter)) {
		return errors.New("-graphviz needs -stop-after with a stage before the last, and no -emit-llvm")
	}
	return nil
}

// run is Job.Run, with the rules watched if a flag asks for that.
func (w *watching) run(job *compile.Job, backends []*match.Backend) ([][]byte, error) {
	w.Why = *w.why
	w.Disabled = *w.disabled
	if w.cover == "" && !w.Trace && !w.Limited && len(w.Why)+len(w.Disabled) == 0 {
		return job.Run(backends...)
	}
	log := bufio.NewWriter(job.Warnings)
	defer log.Flush()
	w.Log = log
	job.Warnings = log
	w.Watch(job)
	parts, err := job.Run(backends...)
	if err != nil {
		return nil, err
	}
	if w.cover != "" {
		err = w.Profile().From(job.Name).AppendTo(w.cover)
	}
	return parts, err
}
