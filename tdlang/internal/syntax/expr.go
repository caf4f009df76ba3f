package syntax

import "github.com/tdgen/tdgen/tdlang/internal/source"

// An Expr is a value as written: a pointer to one of the types in this file
// that embed At.
type Expr interface{ Where() source.Pos }

// At is the place that an error in an expression points at.
type At source.Pos

// Where returns the position.
func (a At) Where() source.Pos { return source.Pos(a) }

// Name is an identifier.
type Name struct {
	At
	Text string
}

// Int is a number, true or false. Width counts the digits of a binary one.
type Int struct {
	At
	Value int64
	Width int
}

// String is "text" or, if Code, [{text}].
type String struct {
	At
	Text string
	Code bool
}

// Unset is ?.
type Unset struct{ At }

// Bits is {a, b}.
type Bits struct {
	At
	Elements []Expr
}

// List is [a, b] or [a, b]<Type>.
type List struct {
	At
	Elements []Expr
	Type     *Type
}

// Dag is (operator:$name argument:$name, ...).
type Dag struct {
	At
	Operator Labelled
	Args     []Labelled
}

// Labelled is a part of a dag. Label has no '$', and is empty if absent.
type Labelled struct {
	Value   Expr
	Label   string
	LabelAt At // Of a named template argument.
}

// Call is Class<arguments>.
type Call struct {
	At
	Class string
	Args  []Labelled
}

// Operation is !name<Type>(arguments). The arguments of !cond alternate
// between conditions and values.
type Operation struct {
	At
	Name string
	Type *Type
	Args []Expr
}

// BitSelect is value{ranges}.
type BitSelect struct {
	At
	Value  Expr
	Ranges []Range
}

// Index is value[ranges]. With a Comma, even one index gives a list.
type Index struct {
	At
	Value  Expr
	Ranges []Range
	Comma  bool
}

// FieldSelect is value.field.
type FieldSelect struct {
	At
	Value Expr
	Field string
}

// Paste is left # right. Right is nil after a trailing '#'.
type Paste struct {
	At
	Left, Right Expr
}

// Range is First...Last or First-Last, or a single value with a nil Last.
type Range struct{ First, Last Expr }

// RecordName follows def or defm. Value is nil for an anonymous record.
type RecordName struct{ Value Expr }

// Type is a keyword or the name of a class or alias, with the Width of bits
// and the Element of a list.
type Type struct {
	At
	Name    string
	Width   int64
	Element *Type
}

// Leftmost returns the simple value that x starts with.
func Leftmost(x Expr) Expr {
	switch x := x.(type) {
	case *Paste:
		return Leftmost(x.Left)
	case *FieldSelect:
		return Leftmost(x.Value)
	case *Index:
		return Leftmost(x.Value)
	case *BitSelect:
		return Leftmost(x.Value)
	}
	return x
}
