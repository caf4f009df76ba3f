package simt

// Operand legalization. Selection leaves operands wherever their values happen to be; each must fit its class:
// a constant becomes an immediate if it may, and words are copied where they are in the wrong bank,
// are not side by side, or would exceed what one instruction can read. With one scalar read allowed:
//
//	v0 = add s0, s1   =>   v1 = copy s1
//	                       v0 = add s0, v1
//
// From here on a register operand's Imm is the first of the register's words that it uses, a mir.Copy
// moves one word, and there are no phis. Each has become a register that its predecessors write and
// its block reads at once. No edge needs a block for that: lanes that go elsewhere ignore the register.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/target"
)

// words is a value as the places of its words. Each is a mir.Use, a mir.Imm or mir.None.
type words struct {
	at    [target.MaxWords]word
	count int32
}

type word struct {
	kind mir.Kind
	reg  mir.Reg
	n    int32 // the index in the register, or the constant
}

type virtual struct {
	names words // that it stands for, unless their count is zero
	fixed target.Reg
	isPhi bool // its predecessors write it
	// isTied is set if an instruction changes the value that is first copied into it.
	isTied bool
}

// recentCopy remembers a recent copy.
type recentCopy struct {
	words
	vector bool
	to     mir.Reg
}

type fitter struct {
	virtuals []virtual
	recent   []recentCopy
	out      []mir.Inst
	phis     [][]mir.Inst // by place
	operands []mir.Operand
	// conditions holds, by place, the mask that a masked branch tests.
	conditions []mir.Operand
}

const maxRecent = 24

func (p *Passes) virtual(r mir.Reg) *virtual { return &p.virtuals[r-mir.FirstVirtual] }

func (p *Passes) newReg(class target.ClassID) mir.Reg {
	p.virtuals = append(p.virtuals, virtual{})
	return p.f.NewReg(class)
}

func (p *Passes) inVectors(r mir.Reg) bool {
	if r.IsVirtual() {
		return p.w.Classes[p.f.ClassOf(r)].Vector
	}
	return p.isVectorReg(target.Reg(r))
}

func (p *Passes) emit(opcode target.Opcode, operands ...mir.Operand) {
	p.out = append(p.out, p.f.NewInst(opcode, operands...))
}

func immediate(n int64) mir.Operand { return mir.Operand{Kind: mir.Imm, Imm: n} }

// FitOperands runs on the code that selection has left in f. It also sets the mask wherever lanes part or meet.
func (p *Passes) FitOperands(f *mir.Function) {
	p.f = f
	p.pairAccesses()
	p.virtuals = grow.Zeroed(p.virtuals, len(f.Classes))
	p.conditions = grow.Zeroed(p.conditions, len(p.blocks))
	p.findPhis()
	// A block feeds the phis of its successors, which may have very many predecessors.
	edge := make([][2]int, len(p.blocks))
	for at := range p.blocks {
		for i, pred := range f.Blocks[at].Preds {
			edge[pred][slices.Index(f.Blocks[pred].Succs, mir.BlockID(at))] = i
		}
	}
	for at := range p.blocks {
		b := &f.Blocks[at]
		p.out = p.out[:0]
		p.recent = p.recent[:0]
		body := b.Insts
		var last []mir.Inst
		if len(b.Succs) == 2 {
			last = body[len(body)-1:]
			body = body[:len(body)-1]
		}
		for _, inst := range body {
			p.fit(inst)
		}
		for k, s := range b.Succs {
			for i := range p.phis[s] {
				operands := f.OperandsOf(&p.phis[s][i])
				p.feedPhi(mir.Reg(operands[0].Imm), operands[1+edge[at][k]])
			}
		}
		if len(last) > 0 && last[0].Op == mir.Nop {
			p.conditions[at] = p.maskOperand(f.OperandsOf(&last[0])[0])
		} else if len(last) > 0 {
			p.fit(last[0])
		}
		p.f.SetInsts(b, p.out)
	}
	p.setMasks()
}

// findPhis gives each phi its bank, and the register that its predecessors write. That is kept in its result's Imm.
func (p *Passes) findPhis() {
	f, g := p.f, p.g
	p.phis = grow.Zeroed(p.phis, len(p.blocks))
	for at, b := range p.blocks {
		insts := f.Blocks[at].Insts
		n := 0
		for v := g.First(b.id); g.Code(v) == op.Phi; v, n = g.Nodes[v].Next, n+1 {
			result := &f.OperandsOf(&insts[n])[0]
			class := p.classFor(p.vector[v], p.wordsIn(result.Class))
			result.Class = class
			result.Imm = int64(p.newReg(class))
			p.virtual(mir.Reg(result.Imm)).isPhi = true
		}
		p.phis[at] = slices.Clone(insts[:n])
	}
}

// feedPhi writes a phi's register. A word that gets no value is marked, for the checker of the allocation.
func (p *Passes) feedPhi(to mir.Reg, value mir.Operand) {
	from := p.wordsOf(value, p.wordsIn(p.f.ClassOf(to)))
	p.copyWords(to, from)
	for i, w := range from.at[:from.count] {
		if w.kind == mir.None {
			p.emit(mir.Undefined, mir.Operand{Kind: mir.Def, Class: p.classFor(p.inVectors(to), 1), ID: int32(to), Imm: int64(i)})
		}
	}
}

func wholeOf(r mir.Reg, count int) (w words) {
	for i := range count {
		w.at[i] = word{mir.Use, r, int32(i)}
	}
	w.count = int32(count)
	return w
}

// wordsOf returns the first words of the value that an operand names.
func (p *Passes) wordsOf(o mir.Operand, count int) words {
	r := o.Reg()
	if !r.IsVirtual() {
		return wholeOf(r, count)
	}
	w := p.virtual(r).names
	if w.count == 0 {
		w = wholeOf(r, p.wordsIn(p.f.ClassOf(r)))
	}
	clear(w.at[count:])
	w.count = int32(count)
	return w
}

func (p *Passes) copyWords(to mir.Reg, from words) {
	class := p.classFor(p.inVectors(to), 1)
	for i, w := range from.at[:from.count] {
		source := immediate(int64(w.n))
		if w.kind == mir.Use {
			source.Kind = mir.Use
			source.ID = int32(w.reg)
			source.Class = p.classFor(p.inVectors(w.reg), 1)
		}
		if w.kind != mir.None {
			p.emit(mir.Copy, mir.Operand{Kind: mir.Def, Class: class, ID: int32(to), Imm: int64(i)}, source)
		}
	}
}

func (p *Passes) define(o mir.Operand) { p.f.Classes[o.Reg()-mir.FirstVirtual] = o.Class }

func (p *Passes) fit(inst mir.Inst) {
	operands := p.f.OperandsOf(&inst)
	switch {
	case inst.Op == mir.Barrier:
	case inst.Op == mir.Phi:
		p.define(operands[0])
		p.copyWords(operands[0].Reg(), wholeOf(mir.Reg(operands[0].Imm), p.wordsIn(operands[0].Class)))
	case inst.Op == mir.Nop:
		p.define(operands[0])
		p.copyWords(operands[0].Reg(), p.wordsOf(operands[1], p.wordsIn(operands[0].Class)))
	case inst.Op == mir.Undefined:
		p.virtual(operands[0].Reg()).names.count = int32(p.wordsIn(operands[0].Class))
	case inst.Op == mir.Copy:
		names := words{count: int32(len(operands) - 1)}
		for i, o := range operands[1:] {
			names.at[i] = word{kind: o.Kind, n: int32(o.Imm)}
			if o.Kind == mir.Use {
				names.at[i] = p.wordsOf(o, target.MaxWords).at[o.Imm]
			}
		}
		p.virtual(operands[0].Reg()).names = names
	case p.w.Insts[inst.Op].Joins:
		var names words
		for _, o := range operands[1:] {
			part := p.wordsOf(o, p.wordsIn(o.Class))
			names.count += int32(copy(names.at[names.count:], part.at[:part.count]))
		}
		p.virtual(operands[0].Reg()).names = names
	default:
		p.fitInst(inst)
	}
}

// constant returns the number that the words make, if they all are constant or undefined.
func (w *words) constant() (n int64, ok bool) {
	for _, part := range w.at[:w.count] {
		if part.kind == mir.Use {
			return 0, false
		}
	}
	if w.count == 1 {
		return int64(w.at[0].n), true
	}
	return int64(w.at[1].n)<<wordBits | int64(uint32(w.at[0].n)), w.count == 2
}

// inPlace reports whether the words lie in one register as an operand needs them.
func (p *Passes) inPlace(w *words) bool {
	first := w.at[0]
	for i, part := range w.at[:w.count] {
		if part.kind != mir.Use || part.reg != first.reg || part.n != first.n+int32(i) {
			return false
		}
	}
	return p.inVectors(first.reg) || first.n%w.count == 0
}

// budget counts what an instruction has read from outside the vector registers.
type budget struct {
	scalars, literals int
	last              word
}

// takes reports whether an operand of a class can be the words as they are, and charges the budget if so.
func (p *Passes) takes(class target.ClassID, w *words, left *budget) bool {
	c := p.w.Classes[class]
	if n, ok := w.constant(); ok {
		if c.Inline && p.w.IsInline(n, int(w.count)) {
			return true
		}
		overBudget := left.literals == 0 || c.Vector && left.scalars <= 0
		if !c.Literal || w.count > 1 || overBudget {
			return false
		}
		left.literals = 0
		left.scalars--
		return true
	}
	alreadyRead := left.last == w.at[0] && w.count == 1
	switch {
	case !p.inPlace(w):
		return false
	case p.inVectors(w.at[0].reg):
		return c.Vector
	case !c.Vector || !c.Scalar || alreadyRead:
		return c.Scalar
	case left.scalars <= 0:
		return false
	}
	left.scalars--
	if w.count == 1 {
		left.last = w.at[0]
	}
	return true
}

// plan returns a bit for each operand that a form of an instruction needs copied, and how many words that takes.
func (p *Passes) plan(form target.Shorter, operands []mir.Operand) (copies uint16, cost int) {
	declared := p.m.Insts[form.Inst].Operands
	left := budget{scalars: p.w.ScalarReads, literals: 1}
	for _, o := range declared {
		if o.Kind == target.Use && !p.w.Classes[o.Class].Vector {
			left.scalars--
		}
	}
	for i, o := range declared {
		if o.Kind != target.Use || o.Tied {
			continue
		}
		if w := p.wordsOf(operands[form.From[i]], p.wordsIn(o.Class)); !p.takes(o.Class, &w, &left) {
			copies |= 1 << i
			if p.findRecentCopy(w, p.w.Classes[o.Class].Vector) == 0 {
				cost += int(w.count)
			}
		}
	}
	return copies, cost
}

var asDeclared = []uint8{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}

func (p *Passes) fitInst(inst mir.Inst) {
	f := p.f
	given := f.OperandsOf(&inst)
	best := target.Shorter{Inst: inst.Op, From: asDeclared}
	copies, cost := p.plan(best, given)
	for _, form := range p.w.Insts[inst.Op].Forms {
		if c, n := p.plan(form, given); n < cost {
			best = form
			copies = c
			cost = n
		}
	}
	declared := p.m.Insts[best.Inst].Operands
	p.operands = p.operands[:0]
	for i, d := range declared {
		o := given[best.From[i]]
		if d.Tied {
			result := p.operands[d.TiedTo].Reg()
			p.virtual(result).isTied = true
			p.copyWords(result, p.wordsOf(o, p.wordsIn(d.Class)))
			o = mir.RegOperand(mir.Use, result, d.Class)
		} else if d.Kind == target.Use {
			o = p.placed(p.wordsOf(o, p.wordsIn(d.Class)), d.Class, copies>>i&1 == 0)
		} else if o.IsDef() {
			p.define(o)
		}
		p.operands = append(p.operands, o)
	}
	// A fixed register is held for as short as can be.
	for _, o := range given[len(declared):] {
		class := p.classFor(p.isVectorReg(o.Fixed), p.wordsIn(o.Class))
		r := p.newReg(class)
		p.virtual(r).fixed = o.Fixed
		if o.Kind == mir.Use {
			p.copyWords(r, p.wordsOf(o, p.wordsIn(class)))
		}
		held := mir.RegOperand(o.Kind, r, class)
		held.Fixed = o.Fixed
		p.operands = append(p.operands, held)
	}
	p.emit(best.Inst, p.operands...)
	p.out[len(p.out)-1].Call = inst.Call
	p.out[len(p.out)-1].Rule = inst.Rule
	for i := len(declared); i < len(given); i++ {
		o := given[i]
		fixed := p.operands[i]
		if o.IsDef() {
			o.Class = fixed.Class
			p.define(o)
			p.copyWords(o.Reg(), wholeOf(fixed.Reg(), p.wordsIn(o.Class)))
		}
	}
	if inst.Call != 0 {
		p.recent = p.recent[:0]
	}
}

// maskOperand returns a value as an operand of the instructions that compute masks.
func (p *Passes) maskOperand(o mir.Operand) mir.Operand {
	class := p.w.Scalars[1]
	w := p.wordsOf(o, p.wordsIn(class))
	return p.placed(w, class, p.takes(class, &w, &budget{}))
}

// placed returns an operand of a class that holds the words.
func (p *Passes) placed(w words, class target.ClassID, asTheyAre bool) mir.Operand {
	if n, ok := w.constant(); ok && asTheyAre {
		return immediate(n)
	} else if asTheyAre {
		return mir.Operand{Kind: mir.Use, Class: class, ID: int32(w.at[0].reg), Imm: int64(w.at[0].n)}
	}
	vector := p.w.Classes[class].Vector
	r := p.findRecentCopy(w, vector)
	if r == 0 && w.count == 1 && w.at[0].kind == mir.Imm {
		for _, tuple := range slices.Backward(p.recent) {
			if k := slices.Index(tuple.at[:tuple.count], w.at[0]); k >= 0 && tuple.vector == vector {
				return mir.Operand{Kind: mir.Use, Class: class, ID: int32(tuple.to), Imm: int64(k)}
			}
		}
	}
	if r == 0 {
		r = p.newReg(p.classFor(vector, int(w.count)))
		if !slices.ContainsFunc(w.at[:], func(part word) bool { return part.kind != mir.None }) {
			p.copyWords(r, words{at: [target.MaxWords]word{{kind: mir.Imm}, {kind: mir.Imm}, {kind: mir.Imm}, {kind: mir.Imm}}, count: w.count})
		}
		p.copyWords(r, w)
		if len(p.recent) == maxRecent {
			p.recent = slices.Delete(p.recent, 0, 1)
		}
		p.recent = append(p.recent, recentCopy{w, vector, r})
	}
	return mir.RegOperand(mir.Use, r, class)
}

// findRecentCopy returns a register into which the words were copied a short while ago, or zero.
func (p *Passes) findRecentCopy(w words, vector bool) mir.Reg {
	for i := len(p.recent) - 1; i >= 0; i-- {
		if g := &p.recent[i]; g.words == w && g.vector == vector {
			found := *g
			p.recent = append(slices.Delete(p.recent, i, i+1), found)
			return found.to
		}
	}
	return 0
}
