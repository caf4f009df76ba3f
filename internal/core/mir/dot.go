package mir

import (
	"fmt"
	"strings"

	"github.com/tdgen/tdgen/internal/support/graphviz"
)

// Dot draws the blocks and their branches for Graphviz.
func (f *Function) Dot() string {
	var out strings.Builder
	name := graphviz.Quote(f.Scope.Symbol(f.Scope.Function.Symbol).Name)
	fmt.Fprintf(&out, "digraph %s {\n  label=%[1]s; labelloc=t; fontname=monospace;\n  node [shape=box, fontname=monospace];\n", name)
	for _, id := range f.Order {
		var text strings.Builder
		f.printBlock(&text, id)
		fmt.Fprintf(&out, "  b%d [label=%s];\n", id, graphviz.Quote(text.String()))
		for _, s := range f.Blocks[id].Succs {
			fmt.Fprintf(&out, "  b%d -> b%d;\n", id, s)
		}
	}
	return out.String() + "}\n"
}
