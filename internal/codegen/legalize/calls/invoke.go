package calls

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/target"
)

// collectException gives a call that has a handler the two results with which it ends by an exception.
// It comes right after the others, whose registers are in l.regs from start on.
func (l *Lowerer) collectException(v dag.Value, start int) (results [2]dag.Value) {
	g, frame := l.g, &l.m.Frame
	for i, r := range [...]target.Reg{frame.ExceptionPointer, frame.ExceptionSelector} {
		results[i] = g.Make(op.Result, l.m.Pointer, 0, uint64(len(l.regs)-start), v)
		l.regs = append(l.regs, r)
	}
	// The unwinder is written in C, so it restores no more than C preserves.
	call := &g.Calls[g.Nodes[v].Aux]
	if restored := l.conventionNamed("").Preserved; !slices.Equal(restored, call.Preserved) {
		call.Preserved = slices.DeleteFunc(slices.Clone(restored), func(r target.Reg) bool { return !l.m.Covers(call.Preserved, r) })
	}
	return results
}
