package syntax

import "github.com/tdgen/tdgen/tdlang/internal/source"

// This file is the participle grammar of statements. Every alternative starts
// with its own token, so it needs no lookahead. Names, types, ranges and values
// are parsed by hand in values.go.

// A Statement is a pointer to one of the types listed in newParser.
type Statement interface {
	Start() source.Pos
	End() source.Pos
}

// An Item is a part of a record's body: a *Field, *Override, *Defvar, *Assert
// or *Dump.
type Item interface{ Statement }

// Node records where a statement is.
type Node struct{ start, end source.Pos }

// Start returns the position of the first token.
func (n *Node) Start() source.Pos { return n.start }

// End returns the position of the last token, which is a semicolon or a brace.
func (n *Node) End() source.Pos { return n.end }

func (n *Node) place(start, end source.Pos) { *n = Node{start, end} }

// Def defines a record.
type Def struct {
	Node
	Name    RecordName `parser:"'def' @@"`
	Parents []*Call    `parser:"(':' @@ (',' @@)*)?"`
	Body    []Item     `parser:"(';' | '{' @@* '}')"`
}

// Class defines a class, or declares one if it has nothing in it.
type Class struct {
	Node
	Name    Name     `parser:"'class' @@"`
	Params  []*Param `parser:"('<' @@ (',' @@)* '>')?"`
	Parents []*Call  `parser:"(':' @@ (',' @@)*)?"`
	Body    []Item   `parser:"(';' | '{' @@* '}')"`
}

// Multiclass defines a template for several records.
type Multiclass struct {
	Node
	Name    Name        `parser:"'multiclass' @@"`
	Params  []*Param    `parser:"('<' @@ (',' @@)* '>')?"`
	Parents []*Call     `parser:"(':' @@ (',' @@)*)?"`
	Bare    bool        `parser:"( @';'"`
	Body    []Statement `parser:"| '{' @@* '}' )"`
}

// Defm instantiates multiclasses.
type Defm struct {
	Node
	Name    RecordName `parser:"'defm' @@"`
	Parents []*Call    `parser:"':' @@ (',' @@)* ';'"`
}

// Defset collects the records of its body in a list.
type Defset struct {
	Node
	Type Type        `parser:"'defset' @@"`
	Name Name        `parser:"@@ '='"`
	Body []Statement `parser:"'{' @@* '}'"`
}

// Deftype names a type.
type Deftype struct {
	Node
	Name Name `parser:"'deftype' @@ '='"`
	Type Type `parser:"@@ ';'"`
}

// Defvar names a value.
type Defvar struct {
	Node
	Name  Name `parser:"'defvar' @@ '='"`
	Value Expr `parser:"@@ ';'"`
}

// Let overrides fields in all the records of its body.
type Let struct {
	Node
	Bindings []*Binding `parser:"'let' @@ (',' @@)* 'in'"`
	Body     Block      `parser:"@@"`
}

// Binding is one assignment of a Let.
type Binding struct {
	Name  Name    `parser:"@@"`
	Bits  []Range `parser:"('<' @@ (',' @@)* '>')?"`
	Value Expr    `parser:"'=' @@"`
}

// Foreach repeats its body for each element of Ranges or else of Over.
type Foreach struct {
	Node
	Name   Name    `parser:"'foreach' @@ '='"`
	Ranges []Range `parser:"( '{' @@ (',' @@)* '}'"`
	Over   *Range  `parser:"| @@ )"`
	Body   Block   `parser:"'in' @@"`
}

// If chooses between two blocks.
type If struct {
	Node
	Condition Expr   `parser:"'if' @@"`
	Then      Block  `parser:"'then' @@"`
	Else      *Block `parser:"('else' @@)?"`
}

// Block is one statement, or any number in braces.
type Block struct {
	Braced     bool        `parser:"( @'{'"`
	Statements []Statement `parser:"  @@* '}' | @@ )"`
}

// Assert is an error unless its condition holds.
type Assert struct {
	Node
	Condition Expr `parser:"'assert' @@"`
	Message   Expr `parser:"',' @@ ';'"`
}

// Dump prints a message.
type Dump struct {
	Node
	Message Expr `parser:"'dump' @@ ';'"`
}

// Param declares a template argument.
type Param struct {
	Type    Type `parser:"'field'? @@"`
	Name    Name `parser:"@@"`
	Default Expr `parser:"('=' @@)?"`
}

// Field declares a field. A Loose one, marked "field", may stay unresolved.
type Field struct {
	Node
	Loose bool `parser:"@'field'?"`
	Type  Type `parser:"@@"`
	Name  Name `parser:"@@"`
	Value Expr `parser:"('=' @@)? ';'"`
}

// Override gives a field, or some of its bits, a new value.
type Override struct {
	Node
	Name  Name    `parser:"'let' @@"`
	Bits  []Range `parser:"('{' @@ (',' @@)* '}')?"`
	Value Expr    `parser:"'=' @@ ';'"`
}
