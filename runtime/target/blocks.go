package target

// Blocks holds the directives of several lines that tell a loader about the code.
type Blocks struct {
	Descriptor DescriptorBlock // without a Start if there is none
	Notes      []NoteBlock
}

// DescriptorBlock turns the settings of a function into some bytes.
type DescriptorBlock struct {
	Start, End, Suffix string
	Bytes, DistanceAt  int
	Settings           []DescriptorSetting
	Fields             []DescriptorField
}

// DescriptorSetting is a named number.
type DescriptorSetting struct {
	Name                string
	Min, Max, Otherwise int64
	Required            bool
}

// DescriptorField is some bits of a descriptor.
type DescriptorField struct {
	First, Width int
	Value        []FieldStep // in postfix order
}

// FieldStep is a number, a setting, or an operation on the two values before it.
type FieldStep struct {
	Op     FieldOp
	Number int64 // for a setting, its index
}

// FieldOp says what a FieldStep does.
type FieldOp uint8

// The operations.
const (
	FieldNumber FieldOp = iota
	FieldSetting
	FieldAdd
	FieldSub
	FieldMul
	FieldDiv
	FieldMax
)

// NoteBlock turns a YAML document into an ELF note of MessagePack.
type NoteBlock struct {
	Start, End, Owner, Section string
	Type                       uint32
}
