package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/model/meaning"
	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/internal/support/operand"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

// insts holds each instruction that has bits against the forms of its lines.
func (b *bitChecker) insts() {
	// Reserved registers hold no values, so any text may use them.
	allocated := map[string]target.Reg{}
	for _, class := range b.Tables.Classes {
		for _, reg := range class.Regs {
			allocated[class.Names[reg]] = reg
			allocated[b.Tables.Registers[reg].Name+" "] = reg
		}
	}
	for _, inst := range b.Insts {
		if inst.Assembled != nil {
			b.uncoveredOperands(inst)
			b.hiddenRegisters(inst, allocated)
		}
	}
}

// uncoveredOperands tries each register in each operand, the ends of each range, and where the forms' ranges end.
func (b *bitChecker) uncoveredOperands(inst *model.Inst) {
	if b.hasWaves() {
		return // there, the operands of a class do not all go together
	}
	turns := 4
	for _, o := range inst.Operands {
		turns = max(turns, len(b.Tables.Classes[o.Class].Regs))
	}
	b.encoder.Reset(&b.Tables, ^inst.When.Lacks)
	defer func() { b.sampler.Turn = 0 }()
	var code encode.Code
	try := func(operands []operand.Operand, ok bool) {
		code.Bytes, code.Fixups = code.Bytes[:0], code.Fixups[:0]
		if ok && b.encoder.Inst(&code, inst.Opcode, operands, 0) != nil {
			text := encode.InstText(&b.Tables, inst.Opcode, operands, encode.Spelling{Symbol: "symbol", Block: "label"})
			b.report(tdlang.Error, "covers", inst.Record, fmt.Sprintf("%s may be %q, which no form can encode", inst.Name, text))
		}
	}
	for b.sampler.Turn = 1; b.sampler.Turn <= turns; b.sampler.Turn++ {
		try(meaning.SampleOperands(b.sampler, inst))
	}
	b.sampler.Turn = 1
	for i, o := range inst.Operands {
		if o.Kind != target.Signed && o.Kind != target.Unsigned {
			continue
		}
		for _, start := range inst.Assembled.Gaps(operand.Index(&inst.Inst, i)) {
			// Of two numbers in a row, one is no multiple of anything.
			try(meaning.SampleOperandsFrom(b.sampler, inst, i, start))
			try(meaning.SampleOperandsFrom(b.sampler, inst, i, start+1))
		}
	}
}

// isFixedIn reports whether an operand always takes a register. On a machine with waves, a tuple is named by its first.
func (b *bitChecker) isFixedIn(o target.Operand, r target.Reg) bool {
	if b.Tables.Wave.Lanes == 0 || o.Fixed == 0 {
		return o.Fixed == r
	}
	return r >= o.Fixed && int(r-o.Fixed) < b.Tables.Classes[o.Class].Bytes/target.WordBytes
}

// hiddenRegisters reports a register that an instruction's lines use, and of which the allocator would not know.
func (b *bitChecker) hiddenRegisters(inst *model.Inst, allocated map[string]target.Reg) {
	// The convention says what a real call or a return uses.
	if inst.Is(target.Returns) || inst.Is(target.Calls) && inst.Record.Value("Calls") != tdlang.Bit(true) {
		return
	}
	var used []string
	for _, line := range encode.Lines(&b.Tables.Syntax, inst.Asm+"\n"+inst.Far) {
		operands := line[len(encode.FirstWord(line)):]
		used = append(used, strings.FieldsFunc(operands, func(c rune) bool { return strings.ContainsRune(" \t,(){}*|-", c) })...)
	}
	used = b.appendImplicit(used, inst)
	for _, name := range used {
		reg := allocated[name]
		isOperand := slices.ContainsFunc(inst.Operands, func(o target.Operand) bool { return b.isFixedIn(o, reg) })
		if reg != 0 && !isOperand && !slices.Contains(inst.Clobbers, reg) {
			message := fmt.Sprintf("%s uses %s, which is neither a Fixed operand nor among its Clobbers", inst.Name, b.Tables.Registers[reg].Name)
			b.report(tdlang.Error, "hides", inst.Record, message)
		}
	}
}

// appendImplicit appends the registers that the last way of each line of a sequence uses without naming
// them. Each is its record's name and a space, which no word of a text is.
func (b *bitChecker) appendImplicit(used []string, inst *model.Inst) []string {
	for _, form := range inst.Assembled.LastForms() {
		if r := b.FormRecords[form]; r != nil && r.IsA("InstForm") {
			implicit, _ := r.Value("Implicit").(tdlang.List)
			for _, register := range implicit {
				used = append(used, register.String()+" ")
			}
		}
	}
	return used
}
