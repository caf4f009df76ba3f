package encode

import (
	"math"
	"math/rand/v2"
	"strconv"

	"github.com/tdgen/tdgen/internal/support/operand"
	"github.com/tdgen/tdgen/runtime/target"
)

// Sampler makes up operands, on which forms and instructions are tried.
// Half of its numbers are edges: the ends of a range, and the neighbours of powers of two.
type Sampler struct {
	// Symbol, unless it is empty, is drawn for some operands of forms that take one. Such a sample can only be printed.
	Symbol string
	// Turn, unless it is zero, picks registers in place of chance. The first turns also have the ends of all ranges.
	Turn int
	// Lacks has features whose registers are left out.
	Lacks target.FeatureSet

	description *target.Description
	random      *rand.Rand
}

// NewSampler returns a sampler whose operands depend only on the seed.
func NewSampler(d *target.Description, seed uint64) *Sampler {
	return &Sampler{description: d, random: rand.New(rand.NewPCG(seed, 0))}
}

// Form returns a form or a case with operands, or nil if it drew what the bits cannot tell, such as a symbol.
// Some such operands may not be encodable together.
func (s *Sampler) Form(id target.FormID) *Instruction {
	tables := &s.description.Encodings
	inst := &Instruction{Form: id, Operands: make([]Operand, len(tables.Forms[id].Operands))}
	for i, kindID := range tables.Forms[id].Operands {
		kind, o := &tables.Kinds[kindID], &inst.Operands[i]
		switch {
		case kind.Cases != nil:
			for range 2 * len(kind.Cases) {
				if o.Case = s.Form(pick(s, kind.Cases)); o.Case != nil {
					break
				}
			}
			if o.Case == nil {
				return nil
			}
		case kind.Names != nil:
			o.Value = int64(s.random.IntN(len(kind.Names)))
		case kind.Values != nil:
			o.Value = pick(s, kind.Values)
		case s.Symbol != "" && kind.Fixup != 0 && (kind.Is(target.OnlySymbols) && !IsDecoded(tables, kind) || s.random.IntN(8) == 0):
			o.Symbol = s.Symbol
		case s.Symbol == "" && !IsDecoded(tables, kind):
			return nil
		default:
			multiple := int64(1) << kind.LowZeros
			o.Value = s.Number((kind.Min+multiple-1)>>kind.LowZeros, kind.Max>>kind.LowZeros) * multiple
		}
	}
	return inst
}

func pick[T any](s *Sampler, from []T) T { return from[s.random.IntN(len(from))] }

// Number returns a number in a range.
func (s *Sampler) Number(least, greatest int64) int64 {
	const ways = 8
	way := s.random.IntN(ways)
	if s.Turn == 1 || s.Turn == 2 {
		way = s.Turn - 1
	}
	switch way {
	case 0:
		return least
	case 1:
		return greatest
	case 2, 3, 4, 5:
		for range 4 {
			n := int64(1)<<s.random.IntN(1+s.random.IntN(40)) - s.random.Int64N(2)
			if way%2 == 0 {
				n = -n - s.random.Int64N(2)
			}
			if least <= n && n <= greatest {
				return n
			}
		}
	}
	if span := uint64(greatest - least); span < math.MaxUint64 {
		return least + int64(s.random.Uint64N(span+1))
	}
	return int64(s.random.Uint64())
}

// Inst returns operands that the allocator could give an instruction. Its immediates come from a
// function, by their place among the declared operands. Where it may have a symbol, that has the ID 1.
func (s *Sampler) Inst(opcode target.Opcode, immediate func(declared int) int64) (operands []operand.Operand) {
	d := s.description
	info := &d.Insts[opcode]
	for i := range info.Operands {
		switch o := &info.Operands[i]; o.Kind {
		case target.Signed, target.Unsigned:
			if format := d.FormatOf(o); format != nil && format.Values != nil {
				operands = append(operands, operand.Operand{Kind: operand.Imm, Imm: pick(s, format.Values)})
			} else {
				operands = append(operands, operand.Operand{Kind: operand.Imm, Imm: immediate(i)})
			}
		case target.Named:
			operands = append(operands, operand.Operand{Kind: operand.Imm, Imm: s.random.Int64N(int64(choices(d, o)))})
		case target.Symbol:
			operands = append(operands, operand.Operand{Kind: operand.Symbol, ID: 1})
		case target.Address:
			operands = s.appendAddress(operands, &d.AddressModes[o.Table])
		default:
			operands = append(operands, s.register(o, operands))
		}
	}
	return operands
}

func (s *Sampler) registersOf(class target.ClassID) []target.Reg {
	return s.description.Existing(s.description.Classes[class].Regs, ^s.Lacks)
}

func (s *Sampler) register(o *target.Operand, earlier []operand.Operand) operand.Operand {
	class := &s.description.Classes[o.Class]
	regs := s.registersOf(o.Class)
	out := operand.Operand{Kind: operand.Use, Class: o.Class, ID: int32(o.Fixed)}
	if o.Kind != target.Use {
		out.Kind = operand.Def
	}
	// Equal registers are what short forms ask for.
	isAgain := len(earlier) > 0 && earlier[0].Kind == operand.Def && earlier[0].Class == o.Class && s.random.IntN(3) == 0
	switch {
	case o.Fixed != 0:
	case o.Tied || isAgain && s.Turn == 0:
		out.ID = earlier[o.TiedTo].ID
	case s.Turn != 0 && len(regs) > 0:
		out.ID = int32(regs[(s.Turn+len(earlier))%len(regs)])
	case class.Zero != 0 && o.Kind == target.Use && s.random.IntN(8) == 0:
		out.ID = int32(class.Zero)
	case len(regs) > 0:
		out.ID = int32(pick(s, regs))
	default:
		out.ID = int32(len(class.Names) - 1)
	}
	return out
}

func (s *Sampler) appendAddress(operands []operand.Operand, mode *target.AddressMode) []operand.Operand {
	form := pick(s, mode.Forms)
	class := &s.description.Classes[mode.Class]
	var base, index operand.Operand
	displacement := operand.Operand{Kind: operand.Imm, Imm: form.Displacement.RoundDown(s.Number(form.Displacement.Min, form.Displacement.Max))}
	if form.Has(target.HasBase) {
		base = operand.Operand{Kind: operand.Use, Class: mode.Class, ID: int32(pick(s, s.registersOf(mode.Class)))}
		if sp := s.description.Frame.StackPointer; s.random.IntN(4) == 0 && int(sp) < len(class.Names) && class.Names[sp] != "" {
			base.ID = int32(sp)
		}
	}
	if form.Has(target.HasIndex) {
		r := pick(s, s.registersOf(form.IndexClass))
		index = operand.IndexOf(operand.Reg(r), target.AddressShape{Parts: form.Parts, IndexClass: form.IndexClass, Scale: uint8(pick(s, form.ScaleList()))})
	}
	if form.Has(target.HasSymbol) {
		displacement = operand.Operand{Kind: operand.Symbol, ID: 1}
	}
	return append(operands, base, index, displacement)
}

// Spelling has the names for what a machine instruction's text refers to.
type Spelling struct{ Symbol, Block, Unique string }

// InstText returns the text of a machine instruction, whose symbols all have one name.
func InstText(d *target.Description, opcode target.Opcode, operands []operand.Operand, names Spelling) string {
	info := &d.Insts[opcode]
	e := Encoder{description: d}
	variant, printed := e.variantOf(pickersOf(d, info), operands)
	return fillText(d, info, info.Asm, variantsOf(d, info)[variant], speller{d, printed, names})
}

type speller struct {
	description *target.Description
	operands    []operand.Operand
	names       Spelling
}

func (s speller) register(at int, class target.ClassID, word int, _ bool) string {
	if !s.operands[at].IsReg() {
		return s.value(at, target.Signed)
	}
	return s.description.Classes[class].Names[int(s.operands[at].ID)+word]
}

func (s speller) value(at int, kind target.OperandKind) string {
	switch o := &s.operands[at]; {
	case o.Kind == operand.Symbol:
		return s.names.Symbol
	case kind == target.Unsigned:
		return strconv.FormatUint(uint64(o.Imm), 10)
	}
	return strconv.FormatInt(s.operands[at].Imm, 10)
}

func (s speller) displacement(at int, _ bool) string { return s.value(at, target.Signed) }

func (s speller) scale(at int) string { return strconv.Itoa(int(s.operands[at].Scale())) }
func (s speller) block() string       { return s.names.Block }
func (s speller) unique() string      { return s.names.Unique }
