package encode

import (
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/runtime/target"
)

// A way leaves things open: which case each operand takes, whether an immediate is a number or a
// symbol, and which optional parts are there. The flattener goes through the combinations of these
// picks, the preferred one first, and works each out as far as it can without the operands. That
// is far, since each bit of an instruction is a fixed bit, flipped by bits of the operands:
//
//	movl $d($b), $r    $b is a plain base, $d is one byte, and there is no REX prefix
//
//	bytes   8b 40 00
//	terms   byte 1 ^= b & 7, byte 1 ^= (r & 7) << 3, byte 2 ^= d & 0xff
//	keys    b is not rsp nor r8 and up, r is not r8d and up, d has at most 7 bits
//
// A pick needs no proof that the preferred ones fail, because those are tried first. So an
// optional part gives one draft that needs its guard to be zero, and another that needs nothing.

const (
	// MaxNesting bounds how deep cases lie within each other, counting the form.
	MaxNesting = 6
	slots      = target.MaxFormOperands + 1
	// maxDrafts bounds the combinations of one way.
	maxDrafts = 1 << 16
)

// input is an operand of a machine instruction, as one arg reads it.
type input struct {
	binding
	kind target.KindID
	// keys holds those that the draft takes. If they are exact, the operand needs no other test.
	keys    keySet
	isExact bool
}

// term is the number of an input, rotated to the left, within a mask.
type term struct {
	input  int
	rotate uint8
	mask   uint64
	word   int // of the draft's bytes, once it is placed
}

// number is some bits, flipped by terms.
type number struct {
	fixed uint64
	terms []term
}

// frame holds the operands of a form or of a case.
type frame struct {
	form    *target.Form
	numbers [slots]number
	cases   [slots]*frame // that fill the slots
	// A case fills a slot of its parent.
	parent *frame
	slot   uint8
	depth  int
	// repeats is set for a Shared case whose tail another operand has placed.
	repeats bool
}

// openBlank is a blank with the operand that it stands for.
type openBlank struct {
	target.Blank
	frame *frame
	slot  uint8
	// depth is that of the innermost frame with a part that holds it, or -1.
	depth int
}

// draft is what comes of one combination of picks.
type draft struct {
	when   target.Condition
	inputs []input
	zeros  []number // that must be so
	bytes  []byte
	placed []term
	blanks []openBlank
	// baseAt is where the parts of the form's baseRun start.
	baseAt int
}

type decision struct{ taken, of int }

type flattener struct {
	description *target.Description
	tables      *target.Encodings
	// registerNumbers holds the tables of args that are fromRegister.
	registerNumbers [][]int32
	// tooOpen is the last form that had more than maxDrafts, or zero.
	tooOpen target.FormID

	draft
	picks  []decision
	picked int // how many of them the draft has come to
	terms  []term
	frames []*frame
	framed int
	// shared is the Shared case that the draft has taken, or nil.
	shared           *frame
	sharedIsSymbolic bool
}

// eachDraft visits the drafts of a way that can apply, the preferred one first, for as long as visit returns true.
func (f *flattener) eachDraft(w *way, visit func(*draft) bool) {
	f.picks = f.picks[:0]
	for count := 1; !f.work(w) || visit(&f.draft); count++ {
		for len(f.picks) > 0 && f.picks[len(f.picks)-1].taken+1 == f.picks[len(f.picks)-1].of {
			f.picks = f.picks[:len(f.picks)-1]
		}
		if len(f.picks) == 0 {
			return
		}
		if count == maxDrafts {
			f.tooOpen = w.form
			return
		}
		f.picks[len(f.picks)-1].taken++
	}
}

// pick returns which of some alternatives the draft takes.
func (f *flattener) pick(of int) int {
	if of == 1 {
		return 0
	}
	if f.picked == len(f.picks) {
		f.picks = append(f.picks, decision{0, of})
	}
	f.picked++
	return f.picks[f.picked-1].taken
}

// work makes the draft for the present picks, and reports whether any operands may suit it.
func (f *flattener) work(w *way) bool {
	d := &f.draft
	*d = draft{inputs: d.inputs[:0], zeros: d.zeros[:0], bytes: d.bytes[:0], placed: d.placed[:0], blanks: d.blanks[:0]}
	f.picked = 0
	f.terms = f.terms[:0]
	f.framed = 0
	f.shared = nil
	top := f.bind(w, nil, 0)
	if top == nil {
		return false
	}
	first, _ := baseRun(f.tables, top.form)
	if !f.parts(top, top.form.Parts[:first]) {
		return false
	}
	d.baseAt = len(d.bytes)
	if !f.parts(top, top.form.Parts[first:]) {
		return false
	}
	for i := range d.blanks {
		b := &d.blanks[i]
		b.InAlias = top.form.Is(target.IsAlias)
		if f.tables.Fixups[f.tables.Kinds[b.Kind].Fixup].FromEnd {
			b.Addend -= int64(len(d.bytes) - int(b.At))
		}
	}
	if len(d.blanks) > 1 {
		// The text may name the operands in another order than the bytes hold them.
		slices.SortStableFunc(d.blanks, func(a, b openBlank) int { return int(a.At) - int(b.At) })
	}
	return true
}

// baseRun returns the bounds of the parts that mostly hold a form's opcode: the plain ones that follow its prefixes.
func baseRun(tables *target.Encodings, form *target.Form) (first, end int) {
	for i, id := range form.Parts {
		switch tables.Parts[id].Role {
		case target.Plain:
		case target.TailOf:
			return first, i
		default:
			first = i + 1
		}
	}
	return first, len(form.Parts)
}

func (f *flattener) newFrame(form *target.Form, parent *frame, slot uint8) *frame {
	if f.framed == len(f.frames) {
		f.frames = append(f.frames, new(frame))
	}
	fr := f.frames[f.framed]
	f.framed++
	fr.form, fr.parent, fr.slot = form, parent, slot
	fr.depth = 0
	if parent != nil {
		fr.depth = parent.depth + 1
	}
	fr.repeats = false
	clear(fr.numbers[:len(form.Operands)])
	clear(fr.cases[:len(form.Operands)])
	return fr
}

// bind returns a frame with the operands of a form or of a case, or nil if none can suit it.
func (f *flattener) bind(w *way, parent *frame, slot uint8) *frame {
	fr := f.newFrame(&f.tables.Forms[w.form], parent, slot)
	f.when.Has |= fr.form.When.Has
	f.when.Lacks |= fr.form.When.Lacks
	for i := range w.args {
		a := &w.args[i].binding
		n, ok := number{fixed: uint64(a.value)}, true
		if a.source != fromValue {
			n, ok = f.numberOf(fr, a)
		}
		if !ok || a.tied && !f.requireEqual(n, fr.numbers[a.slot]) {
			return nil
		}
		fr.numbers[a.slot] = n
	}
	return fr
}

var referents = [...]target.Referent{
	fromOperandSymbol: target.ToOperand,
	fromTarget:        target.ToTarget,
	fromLabel:         target.ToLabel,
	fromExternal:      target.ToExternal,
	fromSymbol:        target.ToSymbol,
}

func (f *flattener) numberOf(fr *frame, a *binding) (number, bool) {
	switch a.source {
	case fromCases:
		return f.choose(fr, a)
	case fromRegister:
		in := input{binding: *a, isExact: true}
		for reg, n := range f.registerNumbers[a.index] {
			if n >= 0 {
				in.keys.add(firstRegisterKey + reg)
			}
		}
		return f.addInput(&in), true
	}
	in := input{binding: *a, kind: fr.form.Operands[a.slot]}
	kind := &f.tables.Kinds[in.kind]
	if in.source == fromImmediate {
		in.source = [...]source{fromNumber, fromOperandSymbol}[f.pick(2)]
	}
	switch in.source {
	case fromScale:
		in.keys = allKeys()
		return f.addInput(&in), true
	case fromNumber:
		// Numbers that need no test get a draft of their own.
		plain, all := numberKeys(kind, a.value)
		in.keys, in.isExact = all, plain == all
		if !in.isExact && !plain.isEmpty() && f.pick(2) == 0 {
			in.keys, in.isExact = plain, true
		}
		return f.addInput(&in), !kind.Is(target.OnlySymbols)
	case fromOperandSymbol:
		in.keys.add(symbolKey)
		in.isExact = true
		f.addInput(&in)
	}
	blank := target.Blank{Site: target.Site{Kind: in.kind}, Refers: referents[in.source], Operand: a.operand, Index: int32(a.index), Addend: a.value}
	f.blanks = append(f.blanks, openBlank{blank, fr, a.slot, -1})
	fixup := &f.tables.Fixups[kind.Fixup]
	isFar := in.source == fromOperandSymbol || in.source == fromExternal
	return number{}, kind.Fixup != 0 && !a.tied && !(fixup.Short && isFar) && !(fixup.InPlace && kind.Max <= 0)
}

func (f *flattener) addInput(in *input) number {
	f.inputs = append(f.inputs, *in)
	f.terms = append(f.terms, term{input: len(f.inputs) - 1, mask: ^uint64(0)})
	return number{terms: f.terms[len(f.terms)-1:]}
}

// choose picks a case for a slot, and returns its number.
func (f *flattener) choose(fr *frame, a *binding) (number, bool) {
	if len(a.cases.ways) == 0 {
		return number{}, false
	}
	blanks := len(f.blanks)
	taken := f.bind(&a.cases.ways[f.pick(len(a.cases.ways))], fr, a.slot)
	if taken == nil || taken.form.Is(target.Shared) && !f.share(taken, len(f.blanks) > blanks) {
		return number{}, false
	}
	fr.cases[a.slot] = taken
	value := &f.tables.Parts[taken.form.Value]
	return f.word(taken, value.Fixed, value.Fields), true
}

// word returns some bits, flipped by fields of a frame's operands.
func (f *flattener) word(fr *frame, fixed uint64, fields []target.Field) number {
	first := len(f.terms)
	for _, field := range fields {
		n := &fr.numbers[field.Operand]
		fixed ^= bits.RotateLeft64(n.fixed&field.Mask, int(field.Rotate))
		for _, t := range n.terms {
			t.mask = bits.RotateLeft64(t.mask&field.Mask, int(field.Rotate))
			t.rotate = (t.rotate + field.Rotate) % 64
			if t.mask != 0 {
				f.terms = append(f.terms, t)
			}
		}
	}
	return number{fixed, f.terms[first:]}
}

// parts appends parts, with the operands of a frame.
func (f *flattener) parts(fr *frame, ids []target.PartID) bool {
	for _, id := range ids {
		part := &f.tables.Parts[id]
		isThere, ok := true, true
		switch part.Role {
		case target.HeadOf:
			inner := fr.cases[part.Operand]
			isThere, ok = false, inner == nil || f.parts(inner, inner.form.Head)
		case target.TailOf:
			inner := fr.cases[part.Operand]
			isThere, ok = false, inner == nil || inner.repeats || f.parts(inner, inner.form.Parts)
		case target.Guarded:
			isThere, ok = f.pickPresence(fr, part)
		}
		if !ok {
			return false
		}
		if isThere {
			f.placeBlanks(fr, id)
			f.place(f.word(fr, part.Fixed, part.Fields), int(part.Bytes))
		}
	}
	return true
}

// place appends the low bytes of a number in the target's order.
func (f *flattener) place(n number, bytes int) {
	for i := range bytes {
		from := 8 * i
		if f.description.BigEndian {
			from = 8 * (bytes - 1 - i)
		}
		at := len(f.bytes)
		f.bytes = append(f.bytes, byte(n.fixed>>from))
		by := (8*at - from) & 63
		for _, t := range n.terms {
			if mask := t.mask & (0xff << from); mask != 0 {
				f.placed = append(f.placed, term{t.input, (t.rotate + uint8(by)) % 64, bits.RotateLeft64(mask, by), at / 8})
			}
		}
	}
}

// placeBlanks notes which blanks lie in the part that comes next.
func (f *flattener) placeBlanks(fr *frame, id target.PartID) {
	for i := range f.blanks {
		b := &f.blanks[i]
		holder, slot, isMoved := b.frame, b.slot, false
		for holder.depth > fr.depth {
			isMoved = isMoved || !passesOn(&f.tables.Parts[holder.form.Value], slot)
			holder, slot = holder.parent, holder.slot
		}
		hasSlot := func(field target.Field) bool { return field.Operand == slot }
		if holder != fr || b.depth >= fr.depth || !slices.ContainsFunc(f.tables.Parts[id].Fields, hasSlot) {
			continue
		}
		b.depth = fr.depth
		b.At = uint16(len(f.bytes))
		b.Part, b.Slot = id, slot
		if isMoved {
			b.Part, b.Slot = 0, 0
		}
	}
}

// passesOn reports whether a case's number is just that of one operand.
func passesOn(value *target.Part, operand uint8) bool {
	return len(value.Fields) == 1 && value.Fields[0] == target.Field{Operand: operand, Mask: ^uint64(0)}
}
