package object

import (
	"debug/elf"
	"math"

	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

// valueOf evaluates a fixup that lies at a point.
func (j *joiner) valueOf(p *Piece, f *fixup, at point) sum {
	symbol := f.symbol
	switch f.kind {
	case innerFixup:
		at.offset += int64(symbol)
		return sum{plus: at, addend: f.addend}
	case externalFixup:
		symbol = j.lookUp(j.Description.Encodings.Externals[symbol])
	}
	return j.evaluate(p, value{symbol, f.minus, f.addend}, f.pos)
}

// applyFixups fills in or relocates fixups whose places count from an origin in a section.
func (j *joiner) applyFixups(p *Piece, fixups []fixup, s *Section, origin int64) {
	var v sum
	for i := range fixups {
		f := &fixups[i]
		at := origin + int64(f.at)
		if f.kind == paddingFixup {
			if s.Flags&elf.SHF_EXECINSTR != 0 {
				j.fillNops(s.Bytes[at:][:f.addend])
			}
			continue
		}
		if !j.findPlain(p, f, &v) {
			v = j.valueOf(p, f, point{section: s, offset: at})
		}
		switch {
		case f.kind != dataFixup:
			j.fillOperand(s, at, f, &v)
		case f.relocation != 0:
			j.fillSuffixed(point{section: s, offset: at}, &j.format.Data[f.relocation-1], &v, f.pos)
		default:
			j.fillData(point{section: s, offset: at}, int(f.dataBytes), &v, f.pos)
		}
	}
}

// findPlain gives v the value of a fixup that needs no evaluation, as most do, and reports whether it is one.
func (j *joiner) findPlain(p *Piece, f *fixup, v *sum) bool {
	switch {
	case f.kind != operandFixup && f.kind != dataFixup || f.symbol == 0 || f.minus != 0:
		return false
	case f.symbol > 0:
		s := j.symbols[f.symbol]
		if s.isDerived {
			return false
		}
		v.plus = point{symbol: s, section: s.Section, offset: s.Value}
	default:
		l := &p.labels[-f.symbol]
		if l.shared != 0 || l.kind != placedLabel {
			return false
		}
		v.plus = p.locate(l.spot)
	}
	v.minus = point{}
	v.addend = f.addend
	return true
}

func (j *joiner) fillOperand(s *Section, at int64, f *fixup, v *sum) {
	field := encode.FieldAt(j.Description, f.site)
	isAbsolute := !v.plus.exists() && !field.PCRelative
	switch {
	case v.minus.exists():
		failf(f.pos, "an operand cannot hold a distance that is not known before linking")
	case isAbsolute && field.Patch(s.Bytes[at:], v.addend):
		return
	case isAbsolute && field.Longer() != 0:
		failf(f.pos, "%d is out of the operand's range", v.addend)
	case field.InPlace && v.plus.isIn(s):
		if distance := v.plus.offset + v.addend - at; !field.Patch(s.Bytes[at:], distance) {
			failf(f.pos, "the instruction cannot reach a target that is %d bytes away", distance)
		}
		if !f.relaxes && !s.shrinksBetween(at, v.plus.offset) {
			return
		}
	case field.Short:
		failf(f.pos, "the instruction reaches only local labels in its own section")
	}
	if field.Relocation == 0 {
		failf(f.pos, "this operand has no relocation, so it must be known before linking")
	}
	r := s.addRelocation(at, field.Relocation)
	r.site, r.isOperand = f.site, true
	j.aim(r, v, field.KeepsSymbol || j.format.ImplicitAddends, field.ThreadLocal, f.pos)
	if j.format.ImplicitAddends {
		if !field.PatchAddend(s.Bytes[at:], r.Addend) {
			failf(f.pos, "the operand cannot hold the offset %d", r.Addend)
		}
		r.Addend = 0
	}
	if f.relaxes {
		s.addRelocation(at, j.format.Relaxation.Relax)
	}
}

func (s *Section) addRelocation(at int64, kind uint32) *Relocation {
	grow.Reserve(&s.Relocations, 1)
	s.Relocations = s.Relocations[:len(s.Relocations)+1]
	r := &s.Relocations[len(s.Relocations)-1]
	r.Offset, r.Type = int32(at), kind
	return r
}

// aim gives a relocation its symbol and its addend. It refers to a local symbol by its section
// where that means the same, which keeps the symbol table short.
func (j *joiner) aim(r *Relocation, v *sum, keepsSymbol, threadLocal bool, pos module.Pos) {
	r.Addend = v.addend
	switch to := v.plus; {
	case !to.exists():
	case keepsSymbol || threadLocal || needsSymbol(to, v.addend):
		r.Symbol = j.symbolFor(to)
		if r.Symbol.version != nil {
			r.Symbol = r.Symbol.version
		}
	default:
		r.Symbol = j.sectionSymbol(to.section)
		r.Addend += to.offset
	}
	if s := r.Symbol; s != nil {
		if s.private && s.Home == Undefined {
			failf(pos, "the label %.200q is not defined", j.spelling(s))
		}
		s.used = true
		s.needed = s.needed || !v.plus.weakly
		if threadLocal {
			s.takeType(elf.STT_TLS)
		}
	}
	if (r.Addend < math.MinInt32 || r.Addend > math.MaxUint32) && j.Description.Pointer.Bytes() < 8 {
		failf(pos, "the offset %d does not fit in 32 bits", r.Addend)
	}
}

func needsSymbol(to point, addend int64) bool {
	s := to.section
	if s == nil || !to.isIn(s) {
		return true
	}
	// The linker moves each entry of a merged section by itself, and finds it by the offset alone.
	mayLeaveEntry := s.Flags&elf.SHF_MERGE != 0 && addend != 0
	return mayLeaveEntry || s.Flags&elf.SHF_TLS != 0 || len(s.shrinks) > 0
}

func (j *joiner) fillData(at point, bytes int, v *sum, pos module.Pos) {
	if v.isNumber() {
		j.fillNumber(at, bytes, v.addend, pos)
		return
	}
	isRelative := v.minus.exists()
	if row := j.dataRelocation(bytes, isRelative); row != nil && (!isRelative || j.cancels(at, v.minus)) {
		if isRelative {
			v.addend += at.offset - v.minus.offset
		}
		j.relocateData(at, row, v, pos)
		return
	}
	if !isRelative {
		failf(pos, "the description has no relocation for an address in %d bits", 8*bytes)
	}
	if !j.relocateDifference(at, 8*bytes, *v, pos) {
		failf(pos, "the description has no relocation for this distance in %d bits", 8*bytes)
	}
}

func (j *joiner) fillSuffixed(at point, row *target.DataRelocation, v *sum, pos module.Pos) {
	if !v.plus.exists() || v.minus.exists() != row.PCRelative || row.PCRelative && !j.cancels(at, v.minus) {
		failf(pos, "the description has no relocation for such a value with %s", row.Suffix)
	}
	if row.PCRelative {
		v.addend += at.offset - v.minus.offset
	}
	j.relocateData(at, row, v, pos)
}

func (j *joiner) fillNumber(at point, bytes int, n int64, pos module.Pos) {
	checkFits(n, bytes, pos)
	putNumber(at.section.Bytes[at.offset:][:bytes], j.Description, n)
}

func (j *joiner) dataRelocation(bytes int, pcRelative bool) *target.DataRelocation {
	for i := range j.format.Data {
		if row := &j.format.Data[i]; row.Bytes == bytes && row.PCRelative == pcRelative && row.Suffix == "" {
			return row
		}
	}
	return nil
}

func (j *joiner) relocateData(at point, row *target.DataRelocation, v *sum, pos module.Pos) {
	r := at.section.addRelocation(at.offset, row.Relocation)
	j.aim(r, v, row.Suffix != "", row.ThreadLocal, pos)
	if j.format.ImplicitAddends {
		j.fillNumber(at, row.Bytes, r.Addend, pos)
		r.Addend = 0
	}
}

// relocateDifference leaves a distance to the linker, if the description has a pair of relocations for so many bits.
func (j *joiner) relocateDifference(at point, bits int, v sum, pos module.Pos) bool {
	for _, row := range j.format.Relaxation.Differences {
		if row.Bits == bits {
			j.aim(at.section.addRelocation(at.offset, row.Plus), &sum{plus: v.plus, addend: v.addend}, true, false, pos)
			j.aim(at.section.addRelocation(at.offset, row.Minus), &sum{plus: v.minus}, true, false, pos)
			return true
		}
	}
	return false
}
