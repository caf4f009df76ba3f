package meaningtest

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/model/meaning"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// outcome is what a meaning says of the state after an instruction.
type outcome struct {
	*bench
	trial         *trial
	before, after state
	open          state // has the bits that may be anything
	nans          []nan
	// An undefined outcome is not tried. One that traps must end the process.
	undefined, traps bool
	poison           bool
}

// nan is a lane that may hold any NaN.
type nan struct {
	at  int
	typ prim.Type
}

// expect computes the meaning with several values for undef. The bits that depend on them are open.
func (b *bench) expect(t *trial, before state) *outcome {
	asked := false
	first := b.evaluate(t, before, func(typ prim.Type) prim.Scalar {
		asked = true
		return prim.FromBits(typ, 0)
	})
	if asked {
		other := b.evaluate(t, before, func(typ prim.Type) prim.Scalar { return prim.FromBits(typ, math.MaxUint64) })
		for i := range first.open {
			first.open[i] |= other.open[i] | first.after[i] ^ other.after[i]
		}
	}
	return first
}

func (b *bench) evaluate(t *trial, before state, undef func(prim.Type) prim.Scalar) *outcome {
	o := &outcome{bench: b, trial: t, before: before, after: slices.Clone(before), open: make(state, len(before))}
	inst := t.meant
	scope := meaning.Scope{}
	read := func(r target.Reg, typ prim.Type) meaning.Value {
		if b.registers[r].bytes == 0 { // the zero register
			return meaning.Uniform(typ, prim.FromBits(typ, 0))
		}
		return getValue(before.of(b.registers[r]), typ)
	}
	for k, v := range inst.Inputs {
		typ := v.Type.Type
		i := len(inst.Results) + k
		switch {
		case v.IsFlags:
			scope[v] = meaning.Uniform(typ, prim.FromBits(typ, b.decodeFlags(before.word(flagsWord))))
		case v.Class != nil:
			scope[v] = read(t.operands[i].reg, typ)
		case v.Mode != nil:
			scope[v] = meaning.Uniform(typ, prim.FromBits(typ, b.addressOf(before, t.operands[i])))
		case v.IsSymbol():
			scope[v] = meaning.Uniform(typ, prim.Number(typ, destination(inst)))
		default:
			scope[v] = meaning.Uniform(typ, prim.Number(typ, t.operands[i].imm))
		}
	}
	for _, v := range inst.Implicit {
		scope[v] = read(v.Fixed, v.Type.Type)
	}
	o.destroy()
	o.open.setWord(flagsWord, ^b.encodeFlags(math.MaxUint64))
	eval := meaning.Evaluator{Noise: undef, Effect: o.effect}
	for _, st := range inst.Statements {
		o.assign(st.To, eval.Eval(st.Value, scope, nil))
	}
	if t.run != inst && t.run.Is(target.WritesFlags) {
		o.leaveOpen(span{flagsWord, 8})
	}
	return o
}

func (o *outcome) leaveOpen(p span) {
	for i := range p.bytes {
		o.open[p.at+i] = 0xff
	}
}

// destroy opens what the tables, and not the meaning, say that the instruction changes.
func (o *outcome) destroy() {
	inst := o.trial.meant
	for _, r := range inst.Clobbers {
		o.leaveOpen(o.registers[r])
	}
	for _, cleanup := range o.tables.Cleanups {
		if cleanup.Inst != inst.Opcode {
			continue
		}
		for _, r := range o.tables.Classes[cleanup.Dirty[0]].Regs {
			kept := 0
			for id, class := range o.tables.Classes {
				if slices.Contains(class.Regs, r) && !slices.Contains(cleanup.Dirty, target.ClassID(id)) {
					kept = max(kept, class.Bytes)
				}
			}
			o.leaveOpen(span{o.registers[r].at + kept, o.registers[r].bytes - kept})
		}
	}
}

func (o *outcome) assign(to *model.Term, v meaning.Value) {
	inst := o.trial.meant
	switch {
	case to == nil:
	case to.IsFlags && v.Lanes[0].State != prim.Defined:
		o.poison = true
		o.leaveOpen(span{flagsWord, 8})
	case to.IsFlags:
		o.after.setWord(flagsWord, o.encodeFlags(v.Lanes[0].Bits()))
	default:
		r := to.Fixed
		if at := slices.Index(inst.Results, to); at >= 0 {
			r = o.trial.operands[at].reg
		}
		p := o.registers[r]
		class := &o.tables.Classes[to.Class.ID]
		o.leaveOpen(p)
		if class.ZeroesHolder && !inst.Is(target.KeepsHolder) {
			holder := span{p.at, o.tables.Classes[class.Holder].Bytes}
			clear(o.after.of(holder))
			clear(o.open.of(span{p.at + class.Bytes, holder.bytes - class.Bytes}))
		}
		o.put(p.at, v)
		if o.isBoxed(v.Type) {
			o.put(p.at+4, meaning.Uniform(prim.I32, prim.Number(prim.I32, -1)))
		}
	}
}

func (o *outcome) put(at int, v meaning.Value) {
	width := v.Type.Width()
	for i, lane := range v.Lanes {
		var open uint64
		switch {
		case lane.State == prim.Trap:
			o.undefined = true
		case lane.State != prim.Defined:
			open = math.MaxUint64
			o.poison = o.poison || lane.State == prim.Poison
		case isNaN(lane) && lane.Equal(prim.Fadd.Of(lane, lane)): // the NaN that arithmetic gives
			open = math.MaxUint64
			o.nans = append(o.nans, nan{at + i*width/8, lane.Type})
		}
		putLane(o.after[at:], i, width, lane.Bits())
		putLane(o.open[at:], i, width, open)
	}
}

func (o *outcome) load(address uint64, t prim.Type) meaning.Value {
	p, ok := o.inWindow(address, t.Bytes())
	if !ok {
		o.undefined = true
		return meaning.Uniform(t, prim.FromBits(t, 0))
	}
	return getValue(o.before.of(p), t)
}

func (o *outcome) store(address uint64, v meaning.Value) {
	if p, ok := o.inWindow(address, v.Type.Bytes()); ok {
		o.put(p.at, v)
	} else {
		o.undefined = true
	}
}

func (o *outcome) apply(name string, t prim.Type, args ...meaning.Value) meaning.Value {
	v, _ := new(meaning.Evaluator).Apply(o.model.Op(name), t, 0, args...)
	return v
}

func (o *outcome) effect(t *model.Term, typ prim.Type, args []meaning.Value) meaning.Value {
	bits := func(i int) uint64 { return args[i].Lanes[0].Bits() }
	name := t.Op.Name
	frame := &o.tables.Frame
	switch name {
	case "br", "brcond":
		if (name == "br" || args[0].Lanes[0].True()) != o.trial.inverts {
			o.after[jumpedWord] = 1
		}
	case "indirect_br", "tail_call":
		o.after[jumpedWord] = 1
		o.undefined = o.undefined || bits(0) != jumpedAt
	case "call":
		o.after[calledWord] = 1
		o.undefined = o.undefined || bits(0) != calledAt
		o.leaveOpen(o.registers[frame.Link])
	case "ret":
		o.after[jumpedWord] = 1
		if frame.Link == 0 {
			o.after.setWord(o.registers[frame.StackPointer].at, windowEnd)
		}
	case "trap", "debug_trap":
		o.traps = true
	case "fence", "barrier", "spin_hint":
	case "load", "atomic_load":
		return o.load(bits(0), typ)
	case "anyextload", "zextload", "sextload":
		return o.apply(strings.TrimSuffix(name, "load"), typ, o.load(bits(0), t.Memory))
	case "store", "atomic_store":
		o.store(bits(1), args[0])
	case "truncstore":
		o.store(bits(1), o.apply("trunc", t.Memory, args[0]))
	case "masked_load", "gather", "expand_load":
		v := meaning.Value{Type: typ, Lanes: slices.Clone(args[2].Lanes)}
		eachChosen(name, typ, args[0], args[1], func(i int, address uint64) { v.Lanes[i] = o.load(address, typ.Elem()).Lanes[0] })
		return v
	case "masked_store", "scatter", "compress_store":
		v := args[0]
		eachChosen(name, v.Type, args[1], args[2], func(i int, address uint64) { o.store(address, meaning.Uniform(v.Type.Elem(), v.Lanes[i])) })
	default:
		old := o.load(bits(0), typ)
		switch how := strings.TrimPrefix(name, "atomic_"); how {
		case "cmpxchg":
			if old.Lanes[0].Equal(args[1].Lanes[0]) {
				o.store(bits(0), args[2])
			}
		case "swap":
			o.store(bits(0), args[1])
		case "nand":
			o.store(bits(0), o.apply("xor", typ, o.apply("and", typ, old, args[1]), meaning.Uniform(typ, prim.Number(typ, -1))))
		default:
			o.store(bits(0), o.apply(how, typ, old, args[1]))
		}
		return old
	}
	return meaning.Value{}
}

func eachChosen(name string, t prim.Type, addresses, mask meaning.Value, visit func(lane int, address uint64)) {
	next := addresses.Lanes[0].Bits()
	for i, lane := range mask.Lanes {
		chosen := lane.Int() < 0
		if addresses.Type.IsVector() {
			next = addresses.Lanes[i].Bits()
		}
		if chosen {
			visit(i, next)
		}
		if chosen || strings.HasPrefix(name, "masked") {
			next += uint64(t.Elem().Bytes())
		}
	}
}

// contradiction says where a state differs from the outcome, if anywhere.
func (o *outcome) contradiction(got state) string {
	for _, at := range []int{jumpedWord, calledWord} {
		got.setWord(at, min(got.word(at), 1))
	}
	wrong := -1
	for at := 0; at < len(got) && wrong < 0; at += 8 {
		if (got.word(at)^o.after.word(at))&^o.open.word(at) != 0 {
			wrong = at
		}
	}
	for _, n := range o.nans {
		if o.open[n.at] != 0 && !isNaN(getValue(got[n.at:], n.typ).Lanes[0]) {
			wrong = n.at
		}
	}
	if wrong < 0 {
		return ""
	}
	name := "memory"
	p := span{wrong &^ 7, 8}
	if wrong < firstRegister {
		name = []string{"the stub", "whether it jumps", "whether it calls", "the flags"}[wrong/8]
	}
	for r, q := range o.registers {
		if q.at <= wrong && wrong < q.at+q.bytes {
			name = o.tables.Registers[r].Name
			p = q
		}
	}
	return fmt.Sprintf("is wrong about %s:\n  want %x\n  got  %x\n  open %x\n%s", name, reversed(o.after.of(p)), reversed(got.of(p)), reversed(o.open.of(p)), o.inputs())
}

func (o *outcome) inputs() string {
	var text strings.Builder
	for i, v := range o.trial.meant.Variables() {
		if p := o.registers[o.trial.operands[i].reg]; i >= len(o.trial.meant.Results) && v.Class != nil && p.bytes > 0 {
			fmt.Fprintf(&text, "  $%s = %v\n", v.Name, getValue(o.before.of(p), v.Type.Type).Lanes)
		} else if v.Mode != nil {
			fmt.Fprintf(&text, "  $%s = %#x\n", v.Name, o.addressOf(o.before, o.trial.operands[i]))
		}
	}
	return text.String()
}

func reversed(b []byte) []byte {
	b = bytes.Clone(b)
	slices.Reverse(b)
	return b
}
