package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// cell is a register as a sequence knows it: a fixed one, or that of an operand.
type cell struct {
	reg     target.Reg
	operand *Term
}

func (s *sequence) cellOf(t *Term) cell {
	if t.Tied {
		t = s.Results[s.tiedTo(t)]
	}
	if t.Fixed != 0 {
		return cell{reg: t.Fixed}
	}
	return cell{operand: t}
}

func (s *sequence) cellAt(o LineOperand) cell {
	if o.Hole != nil {
		return s.cellOf(o.Hole)
	}
	return cell{reg: o.Reg}
}

func (s *sequence) nameOf(c cell) string {
	if c.operand != nil {
		return c.operand.brief()
	}
	return s.model.Tables.Registers[c.reg].Name
}

// sharing is an input that is in the same register as something that the sequence writes.
type sharing struct {
	input   *Term
	written cell
}

// composition is what the parts leave in the registers, in terms of the inputs.
type composition struct {
	*sequence
	shared  sharing
	values  map[cell]*Term
	flags   *Term
	written []cell
	effect  *Term
	// accesses counts the parts that read memory or have effects.
	accesses int
	// vague holds the values that rest on something that a part leaves undefined.
	vague map[*Term]bool

	sharings  []sharing
	equations []equation
	gap       *Gap
}

type equation struct {
	what           string
	source, result *Term
}

func (s *sequence) compose(shared sharing) *composition {
	c := &composition{sequence: s, shared: shared, values: map[cell]*Term{}, vague: map[*Term]bool{}}
	for _, t := range slices.Concat(s.Inputs, s.Implicit) {
		if t.IsFlags {
			c.flags = t
		} else if t.Class != nil {
			c.values[s.cellOf(t)] = t
		}
	}
	for i, readings := range s.parts {
		c.follow(s.lines[i], readings)
	}
	if c.gap != nil {
		c.sharings = nil
		return c
	}
	for _, st := range s.Statements {
		c.equate(st)
	}
	return c
}

func (c *composition) giveUp(format string, args ...any) {
	if c.gap == nil {
		c.gap = &Gap{Inst: c.Inst, Reason: fmt.Sprintf(format, args...)}
	}
}

func (c *composition) refuse(format string, args ...any) {
	if c.gap == nil || !c.gap.IsFault {
		c.gap = &Gap{Inst: c.Inst, Reason: fmt.Sprintf(format, args...), IsFault: true}
	}
}

// asWritten gives a line the names of its operands back.
func (s *sequence) asWritten(line string) string {
	names := []string{"$$", "$$", "$t", "$target", "$u", "$unique"}
	for i, t := range s.Variables() {
		names = append(names, fmt.Sprint("$", i), "$"+t.Name)
	}
	return strings.NewReplacer(names...).Replace(strings.TrimSpace(line))
}

func (r Reading) canCompose() bool {
	for i, declared := range r.Inst.Operands {
		if declared.Kind == target.Address && r.Operands[i].Hole == nil {
			return false
		}
	}
	return len(r.Inst.Implicit) == 0 && len(r.Inst.Statements) > 0
}

func (c *composition) follow(line string, readings []Reading) {
	at := slices.IndexFunc(readings, Reading.canCompose)
	switch {
	case len(readings) == 0:
		c.giveUp("no instruction with a meaning has the text %q", c.asWritten(line))
	case at < 0:
		c.giveUp("its part %q has no meaning, reads a reserved register or spells out an address", c.asWritten(line))
	case readings[at].Inst.Is(target.Branches | target.Leaves | target.Calls):
		c.giveUp("it branches")
	default:
		c.run(readings[at])
	}
}

func (c *composition) run(part Reading) {
	inst := part.Inst
	if inst.Is(target.Loads | target.HasEffects) {
		c.accesses++
	}
	if c.accesses > 1 {
		c.giveUp("several of its parts access memory or have effects")
	}
	var args []*Term
	for i, input := range inst.Inputs {
		if input.IsFlags {
			args = append(args, c.readFlags(inst, input))
		} else {
			args = append(args, c.read(input, part.Operands[len(inst.Results)+i]))
		}
	}
	for _, r := range inst.Clobbers {
		c.write(inst, cell{reg: r}, nil)
	}
	for i, st := range inst.Statements {
		// A pattern stands for an instruction's first result, so each statement comes first in turn.
		first := *inst
		first.Statements = slices.Concat(inst.Statements[i:], inst.Statements[:i])
		value := &Term{Kind: Instruction, Inst: &first, Args: args}
		c.vague[value] = st.Value.isUndef() || slices.ContainsFunc(args, func(a *Term) bool { return c.vague[a] })
		switch at := slices.Index(inst.Results, st.To); {
		case st.To == nil:
			c.effect = value
		case st.To.IsFlags && !c.Is(target.WritesFlags):
			c.refuse("its part %s changes the flags, which its meaning does not say", inst.Name)
		case st.To.IsFlags:
			c.flags = value
		case at < 0:
			first.Results = []*Term{st.To}
			c.write(inst, cell{reg: st.To.Fixed}, value)
		default:
			first.Results = []*Term{st.To}
			c.write(inst, c.cellAt(part.Operands[at]), value)
		}
	}
}

func (c *composition) readFlags(part *Inst, input *Term) *Term {
	// After a gap, an unknown part may have set them.
	if c.flags == nil && c.gap == nil {
		c.refuse("its part %s reads the flags, which its meaning does not say", part.Name)
	}
	return cmp.Or(c.flags, input)
}

func (c *composition) read(input *Term, o LineOperand) *Term {
	wide := concrete(prim.I64)
	switch {
	case input.Immediate != nil && o.Hole == nil:
		return literal(wide, o.Imm)
	case input.Immediate != nil && o.Hole.Type.Type != prim.I64:
		extension := "sext"
		if o.Hole.Immediate.Unsigned {
			extension = "zext"
		}
		return &Term{Kind: Apply, Op: c.model.Op(extension), Args: []*Term{o.Hole}, Type: wide}
	case input.Class == nil:
		if c.isOverwritten(o.Hole) {
			return unknown("overwritten", o.Hole.Type.Type)
		}
		return o.Hole
	case o.Hole == nil && o.Reg == c.model.Tables.Classes[input.Class.ID].Zero:
		return literal(input.Type, 0)
	}
	from := c.cellAt(o)
	if held := c.values[from]; held != nil && held.Kind == Variable && slices.Contains(c.Inputs, held) && c.isOverwritten(held) {
		from = c.shared.written
	}
	if c.values[from] == nil {
		c.values[from] = unknown("what "+c.nameOf(from)+" held", input.Type.Type)
	}
	return c.values[from]
}

// isOverwritten notes what has been written that an input may share a register with, and reports
// whether that is the sharing at hand.
func (c *composition) isOverwritten(input *Term) bool {
	d := &c.model.Tables
	for _, written := range c.written {
		regs := []target.Reg{written.reg}
		if written.operand != nil {
			regs = registersOf(d, written.operand)
		}
		isEarly := slices.ContainsFunc(c.Results, func(t *Term) bool { return t.Early && c.cellOf(t) == written })
		overlaps := slices.ContainsFunc(registersOf(d, input), func(r target.Reg) bool { return slices.Contains(regs, r) })
		// A tied input is in a result's register, which no other result shares.
		if s := (sharing{input, written}); overlaps && !isEarly && !input.Tied && !slices.Contains(c.sharings, s) {
			c.sharings = append(c.sharings, s)
		}
	}
	return input == c.shared.input && slices.Contains(c.written, c.shared.written)
}

func (c *composition) write(part *Inst, to cell, value *Term) {
	isResult := slices.ContainsFunc(c.Results, func(t *Term) bool { return c.cellOf(t) == to })
	if !isResult && !c.isScratch(to.reg) && !slices.Contains(c.destroyed(), to.reg) {
		c.refuse("its part %s writes %s, which is neither a result nor among its Clobbers", part.Name, c.nameOf(to))
	}
	c.values[to] = value
	if !slices.Contains(c.written, to) {
		c.written = append(c.written, to)
	}
}

// isScratch reports whether a register never holds anything for the compiler.
func (s *sequence) isScratch(r target.Reg) bool {
	d := &s.model.Tables
	isAllocated := slices.ContainsFunc(d.Classes, func(class target.Class) bool { return slices.Contains(class.Regs, r) })
	return r != 0 && !isAllocated && !slices.Contains([]target.Reg{d.Frame.StackPointer, d.Frame.FramePointer, d.Frame.Link, d.Wave.Mask}, r)
}

// equate holds a statement of the sequence against what the parts have done.
func (c *composition) equate(st Statement) {
	e := equation{"the effect", st.Value, c.effect}
	switch {
	case st.Value.isUndef():
		return
	case st.To == nil:
	case st.To.IsFlags:
		e = equation{"the flags", st.Value, c.flags}
	default:
		to := c.cellOf(st.To)
		e = equation{c.nameOf(to), c.inHolder(st), c.values[to]}
	}
	switch {
	case e.result == nil || e.result.Kind != Instruction:
		c.giveUp("no part gives %s", e.what)
	case c.vague[e.result]:
		c.giveUp("the meanings of its parts leave %s undefined", e.what)
	case c.effect != nil && st.To != nil && c.effect.Inst.Name != e.result.Inst.Name:
		c.giveUp("one of its parts has an effect, and another gives %s", e.what)
	default:
		c.equations = append(c.equations, e)
	}
}

// inHolder returns a result with the zeros that its class promises above it.
func (c *composition) inHolder(st Statement) *Term {
	classes := c.model.Tables.Classes
	class := classes[st.To.Class.ID]
	t, holder := st.Value.Type.Type, prim.Int(8*classes[class.Holder].Bytes)
	if !class.ZeroesHolder || c.Is(target.KeepsHolder) || t != prim.Int(8*class.Bytes) || t == holder {
		return st.Value
	}
	return &Term{Kind: Apply, Op: c.model.Op("zext"), Args: []*Term{st.Value}, Type: concrete(holder)}
}
