package dag_test

import (
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/test/dagtest"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

const loop = `define i32 @f(i32 %x, i1 %c) {
entry:
  %m = mul i32 %x, 3
  br i1 %c, label %loop, label %done
loop:
  %same = phi i32 [%m, %entry], [%same, %loop]
  %idle = phi i32 [0, %entry], [%next, %loop]
  %next = add i32 %idle, 1
  %s = sub i32 %same, %x
  %more = trunc i32 %next to i1
  br i1 %more, label %loop, label %done
done:
  %r = phi i32 [%x, %entry], [%s, %loop]
  ret i32 %r
}`

// find returns the first node of the operation.
func find(g *dag.Graph, code op.Code) dag.Value {
	for b := g.Entry; b != 0; b = g.Blocks[b].Next {
		for v := g.First(b); !g.IsHead(v); v = g.Nodes[v].Next {
			if g.Code(v) == code {
				return v
			}
		}
	}
	return 0
}

// operations lists the nodes' names, with a bar between blocks.
func operations(g *dag.Graph) string {
	var names []string
	for b := g.Entry; b != 0; b = g.Blocks[b].Next {
		for v := g.First(b); !g.IsHead(v); v = g.Nodes[v].Next {
			names = append(names, g.Info(v).Name)
		}
		names = append(names, "|")
	}
	return strings.Join(names[:len(names)-1], " ")
}

func TestWalkVisitsWhatIsBuiltAndDropsWhatDies(t *testing.T) {
	g, p := dagtest.Empty(prim.I32, prim.I32)
	x, y := p[0], p[1]
	g.Op(op.Or, prim.I32, x, y)
	product := g.Op(op.Mul, prim.I32, g.Op(op.Ctpop, prim.I32, y), y)
	g.Make(op.Ret, prim.Void, 0, 0, product, g.Op(op.Xor, prim.I32, g.Op(op.Shl, prim.I32, x, y), y))
	var visited []string
	g.Walk(func(v dag.Value) {
		visited = append(visited, g.Info(v).Name)
		if v == product {
			g.Replace(v, g.Op(op.Xor, prim.I32, g.Op(op.Shl, prim.I32, x, y), y))
		}
	})
	dagtest.Verify(t, g)
	check(t, "visits", "param param ctpop mul shl xor ret", strings.Join(visited, " "))
	check(t, "graph", "param param shl xor ret", operations(g))
}

func TestWalkComesBackToANodeWhoseOperandsWereSet(t *testing.T) {
	g, p := dagtest.Empty(prim.I32)
	g.Make(op.Ret, prim.Void, 0, 0, g.Op(op.Ctpop, prim.I32, p[0]))
	g.Walk(func(v dag.Value) {
		if g.Code(v) == op.Ctpop {
			g.SetArg(v, 0, g.Int(prim.I32, 7))
		}
	})
	check(t, "graph", "b1:\n  ret 3\n", g.String())
}

func TestReplacingAPhiThatUsesItself(t *testing.T) {
	g := dagtest.Read(t, loop)
	g.Replace(find(g, op.Phi), find(g, op.Mul))
	dagtest.Verify(t, g)
	check(t, "uses", 1, g.Nodes[find(g, op.Mul)].Uses)
}

func TestSweepRemovesDeadCycles(t *testing.T) {
	g := dagtest.Read(t, loop)
	g.SetArg(g.Last(g.Nodes[find(g, op.Trunc)].Block), 0, g.Arg(g.Last(g.Entry), 0))
	g.Sweep()
	dagtest.Verify(t, g)
	check(t, "graph", "param param mul brcond | phi sub brcond | phi ret", operations(g))
}

func TestReorderEmptiesBlocksOutOfReach(t *testing.T) {
	g := dagtest.Read(t, loop)
	branch := g.Last(g.Entry)
	g.Before(branch)
	g.Replace(branch, g.Op(op.Br, prim.Void))
	g.RemoveEdge(g.Entry, g.Blocks[g.Entry].Succs[0])
	g.Reorder()
	dagtest.Verify(t, g)
	check(t, "graph", "param param mul br | phi ret", operations(g))
	check(t, "the phi's operand", find(g, op.Param), g.Arg(find(g, op.Phi), 0))
}

func TestSplitInALoop(t *testing.T) {
	g := dagtest.Read(t, loop)
	g.Walk(func(v dag.Value) {
		if g.Code(v) == op.Sub {
			old, rest := g.Split()
			g.Op(op.Br, prim.Void)
			g.AddEdge(old, rest)
			g.Before(v)
			g.Replace(v, g.Op(op.Xor, prim.I32, g.Args(v)...))
		}
	})
	dagtest.Verify(t, g)
	check(t, "graph", "param param mul brcond | phi phi add br | xor trunc brcond | phi ret", operations(g))
}

func TestVerifyFindsFaults(t *testing.T) {
	header := func(g *dag.Graph) dag.BlockID { return g.Blocks[g.Entry].Succs[0] }
	for want, damage := range map[string]func(g *dag.Graph){
		"ring of nodes is broken": func(g *dag.Graph) { g.Nodes[find(g, op.Sub)].Prev = find(g, op.Mul) },
		"uses but counts":         func(g *dag.Graph) { g.Nodes[find(g, op.Mul)].Uses++ },
		"has no terminator":       func(g *dag.Graph) { g.Remove(find(g, op.Ret)) },
		"was removed":             func(g *dag.Graph) { g.Remove(find(g, op.Mul)) },
		"never placed":            func(g *dag.Graph) { g.SetArg(find(g, op.Sub), 1, g.Placeholder(prim.I32)) },
		"does not dominate":       func(g *dag.Graph) { g.SetArg(find(g, op.Ret), 0, find(g, op.Sub)) },
		"comes later":             func(g *dag.Graph) { g.SetArg(find(g, op.Add), 0, find(g, op.Sub)) },
		"does not take the types": func(g *dag.Graph) { g.SetArg(find(g, op.Sub), 1, g.Int(prim.I64, 1)) },
		"has 2 predecessors":      func(g *dag.Graph) { g.SetArgs(find(g, op.Phi), find(g, op.Mul)) },
		"needs 2 successors":      func(g *dag.Graph) { g.RemoveEdge(g.Entry, header(g)) },
		"lacks the predecessor":   func(g *dag.Graph) { g.Blocks[header(g)].Preds = g.Blocks[header(g)].Preds[:1] },
		"is repeated":             func(g *dag.Graph) { g.AddEdge(g.Entry, header(g)) },
		"a phi follows": func(g *dag.Graph) {
			g.AtStart(header(g))
			g.Op(op.Ctpop, prim.I32, find(g, op.Mul))
		},
		"type in memory": func(g *dag.Graph) {
			g.AtEnd(g.Entry)
			g.Make(op.Zextload, prim.I32, 0, uint64(dag.NewAccess(prim.I32, 4)), g.Int(prim.I64, 0))
		},
	} {
		g := dagtest.Read(t, loop)
		damage(g)
		if err := g.Verify(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a fault with %q", err, want)
		}
	}
}

func TestAFilterPicksWhatHasChanged(t *testing.T) {
	g, p := dagtest.Empty(prim.I32, prim.I32)
	x, y := p[0], p[1]
	copied := g.Op(op.Freeze, prim.I32, x)
	shared := g.Op(op.Ctpop, prim.I32, y)
	sum := g.Op(op.Add, prim.I32, copied, y)
	gone := g.Op(op.Or, prim.I32, shared, x)
	g.Make(op.Ret, prim.Void, 0, 0, g.Op(op.Mul, prim.I32, g.Op(op.Xor, prim.I32, sum, gone), g.Op(op.Shl, prim.I32, shared, y)))
	g.Walk(func(v dag.Value) { g.Unmark(v, dag.Changed) })

	g.Replace(copied, x)
	g.Replace(gone, y)
	var visited []string
	g.WalkSome(g.NewFilter(dag.Changed), func(v dag.Value) { visited = append(visited, g.Info(v).Name) })
	dagtest.Verify(t, g)
	// The shift is now the only user of the count.
	check(t, "visits", "add xor shl", strings.Join(visited, " "))
}
