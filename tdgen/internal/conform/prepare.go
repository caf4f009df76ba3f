package conform

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/model/meaning"
	"github.com/tdgen/tdgen/internal/support/edge"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/runtime/target/opdef"
)

// start is a trial and a state in which to run it.
type start struct {
	*bench
	trial   *trial
	before  state
	setting setting
	// Lanes often repeat a value, within an operand and across operands.
	favourites map[prim.Type]prim.Scalar
}

func (b *bench) prepare(t *trial) *start {
	at := b.IntN(len(b.junk) - b.stateBytes)
	s := &start{bench: b, trial: t, before: slices.Clone(b.junk[at : at+b.stateBytes]), favourites: map[prim.Type]prim.Scalar{}}
	s.before.setWord(b.registers[b.tables.Frame.StackPointer], b.stateAt+uint64(stackBase-t.stackChange))
	for i, v := range t.meant.Variables() {
		if p := b.registers[t.operands[i].reg]; t.meant.Operands[i].Kind == target.Use && p.bytes > 0 {
			s.putRegister(s.before.of(p), v.Class, s.value(v.Type.Type))
		}
	}
	s.steer()
	s.setFlags()
	s.before.setWord(b.trialWord, t.address)
	s.before.setWord(b.jumpedWord, ^s.before.word(b.registers[b.spare]))
	s.before.setWord(b.calledWord, ^s.before.word(b.registers[b.spare]))
	for _, p := range b.observed {
		clear(s.before.of(p))
	}
	return s
}

func (s *start) value(t prim.Type) meaning.Value {
	v := meaning.Uniform(t, prim.Scalar{})
	odds := edge.Pick(s.Rand, 1, 3, 3, 100, 100, 100)
	for i := range v.Lanes {
		lane, ok := s.favourites[t.Elem()]
		if !ok || s.IntN(odds) > 0 {
			lane = edge.Scalar(s.Rand, t)
		}
		if !ok {
			s.favourites[t.Elem()] = lane
		}
		v.Lanes[i] = lane
	}
	return v
}

func (b *bench) hasOnesAbove(class *model.Class) bool {
	return slices.Contains(b.options.Oracle.OnesAbove, class.Record.Name())
}

func (b *bench) putRegister(bytes []byte, class *model.Class, v meaning.Value) {
	if b.hasOnesAbove(class) {
		setOnes(bytes)
	}
	putValue(bytes, v, false)
}

func setOnes(bytes []byte) {
	for i := range bytes {
		bytes[i] = 0xff
	}
}

func (s *start) setFlags() {
	s.before.setWord(s.setterWord, s.symbols[loadSymbol])
	if len(s.settings) == 0 {
		return
	}
	s.setting = edge.Pick(s.Rand, s.settings...)
	s.before.setWord(s.setterWord, s.symbols[fmt.Sprint(setterSymbol, s.setting.setter)])
	inst := s.setters[s.setting.setter]
	for i, v := range s.setting.inputs {
		r := s.setterRegister(inst, len(inst.Results)+i)
		bytes := s.before.of(s.setterInputs[i])[:s.registers[r].bytes]
		s.putRegister(bytes, inst.Inputs[i].Class, v)
		s.swapRegister(r, bytes)
	}
}

// steer makes the instruction access the window, and go to the harness's landings.
func (s *start) steer() {
	inst := s.trial.meant
	access := accessOf(inst)
	address := s.stateAt + uint64(s.place(inst))
	isPartial := access != nil && named("masked_load", "masked_store", "expand_load", "compress_store")(access)
	if isPartial && s.IntN(3) == 0 {
		// The lanes that are off must not fault.
		address = s.stateAt + uint64(s.stateBytes-access.TypeInMemory().Bytes()/2)
	}
	landing := s.symbols[destination(inst)]
	var steering []int
	for i, v := range inst.Variables() {
		switch o := s.trial.operands[i]; {
		case v.Mode != nil:
			address = s.aim(o, address)
		case inst.Operands[i].Kind == target.Def || inst.Operands[i].Kind == target.EarlyDef || !steers(inst, v):
		case v.IsSymbol() && access != nil:
			address = s.addressOf(o)
		case v.Class == nil:
		case access == nil:
			s.setPointer(o.reg, landing)
		default:
			steering = append(steering, i)
		}
	}
	if steering != nil {
		address = s.solve(access.Address(), steering, address)
	}
	switch {
	case access != nil && find(inst, isTransfer) != nil:
		s.putMemory(address, number(s.tables.Pointer, landing))
	case access != nil:
		s.putMemory(address, s.value(access.TypeInMemory()))
	case find(inst, named("ret")) == nil:
	case s.tables.Frame.Link != 0:
		s.setPointer(s.tables.Frame.Link, landing)
	default:
		s.putMemory(s.before.word(s.registers[s.tables.Frame.StackPointer]), number(s.tables.Pointer, landing))
	}
}

func (s *start) setPointer(r target.Reg, address uint64) {
	s.before.setWord(span{s.registers[r].at, s.tables.Pointer.Bytes()}, address)
}

func (s *start) putMemory(address uint64, v meaning.Value) {
	if p, ok := s.inMemory(address, v.Type.Bytes()); ok {
		putValue(s.before.of(p), v, s.tables.BigEndian)
	}
}

// aim sets the registers of an address so that it is near another, and returns what it is.
func (s *start) aim(o operand, address uint64) uint64 {
	switch {
	case o.reg != 0:
		rest := o
		rest.reg = 0
		s.setPointer(o.reg, address-s.addressOf(rest))
	case o.index != 0 && o.symbol != "":
		s.setPointer(o.index, 0)
	case o.index != 0:
		s.setPointer(o.index, uint64((int64(address)&^(o.scale-1)-o.imm)/o.scale))
	}
	return s.addressOf(o)
}

// solve sets the registers from which a meaning computes its address, so that this comes near
// another. The first pointer among them is taken for the base. It returns the address of the first lane.
func (s *start) solve(sum *model.Term, operands []int, address uint64) uint64 {
	variables := s.trial.meant.Variables()
	base := slices.IndexFunc(operands, func(i int) bool { return variables[i].Type.Type == s.tables.Pointer })
	for _, i := range operands {
		if t := variables[i].Type.Type; t.IsVector() {
			s.scatter(s.before.of(s.registers[s.trial.operands[i].reg]), t, base >= 0)
		}
	}
	current := func() uint64 {
		eval := meaning.Evaluator{BigEndian: s.tables.BigEndian, Noise: func(t prim.Type) prim.Scalar { return filled(t, 0) }}
		eval.Effect = func(_ *model.Term, t prim.Type, _ []meaning.Value) meaning.Value { return number(t, 0) }
		return eval.Eval(sum, s.inputs(), nil).Lanes[0].Bits()
	}
	if base >= 0 {
		r := s.trial.operands[operands[base]].reg
		s.setPointer(r, 0)
		s.setPointer(r, address-current())
	}
	return current()
}

// scatter makes most lanes of a vector small indices, or else pointers into the window.
func (s *start) scatter(bytes []byte, t prim.Type, hasBase bool) {
	v := getValue(bytes, t, false)
	for i := range v.Lanes {
		switch {
		case s.IntN(8) == 0:
		case hasBase:
			v.Lanes[i] = prim.Number(t, s.Int64N(8)-4)
		default:
			v.Lanes[i] = prim.FromBits(t, s.stateAt+uint64(s.place(s.trial.meant)))
		}
	}
	putValue(bytes, v, false)
}

func (s *start) addressOf(o operand) uint64 {
	address := s.symbols[o.symbol] + uint64(o.imm)
	address += s.before.word(s.registers[o.reg])
	if o.index != 0 {
		width := min(8*s.tables.Classes[o.form.IndexClass].Bytes, s.tables.Pointer.Bits())
		index := prim.FromBits(prim.Int(width), s.before.word(s.registers[o.index]))
		extended := index.Bits()
		if o.form.Has(target.SignedIndex) {
			extended = uint64(index.Int())
		}
		address += extended * uint64(o.scale)
	}
	return prim.FromBits(s.tables.Pointer, address).Bits()
}

// inMemory finds some bytes in the window or on the stack.
func (b *bench) inMemory(address uint64, bytes int) (span, bool) {
	at := address - b.stateAt
	within := func(p span) bool { return bytes <= p.bytes && at-uint64(p.at) <= uint64(p.bytes-bytes) }
	return span{int(at), bytes}, within(b.window) || within(span{0, stackBytes})
}

// place returns where in the state the instruction's access goes, with no more alignment than it asks for.
func (b *bench) place(inst *model.Inst) int {
	access := accessOf(inst)
	if access == nil {
		return b.window.at
	}
	t := access.TypeInMemory()
	align := inst.Align
	if !b.tables.Tuning.Misaligned || access.Op.IsAtomic() {
		align = max(align, t.Elem().Bytes())
	}
	if access.Address().Type.Type.IsVector() {
		t = t.Elem()
	}
	if b.IntN(4) == 0 && access.Address().Kind == model.Variable {
		return (b.stateBytes - t.Bytes()) &^ (align - 1)
	}
	return (b.window.at+64+b.IntN(48))&^(align-1) | align%64
}

func accessOf(inst *model.Inst) *model.Term {
	return find(inst, func(t *model.Term) bool { return t.Op.Is(opdef.Accesses) })
}

var isTransfer = named("call", "tail_call", "indirect_br")

// steers reports whether an input says where memory is accessed or where control goes.
func steers(inst *model.Inst, input *model.Term) bool {
	return find(inst, func(t *model.Term) bool {
		if isTransfer(t) && t.Args[0] == input {
			return true
		}
		return t.Op.Is(opdef.Accesses) && (t.Address() == input || t.Address().Uses(input) > 0)
	}) != nil
}
