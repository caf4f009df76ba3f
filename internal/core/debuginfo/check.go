package debuginfo

import (
	"fmt"
	"slices"
)

// MaxDepth bounds how deeply scopes, inlined calls and derived types lie within each other.
const MaxDepth = 10_000

// kindSet has a bit for each Kind.
type kindSet uint32

func (s kindSet) has(k Kind) bool { return s>>(k&31)&1 != 0 }

const localScopes kindSet = 1<<Subprogram | 1<<Block | 1<<BlockFile

// link says what a field may refer to.
type link struct {
	noun  string
	kinds kindSet
}

var links = [...]link{
	BaseType:           {"type", 1<<TypeNode | 1<<Other},
	Type:               {"type", 1<<TypeNode | 1<<Other},
	Declaration:        {"declaration", 1<<Subprogram | 1<<TypeNode},
	Elements:           {"list", 1 << Tuple},
	TemplateParameters: {"list", 1 << Tuple},
	Types:              {"list", 1 << Tuple},
	File:               {"file", 1 << FileNode},
	InlinedAt:          {"location", 1 << LocationNode},
	Operations:         {"expression", 1 << Expression},
	Variable:           {"global variable", 1 << Global},
	Scope:              {"scope", 1<<Subprogram | 1<<Block | 1<<BlockFile | 1<<TypeNode | 1<<Namespace | 1<<FileNode | 1<<Unit | 1<<Other},
}

// Check returns a faulty node and its fault, or zero. Readers of the nodes rely on what it checks.
func (in *Info) Check() (ID, string) {
	for id := range ID(len(in.Nodes)) {
		if fault := in.CheckFields(in.Kind(id), in.Fields(id)); fault != "" {
			return id, fault
		}
	}
	depths := make([]int32, len(in.Nodes))
	for _, key := range []Key{Scope, InlinedAt, BaseType, Declaration} {
		clear(depths)
		if id, fault := in.checkChains(key, depths); id != 0 {
			return id, fault
		}
	}
	return 0, ""
}

// CheckFields returns what is wrong with the nodes that some fields refer to, or the empty string.
func (in *Info) CheckFields(kind Kind, fields []Field) string {
	switch kind {
	case Other, Tuple:
		return ""
	case LocationNode, Block, BlockFile, Local:
		if !in.IsLocalScope(Find(fields, Scope).Node()) {
			return "this needs a subprogram or a lexical block for its scope"
		}
	}
	for _, f := range fields {
		if f.Form != Reference || int(f.Key) >= len(links) {
			continue
		}
		if l := &links[f.Key]; l.kinds != 0 && !l.kinds.has(in.Kind(f.Node())) {
			return "this refers to a node that is no " + l.noun + " where it needs one"
		}
	}
	return ""
}

// checkChains follows one field from each node, and visits no node more than twice.
func (in *Info) checkChains(key Key, depths []int32) (ID, string) {
	const onPath = -1
	var path []ID
	for i := range in.Nodes {
		start := ID(i)
		if in.Nodes[i].keys>>(key&63)&1 == 0 || depths[start] != 0 {
			continue
		}
		// Mostly the next node has been visited.
		if depth := depths[Find(in.Fields(start), key).Node()]; depth > 0 && depth < MaxDepth {
			depths[start] = depth + 1
			continue
		}
		path = path[:0]
		id := start
		for ; id != 0 && depths[id] == 0; id = in.Node(id, key) {
			depths[id] = onPath
			path = append(path, id)
		}
		depth := depths[id]
		if depth == onPath {
			return id, "the " + links[key].noun + " of this leads back to it"
		}
		for _, id := range slices.Backward(path) {
			depth++
			depths[id] = depth
		}
		if depth > MaxDepth {
			return start, fmt.Sprintf("debug information that is nested more than %d deep is not supported", MaxDepth)
		}
	}
	return 0, ""
}
