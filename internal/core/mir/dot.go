package mir

import (
	"fmt"
	"strings"

	"github.com/tdgen/tdgen/internal/core/dag"
)

// Dot draws the blocks and their branches for Graphviz.
func (f *Function) Dot() string {
	var out strings.Builder
	name := dag.DotString(f.Graph.Symbol(f.Graph.Function.Symbol).Name)
	fmt.Fprintf(&out, "digraph %s {\n  label=%[1]s; labelloc=t; fontname=monospace;\n  node [shape=box, fontname=monospace];\n", name)
	for _, id := range f.Order {
		var text strings.Builder
		f.printBlock(&text, id)
		fmt.Fprintf(&out, "  b%d [label=%s];\n", id, dag.DotString(text.String()))
		for _, s := range f.Blocks[id].Succs {
			fmt.Fprintf(&out, "  b%d -> b%d;\n", id, s)
		}
	}
	return out.String() + "}\n"
}
