package eval

import (
	"slices"

	"github.com/tdgen/tdgen/tdlang/internal/record"
	"github.com/tdgen/tdgen/tdlang/internal/source"
	"github.com/tdgen/tdgen/tdlang/internal/syntax"
)

func (e *evaluator) let(s *syntax.Let) {
	for _, b := range s.Bindings {
		e.lets = append(e.lets, override{
			name: e.StringValue(b.Name.Text), pos: b.Name.Where(), bits: e.bitIndices(b.Bits),
			value: e.value(b.Value, nil), valuePos: start(b.Value),
		})
	}
	if s.Body.Braced {
		e.enter(nil)
	}
	e.statements(s.Body.Statements)
}

func (e *evaluator) foreach(s *syntax.Foreach) {
	list := e.sequence(s)
	name := e.StringValue(s.Name.Text)
	e.repeat(&loop{pos: s.Start(), variable: name, list: list}, s.Body, e.Variable(name, list.Type.Element))
}

// sequence returns the list that a foreach runs through.
func (e *evaluator) sequence(s *syntax.Foreach) *record.Value {
	var indices []int
	switch {
	case s.Over == nil:
		indices = e.indices(s.Ranges)
	case s.Over.Last != nil:
		indices = e.indices([]syntax.Range{*s.Over})
	default:
		v := e.value(s.Over.First, nil)
		if v.Type.Is(record.ListType) {
			return v
		}
		if v.Kind != record.Int {
			e.FailAt(start(s.Over.First), "foreach needs a list or a range, not %s", v.Typed())
		}
		indices = []int{e.bound(v, s.Over.First)}
	}
	elements := make([]*record.Value, len(indices))
	for i, index := range indices {
		elements[i] = e.IntValue(int64(index))
	}
	return e.ListValue(e.Int, elements)
}

// conditional treats each branch as a loop that runs once or not at all.
func (e *evaluator) conditional(s *syntax.If) {
	condition := e.value(s.Condition, nil)
	once := e.ListValue(e.Bit, []*record.Value{e.BitValue(true)})
	never := e.ListValue(e.Bit, nil)
	pos := start(s.Condition)
	e.repeat(&loop{pos: pos, list: e.Apply(nil, record.If, once.Type, condition, once, never)}, s.Then)
	if s.Else != nil {
		e.repeat(&loop{pos: pos, list: e.Apply(nil, record.If, once.Type, condition, never, once)}, *s.Else)
	}
}

func (e *evaluator) repeat(l *loop, body syntax.Block, iterated ...*record.Value) {
	outer := e.surroundings
	l.outer = e.loop
	e.loop = l
	e.enter(nil, iterated...)
	e.statements(body.Statements)
	e.surroundings = outer
	e.add(entry{loop: l})
}

// A defset collects the defs that are completed in its body.
type defset struct {
	name    string
	pos     source.Pos
	element *record.Type
	members []*record.Value
}

func (e *evaluator) defset(s *syntax.Defset) {
	e.checkPlacement("defset")
	t := e.typ(&s.Type)
	if t.Kind != record.ListType {
		e.FailAt(s.Type.Where(), "the type of a defset must be a list, such as list<%s>", t)
	}
	e.checkGlobalIsFree(s.Name)
	set := &defset{name: s.Name.Text, pos: s.Name.Where(), element: t.Element}
	e.defsets = append(slices.Clip(e.defsets), set)
	e.statements(s.Body)
	if e.globals[set.name] == nil {
		e.globals[set.name] = e.ListValue(set.element, set.members)
	}
}

func (e *evaluator) collect(def *record.Record) {
	for _, set := range e.defsets {
		ref := e.RefTo(def)
		if !ref.Type.IsA(set.element) {
			e.Within(def, func() {
				e.failWithNote(def.Pos, source.Note{Pos: set.pos, Message: "the defset starts here"}, "'%s' cannot be in the defset '%s': it does not derive from %s", ref.Brief(), set.name, set.element)
			})
		}
		set.members = append(set.members, ref)
	}
}
