package mirtest

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
)

const (
	maxPrints = 100
	maxBlocks = 20000
	// callerStack is the stack pointer at the call of the function.
	callerStack = 1 << 20
	// slotSpace is where slots lie until there is a frame.
	slotSpace = 1 << 30
)

// Run runs a function at any stage, and returns the first things that it prints. Once the
// function is laid out, it is also held to the calling convention.
func Run(f *mir.Function, seed uint64) ([]uint64, error) {
	p := processor{f: f, regs: map[mir.Reg]uint64{}, memory: map[uint64]uint64{}}
	for r := A; r <= Link; r++ {
		p.regs[r] = mix(seed, uint64(r))
	}
	p.regs[Stack] = callerStack
	if f.Machine.Frame.Link == 0 {
		p.push(p.regs[Link])
	}
	for i := range uint64(4) {
		p.memory[callerStack+8*i] = mix(seed, i<<8)
	}
	p.onEntry = [...]uint64{p.regs[E], p.regs[F], p.regs[G], p.regs[H], p.regs[Stack], p.regs[Link]}
	var from, id mir.BlockID
	for range maxBlocks {
		next, err := p.block(from, id)
		if err != nil {
			return nil, fmt.Errorf("b%d: %w", id, err)
		}
		from, id = id, next
		if next == 0 || len(p.printed) >= maxPrints {
			break
		}
	}
	return p.printed[:min(len(p.printed), maxPrints)], nil
}

func mix(a, b uint64) uint64 { return bits.RotateLeft64((a*31+b+1)*0x9e3779b97f4a7c15, 23) }

type processor struct {
	f           *mir.Function
	regs        map[mir.Reg]uint64
	memory      map[uint64]uint64
	less, dirty bool
	onEntry     [6]uint64
	printed     []uint64
}

func (p *processor) push(x uint64) {
	p.regs[Stack] -= 8
	p.memory[p.regs[Stack]] = x
}

// scribble destroys the stack from some bytes below its pointer on.
func (p *processor) scribble(spared int) {
	for at := range p.memory {
		if at < p.regs[Stack]-uint64(spared) {
			delete(p.memory, at)
		}
	}
}

func (p *processor) address(parts []mir.Operand) uint64 {
	switch o := &parts[2]; {
	case o.Kind == mir.Outgoing:
		return p.regs[Stack] + uint64(o.Imm)
	case o.Kind != mir.Slot:
		return p.regs[parts[0].Reg()] + uint64(o.Imm)
	case p.f.Slots[o.ID].Incoming:
		return uint64(callerStack + p.f.Slots[o.ID].Offset)
	default:
		return slotSpace + uint64(o.ID)<<12
	}
}

// block runs a block, and returns the next or zero.
func (p *processor) block(from, id mir.BlockID) (mir.BlockID, error) {
	f, b := p.f, &p.f.Blocks[id]
	chosen := map[mir.Reg]uint64{}
	for i := range b.Insts {
		if inst := &b.Insts[i]; inst.Op == mir.Phi {
			chosen[f.OperandsOf(inst)[0].Reg()] = p.regs[f.OperandsOf(inst)[1+slices.Index(b.Preds, from)].Reg()]
		}
	}
	for r, x := range chosen {
		p.regs[r] = x
	}
	for i := range b.Insts {
		inst := &b.Insts[i]
		o := f.OperandsOf(inst)
		in := func(k int) uint64 { return p.regs[o[k].Reg()] }
		taken := false
		switch inst.Op {
		case BranchIf:
			taken = p.less == (o[0].Imm == Less)
		case BranchOdd, BranchEven:
			taken = (in(0)&1 == 1) == (inst.Op == BranchOdd)
		case BranchRarely:
			taken = in(0)%3 == 0
		case Jump:
			return b.Succs[len(b.Succs)-1], nil
		case Dispatch:
			targets := f.JumpTables[b.Table-1].Targets
			return targets[in(0)%uint64(len(targets))], nil
		case Call:
			if err := p.call(); err != nil {
				return 0, err
			}
		case TailCall:
			p.printed = append(p.printed, in(0))
			return 0, p.leave()
		case TailCallMemory:
			p.printed = append(p.printed, p.memory[p.address(o)])
			return 0, p.leave()
		case Return:
			return 0, p.leave()
		case mir.Unreachable:
			return 0, nil
		default:
			p.compute(inst)
		}
		if taken {
			return b.Succs[0], nil
		}
	}
	if f.LaidOut {
		return f.Order[slices.Index(f.Order, id)+1], nil
	}
	return b.Succs[len(b.Succs)-1], nil
}

func (p *processor) compute(inst *mir.Inst) {
	o := p.f.OperandsOf(inst)
	in := func(k int) uint64 { return p.regs[o[k].Reg()] }
	set := func(x uint64) { p.regs[o[0].Reg()] = x }
	switch inst.Op {
	case mir.Copy, Move:
		set(in(1))
	case Load:
		set(p.memory[p.address(o[1:])])
	case Store:
		p.memory[p.address(o[1:])] = in(0)
	case AddressOf:
		set(p.address(o[1:]))
	case Offset:
		set(in(1) + uint64(o[2].Imm))
	case Push:
		p.push(in(0))
	case Pop:
		set(p.memory[p.regs[Stack]])
		p.regs[Stack] += 8
	case Const:
		set(uint64(o[1].Imm))
	case Add:
		set(in(1) + in(2))
	case AddTo:
		set(in(0) + in(2))
		p.less = in(0)&2 == 0
	case Mix:
		set(mix(in(1), in(2)))
	case Print:
		p.printed = append(p.printed, in(0))
	case Compare:
		p.less = in(0) < in(1)
	case SetIf:
		set(0)
		if p.less == (o[1].Imm == Less) {
			set(1)
		}
	case Dirty, Clean:
		p.dirty = inst.Op == Dirty
	}
	movesStack := inst.Op == Pop || len(o) > 0 && o[0].IsDef() && o[0].Reg() == Stack
	storesThroughRegister := inst.Op == Store && o[1].Kind == mir.Use
	if movesStack || storesThroughRegister {
		p.scribble(p.f.Machine.Frame.RedZone) // as a signal handler might
	}
}

func (p *processor) call() error {
	if p.f.LaidOut && (p.dirty || p.regs[Stack]%16 != 0) {
		return errors.New("a call finds the stack misaligned or the wide register dirty")
	}
	argument := p.regs[A]
	for at := uint64(0); at < uint64(p.f.OutgoingBytes); at += 8 {
		p.printed = append(p.printed, p.memory[p.regs[Stack]+at])
		delete(p.memory, p.regs[Stack]+at)
	}
	p.scribble(0)
	for _, r := range []mir.Reg{A, B, C, D, Link} {
		p.regs[r] = mix(argument, uint64(r))
	}
	p.less = !p.less
	return nil
}

func (p *processor) leave() error {
	p.printed = append(p.printed, p.regs[A])
	if p.f.Machine.Frame.Link == 0 {
		p.regs[Link] = p.memory[p.regs[Stack]]
	}
	now := [...]uint64{p.regs[E], p.regs[F], p.regs[G], p.regs[H], p.regs[Stack], p.regs[Link]}
	if p.f.LaidOut && (now != p.onEntry || p.dirty) {
		return fmt.Errorf("the caller gets %x for %x, and dirty is %v", now, p.onEntry, p.dirty)
	}
	return nil
}
