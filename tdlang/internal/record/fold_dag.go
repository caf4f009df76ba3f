package record

import (
	"slices"

	"github.com/tdgen/tdgen/internal/support/suggest"
)

// A dag's Args start with these two; the arguments and their labels follow.
const (
	dagOperator = 0
	dagLabel    = 1
	dagArgs     = 2
)

func (w *World) foldOnDag(kind Kind, t *Type, dag *Value, rest []*Value) *Value {
	switch kind {
	case Con:
		return w.foldCon(dag, rest[0])
	case GetDagOp:
		operator := dag.Args[dagOperator]
		if operator.Kind == Unset || !operator.Type.IsA(t) {
			w.Failf("!getdagop needs an operator of type %s, but the dag is %s", t, dag.Brief())
		}
		return operator
	case GetDagOpName:
		return dag.Args[dagLabel]
	case SetDagOp:
		if rest[0].Kind != Ref {
			return nil
		}
		return w.withParts(dag, dagOperator, rest[0], w.Unset)
	case SetDagOpName:
		if !rest[0].IsText() {
			return nil
		}
		return w.withParts(dag, dagLabel, rest[0])
	}

	if rest[0].Kind != Int && !rest[0].IsText() {
		return nil
	}
	i := w.findDagArg(kind, dag, rest[0])
	switch kind {
	case GetDagArg:
		if arg := dag.Args[i]; arg.Kind != Unset && arg.Type.ConvertsTo(t) {
			return arg
		}
		return w.Unset
	case GetDagName:
		return dag.Args[i+1]
	case SetDagArg:
		return w.withParts(dag, i, rest[1])
	}
	if !rest[1].IsText() {
		return w.withParts(dag, i+1, w.Unset)
	}
	return w.withParts(dag, i+1, rest[1])
}

func (w *World) withParts(dag *Value, at int, replacements ...*Value) *Value {
	parts := slices.Clone(dag.Args)
	copy(parts[at:], replacements)
	return w.DagValue(parts)
}

// findDagArg returns where in Args the argument with a position or label is.
func (w *World) findDagArg(kind Kind, dag, key *Value) int {
	if key.Kind == Int {
		if count := len(dag.Args)/2 - 1; key.Int < 0 || key.Int >= int64(count) {
			w.Failf("%s finds no argument %d in %s", OperatorNames[kind], key.Int, dag.Brief())
		}
		return dagArgs + 2*int(key.Int)
	}
	var labels []string
	for i := dagArgs; i < len(dag.Args); i += 2 {
		if label := dag.Args[i+1]; label.IsText() {
			if label.Text == key.Text {
				return i
			}
			labels = append(labels, label.Text)
		}
	}
	w.Failf("%s finds no argument named '%s' in %s%s", OperatorNames[kind], brief(key.Text), dag.Brief(), suggest.Hint(key.Text, slices.Values(labels)))
	return 0
}

func (w *World) foldCon(a, b *Value) *Value {
	if b.Kind != Dag {
		return nil
	}
	first, second := a.Args[dagOperator], b.Args[dagOperator]
	known := func(operator *Value) bool { return operator.Kind == Ref || operator.Kind == Unset }
	switch {
	case !known(first) || !known(second):
		return nil
	case first.Kind == Ref && second.Kind == Ref && first != second:
		w.Failf("!con cannot join dags with different operators, %s and %s", a.Brief(), b.Brief())
	}
	parts := slices.Concat(a.Args, b.Args[dagArgs:])
	for i := range dagArgs {
		if parts[i].Kind == Unset {
			parts[i] = b.Args[i]
		}
	}
	return w.DagValue(parts)
}

func (w *World) foldMakeDag(operator, args, labels *Value) *Value {
	count := max(len(args.Args), len(labels.Args))
	usable := func(list *Value) bool {
		return list.Kind == Unset || list.Kind == List && len(list.Args) == count
	}
	bothUnset := args.Kind == Unset && labels.Kind == Unset
	if !usable(args) || !usable(labels) || bothUnset {
		return nil
	}
	parts := slices.Repeat([]*Value{w.Unset}, dagArgs+2*count)
	parts[dagOperator] = operator
	for i, arg := range args.Args {
		parts[dagArgs+2*i] = arg
	}
	for i, label := range labels.Args {
		if !label.IsText() && label.Kind != Unset {
			return nil
		}
		parts[dagArgs+2*i+1] = label
	}
	return w.DagValue(parts)
}

// mapDag applies change to the operators and leaves of a dag.
func (w *World) mapDag(dag *Value, change func(*Value) *Value) *Value {
	parts := slices.Clone(dag.Args)
	w.frames++
	for i := 0; i < len(parts); i += 2 {
		if i != dagOperator && parts[i].Kind == Dag {
			parts[i] = w.mapDag(parts[i], change)
		} else {
			parts[i] = change(parts[i])
		}
	}
	w.frames--
	return w.DagValue(parts)
}
