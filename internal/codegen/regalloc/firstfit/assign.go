package firstfit

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/liverange"
	"github.com/tdgen/tdgen/runtime/target"
)

// assign gives registers to the fixed values, then to the brief ones, those with the fewest to
// choose from first, and then by falling spill weight. It returns the values that find none.
func (a *allocator) assign() (spilled []mir.Reg, err error) {
	var brief, lasting []mir.Reg
	for i := range a.values {
		v := &a.values[i]
		r := mir.FirstVirtual + mir.Reg(i)
		switch {
		case len(v.live) == 0:
		case v.fixed != 0:
			v.home = v.fixed
			a.occupy(v.home, v.live...)
		case v.brief:
			brief = append(brief, r)
		default:
			v.weight /= float32(v.live.Length())
			lasting = append(lasting, r)
		}
	}
	slices.SortStableFunc(brief, func(x, y mir.Reg) int { return a.value(x).allowed.Count() - a.value(y).allowed.Count() })
	slices.SortStableFunc(lasting, func(x, y mir.Reg) int { return cmp.Compare(a.value(y).weight, a.value(x).weight) })
	for _, r := range brief {
		if !a.place(r) {
			return nil, errors.New("an instruction needs more registers than its operands' classes have")
		}
	}
	return slices.DeleteFunc(lasting, a.place), nil
}

// place reports whether a value finds a register. It first tries those that would save a copy.
func (a *allocator) place(r mir.Reg) bool {
	v := a.value(r)
	for _, partner := range v.partners {
		if a.take(v, a.value(partner).home) {
			return true
		}
	}
	return slices.ContainsFunc(a.class(a.f.ClassOf(r)).order, func(home target.Reg) bool { return a.take(v, home) })
}

func (a *allocator) take(v *value, r target.Reg) bool {
	if !v.allowed.Has(r) {
		return false
	}
	for unit := range a.f.Machine.UnitsOf(r) {
		if a.units[unit].Interferes(v.live) {
			return false
		}
	}
	v.home = r
	a.occupy(r, v.live...)
	return true
}

func (a *allocator) occupy(r target.Reg, segments ...liverange.Segment) {
	for unit := range a.f.Machine.UnitsOf(r) {
		a.units[unit] = a.units[unit].With(segments...)
	}
}
