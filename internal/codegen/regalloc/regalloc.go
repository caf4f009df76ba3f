// Package regalloc gives every value of a function in SSA form its registers.
//
// It first makes a plan and then walks the code. The plan joins values that phis
// and ties connect into webs, and lets each web in turn, the hottest first, claim a
// register. Where none is free throughout, a minimum cut of the control flow finds
// the region in which holding one pays. Values that stay within a block and cross
// no call are only counted.
//
// The walk goes through each block once, knowing what every register holds. It
// meets each instruction's constraints, follows the plan where it can, evicts the
// value needed last where it cannot, and repairs differences on the edges into
// joins. So the plan decides how good the code is, and only the walk whether it is
// right. At the end, a value's stores move to its definition if that runs less often.
package regalloc

import (
	"fmt"

	"github.com/tdgen/tdgen/internal/codegen/regalloc/check"
	"github.com/tdgen/tdgen/internal/core/mir"
)

// Allocator keeps its arrays from function to function. The zero value is ready.
type Allocator struct {
	f   *mir.Function
	err error

	sinker
	registers
	program
	liveness
	coalescer
	planner
	walker
	shuffler
	spiller
}

// Run replaces the virtual registers of f, which package flow has prepared, and appends
// spill slots to f.Slots. If verify is set, it proves the allocation right.
func (a *Allocator) Run(f *mir.Function, verify bool) error {
	a.sinkSteps(f)
	if !verify {
		return a.allocate(f)
	}
	original := check.Record(f)
	if err := a.allocate(f); err != nil {
		return err
	}
	return original.Verify(f)
}

func (a *Allocator) allocate(f *mir.Function) error {
	a.f, a.err = f, nil
	for _, step := range [...]func(*Allocator){
		(*Allocator).numberRegisters,
		(*Allocator).scan,
		(*Allocator).findLiveRanges,
		(*Allocator).buildWebs,
		(*Allocator).plan,
		(*Allocator).walk,
		(*Allocator).finish,
	} {
		step(a)
		if a.err != nil {
			return a.err
		}
	}
	return nil
}

func (a *Allocator) fail(format string, args ...any) {
	if a.err == nil {
		a.err = fmt.Errorf("register allocation: "+format, args...)
	}
}
