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
		variant, operands = e.variantOf(tables.Pickers[plan.Pickers:][:plan.PickerCount], operands)
		start += variant
	}
	e.reach = reach
	p := &tables.Program
	if s := &p.Steps[start]; s.Lines == 0 && e.take(code, p, s, operands) || e.whole(code, p, start, operands) {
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
func (e *Encoder) take(code *Code, p *target.Program, s *target.Step, operands []operand.Operand) bool {
	left := uint64(1)<<s.RecipeCount - 1
	for at, end := int(s.Sieves), int(s.Sieves)+int(s.SieveCount); at < end; at++ {
		sieve := &p.Sieves[at]
		left &= p.Masks[int(sieve.Masks)+int(p.Classes[keyOf(&operands[sieve.Operand])])]
	}
	for ; left != 0; left &= left - 1 {
		r := &p.Recipes[int(s.Recipes)+bits.TrailingZeros64(left)]
		if e.follow(code, p, r, s.Base, operands) {
			return true
		}
	}
	return false
}

// follow appends a recipe that the sieves have let through, unless one of its moves or blanks rules it out.
func (e *Encoder) follow(code *Code, p *target.Program, r *target.Recipe, base uint64, operands []operand.Operand) bool {
	start := len(code.Bytes)
	grow.Reserve(&code.Bytes, int(r.Size)+chunkBytes)
	at := start
	var number, low, high uint64
	moves := p.Moves[r.Moves:][:r.MoveCount]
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
	putChunk(code.Bytes, at, low^r.Fixed[0]^base<<(r.BaseShift%64), high^r.Fixed[1])
	if r.BlankCount != 0 && !e.addFixups(code, p.Blanks[r.Blanks:][:r.BlankCount], operands) {
		return false
	}
	code.Bytes = code.Bytes[:start+int(r.Size)]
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
