package simt_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tdgen/tdgen/gen/amdgpu"
	checker "github.com/tdgen/tdgen/internal/codegen/regalloc/check"
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/rewrite"
)

// fault spoils the allocated instruction at an index, if that is of its kind, and returns the block's instructions.
type fault func(f *mir.Function, insts []mir.Inst, i int) ([]mir.Inst, bool)

func shifted(kind mir.Kind) fault {
	return func(f *mir.Function, insts []mir.Inst, i int) ([]mir.Inst, bool) {
		operands := f.OperandsOf(&insts[i])
		at := slices.IndexFunc(operands, func(o mir.Operand) bool { return o.Kind == kind })
		if at >= 0 {
			operands[at].ID++
		}
		return insts, at >= 0
	}
}

func dropped(isOfKind func(f *mir.Function, inst *mir.Inst) bool) fault {
	return func(f *mir.Function, insts []mir.Inst, i int) ([]mir.Inst, bool) {
		return slices.Delete(slices.Clone(insts), i, i+1), isOfKind(f, &insts[i])
	}
}

func isSpill(f *mir.Function, inst *mir.Inst) bool {
	return inst.Op == f.Machine.Wave.Spill || inst.Op == f.Machine.Wave.WriteLane
}

// isNeededReload leaves out a reload whose register may hold the value still, from another access to the slot.
func isNeededReload(f *mir.Function, reload *mir.Inst) bool {
	wave := &f.Machine.Wave
	if reload.Op != wave.Reload {
		return false
	}
	want := f.OperandsOf(reload)
	for _, id := range f.Order {
		for _, inst := range f.Blocks[id].Insts {
			if inst.First == reload.First {
				return true
			}
			if inst.Op != wave.Reload && inst.Op != wave.Spill {
				continue
			}
			if got := f.OperandsOf(&inst); got[0].ID == want[0].ID && got[2].Imm == want[2].Imm {
				return false
			}
		}
	}
	return true
}

var faults = map[string]fault{
	"an input in the next register": shifted(mir.Use),
	"a result in the next register": shifted(mir.Def),
	"a lost copy":                   dropped(func(_ *mir.Function, inst *mir.Inst) bool { return inst.Op == mir.Copy }),
	"a lost spill":                  dropped(isSpill),
	"a lost reload":                 dropped(isNeededReload),
	"a reload from the next slot": func(f *mir.Function, insts []mir.Inst, i int) ([]mir.Inst, bool) {
		isReload := insts[i].Op == f.Machine.Wave.Reload
		if isReload {
			f.OperandsOf(&insts[i])[2].Imm += 4
		}
		return insts, isReload
	},
}

// verifyWith checks a copy of a function with one fault in it, and reports whether it found a place for that.
func verifyWith(spoil fault, random *rand.Rand, original *checker.Original, allocated *mir.Function) (planted bool, err error) {
	f := *allocated
	f.Operands = slices.Clone(f.Operands)
	f.Blocks = slices.Clone(f.Blocks)
	var places [][2]int
	for _, id := range f.Order {
		f.Blocks[id].Insts = slices.Clone(f.Blocks[id].Insts)
		for i := range f.Blocks[id].Insts {
			places = append(places, [2]int{int(id), i})
		}
	}
	for _, n := range random.Perm(len(places)) {
		b := &f.Blocks[places[n][0]]
		if insts, ok := spoil(&f, b.Insts, places[n][1]); ok {
			b.Insts = insts
			return true, original.Verify(&f)
		}
	}
	return false, nil
}

// A fault can be harmless, as when nothing reads a result, so only nearly all must show.
func TestCheckerNoticesWrongAllocations(t *testing.T) {
	planted := map[string]int{}
	noticed := map[string]int{}
	for seed := range uint64(16) {
		source, _ := generate(seed)
		job := newJob(source, false)
		job.Verify = false
		var lock sync.Mutex
		originals := map[*mir.Function]*checker.Original{}
		job.Inspect = func(stage string, _ *rewrite.Context, f *mir.Function) {
			lock.Lock()
			defer lock.Unlock()
			if stage == "flow" {
				originals[f] = checker.Record(f)
			}
			if stage != "allocate" {
				return
			}
			original := originals[f]
			random := rand.New(rand.NewPCG(seed, uint64(f.Scope.Function.Index)))
			for _, name := range slices.Repeat(slices.Sorted(maps.Keys(faults)), 20) {
				if ok, err := verifyWith(faults[name], random, original, f); ok {
					planted[name]++
					if err != nil && strings.HasPrefix(err.Error(), "wrong register allocation") {
						noticed[name]++
					}
				}
			}
			if err := original.Verify(f); err != nil {
				t.Errorf("seed %d: %v", seed, err)
			}
		}
		_, err := job.Run(amdgpu.Backend)
		must(t, err)
	}
	for name := range faults {
		if 10*noticed[name] <= 9*planted[name] {
			t.Errorf("%s: the checker notices too few", name)
		}
		t.Logf("%s: it notices %d of %d", name, noticed[name], planted[name])
	}
}
