package record

import (
	"slices"

	"github.com/tdgen/tdgen/tdlang/internal/source"
)

// A Record is a def, a class, or the template arguments of a multiclass.
type Record struct {
	Name    *Value // Text, except in a def that is not complete yet.
	Pos     source.Pos
	Fields  []Field
	Parents []*Record // The direct superclasses.
	Checks  []Check
	Origin  *Origin // The outermost statement that copied it.
	Index   int     // Of a complete def, in World.Order.

	Anonymous bool
	Broken    bool // An error was reported in it.

	*Template // nil in a def.
	ref       *Value
	retained  int // Bytes of it that count against the limit so far.
}

// A Template is what a class or multiclass has beyond a def.
type Template struct {
	Params   []Field // Named "Class:x" or "Multiclass::x"; a value is a default.
	NameVar  *Value  // The name of its implicit argument NAME.
	Prefix   string  // Of those names.
	ancestry []*Record

	instanceType *Type
	hasHeirs     bool
}

// A Field is small because there are tens of millions of them.
type Field struct {
	*Slot
	Value *Value
}

// A Slot is all of a field but its value. Records share them.
type Slot struct {
	Name  *Value
	Type  *Type
	Pos   source.Pos // Where the value was set.
	Loose bool       // Declared with "field": it may stay unresolved.
	moved *Slot      // The latest copy with another Pos, as one let sets many records.
}

// A Check is an assert or, with a nil Condition, a dump.
type Check struct {
	Pos                source.Pos
	Condition, Message *Value
}

// An Origin is a defm, a foreach or a multiclass's parent that copied a record.
type Origin struct {
	Pos        source.Pos
	Multiclass *Record // nil for a foreach.
	Variable   Binding // Of a foreach.
	Listed     bool    // In "!locs": llvm-tblgen loses track of a defm at a loop.
	Inner      *Origin
}

func (o *Origin) String() string {
	if o.Multiclass != nil {
		return "in this instance of the multiclass '" + o.Multiclass.Name.Text + "'"
	}
	return "in this loop, with " + o.Variable.Name.Text + " = " + o.Variable.Value.Brief()
}

// NewOrigin returns origin as the statement that made a copy of what inner made.
func (w *World) NewOrigin(origin Origin, inner *Origin) *Origin {
	w.Occupy(originBytes)
	origin.Inner = inner
	return &origin
}

// Origins lists what copied r, from the innermost statement.
func (r *Record) Origins() []*Origin { return r.Origin.chain() }

func (o *Origin) chain() []*Origin {
	var chain []*Origin
	for ; o != nil; o = o.Inner {
		chain = append(chain, o)
	}
	slices.Reverse(chain)
	return chain
}

// NewTemplate returns an empty class or multiclass. The separator is what comes
// between its name and those of its arguments.
func (w *World) NewTemplate(name, separator string, pos source.Pos) *Record {
	prefix := name + separator
	return &Record{Name: w.StringValue(name), Pos: pos, Template: &Template{Prefix: prefix, NameVar: w.StringValue(prefix + "NAME")}}
}

// ParamName returns the name of a template argument as it was written.
func (t *Template) ParamName(i int) string { return t.Params[i].Name.Text[len(t.Prefix):] }

// ParamIndex finds a template argument by its written name, or returns -1.
func (t *Template) ParamIndex(name string) int {
	for i := range t.Params {
		if t.ParamName(i) == name {
			return i
		}
	}
	return -1
}

// NameText returns r's name, or the expression for it.
func (r *Record) NameText() string {
	if r.Name.IsText() {
		return r.Name.Text
	}
	return r.Name.String()
}

// Describe names r in a message.
func (r *Record) Describe() string {
	switch {
	case r.Template != nil:
		return "the class '" + r.Name.Text + "'"
	case r.Anonymous && len(r.Parents) > 0:
		return "an anonymous '" + r.Parents[0].Name.Text + "'"
	case r.Name.IsText() && !r.Anonymous:
		return "the record '" + brief(r.Name.Text) + "'"
	}
	return "this record"
}

// AddField appends a field that r does not have yet.
func (r *Record) AddField(field Field) {
	field.Name.isField = true
	field.Name.hint = uint32(len(r.Fields))
	r.Fields = append(r.Fields, field)
}

// FieldIndex finds a field, or returns -1.
func (w *World) FieldIndex(r *Record, name *Value) int {
	if !name.isField {
		return -1
	}
	// Records of one class have a field in the same place.
	if i := int(name.hint); i < len(r.Fields) && r.Fields[i].Name == name {
		return i
	}
	w.Spend(len(r.Fields) / 4)
	for i, field := range r.Fields {
		if field.Name == name {
			name.hint = uint32(i)
			return i
		}
	}
	return -1
}

// Derives reports whether class is among r's superclasses.
func (r *Record) Derives(class *Record) bool { return derives(r.Parents, class) }

func derives(parents []*Record, class *Record) bool {
	for _, parent := range parents {
		if parent == class || slices.Contains(parent.ancestry, class) {
			return true
		}
	}
	return false
}

// Superclasses yields each superclass after its own, and as often as it is
// inherited.
func (r *Record) Superclasses(yield func(*Record) bool) {
	for _, parent := range r.Parents {
		for _, class := range parent.ancestry {
			if !yield(class) {
				return
			}
		}
		if !yield(parent) {
			return
		}
	}
}

func (w *World) addParent(r, parent *Record) {
	r.Parents = append(slices.Clip(r.Parents), parent)
	parent.hasHeirs = true
	if r.Template == nil {
		return
	}
	r.ancestry = nil
	if r.hasHeirs {
		// It was declared, inherited from, and only now defined.
		w.Spend(len(w.Classes))
		for _, class := range w.Classes {
			class.ancestry = nil
		}
		for _, class := range w.Classes {
			w.traceAncestry(class)
		}
	}
	w.traceAncestry(r)
}

func (w *World) traceAncestry(class *Record) {
	if class.ancestry != nil {
		return
	}
	count := 0
	for _, parent := range class.Parents {
		w.traceAncestry(parent)
		count += len(parent.ancestry) + 1
	}
	w.Spend(count)
	w.Occupy(count * pointerBytes)
	w.CheckRecursion(count, "the number of superclasses")
	class.ancestry = slices.AppendSeq(make([]*Record, 0, count), class.Superclasses)
}
