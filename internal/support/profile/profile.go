// Package profile holds counts of what became of rules, and their file format.
//
// A file is one or more sections, so files merge by being joined. A section is the line
// "tdgen-profile VERSION" and then a line for each rule that was tried, with tabs between
// its target, kind, hash, four counts and quoted name. A line of the kind "input" names the
// module that the rest of its section counts.
package profile

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"maps"
	"math"
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// The kinds of legalization action. The other kinds are named by KindName.
const (
	// Action is a row of the target's table.
	Action = "action"
	// Default is the expansion of an operation for which the table has no row.
	Default = "default"
)

// inputKind marks the line that names a section's input. It has no target, so it sorts first.
const inputKind = "input"

// KindName names a kind of rule in profiles and reports.
func KindName(kind target.RuleKind) string {
	return [...]string{target.CombineRule: "combine", target.NativeRule: "native", target.ExpansionRule: "expansion",
		target.LoweringRule: "lowering", target.SelectionRule: "selection"}[kind]
}

// Key identifies a rule by its name and content.
type Key struct {
	Target, Kind, Name string
	Hash               uint64
}

// RuleKey returns the key of one of d's rules.
func RuleKey(d *target.Description, id target.RuleID) Key {
	r := &d.Rules[id]
	return Key{d.Name, KindName(r.Kind), r.Name, r.Hash}
}

// ActionKey returns the key of a row of d's actions, whose operation is called op.
func ActionKey(d *target.Description, op string, a *target.Action) Key {
	h := fnv.New64a()
	fmt.Fprint(h, a.How, a.Type, FeatureNames(d, a.When.Has), FeatureNames(d, a.When.Lacks))
	return Key{d.Name, Action, ActionName(op, a.Types), h.Sum64()}
}

// ActionName names an operation on the types of its key.
func ActionName(op string, types [2]prim.Type) string {
	for _, t := range types {
		if t != prim.Void {
			op += "." + t.String()
		}
	}
	return op
}

// FeatureNames lists the features of a set, less those that others in it imply.
func FeatureNames(d *target.Description, set target.FeatureSet) (names []string) {
	for i, f := range d.Features {
		if set>>i&1 != 0 {
			others := f.Implies &^ (1 << i)
			set &^= others
		}
	}
	for i, f := range d.Features {
		if set>>i&1 != 0 {
			names = append(names, f.Name)
		}
	}
	return names
}

// Counts say what became of a rule.
type Counts struct {
	// Tried counts the matches of its pattern. The others add up to it, unless the rule was turned off.
	Tried              uint64 `json:"tried"`
	RefusedByCondition uint64 `json:"refusedByCondition"`
	RefusedAsIllegal   uint64 `json:"refusedAsIllegal"`
	Applied            uint64 `json:"applied"`
}

// Plus returns the sums, which stop at the greatest number.
func (c Counts) Plus(o Counts) Counts {
	sum := func(a, b uint64) uint64 { return a + min(b, math.MaxUint64-a) }
	return Counts{sum(c.Tried, o.Tried), sum(c.RefusedByCondition, o.RefusedByCondition), sum(c.RefusedAsIllegal, o.RefusedAsIllegal), sum(c.Applied, o.Applied)}
}

// Profile holds the rules that were tried.
type Profile map[Key]Counts

// Add adds to a rule's counts.
func (p Profile) Add(key Key, counts Counts) { p[key] = p[key].Plus(counts) }

// From returns the profile with the name of its input, to be written as a section.
func (p Profile) From(input string) Profile {
	named := Profile{{Kind: inputKind, Name: input}: {}}
	named.Merge(p)
	return named
}

// ByInput holds a profile for each input.
type ByInput map[string]Profile

// Sum returns the counts of all inputs.
func (b ByInput) Sum() Profile {
	sum := Profile{}
	for _, p := range b {
		sum.Merge(p)
	}
	return sum
}

// Merge adds another profile's counts.
func (p Profile) Merge(other Profile) {
	for key, counts := range other {
		p.Add(key, counts)
	}
}

// Keys returns the rules in order.
func (p Profile) Keys() []Key {
	return slices.SortedFunc(maps.Keys(p), func(a, b Key) int {
		return cmp.Or(cmp.Compare(a.Target, b.Target), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Hash, b.Hash))
	})
}
