package tdlang

import "github.com/tdgen/tdgen/tdlang/internal/record"

// A Record is a def. Each has one *Record, so pointers can be compared and used
// as keys.
type Record struct {
	in  *Description
	def *record.Record
}

// A Field is a named value of a record.
type Field struct {
	Name  string
	Type  string // As written in TableGen, such as "list<int>".
	Value Value
	Pos   Pos // Of the declaration or let that set it last.
}

// Name returns the record's name, which is like "anonymous_7" if it was given none.
func (r *Record) Name() string { return r.def.Name.Text }

// String returns the name.
func (r *Record) String() string { return r.Name() }

// Anonymous reports whether the record was defined without a name.
func (r *Record) Anonymous() bool { return r.def.Anonymous }

// IsA reports whether the record derives from a class, directly or not.
func (r *Record) IsA(class string) bool {
	c := r.in.world.Classes[class]
	return c != nil && r.def.Derives(c)
}

// Classes returns the names of the record's superclasses, each after its own.
func (r *Record) Classes() []string {
	var names []string
	for class := range r.def.Superclasses {
		names = append(names, class.Name.Text)
	}
	return names
}

// Pos returns where the def, or the value such as C<1> that made it, is written.
func (r *Record) Pos() Pos { return r.in.pos(r.def.Pos) }

// Origins returns the loops and multiclass instances that produced the record,
// innermost first, as notes for a diagnostic.
func (r *Record) Origins() []Note {
	var notes []Note
	for _, origin := range r.def.Origins() {
		notes = append(notes, Note{r.in.pos(origin.Pos), origin.String()})
	}
	return notes
}

// Fields returns the fields in the order they were first declared.
func (r *Record) Fields() []Field {
	fields := make([]Field, len(r.def.Fields))
	for i, f := range r.def.Fields {
		fields[i] = r.in.field(f)
	}
	return fields
}

// Size returns roughly how many bytes the record's values have when written out.
// A short text can make them huge, and Fields takes time and memory in proportion.
func (r *Record) Size() (bytes int64) {
	for _, f := range r.def.Fields {
		bytes += int64(f.Value.Size())
	}
	return bytes
}

// Field returns the field of a name, and whether there is one.
func (r *Record) Field(name string) (Field, bool) {
	if f := r.find(name); f != nil {
		return r.in.field(*f), true
	}
	return Field{}, false
}

// Value returns the value of a field, or nil if there is no such field.
func (r *Record) Value(field string) Value {
	if f := r.find(field); f != nil {
		return r.in.value(f.Value)
	}
	return nil
}

func (r *Record) find(name string) *record.Field {
	for i, f := range r.def.Fields {
		if f.Name.Text == name {
			return &r.def.Fields[i]
		}
	}
	return nil
}

func (d *Description) field(f record.Field) Field {
	return Field{Name: f.Name.Text, Type: f.Type.String(), Value: d.value(f.Value), Pos: d.pos(f.Pos)}
}
