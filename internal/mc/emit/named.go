package emit

import (
	"debug/elf"

	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/mc/stream"
)

// A section that definitions name gets the flags that its contents need. Linkers group sections by
// name, so contents that the group's segment could not give their due are refused.

const (
	writable    = elf.SHF_WRITE
	executable  = elf.SHF_EXECINSTR
	threadLocal = elf.SHF_TLS
)

// namedFlags returns, for each section that definitions name, flags that suit them all.
func namedFlags(mod *module.Module) map[string]elf.SectionFlag {
	flags := map[string]elf.SectionFlag{}
	add := func(id module.SymbolID, name string, own elf.SectionFlag, zero bool) {
		symbol := &mod.Symbols[id]
		if what := misfit(name, own, zero, symbol.Constant); what != "" {
			stream.Refuse(symbol, what+" in the section %.200q", name)
		}
		others, shared := flags[name]
		both := own | others
		if shared && ((own^others)&threadLocal != 0 || both&executable != 0 && both&writable != 0) {
			stream.Refuse(symbol, "mixing code, writable data or thread-local data in the section %.200q", name)
		}
		flags[name] = both
	}
	for _, f := range mod.Functions {
		if f.Section != "" {
			add(f.Symbol, f.Section, stream.Text.Flags, false)
		}
	}
	for i := range mod.Variables {
		if v := &mod.Variables[i]; v.Section != "" {
			add(v.Symbol, v.Section, naturalSection(mod, v).Flags, isZero(v))
		}
	}
	return flags
}

// misfit names the contents if a section of that name cannot hold them.
func misfit(name string, needs elf.SectionFlag, zero, constant bool) string {
	s, known := stream.Implied(name)
	switch {
	case name == stream.StackNote.Name:
		return "a definition"
	case !known:
	case needs&^s.Flags&threadLocal != 0:
		return "a thread-local variable"
	case s.Flags&^needs&threadLocal != 0:
		return "what is not thread-local"
	case needs&executable != 0 && (s.Type != elf.SHT_PROGBITS || stream.HasFamily(name, stream.Relocated.Name)):
		return "code"
	case s.Flags&executable != 0 && needs&writable != 0 && !constant:
		return "writable data" // GNU ld makes .text read-only whatever it holds
	case s.Type == elf.SHT_NOBITS && !zero:
		return "an initializer"
	}
	return ""
}
