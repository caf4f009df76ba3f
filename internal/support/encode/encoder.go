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
	return int(opcode) < len(d.Encodings.Program.Insts) && d.Encodings.Program.Insts[opcode].First != 0
}

// Longest bounds the bytes of an instruction that has bits.
func Longest(d *target.Description, opcode target.Opcode) int {
	return int(d.Encodings.Program.Insts[opcode].Longest)
}

// Inst appends a finished machine instruction. The runtime's own opcodes have no bytes.
func (e *Encoder) Inst(code *Code, opcode target.Opcode, operands []operand.Operand, reach Reach) error {
	if reach != 0 {
		return e.inAnyWay(code, opcode, operands, reach)
	}
	if begun := e.Begin(code, opcode, operands); !begun.IsDone {
		return e.Finish(code, opcode, operands, begun)
	}
	return nil
}

// Begun is how far an instruction has got.
type Begun struct {
	// IsDone is set if it is appended, and has no fixups.
	IsDone bool
	// Otherwise the first recipe that is left of a step, if any, lies in the room behind the code, but for its moves and blanks.
	step uint32
	left uint64
}

// Begin is the part of Inst that suffices for most instructions, for a caller that has many.
func (e *Encoder) Begin(code *Code, opcode target.Opcode, operands []operand.Operand) Begun {
	return begin(&e.tables.Program, code, opcode, 0, allRecipes, operands)
}

// Finish is the rest of Inst, with a reach of zero.
func (e *Encoder) Finish(code *Code, opcode target.Opcode, operands []operand.Operand, begun Begun) error {
	e.reach = 0
	if begun.left != 0 && e.finish(code, &e.tables.Program, begun, operands) {
		return nil
	}
	return e.inAnyWay(code, opcode, operands, 0)
}

func (e *Encoder) inAnyWay(code *Code, opcode target.Opcode, operands []operand.Operand, reach Reach) error {
	if !HasBits(e.description, opcode) {
		return e.refusal(opcode, 0)
	}
	p := &e.tables.Program
	plan := &p.Insts[opcode]
	variant, operands := e.variantOf(p.Pickers[plan.Pickers:plan.Pickers+uint32(plan.PickerCount)], operands)
	e.reach = reach
	if start := plan.First + variant; p.Steps[start].Lines == 0 && e.take(code, p, start, operands) || e.whole(code, p, start, operands) {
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

// take appends the first recipe of a step that applies, if there is one.
func (e *Encoder) take(code *Code, p *target.Program, step uint32, operands []operand.Operand) bool {
	grow.Reserve(&code.Bytes, chunkBytes)
	for left := allRecipes; left != 0; left &= left - 1 {
		begun := begin(p, code, 0, step, left, operands)
		if begun.IsDone || begun.left != 0 && e.finish(code, p, begun, operands) {
			return true
		}
		left = begun.left
	}
	return false
}

// begin starts on the first recipe that is left of a step and that gets past the sieves. Without a step it finds that
// of an instruction, if that takes little. It calls nothing, which keeps its values in registers.
func begin(p *target.Program, code *Code, opcode target.Opcode, step uint32, left uint64, operands []operand.Operand) Begun {
	if step == 0 {
		if int(opcode) >= len(p.Insts) {
			return Begun{}
		}
		plan := &p.Insts[opcode]
		step = plan.First
		if plan.PickerCount != 0 {
			picker := &p.Pickers[plan.Pickers]
			switch at := int(picker.Operand); {
			case plan.PickerCount > 1:
				return Begun{}
			case picker.By == target.PickAddress && isFirstForm(&picker.Displacement, &operands[at], &operands[at+1], &operands[at+2]):
			case picker.By == target.PickName && uint64(operands[at].Imm) < uint64(picker.Choices):
				step += uint32(operands[at].Imm)
			default:
				return Begun{}
			}
		}
	}
	s := &p.Steps[step]
	if opcode != 0 && s.Lines != 0 {
		return Begun{}
	}
	for at, count := uint(s.Sieves), s.SieveCount; count > 0; at, count = at+1, count-1 {
		sieve := p.Sieves[at]
		left &= p.Masks[uint(sieve.Masks)+uint(p.Classes[keyOf(&operands[sieve.Operand])])]
	}
	first := uint(bits.TrailingZeros64(left))
	if first >= uint(s.RecipeCount) || cap(code.Bytes)-len(code.Bytes) < chunkBytes {
		return Begun{}
	}
	r := &p.Recipes[uint(s.Recipes)+first]
	l := &p.Layouts[r.Layout]
	low, high := r.Fixed[0]^s.Base<<(r.BaseShift%64), r.Fixed[1]
	// A loop would keep its counter in memory.
	if l.RegisterCount > 0 {
		low ^= registerBits(p, l.Registers[0], operands)
	}
	if l.RegisterCount > 1 {
		low ^= registerBits(p, l.Registers[1], operands)
	}
	if l.RegisterCount > 2 {
		low ^= registerBits(p, l.Registers[2], operands)
	}
	if l.HasImmediate {
		rotated := bits.RotateLeft64(uint64(operands[l.Immediate].Imm), int(l.Rotate))
		low ^= rotated & l.Masks[0]
		high ^= rotated & l.Masks[1]
	}
	start := len(code.Bytes)
	putChunk(code.Bytes, start, low, high)
	if l.HasMore {
		return Begun{step: step, left: left}
	}
	code.Bytes = code.Bytes[:start+int(r.Size)]
	return Begun{IsDone: true}
}

func registerBits(p *target.Program, f target.RegisterField, operands []operand.Operand) uint64 {
	return p.Bits[int(f.Table)+int(operands[f.Operand].ID)] << (f.Shift % 64)
}

// finish does the moves and the blanks of a recipe that is begun, unless one of those rules it out.
func (e *Encoder) finish(code *Code, p *target.Program, begun Begun, operands []operand.Operand) bool {
	r := &p.Recipes[int(p.Steps[begun.step].Recipes)+bits.TrailingZeros64(begun.left)]
	l := &p.Layouts[r.Layout]
	if l.MoveCount != 0 {
		grow.Reserve(&code.Bytes, int(r.Size)+chunkBytes)
		if !e.move(code, p, l, operands) {
			return false
		}
	}
	if l.BlankCount != 0 && !e.addFixups(code, p.Blanks[l.Blanks:l.Blanks+uint32(l.BlankCount)], operands) {
		return false
	}
	code.Bytes = code.Bytes[:len(code.Bytes)+int(r.Size)]
	return true
}

// move runs the moves of a layout, and writes the bytes in the room behind the code.
func (e *Encoder) move(code *Code, p *target.Program, l *target.Layout, operands []operand.Operand) bool {
	at := len(code.Bytes)
	// The words that are begun are the last.
	begun := code.Bytes[at : at+chunkBytes]
	lastLow, lastHigh := binary.LittleEndian.Uint64(begun), binary.LittleEndian.Uint64(begun[8:])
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
