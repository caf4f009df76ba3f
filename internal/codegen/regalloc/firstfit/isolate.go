package firstfit

// A phi, a tie and a fixed operand each get a value of their own, between copies:
//
//	z = sub x, y    (z tied to x)    =>    t = copy x; t = sub t, y; z = copy t
//
// Coalescing then joins the two sides of a copy wherever they are never live together.

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

func (a *allocator) findConstants() {
	f := a.f
	for _, id := range f.Order {
		for _, inst := range f.Blocks[id].Insts {
			if inst.Op != mir.Undefined && !f.IsConstant(&inst) {
				continue
			}
			result := *a.operand(&inst, 0)
			if isVirtual(result) && a.class(result.Class).set.Includes(&a.class(f.ClassOf(result.Reg())).set) {
				a.value(result.Reg()).constant = a.clone(inst)
			}
		}
	}
}

// repeat returns the definition of a constant with another result.
func (a *allocator) repeat(constant, to mir.Reg) mir.Inst {
	inst := a.clone(a.value(constant).constant)
	a.operand(&inst, 0).ID = int32(to)
	return inst
}

// newCopy returns an instruction that sets one value to another, as far as both reach.
func (a *allocator) newCopy(to, from mir.Reg) mir.Inst {
	f := a.f
	class := f.ClassOf(to)
	fixed := a.value(to).fixed
	canHold := class == f.ClassOf(from) && (fixed == 0 || a.class(class).set.Has(fixed))
	if canHold && a.value(from).constant.Op != mir.Nop {
		return a.repeat(from, to)
	}
	if a.bytesOf(from) < a.bytesOf(to) {
		class = f.ClassOf(from)
	}
	return f.NewInst(mir.Copy, mir.RegOperand(mir.Def, to, class), mir.RegOperand(mir.Use, from, class))
}

func (a *allocator) bytesOf(r mir.Reg) int { return a.f.Machine.Classes[a.f.ClassOf(r)].Bytes }

func (a *allocator) isolatePhis() {
	f := a.f
	for _, id := range f.Order {
		b := &f.Blocks[id]
		for i := 0; i < len(b.Insts); i++ {
			phi := b.Insts[i]
			if phi.Op != mir.Phi {
				continue
			}
			result := a.operand(&phi, 0).Reg()
			carrier := a.operand(&phi, 1).Reg()
			if len(b.Preds) > 1 {
				carrier = a.newValue(f.ClassOf(result), value{})
				for k, pred := range b.Preds {
					move := a.newCopy(carrier, a.operand(&phi, 1+k).Reg())
					f.Blocks[pred].Insts = append(f.Blocks[pred].Insts, move)
				}
			}
			b.Insts[i] = a.newCopy(result, carrier)
		}
	}
}

func (a *allocator) isolateOperands() (err error) {
	a.edit(func(inst *mir.Inst) bool {
		if inst.Op == mir.Copy && a.isolateCopy(inst) {
			return true
		}
		err = cmp.Or(err, a.checkFixedInputs(inst))
		isolated := mir.Reg(len(a.values)) + mir.FirstVirtual
		info := a.f.Info(inst)
		for i, declared := range info.Operands {
			if declared.Tied {
				a.isolateTie(inst, int(declared.TiedTo), mir.OperandIndex(info, i))
			}
		}
		for i := range int(inst.Count) {
			if o := *a.operand(inst, i); isVirtual(o) && o.Fixed != 0 && o.Reg() < isolated {
				a.isolate(inst, i, a.newValue(a.f.ClassOf(o.Reg()), value{fixed: o.Fixed}))
			}
		}
		return true
	})
	return err
}

// isolateCopy reports whether a copy may be coalesced. One that names a register becomes the target's instruction.
func (a *allocator) isolateCopy(inst *mir.Inst) bool {
	to, from := a.operand(inst, 0), a.operand(inst, 1)
	if isVirtual(*to) && isVirtual(*from) && to.Fixed|from.Fixed == 0 {
		*inst = a.newCopy(to.Reg(), from.Reg())
		return true
	}
	moves := a.f.Machine.MovesOf(to.Class)
	inst.Op = moves.Copy
	to.Class = moves.Class
	from.Class = moves.Class
	return false
}

func (a *allocator) checkFixedInputs(inst *mir.Inst) error {
	m := a.f.Machine
	operands := a.f.OperandsOf(inst)
	isFixedInput := func(o mir.Operand) bool { return o.Kind == mir.Use && o.Fixed != 0 }
	for i, o := range operands {
		clashes := func(other mir.Operand) bool {
			return isFixedInput(other) && m.Overlap(o.Fixed, other.Fixed) && (other.ID != o.ID || other.Fixed != o.Fixed)
		}
		if isFixedInput(o) && slices.ContainsFunc(operands[:i], clashes) {
			return fmt.Errorf("an instruction needs two values in %s", m.Registers[o.Fixed].Name)
		}
	}
	return nil
}

func (a *allocator) isolateTie(inst *mir.Inst, resultAt, inputAt int) {
	result, input := *a.operand(inst, resultAt), *a.operand(inst, inputAt)
	wider := result.Reg()
	if a.bytesOf(input.Reg()) > a.bytesOf(wider) {
		wider = input.Reg()
	}
	both := a.newValue(a.f.ClassOf(wider), value{fixed: max(result.Fixed, input.Fixed)})
	a.isolate(inst, inputAt, both)
	a.isolate(inst, resultAt, both)
}

// isolate puts another value in the place of an operand, and copies to it or from it.
func (a *allocator) isolate(inst *mir.Inst, i int, with mir.Reg) {
	was := *a.operand(inst, i)
	a.operand(inst, i).ID = int32(with)
	if was.IsDef() {
		a.after = append(a.after, a.newCopy(was.Reg(), with))
	} else {
		a.before = append(a.before, a.newCopy(with, was.Reg()))
	}
}

// coalesce joins values across copies, the most frequent first.
func (a *allocator) coalesce() {
	f := a.f
	joined := make([]mir.Reg, len(a.values))
	root := func(r mir.Reg) mir.Reg {
		for joined[r-mir.FirstVirtual] != 0 {
			r = joined[r-mir.FirstVirtual]
		}
		return r
	}
	hottestFirst := slices.Clone(f.Order)
	slices.SortStableFunc(hottestFirst, func(x, y mir.BlockID) int { return cmp.Compare(f.Blocks[y].Frequency, f.Blocks[x].Frequency) })
	for _, id := range hottestFirst {
		for _, inst := range f.Blocks[id].Insts {
			if inst.Op != mir.Copy {
				continue
			}
			long, short := root(a.operand(&inst, 0).Reg()), root(a.operand(&inst, 1).Reg())
			if len(a.value(long).live) < len(a.value(short).live) {
				long, short = short, long
			}
			if long != short && a.join(long, short) {
				joined[short-mir.FirstVirtual] = long
			}
		}
	}
	a.edit(func(inst *mir.Inst) bool {
		operands := f.OperandsOf(inst)
		for i := range operands {
			if o := &operands[i]; isVirtual(*o) {
				o.ID = int32(root(o.Reg()))
			}
		}
		return inst.Op != mir.Copy || operands[0].ID != operands[1].ID
	})
}

// join adds the life of one value to another's, and reports whether it could.
func (a *allocator) join(to, from mir.Reg) bool {
	v, w := a.value(to), a.value(from)
	isPlain := v.fixed|w.fixed == 0 && v.constant.Op == mir.Nop && w.constant.Op == mir.Nop
	allowed := v.allowed
	allowed.Intersect(&w.allowed)
	if !isPlain || a.f.ClassOf(to) != a.f.ClassOf(from) || allowed == (mir.RegSet{}) || v.live.Interferes(w.live) {
		return false
	}
	v.allowed = allowed
	v.live = v.live.With(w.live...)
	return true
}

// class is what a function may allocate of a register class.
type class struct {
	set mir.RegSet
	// order puts last the registers that the function would have to save.
	order []target.Reg
}

func (a *allocator) class(id target.ClassID) *class {
	if a.classes[id] != nil {
		return a.classes[id]
	}
	f, m := a.f, a.f.Machine
	c := new(class)
	a.classes[id] = c
	preserved := mir.SetOf(f.Convention.Preserved)
	preserved.AddOverlaps(m.Description)
	var costly []target.Reg
	for _, r := range m.Classes[id].Regs {
		switch {
		case f.UsesFramePointer && m.Overlap(r, m.Frame.FramePointer), f.TooNarrow(r, id):
			continue
		case preserved.Has(r):
			costly = append(costly, r)
		default:
			c.order = append(c.order, r)
		}
		c.set.Add(r)
	}
	c.order = append(c.order, costly...)
	return c
}
