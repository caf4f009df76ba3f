package llvmir

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
)

// slotsOf returns the slots of the arguments of a function's first call.
func slotsOf(t *testing.T, source string) (slots []dag.SlotID) {
	mustRead(t, "declare void @use(...)\n"+source, wide, func(_ *Unit, g *dag.Graph) {
		call := g.First(g.Entry)
		for g.Code(call) != op.Call {
			call = g.Nodes[call].Next
		}
		for _, a := range g.Args(call)[1:] {
			id, _ := g.SlotOf(a)
			slots = append(slots, id)
		}
	})
	return slots
}

func TestOnlyMarkersOfWholeVariablesCount(t *testing.T) {
	const start, end = "\ncall void @llvm.lifetime.start", "\ncall void @llvm.lifetime.end"
	for _, c := range []struct {
		markers string // before b starts
		shares  bool
	}{
		{start + "(ptr %a)" + end + "(ptr %a)", true},
		{start + "(i64 -1, ptr %a)" + end + "(i64 8, ptr %a)", true},
		{start + "(ptr %a)", false},
		{end + "(ptr %a)", false},
		{start + "(i64 8, ptr %a)" + end + "(i64 4, ptr %a)", false},
		{start + "(ptr %a)" + end + "(ptr %inside)", false},
		{start + "(ptr %a)" + end + "(ptr %either)", false},
		{start + "(ptr %a)" + end + "(ptr %a)" + start + "(ptr %either)", false},
	} {
		slots := slotsOf(t, `define void @f(i1 %c) { %a = alloca i64  %b = alloca i64
			%inside = getelementptr i8, ptr %a, i64 4  %either = select i1 %c, ptr %a, ptr null
			call void (...) @use(ptr %a, ptr %b)`+c.markers+start+"(ptr %b)  ret void }")
		if shares := slots[0] == slots[1]; shares != c.shares {
			t.Errorf("shares is %v after%s", shares, c.markers)
		}
	}
}

// Every state that a random function can reach is tried.
func TestVariablesThatAreAliveTogetherNeverShare(t *testing.T) {
	const variables, blocks = 5, 6
	type step struct {
		variable int
		starts   bool
	}
	random := rand.New(rand.NewPCG(1, 2))
	shared := 0
	for range 500 {
		var text strings.Builder
		var steps [blocks][]step
		var succs [blocks][2]int
		text.WriteString("define void @f(i1 %c) {\n")
		for v := range variables {
			fmt.Fprintf(&text, "%%v%d = alloca [%d x i8]\n", v, 1+random.IntN(4))
		}
		text.WriteString("call void (...) @use(ptr %v0, ptr %v1, ptr %v2, ptr %v3, ptr %v4)\nbr label %b0\n")
		for b := range blocks {
			fmt.Fprintf(&text, "b%d:\n", b)
			for range random.IntN(6) {
				s := step{random.IntN(variables), random.IntN(3) == 0}
				steps[b] = append(steps[b], s)
				marker := "end"
				if s.starts {
					marker = "start"
				}
				fmt.Fprintf(&text, "call void @llvm.lifetime.%s(ptr %%v%d)\n", marker, s.variable)
			}
			succs[b] = [2]int{random.IntN(blocks), random.IntN(blocks)}
			fmt.Fprintf(&text, "br i1 %%c, label %%b%d, label %%b%d\n", succs[b][0], succs[b][1])
		}
		slots := slotsOf(t, text.String()+"}")
		shared += variables - len(slices.Compact(slices.Sorted(slices.Values(slots))))

		var seen [blocks][1 << variables]bool
		var run func(b int, alive uint)
		run = func(b int, alive uint) {
			if seen[b][alive] {
				return
			}
			seen[b][alive] = true
			for _, s := range steps[b] {
				alive &^= 1 << s.variable
				if !s.starts {
					continue
				}
				for v := range variables {
					if alive>>v&1 != 0 && slots[v] == slots[s.variable] {
						t.Fatalf("v%d and v%d share a slot in\n%s", v, s.variable, &text)
					}
				}
				alive |= 1 << s.variable
			}
			run(succs[b][0], alive)
			run(succs[b][1], alive)
		}
		run(0, 0)
	}
	if shared < 100 {
		t.Errorf("only %d variables shared a slot", shared)
	}
}
