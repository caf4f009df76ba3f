package record

import (
	"slices"
	"strconv"
	"strings"
)

// TypeKind tells types apart.
type TypeKind uint8

// The kinds of type.
const (
	BitType TypeKind = iota
	BitsType
	IntType
	StringType
	ListType
	DagType
	RecordType
)

// A Type is unique in its World, so equal types are equal pointers.
type Type struct {
	Kind    TypeKind
	Width   int       // Of bits.
	Element *Type     // Of a list.
	Classes []*Record // That a record derives from, sorted by name.

	id    uint32
	depth int
	list  *Type
}

func (w *World) newType(t Type) *Type {
	w.typeCount++
	t.id = w.typeCount
	return &t
}

// BitsOf returns bits<width>.
func (w *World) BitsOf(width int) *Type {
	t := w.bitsTypes[width]
	if t == nil {
		t = w.newType(Type{Kind: BitsType, Width: width})
		w.bitsTypes[width] = t
	}
	return t
}

// ListOf returns list<element>.
func (w *World) ListOf(element *Type) *Type {
	if element.list == nil {
		w.CheckRecursion(element.depth+1, "the nesting of lists")
		element.list = w.newType(Type{Kind: ListType, Element: element, depth: element.depth + 1})
	}
	return element.list
}

// RecordOf returns the type of records that derive from all the classes.
func (w *World) RecordOf(classes ...*Record) *Type {
	if len(classes) == 1 {
		class := classes[0]
		if class.instanceType == nil {
			class.instanceType = w.newType(Type{Kind: RecordType, Classes: []*Record{class}})
		}
		return class.instanceType
	}
	sorted := slices.SortedFunc(slices.Values(classes), func(a, b *Record) int { return strings.Compare(a.Name.Text, b.Name.Text) })
	key := classNames(sorted)
	t := w.recordTypes[key]
	if t == nil {
		t = w.newType(Type{Kind: RecordType, Classes: sorted})
		w.recordTypes[key] = t
	}
	return t
}

func classNames(classes []*Record) string {
	names := make([]string, len(classes))
	for i, class := range classes {
		names[i] = class.Name.Text
	}
	return strings.Join(names, ", ")
}

func (t *Type) String() string {
	switch t.Kind {
	case BitType:
		return "bit"
	case BitsType:
		return "bits<" + strconv.Itoa(t.Width) + ">"
	case IntType:
		return "int"
	case StringType:
		return "string"
	case ListType:
		return "list<" + t.Element.String() + ">"
	case DagType:
		return "dag"
	}
	if len(t.Classes) == 1 {
		return t.Classes[0].Name.Text
	}
	return "{" + classNames(t.Classes) + "}"
}

// Is reports whether t is of the kind. The type of ? is nil, and of no kind.
func (t *Type) Is(kind TypeKind) bool { return t != nil && t.Kind == kind }

// holdsInts reports whether t is int, or lists of ints to any depth.
func (t *Type) holdsInts() bool {
	for t.Kind == ListType {
		t = t.Element
	}
	return t.Kind == IntType
}

// IsA reports whether every value of type t is one of type u as it stands.
func (t *Type) IsA(u *Type) bool {
	switch {
	case t == u:
		return true
	case t.Kind != u.Kind:
		return false
	case t.Kind == ListType:
		return t.Element.IsA(u.Element)
	case t.Kind == RecordType:
		for _, class := range u.Classes {
			if !derives(t.Classes, class) {
				return false
			}
		}
		return true
	}
	return false
}

// ConvertsTo reports whether some values of type t can become ones of type u.
func (t *Type) ConvertsTo(u *Type) bool {
	switch t.Kind {
	case IntType:
		return u.Kind == IntType || u.Kind == BitType || u.Kind == BitsType
	case BitType:
		return u.Kind == IntType || u.Kind == BitType || u.Kind == BitsType && u.Width == 1
	case BitsType:
		return u.Kind == IntType || u == t || u.Kind == BitType && t.Width == 1
	case ListType:
		return u.Kind == ListType && t.Element.ConvertsTo(u.Element)
	}
	return t.IsA(u)
}

// Common returns a type that both t and u convert to, or nil.
func (w *World) Common(t, u *Type) *Type {
	switch {
	case t == u:
		return t
	case t.Kind == RecordType && u.Kind == RecordType:
		return w.commonClasses(t, u)
	case t.ConvertsTo(u):
		return u
	case u.ConvertsTo(t):
		return t
	case t.Kind == ListType && u.Kind == ListType:
		if element := w.Common(t.Element, u.Element); element != nil {
			return w.ListOf(element)
		}
	}
	return nil
}

func (w *World) commonClasses(t, u *Type) *Type {
	var common []*Record
	for pending := slices.Clone(t.Classes); len(pending) > 0; {
		class := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if derives(u.Classes, class) {
			common = append(common, class)
		} else {
			pending = append(pending, class.Parents...)
		}
	}
	return w.RecordOf(common...)
}
