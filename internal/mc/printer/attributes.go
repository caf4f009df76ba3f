package printer

import (
	"github.com/tdgen/tdgen/internal/mc/stream"
	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/runtime/target"
)

// buildAttributes says what the file's code needs. An assembler then refuses all else, so nothing
// is said if some instruction has no bits: that may be of an extension which the attributes do not name.
func (p *Printer) buildAttributes() {
	d := p.description
	if d.Objects.Attributes.Section == "" || len(p.module.Functions) == 0 {
		return
	}
	for opcode := target.FirstOpcode; int(opcode) < len(d.Insts); opcode++ {
		if !encode.HasBits(d, opcode) {
			return
		}
	}
	for _, a := range stream.BuildAttributes(d, p.Features, nil) {
		p.write("\t.attribute\t")
		p.number(int64(a.Tag))
		p.write(", ")
		if a.Text != "" {
			p.Text = appendString(p.Text, a.Text)
		} else {
			p.number(a.Number)
		}
		p.line()
	}
}
