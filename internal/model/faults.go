package model

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tdgen/tdgen/tdlang"
)

// fault abandons the record that is being read.
type fault struct {
	pos     tdlang.Pos // zero for the record's own
	message string
	notes   []tdlang.Note
}

func failf(format string, args ...any) { panic(fault{message: fmt.Sprintf(format, args...)}) }

const maxFaults = 20

func (b *builder) guard(pos tdlang.Pos, origins func() []tdlang.Note, read func()) {
	defer func() {
		switch f := recover().(type) {
		case nil:
		case fault:
			d := &tdlang.Diagnostic{Pos: pos, Message: f.message, Notes: f.notes}
			if f.pos.Line != 0 {
				d.Pos = f.pos
			}
			if origins != nil {
				d.Notes = append(d.Notes, origins()...)
			}
			repeats := func(e *tdlang.Diagnostic) bool { return e.Pos == d.Pos }
			if len(b.faults) < maxFaults && !slices.ContainsFunc(b.faults, repeats) {
				b.faults = append(b.faults, d)
			}
		default:
			panic(f)
		}
	}()
	read()
}

// each reads the records of a class. A fault in one does not stop the others.
func (b *builder) each(class string, read func(r *tdlang.Record)) {
	for _, r := range b.records.DerivedFrom(class) {
		b.guard(r.Pos(), r.Origins, func() { read(r) })
	}
}

// eachAtOnce is each for records that can be read side by side. Reading changes nothing, and
// returns what adds the record to the model, or nil. That is done in order.
func (b *builder) eachAtOnce(class string, read func(index int, r *tdlang.Record) (add func())) {
	records := b.records.DerivedFrom(class)
	adds := make([]func(), len(records))
	inParallel(len(records), func(i int) {
		adds[i] = postponingFaults(func() func() { return read(i, records[i]) })
	})
	for i, r := range records {
		if adds[i] != nil {
			b.guard(r.Pos(), r.Origins, adds[i])
		}
	}
}

// inParallel does jobs that are numbered from zero. A panic in one goes on in the caller.
func inParallel(jobs int, do func(int)) {
	var taken atomic.Int64
	var workers sync.WaitGroup
	rethrow := make(chan func(), runtime.GOMAXPROCS(0))
	for range cap(rethrow) {
		workers.Go(func() {
			defer func() {
				if fault := recover(); fault != nil {
					rethrow <- func() { panic(fault) }
				}
			}()
			for i := int(taken.Add(1) - 1); i < jobs; i = int(taken.Add(1) - 1) {
				do(i)
			}
		})
	}
	workers.Wait()
	if len(rethrow) > 0 {
		(<-rethrow)()
	}
}

// postponingFaults returns what read does, or else a function that meets the same fault again.
func postponingFaults(read func() func()) (add func()) {
	defer func() {
		if recover() != nil {
			add = func() { read() }
		}
	}()
	return read()
}

// one reads the only record of a class.
func (b *builder) one(class string, read func(r *tdlang.Record)) {
	all := b.records.DerivedFrom(class)
	if len(all) == 0 {
		failf("the description defines no %s", class)
	}
	b.each(class, func(r *tdlang.Record) {
		if r != all[0] {
			panic(fault{message: "a description has only one " + class, notes: []tdlang.Note{{Pos: all[0].Pos(), Message: "this is the first"}}})
		}
		read(r)
	})
}
