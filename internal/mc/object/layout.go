package object

import (
	"debug/elf"
	"math"

	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/mc/stream"
	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/internal/support/grow"
)

const (
	// In each round one branch may push just one more out of reach. After exactRounds, distances
	// count double with each round, so that such a chain ends early.
	exactRounds = 16
	maxRounds   = 64
	maxSection  = 1 << 60
)

// slackIn returns how often distances are doubled in a round.
func slackIn(round int) int { return min(max(round-exactRounds, 0), 30) }

// layOut gives each fragment its address and the size of its head.
func (j *joiner) layOut() {
	for _, s := range j.Sections {
		s.sortRuns()
		if s.Flags&elf.SHF_EXECINSTR != 0 {
			// Code that states no alignment must still lie where an instruction can.
			s.Align = j.codeUnit() & -j.codeUnit()
		}
	}
	for round := 0; ; round++ {
		var contents int64
		for _, s := range j.Sections {
			j.place(s)
			if s.Type != elf.SHT_NOBITS {
				contents += s.Size
			}
			if contents > maxContents {
				failTooLarge(s.pos())
			}
		}
		j.setExact(false)
		changed, pos := j.resize(slackIn(round))
		if !changed {
			return
		}
		if round == maxRounds {
			failf(pos, "the size of this depends on itself, and does not settle")
		}
	}
}

// place gives a section's fragments their addresses, with the sizes that their heads have so far.
func (j *joiner) place(s *Section) {
	limit := int64(maxSection)
	if j.Description.Pointer.Bytes() < 8 {
		limit = math.MaxUint32
	}
	s.shrinks = s.shrinks[:0]
	var at int64
	for _, r := range s.runs {
		p := r.piece
		for i := r.first; i < r.end; i++ {
			f := &p.fragments[i]
			f.address = at
			if f.kind == alignHead {
				f.headSize = j.padding(s, &p.gaps[f.head], at)
			}
			if f.kind == branchHead && j.features&j.format.Relaxation.Feature != 0 {
				s.noteShrinks(p.branches[f.head].fixups, at)
			}
			bytes, fixups := p.fixed(i)
			if f.shrinks {
				s.noteShrinks(fixups, f.origin())
			}
			at += f.headSize + int64(len(bytes))
			if at > limit {
				failf(p.sections[f.section].pos, "a section of more than %d bytes is not supported", limit)
			}
		}
	}
	s.Size = at
}

func (s *Section) noteShrinks(fixups []fixup, origin int64) {
	for i := range fixups {
		if fixups[i].relaxes {
			s.shrinks = append(s.shrinks, origin+int64(fixups[i].at))
		}
	}
}

// codeUnit returns the size of the shortest nop, of which every instruction has a multiple.
func (j *joiner) codeUnit() int64 {
	if len(j.nops) == 0 {
		return 1
	}
	return int64(len(j.nops[len(j.nops)-1]))
}

func (j *joiner) padding(s *Section, g *gap, at int64) int64 {
	align := g.value.addend
	s.Align = max(s.Align, align)
	if skipped, spare := j.linkerPadding(s, g, at); spare > 0 {
		s.shrinks = append(s.shrinks, at+skipped)
		return skipped + spare
	}
	size := -at & (align - 1)
	if g.limit != 0 && size > g.limit {
		return 0
	}
	return size
}

// linkerPadding returns the most nops that an alignment can need, if it lies behind code that the linker
// may shorten. They start after the bytes that lead to the next place for an instruction.
func (j *joiner) linkerPadding(s *Section, g *gap, at int64) (skipped, spare int64) {
	if len(s.shrinks) == 0 || s.shrinks[0] >= at || g.limit != 0 {
		return 0, 0
	}
	unit := j.codeUnit()
	return (unit - at%unit) % unit, g.value.addend - unit
}

// resize gives each head the size that it needs at the present addresses. It returns the place of one that changed.
func (j *joiner) resize(slack int) (changed bool, pos module.Pos) {
	for _, p := range j.pieces {
		for i := range p.fragments {
			switch f := &p.fragments[i]; f.kind {
			case noHead, alignHead:
			case branchHead:
				if br := j.longerIfFar(p, f, slack); br != nil {
					pos = p.branches[f.head].fixups[0].pos
					p.branches[f.head] = br
					changed = true
					j.resized = append(grow.Room(j.resized, 1), resized{f, int64(len(br.bytes))})
				}
			default:
				if size := j.gapSize(p, f); size != f.headSize {
					changed = true
					j.resized = append(j.resized, resized{f, size})
					pos = p.gaps[f.head].pos
				}
			}
		}
	}
	for _, r := range j.resized {
		r.fragment.headSize = r.size
	}
	j.resized = j.resized[:0]
	return changed, pos
}

// resized is a head's next size. It waits for the end of the round, in which addresses must agree with each other.
type resized struct {
	fragment *fragment
	size     int64
}

// gapSize takes what is negative for zero, since that may change with the layout.
func (j *joiner) gapSize(p *Piece, f *fragment) int64 {
	g := &p.gaps[f.head]
	if f.kind == unsignedHead || f.kind == signedHead {
		var buffer [10]byte
		return int64(len(stream.AppendLEB(buffer[:0], j.number(p, g.value, g.pos), f.kind == signedHead, int(f.headSize))))
	}
	count := j.repetitions(p, f)
	if count > maxSection/int64(len(g.pattern)) {
		failf(g.pos, "a section of more than %d bytes is not supported", int64(maxSection))
	}
	return max(count, 0) * int64(len(g.pattern))
}

// repetitions returns how often the pattern of a repeatHead or an originHead is there.
func (j *joiner) repetitions(p *Piece, f *fragment) int64 {
	g := &p.gaps[f.head]
	v := j.evaluate(p, g.value, g.pos)
	if f.kind == originHead {
		s := p.sections[f.section].joined
		if v.isNumber() {
			v.plus = point{section: s}
		}
		v = j.add(v, sum{minus: point{section: s, offset: f.address}}, g.pos)
	}
	return v.number(g.pos)
}

// longerIfFar returns the next longer form of a fragment's branch if that may not reach its target, and else nil.
func (j *joiner) longerIfFar(p *Piece, f *fragment, slack int) *branch {
	br, s := p.branches[f.head], p.sections[f.section].joined
	for i := 0; i < len(br.fixups) && br.longer != nil; i++ {
		fx := &br.fixups[i]
		field := encode.FieldAt(j.Description, fx.site)
		if !fx.limitsReach(field) {
			continue
		}
		at := point{section: s, offset: f.address + int64(fx.at)}
		reaches := !field.Short && field.Relocation != 0
		if v := j.valueOf(p, fx, at); v.plus.isIn(s) && !v.minus.exists() {
			distance := v.plus.offset + v.addend - at.offset
			reaches = field.Fits(distance) && field.Fits(distance<<slack)
		}
		if !reaches {
			return br.beyond(field.Longer())
		}
	}
	return nil
}
