package sim

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/model/meaning"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// step runs one instruction: all its terms see the state before it, and then all changes happen.
// In [(set $d, (load $p)), (store $a, $p)], $d gets what memory held, whichever statement comes first.
func (m *Machine) step() {
	if m.at >= len(m.f.insts) {
		failf("control runs off the end of the function")
	}
	in := &m.f.insts[m.at]
	m.at++
	m.Steps++
	if !in.When.Holds(m.f.machine.Enabled) {
		failf("the processor lacks the instruction")
	}
	m.issue(in)
	scope := m.bind(in)
	for _, accepts := range in.Accepts {
		if !m.eval.Eval(accepts, scope, nil).Lanes[0].True() {
			failf("an immediate does not fit")
		}
	}
	if in.Guard != nil && !m.settle(m.eval.Eval(in.Guard, scope, nil)).Lanes[0].True() {
		m.retire()
		return
	}
	m.pending = m.pending[:0]
	results := make([]meaning.Value, 0, 4)
	for _, st := range in.Statements {
		results = append(results, m.eval.Eval(st.Value, scope, nil))
	}
	for _, r := range in.Clobbers {
		for unit := range m.tables.UnitsOf(r) {
			m.scramble(m.registers[unit])
		}
	}
	for i, st := range in.Statements {
		m.assign(in, st.To, results[i])
	}
	for _, change := range m.pending {
		change()
	}
	m.retire()
}

func (m *Machine) assign(in *inst, to *model.Term, v meaning.Value) {
	switch {
	case to == nil:
	case to.IsFlags:
		m.flags = m.settle(v)
	default:
		r := to.Fixed
		if at := slices.Index(in.Results, to); at >= 0 {
			r = m.register(in, at, to.Class)
		}
		class := &m.tables.Classes[to.Class.ID]
		m.write(r, m.settle(v), class.ZeroesHolder && !in.Is(target.KeepsHolder) && v.Type.Bits() == 8*class.Bytes)
	}
}

// register returns declared operand i, once it is found to meet its constraints.
func (m *Machine) register(in *inst, i int, class *model.Class) target.Reg {
	declared := in.Operands[i]
	r := target.Reg(in.operands[mir.OperandIndex(&in.Inst.Inst, i)].ID)
	inClass := slices.Contains(class.Members, r) && m.tables.Exists(r, m.f.machine.Enabled)
	breaksFixed := declared.Fixed != 0 && r != declared.Fixed
	breaksTie := declared.Tied && int32(r) != in.operands[declared.TiedTo].ID
	if !inClass || breaksFixed || breaksTie {
		failf("operand %d cannot be %s", i, m.tables.Registers[r].Name)
	}
	return r
}

// bind gives the instruction's inputs their values.
func (m *Machine) bind(in *inst) meaning.Scope {
	scope := m.scope
	clear(scope)
	for k, t := range in.Inputs {
		typ, i := t.Type.Type, len(in.Results)+k
		if t.IsFlags {
			scope[t] = m.flags
			if m.flags.Type != typ {
				failf("the flags are read before they are set")
			}
			continue
		}
		parts := in.operands[mir.OperandIndex(&in.Inst.Inst, i):]
		switch {
		case t.Class != nil:
			scope[t] = m.read(m.register(in, i, t.Class), typ)
		case t.Mode != nil:
			scope[t] = number(typ, m.address(t.Mode, parts))
		case t.Immediate.Excludes(parts[0].Imm):
			failf("the immediate %d is out of range", parts[0].Imm)
		default:
			scope[t] = number(typ, m.constant(parts[0]))
		}
	}
	for _, t := range in.Implicit {
		scope[t] = m.read(t.Fixed, t.Type.Type)
	}
	return scope
}

func (m *Machine) constant(o mir.Operand) uint64 {
	switch id := module.SymbolID(o.ID); {
	case o.Kind != mir.Symbol:
		return uint64(o.Imm)
	case id < 0:
		return m.locals[localSymbol{m.f, id}] + uint64(o.Imm)
	default:
		return m.symbols[id] + uint64(o.Imm)
	}
}

func (m *Machine) address(mode *target.AddressMode, parts []mir.Operand) uint64 {
	base := parts[0]
	index := parts[1]
	displacement := parts[2]
	shape := mir.ShapeOf(parts)
	if mode.Find(shape) < 0 {
		failf("%s has no form for this address, or the displacement %d is out of range", mode.Name, displacement.Imm)
	}
	address := m.constant(displacement)
	if base.IsReg() {
		address += m.pointerIn(target.Reg(base.ID))
	}
	if index.IsReg() {
		width := min(8*m.tables.Classes[index.Class].Bytes, m.tables.Pointer.Bits())
		value := m.read(target.Reg(index.ID), prim.Int(width)).Lanes[0]
		extended := value.Bits()
		if shape.Parts&target.SignedIndex != 0 {
			extended = uint64(value.Int())
		}
		address += extended * uint64(shape.Scale)
	}
	return address
}

func (m *Machine) later(change func()) { m.pending = append(m.pending, change) }

// effect computes an operation on memory or control.
func (m *Machine) effect(t *model.Term, typ prim.Type, args []meaning.Value) meaning.Value {
	for i := range args {
		args[i] = m.settle(args[i])
	}
	bits := func(i int) uint64 { return args[i].Lanes[0].Bits() }
	goesTo := m.f.insts[m.at-1].goesTo
	switch name := t.Op.Name; name {
	case "br", "brcond":
		if name == "br" || args[0].Lanes[0].True() {
			m.transfer(func() { m.at = goesTo })
		}
	case "indirect_br", "tail_call":
		m.transfer(func() { m.jump(bits(0)) })
	case "call":
		returnTo := m.entries[m.f.Index] + codeUnit*uint64(m.at+m.pipeline.slots)
		m.later(func() { m.leaveReturnAddress(returnTo) })
		m.transfer(func() { m.jump(bits(0)) })
	case "ret":
		var returnTo uint64
		m.later(func() { returnTo = m.returnAddress() })
		m.transfer(func() { m.jump(returnTo) })
	case "push_result":
		m.stacked = append(m.stacked, args[0])
	case "pop_result":
		top := len(m.stacked) - 1
		if top < 0 {
			failf("the stack of registers is empty")
		}
		v := m.stacked[top]
		m.stacked = m.stacked[:top]
		return v
	case "trap", "debug_trap", "unreachable":
		failf("the program reached %s", name)
	default:
		v, ok := m.eval.Access(m.program.model, checkedMemory{m}, t, typ, args)
		if !ok {
			failf("the operation %s is not supported by the simulator", name)
		}
		return v
	}
	return meaning.Value{}
}

func (m *Machine) apply(name string, t prim.Type, args ...meaning.Value) meaning.Value {
	o := m.program.model.Op(name)
	if o != nil {
		if v, ok := m.eval.Apply(o, t, 0, args...); ok {
			return v
		}
	}
	failf("the operation %s is not supported by the simulator", name)
	return meaning.Value{}
}

func (m *Machine) checkAlignment(address uint64, t prim.Type) {
	align := m.f.insts[m.at-1].Align
	if !m.tables.Tuning.Misaligned {
		align = max(align, t.Elem().Bytes())
	}
	if address%uint64(align) != 0 {
		failf("the address %#x is not a multiple of %d", address, align)
	}
}

// checkedMemory is memory as an instruction sees it.
type checkedMemory struct{ *Machine }

func (m checkedMemory) Load(address uint64, t prim.Type) meaning.Value {
	m.checkAlignment(address, t)
	return m.memory.load(address, t)
}

func (m checkedMemory) Store(address uint64, v meaning.Value) {
	m.checkAlignment(address, v.Type)
	m.later(func() { m.memory.store(address, m.settle(v)) })
}
