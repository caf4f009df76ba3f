package llvmir

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/module"
)

// finish checks that everything named is defined, and decides how symbols are reached.
func (m *moduleParser) finish() {
	u := m.unit
	for _, named := range u.namedTypes {
		if !named.defined {
			m.fail(named.firstUse, "the type '%s' is not defined", m.spellingAt(named.firstUse))
		}
	}
	m.readModuleFlags()
	m.checkModuleFlags()
	m.findLabels()
	m.applyGroups()
	for _, id := range m.retained {
		if id != 0 {
			u.globals[id].place.Retain = true
		}
	}
	for id := 1; id < len(u.globals); id++ {
		m.finishSymbol(&m.module.Symbols[id], u.globals[id])
	}
	if slices.ContainsFunc(m.module.Functions, m.hasForeignSignature) {
		m.dropUnusedDefinitions()
	}
	for _, f := range m.module.Functions {
		m.finishFunction(f)
	}
	for i := range m.module.Variables {
		m.finishVariable(&m.module.Variables[i])
	}
	m.finishAliases()
	for _, k := range m.keyed {
		if k.key != 0 {
			(*k.list)[k.index].Comdat = u.globals[k.key].place.Comdat
		}
	}
}

func (m *moduleParser) finishSymbol(s *module.Symbol, g *global) {
	if !g.declared {
		m.undefined(g.at)
	}
	if g.place.Comdat != "" {
		merged, defined := m.comdats[g.place.Comdat]
		if !defined {
			m.fail(g.comdatAt, "the comdat '%s' is not defined", g.place.Comdat)
		} else if !merged {
			g.place.Comdat = ""
		}
	}
	if f := g.function; f != nil {
		m.unit.hasWaryCallees = m.unit.hasWaryCallees || f.attributes.isWary()
	} else {
		s.Align = g.place.Align
	}
	switch g.linkage {
	case private:
		s.Linkage = module.Private
	case internal:
		s.Linkage = module.Internal
	case weak, externalWeak:
		s.Linkage = module.Weak
	case common:
		s.Linkage = module.Common
	}
	s.Local = m.isLocal(s, g)
	switch {
	case g.thread == module.NotThreadLocal:
	case !m.module.Executable:
		s.Thread = g.thread
	case s.Local:
		s.Thread = module.LocalExec
	default:
		s.Thread = max(g.thread, module.InitialExec)
	}
}

func (m *moduleParser) isLocal(s *module.Symbol, g *global) bool {
	switch {
	case g.indirect: // the loader computes its address
		return false
	case g.linkage == externalWeak: // address zero may be out of reach from the code
		return false
	case g.linkage == private || g.linkage == internal || s.Visibility != module.DefaultVisibility:
		return true
	case m.module.Executable:
		return g.dsoLocal || s.Defined
	}
	// In a shared library, linkers refuse a direct reference to an exported symbol.
	return g.dsoLocal && !m.unit.shared
}

func (m *moduleParser) finishVariable(v *module.Variable) {
	// Arrays of this many bytes are aligned to it, as the front ends of C do, which helps vector code.
	const generousAlign = 16
	g := m.unit.globals[v.Symbol]
	s := &m.module.Symbols[v.Symbol]
	size, align := m.sizeOf(g.content, g.at)
	v.Placement = g.place
	v.Size = size
	v.Mergeable = g.unnamed
	if v.Align == 0 {
		v.Align = int(align)
		s.Align = int(align)
		if size > generousAlign && v.Section == "" {
			v.Align = max(v.Align, generousAlign)
		}
	}
	for i := range v.Data {
		if d := &v.Data[i]; d.Symbol != 0 {
			m.finishRelocation(d, g.at)
		}
	}
}

func (m *moduleParser) finishRelocation(d *module.Datum, at int) {
	for _, term := range [...]struct {
		symbol *module.SymbolID
		sign   int64
	}{{&d.Symbol, 1}, {&d.Minus, -1}} {
		if *term.symbol == 0 {
			continue
		}
		g := m.unit.globals[*term.symbol]
		if g.thread != module.NotThreadLocal {
			m.unsupported(at, "the address of a thread-local variable in an initializer")
		}
		if g.label != 0 {
			*term.symbol = 0
			d.Addend += term.sign * g.label
		}
	}
	if d.Symbol == 0 && d.Minus != 0 {
		m.unsupported(at, "the distance from a symbol to a block of a function with several indirectbr")
	} else if d.Symbol == 0 {
		*d = module.Datum{Bytes: appendInt(nil, uint64(d.Addend), int(d.Size), m.module.BigEndian)}
	}
}

func (m *moduleParser) finishAliases() {
	if len(m.module.Aliases) == 0 {
		return
	}
	targets := make([]module.SymbolID, len(m.module.Symbols))
	for i := range m.module.Aliases {
		a := &m.module.Aliases[i]
		g := m.unit.globals[a.Symbol]
		target := &m.module.Symbols[a.Target]
		if !target.Defined {
			m.fail(g.at, "the target of an alias must be defined in this module")
		}
		target.Distinct = false
		targets[a.Symbol] = a.Target
		if g.content.isSimple() || m.types.is(g.content, arrayForm) || m.types.is(g.content, structForm) {
			a.Size, _ = m.sizeOf(g.content, g.at)
		}
	}
	// Each walk marks its way with its start; coming upon its own mark, it has gone round.
	marks := make([]module.SymbolID, len(targets))
	for _, a := range m.module.Aliases {
		id := a.Symbol
		for ; id != 0 && marks[id] == 0; id = targets[id] {
			marks[id] = a.Symbol
		}
		if id != 0 && marks[id] == a.Symbol {
			m.fail(m.unit.globals[id].at, "the alias refers to itself")
		}
	}
}
