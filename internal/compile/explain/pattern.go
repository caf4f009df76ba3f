package explain

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/codegen/isel"
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/rewrite"
	"github.com/tdgen/tdgen/internal/support/profile"
	"github.com/tdgen/tdgen/internal/support/treematch"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// pattern is a parsed target.Rule.Pattern.
type pattern struct {
	root              *node
	conditions, needs string
}

type node struct {
	op    string // empty for a leaf
	same  *node  // an earlier one that must be the same value
	tests []string
	args  []*node
}

func parsePattern(text string) pattern {
	sections := append(strings.SplitN(text, ";", 3), "", "")
	words := strings.Fields(sections[0])
	var nodes []*node
	var next func() *node
	next = func() *node {
		n := &node{}
		if len(nodes) == len(words) {
			return n
		}
		parts := strings.Split(words[len(nodes)], ",")
		n.tests = parts[1:]
		nodes = append(nodes, n)
		if index, isRepeat := strings.CutPrefix(parts[0], "^"); isRepeat {
			n.same = nodes[number(index)]
		} else if name, count, isOp := strings.Cut(parts[0], "/"); isOp {
			n.op = name
			for range number(count) {
				n.args = append(n.args, next())
			}
		}
		return n
	}
	return pattern{next(), sections[1], sections[2]}
}

// number reads what the generator has written, signed or not.
func number(text string) int64 {
	if n, err := strconv.ParseUint(text, 10, 64); err == nil {
		return int64(n)
	}
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}

func numbers(text string) (all []int64) {
	for word := range strings.SplitSeq(text, "/") {
		all = append(all, number(word))
	}
	return all
}

func (n *node) depth() (depth int) {
	if n == nil || n.op == "" {
		return 0
	}
	for _, a := range n.args {
		depth = max(depth, a.depth())
	}
	return depth + 1
}

// walk compares a pattern with a graph.
type walk struct {
	rewrite.View
	c        *rewrite.Context
	selector *isel.Selector // nil unless the pattern selects
	root     *node
	start    dag.Value // what root is compared with
	nearest  finding
}

// miss returns the test that fails, in the order of commutative operands that comes furthest.
func (p pattern) miss(c *rewrite.Context, selector *isel.Selector, v dag.Value) finding {
	w := &walk{View: rewrite.NewView(c), c: c, selector: selector, root: p.root, start: v}
	if treematch.Match(w, p.root, v) == nil {
		return w.nearest
	}
	for _, test := range p.root.tests {
		if text := w.wholeTest(test); text != "" {
			return finding{"it matches, but " + text, matched}
		}
	}
	return finding{}
}

// Fits notes why a node does not, unless an earlier miss came as far.
func (w *walk) Fits(n *node, v dag.Value, bound map[*node]dag.Value) bool {
	text, passed := w.shapeTest(n, v, bound), 0
	for ; text == "" && passed < len(n.tests); passed++ {
		text = w.nodeTest(n.tests[passed], v)
	}
	if text == "" {
		return true
	}
	// Each node counts, and each test and operation that it has got right.
	nearness := w.score(n, v, passed)
	for earlier, value := range bound {
		nearness += w.score(earlier, value, len(earlier.tests))
	}
	if nearness > w.nearest.nearness {
		w.nearest = finding{w.name(v) + " " + text, nearness}
	}
	return false
}

func (w *walk) score(n *node, v dag.Value, tests int) int {
	if n.op == w.c.Graph.Info(v).Name {
		return tests + 2
	}
	return tests + 1
}

func (w *walk) Operands(n *node, v dag.Value) (patterns []*node, values []dag.Value, commute bool) {
	g := w.c.Graph
	return n.args, g.Args(v), len(n.args) > 1 && g.Info(v).Is(op.Commutative)
}

func (w *walk) name(v dag.Value) string {
	if g := w.c.Graph; g.Info(v).Is(op.Floating) {
		return g.NodeString(v)
	}
	return fmt.Sprint("v", v)
}

func (w *walk) shapeTest(n *node, v dag.Value, bound map[*node]dag.Value) string {
	g := w.c.Graph
	switch info := g.Info(v); {
	case n.same != nil && bound[n.same] != v:
		return "is not the same value as " + w.name(bound[n.same])
	case n.op == "":
	case info.Name != n.op:
		return fmt.Sprintf("is %s, not %s", info.Name, n.op)
	case info.Is(op.Variadic) && g.NumArgs(v) != len(n.args):
		return fmt.Sprintf("has %d operands, not %d", g.NumArgs(v), len(n.args))
	case w.selector == nil || n == w.root || info.Is(op.Floating) || w.selector.Covers(v):
	case g.Nodes[v].Uses != 1:
		return fmt.Sprintf("cannot be folded, as it has %d uses", g.Nodes[v].Uses)
	case !info.Is(op.Reads):
		return "cannot be folded, as it lies in another block"
	default:
		return "cannot be folded: it is volatile, lies in another block or before a write, or would be read twice"
	}
	return ""
}

func splitTest(test string) (name, first, second string) {
	name, values, _ := strings.Cut(test, "=")
	first, second, _ = strings.Cut(values, ":")
	return name, first, second
}

// nodeTest returns what is wrong with v, or "".
func (w *walk) nodeTest(test string, v dag.Value) string {
	switch name, a, b := splitTest(test); {
	case name == "type" && w.Type(v).String() != a:
		return fmt.Sprintf("has type %s, not %s", w.Type(v), a)
	case name == "is" && !w.IsNumber(v, number(a)):
		return "is not the constant " + a
	case name == "imm" && !w.IsImmediate(v) && w.Type(v).IsVector():
		return "is not a constant with one value in every lane"
	case name == "imm" && !w.IsImmediate(v):
		return "is not a constant"
	case name == "signed" && !w.InRange(v, number(a), number(b)), name == "unsigned" && !w.InUnsignedRange(v, uint64(number(a)), uint64(number(b))):
		return fmt.Sprintf("is not between %s and %s", a, b)
	case name == "lanes" && !w.HasLanes(v, numbers(a)...):
		return "is not the constant <" + strings.ReplaceAll(a, "/", ", ") + ">"
	case name == "unchanged" && !w.IsUnchanged(v, w.start):
		return "is volatile, lies too far back, or reads memory that may have changed since"
	case name == "oneuse" && !w.HasOneUse(v):
		return fmt.Sprintf("has %d uses, not one", w.c.Graph.Nodes[v].Uses)
	case name == "memory" && w.MemoryType(v).String() != a:
		return fmt.Sprintf("has %s in memory, not %s", w.MemoryType(v), a)
	case name == "flag" && !w.HasFlags(v, prim.Flags(1)<<number(a)):
		return "lacks the flag " + b
	case name == "align" && !w.IsAligned(v, int(number(a))):
		return "is not aligned to " + a
	case name == "plain" && !w.IsPlain(v):
		return "is volatile"
	}
	return ""
}

// wholeTest returns what is wrong with the processor or the phase, or "".
func (w *walk) wholeTest(test string) string {
	m := w.c.Machine
	switch name, a, b := splitTest(test); {
	case name == "when" && target.FeatureSet(number(a))&^m.Enabled != 0:
		return "needs " + strings.Join(profile.FeatureNames(m.Description, target.FeatureSet(number(a))&^m.Enabled), " and ")
	case name == "when" && target.FeatureSet(number(b))&m.Enabled != 0:
		return "is not for processors with " + strings.Join(profile.FeatureNames(m.Description, target.FeatureSet(number(b))&m.Enabled), " or ")
	case name == "after" && w.c.Phase != rewrite.AfterLegalizing:
		return "runs only after legalization"
	case name == "before" && w.c.Phase != rewrite.BeforeLegalizing:
		return "runs only before legalization"
	}
	return ""
}
