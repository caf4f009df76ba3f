// Package conform holds a description against programs that know the processor by themselves.
//
// An instruction has a text, bits and a meaning, and proofs trust that they agree. So each form's
// text goes through our assembler and an outside one, which must give the same bytes. And each
// instruction's text is run on a processor, which must do what the meaning says.
package conform

import (
	"slices"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/tdlang"
)

// Options steer a run.
type Options struct {
	Oracle Oracle
	// Dir receives the files that the oracle's commands read and write.
	Dir string
	// Only, unless it is empty, names the records that are tried.
	Only []string
	// Seed chooses the operands, and Effort multiplies their number.
	Seed   uint64
	Effort int
}

func (o *Options) wants(r *tdlang.Record) bool {
	return len(o.Only) == 0 || slices.Contains(o.Only, r.Name())
}

// Verdict is what became of an instruction.
type Verdict uint8

// The verdicts, from the best to the worst.
const (
	Agrees Verdict = iota
	NotTried
	Differs
)

// Finding is the verdict on an instruction or a form.
type Finding struct {
	Record  *tdlang.Record
	Verdict Verdict
	// Detail says how it differs, or why it was not tried.
	Detail string
}

// findings keeps the worst that is known of each record, and of that the first.
type findings struct {
	list  []Finding
	index map[*tdlang.Record]int
}

func (f *findings) add(r *tdlang.Record, verdict Verdict, detail string) {
	at, known := f.index[r]
	switch {
	case !known:
		if f.index == nil {
			f.index = map[*tdlang.Record]int{}
		}
		f.index[r] = len(f.list)
		f.list = append(f.list, Finding{r, verdict, detail})
	case verdict > f.list[at].Verdict:
		f.list[at] = Finding{r, verdict, detail}
	}
}

func (f *findings) differs(r *tdlang.Record) bool {
	at, known := f.index[r]
	return known && f.list[at].Verdict == Differs
}

// find returns the first operation of a meaning that has a property, or nil.
func find(inst *model.Inst, property func(*model.Term) bool) (found *model.Term) {
	for _, st := range inst.Statements {
		st.Value.Walk(func(t *model.Term) {
			if found == nil && t.Kind == model.Apply && property(t) {
				found = t
			}
		})
	}
	return found
}

func named(names ...string) func(*model.Term) bool {
	return func(t *model.Term) bool { return t.Kind == model.Apply && slices.Contains(names, t.Op.Name) }
}
