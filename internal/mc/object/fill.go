package object

import (
	"debug/elf"
	"strings"

	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/mc/stream"
)

// fill gives a section that is laid out its bytes and its relocations.
func (j *joiner) fill(s *Section) {
	if s.Type == elf.SHT_NOBITS {
		j.checkZero(s)
		return
	}
	s.Bytes = s.soleBytes()
	isCopied := s.Bytes == nil
	if isCopied {
		s.Bytes = make([]byte, s.Size)
	}
	s.Relocations = j.relocationSlab.Take(s.usualRelocations())[:0]
	for _, r := range s.runs {
		p := r.piece
		for i := r.first; i < r.end; i++ {
			f := &p.fragments[i]
			if f.kind != noHead {
				j.fillHead(p, f, s)
			}
			bytes, fixups := p.fixed(i)
			if isCopied {
				copy(s.Bytes[f.address+f.headSize:], bytes)
			}
			j.applyFixups(p, fixups, s, f.origin())
		}
	}
}

// soleBytes returns the fixed bytes of a section's only run if they are all of it, and else nil.
func (s *Section) soleBytes() []byte {
	if len(s.runs) != 1 {
		return nil
	}
	r := &s.runs[0]
	last, _ := r.piece.fixed(r.end - 1)
	start, end := int(r.piece.fragments[r.first].start), int(r.piece.fragments[r.end-1].start)+len(last)
	if int64(end-start) != s.Size {
		return nil
	}
	return r.piece.bytes[start:end:end]
}

// usualRelocations counts one for each fixup among the fixed bytes, and more where the linker shortens code.
func (s *Section) usualRelocations() int {
	count := len(s.shrinks)
	for _, r := range s.runs {
		_, last := r.piece.fixed(r.end - 1)
		count += int(r.piece.fragments[r.end-1].firstFixup-r.piece.fragments[r.first].firstFixup) + len(last)
	}
	return count
}

func isZero[T string | []byte](data T) bool { return strings.Trim(string(data), "\x00") == "" }

func (j *joiner) checkZero(s *Section) {
	for _, r := range s.runs {
		p := r.piece
		for i := r.first; i < r.end; i++ {
			f := &p.fragments[i]
			bytes, fixups := p.fixed(i)
			ok := isZero(bytes) && len(fixups) == 0
			switch f.kind {
			case branchHead, unsignedHead, signedHead:
				ok = false
			case repeatHead, originHead:
				j.checkRepetitions(p, f)
				fallthrough
			case alignHead:
				ok = ok && isZero(p.gaps[f.head].pattern)
			}
			if !ok {
				failf(p.sections[f.section].pos, "the section %.200q can hold only zeros", s.Name)
			}
		}
	}
}

func (j *joiner) checkRepetitions(p *Piece, f *fragment) {
	switch pos := p.gaps[f.head].pos; {
	case j.repetitions(p, f) >= 0:
	case f.kind == originHead:
		failf(pos, "the section is past this offset already")
	default:
		failf(pos, "this count is negative")
	}
}

func (j *joiner) fillHead(p *Piece, f *fragment, s *Section) {
	out := s.Bytes[f.address : f.address+f.headSize]
	switch f.kind {
	case branchHead:
		copy(out, p.branches[f.head].bytes)
		j.applyFixups(p, p.branches[f.head].fixups, s, f.address)
	case alignHead:
		j.fillPadding(out, &p.gaps[f.head], s, f.address)
	case repeatHead, originHead:
		j.checkRepetitions(p, f)
		repeat(out, p.gaps[f.head].pattern)
	case unsignedHead, signedHead:
		g := &p.gaps[f.head]
		j.fillLEB(out, j.evaluate(p, g.value, g.pos), f.kind == signedHead, point{section: s, offset: f.address}, g.pos)
	}
}

// repeat fills zeros with as many whole patterns as fit at their end.
func repeat(out []byte, pattern string) {
	if isZero(pattern) {
		return
	}
	for out = out[len(out)%len(pattern):]; len(out) > 0; {
		out = out[copy(out, pattern):]
	}
}

func (j *joiner) fillPadding(out []byte, g *gap, s *Section, at int64) {
	_, spare := j.linkerPadding(s, g, at)
	if spare > 0 {
		start := at + int64(len(out)) - spare
		s.addRelocation(start, j.format.Relaxation.Align).Addend = spare
	}
	isCode := s.Flags&elf.SHF_EXECINSTR != 0 && g.pattern == ""
	if len(j.nops) == 0 || !isCode && spare <= 0 {
		repeat(out, g.pattern)
	} else {
		j.fillNops(out)
	}
}

// fillNops fills zeros with the longest nops that fit at their end.
func (j *joiner) fillNops(out []byte) {
	out = out[len(out)%int(j.codeUnit()):]
	for _, nop := range j.nops {
		for len(nop) <= len(out) {
			out = out[copy(out, nop):]
		}
	}
}

func (j *joiner) fillLEB(out []byte, v sum, signed bool, at point, pos module.Pos) {
	if signed || !v.minus.exists() || !j.relocateDifference(at, 0, v, pos) {
		v.number(pos)
	}
	var buffer [10]byte
	copy(out, stream.AppendLEB(buffer[:0], v.plus.offset-v.minus.offset+v.addend, signed, len(out)))
}
