package plan

import (
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/runtime/target/opdef"
)

// First returns the step for an operation on legal types whose action is not Legal.
func (p *Planner) First(k Key) Step {
	action := p.tables.Action(k.Op, k.Types[0], k.Types[1])
	switch {
	case p.isLoad(k.Op) || p.isStore(k.Op):
		return p.access(k, action)
	case action.How == target.Call:
		return p.Call(k)
	case action.How == target.Expand:
	case p.ops[k.Op].Prim.Converts():
		return Step{Way: Through, Type: action.Type}
	case action.Type.IsFloat():
		return Step{Way: PromoteFloat, Type: action.Type}
	case p.CanPromote(k.Op):
		return Step{Way: Promote, Type: action.Type}
	}

	// The prelude's rules for these take many steps, so one in a wider type comes first.
	if isIntFloat(p.ops[k.Op].Prim) {
		if step := p.convertInWider(k); step.Way != None {
			return step
		}
	}
	if t := k.Types[0]; (k.Op == p.mulhu || k.Op == p.mulhs) && !t.IsVector() {
		if wide := p.ProductType(2 * t.Width()); wide != prim.Void {
			return Step{Way: Promote, Type: wide}
		}
	}
	return Step{Way: Rules}
}

// AfterRules returns the step for an operation to which no Expansion applies.
// The prelude's Legality.td gives this order to users.
func (p *Planner) AfterRules(k Key) Step {
	if p.isLoad(k.Op) || p.isStore(k.Op) {
		return p.accessInHalves(k)
	}
	info, t := &p.ops[k.Op], k.Types[0]
	isScalarInt := t.IsInt() && !t.IsVector()
	promotes := isScalarInt && p.CanPromote(k.Op)
	for _, wide := range p.Ints {
		if promotes && wide.Wider(t) && p.selects(k.Op, wide, prim.Void) {
			return Step{Way: Promote, Type: wide}
		}
	}
	if info.Swapped != 0 && !t.IsVector() {
		if p.selects(info.Inverse, t, prim.Void) {
			return Step{Way: Inverse}
		}
		if p.selects(info.Swapped, t, prim.Void) {
			return Step{Way: Swapped}
		}
	}

	// The meaning of these knows only one rounding mode.
	followsMode := k.Op == p.rint || k.Op == p.nearbyint
	switch {
	case followsMode && p.Call(k).Way != None:
		return p.Call(k)
	case info.Meaning != nil:
		return Step{Way: Meaning}
	case info.Prim.Converts():
		return p.conversion(k)
	case p.tables.ShiftsByOne(k.Op, t):
		return Step{Way: ShiftInSteps}
	case p.Call(k).Way != None:
		return p.Call(k)
	case promotes && p.nextWider(t) != prim.Void:
		return Step{Way: Promote, Type: p.nextWider(t)}
	case isScalarInt && info.Prim == prim.Select:
		return Step{Way: SelectByMask}
	case isScalarInt && info.Is(opdef.MayTrap):
		return Step{Way: DivideInLoop}
	}
	return Step{}
}

// CanPromote reports whether an integer operation can be done in a wider type.
func (p *Planner) CanPromote(code opdef.Code) bool {
	info := &p.ops[code]
	return info.Promotion != nil && !info.Prim.Converts() || slices.Contains(p.promotedWithCompensation, code)
}

// nextWider returns the type to try after t, or void. It skips those of fewer than 32 bits,
// for which there are seldom rules or routines.
func (p *Planner) nextWider(t prim.Type) prim.Type {
	for _, wide := range p.Ints {
		if wide.Wider(t) && (wide.Width() >= 32 || wide == p.Word) {
			return wide
		}
	}
	return prim.Void
}

// Call returns the step that calls the library, if it has a routine. The types need not be legal.
// A comparison of floats may use that of its inverse.
func (p *Planner) Call(k Key) Step {
	info := &p.ops[k.Op]
	if info.Inverse == 0 || !k.Types[0].IsFloat() {
		if info.Is(opdef.Writes) || p.Routine(k) == "" {
			return Step{}
		}
		return Step{Way: Call, Op: k.Op}
	}
	threeWay := [...]opdef.Code{p.primitive[prim.Foeq], p.fune, p.funo, p.primitive[prim.Folt], p.fole, p.fogt, p.foge}
	for _, code := range [...]opdef.Code{k.Op, info.Inverse} {
		if slices.Contains(threeWay[:], code) && p.Routine(Key{code, k.Types}) != "" {
			return Step{Way: Call, Op: code}
		}
	}
	return Step{}
}

// MultipliesInLibrary reports whether a product of several words is left to the library.
func (p *Planner) MultipliesInLibrary(k Key) bool {
	return !p.selects(k.Op, p.Word, prim.Void) && p.Routine(k) != ""
}

// Routine returns the name of the library's routine for an operation, or "".
func (p *Planner) Routine(k Key) string {
	for _, t := range k.Types {
		// Libraries compute only with integers that fit two registers, or 64 bits.
		if t.IsInt() && t.Width() > max(2*p.Word.Width(), 64) && !p.ops[k.Op].Is(opdef.Accesses) {
			return ""
		}
	}
	return p.tables.LibCall(k.Op, k.Types[0], k.Types[1])
}
