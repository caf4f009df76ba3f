package finish

// A frame is measured in depths: bytes below the caller's stack pointer at the call, which is
// aligned. From the top it holds incoming slots with negative offsets, the return address,
// the frame pointer, the callee-saved registers, the slots and the outgoing arguments.
//
//	depth  8  return address       entry, top
//	      16  frame pointer        pointer
//	      24  a pushed register    pushed
//	      40  a slot of 16 bytes
//	      48  outgoing arguments   body

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/internal/support/round"
	"github.com/tdgen/tdgen/runtime/target"
)

type frame struct {
	calls bool
	// restored holds the registers that the epilogue restores, or would if the function
	// wrote them, and those that overlap one.
	restored  mir.RegSet
	addresses []frameAddress

	saves        []save
	deepestFirst bool     // of the saves, none of which is then pushed
	slots        []slot   // indexed like Function.Slots
	used         []uint64 // the slots that need room: a key to sort them by, and below that their indices

	// The depths of the stack pointer on entry, before and after the pushes, and in the body.
	entry, top, pushed, body int64
	pointer                  int64 // the depth at which the frame pointer points
	outgoing                 int64
	// saving is the depth of the stack pointer while the registers that are not pushed are saved and restored.
	saving int64

	// signing is nil unless the return address is signed.
	signing *target.ReturnSigning

	now progress
}

// save is a callee-saved register that the prologue saves.
type save struct {
	reg    target.Reg
	class  target.ClassID
	depth  int64
	pushed bool
}

type slot struct {
	used   bool
	weight float32 // how often it is addressed
	depth  int64
}

// frameAddress is an address that awaits its base register and its displacement.
type frameAddress struct {
	first int32 // among the function's operands
	mode  uint8
}

// startFrame finds the returns, and the registers that they must see restored.
func (p *Finisher) startFrame() {
	f, fr := p.f, &p.frame
	*fr = frame{saves: fr.saves[:0], slots: grow.Zeroed(fr.slots, len(f.Slots)), used: fr.used[:0], addresses: fr.addresses[:0]}
	p.returns = p.returns[:0]
	if f.Scope.Function.Naked {
		return
	}
	fr.restored = mir.SetOf(f.Convention.Preserved)
	fr.restored.Remove(f.Machine.Frame.StackPointer)
	if f.UsesFramePointer {
		fr.restored.Add(f.Machine.Frame.FramePointer)
	}
	if link := f.Machine.Frame.Link; link != 0 {
		fr.restored.Add(link)
	}
	fr.restored.AddOverlaps(f.Machine.Description)
	for _, id := range f.Order {
		b := &f.Blocks[id]
		if len(b.Succs) > 0 {
			continue
		}
		for len(b.Insts) > 0 && b.Insts[len(b.Insts)-1].Op == mir.Nop {
			b.Insts = b.Insts[:len(b.Insts)-1]
		}
		if p.returnOf(b) != nil {
			p.returns = append(p.returns, id)
			p.exemptResults(p.returnOf(b))
			p.rescueOperands(b)
		}
	}
}

func (p *Finisher) buildFrame() {
	f, fr := p.f, &p.frame
	for i := range f.Calls {
		if i == 0 || !isSameList(f.Calls[i].Preserved, f.Calls[i-1].Preserved) {
			p.surveyCall(&f.Calls[i])
		}
	}
	saved := p.placeSaves()
	fuses := p.optimize && f.Machine.Scheduling.FusesFrame && f.Machine.Frame.Push == 0 && len(fr.saves) > 0
	if fuses {
		saved = p.arrangeForFusion(saved)
	}
	p.placeSlots(saved)
	fr.saving = fr.body
	isFar := f.Machine.Frame.AddFar != 0 && fr.body > min(f.Machine.Frame.AddMax, p.spillReach()) && saved > fr.pushed
	if isFar || fuses && fr.body >= saved {
		fr.saving = round.Align(saved, int64(f.Machine.Frame.Align))
	}
	p.resolveAddresses()
	if len(fr.saves) == 0 && fr.body == fr.entry {
		return
	}
	p.shrinkWrap()
	p.insertPrologues()
	p.insertEpilogues()
}

// isSameList reports whether two lists are one in memory.
func isSameList(a, b []target.Reg) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

// surveyCall notes the registers that our caller relies on but a callee does not preserve.
func (p *Finisher) surveyCall(call *mir.Call) {
	ours := p.f.Convention.Preserved
	for i := range p.f.Machine.Conventions {
		// A call does not say whose convention it has, so any that preserves as much may be the one.
		if c := &p.f.Machine.Conventions[i]; c != p.f.Convention && slices.Equal(c.Preserved, call.Preserved) {
			for _, part := range c.Parts {
				if p.f.Convention.PartOf(part.Reg) != part.Class {
					p.overwrite(part.Reg)
				}
			}
		}
	}
	if slices.Equal(call.Preserved, ours) {
		return
	}
	for _, r := range ours {
		if !p.f.Machine.Covers(call.Preserved, r) {
			p.overwrite(r)
		}
	}
}

// placeSaves decides which registers are saved and where, and returns the depth that this reaches.
func (p *Finisher) placeSaves() int64 {
	f := p.f
	fr := &p.frame
	m := p.f.Machine
	if m.Frame.Link == 0 {
		fr.entry = int64(m.Pointer.Bytes())
	}
	fr.top = fr.entry
	for i := range f.Slots {
		if s := &f.Slots[i]; s.Incoming {
			fr.slots[i].depth = -s.Offset
			fr.top = max(fr.top, -s.Offset)
		}
	}
	pointers := m.Classes[m.ClassOf(m.Pointer)].Holder
	depth := fr.top
	var placed mir.RegSet
	place := func(r target.Reg, class target.ClassID) {
		bytes := int64(m.Classes[class].Bytes)
		depth = round.Align(depth+bytes, min(bytes, int64(m.Frame.Align)))
		fr.saves = append(fr.saves, save{reg: r, class: class, depth: depth, pushed: class == pointers && m.Frame.Push != 0})
		placed.Add(r)
	}
	link := m.Frame.Link
	signing := p.findSigning()
	linkIsAtRisk := fr.calls || p.values.regs[link].isWritten || signing != nil && signing.InLeaves
	if link != 0 && (linkIsAtRisk || f.UsesFramePointer) {
		place(link, pointers)
		fr.signing = signing
	}
	if f.UsesFramePointer {
		place(m.Frame.FramePointer, pointers)
		fr.pointer = depth - int64(m.Frame.FramePointerBias)
	}
	due := func(r target.Reg) bool { return p.values.regs[r].isWritten && fr.restored.Has(r) && !placed.Has(r) }
	for _, r := range f.Convention.Preserved {
		if due(r) && slices.Contains(m.Classes[pointers].Regs, r) {
			place(r, pointers)
		}
	}
	fr.pushed = fr.entry
	if m.Frame.Push != 0 {
		fr.pushed = depth
	}
	for _, r := range f.Convention.Preserved {
		if due(r) {
			place(r, p.widestHolder(r))
		}
	}
	return depth
}

// arrangeForFusion lets the first save take in the step of the stack pointer: the deepest save goes
// first, and where the stack pointer will point. It returns the depth that the saves now reach.
func (p *Finisher) arrangeForFusion(depth int64) int64 {
	fr := &p.frame
	depth = round.Align(depth, int64(p.f.Machine.Frame.Align))
	slices.Reverse(fr.saves)
	if deepest := &fr.saves[0]; !p.f.UsesFramePointer || deepest.reg != p.f.Machine.Frame.FramePointer {
		deepest.depth = depth
	}
	fr.deepestFirst = true
	return depth
}

// widestHolder returns the class that saves all that this processor has of a register, or the part that is preserved.
func (p *Finisher) widestHolder(r target.Reg) (widest target.ClassID) {
	if part := p.f.Convention.PartOf(r); part != 0 {
		return part
	}
	m := p.f.Machine
	for _, t := range m.LegalTypes {
		holder := m.Classes[m.ClassOf(t)].Holder
		if class := &m.Classes[holder]; class.Bytes > m.Classes[widest].Bytes && slices.Contains(class.Regs, r) {
			widest = holder
		}
	}
	if widest == 0 {
		p.f.Scope.Unsupported("saving " + m.Registers[r].Name + " on this processor")
	}
	return widest
}

// placeSlots puts the slots below a depth, those with the most accesses to the byte nearest
// to their base register, where displacements are short. Then it places the stack pointer.
func (p *Finisher) placeSlots(depth int64) {
	f := p.f
	fr := &p.frame
	m := p.f.Machine
	for id, s := range fr.slots {
		if s.used && !f.Slots[id].Incoming {
			// The bits of a positive number sort as it does.
			density := s.weight / float32(max(f.Slots[id].Size, 1))
			fr.used = append(fr.used, uint64(math.Float32bits(density))<<32|uint64(id))
		}
	}
	slices.Sort(fr.used)
	if f.MovesStack {
		slices.Reverse(fr.used)
	}
	if f.Scope.Function.Protector != module.NoProtector {
		slices.SortStableFunc(fr.used, func(a, b uint64) int { return cmp.Compare(f.Slots[uint32(b)].Role, f.Slots[uint32(a)].Role) })
	}
	reach := max(p.spillReach(), m.Frame.FarReach)
	for _, key := range fr.used {
		id := uint32(key)
		s := &f.Slots[id]
		p.checkSize(s.Size, reach)
		depth = round.Align(depth+max(s.Size, 1), int64(max(s.Align, 1)))
		p.checkSize(depth, reach)
		fr.slots[id].depth = depth
	}
	align := int64(m.Frame.Align)
	fr.outgoing = f.OutgoingBytes
	if f.MovesStack {
		fr.outgoing = round.Align(fr.outgoing, align)
	}
	switch leaf := !fr.calls && !f.MovesStack && fr.outgoing == 0; {
	case leaf && depth == fr.pushed:
		fr.body = depth
	// Inline assembly may push without saying so.
	case leaf && m.Frame.RedZone > 0 && !f.Scope.Function.NoRedZone && len(f.Scope.Assemblies) == 0:
		fr.body = max(fr.pushed, round.Align(depth-int64(m.Frame.RedZone), int64(m.Pointer.Bytes())))
	default:
		fr.body = round.Align(depth+fr.outgoing, align)
	}
	p.checkSize(fr.body, reach)
}

// spillReach returns the greatest displacement of a saved pointer.
func (p *Finisher) spillReach() int64 {
	m := p.f.Machine
	address := m.Insts[m.MovesOf(m.ClassOf(m.Pointer)).Load].Operands[1]
	return m.AddressModes[address.Table].Forms[0].Displacement.Max
}

// checkSize refuses a frame that neither the address mode of spills nor AddFar can span.
func (p *Finisher) checkSize(bytes, reach int64) {
	if bytes > reach {
		p.f.Scope.Unsupported(fmt.Sprintf("a stack frame of more than %d bytes", reach))
	}
}
