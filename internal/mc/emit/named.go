package emit

import "github.com/tdgen/tdgen/internal/core/module"

// A section that definitions name gets the flags that its contents need. Linkers group sections by
// name, so contents that the group's segment could not give their due are refused.

// stackNote says that the stack need not be executable. Linkers drop it.
const stackNote = ".note.GNU-stack"

// namedFlags returns, for each section that definitions name, flags that suit them all.
func namedFlags(mod *module.Module) map[string]sectionFlags {
	flags := map[string]sectionFlags{}
	add := func(id module.SymbolID, name string, own sectionFlags, zero bool) {
		symbol := &mod.Symbols[id]
		if what := misfit(name, own, zero, symbol.Constant); what != "" {
			refuse(symbol, what+" in the section %.200q", name)
		}
		others, shared := flags[name]
		both := own | others
		if shared && ((own^others)&threadLocal != 0 || both&executable != 0 && both&writable != 0) {
			refuse(symbol, "mixing code, writable data or thread-local data in the section %.200q", name)
		}
		flags[name] = both
	}
	for _, f := range mod.Functions {
		if f.Section != "" {
			add(f.Symbol, f.Section, executable, false)
		}
	}
	for i := range mod.Variables {
		if v := &mod.Variables[i]; v.Section != "" {
			add(v.Symbol, v.Section, naturalSection(mod, v).flags, isZero(v))
		}
	}
	return flags
}

// misfit names the contents if a section of that name cannot hold them.
func misfit(name string, needs sectionFlags, zero, constant bool) string {
	s, known := impliedBy(name)
	switch {
	case name == stackNote:
		return "a definition"
	case !known:
	case needs&^s.flags&threadLocal != 0:
		return "a thread-local variable"
	case s.flags&^needs&threadLocal != 0:
		return "what is not thread-local"
	case needs&executable != 0 && (s.kind != progbits || hasFamily(name, relocatedSection.name)):
		return "code"
	case s.flags&executable != 0 && needs&writable != 0 && !constant:
		return "writable data" // GNU ld makes .text read-only whatever it holds
	case s.kind == nobits && !zero:
		return "an initializer"
	}
	return ""
}
