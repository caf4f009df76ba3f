// Package debuginfo holds what a module says of its source: files, scopes, types and variables.
//
// It is a graph of nodes with named fields, in the vocabulary of LLVM's metadata, and so of DWARF.
// Nothing changes it while functions compile.
//
//	Subprogram{Name: "f", File: 2, Line: 3} <─ Block{Scope} <─ Local{Scope, Name: "x", Type: 7}
package debuginfo

import (
	"debug/dwarf"

	"github.com/tdgen/tdgen/internal/support/grow"
)

// Info is the debug information of a module.
type Info struct {
	Nodes []Node // indexed by ID; the first is unused
	// Units lists the compile units. There is at least one.
	Units []ID
	// Globals says where variables lie.
	Globals []Attached

	fields []Field
	texts  []string
}

// ID identifies a node. Zero is none, and has no fields.
type ID int32

// Attached gives a symbol of the module to a GlobalExpression.
type Attached struct {
	Node   ID
	Symbol int32
}

// Node has its fields in an Info.
type Node struct {
	Kind Kind
	Tag  dwarf.Tag
	Pos  uint32 // a module.Pos

	first, end int32
	keys       uint64 // a bit for each that it has
}

// Kind says what a node describes.
type Kind uint8

// The kinds.
const (
	// Other is left out of the output.
	Other Kind = iota
	// Tuple and Expression have fields without keys.
	Tuple
	Expression
	LocationNode
	FileNode
	Unit
	// TypeNode is also a member of a type, or one of its bases.
	TypeNode
	Subrange
	Enumerator
	TemplateParameter
	Namespace
	Import
	Subprogram
	Block
	// BlockFile is a part of a scope that lies in another file, or has a discriminator.
	BlockFile
	Local
	Global
	GlobalExpression
)

// Key names a field.
type Key uint8

// The keys.
const (
	NoKey Key = iota
	Align
	Argument
	BaseType
	Column
	ContainingType
	Count
	Declaration
	Directory
	Discriminator
	Elements
	Emission
	Encoding
	Entity
	Enums
	ExportsSymbols
	Operations
	ExtraData
	File
	Flags
	InlinedAt
	IsDefault
	IsDefinition
	IsLocal
	IsUnsigned
	Language
	Line
	LinkageName
	LowerBound
	Name
	Offset
	Producer
	RetainedTypes
	Scope
	ScopeLine
	Size
	SubprogramFlags
	TemplateParameters
	Type
	Types
	UpperBound
	Value
	Variable
	VirtualIndex
)

// Field is a value with its name.
type Field struct {
	Key  Key
	Form Form
	// Bits is the width of a constant that states its type, or zero.
	Bits  uint8
	Value uint64
}

// Form says what a field's value is.
type Form uint8

// The forms.
const (
	Null Form = iota
	Reference
	Number
	Negative // a number in two's complement
	Float    // its bits
	Text     // from Info.NewText
	Wide     // likewise: the sixteen bytes of a number, the lowest first
)

// The bits of Flags.
const (
	AccessMask      = 3 // 1 is private, 2 protected and 3 public
	Forward         = 1 << 2
	Virtual         = 1 << 5
	Artificial      = 1 << 6
	Explicit        = 1 << 7
	Prototyped      = 1 << 8
	Vector          = 1 << 11
	StaticMember    = 1 << 12
	LValueReference = 1 << 13
	RValueReference = 1 << 14
	Anonymous       = 1 << 15
	BitField        = 1 << 19
	NoReturn        = 1 << 20
	PassByValue     = 1 << 22
	PassByReference = 1 << 23
	EnumClass       = 1 << 24
)

// The bits of SubprogramFlags.
const (
	VirtualityMask = 3 // as DWARF numbers it
	LocalToUnit    = 1 << 2
	Definition     = 1 << 3
	Main           = 1 << 8
	Deleted        = 1 << 9
)

// The operations of an Expression are DWARF's, and these.
const (
	// Fragment comes last, with the offset and the size in bits of the part of the variable.
	Fragment = 0x1000
	// UnknownOperation leaves the variable without a location.
	UnknownOperation = 0xffff
)

// New returns an empty Info, with room for about so many nodes.
func New(nodes int) *Info {
	const usualFields = 4
	return &Info{Nodes: make([]Node, 1, 1+nodes), fields: make([]Field, 0, usualFields*nodes)}
}

// Add adds a node.
func (in *Info) Add(n Node, fields ...Field) ID {
	id := ID(len(in.Nodes))
	in.Define(id, n, fields)
	return id
}

// Define gives a node its contents. Those before it are added too, if need be.
func (in *Info) Define(id ID, n Node, fields []Field) {
	grow.Reserve(&in.fields, len(fields))
	first := len(in.fields)
	in.fields = in.fields[:first+len(fields)]
	stored := in.fields[first:][:len(fields)]
	var keys uint64
	for i := range fields {
		stored[i] = fields[i]
		keys |= 1 << (fields[i].Key & 63)
	}
	for int(id) >= len(in.Nodes) {
		grow.Reserve(&in.Nodes, 1)
		in.Nodes = append(in.Nodes, Node{})
	}
	in.Nodes[id] = Node{n.Kind, n.Tag, n.Pos, int32(first), int32(first + len(fields)), keys}
}

// NewText returns the Value of a field that holds a text.
func (in *Info) NewText(text string) uint64 {
	in.texts = append(grow.Room(in.texts, 1), text)
	return uint64(len(in.texts) - 1)
}

// Kind returns that of a node.
func (in *Info) Kind(id ID) Kind { return in.Nodes[id].Kind }

// Fields returns all those of a node.
func (in *Info) Fields(id ID) []Field { return in.fields[in.Nodes[id].first:in.Nodes[id].end] }

// Field returns one of a node, which is Null if it is absent.
func (in *Info) Field(id ID, key Key) Field {
	if in.Nodes[id].keys&(1<<key) == 0 {
		return Field{}
	}
	return Find(in.Fields(id), key)
}

// Find returns the field with a key, or one that is Null.
func Find(fields []Field, key Key) Field {
	for _, f := range fields {
		if f.Key == key {
			return f
		}
	}
	return Field{}
}

// Node returns the node that a field refers to, or zero.
func (f Field) Node() ID {
	if f.Form != Reference {
		return 0
	}
	return ID(f.Value)
}

// Number returns the number in a field, or zero.
func (f Field) Number() uint64 {
	if f.Form != Number && f.Form != Negative {
		return 0
	}
	return f.Value
}

// Node returns the node that a field refers to, or zero.
func (in *Info) Node(id ID, key Key) ID { return in.Field(id, key).Node() }

// Number returns the number in a field, or zero.
func (in *Info) Number(id ID, key Key) uint64 { return in.Field(id, key).Number() }

// Text returns the text in a field, or the empty one.
func (in *Info) Text(id ID, key Key) string { return in.TextOf(in.Field(id, key)) }

// TextOf returns the bytes of a field that is Text or Wide.
func (in *Info) TextOf(f Field) string {
	if f.Form != Text && f.Form != Wide {
		return ""
	}
	return in.texts[f.Value]
}

// List returns the elements of the tuple that a field refers to.
func (in *Info) List(id ID, key Key) []Field {
	if list := in.Node(id, key); in.Kind(list) == Tuple {
		return in.Fields(list)
	}
	return nil
}

// IsLocalScope reports whether a node is a subprogram or a part of one.
func (in *Info) IsLocalScope(id ID) bool { return localScopes.has(in.Kind(id)) }

// IsDefinition reports whether a node is a subprogram with a body.
func (in *Info) IsDefinition(id ID) bool {
	if in.Kind(id) != Subprogram {
		return false
	}
	if flags := in.Field(id, SubprogramFlags); flags.Form != Null {
		return flags.Number()&Definition != 0
	}
	stated := in.Field(id, IsDefinition) // until LLVM 8
	return stated.Form == Null || stated.Number() != 0
}
