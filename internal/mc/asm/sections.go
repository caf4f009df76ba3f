package asm

import (
	"debug/elf"
	"math"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/mc/object"
	"github.com/tdgen/tdgen/internal/mc/stream"
)

type savedSections struct{ current, previous object.Position }

func addSectionDirectives(add func(string, handler)) {
	for _, s := range []*stream.Section{&stream.Text, &stream.Data, &stream.Zero, &stream.ReadOnly, &stream.Thread, &stream.ThreadZero} {
		add(s.Name, func(a *Assembler) {
			a.previous = a.Current()
			a.ImpliedSection(s)
			if !a.atEnd() {
				a.subsection()
			}
		})
	}
	add(".section", (*Assembler).section)
	add(".subsection", func(a *Assembler) {
		a.previous = a.Current()
		a.subsection()
	})
	add(".previous", func(a *Assembler) { a.restore(savedSections{a.previous, a.Current()}) })
	add(".pushsection", func(a *Assembler) {
		a.sectionStack = append(a.sectionStack, savedSections{a.Current(), a.previous})
		a.section()
	})
	add(".popsection", func(a *Assembler) {
		if len(a.sectionStack) == 0 {
			failAt(a.Pos(), "this needs a .pushsection before it")
		}
		a.restore(pop(&a.sectionStack))
	})
}

func (a *Assembler) restore(saved savedSections) {
	a.Resume(saved.current)
	a.previous = saved.previous
}

func (a *Assembler) subsection() { a.Subsection(a.numberIn(0, math.MaxInt32)) }

// section reads NAME [, SUBSECTION] [, "FLAGS" [, @TYPE and what the flags ask for]].
func (a *Assembler) section() {
	name := a.field()
	if name == "" {
		a.failf("expected the name of a section")
	}
	s, _ := stream.Implied(name)
	if name == ".init" || name == ".fini" {
		s.Flags = stream.Text.Flags
	}
	var subsection int64
	more := a.accept(",")
	if more && !a.atString() {
		subsection = a.numberIn(0, math.MaxInt32)
		more = a.accept(",")
	}
	a.previous = a.Current()
	if more {
		a.sectionDetails(&s)
		a.Section(&s)
	} else {
		a.ImpliedSection(&s)
	}
	if subsection != 0 {
		a.Subsection(subsection)
	}
}

func (a *Assembler) sectionDetails(s *stream.Section) {
	flags, sameGroup := a.sectionFlags()
	s.Flags |= flags
	if a.accept(",") {
		s.Type = a.sectionType()
	}
	if flags&elf.SHF_MERGE != 0 {
		a.expect(",")
		s.EntryBytes = a.numberIn(1, math.MaxInt32)
	}
	if flags&elf.SHF_LINK_ORDER != 0 {
		a.expect(",")
		s.Linked = a.name()
	}
	if flags&elf.SHF_GROUP != 0 {
		a.expect(",")
		s.Group = a.name()
		s.Comdat = a.acceptField("comdat")
	} else if current := a.CurrentSection(); sameGroup && current.Group != "" {
		s.Flags |= elf.SHF_GROUP
		s.Group = current.Group
		s.Comdat = current.Comdat
	}
	if a.acceptField("unique") {
		a.expect(",")
		s.Unique = a.numberIn(0, math.MaxUint32)
		if s.Unique == 0 {
			s.Unique = -1
		}
	}
}

// acceptField reads a comma and a word, if they come next.
func (a *Assembler) acceptField(word string) bool {
	start := a.at
	if a.accept(",") && a.word() == word {
		return true
	}
	a.at = start
	return false
}

func (a *Assembler) sectionFlags() (flags elf.SectionFlag, sameGroup bool) {
	pos, letters := a.pos(), a.quoted()
	unknown := strings.ReplaceAll(letters, "?", "")
	for _, row := range &stream.FlagLetters {
		if strings.IndexByte(letters, row.Letter) >= 0 {
			flags |= row.Flag
			unknown = strings.ReplaceAll(unknown, string(row.Letter), "")
		}
	}
	if unknown != "" {
		failAt(pos, "the section flag %q is not supported", unknown[:1])
	}
	return flags, strings.Contains(letters, "?")
}

// typeWord reads a word that has one of the marks which assemblers allow before a type.
func (a *Assembler) typeWord() string {
	if !a.accept("@") {
		a.accept("%")
	}
	return a.field()
}

func (a *Assembler) sectionType() elf.SectionType {
	pos, name := a.pos(), a.typeWord()
	if index := slices.Index(stream.TypeNames[:], name); index > 0 {
		return elf.SectionType(index)
	}
	if name == "unwind" {
		return elf.SectionType(a.description.Objects.UnwindSectionType)
	}
	e := expression{Assembler: a, text: name}
	v, ok := e.binary(0)
	// The types below these are those whose contents only the object's writer can give.
	if !ok || e.at != len(name) || !v.IsNumber() || v.Addend < int64(elf.SHT_LOOS) || v.Addend > math.MaxUint32 {
		failAt(pos, "the section type '%.80s' is not supported", name)
	}
	return elf.SectionType(v.Addend)
}

// Note adds an ELF note to a section, and stays in the current one.
func (a *Assembler) Note(s *stream.Section, owner string, kind uint32, contents []byte) {
	const wordBytes = 4
	back := a.Current()
	a.Section(s)
	a.Align(wordBytes)
	for _, word := range []int{len(owner) + 1, len(contents), int(kind)} {
		a.Data(wordBytes, stream.Value{Addend: int64(word)})
	}
	a.Words(owner + "\x00")
	a.Align(wordBytes)
	a.Bytes(contents)
	a.Align(wordBytes)
	a.Resume(back)
}
