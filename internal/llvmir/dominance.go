package llvmir

import (
	"slices"

	"github.com/tdgen/tdgen/internal/dag"
)

// checkDominance fails at the first use in reachable code that its definition does not dominate.
func (p *parser) checkDominance() {
	if len(p.uses) == 0 {
		return
	}
	t := &p.dominators
	t.build(p.g)
	for _, u := range p.uses {
		definition := p.locals[u.local].block
		if t.number[u.block] != 0 && (!t.dominates(definition, u.block) || u.early && definition == u.block) {
			p.fail(int(u.at), "the definition of '%s' does not dominate this use", p.spellingAt(int(u.at)))
		}
	}
}

// dominatorTree is built by Lengauer and Tarjan's algorithm, which stays fast on any shape of graph.
type dominatorTree struct {
	number   []int32 // by block: its place in depth-first order, from 1; 0 if it cannot be reached
	vertices []vertex
	path     []int32
}

// vertex refers to others by their numbers.
type vertex struct {
	block                   dag.BlockID
	parent, semi, dominator int32
	ancestor, best          int32 // the forest of finished vertices
	bucket, nextInBucket    int32
	visited                 int32 // successors that the search has followed
	first, size, taken      int32 // the subtree is numbered first to first+size-1
}

func (t *dominatorTree) dominates(a, b dag.BlockID) bool {
	x, y := &t.vertices[t.number[a]], &t.vertices[t.number[b]]
	return uint32(y.first-x.first) < uint32(x.size)
}

func (t *dominatorTree) build(g *dag.Graph) {
	t.search(g)
	vs := t.vertices
	for w := int32(len(vs) - 1); w > 1; w-- {
		x := &vs[w]
		for _, pred := range g.Blocks[x.block].Preds {
			if v := t.number[pred]; v != 0 {
				x.semi = min(x.semi, vs[t.lowest(v)].semi)
			}
		}
		x.nextInBucket, vs[x.semi].bucket = vs[x.semi].bucket, w
		x.ancestor = x.parent
		for v := vs[x.parent].bucket; v != 0; v = vs[v].nextInBucket {
			if u := t.lowest(v); vs[u].semi < vs[v].semi {
				vs[v].dominator = u
			} else {
				vs[v].dominator = x.parent
			}
		}
		vs[x.parent].bucket = 0
	}
	for w := 2; w < len(vs); w++ {
		if x := &vs[w]; x.dominator != x.semi {
			x.dominator = vs[x.dominator].dominator
		}
	}
	for w := len(vs) - 1; w > 1; w-- {
		vs[vs[w].dominator].size += vs[w].size
	}
	for w := 2; w < len(vs); w++ {
		above := &vs[vs[w].dominator]
		vs[w].first = above.first + 1 + above.taken
		above.taken += vs[w].size
	}
}

func (t *dominatorTree) search(g *dag.Graph) {
	t.number = slices.Grow(t.number[:0], len(g.Blocks))[:len(g.Blocks)]
	clear(t.number)
	t.vertices = append(t.vertices[:0], vertex{}, vertex{block: g.Entry, semi: 1, best: 1, size: 1})
	t.number[g.Entry] = 1
	for v := int32(1); v != 0; {
		x := &t.vertices[v]
		succs := g.Blocks[x.block].Succs
		if int(x.visited) == len(succs) {
			v = x.parent
			continue
		}
		next := succs[x.visited]
		if x.visited++; t.number[next] == 0 {
			w := int32(len(t.vertices))
			t.vertices = append(t.vertices, vertex{block: next, parent: v, semi: w, best: w, size: 1})
			t.number[next], v = w, w
		}
	}
}

// lowest returns the vertex with the least semidominator on the way from v to its root, and shortens that way.
func (t *dominatorTree) lowest(v int32) int32 {
	vs, path := t.vertices, t.path[:0]
	for u := v; vs[vs[u].ancestor].ancestor != 0; u = vs[u].ancestor {
		path = append(path, u)
	}
	if len(path) == 0 {
		return vs[v].best
	}
	for _, u := range slices.Backward(path) {
		x := &vs[u]
		above := &vs[x.ancestor]
		if vs[above.best].semi < vs[x.best].semi {
			x.best = above.best
		}
		x.ancestor = above.ancestor
	}
	t.path = path
	return vs[v].best
}
