package printer

import (
	"strings"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

// short is a text with its length in the last byte. It is copied whole, which takes no call.
type short [16]byte

const maxShort = len(short{}) - 1

func shortOf(text string) (s short) {
	s[maxShort] = byte(copy(s[:maxShort], text))
	return s
}

// appendTo needs room for all of s.
func (s *short) appendTo(out []byte) []byte {
	*(*short)(out[len(out):cap(out)]) = *s
	return out[:len(out)+int(s[maxShort])]
}

// piece is some text and the hole that follows it.
type piece struct {
	text short
	hole hole
	at   uint8 // the operand that fills it
	// table is a class, an enumeration, a format or an address mode. A register lies some words after that in the operand.
	table, words uint8
	// names is where those of the class start in templates.registers.
	names int32
}

type hole uint8

const (
	noHole hole = iota
	registerHole
	// sourceHole is a register whose name may be long, or on a machine with waves a constant.
	sourceHole
	signedHole
	// nonZeroHole is signedHole, but prints zero as nothing.
	nonZeroHole
	unsignedHole
	signedFormatHole
	unsignedFormatHole
	namedHole
	addressHole
	scaleHole
	targetHole
	uniqueHole
	// endHole is that of a template's last piece.
	endHole
)

// template is the place of its first piece, or zero.
type template int32

// templates cuts texts into pieces, each when it is first printed.
type templates struct {
	description *target.Description
	pieces      []piece // the first is unused
	registers   []short

	byOpcode, farByOpcode []template
	byForm                [][]template // of each address mode
	// byClass has 1 + where each class starts in registers, or -1 if some name is too long for that.
	byClass []int32
}

func (t *templates) start(d *target.Description) {
	const usualPieces = 512
	t.description = d
	t.pieces = make([]piece, 1, usualPieces)
	t.byOpcode = make([]template, len(d.Insts))
	t.byForm = make([][]template, len(d.AddressModes))
	t.byClass = make([]int32, len(d.Classes))
}

func (t *templates) ofInst(opcode target.Opcode) template {
	if t.byOpcode[opcode] == 0 {
		info := &t.description.Insts[opcode]
		t.byOpcode[opcode] = t.addInst(info, info.Asm)
	}
	return t.byOpcode[opcode]
}

func (t *templates) ofFar(opcode target.Opcode) template {
	if t.farByOpcode == nil {
		t.farByOpcode = make([]template, len(t.byOpcode))
	}
	if t.farByOpcode[opcode] == 0 {
		info := &t.description.Insts[opcode]
		t.farByOpcode[opcode] = t.addInst(info, info.Far)
	}
	return t.farByOpcode[opcode]
}

func (t *templates) ofForm(mode uint8, form int) template {
	if forms := t.byForm[mode]; forms != nil {
		return forms[form]
	}
	m := &t.description.AddressModes[mode]
	for i := range m.Forms {
		t.byForm[mode] = append(t.byForm[mode], t.addForm(m, &m.Forms[i]))
	}
	return t.byForm[mode][form]
}

// add cuts a text at each dollar sign. A function makes a hole of some bytes that follow, or of none if the next stands for itself.
func (t *templates) add(text []byte, holeOf func(rest []byte) (p piece, length int)) template {
	first := template(len(t.pieces))
	var before short
	end := func(p piece) {
		p.text, before = before, short{}
		t.pieces = append(grow.Room(t.pieces, 1), p)
	}
	for i := 0; i < len(text); i++ {
		if text[i] == '$' && i+1 < len(text) {
			i++
			if p, length := holeOf(text[i:]); length > 0 {
				end(p)
				i += length - 1
				continue
			}
		}
		if int(before[maxShort]) == maxShort {
			end(piece{})
		}
		before[before[maxShort]] = text[i]
		before[maxShort]++
	}
	end(piece{hole: endHole})
	return first
}

func (t *templates) addInst(info *target.Inst, asm string) template {
	var buffer [128]byte
	return t.add(appendLaidOut(buffer[:0], asm), func(rest []byte) (piece, int) {
		switch c := rest[0]; {
		case c == 't':
			return piece{hole: targetHole}, 1
		case c == 'u':
			return piece{hole: uniqueHole}, 1
		case '0' <= c && c <= '9':
			return t.operandPiece(info, int(c-'0'), rest)
		}
		return piece{}, 0
	})
}

// appendLaidOut indents the lines that are no labels, and puts a tab after their mnemonics.
func appendLaidOut(out []byte, asm string) []byte {
	for line := range strings.Lines(asm) {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		if !strings.HasSuffix(line, ":") {
			out = append(out, '\t')
			if end := strings.IndexAny(line, " \t"); end >= 0 {
				out = append(append(out, line[:end]...), '\t')
				line = strings.TrimSpace(line[end:])
			}
		}
		out = append(append(out, line...), '\n')
	}
	return out
}

// operandPiece makes a hole of a text that starts with an operand's digit, and returns how much of the text that takes.
func (t *templates) operandPiece(info *target.Inst, i int, text []byte) (p piece, length int) {
	d, o := t.description, &info.Operands[i]
	p = piece{at: uint8(mir.OperandIndex(info, i)), table: o.Table}
	switch hasFormat := d.FormatOf(o) != nil; {
	case hasFormat && o.Kind == target.Signed:
		p.hole = signedFormatHole
	case hasFormat:
		p.hole = unsignedFormatHole
	case o.Kind == target.Signed || o.Kind == target.Symbol:
		p.hole = signedHole
	case o.Kind == target.Unsigned:
		p.hole = unsignedHole
	case o.Kind == target.Named:
		p.hole = namedHole
	case o.Kind == target.Address:
		p.hole = addressHole
	case d.Wave.Lanes != 0:
		return wavePiece(&d.Wave, p.at, o.Class, text)
	default:
		p = t.registerPiece(p.at, o.Class)
	}
	return p, 1
}

// wavePiece is for a machine with waves, where the operand may be a constant and the text may pick one word of a tuple.
func wavePiece(w *target.Wave, at uint8, class target.ClassID, text []byte) (p piece, length int) {
	if len(text) < 3 || text[1] != '.' || text[2] < '0' || text[2] >= '0'+target.MaxWords {
		return piece{hole: sourceHole, at: at, table: uint8(class)}, 1
	}
	words := w.Scalars[0]
	if w.Classes[class].Vector {
		words = w.Vectors[0]
	}
	return piece{hole: sourceHole, at: at, table: uint8(words), words: text[2] - '0'}, 3
}

func (t *templates) registerPiece(at uint8, class target.ClassID) piece {
	if t.byClass[class] == 0 {
		t.byClass[class] = int32(len(t.registers)) + 1
		for _, name := range t.description.Classes[class].Names {
			t.registers = append(t.registers, shortOf(name))
			if len(name) > maxShort {
				t.byClass[class] = -1
			}
		}
	}
	if t.byClass[class] < 0 {
		return piece{hole: sourceHole, at: at, table: uint8(class)}
	}
	return piece{hole: registerHole, at: at, names: t.byClass[class] - 1}
}

// addForm counts operands from the address's base.
func (t *templates) addForm(mode *target.AddressMode, form *target.AddressForm) template {
	return t.add([]byte(form.Text), func(rest []byte) (piece, int) {
		switch c := rest[0]; {
		case c == 'b':
			return t.registerPiece(0, mode.Class), 1
		case c == 'i':
			return t.registerPiece(1, form.IndexClass), 1
		case c == 's':
			return piece{hole: scaleHole, at: 1}, 1
		case c == 'd' && form.OmitZero:
			return piece{hole: nonZeroHole, at: 2}, 1
		case c == 'd':
			return piece{hole: signedHole, at: 2}, 1
		}
		return piece{}, 0
	})
}
