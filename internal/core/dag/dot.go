package dag

import (
	"fmt"
	"strings"

	"github.com/tdgen/tdgen/internal/support/graphviz"
	"github.com/tdgen/tdgen/runtime/op"
)

// Dot draws the graph for Graphviz: a box for each block, with solid edges from operands
// to their users, dashed ones in the order of effects, and bold ones for branches.
func (g *Graph) Dot() string {
	var out, edges strings.Builder
	name := graphviz.Quote(g.Symbol(g.Function.Symbol).Name)
	fmt.Fprintf(&out, "digraph %s {\n  label=%[1]s; labelloc=t; compound=true; fontname=monospace;\n  node [shape=box, style=rounded, fontname=monospace];\n", name)
	for b := g.Entry; b != 0; b = g.Blocks[b].Next {
		fmt.Fprintf(&out, "  subgraph cluster_b%d {\n    label=b%[1]d; color=gray;\n", b)
		var effect Value
		for v := g.First(b); !g.IsHead(v); v = g.Nodes[v].Next {
			fmt.Fprintf(&out, "    v%d [label=%s];\n", v, graphviz.Quote(g.NodeString(v)))
			for _, a := range g.Args(v) {
				if g.Nodes[a].Block != 0 {
					fmt.Fprintf(&edges, "  v%d -> v%d [constraint=%t];\n", a, v, g.Code(v) != op.Phi)
				}
			}
			if g.Info(v).Is(op.Reads | op.Writes | op.Ends) {
				if effect != 0 {
					fmt.Fprintf(&edges, "  v%d -> v%d [style=dashed, color=blue];\n", effect, v)
				}
				effect = v
			}
		}
		out.WriteString("  }\n")
		for _, s := range g.Blocks[b].Succs {
			head := fmt.Sprint(", lhead=cluster_b", s)
			if s == b {
				head = ""
			}
			fmt.Fprintf(&edges, "  v%d -> v%d [style=bold, color=red%s];\n", g.Last(b), g.First(s), head)
		}
	}
	return out.String() + edges.String() + "}\n"
}
