package llvmir

// Linking modules without optimizing them leaves whole libraries in the result, as internal definitions
// that nothing uses. Those should not get the module refused.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/module"
)

// hasForeignSignature reports whether a function takes or returns a type that no value may have.
func (m *moduleParser) hasForeignSignature(d *module.Function) bool {
	f := m.unit.globals[d.Symbol].function
	isForeign := func(p parameter) bool { return m.types.is(p.typ, foreignForm) }
	return isForeign(f.result) || slices.ContainsFunc(f.params, isForeign)
}

// dropUnusedDefinitions removes the functions and variables that no other module can reach.
func (m *moduleParser) dropUnusedDefinitions() {
	used := m.usedSymbols()
	unused := func(id module.SymbolID) bool {
		if !used[id] {
			m.module.Symbols[id].Defined = false
			m.unit.globals[id].dropped = true
		}
		return !used[id]
	}
	m.module.Variables = slices.DeleteFunc(m.module.Variables, func(v module.Variable) bool { return unused(v.Symbol) })
	m.module.Functions = slices.DeleteFunc(m.module.Functions, func(f *module.Function) bool { return unused(f.Symbol) })
	for i, f := range m.module.Functions {
		f.Index = i
	}
}

// usedSymbols follows the names in the text of each definition.
func (m *moduleParser) usedSymbols() []bool {
	u := m.unit
	used := make([]bool, len(u.globals))
	var unread []module.SymbolID
	use := func(id module.SymbolID) {
		if id != 0 && !used[id] {
			used[id] = true
			unread = append(unread, id)
		}
	}
	for i, g := range u.globals[1:] {
		if g.linkage != internal && g.linkage != private || g.place.Section != "" || g.place.Comdat != "" {
			use(module.SymbolID(i + 1))
		}
	}
	for _, a := range m.module.Aliases {
		use(a.Symbol)
	}
	for len(unread) > 0 {
		g := u.globals[unread[len(unread)-1]]
		unread = unread[:len(unread)-1]
		for m.seek(g.at); m.offset() < g.end; m.next() {
			if m.peek() == tGlobal {
				use(module.SymbolID(u.symbols.get(m.name())))
			}
		}
	}
	return used
}
