package finish

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/codegen/flow"
	"github.com/tdgen/tdgen/internal/core/machine"
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
	. "github.com/tdgen/tdgen/internal/test/mirtest"
)

// generator writes allocated code at random.
type generator struct {
	Builder
	r *rand.Rand
	// regs is how many registers the current block uses; the first four need no saving.
	regs int
}

const spillSlots = 6

func (g *generator) reg() mir.Reg { return A + mir.Reg(g.r.IntN(g.regs)) }

func program(r *rand.Rand, m *machine.Machine, succs [][]mir.BlockID) *mir.Function {
	g := generator{Builder: NewBuilder(m, succs), r: r}
	g.Slots = []module.Slot{{Size: 8, Align: 8, Incoming: true, Offset: 8}}
	for range spillSlots {
		g.Slots = append(g.Slots, module.Slot{Size: 8 << r.IntN(3), Align: 8 << r.IntN(2)})
	}
	g.UsesFramePointer = r.IntN(4) == 0
	g.MovesStack = g.UsesFramePointer && r.IntN(2) == 0
	calls := r.IntN(2) == 0
	slots := r.IntN(2) == 0
	if calls && r.IntN(2) == 0 {
		g.OutgoingBytes = 8
	}
	for i := 1; i <= spillSlots && slots; i++ {
		g.Add(0, Store, A+mir.Reg(i%4), mir.Reg(i))
	}
	for _, id := range g.Order {
		g.regs = 4
		heavy := r.IntN(3) == 0
		if heavy {
			g.regs = 8
			if g.UsesFramePointer {
				g.regs = 7
			}
		}
		if len(succs[id]) == 1 && r.IntN(3) == 0 {
			continue
		}
		for range r.IntN(8) {
			g.inst(id, heavy && calls, slots)
		}
		g.Add(id, Print, g.reg())
		g.end(id, slots)
	}
	new(flow.Flow).Prepare(g.Function, true)
	return g.Function
}

func (g *generator) inst(id mir.BlockID, calls, slots bool) {
	switch kind := g.r.IntN(13); {
	case kind < 2:
		g.Add(id, mir.Copy, g.reg(), g.reg())
	case kind == 2:
		g.Add(id, Add, g.reg(), g.reg(), g.reg())
	case kind == 3:
		g.Add(id, Compare, A, B)
		g.Add(id, Add, C, C, g.reg())
		g.Add(id, SetIf, g.reg(), Less)
	case kind < 6 && slots:
		g.Add(id, Load, g.reg(), mir.Reg(g.r.IntN(1+spillSlots)))
	case kind < 8 && slots:
		g.Add(id, Store, g.reg(), mir.Reg(g.r.IntN(1+spillSlots)))
	case kind == 8 && calls:
		if g.OutgoingBytes > 0 {
			g.Add(id, Store, g.reg(), 0)
			g.Operands[len(g.Operands)-1].Kind = mir.Outgoing
		}
		g.Add(id, Call)
	case kind == 9 && g.r.IntN(4) == 0:
		g.Add(id, Dirty, W)
	case kind == 10 && g.MovesStack:
		g.Add(id, Offset, Stack, Stack, -32)
	default:
		if to, x := g.reg(), g.reg(); to != x {
			g.Add(id, Mix, to, x, x)
		}
	}
}

func (g *generator) end(id mir.BlockID, slots bool) {
	succs := len(g.Blocks[id].Succs)
	kind := g.r.IntN(6)
	switch {
	case succs == 0 && kind == 0:
		g.Add(id, TailCall, g.reg())
		g.Operands = append(g.Operands, mir.RegOperand(mir.Use, A, Word))
		g.Blocks[id].Insts[len(g.Blocks[id].Insts)-1].Count++
	case succs == 0 && kind == 1 && slots:
		g.Add(id, TailCallMemory, 1)
		g.Operands = append(g.Operands, mir.RegOperand(mir.Use, A, Word))
		g.Blocks[id].Insts[len(g.Blocks[id].Insts)-1].Count++
	case succs == 0 && kind == 2:
		g.Add(id, mir.Unreachable)
	case succs == 2 && kind < 3:
		g.Add(id, Compare, A, B)
		g.Add(id, BranchIf, mir.Reg(g.r.IntN(2)))
	case succs == 2 && kind == 3:
		g.Add(id, BranchRarely, g.reg())
	default:
		g.End(id, g.reg())
	}
}

func TestRandomPrograms(t *testing.T) {
	var p Finisher
	for _, style := range Styles {
		m := New(style)
		for seed := range uint64(1500) {
			r := rand.New(rand.NewPCG(seed, 2))
			f := program(r, m, RandomGraph(r, 2+r.IntN(14)))
			const runs = 3
			var want [runs][]uint64
			for i := range want {
				want[i], _ = Run(f, uint64(i))
			}
			p.Run(f, seed%8 != 0)
			if err := f.Verify(true); err != nil {
				t.Fatalf("%+v, seed %d: %v\n%s", style, seed, err, f)
			}
			for i := range want {
				got, err := Run(f, uint64(i))
				if diff := cmp.Diff(want[i], got); err != nil || diff != "" {
					t.Fatalf("%+v, seed %d: %v (-before +after)\n%s%s", style, seed, err, diff, f)
				}
			}
		}
	}
}

func BenchmarkRun(b *testing.B) {
	m := New(Styles[0])
	for _, shape := range Shapes {
		for _, n := range []int{10_000, 100_000} {
			b.Run(fmt.Sprintf("%s/%d", shape.Name, n), func(b *testing.B) {
				var p Finisher
				for b.Loop() {
					b.StopTimer()
					f := program(rand.New(rand.NewPCG(1, 1)), m, shape.Succs(n))
					b.StartTimer()
					p.Run(f, true)
				}
			})
		}
	}
}
