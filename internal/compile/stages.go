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

func (j *Job) lastStage() int {
	if at := slices.IndexFunc(pipeline[:], func(s stage) bool { return s.name == j.StopAfter }); at >= 0 {
		return at
	}
	return len(pipeline) - 1
}

// PrintTimes writes the time of each stage, summed over the workers.
func (j *Job) PrintTimes(out io.Writer) {
	names := slices.Concat([]string{"read-module"}, StageNames(), []string{"emit-data"})
	times := make([]time.Duration, len(names))
	times[0], times[len(times)-1] = j.outside[0], j.outside[1]
	for _, w := range j.workers {
		for i, t := range w.times {
			times[1+i] += t
		}
	}
	var total time.Duration
	for _, t := range times {
		total += t
	}
	for i, t := range append(times, total) {
		fmt.Fprintf(out, "%-17s %9.2f ms %5.1f%%\n", append(names, "total")[i], t.Seconds()*1000, 100*t.Seconds()/total.Seconds())
	}
}
