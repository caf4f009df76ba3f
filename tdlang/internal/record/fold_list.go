package record

import (
	"math"
	"slices"
)

func (w *World) foldOnList(kind Kind, list *Value, rest []*Value) *Value {
	elements := list.Args
	switch {
	case (kind == Head || kind == Tail) && len(elements) == 0:
		w.Failf("%s needs a list that is not empty", OperatorNames[kind])
	case kind == Head:
		return elements[0]
	case kind == Tail:
		return w.node(List, list.Type, elements[1:]...)
	case kind == Element:
		return elementAt(list, rest[0])
	case kind == ListFlatten:
		return w.foldFlatten(list)
	case kind == Interleave:
		return w.foldInterleave(list, rest[0])
	case rest[0].Kind != List:
		return nil
	}

	others := rest[0].Args
	switch kind {
	case ListConcat:
		w.CheckElements(uint64(len(elements) + len(others)))
		base := len(w.scratch)
		w.scratch = append(append(w.scratch, elements...), others...)
		elements = w.pop(base)
	case ListRemove:
		const stepsPerLookup = 8
		w.Spend(stepsPerLookup * (len(elements) + len(others)))
		unwanted := make(map[identity]bool, len(others))
		for _, other := range others {
			if id, known := identify(other); known {
				unwanted[id] = true
			}
		}
		elements = slices.DeleteFunc(slices.Clone(elements), func(element *Value) bool {
			id, known := identify(element)
			return known && unwanted[id]
		})
	case Slice:
		elements = make([]*Value, len(others))
		for i, index := range others {
			elements[i] = elementAt(list, index)
			if elements[i] == nil {
				return nil
			}
		}
	}
	return w.node(List, list.Type, elements...)
}

// An identity is the same for two values just if !eq holds between them.
type identity struct {
	kind   Kind
	number int64
	text   string
	def    *Record
}

func identify(v *Value) (id identity, known bool) {
	switch {
	case v.IsText():
		return identity{kind: String, text: v.Text}, true
	case v.Kind == Ref:
		return identity{kind: Ref, def: v.Record}, true
	}
	n, known := v.AsInt()
	return identity{kind: Int, number: n}, known
}

// elementAt leaves a bad index unfolded, as an !if may yet discard it.
func elementAt(list, index *Value) *Value {
	if index.Kind != Int || index.Int < 0 || index.Int >= int64(len(list.Args)) {
		return nil
	}
	return list.Args[index.Int]
}

func (w *World) foldFlatten(list *Value) *Value {
	inner := list.Type.Element
	if inner.Kind != ListType {
		return list
	}
	w.Spend(len(list.Args))
	var total uint64
	for _, part := range list.Args {
		if part.Kind != List {
			return nil
		}
		total += uint64(len(part.Args))
	}
	w.CheckElements(total)
	flat := make([]*Value, 0, total)
	for _, part := range list.Args {
		flat = append(flat, part.Args...)
	}
	return w.node(List, inner, flat...)
}

func (w *World) foldSplat(element, count *Value) *Value {
	if element.Kind == Unset || count.Kind != Int {
		return nil
	}
	if count.Int < 0 {
		w.Failf("!listsplat cannot make %d copies", count.Int)
	}
	w.CheckElements(uint64(count.Int))
	return w.ListValue(element.Type, slices.Repeat([]*Value{element}, int(count.Int)))
}

// foldRange folds !range, which excludes its end, and a Span, which includes it
// and may run backwards.
func (w *World) foldRange(kind Kind, args []*Value) *Value {
	if !all(args, func(v *Value) bool { return v.Kind == Int }) {
		return nil
	}
	start, end := args[0].Int, args[1].Int
	// Unsigned, as the distance between two int64s need not be one.
	distance := uint64(max(start, end)) - uint64(min(start, end))
	var count uint64
	step := int64(1)
	if kind == Span {
		count = min(distance, math.MaxUint64-1) + 1
		if end < start {
			step = -1
		}
	} else {
		step = args[2].Int
		switch {
		case step == 0:
			w.Failf("the step of !range cannot be 0")
		case step > 0 && start < end:
			count = (distance-1)/uint64(step) + 1
		case step < 0 && start > end:
			count = (distance-1)/uint64(-step) + 1
		}
	}
	w.CheckElements(count)
	elements := make([]*Value, count)
	for i := range elements {
		elements[i] = w.IntValue(start + int64(i)*step)
	}
	return w.ListValue(w.Int, elements)
}

// foldLoop runs !foreach, !filter or !foldl. It unrolls as soon as the sequence is known, even if
// the body still has other variables: !foreach(x, [1, 2], !add(x, n)) is [!add(1, n), !add(2, n)].
func (w *World) foldLoop(at site, kind Kind, t *Type, args []*Value) (result *Value) {
	sequence := args[1]
	overDag := sequence.Kind == Dag && kind == Foreach
	if sequence.Kind != List && !overDag {
		return nil
	}
	w.loops++
	if w.loops == 1 {
		w.passes = 0
	}
	body := args[len(args)-1]
	w.passes += len(sequence.Args)
	if body.Kind == List && !body.constant {
		// An inner loop over a known list has been unrolled already.
		w.passes += len(sequence.Args) * max(len(body.Args)-1, 0)
	}
	w.CheckPasses(w.passes)

	bindings := []Binding{{Name: args[0]}}
	if kind == Foldl {
		bindings = []Binding{{Name: args[2]}, {Name: args[3]}}
	}
	s := w.newSubstitution(bindings, site{record: at.record})
	pass := func(element *Value) *Value {
		bindings[len(bindings)-1].Value = element
		clear(s.resolved)
		s.epoch = w.newEpoch()
		return s.resolve(body)
	}
	switch {
	case kind == Foldl:
		result = args[0]
		for _, element := range sequence.Args {
			bindings[0].Value = result
			result = pass(element)
		}
	case kind == Filter:
		result = w.filterList(t, sequence, pass)
	case overDag:
		result = w.mapDag(sequence, pass)
	case t.Kind == ListType:
		mapped := make([]*Value, len(sequence.Args))
		for i, element := range sequence.Args {
			mapped[i] = pass(element)
		}
		result = w.node(List, t, mapped...)
	}
	w.loops--
	w.substitutions.give(s)
	return result
}

func (w *World) filterList(t *Type, list *Value, test func(*Value) *Value) *Value {
	var kept []*Value
	for _, element := range list.Args {
		n, known := test(element).AsInt()
		if !known {
			return nil
		}
		if n != 0 {
			kept = append(kept, element)
		}
	}
	return w.node(List, t, kept...)
}
