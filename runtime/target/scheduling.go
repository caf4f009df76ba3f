package target

// Scheduling holds what moves, joins and parts instructions once they have their registers.
// It is empty for a target that asks for none of that.
type Scheduling struct {
	Insts []ScheduledInst // indexed by Opcode
	// FusesFrame is set where the step of the stack pointer can fuse with a save.
	FusesFrame bool
	// Predicates is set if any instruction has Predications.
	Predicates bool

	Hazards []Hazard
	// MaxDelaySlots is the most that an instruction has.
	MaxDelaySlots int
	// Nop gives a wait state, or fills a delay slot.
	Nop Opcode
}

// ScheduledInst is what scheduling needs to know of an instruction.
type ScheduledInst struct {
	// Reads and Writes list the registers that it uses without an operand, besides its Clobbers.
	Reads, Writes []Reg
	// Bytes is not zero if its only effects are plain accesses, within as many bytes from its one address.
	Bytes int
	// Fusions lists those in which it comes first, and Fuses is set if it comes first or second in any.
	Fusions      []Fusion
	Fuses        bool
	Predications []Predication

	Kinds KindSet
	// DelaySlots counts the instructions after it that run before control passes. One that FillsSlot may be among them.
	DelaySlots int
	FillsSlot  bool
}

// MaxFusionVariables bounds the registers and numbers that a Fusion names.
const MaxFusionVariables = 15

// Fusion makes one instruction of two.
type Fusion struct {
	Second, Fused Opcode
	When          Condition
	// Operands has a binding for each operand of the first, the second and the fused instruction.
	Operands [3][]Binding
	// Written has a bit for each variable that the first writes, and Named for each register of the second.
	Written, Named uint16
}

// Binding gives an operand in terms of a Fusion's variables, which count from one.
type Binding struct {
	// Register is the variable of a register, or of an address's base.
	Register uint8
	// An immediate or a displacement is the variable Number, if any, perhaps negated, and then Plus.
	Number  uint8
	Negated bool
	Plus    int64
	// Range holds what an immediate of the fused instruction may be.
	Range Range
}

// Predication is the form of an instruction that does nothing unless a branch would be taken.
type Predication struct {
	Branch, Guarded Opcode
	When            Condition
	// From says which each operand of Guarded is, among those of the plain instruction and then those of the branch.
	From []uint8
}
