package printer

import (
	"strings"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

// piece is some text and the hole that follows it.
type piece struct {
	text     string
	hole     hole
	at       int32    // the operand that fills it
	names    []string // of registers, or of an enumeration's values
	mode     *target.AddressMode
	declared *target.Operand // that has a format
}

type hole uint8

const (
	noHole hole = iota
	registerHole
	signedHole
	unsignedHole
	formattedHole
	namedHole
	addressHole
	targetHole
	uniqueHole
	sourceHole // a register or a constant
)

// parseTemplate cuts an instruction's text into pieces. The result is never nil.
func parseTemplate(d *target.Description, info *target.Inst) []piece {
	pieces := []piece{}
	var text []byte
	for rest := layOut(info.Asm); rest != ""; rest = rest[1:] {
		if rest[0] != '$' || len(rest) == 1 {
			text = append(text, rest[0])
			continue
		}
		rest = rest[1:]
		var p piece
		switch c := rest[0]; {
		case c == 't':
			p.hole = targetHole
		case c == 'u':
			p.hole = uniqueHole
		case '0' <= c && c <= '9':
			p = operandPiece(d, info, int(c-'0'))
			if d.Wave.Lanes != 0 && p.hole == registerHole {
				rest = rest[wavePiece(d, info.Operands[c-'0'].Class, &p, rest[1:]):]
			}
		default:
			text = append(text, c)
			continue
		}
		p.text, text = string(text), text[:0]
		pieces = append(pieces, p)
	}
	return append(pieces, piece{text: string(text)})
}

// layOut indents the lines that are no labels, and puts a tab after their mnemonics.
func layOut(asm string) string {
	var out strings.Builder
	for line := range strings.Lines(asm) {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		if !strings.HasSuffix(line, ":") {
			out.WriteByte('\t')
			if end := strings.IndexAny(line, " \t"); end >= 0 {
				line = line[:end] + "\t" + strings.TrimSpace(line[end:])
			}
		}
		out.WriteString(line + "\n")
	}
	return out.String()
}

func operandPiece(d *target.Description, info *target.Inst, i int) piece {
	p := piece{at: int32(mir.OperandIndex(info, i))}
	o := &info.Operands[i]
	if d.FormatOf(o) != nil {
		p.hole, p.declared = formattedHole, o
		return p
	}
	switch o.Kind {
	case target.Def, target.EarlyDef, target.Use:
		p.hole, p.names = registerHole, d.Classes[o.Class].Names
	case target.Signed, target.Symbol:
		p.hole = signedHole
	case target.Unsigned:
		p.hole = unsignedHole
	case target.Named:
		p.hole, p.names = namedHole, d.Enums[o.Table].Names
	case target.Address:
		p.hole, p.mode = addressHole, &d.AddressModes[o.Table]
		p.names = d.Classes[p.mode.Class].Names
	}
	return p
}
