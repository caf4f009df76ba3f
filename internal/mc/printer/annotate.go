package printer

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/tdgen/tdgen/internal/core/mir"
)

const (
	annotationColumn = 44
	tabWidth         = 8
)

// annotate adds a comment with an instruction's pattern to the last line of its text, which starts at start.
func (p *Printer) annotate(out []byte, start int, inst *mir.Inst) []byte {
	if inst.Rule == 0 || len(out) == start {
		return out
	}
	out = bytes.TrimSuffix(out, []byte{'\n'})
	column := 0
	for _, b := range out[bytes.LastIndexByte(out, '\n')+1:] {
		if column++; b == '\t' {
			column = (column + tabWidth - 1) / tabWidth * tabWidth
		}
	}
	rule := &p.description.Rules[inst.Rule-1]
	comment := strings.ReplaceAll(rule.Place+": "+rule.Name, "\n", " ")
	return fmt.Appendf(out, "%*s%s %s\n", max(annotationColumn-column, 1), "", p.description.Syntax.Comment, comment)
}
