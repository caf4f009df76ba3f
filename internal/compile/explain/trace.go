package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/codegen/isel"
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/rewrite"
	"github.com/tdgen/tdgen/internal/support/profile"
	"github.com/tdgen/tdgen/runtime/match"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// narrator is the observer of a job with one worker, which also writes the log.
type narrator struct {
	*observer
	heading string // for the next entry, unless it has been written
	lines   []int  // where the source's lines start

	// applied is the generated rule that the innermost matcher has taken.
	applied *entry
	// pending is the work of an algorithm, whose result is known only once the next begins.
	pending *entry
	// awaited holds native combines that were asked about, and are next to be tried at a node.
	awaited []question
	// probed is nil unless a matcher runs only to find how far one rule comes.
	probed *question
}

// entry is a rewrite in the trace.
type entry struct {
	rule          target.RuleID
	title, before string
	root          dag.Value
	built         dag.Value // the first node that the rewrite built
}

const (
	// algorithmDepth is how much is shown around a rewrite that has no pattern.
	algorithmDepth = 3
	maxSpelt       = 48 // nodes in one term
)

// enter is told of each stage before it runs, and with "" of the end of a function.
func (n *narrator) enter(stage string) {
	n.settle()
	if stage != "" && stage != "read" {
		g := n.c.Graph
		n.heading = fmt.Sprintf("*** %s: %s ***\n", g.Symbol(g.Function.Symbol).Name, stage)
	}
}

func (n *narrator) logf(format string, args ...any) {
	if n.Log != nil && n.job.Shows(n.c.Graph) {
		// Nothing can be done about a log that cannot be written.
		_, _ = fmt.Fprint(n.Log, n.heading, fmt.Sprintf(format, args...))
		n.heading = ""
	}
}

// placeOf returns " at FILE:LINE" for a node that comes from the source.
func (n *narrator) placeOf(v dag.Value) string {
	pos := n.c.Graph.Nodes[v].Pos
	if pos == 0 || n.c.Graph.Nodes[v].Block == 0 {
		return ""
	}
	if n.lines == nil {
		n.lines = []int{0}
		for i, b := range n.job.Source {
			if b == '\n' {
				n.lines = append(n.lines, i+1)
			}
		}
	}
	line, _ := slices.BinarySearch(n.lines, int(pos))
	return fmt.Sprintf(" at %s:%d", n.job.Name, line)
}

func (n *narrator) wrap(b *match.Backend) *match.Backend {
	rewriting := func(kind target.RuleKind, matcher rewrite.Matcher) rewrite.Matcher {
		return func(r *rewrite.Rewriter, v dag.Value) (with dag.Value) {
			if kind != target.ExpansionRule {
				n.settle()
			}
			if e := n.attempt(kind, v, nil, func() { with = matcher(r, v) }); e != nil && n.Trace {
				n.pending = nil // the rule is how the action was done
				n.write(e, n.spellBuilt(with, e.built))
			}
			return with
		}
	}
	return &match.Backend{Description: b.Description,
		Combine: rewriting(target.CombineRule, b.Combine), Expand: rewriting(target.ExpansionRule, b.Expand), Lower: rewriting(target.LoweringRule, b.Lower),
		Select: func(s *isel.Selector, v dag.Value) (ok bool) {
			earlier, _ := isel.Emitted(s)
			if e := n.attempt(target.SelectionRule, v, s, func() { ok = b.Select(s, v) }); e != nil && n.Trace {
				n.write(e, spellEmitted(s, len(earlier), e.rule))
			}
			return ok
		}}
}

// attempt runs a matcher, and returns the rule that it applied, if any.
func (n *narrator) attempt(kind target.RuleKind, v dag.Value, s *isel.Selector, run func()) *entry {
	questions := n.ask(kind, v, s, run)
	outer := n.applied
	n.applied = nil
	run()
	applied := n.applied
	n.applied = outer
	n.answer(questions, applied)
	return applied
}

func (n *narrator) Observe(id target.RuleID, v dag.Value, outcome rewrite.Outcome) bool {
	if q := n.probed; q != nil {
		if id == q.id {
			q.note(outcome)
		}
		return false
	}
	rule := &n.backend.Description.Rules[id]
	if rule.Kind == target.NativeRule {
		n.answerForNative(id, v, outcome)
	}
	if !n.observer.Observe(id, v, outcome) {
		return false
	}
	e := &entry{rule: id, root: v, built: dag.Value(len(n.c.Graph.Nodes))}
	if n.Trace {
		depth := algorithmDepth
		if rule.Pattern != "" {
			depth = parsePattern(rule.Pattern).root.depth()
		}
		e.title = fmt.Sprintf("%s %s (%s)%s", profile.KindName(rule.Kind), rule.Name, rule.Place, n.placeOf(v))
		e.before = n.spellTo(v, depth)
		if n.isOptional(id) {
			e.title = fmt.Sprintf("#%d %s", n.combines, e.title)
		}
	}
	if rule.Kind != target.NativeRule {
		n.applied = e
	} else if n.Trace {
		n.flush()
		n.pending = e
		e.built = 0
	}
	return true
}

func (n *narrator) onAction(v dag.Value, row *target.Action) {
	n.countAction(v, row)
	n.settle()
	if !n.Trace || row.How == target.Legal {
		return
	}
	g := n.c.Graph
	how := [...]string{target.Expand: "Expand", target.Call: "Call", target.Promote: "Promote", target.Through: "Through"}[row.How]
	if row.Type != prim.Void {
		how += fmt.Sprintf("<%s>", row.Type)
	}
	n.pending = &entry{root: v, built: dag.Value(len(g.Nodes)), before: n.spellTo(v, 1),
		title: fmt.Sprintf("action %s (%s)%s", profile.ActionName(g.Info(v).Name, g.KeyTypes(v)), how, n.placeOf(v))}
}

// settle finishes with all that the last node has left open.
func (n *narrator) settle() {
	for _, q := range n.awaited {
		n.report(q, finding{"it finds nothing to do here", 1})
	}
	n.awaited = nil
	n.flush()
}

func (n *narrator) flush() {
	e, g := n.pending, n.c.Graph
	if e == nil {
		return
	}
	n.pending = nil
	switch with := g.Resolve(e.root); {
	case with == 0 || g.Code(with) == op.Invalid:
		n.write(e, "removed")
	case e.built == 0:
		n.write(e, n.spellTo(with, algorithmDepth))
	default:
		n.write(e, n.spellBuilt(with, e.built))
	}
}

func (n *narrator) write(e *entry, after string) {
	n.logf("%s\n     %s\n  => %s\n", e.title, e.before, after)
}

// spellTo writes v as a term, with the nodes that are depth levels down as names.
func (n *narrator) spellTo(v dag.Value, depth int) string {
	return spell(n.c.Graph, v, func(_ dag.Value, level int) bool { return level < depth })
}

// spellBuilt writes v as a term, with the nodes before the first that was built as names.
func (n *narrator) spellBuilt(v, built dag.Value) string {
	return spell(n.c.Graph, v, func(v dag.Value, _ int) bool { return v >= built })
}

func spell(g *dag.Graph, root dag.Value, opens func(v dag.Value, level int) bool) string {
	var out strings.Builder
	seen := map[dag.Value]bool{}
	var write func(v dag.Value, level int)
	write = func(v dag.Value, level int) {
		v = g.Resolve(v)
		switch {
		case g.Code(v) != op.Invalid && g.Info(v).Is(op.Floating):
			out.WriteString(g.NodeString(v))
			return
		case g.Code(v) == op.Invalid || seen[v] || len(seen) >= maxSpelt || !opens(v, level) || level > 0 && g.Info(v).Is(op.Pinned):
			fmt.Fprintf(&out, "v%d", v)
			return
		}
		seen[v] = true
		fmt.Fprintf(&out, "(%s", g.Info(v).Name)
		if g.Type(v) != prim.Void {
			fmt.Fprintf(&out, ".%s:v%d", g.Type(v), v)
		}
		for i, a := range g.Args(v)[:min(g.NumArgs(v), maxSpelt)] {
			out.WriteString([]string{" ", ", "}[min(i, 1)])
			write(a, level+1)
		}
		out.WriteString(")")
	}
	write(root, 0)
	return out.String()
}

func spellEmitted(s *isel.Selector, first int, rule target.RuleID) string {
	insts, f := isel.Emitted(s)
	var parts []string
	for i := first; i < len(insts); i++ {
		if insts[i].Rule == int32(rule)+1 {
			parts = append(parts, f.InstString(&insts[i]))
		}
	}
	if len(parts) == 0 {
		return "no instruction"
	}
	return strings.Join(parts, "\n     ")
}
