package compile

import (
	"fmt"
	"io"
	"slices"
	"time"
)

// StageNames lists the stages in order.
func StageNames() (names []string) {
	for _, s := range pipeline {
		names = append(names, s.name)
	}
	return names
}

// choosePipeline settles which stages run.
func (j *Job) choosePipeline() {
	j.pipeline = pipeline
	if j.waves != nil {
		j.pipeline = wavePipeline
	}
	last := slices.IndexFunc(j.pipeline, func(s stage) bool { return s.name == j.StopAfter })
	if last >= 0 {
		j.pipeline = j.pipeline[:last+1]
	}
}

func (j *Job) lastStage() stage { return j.pipeline[len(j.pipeline)-1] }

// PrintTimes writes the time of each stage, summed over the workers.
func (j *Job) PrintTimes(out io.Writer) {
	times := make([]time.Duration, len(pipeline))
	total := j.readTime + j.emitTime
	for _, w := range j.workers {
		for i, t := range w.times {
			times[i] += t
			total += t
		}
	}
	row := func(name string, t time.Duration) {
		fmt.Fprintf(out, "%-17s %9.2f ms %5.1f%%\n", name, t.Seconds()*1000, 100*t.Seconds()/total.Seconds())
	}
	row("read-module", j.readTime)
	for i, name := range StageNames() {
		row(name, times[i])
	}
	row("emit-data", j.emitTime)
	row("total", total)
}
