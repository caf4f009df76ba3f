package object

import (
	"cmp"
	"debug/elf"
	"maps"
	"strings"

	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/mc/stream"
	"github.com/tdgen/tdgen/internal/support/grow"
)

type symbolTable struct {
	// symbols is indexed by ref. The module's come first.
	symbols               []*Symbol
	byName, byPrivateName names
	symbolSlab            grow.Slab[Symbol]
	byPlace               map[placeKey]*Symbol
}

// names finds symbols by their names. Private ones lack their prefix.
type names struct {
	refs map[string]ref
	// Compiled code asks for a few routines at most. So refs gets all of the module's names only after some searches.
	searches int
}

const fewSearches = 8

// placeKey is a point in a section, as a key that is quick to hash.
type placeKey struct{ section, offset int64 }

// declareModule gives each symbol of the module its own ID for a ref.
func (j *joiner) declareModule() {
	declared := j.module.Symbols
	memory := make([]Symbol, max(1, len(declared)))
	j.symbols = make([]*Symbol, len(memory), len(memory)+len(j.pieces)+fewSearches)
	var marked []int
	for id := 1; id < len(declared); id++ {
		from := &declared[id]
		s := &memory[id]
		j.symbols[id] = s
		s.Name = stream.Unmarked(from.Name)
		s.private = from.Linkage == module.Private
		s.pos = from.Pos
		if from.Thread != module.NotThreadLocal {
			s.Type = elf.STT_TLS
		}
		switch {
		case stream.IsLocal(from):
			s.Name, _, _ = strings.Cut(s.Name, "\x00")
		case s.Name == "" || strings.IndexByte(s.Name, 0) >= 0:
			stream.Refuse(from, "the symbol name %.200q, which an object cannot hold,", from.Name)
		case s.Name != from.Name:
			marked = append(marked, id)
		}
	}
	// A name with the mark is the same symbol as one without.
	for _, id := range marked {
		same := j.named(memory[id].Name)
		same.Type = max(same.Type, memory[id].Type)
		j.symbols[id] = same
	}
}

// lookUp returns the symbol that assembly knows by a name, which it adds if it is new.
func (j *joiner) lookUp(spelling string) ref {
	name, private := strings.CutPrefix(spelling, j.Description.Syntax.PrivatePrefix)
	table := &j.byName
	if private {
		table = &j.byPrivateName
	}
	r := table.refs[name]
	if r == 0 {
		r = table.search(j.module.Symbols, name, private)
		if r == 0 {
			r = j.newSymbol(Symbol{Name: name, private: private})
		}
		table.refs[name] = r
	}
	return r
}

func (j *joiner) named(spelling string) *Symbol {
	r := j.lookUp(spelling)
	return j.symbols[r]
}

// search returns the module's symbol for a name that refs lacks, or zero.
func (n *names) search(declared []module.Symbol, name string, private bool) ref {
	n.searches++
	switch {
	case n.searches == 1:
		n.refs = map[string]ref{}
	case n.searches == fewSearches:
		all := make(map[string]ref, len(declared))
		for id := 1; id < len(declared); id++ {
			if s := &declared[id]; private == (s.Linkage == module.Private) {
				all[s.Name] = ref(id)
			}
		}
		maps.Copy(all, n.refs)
		n.refs = all
		return all[name]
	case n.searches > fewSearches:
		return 0
	}
	for id := len(declared) - 1; id > 0; id-- {
		if s := &declared[id]; s.Name == name && private == (s.Linkage == module.Private) {
			return ref(id)
		}
	}
	return 0
}

func (j *joiner) newSymbol(s Symbol) ref {
	j.symbols = append(grow.Room(j.symbols, 1), j.symbolSlab.New(s))
	return ref(len(j.symbols) - 1)
}

func (j *joiner) gatherSymbols(p *Piece) {
	for i := range p.labels {
		l := &p.labels[i]
		if l.name != "" {
			l.shared = j.lookUp(l.name)
		}
		if l.shared == 0 || l.kind == undefinedLabel || l.superseded {
			continue
		}
		s := j.symbols[l.shared]
		if s.piece != nil {
			failf(l.pos, "the symbol %.200q is defined already", j.spelling(s))
		}
		s.piece = p
		s.label = int32(i)
		s.pos = l.pos
	}
	for i := range p.marks {
		m := &p.marks[i]
		switch s := j.symbolOf(p, m.symbol); m.kind {
		case attributeMark:
			s.apply(m.attribute)
			s.pos = cmp.Or(s.pos, m.pos)
		case weakAliasMark:
			s.weakAlias = true
		}
	}
}

func (j *joiner) bindDescriptor(p *Piece, s *Symbol, m *mark) {
	function := j.symbolOf(p, m.value.plus)
	s.Binding = function.Binding
	s.Visibility = function.Visibility
	function.Visibility = cmp.Or(function.Visibility, elf.STV_PROTECTED)
}

// symbolOf returns the symbol that a mark is about.
func (j *joiner) symbolOf(p *Piece, r ref) *Symbol {
	if r < 0 {
		r = p.labels[-r].shared
	}
	return j.symbols[r]
}

func (j *joiner) spelling(s *Symbol) string {
	if s.private {
		return j.Description.Syntax.PrivatePrefix + s.Name
	}
	return s.Name
}

// uniqueBinding is STB_GNU_UNIQUE.
const uniqueBinding = elf.STB_LOOS

func (s *Symbol) apply(a stream.Attribute) {
	switch a {
	case stream.Global:
		s.Binding = max(s.Binding, elf.STB_GLOBAL)
	case stream.Weak:
		s.Binding = elf.STB_WEAK
	case stream.Local:
		s.Binding = elf.STB_LOCAL
	case stream.Unique:
		s.Binding = uniqueBinding
		s.takeType(elf.STT_OBJECT)
	case stream.Hidden:
		s.Visibility = elf.STV_HIDDEN
	case stream.Protected:
		s.Visibility = elf.STV_PROTECTED
	case stream.Internal:
		s.Visibility = elf.STV_INTERNAL
	case stream.Function:
		s.takeType(elf.STT_FUNC)
	case stream.Object:
		s.takeType(elf.STT_OBJECT)
	case stream.ThreadLocal:
		s.takeType(elf.STT_TLS)
	case stream.IndirectFunction:
		s.takeType(elf.STT_GNU_IFUNC)
	}
}

// takeType keeps the type that says more, which is the one with the greater number.
func (s *Symbol) takeType(t elf.SymType) { s.Type = max(s.Type, t) }

// isFixed reports whether references to a defined symbol go to that definition, whatever else is linked.
func (s *Symbol) isFixed() bool { return s.Binding == elf.STB_LOCAL && s.Type != elf.STT_GNU_IFUNC }

// settleSymbols gives the symbols their values and sizes. The linker corrects both if it shortens code.
func (j *joiner) settleSymbols() {
	j.setExact(false)
	j.eachMark(sizeMark, func(p *Piece, s *Symbol, m *mark) {
		s.Size = j.number(p, m.value, m.pos)
		s.sized = true
	})
	j.setExact(true)
	for _, s := range j.symbols[1:] {
		j.settle(s)
	}
	j.eachMark(versionMark, j.addVersion)
}

func (j *joiner) eachMark(kind markKind, visit func(p *Piece, s *Symbol, m *mark)) {
	for _, p := range j.pieces {
		for i := range p.marks {
			if m := &p.marks[i]; m.kind == kind {
				visit(p, j.symbolOf(p, m.symbol), m)
			}
		}
	}
}

func (j *joiner) settle(s *Symbol) {
	if s.piece == nil || s.settled {
		return
	}
	s.settled = true
	l := &s.piece.labels[s.label]
	s.isDerived = l.kind != placedLabel
	switch l.kind {
	case placedLabel:
		s.placeAt(s.piece.locate(l.spot))
		if g := s.Section.Within; g != nil && s.Binding != elf.STB_LOCAL && !s.private && s.Name == g.Name {
			g.Signature = s
		}
	case computedLabel:
		j.settleComputed(s, j.compute(s.piece, &s.piece.terms[l.term]))
	case commonLabel:
		t := &s.piece.terms[l.term]
		s.Home = Common
		s.Size = t.left.addend
		s.Value = t.right.addend
		s.apply(stream.Global)
		s.apply(stream.Object)
	}
}

func (s *Symbol) placeAt(p point) {
	s.Home = InSection
	s.Section = p.section
	s.Value = p.offset
	if p.section.Flags&elf.SHF_TLS != 0 {
		s.takeType(elf.STT_TLS)
	}
}

// settleComputed lets an alias have the type and the size of what it stands for.
func (j *joiner) settleComputed(s *Symbol, v sum) {
	switch {
	case v.isNumber():
		s.Home = Absolute
		s.Value = v.addend
		return
	case s.weakAlias:
		return
	case v.plus.section == nil || v.minus.exists():
		if s.Binding != elf.STB_LOCAL {
			failf(s.pos, "the value of %.200q is not known before linking, so no other file can see it", j.spelling(s))
		}
		return
	}
	v.plus.offset += v.addend
	s.placeAt(v.plus)
	if of := v.plus.symbol; of != nil {
		j.settle(of)
		s.takeType(of.Type)
		if !s.sized {
			s.Size = of.Size
		}
	}
}

// addVersion makes the name with the version a copy of a defined symbol, and the stand-in for an undefined one.
func (j *joiner) addVersion(p *Piece, s *Symbol, m *mark) {
	versioned := j.symbolOf(p, m.value.plus)
	if versioned.piece != nil {
		failf(m.pos, "the symbol %.200q is defined already", j.spelling(versioned))
	}
	// Three signs stand for the default version if there is a definition.
	name, signs := versioned.Name, "@@"
	*versioned = *s
	if s.piece == nil {
		signs = "@"
		s.version = versioned
	}
	versioned.Name = strings.Replace(name, "@@@", signs, 1)
	versioned.private = false
}

// symbolFor returns a symbol that lies at a point.
func (j *joiner) symbolFor(p point) *Symbol {
	if p.symbol != nil {
		return p.symbol
	}
	if j.byPlace == nil {
		j.byPlace = make(map[placeKey]*Symbol, len(p.section.shrinks))
	}
	key := placeKey{int64(p.section.Index), p.offset}
	s := j.byPlace[key]
	if s == nil {
		// Tools leave such a name out of their listings.
		r := j.newSymbol(Symbol{Name: "0 ", private: true})
		s = j.symbols[r]
		s.placeAt(p)
		j.byPlace[key] = s
	}
	return s
}

func (j *joiner) sectionSymbol(s *Section) *Symbol {
	if s.symbol == nil {
		r := j.newSymbol(Symbol{Home: InSection, Section: s, Type: elf.STT_SECTION})
		s.symbol = j.symbols[r]
	}
	return s.symbol
}

func (s *Symbol) isListed() bool {
	switch {
	case s.used:
		return true
	case s.Home == Undefined:
		isStated := s.Binding != elf.STB_LOCAL || s.Visibility != elf.STV_DEFAULT
		return isStated && s.piece == nil && s.version == nil
	}
	return !s.private || s.Binding != elf.STB_LOCAL
}

func (j *joiner) listSymbols() {
	j.Symbols = j.symbols[:0]
	for _, s := range j.symbols[1:] {
		isRepeated := s.Index < len(j.Symbols) && j.Symbols[s.Index] == s
		if isRepeated || !s.isListed() {
			continue
		}
		switch {
		case s.Home != Undefined || s.Binding != elf.STB_LOCAL:
		case s.used && !s.needed:
			s.Binding = elf.STB_WEAK
		default:
			s.Binding = elf.STB_GLOBAL
		}
		s.Name = j.spelling(s)
		s.private = false
		s.Index = len(j.Symbols)
		j.Symbols = append(j.Symbols, s)
	}
}
