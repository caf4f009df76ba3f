package encode

import (
	"encoding/binary"
	"fmt"
	"math/bits"

	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/internal/support/operand"
	"github.com/tdgen/tdgen/runtime/target"
)

// Encoder appends instructions to code, by running a target.Program. It serves one goroutine, after Reset.
type Encoder struct {
	description *target.Description
	tables      *target.Encodings
	features    target.FeatureSet

	// These belong to the instruction at hand.
	reach Reach
	// localReach is the reach for the instruction's own labels.
	localReach Reach
	labels     [maxLabels]int32
	printed    []operand.Operand

	trial *trial // nil until the first Instruction
}

const (
	maxLabels = 32
	// chunkBytes is how many bytes the two words of a recipe hold.
	chunkBytes = 16
	allRecipes = ^uint64(0)
)

// Reset readies the encoder for a processor.
func (e *Encoder) Reset(d *target.Description, features target.FeatureSet) {
	e.description = d
	e.tables = &d.Encodings
	e.features = features
}

// HasBits reports whether an instruction can be encoded.
func HasBits(d *target.Description, opcode target.Opcode) bool {
	return int(opcode) < len(d.Encodings.Insts) && d.Encodings.Insts[opcode].First != 0
}

// Longest bounds the bytes of an instruction that has bits.
func Longest(d *target.Description, opcode target.Opcode) int {
	return int(d.Encodings.Insts[opcode].Longest)
}

// Inst appends a finished machine instruction. The runtime's own opcodes have no bytes.
func (e *Encoder) Inst(code *Code, opcode target.Opcode, operands []operand.Operand, reach Reach) error {
	tables := e.tables
	if int(opcode) >= len(tables.Insts) || tables.Insts[opcode].First == 0 {
		return e.refusal(opcode, 0)
	}
	plan := &tables.Insts[opcode]
	start := plan.First
	if plan.PickerCount != 0 {
		var variant uint32
		variant, operands = e.variantOf(tables.Pickers[plan.Pickers:plan.Pickers+uint32(plan.PickerCount)], operands)
		start += variant
	}
	e.reach = reach
	p := &tables.Program
	if s := &p.Steps[start]; s.Lines == 0 && e.take(code, p, s, operands, allRecipes) || e.whole(code, p, start, operands) {
		return nil
	}
	return e.refusal(opcode, reach)
}

func (e *Encoder) refusal(opcode target.Opcode, reach Reach) error {
	switch name := e.description.Insts[opcode].Name; {
	case opcode < target.FirstOpcode:
		return nil
	case !HasBits(e.description, opcode):
		return fmt.Errorf("the instruction %s has no encoding", name)
	case reach == 0:
		return fmt.Errorf("the instruction %s has no encoding for its operands", name)
	}
	return ErrReach
}

// Statement appends a line that was parsed.
func (e *Encoder) Statement(code *Code, s *Statement, reach Reach) error {
	if s.IsConstant() {
		code.Bytes = append(code.Bytes, s.bytes...)
		return nil
	}
	e.reach = reach
	if e.whole(code, &s.program, s.start, nil) {
		return nil
	}
	if reach != 0 {
		return ErrReach
	}
	return errCombination
}

// take appends the first recipe of a step that applies, of those that are left. It calls nothing
// until its work is done, which keeps its values in registers.
func (e *Encoder) take(code *Code, p *target.Program, s *target.Step, operands []operand.Operand, left uint64) bool {
	for at, count := uint(s.Sieves), s.SieveCount; count > 0; at, count = at+1, count-1 {
		sieve := p.Sieves[at]
		left &= p.Masks[uint(sieve.Masks)+uint(p.Classes[keyOf(&operands[sieve.Operand])])]
	}
	first := uint(bits.TrailingZeros64(left))
	if first >= uint(s.RecipeCount) {
		return false
	}
	r := &p.Recipes[uint(s.Recipes)+first]
	l := &p.Layouts[r.Layout]
	low, high := r.Fixed[0]^s.Base<<(r.BaseShift%64), r.Fixed[1]
	for _, f := range l.Registers[:l.RegisterCount] {
		low ^= p.Bits[int(f.Table)+int(operands[f.Operand].ID)] << (f.Shift % 64)
	}
	if l.Masks[0]|l.Masks[1] != 0 {
		rotated := bits.RotateLeft64(uint64(operands[l.Immediate].Imm), int(l.Rotate))
		low ^= rotated & l.Masks[0]
		high ^= rotated & l.Masks[1]
	}
	start := len(code.Bytes)
	if l.MoveCount|l.BlankCount != 0 || cap(code.Bytes)-start < chunkBytes {
		return e.finish(code, p, s, operands, left, low, high)
	}
	putChunk(code.Bytes, start, low, high)
	code.Bytes = code.Bytes[:start+int(r.Size)]
	return true
}

// finish does the moves and the blanks of the first recipe that is left, whose last two words are begun.
// If one of those rules it out, it takes a later one.
func (e *Encoder) finish(code *Code, p *target.Program, s *target.Step, operands []operand.Operand, left, low, high uint64) bool {
	r := &p.Recipes[int(s.Recipes)+bits.TrailingZeros64(left)]
	l := &p.Layouts[r.Layout]
	start := len(code.Bytes)
	grow.Reserve(&code.Bytes, int(r.Size)+chunkBytes)
	ok := true
	if l.MoveCount == 0 {
		putChunk(code.Bytes, start, low, high)
	} else {
		ok = e.move(code, p, l, operands, low, high)
	}
	if !ok || l.BlankCount != 0 && !e.addFixups(code, p.Blanks[l.Blanks:l.Blanks+uint32(l.BlankCount)], operands) {
		return e.take(code, p, s, operands, left&(left-1))
	}
	code.Bytes = code.Bytes[:start+int(r.Size)]
	return true
}

// move runs the moves of a layout, and writes the bytes in the room behind the code.
func (e *Encoder) move(code *Code, p *target.Program, l *target.Layout, operands []operand.Operand, lastLow, lastHigh uint64) bool {
	at := len(code.Bytes)
	var number, low, high uint64
	moves := p.Moves[l.Moves : l.Moves+uint32(l.MoveCount)]
	for i := range moves {
		m := &moves[i]
		switch m.Load {
		case target.LoadRegister:
			number = p.Bits[int(m.Index)+int(operands[m.Operand].ID)]
		case target.LoadImmediate:
			number = uint64(operands[m.Operand].Imm)
		case target.LoadAgain:
		case target.LoadRanged, target.LoadScale:
			value := operands[m.Operand].Imm
			if m.Load == target.LoadScale {
				value = int64(operands[m.Operand].Scale())
			}
			var ok bool
			if number, ok = numberOf(&e.tables.Kinds[m.Index], value+m.Value); !ok {
				return false
			}
		case target.RequireWord:
			if low != uint64(m.Value) {
				return false
			}
			low = 0
		case target.RequireFeatures:
			if !(target.Condition{Has: target.FeatureSet(m.Masks[0]), Lacks: target.FeatureSet(m.Masks[1])}).Holds(e.features) {
				return false
			}
			continue
		default:
			putChunk(code.Bytes, at, low^m.Masks[0], high^m.Masks[1])
			at += chunkBytes
			low, high = 0, 0
			continue
		}
		rotated := bits.RotateLeft64(number, int(m.Rotate))
		low ^= rotated & m.Masks[0]
		high ^= rotated & m.Masks[1]
	}
	putChunk(code.Bytes, at, low^lastLow, high^lastHigh)
	return true
}

// putChunk writes two words in the room behind some bytes.
func putChunk(bytes []byte, at int, low, high uint64) {
	chunk := (*[chunkBytes]byte)(bytes[at : at+chunkBytes])
	binary.LittleEndian.PutUint64(chunk[:8], low)
	binary.LittleEndian.PutUint64(chunk[8:], high)
}

var referentKinds = [...]ValueKind{
	target.ToOperand:  Symbol,
	target.ToTarget:   Target,
	target.ToLabel:    Local,
	target.ToExternal: External,
	target.ToSymbol:   Symbol,
}

// addFixups appends those of the recipe that comes next, unless one lacks the reach.
func (e *Encoder) addFixups(code *Code, blanks []target.Blank, operands []operand.Operand) bool {
	if e.reach|e.localReach != 0 && !e.reaches(blanks) {
		return false
	}
	for i := range blanks {
		b := &blanks[i]
		if b.InAlias {
			continue
		}
		v := Value{referentKinds[b.Refers], b.Index, b.Addend}
		if b.Refers == target.ToOperand {
			v.Symbol = operands[b.Operand].ID
			v.Offset += operands[b.Operand].Imm
		}
		code.Fixups = append(code.Fixups, Fixup{v, len(code.Bytes) + int(b.At), b.Site})
	}
	return true
}

func (e *Encoder) reaches(blanks []target.Blank) bool {
	for i := range blanks {
		reach := e.reach
		if blanks[i].Refers == target.ToLabel {
			reach = e.localReach
		}
		if kind := &e.tables.Kinds[blanks[i].Kind]; e.tables.Fixups[kind.Fixup].InPlace && Reach(kind.Max) <= reach {
			return false
		}
	}
	return true
}
