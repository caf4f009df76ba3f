package dwarf

// An entry gets its place in the tree when it is first named, and its attributes later, in its turn.
// So types that refer to each other need no recursion.

import (
	"cmp"
	"debug/dwarf"
	"fmt"
	"slices"

	di "github.com/tdgen/tdgen/internal/core/debuginfo"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/support/grow"
)

// GNU's tags for templates.
const (
	tagTemplateTemplate dwarf.Tag = 0x4106
	tagParameterPack    dwarf.Tag = 0x4107
)

// entryID indexes tree.entries. Zero is the root, and so none where a child or a reference is meant.
type entryID int32

type entry struct {
	tag dwarf.Tag
	// node is what it describes. For a parameter of a declaration that is a type, and for a variant a member.
	node                        di.ID
	parent                      entryID
	firstChild, lastChild, next entryID
	depth                       int32

	shape           int32
	start, end      int32 // in builder.values
	firstRelocation int32
	offset          uint32
}

// tree holds the entries that do not depend on code.
type tree struct {
	entries []entry
	byNode  []entryID
}

// offsetOf returns where the entry of a node lies in the unit, or zero.
func (t *tree) offsetOf(id di.ID) uint32 {
	if t.byNode[id] == 0 {
		return 0
	}
	return t.entries[t.byNode[id]].offset
}

// builder makes the tree of a unit.
type builder struct {
	*Unit
	encoder
	inlined []bool // by node
	globals map[di.ID][]part
	steps   int // that are left
}

func newBuilder(u *Unit) *builder {
	// Many nodes may share one long list, which is written for each.
	const stepsInAnyCase, stepsPerNode = 1 << 20, 64
	nodes := len(u.info.Nodes)
	described := 1
	for id := range di.ID(nodes) {
		if hasEntry(u.info.Kind(id)) {
			described++
		}
	}
	u.entries = append(make([]entry, 0, described+described/4), entry{tag: dwarf.TagCompileUnit})
	u.byNode = make([]entryID, nodes)
	return &builder{Unit: u, encoder: newEncoder(), inlined: make([]bool, nodes), steps: stepsInAnyCase + stepsPerNode*nodes}
}

func (b *builder) build() {
	b.findGlobals()
	var locals []di.ID
	for id := range di.ID(len(b.info.Nodes)) {
		switch b.info.Kind(id) {
		case di.Subprogram:
			if b.info.IsDefinition(id) {
				b.entryOf(id)
			}
		case di.Local:
			locals = append(locals, id)
		case di.LocationNode:
			b.noteInlining(id)
		}
	}
	// Parameters come first, in their order. Others have no number, which wraps around.
	slices.SortStableFunc(locals, func(x, y di.ID) int {
		return cmp.Compare(b.info.Number(x, di.Argument)-1, b.info.Number(y, di.Argument)-1)
	})
	for _, id := range locals {
		b.entryOf(id)
	}
	for id := range di.ID(len(b.info.Nodes)) {
		switch kind := b.info.Kind(id); {
		case kind == di.Global && b.info.Text(id, di.Name) != "": // string literals have no name
			b.entryOf(id)
		case kind == di.Import && hasEntry(b.info.Kind(b.info.Node(id, di.Entity))):
			b.entryOf(id)
		}
	}
	for _, unit := range b.info.Units {
		for _, element := range slices.Concat(b.list(unit, di.Enums), b.list(unit, di.RetainedTypes)) {
			b.entryOf(element.Node())
		}
	}
	// Most entries have a name or two, and a few numbers.
	const usualBytes = 16
	b.relocations = make([]relocation, 0, 2*len(b.entries))
	b.values = make([]byte, 0, usualBytes*len(b.entries))
	for e := entryID(0); int(e) < len(b.entries); e++ {
		b.startEntry(e)
		b.describe(e)
		b.endEntry(e)
	}
}

// noteInlining marks the scopes around a location that was inlined.
func (b *builder) noteInlining(location di.ID) {
	if b.info.Node(location, di.InlinedAt) == 0 {
		return
	}
	for scope := b.info.Node(location, di.Scope); !b.inlined[scope]; scope = b.info.Node(scope, di.Scope) {
		b.inlined[scope] = true
		if b.info.Kind(scope) == di.Subprogram {
			return
		}
	}
}

func (b *builder) refuse(id di.ID, what string) {
	panic(&module.Error{Pos: module.Pos(b.info.Nodes[id].Pos), Message: what + " is not supported"})
}

func (b *builder) spend(id di.ID, steps int) {
	b.steps -= steps
	if b.steps < 0 {
		b.refuse(id, "debug information that repeats so much")
	}
}

// list returns the elements of a field.
func (b *builder) list(id di.ID, key di.Key) []di.Field {
	elements := b.info.List(id, key)
	b.spend(id, len(elements))
	return elements
}

func tooDeep() string {
	return fmt.Sprintf("debug information that is nested more than %d deep", di.MaxDepth)
}

// add gives an entry a last child.
func (b *builder) add(parent entryID, tag dwarf.Tag, node di.ID) entryID {
	e := entryID(len(b.entries))
	b.entries = append(grow.Room(b.entries, 1), entry{tag: tag, node: node, parent: parent})
	p := &b.entries[parent]
	if p.depth == di.MaxDepth {
		b.refuse(node, tooDeep())
	}
	b.entries[e].depth = p.depth + 1
	if p.firstChild == 0 {
		p.firstChild = e
	} else {
		b.entries[p.lastChild].next = e
	}
	p.lastChild = e
	return e
}

// hasEntry reports whether others can refer to a node of a kind.
func hasEntry(kind di.Kind) bool {
	switch kind {
	case di.TypeNode, di.Namespace, di.Import, di.Subprogram, di.Block, di.Local, di.Global:
		return true
	}
	return false
}

// entryOf returns the entry of a node, which it adds to its scope if it is new.
func (b *builder) entryOf(id di.ID) entryID {
	if e := b.byNode[id]; e != 0 || !hasEntry(b.info.Kind(id)) {
		return e
	}
	var parent entryID
	if b.info.Kind(id) != di.Subprogram || b.info.Node(id, di.Declaration) == 0 {
		scope := b.info.Node(id, di.Scope)
		for b.info.Kind(scope) == di.BlockFile {
			b.spend(id, 1)
			scope = b.info.Node(scope, di.Scope)
		}
		parent = b.entryOf(scope)
	}
	if e := b.byNode[id]; e != 0 { // the scope has it for an element
		return e
	}
	return b.place(parent, id)
}

// place adds the entry of a node, with those of its elements, whose order matters.
func (b *builder) place(parent entryID, id di.ID) entryID {
	kind, tag := b.info.Kind(id), b.info.Nodes[id].Tag
	if kind == di.Local && b.info.Number(id, di.Argument) != 0 {
		tag = dwarf.TagFormalParameter
	}
	e := b.add(parent, tag, id)
	b.byNode[id] = cmp.Or(b.byNode[id], e)
	if kind == di.TypeNode && b.byNode[id] == e {
		b.placeElements(e, id)
	}
	return e
}

func (b *builder) placeElements(e entryID, id di.ID) {
	hasVariants := b.entries[e].tag == dwarf.TagVariantPart
	if discriminator := b.info.Node(id, di.Discriminator); hasVariants && b.info.Kind(discriminator) == di.TypeNode {
		b.place(e, discriminator)
	}
	for _, element := range b.list(id, di.Elements) {
		child := element.Node()
		n := &b.info.Nodes[child]
		isData := n.Kind == di.TypeNode && (n.Tag == dwarf.TagMember || n.Tag == dwarf.TagInheritance)
		switch {
		case n.Kind == di.Subrange || n.Kind == di.Enumerator:
			b.add(e, n.Tag, child)
		case isData && hasVariants:
			b.place(b.add(e, dwarf.TagVariant, child), child)
		case isData, b.byNode[child] == 0 && (n.Kind == di.TypeNode || n.Kind == di.Subprogram):
			b.place(e, child)
		}
	}
}
