package target

// InstPlan finds an instruction among the steps. It has a variant for each form of its
// addresses and for each value of its operands that print as names.
type InstPlan struct {
	// First is the step of its first variant, and the others follow. It is zero if it has no bits.
	First uint32
	// PickerCount of Program.Pickers, from Pickers on, choose the variant. The first counts most.
	Pickers     uint32
	PickerCount uint8
	// Longest bounds its bytes.
	Longest uint32
}

// Picker is an operand that is looked at before its instruction's steps.
type Picker struct {
	By PickBy
	// Operand counts the operands of a machine instruction, with three for an address.
	Operand uint8
	Table   uint8
	Choices uint32
	// Displacement is that of the first form of an address mode.
	Displacement Range
}

// PickBy says how a Picker chooses.
type PickBy uint8

// The ways to choose.
const (
	// PickAddress takes the operand's form in Description.AddressModes[Table].
	PickAddress PickBy = iota
	// PickName takes the operand's number.
	PickName
	// PickValue takes its place among the Values of Description.Formats[Table].
	PickValue
	// PickPrinted has one choice, but replaces the operand with the number that Description.Formats[Table] prints.
	PickPrinted
)

// Program holds assembled lines, in which all that does not depend on the operands is worked out.
type Program struct {
	Insts   []InstPlan // indexed by Opcode
	Pickers []Picker
	Steps   []Step // the first is unused

	// Classes gives each key of an operand its place in a table of Masks.
	Classes []uint16
	Sieves  []Sieve
	Masks   []uint64

	Recipes []Recipe
	// Bits holds tables that give each Reg its bits in some field.
	Bits    []uint64
	Layouts []Layout
	Moves   []Move
	Blanks  []Blank
}

// Step is a way to encode a line: the first of its recipes that applies, and then its Lines.
// A step without recipes always applies. Steps that differ only in Base share all the rest.
type Step struct {
	// Base holds bytes of the opcode, which each recipe places.
	Base                    uint64
	Sieves, Recipes         uint32
	SieveCount, RecipeCount uint8
	// Label is 1 + the number of a label within the instruction that it defines, or zero.
	Label uint8
	// These are steps, or zero: the first of its lines, another way for its own line, and the line after that.
	Lines, Else, Next uint32
}

// MaxRecipes bounds the recipes of a step.
const MaxRecipes = 64

// Sieve rules out recipes by one operand. Its table in Program.Masks has a bit for each that may take the operand.
type Sieve struct {
	Operand uint8
	Masks   uint32
}

// Recipe is a form with one case for each operand and with its optional parts decided, so its layout is fixed.
// Its bytes are gathered in two words, the first byte in the lowest place.
type Recipe struct {
	Fixed  [2]uint64
	Layout uint32
	Size   uint16
	// BaseShift is how far to the left it puts its step's Base.
	BaseShift uint8
}

// Layout says where a recipe puts its operands. Most need no more than their Registers and their Immediate.
type Layout struct {
	Registers     [MaxRegisterFields]RegisterField
	RegisterCount uint8
	// HasMore is set if it has moves or blanks.
	HasImmediate, HasMore bool
	// The operand Immediate is placed as a Move would place its number.
	Immediate, Rotate uint8
	Masks             [2]uint64

	MoveCount, BlankCount uint16
	Moves, Blanks         uint32
}

// MaxRegisterFields bounds the Registers of a layout. Moves place any more.
const MaxRegisterFields = 3

// RegisterField takes an operand's bits from the table at Program.Bits[Table], and shifts them to their place in the first word.
type RegisterField struct {
	Operand, Shift uint8
	Table          uint32
}

// Move loads a number, rotates it to the left, and flips those of its bits in the two words that are in Masks.
type Move struct {
	Load            Load
	Operand, Rotate uint8
	Index           uint32
	Value           int64
	Masks           [2]uint64
}

// Load says what a Move loads.
type Load uint8

// The loads. Those from LoadRanged on may rule the recipe out.
const (
	// LoadRegister takes the operand's bits from the table at Program.Bits[Index].
	LoadRegister Load = iota
	// LoadImmediate takes the operand's number as it is.
	LoadImmediate
	// LoadAgain takes what the move before has loaded.
	LoadAgain
	// LoadRanged takes what Encodings.Kinds[Index] makes of the operand's number plus Value, and LoadScale of its scale plus Value.
	LoadRanged
	LoadScale

	// The rest flip nothing.

	// RequireWord needs the first word to be Value, and clears it.
	RequireWord
	// RequireFeatures needs the Condition that has the first of Masks and lacks the second.
	RequireFeatures
	// Flush writes the words, with the bits of Masks flipped, and starts on the next 16 bytes.
	Flush
)

// Blank is an operand of a recipe that is left as a fixup.
type Blank struct {
	Site
	Refers  Referent
	Operand uint8
	// InAlias is set if the lines of an alias hold the operand. Then only its reach counts.
	InAlias bool
	At      uint16
	Index   int32
	Addend  int64
}

// Site says how a fixup's operand is filled in.
type Site struct {
	Kind KindID
	// Part holds it as its operand Slot. It is zero if a case has rearranged the bits.
	Part PartID
	Slot uint8
}

// Referent says what a Blank refers to.
type Referent uint8

// The referents.
const (
	// ToOperand is the symbol in Operand.
	ToOperand Referent = iota
	// ToTarget is the block that the instruction goes to.
	ToTarget
	// ToLabel is the label numbered Index.
	ToLabel
	// ToExternal is Encodings.Externals[Index].
	ToExternal
	// ToSymbol is the symbol that an assembler knows as Index.
	ToSymbol
)
