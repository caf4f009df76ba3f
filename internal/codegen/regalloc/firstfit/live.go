package firstfit

// An instruction reads at an even point, and writes at the odd one after it. A value may have
// several definitions. Each read is followed back, through the predecessors, to the access before it.

import (
	"cmp"
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/liverange"
	"github.com/tdgen/tdgen/runtime/target"
)

type access struct {
	at     int32
	block  mir.BlockID
	isRead bool
}

// span is the points of a block, and what is known there of the value at hand.
type span struct {
	start, end int32
	// lastAccess is a point if accessed is that value. It is known to be live at the end if liveOut is.
	lastAccess        int32
	accessed, liveOut mir.Reg
}

// sizeWeight is added to each frequency, since even code that never runs takes room.
const sizeWeight = 0.005

// findLiveRanges also marks the units that instructions destroy.
func (a *allocator) findLiveRanges() {
	f := a.f
	a.units = make([]liverange.Range, len(f.Machine.Registers))
	for i := range a.values {
		v := &a.values[i]
		v.usage = usage{accesses: v.accesses[:0], live: v.live[:0], allowed: a.class(f.Classes[i]).set}
	}
	spans := make([]span, len(f.Blocks))
	var at int32
	for _, id := range f.Order {
		spans[id].start = at
		for i := range f.Blocks[id].Insts {
			at += 2
			a.scan(id, &f.Blocks[id].Insts[i], at)
		}
		at += 2
		spans[id].end = at + 1
		at += 2
	}
	for i := range a.values {
		a.trace(mir.FirstVirtual+mir.Reg(i), spans)
	}
}

func (a *allocator) scan(block mir.BlockID, inst *mir.Inst, at int32) {
	f := a.f
	operands := f.OperandsOf(inst)
	for _, o := range operands {
		if isVirtual(o) && !o.IsDef() {
			a.note(o, access{at, block, true})
		}
	}
	for _, o := range operands {
		switch {
		case !o.IsDef():
		case !isVirtual(o):
			a.block(target.Reg(o.ID), at+1, at+1)
		case o.Kind == mir.EarlyDef:
			a.note(o, access{at, block, false})
			fallthrough
		default:
			a.note(o, access{at + 1, block, false})
		}
	}
	if inst.Op == mir.Copy {
		to, from := a.value(operands[0].Reg()), a.value(operands[1].Reg())
		to.partners = append(to.partners, operands[1].Reg())
		from.partners = append(from.partners, operands[0].Reg())
	}

	for _, r := range f.Info(inst).Clobbers {
		a.block(r, at, at+1)
	}
	if f.Info(inst).Is(target.Returns) {
		// The epilogue restores these first.
		for _, r := range f.Convention.Preserved {
			a.block(r, at, at)
		}
	}
	if inst.Call != 0 {
		a.blockAtCall(&f.Calls[inst.Call-1], at+1)
	}
}

func (a *allocator) note(o mir.Operand, at access) {
	v := a.value(o.Reg())
	v.accesses = append(v.accesses, at)
	v.isRead = v.isRead || at.isRead
	v.weight += a.f.Blocks[at.block].Frequency + sizeWeight
	v.allowed.Intersect(&a.class(o.Class).set)
}

// block keeps values out of a register's units between two points.
func (a *allocator) block(r target.Reg, from, to int32) {
	a.occupy(r, liverange.Segment{From: from, To: to, Value: -1})
}

func (a *allocator) blockAtCall(call *mir.Call, at int32) {
	m := a.f.Machine
	var kept mir.RegSet
	if !call.ReturnsTwice {
		kept = mir.SetOf(call.Preserved)
		kept.AddOverlaps(m.Description)
	}
	for r := target.Reg(1); int(r) < len(m.Registers); r++ {
		if len(m.Registers[r].Units) == 0 && !kept.Has(r) {
			a.block(r, at, at)
		}
	}
}

// trace builds a value's live range from its accesses.
func (a *allocator) trace(r mir.Reg, spans []span) {
	v := a.value(r)
	for _, x := range v.accesses {
		spans[x.block].accessed = r
		spans[x.block].lastAccess = x.at
	}
	var segments []liverange.Segment
	add := func(from, to int32) {
		segments = append(segments, liverange.Segment{From: from, To: to, Value: int32(r)})
	}
	var liveIn []mir.BlockID
	for i, x := range v.accesses {
		switch {
		case !x.isRead:
			add(x.at, x.at)
		case i > 0 && v.accesses[i-1].block == x.block:
			add(v.accesses[i-1].at, x.at)
		default:
			add(spans[x.block].start, x.at)
			liveIn = append(liveIn, x.block)
		}
	}
	for i := 0; i < len(liveIn); i++ {
		for _, pred := range a.f.Blocks[liveIn[i]].Preds {
			s := &spans[pred]
			switch {
			case s.liveOut == r:
			case s.accessed == r:
				add(s.lastAccess, s.end)
			default:
				add(s.start, s.end)
				liveIn = append(liveIn, pred)
			}
			s.liveOut = r
		}
	}
	slices.SortFunc(segments, func(x, y liverange.Segment) int { return cmp.Compare(x.From, y.From) })
	for _, s := range segments {
		// Blocks in a row make one segment.
		if n := len(v.live); n > 0 && v.live[n-1].To+1 == s.From {
			s.From--
		}
		v.live = v.live.With(s)
	}
}
