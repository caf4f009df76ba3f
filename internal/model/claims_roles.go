package model

import (
	"math"
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

var noResult = concrete(prim.Void)

// claimRoles covers the instructions that the runtime emits without a pattern.
func (c *claimer) claimRoles() {
	if c.hasWaves() {
		c.claimWave(c.records.DerivedFrom("Wave")[0])
		return
	}
	for _, r := range c.records.DerivedFrom("Moves") {
		c.claimMoves(r)
	}
	c.claimFrame(c.records.DerivedFrom("Frame")[0])
}

// roleName returns the instruction in a field, and the name of what is claimed of it.
func (c *claimer) roleName(r *tdlang.Record, field string) (*Inst, string) {
	inst := c.insts[ref(r, field)]
	return inst, inst.Name + " as " + field
}

// claimRole adds that the instruction in a field, given the inputs, does what source does.
func (c *claimer) claimRole(r *tdlang.Record, field string, source *Term, inputs ...*Term) {
	inst, name := c.roleName(r, field)
	c.claim(r, name, source, &Term{Kind: Instruction, Inst: inst, Args: inputs})
}

// number returns any constant in a range.
func (c *claimer) number(name string, t prim.Type, least, greatest int64) *Term {
	n := unknown(name, t)
	n.Immediate = &Immediate{Record: c.records.Def("imm"), Ranged: true, Min: least, Max: greatest}
	return n
}

func (c *claimer) claimMoves(r *tdlang.Record) {
	value := unknown("a", c.movedType(r))
	address := unknown("p", c.Tables.Pointer)
	c.claimRole(r, "Copy", value, value)
	c.claimRole(r, "Load", c.applied("load", value.Type, address), address)
	c.claimRole(r, "Store", c.applied("store", noResult, value, address), value, address)
}

// movedType returns the widest type that a class may hold on the processors for which a Moves holds.
func (b *builder) movedType(r *tdlang.Record) (widest prim.Type) {
	class, when := b.classes[ref(r, "Registers")], b.condition(r)
	for _, t := range class.Types {
		listed, possible := false, false
		for _, row := range b.Tables.Types {
			if row.Type == t {
				listed = true
				possible = possible || b.Implied(row.When.Has|when.Has)&(row.When.Lacks|when.Lacks) == 0
			}
		}
		if t.Bits() > widest.Bits() && (possible || !listed) {
			widest = t
		}
	}
	if widest.Bits()%8 != 0 || widest == prim.Void {
		return prim.Int(8 * max(widest.Bytes(), 1))
	}
	return widest
}

func (c *claimer) claimFrame(r *tdlang.Record) {
	for _, field := range []string{"Add", "AddFar"} {
		if optional(r, field) != nil {
			least, greatest := c.insts[ref(r, field)].reach()
			base, amount := unknown("a", c.Tables.Pointer), c.number("amount", c.Tables.Pointer, least, greatest)
			c.claimRole(r, field, c.applied("add", base.Type, base, amount), base, amount)
		}
	}
	if c.Tables.Frame.Push == 0 {
		return
	}
	stackPointer, word := c.Tables.Frame.StackPointer, int64(c.Tables.Pointer.Bytes())
	top := unknown("sp", c.Tables.Pointer)
	moved := func(bytes int64) *Term { return c.applied("add", top.Type, top, literal(top.Type, bytes)) }

	push, name := c.roleName(r, "Push")
	stored := push.only("store")
	c.claimPart(r, "the value of "+name, push, top, push.Inputs[0], stored.Args[0])
	c.claimPart(r, "the address of "+name, push, top, moved(-word), stored.Address())
	c.claimPart(r, "the stack pointer after "+name, push, top, moved(-word), push.valueIn(stackPointer))

	pop, name := c.roleName(r, "Pop")
	c.claimPart(r, "the address of "+name, pop, top, top, pop.only("load").Address())
	c.claimPart(r, "the stack pointer after "+name, pop, top, moved(word), pop.valueIn(stackPointer))
}

// reach returns the range of the amounts that an instruction adds to a register.
func (inst *Inst) reach() (least, greatest int64) {
	if amount := inst.Inputs[1].Immediate; amount.Ranged {
		return amount.Min, amount.Max
	}
	return math.MinInt32, math.MaxInt32
}

// claimPart adds that a part of an instruction's meaning is as wanted. The term register stands
// for the stack pointer, or the mask of a wave, which the instruction reads without an operand.
func (c *claimer) claimPart(r *tdlang.Record, name string, inst *Inst, register, want, got *Term) {
	meant := c.Tables.Frame.StackPointer
	if c.hasWaves() {
		meant = c.Tables.Wave.Mask
	}
	same := map[*Term]*Term{}
	for _, t := range inst.Implicit {
		if t.Fixed == meant {
			same[t] = c.resized(register, t.Type)
		}
	}
	c.claim(r, name, want, c.resized(got.with(same), want.Type))
}

// only returns the statement that is just an operation of the name, or nil.
func (inst *Inst) only(name string) *Term {
	at := slices.IndexFunc(inst.Statements, func(st Statement) bool { return st.Value.Kind == Apply && st.Value.Op.Name == name })
	if at < 0 {
		return nil
	}
	return inst.Statements[at].Value
}

// valueIn returns what an instruction leaves in a fixed register, or nil.
func (inst *Inst) valueIn(register target.Reg) *Term {
	at := slices.IndexFunc(inst.Statements, func(st Statement) bool { return st.To != nil && st.To.Fixed == register })
	if at < 0 {
		return nil
	}
	return inst.Statements[at].Value
}

func (c *claimer) claimWave(r *tdlang.Record) {
	w := &c.Tables.Wave
	word, other := unknown("a", prim.I32), unknown("b", prim.I32)
	c.claimRole(r, "MoveVector", word, word)
	c.claimRole(r, "MoveScalar", word, word)
	c.claimRole(r, "AddScalar", c.applied("add", word.Type, word, other), word, other)

	lane := c.number("lane", prim.I32, 0, int64(w.Lanes-1))
	c.claimRole(r, "FirstLane", c.applied("first_lane", word.Type, word), word)
	c.claimRole(r, "ReadLane", c.applied("read_lane", word.Type, word, lane), word, lane)
	c.claimRole(r, "WriteLane", c.applied("write_lane", word.Type, word, other, lane), word, other, lane)

	private := slices.IndexFunc(w.Spaces, func(s target.Space) bool { return s.Role == target.Private })
	stack, offset := unknown("sp", prim.I32), c.number("offset", prim.I32, 0, w.Spaces[private].MaxOffset)
	inLane := c.applied("lshr", stack.Type, stack, literal(stack.Type, int64(bits.TrailingZeros(uint(w.Lanes)))))
	address := c.applied("add", stack.Type, inLane, offset)
	c.claimRole(r, "Reload", c.applied("load", word.Type, address), stack, offset)
	c.claimRole(r, "Spill", c.applied("store", noResult, word, address), word, stack, offset)

	fewer := c.number("states", prim.I32, 0, int64(w.MaxIdle-1))
	c.claimRole(r, "Idle", c.applied("idle", noResult, c.applied("add", fewer.Type, fewer, literal(fewer.Type, 1))), fewer)

	c.claimMasks(r)
}

func (c *claimer) claimMasks(r *tdlang.Record) {
	mask := prim.Int(c.Tables.Wave.Lanes)
	a, b, active := unknown("a", mask), unknown("b", mask), unknown("active", mask)
	t := a.Type
	c.claimRole(r, "MoveMask", a, a)
	c.claimRole(r, "And", c.applied("and", t, a, b), a, b)
	c.claimRole(r, "Or", c.applied("or", t, a, b), a, b)
	c.claimRole(r, "AndNot", c.applied("and", t, a, c.applied("xor", t, b, literal(t, -1))), a, b)

	for _, role := range [][2]string{{"SaveAnd", "and"}, {"SaveOr", "or"}} {
		inst, name := c.roleName(r, role[0])
		combined := c.applied(role[1], t, c.resized(inst.Inputs[0], t), active)
		c.claimPart(r, "the result of "+name, inst, active, active, inst.valueOf(func(to *Term) bool { return to == inst.Results[0] }))
		c.claimPart(r, "the mask after "+name, inst, active, combined, inst.valueIn(c.Tables.Wave.Mask))
	}
	for _, role := range [][2]string{{"BranchIfNone", "eq"}, {"BranchIfAny", "ne"}} {
		inst, name := c.roleName(r, role[0])
		c.claimPart(r, name, inst, active, c.applied(role[1], boolType, active, literal(t, 0)), inst.decider())
	}
}
