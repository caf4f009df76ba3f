package object

import (
	"debug/elf"
	"math"

	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/runtime/target"
)

// valueOf evaluates a fixup whose places count from an origin in a section.
func (j *joiner) valueOf(p *Piece, f *fixup, s *Section, origin int64) sum {
	v := value{ref(f.Value.Symbol), f.minus, f.Value.Offset}
	switch f.Value.Kind {
	case encode.Local:
		return sum{plus: point{section: s, offset: origin + int64(f.Value.Symbol)}, addend: v.addend}
	case encode.External:
		v.plus = j.lookUp(j.Description.Encodings.Externals[f.Value.Symbol])
	}
	return j.evaluate(p, v, f.pos)
}

func (j *joiner) applyFixups(p *Piece, fixups []fixup, s *Section, origin int64) {
	for i := range fixups {
		f := &fixups[i]
		v := j.valueOf(p, f, s, origin)
		at := point{section: s, offset: origin + int64(f.At)}
		switch {
		case f.relocation != 0:
			j.fillSuffixed(at, &j.format.Data[f.relocation-1], v, f.pos)
		case f.dataBytes != 0:
			j.fillData(at, int(f.dataBytes), v, f.pos)
		default:
			j.fillOperand(at, f, v)
		}
	}
}

func (j *joiner) fillOperand(at point, f *fixup, v sum) {
	s := at.section
	bytes := s.Bytes[at.offset:]
	switch {
	case v.minus.exists():
		failf(f.pos, "an operand cannot hold a distance that is not known before linking")
	case v.isNumber() && !f.PCRelative && f.Fits(v.addend):
		f.Patch(bytes, v.addend)
		return
	case v.isNumber() && !f.PCRelative && f.Longer() != 0:
		failf(f.pos, "%d is out of the operand's range", v.addend)
	case f.InPlace && v.plus.isIn(s):
		distance := v.plus.offset + v.addend - at.offset
		if !f.Fits(distance) {
			failf(f.pos, "the instruction cannot reach a target that is %d bytes away", distance)
		}
		f.Patch(bytes, distance)
		if !f.relaxes && !s.shrinksBetween(at.offset, v.plus.offset) {
			return
		}
	case f.Short:
		failf(f.pos, "the instruction reaches only local labels in its own section")
	}
	if f.Relocation == 0 {
		failf(f.pos, "this operand has no relocation, so it must be known before linking")
	}
	r := j.relocation(at, f.Relocation, v, f.KeepsSymbol || j.format.ImplicitAddends, f.ThreadLocal, f.pos)
	r.Operand = &f.Field
	if j.format.ImplicitAddends {
		if !f.PatchAddend(bytes, r.Addend) {
			failf(f.pos, "the operand cannot hold the offset %d", r.Addend)
		}
		r.Addend = 0
	}
	s.Relocations = append(s.Relocations, r)
	if f.relaxes {
		s.Relocations = append(s.Relocations, Relocation{Offset: at.offset, Type: j.format.Relaxation.Relax})
	}
}

// relocation refers to a local symbol by its section where that means the same, which keeps the symbol table short.
func (j *joiner) relocation(at point, kind uint32, v sum, keepsSymbol, threadLocal bool, pos module.Pos) Relocation {
	r := Relocation{Offset: at.offset, Type: kind, Addend: v.addend}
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
	if j.Description.Pointer.Bytes() < 8 && (r.Addend < math.MinInt32 || r.Addend > math.MaxUint32) {
		failf(pos, "the offset %d does not fit in 32 bits", r.Addend)
	}
	return r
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

func (j *joiner) fillData(at point, bytes int, v sum, pos module.Pos) {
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
	if !j.relocateDifference(at, 8*bytes, v, pos) {
		failf(pos, "the description has no relocation for this distance in %d bits", 8*bytes)
	}
}

func (j *joiner) fillSuffixed(at point, row *target.DataRelocation, v sum, pos module.Pos) {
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

func (j *joiner) relocateData(at point, row *target.DataRelocation, v sum, pos module.Pos) {
	r := j.relocation(at, row.Relocation, v, row.Suffix != "", row.ThreadLocal, pos)
	if j.format.ImplicitAddends {
		j.fillNumber(at, row.Bytes, r.Addend, pos)
		r.Addend = 0
	}
	at.section.Relocations = append(at.section.Relocations, r)
}

// relocateDifference leaves a distance to the linker, if the description has a pair of relocations for so many bits.
func (j *joiner) relocateDifference(at point, bits int, v sum, pos module.Pos) bool {
	for _, row := range j.format.Relaxation.Differences {
		if row.Bits == bits {
			plus := j.relocation(at, row.Plus, sum{plus: v.plus, addend: v.addend}, true, false, pos)
			minus := j.relocation(at, row.Minus, sum{plus: v.minus}, true, false, pos)
			at.section.Relocations = append(at.section.Relocations, plus, minus)
			return true
		}
	}
	return false
}
