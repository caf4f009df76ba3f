package regalloc

// The function as the scan describes it to the later steps.

import (
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

// valueID is a virtual register, counted from zero.
type valueID int32

func valueOf(o *mir.Operand) valueID { return valueID(o.Reg() - mir.FirstVirtual) }

func isVirtual(o *mir.Operand) bool { return o.IsReg() && o.Reg().IsVirtual() }

// origin says how a value that is in no register comes back.
type origin uint8

const (
	computed  origin = iota // from its spill slot
	constant                // by rematerialization
	pooled                  // likewise, but that reads memory
	undefined               // any register will do
)

// extent says where a value is live. A trace is a sequence of blocks, each the only predecessor of the next.
type extent uint8

const (
	local      extent = iota // from its definition to its last use, in one trace
	acrossCall               // likewise, with a call in between
	ranged                   // at a set of positions, in several traces
	// An unranged value is used in other traces too, but has no live range. It can be
	// had anywhere, as it is stored where it is defined or else can be rematerialized.
	unranged
)

type value struct {
	// regs are those that hold it at this point of the walk.
	regs regSet

	// end is the last position at which it is live.
	def, end position
	// firstUse and lastUse are the ends of a list in program.uses. The walk drops the uses that it has passed.
	firstUse, lastUse int32
	// source is an index: of a phi's first input in the function's operands, or of a constant in program.constants.
	source int32
	// live plus a chunk's number is an index in liveness.ranges.
	live       int32
	web        webID
	nextMember valueID
	slot       slotID

	// storeCost is how often the walk's stores of it run. One store of defUnit, where it is defined, can replace them.
	storeCost float32
	// defAt is the index in its block at which that would go.
	defAt   int32
	defUnit unit
	// hint is the register that it must be in last, if any.
	hint unit

	// narrowest is the class with the fewest registers among its operands'.
	class, narrowest target.ClassID
	origin           origin
	extent           extent
	isPhi            bool
	// endsBlock is set if it comes from a jump, after which nothing can be put.
	endsBlock bool
	// stored is set while registers hold a value whose slot does too.
	stored bool
	// refusals counts the webs that it did not fit into.
	refusals uint8
	// roles is the union of those of its uses.
	roles role
}

type use struct {
	at   position
	next int32
	// heir is the result that would save a copy by sharing the value's register, if there is a tie.
	heir  valueID
	fixed target.Reg
	role  role
}

// role is what an input is to its instruction: a tie, and perhaps foldable.
type role uint8

const (
	// An input and a result want the same register if they are tied, or can be, or if the result is a phi.
	untied role = iota
	tied
	commuted
	feedsPhi
	// Memory serves a foldable input nearly as well as a register.
	foldable
)

func (u *use) tie() role { return u.role % foldable }

// tieWeights say how much it is worth to coalesce, relative to how often the copy would run.
// One on an edge may need a jump too.
var tieWeights = [foldable]float32{tied: 1, commuted: 0.95, feedsPhi: 1.25}

// step describes an instruction to the walk. The end of a block has one too.
type step struct {
	block     mir.BlockID
	frequency float32 // the block's
	// constraint is an index into program.constraints. It is zero for a plain instruction, which names no register.
	constraint int32
	shape      shapeID
	// inputs has a bit for each operand of a plain instruction that reads a value.
	inputs    uint8
	hasResult bool
}

// maxPlainOperands is how many fit step.inputs.
const maxPlainOperands = 8

// constraint has the registers that an instruction's inputs must be in, and those that it clobbers.
type constraint struct{ named, clobbered regSet }

type block struct {
	start, end position
	// horizon is the end of the successors that follow it directly, or else its own.
	horizon position
	// runs is how often it runs for each call of the function. Frequency adds sizeWeight.
	runs, frequency float32
	// order is its index in the function's Order, and firstPred that of its first predecessor there, or -1.
	order, firstPred int32
	// In a loop's header, lastLatch is the index of the loop's last block, and
	// returning the share of its runs that come by back edges.
	lastLatch int32
	returning float32
	loop      mir.BlockID // the header of the innermost one, or zero
	// pred is its predecessor, if it is no join.
	pred mir.BlockID
	// join is its successor if that has other predecessors, among which it is at predIndex.
	join             mir.BlockID
	predIndex        int32
	firstPhi, endPhi int32 // in program.phis
	// entry and exit name the edge bundles: the sets of edges that must agree on where a value is.
	entry, exit int32

	isJoin, branches bool
	isLatch          bool // it has a back edge
	walked           bool

	// entering is a list in claimant.expected: what the plan has in registers at the start of a join.
	entering int32
	blockUse

	// unstored are the registers whose values some edge into a join leaves out of their slots.
	unstored regSet
	// held are the registers in use when the walk left the block, and walker.saved
	// has their values from savedAt on.
	held, unstoredAtExit regSet
	savedAt              int32
}

type program struct {
	values []value
	blocks []block
	uses   []use
	steps  []step
	chunks []chunk
	phis   []valueID
	// extended are the values that are not local.
	extended    []valueID
	constants   []mir.Inst
	constraints []constraint
	// callClobbers are the registers that the first call clobbers, as most others will.
	callClobbers regSet
	// returnsTwice are the calls that return twice.
	returnsTwice []position
	// loopsUnknown is set if package flow has not looked for them, and so not put each in one piece.
	loopsUnknown bool
}

// stepAt returns the step of the instruction that reads at a position, or else of the next.
func (a *Allocator) stepAt(at position) *step { return &a.steps[uint32(at-1)>>1] }

func (a *Allocator) blockAt(at position) *block { return &a.blocks[a.stepAt(at).block] }

func (a *Allocator) phisOf(b *block) []valueID { return a.phis[b.firstPhi:b.endPhi] }

// phiInput returns what a phi reads on the edge from pred.
func (a *Allocator) phiInput(phi *value, pred *block) valueID {
	return valueOf(&a.f.Operands[phi.source+pred.predIndex])
}

// predsOf returns the predecessors of a phi's block.
func (a *Allocator) predsOf(phi *value) []mir.BlockID {
	return a.f.Blocks[a.stepAt(phi.def).block].Preds
}
