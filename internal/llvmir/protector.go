package llvmir

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/module"
)

// protector returns the strongest that a function's attributes ask for.
func protector(flags functionFlags) module.Protector {
	switch {
	case flags&protectsAlways != 0:
		return module.ProtectAlways
	case flags&protectsVariables != 0:
		return module.ProtectVariables
	case flags&protectsArrays != 0:
		return module.ProtectArrays
	}
	return module.NoProtector
}

// slotRole says what a stack protector must make of some variables of a type.
func (p *parser) slotRole(t irType, count uint64) module.SlotRole {
	switch {
	case p.g.Function.Protector == module.NoProtector:
		return module.PlainSlot
	case count > 1 || p.holdsArray(t, map[irType]bool{}):
		return module.ArraySlot
	}
	return module.VariableSlot
}

// holdsArray looks into each struct once, since a few types can nest to very many fields.
func (p *parser) holdsArray(t irType, seen map[irType]bool) bool {
	if !p.types.is(t, structForm) || seen[t] {
		return p.types.is(t, arrayForm)
	}
	seen[t] = true
	return slices.ContainsFunc(p.types.at(t).fields, func(field irType) bool { return p.holdsArray(field, seen) })
}
