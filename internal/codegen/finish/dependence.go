package finish

// Fusion and the filling of delay slots move an instruction past its neighbours. These tests say when it may.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

// moveReach is how many instructions one may be moved past.
const moveReach = 8

func (p *Finisher) scheduled(inst *mir.Inst) *target.ScheduledInst {
	return &p.f.Machine.Scheduling.Insts[inst.Op]
}

// mayPass reports whether an instruction may move to the other side of some that lie next to it.
func (p *Finisher) mayPass(inst *mir.Inst, others []mir.Inst) bool {
	for i := range others {
		other := &others[i]
		if other.Op != mir.Nop && (p.changesFrame(inst) || p.changesFrame(other) || p.dependent(inst, other)) {
			return false
		}
	}
	return true
}

// changesFrame reports whether an instruction has a row in the unwind table, or gives or takes room on the stack.
func (p *Finisher) changesFrame(inst *mir.Inst) bool {
	return inst.Frame != mir.SameFrame || p.uses(inst, p.f.Machine.Frame.StackPointer, mir.Written)
}

func (p *Finisher) uses(inst *mir.Inst, r target.Reg, way mir.Way) bool {
	return p.f.Allocated(inst).Uses(p.f.Machine.Description, r, way)
}

// dependent reports whether the order of two neighbours may matter.
func (p *Finisher) dependent(a, b *mir.Inst) bool {
	return p.isBarrier(a) || p.isBarrier(b) || p.shareRegisters(a, b) || p.shareMemory(a, b)
}

func (p *Finisher) isBarrier(inst *mir.Inst) bool {
	info := p.f.Info(inst)
	hasOtherEffects := info.Is(target.HasEffects) && p.scheduled(inst).Bytes == 0
	return inst.Op < target.FirstOpcode || info.Is(mir.Ends|target.Calls) || hasOtherEffects
}

// shareRegisters reports whether one of two instructions writes a register, or the flags, that the other uses.
func (p *Finisher) shareRegisters(a, b *mir.Inst) bool {
	disturbs := func(writer, other *mir.Inst) bool {
		for r := range p.f.Allocated(writer).Registers(p.f.Machine.Description, mir.Written) {
			if p.uses(other, r, mir.Read) || p.uses(other, r, mir.Written) {
				return true
			}
		}
		return p.f.Info(writer).Is(target.WritesFlags) && p.f.Info(other).Is(target.ReadsFlags|target.WritesFlags)
	}
	return disturbs(a, b) || disturbs(b, a)
}

const accesses = target.Loads | target.Stores

func (p *Finisher) shareMemory(a, b *mir.Inst) bool {
	x, y := p.f.Info(a), p.f.Info(b)
	switch {
	case !x.Is(accesses) || !y.Is(accesses):
		return false
	case p.mustStayApart(a, b):
		return true
	case !x.Is(target.Stores) && !y.Is(target.Stores):
		return false
	}
	baseA, startA, endA := p.extent(a)
	baseB, startB, endB := p.extent(b)
	return baseA == 0 || baseA != baseB || startA < endB && startB < endA
}

// mustStayApart reports whether two accesses may be volatile or atomic. Those of the prologue and the epilogue are not.
func (p *Finisher) mustStayApart(a, b *mir.Inst) bool {
	return p.f.OrdersAccesses && (a.Frame == mir.SameFrame || b.Frame == mir.SameFrame)
}

// extent returns the bytes that an instruction accesses, from a base. That is zero if they are not known.
func (p *Finisher) extent(inst *mir.Inst) (base mir.Reg, start, end int64) {
	info := p.f.Info(inst)
	bytes := p.scheduled(inst).Bytes
	at := slices.IndexFunc(info.Operands, func(o target.Operand) bool { return o.Kind == target.Address })
	if bytes == 0 || at < 0 {
		return 0, 0, 0
	}
	address := p.f.OperandsOf(inst)[at:]
	shape := mir.ShapeOf(address)
	if shape.Parts != target.HasBase {
		return 0, 0, 0
	}
	return address[0].Reg(), shape.Displacement, shape.Displacement + int64(bytes)
}
