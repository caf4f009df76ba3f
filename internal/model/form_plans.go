package model

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/runtime/target"
)

// planInsts assembles the text of each instruction against the forms.
func (b *builder) planInsts() {
	if len(b.Tables.Encodings.Forms) == 0 {
		return
	}
	planner := encode.NewPlanner(&b.Tables)
	bad := make([]*encode.BadLine, len(b.Insts))
	// The mnemonics of the instructions that are real, but have no form.
	unencoded := map[string]bool{}
	for i, inst := range b.Insts {
		inst.Assembled, bad[i] = planner.Plan(inst.Opcode, target.Condition{Has: b.Implied(inst.When.Has), Lacks: inst.When.Lacks})
		if bad[i] != nil && bad[i].Unknown && len(encode.Lines(&b.Tables.Syntax, inst.Asm)) == 1 && inst.Far == "" {
			unencoded[encode.FirstWord(bad[i].Text)] = true
		}
	}
	planner.Finish()
	if len(b.records.DerivedFrom("PartlyEncoded")) > 0 {
		return
	}
	for i, inst := range b.Insts {
		if bad[i] != nil && !unencoded[encode.FirstWord(bad[i].Text)] {
			b.guard(inst.Record.Pos(), inst.Record.Origins, func() {
				failf("no form takes the line %q of %s: %s", inst.withNames(bad[i].Text), inst.Name, bad[i].Message)
			})
		}
	}
}

// withNames puts the names of an instruction's operands for their numbers.
func (inst *Inst) withNames(line string) string {
	var pairs []string
	for i, t := range slices.Backward(inst.Variables()) {
		pairs = append(pairs, "\x00"+strconv.Itoa(i), "$"+t.Name)
	}
	return strings.NewReplacer(pairs...).Replace(line)
}
