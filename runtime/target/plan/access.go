package plan

import (
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/runtime/target/opdef"
)

// The key of a load or a store has the type of the register first, and that in memory second if it is narrower.

func (p *Planner) isLoad(code opdef.Code) bool {
	return code == p.load || slices.Contains(p.extendingLoad[:], code)
}

func (p *Planner) isStore(code opdef.Code) bool { return code == p.store || code == p.truncstore }

func inMemory(k Key) prim.Type {
	if k.Types[1] != prim.Void {
		return k.Types[1]
	}
	return k.Types[0]
}

func (p *Planner) extensionOf(load opdef.Code) opdef.Extension {
	return opdef.Extension(max(slices.Index(p.extendingLoad[:], load), 0))
}

// accessAs returns the key of a like access with another register, type in memory or extension.
func (p *Planner) accessAs(k Key, register, memory prim.Type, e opdef.Extension) Key {
	switch isWhole := register == memory; {
	case p.isStore(k.Op) && isWhole:
		return keyOf(p.store, register)
	case p.isStore(k.Op):
		return keyOf(p.truncstore, register, memory)
	case isWhole:
		return keyOf(p.load, register)
	}
	return keyOf(p.extendingLoad[e], register, memory)
}

// access plans an aligned load or store.
func (p *Planner) access(k Key, action *target.Action) Step {
	t, memory, wanted := k.Types[0], inMemory(k), p.extensionOf(k.Op)
	switch {
	case t.IsVector():
		return Step{Way: Rules}
	case t.IsFloat():
		return Step{Way: AsInteger}
	case memory.Width()%8 != 0:
		return Step{Way: AccessBytes}
	case action.How == target.Through || action.How == target.Promote:
		return Step{Way: AccessAs, Type: action.Type, Extension: wanted}
	}
	if step := p.nearestAccess(k); step.Way != None {
		return step
	}
	return Step{Way: Rules}
}

// accessInHalves is the last resort. Where registers hold the type in memory, there is none:
// its instruction has more likely been forgotten.
func (p *Planner) accessInHalves(k Key) Step {
	if memory := inMemory(k); memory.Width() > 8 && !memory.IsVector() && !slices.Contains(p.Ints, memory) {
		return Step{Way: AccessHalves}
	}
	return Step{}
}

// nearestAccess looks for an instruction for the same bytes. For a load, the right extension
// counts most, and then the right type.
func (p *Planner) nearestAccess(k Key) Step {
	memory, wanted := inMemory(k), p.extensionOf(k.Op)
	has := func(register prim.Type, e opdef.Extension) bool {
		other := p.accessAs(k, register, memory, e)
		return !memory.Wider(register) && p.selects(other.Op, other.Types[0], other.Types[1])
	}
	in := func(register prim.Type, anyExtension bool) Step {
		for _, e := range [...]opdef.Extension{wanted, opdef.ZeroBits, opdef.SignBits, opdef.AnyBits} {
			if (e == wanted || anyExtension) && has(register, e) {
				return Step{Way: AccessAs, Type: register, Extension: e}
			}
		}
		return Step{}
	}
	for _, anyExtension := range [...]bool{wanted == opdef.AnyBits, true} {
		if step := in(k.Types[0], anyExtension); step.Way != None {
			return step
		}
		for _, register := range p.Ints {
			if step := in(register, anyExtension); step.Way != None {
				return step
			}
		}
	}
	return Step{}
}
