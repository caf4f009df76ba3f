package object

import (
	"cmp"
	"debug/elf"
	"slices"

	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/mc/stream"
	"github.com/tdgen/tdgen/internal/support/grow"
)

// sectionTable finds the sections that pieces name. A function mostly has a group to itself, with a few sections.
type sectionTable struct {
	groups map[string]*Group
	// ungrouped stands for no group.
	ungrouped Group
	// byKey holds the sections of a group beyond the first few.
	byKey map[sectionKey]*Section

	sectionSlab grow.Slab[Section]
	groupSlab   grow.Slab[Group]
	runSlab     grow.Slab[run]
}

type sectionKey struct {
	group        *Group
	name, linked string
	unique       int64
}

// fewSections is how many of a group's are searched one by one.
const fewSections = 8

// run is some fragments of a piece that follow each other in a section.
type run struct {
	piece      *Piece
	first, end int32
}

func (r *run) use() *sectionUse { return &r.piece.sections[r.piece.fragments[r.first].section] }

func (j *joiner) gatherSections(p *Piece) {
	group := &j.ungrouped
	for i := range p.sections {
		use := &p.sections[i]
		if use.Group != group.Name {
			group = j.group(use)
		}
		use.joined = j.section(group, use)
	}
	for first, end := 0, 0; first < len(p.fragments); first = end {
		index := p.fragments[first].section
		for end < len(p.fragments) && p.fragments[end].section == index {
			end++
		}
		s := p.sections[index].joined
		s.runs = append(s.runs, run{p, int32(first), int32(end)})
	}
}

// group returns the group that a piece names, which it adds if it is new.
func (j *joiner) group(use *sectionUse) *Group {
	if use.Group == "" {
		return &j.ungrouped
	}
	if j.groups == nil {
		j.groups = make(map[string]*Group, len(j.pieces))
	}
	g := j.groups[use.Group]
	if g == nil {
		g = j.groupSlab.New(Group{Name: use.Group, Comdat: use.Comdat, Index: len(j.Groups)})
		j.groups[use.Group] = g
		j.Groups = append(grow.Room(j.Groups, 1), g)
	}
	return g
}

// find returns a group's section that has the identity of another, or nil.
func (t *sectionTable) find(g *Group, like *stream.Section) *Section {
	s := g.First
	for range min(g.Count, fewSections) {
		if s.Name == like.Name && s.Linked == like.Linked && s.Unique == like.Unique {
			return s
		}
		s = s.NextInGroup
	}
	if s == nil {
		return nil
	}
	return t.byKey[sectionKey{g, like.Name, like.Linked, like.Unique}]
}

// section returns the section that a piece names, which it adds if it is new.
func (j *joiner) section(g *Group, use *sectionUse) *Section {
	if s := j.find(g, &use.Section); s != nil {
		if !use.implied && *s.Section != use.Section {
			failf(use.pos, "the section %.200q has another type or other flags already", use.Name)
		}
		return s
	}
	s := &j.sectionSlab.Take(1)[0]
	s.Section = &use.Section
	s.Index = len(j.Sections)
	s.Align = 1
	s.runs = j.runSlab.Take(1)[:0]
	j.Sections = append(grow.Room(j.Sections, 1), s)
	if g != &j.ungrouped {
		s.Within = g
	}
	if g.First == nil {
		g.First = s
	} else {
		g.last.NextInGroup = s
	}
	g.last = s
	if g.Count++; g.Count > fewSections {
		if j.byKey == nil {
			j.byKey = map[sectionKey]*Section{}
		}
		j.byKey[sectionKey{g, use.Name, use.Linked, use.Unique}] = s
	}
	return s
}

// ownSection returns a section to which the joiner adds bytes.
func (j *joiner) ownSection(name string, kind uint32, flags elf.SectionFlag) *Section {
	s := j.section(&j.ungrouped, &sectionUse{Section: stream.Section{Name: name, Type: elf.SectionType(kind), Flags: flags}, implied: true})
	if s.Type == elf.SHT_NOBITS {
		failf(s.pos(), "the section %q must have contents", name)
	}
	return s
}

// pos returns where the source first names the section.
func (s *Section) pos() module.Pos {
	if len(s.runs) == 0 {
		return 0
	}
	return s.runs[0].use().pos
}

func (s *Section) sortRuns() {
	if slices.ContainsFunc(s.runs, func(r run) bool { return r.use().subsection != 0 }) {
		slices.SortStableFunc(s.runs, func(a, b run) int { return cmp.Compare(a.use().subsection, b.use().subsection) })
	}
}

func (j *joiner) linkSections() {
	for _, g := range j.Groups {
		if g.Signature == nil {
			g.Signature = j.named(g.Name)
		}
		if !g.Signature.isListed() {
			g.Signature = nil
		}
	}
	for _, s := range j.Sections {
		if s.Linked != "" {
			s.Follows = j.resolveSymbol(j.named(s.Linked)).plus.section
			if s.Follows == nil {
				failf(s.pos(), "the symbol %.200q lies in no section", s.Linked)
			}
		}
	}
}
