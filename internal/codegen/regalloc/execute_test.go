package regalloc_test

import (
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
)

// contents is what a register or slot holds: a word, or two lanes.
type contents [2]uint64

func mix(a, b uint64) uint64 { return bits.RotateLeft64((a*31+b+1)*0x9e3779b97f4a7c15, 23) }

// processor runs code for the made-up machine, before or after allocation. It is a
// second opinion beside the checker. Whatever may be destroyed, it destroys.
type processor struct {
	f     *mir.Function
	regs  map[mir.Reg]contents
	slots map[int32]contents
	flag  bool
	shown []uint64
}

const (
	maxShown  = 60
	maxVisits = 2000
	rubbish   = 0xbad
)

func execute(f *mir.Function) *processor {
	p := &processor{f: f, regs: map[mir.Reg]contents{}, slots: map[int32]contents{}}
	for r := range f.Machine.Registers {
		p.regs[mir.Reg(r)] = contents{mix(1, uint64(r))}
	}
	var from, id mir.BlockID
	for visits := 0; id >= 0 && len(p.shown) < maxShown && visits < maxVisits; visits++ {
		next := p.block(from, id)
		from = id
		id = next
	}
	p.shown = p.shown[:min(len(p.shown), maxShown)]
	return p
}

// block returns the next block, or -1.
func (p *processor) block(from, id mir.BlockID) mir.BlockID {
	b := &p.f.Blocks[id]
	chosen := map[mir.Reg]contents{}
	for i := range b.Insts {
		o := p.f.OperandsOf(&b.Insts[i])
		if b.Insts[i].Op == mir.Phi {
			chosen[o[0].Reg()] = p.regs[o[1+slices.Index(b.Preds, from)].Reg()]
		}
	}
	for r, x := range chosen {
		p.regs[r] = x
	}
	next := len(b.Succs) - 1
	for i := range b.Insts {
		inst := &b.Insts[i]
		if inst.Op == mir.Phi || inst.Op == mir.Nop {
			continue
		}
		in := p.read(inst)
		p.write(inst, p.compute(inst, in))
		switch {
		case inst.Op == branch && p.flag, inst.Op == countDown && in[0][0]%3 == 0:
			next = 0
		case inst.Op == dispatch:
			next = int(in[0][0] % uint64(len(b.Succs)))
		}
	}
	if next < 0 {
		return -1
	}
	return b.Succs[next]
}

func (p *processor) read(inst *mir.Inst) (in []contents) {
	operands := p.f.OperandsOf(inst)
	for i, o := range operands {
		if o.Kind == mir.EarlyDef && (i > 0 || inst.Op != exchange) {
			p.regs[o.Reg()] = contents{rubbish}
		}
	}
	for _, o := range operands {
		switch o.Kind {
		case mir.Use:
			in = append(in, p.regs[o.Reg()])
		case mir.Imm:
			in = append(in, contents{uint64(o.Imm)})
		case mir.Symbol:
			in = append(in, contents{uint64(-o.ID), 7})
		case mir.Slot:
			in = append(in, p.slots[o.ID])
		}
	}
	return in
}

func (p *processor) compute(inst *mir.Inst, in []contents) contents {
	hash := uint64(inst.Op)
	for _, x := range in {
		hash = mix(hash, x[0])
	}
	switch inst.Op {
	case mir.Copy, moveVector, loadVector:
		return in[0]
	case move, load, moveScalar, loadScalar:
		return contents{in[0][0], rubbish}
	case store, storeScalar:
		p.slots[p.f.OperandsOf(inst)[3].ID] = contents{in[0][0], rubbish}
	case storeVector:
		p.slots[p.f.OperandsOf(inst)[3].ID] = in[0]
	case add, addMemory, addVector, addVectorMemory:
		return contents{in[0][0] + in[1][0], in[0][1] + in[1][1]}
	case sum, sumMemory:
		return contents{uint64(uint32(in[0][0] + in[1][0]))}
	case lane:
		return contents{mix(in[0][0], in[0][1])}
	case compare, subtract:
		p.flag = hash&16 != 0
	case choose:
		if p.flag == (in[0][0] == 0) {
			return in[1]
		}
		return in[2]
	case show, call, tailCall, ret:
		p.shown = append(p.shown, hash)
	}
	return contents{hash, hash + 1}
}

func (p *processor) write(inst *mir.Inst, result contents) {
	for _, r := range p.f.Info(inst).Clobbers {
		p.regs[mir.Reg(r)] = contents{rubbish}
	}
	for r := r1; inst.Call != 0 && int(r) < len(p.f.Machine.Registers); r++ {
		if r != sp && !p.f.Machine.Covers(preserved, r) {
			p.regs[mir.Reg(r)] = contents{rubbish}
		}
	}
	for i, o := range p.f.OperandsOf(inst) {
		switch {
		case inst.Op == mir.Entry:
			p.regs[o.Reg()] = p.regs[mir.Reg(o.Fixed)]
		case o.IsDef() && o.Reg() != mir.Reg(sp):
			p.regs[o.Reg()] = contents{result[0] + uint64(i), result[1]}
		}
	}
}
