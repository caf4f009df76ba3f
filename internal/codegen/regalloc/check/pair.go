package check

// Pairing the allocated instructions with the originals, and checking their operands.

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/target"
)

func (c *checker) pairBlock(b mir.BlockID) error {
	var expected []*instruction
	for i := range c.blocks[b] {
		switch inst := &c.blocks[b][i]; {
		case inst.Op == mir.Entry:
			for _, o := range c.operandsOf(inst) {
				c.addWrite(b, location(o.Fixed), write{index: -1, value: o.Reg()})
			}
		case c.isAlias(inst):
			ops := c.operandsOf(inst)
			of, bytes := c.source(ops[1].Reg())
			c.aliases[ops[0].Reg()] = alias{of, min(bytes, c.bytesOf(ops[0].Reg()))}
		case inst.Op != mir.Phi && inst.Op != mir.Undefined && !c.isRematerializable(inst):
			expected = append(expected, inst)
		}
	}
	insts := c.f.Blocks[b].Insts
	for i := range insts {
		var err error
		switch inst := &insts[i]; {
		case i > 0 && c.f.Info(&insts[i-1]).Is(target.Branches|target.Leaves):
			err = errors.New("it follows a jump")
		case inst.Op == mir.Nop:
		case inst.Rule == 0:
			err = c.addMove(b, i)
		case len(expected) > 0 && inst.Rule == expected[0].tag:
			err = c.pair(b, i, expected[0])
			expected = expected[1:]
		case inst.Rule > 0 && int(inst.Rule) <= len(c.insts) && c.isRematerializable(&c.insts[inst.Rule-1]):
			err = c.pair(b, i, &c.insts[inst.Rule-1])
		default:
			err = errors.New("it is out of order")
		}
		if err != nil {
			return c.errorAt(b, i, "%v", err)
		}
	}
	if len(expected) > 0 {
		return c.errorAt(b, len(insts), "%s is missing", c.f.Info(&expected[0].Inst).Name)
	}
	return nil
}

// addMove records an instruction that allocation added.
func (c *checker) addMove(b mir.BlockID, index int) error {
	inst := &c.f.Blocks[b].Insts[index]
	ops := c.f.OperandsOf(inst)
	if len(ops) < 2 || !ops[0].IsReg() || ops[0].Reg().IsVirtual() {
		return errors.New("it is no move")
	}
	moves := c.f.Machine.MovesOf(ops[0].Class)
	bytes := c.f.Machine.Classes[moves.Class].Bytes
	to := location(ops[0].ID)
	from := location(0)
	var err error
	switch {
	case ops[0].Class != moves.Class:
		err = errors.New("it moves part of a register")
	case inst.Op == moves.Copy && ops[0].Kind == mir.Def && ops[1].Kind == mir.Use && !ops[1].Reg().IsVirtual():
		from = location(ops[1].ID)
	case inst.Op == moves.Load && ops[0].Kind == mir.Def:
		from, err = c.spillSlot(ops[1:], bytes, min(bytes, c.f.Machine.Frame.Align))
	case inst.Op == moves.Store && ops[0].Kind == mir.Use:
		from = to
		to, err = c.spillSlot(ops[1:], bytes, min(bytes, c.f.Machine.Frame.Align))
	default:
		err = errors.New("it is no move")
	}
	if err != nil {
		return err
	}
	if !to.isSlot() && !c.isAllocatable(target.Reg(to), moves.Class) && !c.isNamed(target.Reg(to)) {
		return fmt.Errorf("%s may not be allocated", c.name(to))
	}
	c.addWrite(b, to, write{index: index, from: from, bytes: bytes})
	return nil
}

// isNamed reports whether some operand must be in r.
func (c *checker) isNamed(r target.Reg) bool {
	return slices.ContainsFunc(c.operands, func(o mir.Operand) bool { return o.Fixed == r })
}

func (c *checker) spillSlot(address []mir.Operand, bytes, align int) (location, error) {
	if len(address) < mir.AddressParts || address[0].Kind != mir.None || address[1].Kind != mir.None ||
		address[2].Kind != mir.Slot || address[2].Imm != 0 || int(address[2].ID) < c.slots || int(address[2].ID) >= len(c.f.Slots) {
		return 0, errors.New("its address is no spill slot")
	}
	slot := c.f.Slots[address[2].ID]
	wrongEnd := c.f.Machine.BigEndian && int64(bytes) != slot.Size
	if int64(bytes) > slot.Size || align > slot.Align || wrongEnd {
		return 0, fmt.Errorf("slot %d has the wrong size or alignment", address[2].ID)
	}
	return slotLocation(address[2].ID), nil
}

func (c *checker) isAllocatable(r target.Reg, class target.ClassID) bool {
	m := c.f.Machine
	isFramePointer := c.f.UsesFramePointer && m.Overlap(r, m.Frame.FramePointer)
	return slices.Contains(m.Classes[class].Regs, r) && !isFramePointer && !c.f.TooNarrow(r, class)
}

func (c *checker) symbol(o mir.Operand) *module.Symbol {
	return c.f.Scope.Symbol(module.SymbolID(o.ID))
}

// reading is an input: the operand that it was, and where it is now.
type reading struct {
	was mir.Operand
	// from is zero for a folded constant, whose address is given instead.
	from    location
	address []mir.Operand
	fold    *target.Fold
}

// pair checks an allocated instruction against its original, and records its reads and writes.
func (c *checker) pair(b mir.BlockID, index int, original *instruction) error {
	inst := &c.f.Blocks[b].Insts[index]
	info := c.f.Info(&original.Inst)
	was := c.operandsOf(original)
	now := slices.Clone(c.f.OperandsOf(inst))
	reads := make([]reading, len(was))
	if original.Op == mir.Copy {
		// A copy into a reserved register stays as the target's instruction, which may read a spill slot.
		info = &c.f.Machine.Insts[c.f.Machine.MovesOf(was[0].Class).Copy]
	}
	switch fold := slices.IndexFunc(info.Folds, func(f target.Fold) bool { return f.Inst == inst.Op }); {
	case original.Op == mir.Copy && inst.Op == c.f.Machine.MovesOf(was[0].Class).Copy && len(now) == len(was):
		now[0].Class = was[0].Class
		now[1].Class = was[1].Class
	case fold >= 0 && len(now) == len(was)+mir.AddressParts-1:
		at := mir.OperandIndex(info, int(info.Folds[fold].Operand))
		r := &reads[at]
		r.fold = &info.Folds[fold]
		r.address = slices.Clone(now[at : at+mir.AddressParts])
		if was[at].Kind != mir.Use || info.Operands[r.fold.Operand].Tied || info.Is(target.Returns) {
			return errors.New("its operand may not be folded")
		}
		if r.address[2].Kind != mir.Symbol {
			var err error
			if r.from, err = c.spillSlot(r.address, r.fold.Bytes, r.fold.Align); err != nil {
				return err
			}
		}
		now = slices.Replace(now, at, at+mir.AddressParts, mir.Operand{})
	case inst.Op != original.Op || len(now) != len(was):
		return errors.New("it has become another instruction")
	}
	if inst.Call != original.Call {
		return errors.New("it has become another call")
	}
	if info.Negates != 0 {
		was = c.negateLike(info, was, now)
	}
	for i := range was {
		reads[i].was = was[i]
		if reads[i].fold != nil {
			continue
		}
		if err := c.checkOperand(info, was, now, i); err != nil {
			return fmt.Errorf("operand %d %w", i, err)
		}
		reads[i].from = location(now[i].ID)
	}
	for i, declared := range info.Operands {
		o := &now[mir.OperandIndex(info, i)]
		breaksTie := declared.Tied && o.ID != now[declared.TiedTo].ID
		misplaced := declared.Fixed != 0 && o.ID != int32(declared.Fixed)
		if breaksTie || misplaced {
			return fmt.Errorf("operand %d is not in the register that it is tied or fixed to", i)
		}
	}
	if inst.Op == mir.Assembly {
		if err := c.checkAssembly(inst, was, now); err != nil {
			return err
		}
	}
	c.addReads(b, index, info, reads)
	c.addResults(b, index, was, now)
	return nil
}

// negateLike returns the original operands, exchanged if the condition has become its opposite.
func (c *checker) negateLike(info *target.Inst, was, now []mir.Operand) []mir.Operand {
	at := mir.OperandIndex(info, int(info.Negates))
	if now[at].Imm != int64(c.f.Machine.Enums[info.Operands[info.Negates].Table].Opposite[was[at].Imm]) {
		return was
	}
	was = slices.Clone(was)
	x := &was[mir.OperandIndex(info, int(info.Commutes[0]))]
	y := &was[mir.OperandIndex(info, int(info.Commutes[1]))]
	x.ID, y.ID = y.ID, x.ID
	was[at].Imm = now[at].Imm
	return was
}

func (c *checker) checkOperand(info *target.Inst, was, now []mir.Operand, i int) error {
	old, o := &was[i], &now[i]
	if !old.IsReg() || !old.Reg().IsVirtual() {
		if *old != *o {
			return errors.New("has changed")
		}
		return nil
	}
	tied, result := -1, 0
	if at := slices.IndexFunc(info.Operands, func(o target.Operand) bool { return o.Tied }); at >= 0 {
		tied = mir.OperandIndex(info, at)
		result = int(info.Operands[at].TiedTo)
	}
	if old.IsDef() && old.Imm != 0 { // of inline assembly
		tied, result = int(old.Imm), i
	}
	fixed := old.Fixed
	if tied >= 0 && (i == result || i == tied) {
		fixed = max(was[result].Fixed, was[tied].Fixed)
	}
	m := c.f.Machine
	r := target.Reg(o.ID)
	switch {
	case o.Kind != old.Kind || o.Class != old.Class || o.Imm != old.Imm || o.Reg().IsVirtual():
		return errors.New("has changed, or is still virtual")
	case fixed != 0 && r != fixed:
		return errors.New("is not in its fixed register")
	case fixed == 0 && !c.isAllocatable(r, o.Class):
		return errors.New("is outside its class")
	case fixed == 0 && m.OverlapsAny(info.Clobbers, r):
		return errors.New("is in a register that the instruction destroys")
	case fixed == 0 && info.Is(target.Returns) && m.OverlapsAny(c.f.Convention.Preserved, r):
		return errors.New("is in a register that the epilogue restores")
	}
	for j := range now {
		other := &now[j]
		if j == i || !o.IsDef() || !other.IsReg() || other.Reg().IsVirtual() || !m.Overlap(r, target.Reg(other.ID)) {
			continue
		}
		isTie := i == result && j == tied
		bothFixed := fixed != 0 && was[j].Fixed != 0
		clobbersInput := o.Kind == mir.EarlyDef && !isTie && !bothFixed
		if other.IsDef() || clobbersInput {
			return fmt.Errorf("overwrites operand %d", j)
		}
	}
	return nil
}

func (c *checker) addResults(b mir.BlockID, index int, was, now []mir.Operand) {
	inst := &c.f.Blocks[b].Insts[index]
	for _, r := range c.f.Info(inst).Clobbers {
		c.addWrite(b, location(r), write{index: index})
	}
	if inst.Call != 0 {
		call := &c.f.Calls[inst.Call-1]
		m := c.f.Machine
		for r := 1; r < len(m.Registers); r++ {
			isUnit := len(m.Registers[r].Units) == 0
			if isUnit && (call.ReturnsTwice || !m.OverlapsAny(call.Preserved, target.Reg(r))) {
				c.addWrite(b, location(r), write{index: index})
			}
		}
		if call.ReturnsTwice {
			c.resumptions[b] = append(c.resumptions[b], index)
		}
	}
	for i := range was {
		if was[i].IsDef() {
			c.addWrite(b, location(now[i].ID), write{index: index, value: was[i].Reg()})
		}
	}
}
