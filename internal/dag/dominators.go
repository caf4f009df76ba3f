package dag

// dominators answers in constant time whether one block dominates another.
type dominators struct {
	// A block's descendants in the dominator tree have the numbers from its own
	// to its own plus its size. A block that cannot be reached has size zero.
	number, size []int32
}

func (d *dominators) reachable(b BlockID) bool { return d.size[b] != 0 }

func (d *dominators) dominates(a, b BlockID) bool {
	return uint32(d.number[b]-d.number[a]) < uint32(d.size[a])
}

// dominators uses Lengauer and Tarjan's method with path compression, which,
// unlike iteration to a fixed point, no shape of graph makes quadratic.
func (g *Graph) dominators() dominators {
	blocks, parent, index := g.depthFirst()
	n := int32(len(blocks))
	array := func() []int32 { return make([]int32, n) }
	semi, best, ancestor, idom, bucket, nextInBucket := array(), array(), array(), array(), array(), array()
	for i := range n {
		semi[i], best[i] = i, i
	}
	var path []int32
	lowest := func(v int32) int32 {
		for u := v; ancestor[ancestor[u]] != 0; u = ancestor[u] {
			path = append(path, u)
		}
		for ; len(path) > 0; path = path[:len(path)-1] {
			u := path[len(path)-1]
			if above := best[ancestor[u]]; semi[above] < semi[best[u]] {
				best[u] = above
			}
			ancestor[u] = ancestor[ancestor[u]]
		}
		return best[v]
	}
	for w := n - 1; w > 1; w-- {
		for _, pred := range g.Blocks[blocks[w]].Preds {
			if index[pred] != 0 {
				semi[w] = min(semi[w], semi[lowest(index[pred])])
			}
		}
		bucket[semi[w]], nextInBucket[w] = w, bucket[semi[w]]
		ancestor[w] = parent[w]
		for v := bucket[parent[w]]; v != 0; v = nextInBucket[v] {
			if idom[v] = lowest(v); semi[idom[v]] == semi[v] {
				idom[v] = parent[w]
			}
		}
		bucket[parent[w]] = 0
	}
	for w := int32(2); w < n; w++ {
		if idom[w] != semi[w] {
			idom[w] = idom[idom[w]]
		}
	}

	d := dominators{make([]int32, len(g.Blocks)), make([]int32, len(g.Blocks))}
	for w := n - 1; w > 0; w-- {
		d.size[blocks[w]]++
		d.size[blocks[idom[w]]] += d.size[blocks[w]]
	}
	free := array() // the next number for a child
	for w := int32(1); w < n; w++ {
		d.number[blocks[w]], free[w] = free[idom[w]], free[idom[w]]+1
		free[idom[w]] += d.size[blocks[w]]
	}
	return d
}

// depthFirst numbers the reachable blocks from 1 in preorder. It returns the block
// and the parent of each number, and the number of each block.
func (g *Graph) depthFirst() (blocks []BlockID, parent, index []int32) {
	type edge struct {
		from int32
		to   BlockID
	}
	blocks, parent, index = []BlockID{0}, []int32{0}, make([]int32, len(g.Blocks))
	for stack := []edge{{0, g.Entry}}; len(stack) > 0; {
		e := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if index[e.to] != 0 {
			continue
		}
		index[e.to] = int32(len(blocks))
		blocks, parent = append(blocks, e.to), append(parent, e.from)
		for _, s := range g.Blocks[e.to].Succs {
			stack = append(stack, edge{index[e.to], s})
		}
	}
	return blocks, parent, index
}
