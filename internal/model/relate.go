package model

import (
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

// relateInsts finds what the allocator may do with each instruction, by comparing meanings.
func (b *builder) relateInsts() {
	byMeaning, prints := map[fingerprint]*Inst{}, make([]fingerprint, len(b.Insts))
	terms := make([]*termList, len(b.Insts))
	inParallel(len(b.Insts), func(i int) {
		terms[i] = b.Insts[i].listTerms()
		prints[i] = terms[i].fingerprint(b.Insts[i].operandPrints())
	})
	for i, inst := range slices.Backward(b.Insts) {
		byMeaning[prints[i]] = inst
	}
	inParallel(len(b.Insts), func(i int) {
		inst := b.Insts[i]
		inst.findCommutes(terms[i])
		b.findNegation(inst)
		b.findFolds(inst, terms[i], byMeaning)
		b.findZeroExtension(inst)
	})
	b.each("Inst", func(r *tdlang.Record) {
		for _, shorter := range refs(r, "Shorter") {
			b.checkShorter(b.insts[r], b.insts[shorter])
			b.insts[r].addShorter(b.insts[shorter])
		}
	})
	b.numberValues()
	b.each("ZeroTest", b.readZeroTest)
	b.each("DirectFromFlags", b.readDirect)
	b.each("OppositeBranches", func(r *tdlang.Record) {
		x, y := b.insts[ref(r, "A")], b.insts[ref(r, "B")]
		if !x.Is(target.Branches) || !y.Is(target.Branches) || !slices.Equal(x.Operands, y.Operands) {
			failf("%s and %s must be conditional branches with the same operands", x.Name, y.Name)
		}
		x.Opposite, y.Opposite = y.Opcode, x.Opcode
	})
}

func (inst *Inst) findCommutes(terms *termList) {
	variables, operands := inst.Variables(), inst.operandPrints()
	plain := terms.fingerprint(operands)
	for i, x := range variables {
		for j, y := range variables[:i] {
			if j < len(inst.Results) || x.Class == nil || x.Class != y.Class || x.Type.Type != y.Type.Type {
				continue
			}
			operands[i], operands[j] = operands[j], operands[i]
			if terms.fingerprint(operands) == plain {
				inst.Commutes = [2]uint8{uint8(j), uint8(i)}
				return
			}
			operands[i], operands[j] = operands[j], operands[i]
		}
	}
}

// findNegation lets the two sides of a select change places if its condition has an opposite.
func (b *builder) findNegation(inst *Inst) {
	if len(inst.Statements) != 1 {
		return
	}
	choice, variables := inst.Statements[0].Value, inst.Variables()
	if choice.Kind != Apply || choice.Op.Name != "select" || choice.Args[0].Kind != Apply {
		return
	}
	test, x, y := choice.Args[0].Args, choice.Args[1], choice.Args[2]
	if len(test) < 2 || choice.Uses(x) > 1 || choice.Uses(y) > 1 || choice.Uses(test[0]) > 1 || choice.Args[0].Op.Prim != prim.None || x.Class == nil || x.Class != y.Class || x == y {
		return
	}
	c, i, j := slices.Index(variables, test[0]), slices.Index(variables, x), slices.Index(variables, y)
	if min(c, i, j) > 0 && inst.Operands[c].Kind == target.Named && len(b.Tables.Enums[inst.Operands[c].Table].Opposite) > 0 {
		inst.Commutes = [2]uint8{uint8(min(i, j)), uint8(max(i, j))}
		inst.Negates = uint8(c)
	}
}

func (b *builder) findFolds(inst *Inst, terms *termList, byMeaning map[fingerprint]*Inst) {
	if inst.Is(target.Loads|target.Stores) && !inst.Is(target.Calls) {
		return
	}
	load := b.Op("load")
	for i, t := range inst.Variables() {
		if i < len(inst.Results) || t.Class == nil || t.Tied || t.Fixed != 0 {
			continue
		}
		// A narrower view of a slot starts at its address only on a little-endian machine.
		if b.Tables.BigEndian && t.Type.Type.Bytes() != b.Tables.Classes[b.Tables.Classes[t.Class.ID].Holder].Bytes {
			continue
		}
		operands := inst.operandPrints()
		operands[i] = operationPrint(load, t.Type.Type, prim.Void).then(addressPrint(i)).then(0)
		// A meaning that ignores the operand has the same print with a load there.
		form := byMeaning[terms.fingerprint(operands)]
		if form != nil && i < len(form.Operands) && form.Operands[i].Kind == target.Address {
			inst.Folds = append(inst.Folds, target.Fold{Operand: uint8(i), Inst: form.Opcode, Bytes: t.Type.Type.Bytes(), Align: form.Align})
		}
	}
}

func (b *builder) findZeroExtension(inst *Inst) {
	if len(inst.Statements) != 1 || len(inst.Results) != 1 || len(inst.Inputs) != 1 || inst.Inputs[0].Class == nil {
		return
	}
	from, to := inst.Inputs[0], inst.Results[0]
	value := inst.Statements[0].Value
	class := &b.Tables.Classes[from.Class.ID]
	copies := value == from && from.Class == to.Class
	extends := value.Kind == Apply && value.Op.Name == "zext" && inst.isExtension() && b.Tables.Classes[to.Class.ID].Holder == class.Holder
	if (copies || extends) && class.ZeroesHolder && !inst.Is(target.HasEffects) {
		inst.Traits |= target.ZeroExtends
	}
}

// checkShorter refuses a form that cannot always stand for inst. Only ties, registers and flags are looked at later.
func (b *builder) checkShorter(inst, shorter *Inst) {
	refuse := func(why string) {
		failAt(inst.Record, "Shorter", "%s cannot stand for %s: %s", shorter.Name, inst.Name, why)
	}
	switch {
	case shorter.When.Has&^b.Implied(inst.When.Has) != 0 || shorter.When.Lacks&^inst.When.Lacks != 0:
		refuse("it needs other features")
	case shorter.Guard != nil || inst.Guard != nil:
		refuse("one of them has a Guard")
	case len(shorter.Results) != len(inst.Results):
		refuse("it has other results")
	case slices.ContainsFunc(shorter.Clobbers, func(r target.Reg) bool { return !slices.Contains(inst.Clobbers, r) }):
		refuse("it destroys more registers")
	case inst.Traits&^shorter.Traits&(target.Stores|target.HasEffects|target.Calls|target.Branches|target.Leaves) != 0:
		refuse("it does less")
	case shorter.Traits&^inst.Traits&^(target.WritesFlags|target.ZeroExtends) != 0 || shorter.Align > inst.Align:
		refuse("it does more, or promises less")
	}
	for _, t := range shorter.Variables() {
		at := slices.IndexFunc(inst.Variables(), func(own *Term) bool { return own.Name == t.Name })
		if at < 0 {
			continue
		}
		own := inst.Variables()[at]
		if t.Mode != nil && own.Mode != nil && t.table != own.table || t.Immediate != nil && own.Immediate != nil && !t.Immediate.includes(own.Immediate) {
			refuse("it does not take every value of " + t.brief())
		}
		if at < len(inst.Results) && t.Class != nil && b.Tables.Classes[own.Class.ID].ZeroesHolder && !inst.Is(target.KeepsHolder) && !b.Tables.Classes[t.Class.ID].ZeroesHolder {
			refuse("it does not clear the rest of " + t.brief())
		}
	}
}

func (imm *Immediate) includes(other *Immediate) bool {
	plain := stated(imm.Record, "Accepts") == nil && !imm.Record.IsA("NamedImmediate")
	return imm.Record == other.Record || plain && (!imm.Ranged || other.Ranged && imm.Min <= other.Min && other.Max <= imm.Max)
}

func (inst *Inst) addShorter(shorter *Inst) {
	form := target.Shorter{Inst: shorter.Opcode}
	for i, t := range shorter.Variables() {
		from := slices.IndexFunc(inst.Variables(), func(own *Term) bool { return own.Name == t.Name })
		if from < 0 || inst.Operands[from].Kind != shorter.Operands[i].Kind {
			failAt(inst.Record, "Shorter", "%s has no operand like $%s of %s", inst.Name, t.Name, shorter.Name)
		}
		form.From = append(form.From, uint8(from))
	}
	inst.Shorter = append(inst.Shorter, form)
	if x, y := inst.Commutes[0], inst.Commutes[1]; x != y && inst.Negates == 0 {
		exchanged := target.Shorter{Inst: form.Inst, From: slices.Clone(form.From)}
		for i, from := range form.From {
			if from == x || from == y {
				exchanged.From[i] = x + y - from
			}
		}
		inst.Shorter = append(inst.Shorter, exchanged)
	}
}
