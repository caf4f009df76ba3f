package target

// Encodings holds a target's instructions as bits. It is empty for a description without forms.
type Encodings struct {
	Forms     []Form     // indexed by FormID; the first is unused
	Mnemonics []Mnemonic // sorted by name
	Kinds     []Kind     // indexed by KindID
	Parts     []Part     // indexed by PartID; the first is empty
	Fixups    []Fixup    // the first is unused

	// Program holds the texts of Description.Insts, assembled with holes for their operands.
	Program Program
	// Externals holds the symbols that instructions name in their texts.
	Externals []string
}

// FormID, KindID and PartID index the tables of Encodings.
type (
	FormID uint16
	KindID uint16
	PartID uint16
)

// MaxFormOperands bounds the operands of a form.
const MaxFormOperands = 15

// Form is a real instruction, an alias, or a case of an operand.
type Form struct {
	Name string
	// Text has $a for the first operand, $b for the second and so on, and $$ for a dollar sign.
	Text     string
	Operands []KindID
	Parts    []PartID // of a case, its tail
	Head     []PartID // of a case
	Value    PartID   // of a case
	// Lines is what an alias stands for. It is like Text, with ${a:HIGH-LOW} for some bits
	// of an operand and ${} for a suffix that makes a label unique.
	Lines  string
	When   Condition
	Traits FormTraits
}

// FormTraits are the yes-or-no properties of a form.
type FormTraits uint8

// The traits.
const (
	IsAlias FormTraits = 1 << iota
	IsCase
	// IsPrefix forms may have another instruction after them on their line.
	IsPrefix
	// NotDecoded forms are only assembled.
	NotDecoded
	// Specializes forms are special cases of others.
	Specializes
	// Shared cases take something of which an instruction has only one.
	Shared
)

// Is reports whether the form has any of the traits.
func (f *Form) Is(traits FormTraits) bool { return f.Traits&traits != 0 }

// Mnemonic lists the forms and aliases whose text may start with a word, the preferred one first.
type Mnemonic struct {
	Name  string
	Forms []FormID
}

// Kind is a kind of operand. It has Cases, or Names, or Values, or else a range.
type Kind struct {
	Name  string
	Cases []FormID
	// Each of Names or of Values stands for the number at the same place.
	Names   []string
	Values  []int64
	Numbers []int64
	// Sorted lists the places of Names or of Values in the order of those.
	Sorted []uint16

	Min, Max      int64
	LowZeros      uint8 // the logarithm of its multiple
	Wraps         uint8
	Traits        KindTraits
	Fixup         uint8 // indexes Encodings.Fixups; zero if it takes no symbol
	Bias          int64
	Before, After string // the text around it
}

// KindTraits are the yes-or-no properties of a kind.
type KindTraits uint8

// The traits.
const (
	NonZero KindTraits = 1 << iota
	Partial
	Optional
	OmitZero
	Hex
	OnlySymbols
	// Loose kinds have a name that is empty, holds a space or starts with a bracket or a comma.
	Loose
)

// Is reports whether the kind has any of the traits.
func (k *Kind) Is(traits KindTraits) bool { return k.Traits&traits != 0 }

// Fixup says how an operand refers to a symbol.
type Fixup struct {
	Name                                string
	Relocation                          uint32
	PCRelative, FromEnd, InPlace, Short bool
	Relaxable, KeepsSymbol, ThreadLocal bool
	ThroughTable                        bool
	PageBits                            uint8
}

// Part is some bytes of an instruction: Fixed, with the bits of Fields flipped.
type Part struct {
	Role    PartRole
	Operand uint8 // whose head or tail it is
	Bytes   uint8
	Fixed   uint64
	Fields  []Field
	// Only Operand and Mask count in these.
	IfAny, IfNone, Refuses []Field
}

// PartRole says where a part's bytes come from.
type PartRole uint8

// The roles.
const (
	// Plain parts have no conditions.
	Plain PartRole = iota
	Guarded
	HeadOf
	TailOf
)

// Field places the bits of an operand that are in Mask, rotated to the left.
type Field struct {
	Operand, Rotate uint8
	Mask            uint64
}
