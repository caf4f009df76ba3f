package printer

import (
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

// wavePiece adapts a register's piece to a machine with waves, where the operand may be a constant and
// the text after it may pick one word of a tuple. It returns how much of that text it takes.
func wavePiece(d *target.Description, class target.ClassID, p *piece, after string) int {
	w := &d.Wave
	if len(after) < 2 || after[0] != '.' || after[1] < '0' || after[1] >= '0'+target.MaxWords {
		p.hole = sourceHole
		return 0
	}
	words := w.Scalars[0]
	if w.Classes[class].Vector {
		words = w.Vectors[0]
	}
	p.names = d.Classes[words].Names[after[1]-'0':]
	return 2
}

func appendSource(out []byte, p *piece, o *mir.Operand) []byte {
	if o.Kind == mir.Imm {
		return appendInt(out, o.Imm)
	}
	return append(out, p.names[o.ID]...)
}
