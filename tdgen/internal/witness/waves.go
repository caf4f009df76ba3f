package witness

import (
	"slices"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/tdgen/internal/irtext"
)

// onWaves fits a candidate to what a rule needs on a machine with waves. A function's
// parameters differ from lane to lane, so those that must not are read from the first lane.
func (k *maker) onWaves(rule *model.Rule, source *model.Term, sample *irtext.Sample) *model.Term {
	if space := rule.Wave.Space; space != nil {
		sample.Space = pick(k, space.Numbers)
		sample.Volatile = rule.Wave.Volatile
	}
	if scopes := k.Tables.Wave.Kernels.GroupScopes; len(scopes) > 0 {
		sample.GroupScope = scopes[0]
	}
	if names := k.Tables.Wave.Remote.Unless; len(names) > 0 {
		sample.UpdateMetadata = ", !" + names[0] + " !{}"
	}
	// Of every two parameters, this many are the same in all lanes.
	uniform := pick(k, []int{0, 0, 1, 2})
	if slices.Contains(rule.Wave.Scalar, rule.Source) {
		uniform = 2
	} else if k.plain {
		uniform = min(len(rule.Wave.Scalar), 1)
	}
	copies := map[*model.Term]*model.Term{}
	source.Walk(func(t *model.Term) {
		copies[t] = t
		switch {
		case t.Kind == model.Apply:
			for i, a := range t.Args {
				t.Args[i] = copies[a]
			}
		case k.values[t] == nil && k.random.IntN(2) < uniform:
			copies[t] = k.fromFirstLane(t.Name, typeOf(t))
		}
	})
	return copies[source]
}

func (k *maker) fromFirstLane(name string, t prim.Type) *model.Term {
	word := func(v *model.Term) *model.Term { return apply(k.Op("first_lane"), prim.I32, v) }
	switch whole := variable(name, prim.Int(max(t.Bits(), 32))); {
	case t.IsVector() || t.Width() > 32 && t.Width() != 64:
		return variable(name, t)
	case t == prim.I1:
		return apply(k.Op("ult"), t, word(whole), word(variable(name, prim.I32)))
	case t.Width() < 32:
		return apply(k.Op("trunc"), t, word(whole))
	case t.Width() == 32:
		return apply(k.Op("bitcast"), t, word(whole))
	default:
		high := apply(k.Op("lshr"), prim.I64, whole, k.uniform(prim.I64, prim.Number(prim.I64, 32)))
		words := apply(k.Op("build"), prim.Vector(prim.I32, 2), word(apply(k.Op("trunc"), prim.I32, whole)), word(apply(k.Op("trunc"), prim.I32, high)))
		return apply(k.Op("bitcast"), t, words)
	}
}
