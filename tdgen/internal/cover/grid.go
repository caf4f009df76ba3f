package cover

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/support/profile"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/runtime/target/opdef"
	"github.com/tdgen/tdgen/tdgen/internal/check"
)

// cell says what becomes of an operation at a type. The zero value stands where it has no such form.
type cell struct {
	Class string `json:"class"` // legal, promoted, expanded, call or missing
	Note  string `json:"note"`
	Rule  int    `json:"rule"` // 1 + an index into Report.Rules, or zero
	Count uint64 `json:"count"`
}

// processor holds the grids for the CPUs that have one set of features.
type processor struct {
	Names    []string `json:"names"`
	Features []string `json:"features"`
	Types    []string `json:"types"`
	Grids    []grid   `json:"grids"`
}

type grid struct {
	Title string `json:"title"`
	Rows  []row  `json:"rows"`
}

type row struct {
	Name  string `json:"name"`
	Cells []int  `json:"cells"` // indices into the cells that all grids share
}

// gridMaker makes the grids of all processors.
type gridMaker struct {
	*Report
	cells   []cell
	indices map[cell]int
	numbers map[*Rule]int
}

func (r *Report) grids() (processors []processor, cells []cell) {
	g := &gridMaker{Report: r, cells: []cell{{}}, indices: map[cell]int{{}: 0}, numbers: map[*Rule]int{}}
	for i, rule := range r.Rules {
		g.numbers[rule] = i + 1
	}
	for _, l := range r.legalities {
		processors = append(processors, g.processor(l))
	}
	return processors, g.cells
}

func (g *gridMaker) processor(l check.Legality) processor {
	m := g.description.Model
	p := processor{Features: profile.FeatureNames(&m.Tables, l.Features), Grids: []grid{{Title: "Operations"}, {Title: "Extending loads and truncating stores"}, {Title: "Conversions"}}}
	for _, cpu := range m.Tables.CPUs {
		if cpu.Features == l.Features {
			p.Names = append(p.Names, cpu.Name)
		}
	}
	types := slices.Clone(l.Types)
	slices.SortStableFunc(types, func(a, b prim.Type) int { return columnRank(a) - columnRank(b) })
	for _, t := range types {
		p.Types = append(p.Types, t.String())
	}
	add := func(to *grid, name string, o *model.Op, element prim.Type) {
		line := row{Name: name}
		for _, t := range types {
			key := [2]prim.Type{t}
			if element != prim.Void {
				key[1] = t.WithElem(element)
			}
			line.Cells = append(line.Cells, g.share(g.cell(l, o, key)))
		}
		if slices.ContainsFunc(line.Cells, func(i int) bool { return i != 0 }) {
			to.Rows = append(to.Rows, line)
		}
	}
	for _, o := range m.Ops[1:m.FirstTargetOp] {
		switch {
		case o.Narrowing:
			direction := " from "
			if o.Is(opdef.Writes) {
				direction = " to "
			}
			for _, element := range []prim.Type{prim.I8, prim.I16, prim.I32} {
				add(&p.Grids[1], fmt.Sprint(o.Name, direction, element), o, element)
			}
		case o.IsConversion() && o.Prim != prim.Bitcast || o.Prim >= prim.Fpext:
			for _, element := range []prim.Type{prim.I8, prim.I16, prim.I32, prim.I64, prim.F32, prim.F64} {
				add(&p.Grids[2], fmt.Sprint(o.Name, " from ", element), o, element)
			}
		case hasRowOfItsOwn(o):
			add(&p.Grids[0], o.Name, o, prim.Void)
		}
	}
	return p
}

// hasRowOfItsOwn reports whether the first grid shows an operation of the prelude.
func hasRowOfItsOwn(o *model.Op) bool {
	switch o.Name {
	case "load", "store":
		return true
	case "pair", "high_half":
		return false
	}
	hasOneType := o.Key[0] != opdef.NoType && o.Key[1] == opdef.NoType
	return hasOneType && o.Is(opdef.Lanewise)
}

// columnRank puts scalars first and vectors by their size, each with integers before floats.
func columnRank(t prim.Type) int {
	rank := int(t.Kind())<<8 + t.Width()
	if t.IsVector() {
		rank += t.Bits() << 12
	}
	return rank
}

func (g *gridMaker) share(c cell) int {
	if _, ok := g.indices[c]; !ok {
		g.indices[c] = len(g.cells)
		g.cells = append(g.cells, c)
	}
	return g.indices[c]
}

// isOnMasks reports whether only the legalizer makes an operation, for legal vectors.
func isOnMasks(o *model.Op) bool { return strings.HasPrefix(o.Name, "mask_") || o.Name == "blend" }

func (g *gridMaker) cell(l check.Legality, o *model.Op, key [2]prim.Type) cell {
	t := key[0]
	isScalarMask := isOnMasks(o) && !t.IsVector()
	swapsOddBytes := o.Prim == prim.Bswap && t.Width()%16 != 0
	accessesBits := t.Width() == 1 && o.Is(opdef.Accesses)
	if g.description.Model.TypesAt(o, key) == nil || isScalarMask || swapsOddBytes || accessesBits {
		return cell{}
	}
	action := l.Action(o, key)
	rule := l.Rule(o, key)
	counted := profile.Key{Target: g.Target, Kind: profile.Default, Name: profile.ActionName(o.Name, key)}
	if action.Op != 0 {
		counted = g.keyOf(action)
	}
	c := cell{Rule: g.numbers[g.byAction[action]], Count: g.counts[counted].Applied}
	if rule != nil {
		c.Rule = g.numbers[g.byID[rule]]
	}
	widens := o.Promotion != nil && !t.IsVector() && slices.ContainsFunc(l.Types, func(wide prim.Type) bool {
		isWiderInteger := wide.IsInt() && !wide.IsVector() && wide.Wider(t)
		return isWiderInteger && l.Action(o, [2]prim.Type{wide}).How == target.Legal
	})
	switch hole := l.Hole(o, key); {
	case hole != "":
		c.Class, c.Note = "missing", hole
	case action.How == target.Legal:
		c.Class, c.Note = "legal", "selected as it is"
	case action.How == target.Promote || action.How == target.Through:
		c.Class, c.Note = "promoted", actionText(action)
	case rule != nil:
		c.Class, c.Note = "expanded", "expanded by a rule"
	case action.How == target.Expand && widens:
		c.Class, c.Note = "promoted", "done in a wider integer"
	case action.How == target.Call || l.HasRoutine(o, key) && o.Body == nil:
		c.Class, c.Note = "call", "a call to the library"
	case t.IsVector():
		c.Class, c.Note = "expanded", "expanded by the legalizer, into single lanes as a last resort"
	default:
		c.Class, c.Note = "expanded", "expanded by the legalizer, or by its meaning"
	}
	return c
}
