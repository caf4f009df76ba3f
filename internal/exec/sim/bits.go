package sim

// Where a description has bits, a function is encoded and decoded again, and what is run are the
// instructions that the bytes stand for. So a field that loses a bit gives a wrong result here too.
//
// An instruction stays as the compiler gave it if it names a symbol, which is the linker's to
// fill in, or if it decodes to something that has no meaning.

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/internal/support/operand"
	"github.com/tdgen/tdgen/runtime/target"
)

// recoder takes functions through their bits.
type recoder struct {
	description *target.Description
	encoder     encode.Encoder
	decoder     *encode.Decoder
	reader      *model.LineReader
	features    target.FeatureSet
	// unproved holds the sequences whose parts' meanings are not known to add up to their own.
	unproved map[*model.Inst]bool
	known    map[encoded][]piece
}

// encoded is an instruction with the bytes that it got.
type encoded struct {
	inst     *model.Inst
	features target.FeatureSet
	bytes    string
}

// piece is an instruction that was decoded.
type piece struct {
	inst
	at       int // among the bytes
	distance int // from there to its target
}

func (p *Program) runBits(d *target.Description) error {
	if len(d.Encodings.Forms) == 0 || p.waves != nil {
		return nil
	}
	r := &recoder{description: d, decoder: encode.NewDecoder(d, 0), reader: p.model.LineReader(),
		unproved: map[*model.Inst]bool{}, known: map[encoded][]piece{}}
	for _, gap := range p.model.Gaps() {
		r.unproved[gap.Inst] = true
	}
	for _, f := range p.functions {
		if err := r.recode(f); err != nil {
			return fmt.Errorf("in %s: %w", p.module.Symbols[f.Symbol].Name, err)
		}
	}
	return nil
}

func (r *recoder) recode(f *function) error {
	r.features = f.machine.Enabled
	r.encoder.Reset(r.description, r.features)
	r.decoder.SetFeatures(r.features)
	codes, offsets, err := r.layOut(f)
	if err != nil {
		return err
	}
	var insts []inst
	var targets []int
	indexAt := map[int]int{}
	moved := make([]int, len(f.insts)+1)
	for i, in := range f.insts {
		moved[i] = len(insts)
		pieces, err := r.decode(in.Inst, &codes[i])
		if err != nil {
			return err
		}
		if pieces == nil {
			pieces = []piece{{inst: in, distance: offsets[in.goesTo] - offsets[i]}}
		}
		for _, p := range pieces {
			indexAt[offsets[i]+p.at] = len(insts)
			targets = append(targets, offsets[i]+p.at+p.distance)
			insts = append(insts, p.inst)
		}
	}
	moved[len(f.insts)] = len(insts)
	indexAt[offsets[len(f.insts)]] = len(insts)
	for i := range insts {
		to, isStart := indexAt[targets[i]]
		if !isStart {
			return fmt.Errorf("the bits of %s go to byte %d, where no instruction starts", insts[i].Name, targets[i])
		}
		insts[i].goesTo = to
	}
	for block, start := range f.starts {
		f.starts[block] = moved[start]
	}
	f.insts = insts
	return nil
}

// layOut encodes each instruction, and grows branches until they reach. The fixups that it fills in are dropped.
func (r *recoder) layOut(f *function) (codes []encode.Code, offsets []int, err error) {
	codes = make([]encode.Code, len(f.insts))
	offsets = make([]int, len(f.insts)+1)
	reaches := make([]encode.Reach, len(f.insts))
	for isSettled := false; !isSettled; {
		for i, in := range f.insts {
			codes[i] = encode.Code{}
			// One without bits takes some room all the same, so that it has a place of its own.
			size := r.decoder.Unit()
			if encode.HasBits(r.description, in.Opcode) {
				if err := r.encoder.Inst(&codes[i], in.Opcode, in.operands, reaches[i]); err != nil {
					return nil, nil, err
				}
				size = max(size, len(codes[i].Bytes))
			}
			offsets[i+1] = offsets[i] + size
		}
		isSettled = true
		for i, in := range f.insts {
			code := &codes[i]
			code.Fixups = slices.DeleteFunc(code.Fixups, func(fixup encode.Fixup) bool {
				field := encode.FieldAt(r.description, fixup.Site)
				if fixup.Value.Kind != encode.Target || !field.InPlace {
					return false
				}
				distance := int64(offsets[in.goesTo]-offsets[i]-fixup.At) + fixup.Value.Offset
				if !field.Patch(code.Bytes[fixup.At:], distance) {
					reaches[i] = field.Longer()
					isSettled = false
				}
				return true
			})
		}
	}
	return codes, offsets, nil
}

// decode returns the instructions that stand for one, or nil if it stays.
func (r *recoder) decode(original *model.Inst, code *encode.Code) ([]piece, error) {
	if len(code.Fixups) > 0 || r.unproved[original] {
		return nil, nil
	}
	key := encoded{original, r.features, string(code.Bytes)}
	pieces, isKnown := r.known[key]
	for at := 0; !isKnown && at < len(code.Bytes); {
		p, size := r.decodeOne(original, code.Bytes[at:], at == 0)
		if size == 0 {
			return nil, fmt.Errorf("the bits of %s, % x, decode to no instruction", original.Name, code.Bytes)
		}
		if p.Inst == nil {
			pieces = nil
			break
		}
		p.at = at
		pieces = append(pieces, p)
		at += size
	}
	r.known[key] = pieces
	return pieces, nil
}

// decodeOne reads the instruction at the start of some bytes. The piece is empty if it has no meaning.
func (r *recoder) decodeOne(original *model.Inst, bytes []byte, isFirst bool) (p piece, size int) {
	// Bytes may have several forms, such as a move and the addition of which that is a special case.
	for _, id := range r.decoder.Candidates(bytes) {
		decoded := r.decoder.As(id, bytes)
		if decoded == nil {
			continue
		}
		size = decoded.Size
		readings := r.reader.Read(string(encode.AppendText(nil, r.description, decoded, nil)))
		at := slices.IndexFunc(readings, func(reading model.Reading) bool { return reading.Inst == original })
		if at < 0 {
			at = slices.IndexFunc(readings, func(reading model.Reading) bool {
				other := reading.Inst
				saysLess := len(other.Statements) == 0 || isFirst && size == len(bytes) && other.StatedBits() < original.StatedBits()
				return other.When.Holds(r.features) && len(other.Accepts) == 0 && !saysLess
			})
		}
		if at < 0 {
			continue
		}
		distance, err := strconv.Atoi(strings.TrimPrefix(readings[at].Target, "."))
		if readings[at].Target == "" || err == nil {
			return piece{inst: instOf(readings[at]), distance: distance}, size
		}
	}
	return piece{}, size
}

func instOf(reading model.Reading) inst {
	in := inst{Inst: reading.Inst}
	register := func(r target.Reg) mir.Operand {
		if r == 0 {
			return mir.Operand{}
		}
		return mir.Operand{Kind: mir.Use, ID: int32(r)}
	}
	for i, o := range reading.Operands {
		number := mir.Operand{Kind: mir.Imm, Imm: o.Imm}
		switch in.Operands[i].Kind {
		case target.Address:
			var index mir.Operand
			if o.Index != 0 {
				index = operand.IndexOf(mir.Reg(o.Index), target.AddressShape{Parts: o.Form.Parts, IndexClass: o.Form.IndexClass, Scale: uint8(o.Scale)})
			}
			in.operands = append(in.operands, register(o.Reg), index, number)
		case target.Signed, target.Unsigned, target.Named:
			in.operands = append(in.operands, number)
		default:
			in.operands = append(in.operands, register(o.Reg))
		}
	}
	return in
}
