package finish

// Once blocks have their order, branches are inverted so that they fall through, and the blocks that
// cannot fall through get jumps. Tail duplication replaces a jump to a short block by a copy of it:
//
//	a: ...; jump c           a: ...; ret
//	b: ...             =>    b: ...
//	c: ret                   c: ret

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

// The most instructions that are copied to save a jump. An indirect jump is worth
// the most, as each copy gets its own history in the branch predictor.
const (
	maxIndirectTail = 10
	maxReturnTail   = 4
	maxBranchTail   = 4
)

// following returns the block after a position in the order, or zero.
func (p *Finisher) following(position int) mir.BlockID {
	if position+1 < len(p.f.Order) {
		return p.f.Order[position+1]
	}
	return 0
}

// orient turns a block's branch so that it falls through to next or, failing that, so that the
// likelier way takes one jump.
func (p *Finisher) orient(id, next mir.BlockID) {
	b := &p.f.Blocks[id]
	frequency := &p.blocks[id].frequency
	branch := p.branchOf(b)
	if branch == nil || b.Succs[1] == next {
		return
	}
	betterInverted := b.Succs[0] == next || frequency[0] < frequency[1]
	if !betterInverted || !p.canInvert(branch) {
		return
	}
	b.Succs[0], b.Succs[1] = b.Succs[1], b.Succs[0]
	frequency[0], frequency[1] = frequency[1], frequency[0]
	p.invert(branch)
}

// invert turns a branch, for which canInvert holds, into its opposite.
func (p *Finisher) invert(branch *mir.Inst) {
	info := p.f.Info(branch)
	if info.Opposite != 0 {
		branch.Op = info.Opposite
		return
	}
	// Copies of a block share their operands, so this one needs its own.
	at, opposite := p.condition(info)
	branch.First = p.f.NewInst(branch.Op, p.f.OperandsOf(branch)...).First
	o := &p.f.OperandsOf(branch)[at]
	o.Imm = int64(opposite[o.Imm])
}

func (p *Finisher) canInvert(branch *mir.Inst) bool {
	if info := &p.infos[branch.Op]; info.Opposite == 0 {
		_, opposite := p.condition(info)
		return opposite != nil
	}
	return true
}

// condition returns where a branch has the one operand that can be negated, and the table that does it.
func (p *Finisher) condition(info *target.Inst) (at int, opposite []uint8) {
	for i, o := range info.Operands {
		if o.Kind != target.Named || len(p.f.Machine.Enums[o.Table].Opposite) == 0 {
			continue
		}
		if opposite != nil {
			return 0, nil
		}
		at = mir.OperandIndex(info, i)
		opposite = p.f.Machine.Enums[o.Table].Opposite
	}
	return at, opposite
}

// duplicateTails ends the blocks for which that pays with a copy of where their jumps would go.
func (p *Finisher) duplicateTails() {
	f := p.f
	for position, id := range f.Order {
		b := &f.Blocks[id]
		if len(b.Succs) != 1 {
			continue
		}
		next := p.following(position)
		if b.Succs[0] != next && p.fallsThrough(b) && p.isWorthDuplicating(b, b.Succs[0], next) {
			p.duplicateTail(id, b.Succs[0])
			p.orient(id, next)
		}
	}
}

// addJumps ends each block that cannot fall through with a jump, and may align loops on the way.
func (p *Finisher) addJumps(alignsLoops bool) {
	f := p.f
	var next mir.BlockID
	for position, id := range slices.Backward(f.Order) {
		b := &f.Blocks[id]
		if len(b.Succs) > 0 && (b.Succs[len(b.Succs)-1] != next || p.isBareJump(b)) && p.fallsThrough(b) {
			jump := p.newInst(f.Machine.Frame.Jump)
			if !p.optimize { // otherwise the block may end in another's code by now
				jump.Pos = b.JumpPos
			}
			f.Append(b, jump)
		}
		if alignsLoops {
			p.alignLoop(position)
		}
		next = id
	}
}

// isBareJump reports whether a block is just a jump of the source, such as a break. Without optimization that stays, for a debugger to stop at.
func (p *Finisher) isBareJump(b *mir.Block) bool {
	return !p.optimize && len(b.Insts) == 0 && b.JumpPos != 0
}

// isWorthDuplicating reports whether b, which next follows, should end with a copy of a block and not jump to it.
func (p *Finisher) isWorthDuplicating(b *mir.Block, id, next mir.BlockID) bool {
	tail := &p.f.Blocks[id]
	if len(tail.Insts) > max(maxIndirectTail, maxReturnTail, maxBranchTail) {
		return false
	}
	last := p.f.Terminator(tail)
	switch {
	case last == nil || last.Op == mir.Unreachable || p.f.HasAssembly(tail.Insts):
		return false
	case p.returnOf(tail) != nil:
		return len(tail.Insts) == 1 || len(tail.Insts) <= maxReturnTail && b.Frequency > coldFrequency
	case p.branchOf(tail) == nil:
		return len(tail.Insts) <= maxIndirectTail
	}
	// The copy saves a taken jump if the branch is mostly taken, or if it can fall through here.
	frequency := p.blocks[id].frequency
	savesJump := frequency[0] > 2*frequency[1] || slices.Contains(tail.Succs, next)
	inHotLoop := b.Depth > 0 && b.Frequency >= 1
	return len(tail.Insts) <= maxBranchTail && inHotLoop && savesJump
}

func (p *Finisher) duplicateTail(id, tailID mir.BlockID) {
	b := &p.f.Blocks[id]
	tail := &p.f.Blocks[tailID]
	p.f.Append(b, tail.Insts...)
	b.Succs = b.Succs[:0]
	b.Table = tail.Table
	if p.branchOf(tail) == nil {
		// Listing an indirect jump's successors at each copy would take quadratic room.
		return
	}
	b.Succs = append(p.f.NewEdges(len(tail.Succs))[:0], tail.Succs...)
	share := min(b.Frequency/tail.Frequency, 1)
	for i, frequency := range p.blocks[tailID].frequency {
		p.blocks[id].frequency[i] = frequency * share
		p.blocks[tailID].frequency[i] = frequency * (1 - share)
	}
}
