package model

import (
	"hash/maphash"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/runtime/target/opdef"
)

// A fingerprint is the same for parts of instructions that do the same. Only equality means anything.
type fingerprint uint64

var fingerprintSeed = maphash.MakeSeed()

// with returns the fingerprint of what f stands for, followed by a value.
func with[T comparable](f fingerprint, value T) fingerprint {
	return fingerprint(maphash.Comparable(fingerprintSeed, struct {
		f     fingerprint
		value T
	}{f, value}))
}

// operandPrints tells the operands apart by their places and kinds.
func (inst *Inst) operandPrints() []fingerprint {
	prints := make([]fingerprint, len(inst.Operands))
	for i, t := range inst.Variables() {
		prints[i] = with(with(with(0, i), inst.Operands[i]), t.Type.Type)
		switch {
		case t.Immediate != nil:
			prints[i] = with(prints[i], t.Immediate.Record)
		case t.Mode != nil:
			prints[i] = addressPrint(i)
		case t.IsSymbol():
			prints[i] = with(prints[i], t.Op)
		}
	}
	return prints
}

func addressPrint(operand int) fingerprint { return with(with(0, operand), "address") }

// then is with for another fingerprint, and quicker. The mixing is SplitMix64's, which loses no bit.
func (f fingerprint) then(next fingerprint) fingerprint {
	f = (f ^ f>>30) * 0xBF58476D1CE4E5B9
	f = (f ^ f>>27) * 0x94D049BB133111EB
	return (f ^ f>>31) + next
}

// operationPrint leaves out the operands. They follow, and then a zero.
func operationPrint(o *Op, typ, memory prim.Type) fingerprint {
	return with(with(0, o), [2]prim.Type{typ, memory})
}

// A termList has an instruction's terms, operands first, so that many choices of its own operands are quickly tried.
type termList struct {
	inst   *Inst
	places map[*Term]int // in prints: no term, the instruction's operands, and then the steps
	steps  []printStep
	args   []int
	prints []fingerprint
}

type printStep struct {
	head     fingerprint
	args     int // how many it takes from termList.args
	commutes bool
}

func (inst *Inst) listTerms() *termList {
	l := &termList{inst: inst, places: map[*Term]int{nil: 0}}
	for i, t := range inst.Variables() {
		l.places[t] = 1 + i
	}
	l.add(inst.Guard)
	for _, st := range inst.Statements {
		l.add(st.To)
		l.add(st.Value)
	}
	l.prints = make([]fingerprint, 0, 1+len(inst.Operands)+len(l.steps))
	return l
}

func (l *termList) add(t *Term) (place int) {
	if place, known := l.places[t]; known {
		return place
	}
	args := make([]int, 0, 4)
	for _, a := range t.Args {
		args = append(args, l.add(a))
	}
	head := operationPrint(t.Op, t.Type.Type, t.Memory)
	if t.Kind != Apply {
		head = with(head, [3]int64{int64(t.Kind), t.Value, int64(t.Fixed)})
	}
	if t.Is("unspecified_of") { // no other instruction is known to give the same
		head = with(head, l.inst)
	}
	place = 1 + len(l.inst.Operands) + len(l.steps)
	l.places[t] = place
	l.args = append(l.args, args...)
	l.steps = append(l.steps, printStep{head, len(args), t.Kind == Apply && t.Op.Is(opdef.Commutative)})
	return place
}

// given computes the fingerprint of each term from that of each operand.
func (l *termList) given(operands []fingerprint) {
	prints := append(append(l.prints[:0], 0), operands[:len(l.inst.Operands)]...)
	rest := l.args
	for _, step := range l.steps {
		f, args := step.head, rest[:step.args]
		rest = rest[step.args:]
		if step.commutes {
			x, y := prints[args[0]], prints[args[1]]
			f, args = f.then(min(x, y)).then(max(x, y)), args[2:]
		}
		for _, a := range args {
			f = f.then(prints[a])
		}
		prints = append(prints, f.then(0))
	}
	l.prints = prints
}

// of returns what given has computed for a term.
func (l *termList) of(t *Term) fingerprint { return l.prints[l.places[t]] }

// fingerprint covers all that the instruction does, given the fingerprint of each operand.
func (l *termList) fingerprint(operands []fingerprint) fingerprint {
	inst := l.inst
	l.given(operands)
	f := with(with(with(0, inst.When), inst.Traits&^target.Loads), len(inst.Clobbers))
	for _, r := range inst.Clobbers {
		f = with(f, r)
	}
	f = f.then(l.of(inst.Guard))
	for _, st := range inst.Statements {
		f = f.then(l.of(st.To)).then(l.of(st.Value))
	}
	return f
}

func (inst *Inst) fingerprint(operands []fingerprint) fingerprint {
	return inst.listTerms().fingerprint(operands)
}
