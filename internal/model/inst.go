package model

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/internal/support/suggest"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/runtime/target/opdef"
	"github.com/tdgen/tdgen/tdlang"
)

// Inst is an instruction.
type Inst struct {
	target.Inst
	Record *tdlang.Record
	Opcode target.Opcode
	When   target.Condition
	// Results are the variables of the first Operands, and Inputs those of the rest,
	// followed by the flags if it reads them.
	Results, Inputs []*Term
	// Implicit holds the reserved registers that it reads without an operand.
	Implicit   []*Term
	Statements []Statement
	// Guard is nil, or the condition without which the statements do nothing.
	Guard *Term
	// Accepts holds the conditions that its immediates must meet, besides their ranges.
	Accepts []*Term
	Align   int
	// Assembled is nil unless it has bits.
	Assembled *encode.Assembled

	pattern *tdlang.Dag // the first statement, as written
}

// Statement sets a register or the flags to a value. Without To, the value is an effect.
type Statement struct{ To, Value *Term }

const maxInstOperands = 10

func (b *builder) readInsts() {
	b.eachAtOnce("Inst", func(index int, r *tdlang.Record) func() {
		if index > math.MaxUint16-int(target.FirstOpcode) {
			failf("a target has too many instructions")
		}
		inst := &Inst{Record: r, Opcode: target.FirstOpcode + target.Opcode(index), When: b.condition(r), Align: alignment(r, "Align")}
		inst.Name, inst.Clobbers = r.Name(), listOf(r, "Clobbers", b.reg)
		s := b.newScope()
		s.binds = true
		inst.Statements = listOf(r, "Meaning", func(d *tdlang.Dag) Statement {
			inst.pattern = cmp.Or(inst.pattern, d)
			return s.statement(d)
		})
		if guard := stated(r, "Guard"); guard != nil {
			inst.Guard = s.term(guard)
		}
		s.defaultTypes()
		s.settleTypes(nil)
		if slices.ContainsFunc(s.terms, func(t *Term) bool { return t.Kind > Width }) {
			failf("the meaning of an instruction cannot use known_zeros or sign_bits")
		}
		inst.Accepts = s.accepts
		b.findOperands(inst, s.terms)
		inst.findTraits()
		inst.checkGuard()
		inst.Asm = inst.template(text(r, "Asm"))
		b.readFar(inst)
		return func() { b.insts[r], b.Insts = inst, append(b.Insts, inst) }
	})
	if len(b.faults) > 0 {
		return
	}
	b.relateInsts()
	b.findFills()
	b.Tables.Insts = make([]target.Inst, target.FirstOpcode)
	b.Tables.Insts[target.AssemblyOpcode].Traits = target.AssemblyTraits
	for _, inst := range b.Insts {
		b.Tables.Insts = append(b.Tables.Insts, inst.Inst)
		if syntax := &b.Tables.Syntax; inst.Reach != 0 && (syntax.BranchReach == 0 || inst.Reach < syntax.BranchReach) {
			syntax.BranchReach = inst.Reach
		}
	}
}

func (b *builder) readFar(inst *Inst) {
	r := inst.Record
	far, reach := text(r, "Far"), ranged(r, "Reach", 0, math.MaxInt32)
	if far == "" {
		if reach != 0 {
			failAt(r, "Reach", "Reach would be ignored, as %s has no Far text", inst.Name)
		}
		return
	}
	inst.Far = inst.template(far)
	inst.Reach = cmp.Or(reach, b.branchReach)
	if !printsTarget(inst.Asm) || inst.Reach == 0 {
		failAt(r, "Far", "Far needs an instruction that goes to $target, and a Reach or a Target with a BranchReach")
	}
}

func (s *scope) statement(d *tdlang.Dag) Statement {
	if d.Operator.String() != "set" {
		effect := s.term(d)
		if effect.Kind != Apply || effect.Op.Pure() {
			failf("%s has no effect; a result is written as (set CLASS:$d, ...)", effect)
		}
		return Statement{Value: effect}
	}
	if len(d.Args) != 2 {
		failf("set takes a register and a value")
	}
	// The flags that are written are not the ones that the value reads.
	outer := s.names
	s.names = map[string]*Term{}
	to := s.argument(d.Args[0])
	s.names = outer
	if to.Class == nil && !to.IsFlags {
		failf("set needs a register class, a Fixed register or the flags, but has %s", d.Args[0])
	}
	if to.Tied {
		failf("tied marks the input that shares a result's register, but %s is a result", to.brief())
	}
	if !to.IsFlags {
		s.named(to.Name, to)
	}
	value := s.argument(d.Args[1])
	s.wishes = append(s.wishes, func() { s.unify(to.tv, value.tv) })
	return Statement{to, value}
}

// IsSymbol reports whether the term is the address of a symbol, which an instruction can print.
func (t *Term) IsSymbol() bool {
	return t.Kind == Apply && t.Op.Symbolic
}

func (b *builder) findOperands(inst *Inst, terms []*Term) {
	var written []*Term
	for _, st := range inst.Statements {
		written = append(written, st.To)
		switch {
		case st.To == nil:
		case st.To.IsFlags:
			inst.Traits |= target.WritesFlags
		case st.To.Name != "":
			kind := target.Def
			if st.To.Early {
				kind = target.EarlyDef
			}
			inst.Results = append(inst.Results, st.To)
			inst.Operands = append(inst.Operands, target.Operand{Kind: kind, Class: st.To.Class.ID, Fixed: st.To.Fixed})
		case st.To.Fixed == 0:
			failf("a result in %s needs a name", st.To.Class.Record)
		case slices.Contains(b.Tables.Classes[st.To.Class.ID].Regs, st.To.Fixed):
			inst.Clobbers = append(inst.Clobbers, st.To.Fixed)
		}
	}
	var flags []*Term
	for _, t := range terms {
		switch {
		case slices.Contains(written, t):
			if slices.ContainsFunc(inst.Statements, func(st Statement) bool { return st.Value == t || st.Value.Uses(t) > 0 }) {
				failf("the result %s is used as an input; give the input a name of its own, in (tied ...)", t.brief())
			}
		case t.IsFlags:
			flags = append(flags, t)
			inst.Traits |= target.ReadsFlags
		case t.Kind == Variable && t.Name == "" && t.Fixed != 0 && !slices.Contains(b.Tables.Classes[t.Class.ID].Regs, t.Fixed):
			inst.Implicit = append(inst.Implicit, t)
		case t.Kind == Variable || t.IsSymbol():
			inst.Operands = append(inst.Operands, b.inputOperand(inst, t))
			inst.Inputs = append(inst.Inputs, t)
		}
	}
	inst.Inputs = append(inst.Inputs, flags...)
	if len(inst.Operands) > maxInstOperands || len(flags) > 1 {
		failf("an instruction has at most %d operands, and one name for the flags", maxInstOperands)
	}
}

func (b *builder) inputOperand(inst *Inst, t *Term) target.Operand {
	switch {
	case t.Name == "":
		failf("each input needs a name")
	case t.Tied && (len(inst.Results) == 0 || slices.ContainsFunc(inst.Inputs, func(o *Term) bool { return o.Tied })):
		failf("one input can be tied, to a result")
	case t.Class != nil:
		return target.Operand{Kind: target.Use, Class: t.Class.ID, Fixed: t.Fixed, Tied: t.Tied, TiedTo: inst.tiedTo(t)}
	case t.Mode != nil:
		return target.Operand{Kind: target.Address, Table: t.table}
	case t.IsSymbol():
		return target.Operand{Kind: target.Symbol}
	case t.Immediate == nil:
		failf("%s needs a register class, an immediate or an address mode, as in CLASS:%s", t.brief(), t.brief())
	case t.Type.Type.Width() > 64:
		failf("an immediate of type %s is not supported", t.Type.Type)
	case t.Immediate.Record.IsA("NamedImmediate"):
		return target.Operand{Kind: target.Named, Table: b.enums[t.Immediate.Record]}
	case t.Immediate.Unsigned:
		return target.Operand{Kind: target.Unsigned, Table: b.formatTable(t.Immediate)}
	}
	return target.Operand{Kind: target.Signed, Table: b.formatTable(t.Immediate)}
}

// tiedTo returns the index of the result to which an input is tied.
func (inst *Inst) tiedTo(input *Term) uint8 {
	at := slices.IndexFunc(inst.Results, func(result *Term) bool { return result.Name == input.tiedTo })
	if at < 0 && input.tiedTo != "" {
		failf("%s is tied to $%s, which is no result", input.brief(), input.tiedTo)
	}
	return uint8(max(at, 0))
}

var controlTraits = map[string]target.InstTraits{
	"call": target.Calls, "brcond": target.Branches, "br": target.Leaves, "indirect_br": target.Leaves, "unreachable": target.Leaves,
	"ret": target.Leaves | target.Returns, "tail_call": target.Leaves | target.Returns,
}

func (inst *Inst) findTraits() {
	set := func(trait target.InstTraits, holds bool) {
		if holds {
			inst.Traits |= trait
		}
	}
	set(target.HasEffects, flag(inst.Record, "HasEffects"))
	set(target.Calls|target.HasEffects, flag(inst.Record, "Calls"))
	set(target.KeepsHolder, flag(inst.Record, "KeepsHolder"))
	for _, st := range inst.Statements {
		set(target.HasEffects, st.To != nil && st.To.Name == "" && !st.To.IsFlags && !slices.Contains(inst.Clobbers, st.To.Fixed))
		st.Value.Walk(func(t *Term) {
			if t.Kind == Apply {
				inst.Traits |= controlTraits[t.Op.Name]
				set(target.Loads, t.Op.Is(opdef.Reads))
				set(target.Stores|target.HasEffects, t.Op.Is(opdef.Writes))
			}
		})
	}
}

// Variables returns the variable of each of Operands.
func (inst *Inst) Variables() []*Term {
	return append(slices.Clone(inst.Results), inst.Inputs...)[:len(inst.Operands)]
}

var placeholder = regexp.MustCompile(`\$(\$|\{\w*\}|\w*)`)

func printsTarget(template string) bool {
	return strings.Contains(strings.ReplaceAll(template, "$$", ""), "$t")
}

// template replaces the names in an instruction's text by what target.Inst.Asm has for them.
func (inst *Inst) template(asm string) string {
	codes := map[string]string{"$": "$$", "unique": "$u"}
	if inst.Is(target.Branches | target.Leaves) {
		codes["target"] = "$t"
	}
	names := []string{"target", "unique"}
	for i, t := range inst.Variables() {
		codes[t.Name], names = fmt.Sprintf("$%d", i), append(names, t.Name)
	}
	out := placeholder.ReplaceAllStringFunc(asm, func(match string) string {
		name := strings.Trim(match[1:], "{}")
		if codes[name] == "" {
			failf("the text %q names %s, which is no operand%s", asm, match, suggest.Hint(name, slices.Values(names)))
		}
		return codes[name]
	})
	printed := strings.ReplaceAll(out, "$$", "")
	for i, t := range inst.Variables() {
		tiedIsPrinted := slices.ContainsFunc(inst.Inputs, func(t *Term) bool {
			return t.Tied && int(inst.tiedTo(t)) == i && strings.Contains(printed, codes[t.Name])
		})
		if t.Fixed == 0 && !t.Tied && !tiedIsPrinted && !strings.Contains(printed, codes[t.Name]) {
			failf("the text %q leaves out the operand $%s", asm, t.Name)
		}
	}
	if (inst.Is(target.Branches) || inst.only("br") != nil) && !printsTarget(out) {
		failf("the text %q of a branch leaves out $target", asm)
	}
	return out
}
