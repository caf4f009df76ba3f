// Package regalloc gives every value of a function in SSA form its registers.
//
// It first makes a global plan, by priority, and then assigns registers in one walk over the code.
//
//	scan.go       numbers the instructions, and collects each value's uses and constraints
//	liveness.go   gives the values that live for long their ranges, which are bit sets (positions.go)
//	coalesce.go   coalesces the values that phis and ties connect into webs
//	plan.go       lets each web, the hottest first (weigh.go), claim a register while there is room (pressure.go)
//	region.go     splits a live range where no register is free throughout
//	assign.go     walks the code and rewrites it in place, with plain.go, operands.go and choose.go
//	assembly.go   picks the registers of inline assembly
//	edge.go       resolves the parallel moves on the edges into joins
//	spill.go      shares the slots and hoists the stores
//
// Most values stay within a trace, a sequence of blocks with no way in but the first, and cross no call. They get
// no plan, and only count towards register pressure. The walk knows what every register holds. It meets each
// instruction's constraints, follows the plan where it can, and evicts the value needed last where it cannot.
// So the plan decides how good the code is, and the walk whether it is right.
//
// All this takes a set of registers for the bits of one word. A function whose classes have more
// than 64 registers, or tuples, goes to package firstfit instead. Package check serves both.
package regalloc

import (
	"fmt"

	"github.com/tdgen/tdgen/internal/codegen/regalloc/check"
	"github.com/tdgen/tdgen/internal/codegen/regalloc/firstfit"
	"github.com/tdgen/tdgen/internal/core/mir"
)

// Allocator keeps its arrays from function to function. The zero value is ready.
type Allocator struct {
	// Hasty does without a plan: a value that leaves its trace is stored where it is defined, and nothing is coalesced.
	Hasty bool

	f   *mir.Function
	err error

	sinker
	registers
	program
	scanner
	liveness
	coalescer
	planner
	walker
	moveResolver
	spiller
	emitter
}

// Run replaces the virtual registers of f, which package flow has prepared, and appends
// spill slots to f.Slots. It leaves a Nop for what it drops. If verify is set, it proves the allocation right.
func (a *Allocator) Run(f *mir.Function, verify bool) error {
	if !a.Hasty {
		a.sinkSteps(f)
	}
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
	if !a.numberRegisters() {
		refuseAssembly(f)
		if err := firstfit.Allocate(f); err != nil {
			a.fail("%w", err)
		}
		return a.err
	}
	for _, step := range [...]func(*Allocator){
		(*Allocator).scan,
		(*Allocator).findLiveRanges,
		(*Allocator).buildWebs,
		(*Allocator).plan,
		(*Allocator).walk,
		(*Allocator).hoistStores,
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
