package regalloc

import (
	"slices"

	"github.com/tdgen/tdgen/internal/support/grow"
)

// cut is a minimum cut, found much as by push-relabel. It chooses
// the set of nodes whose pulls add up to the most, less the capacities of
// the arcs that leave the set. It lets the negative pulls flow toward the positive
// ones in waves, until none can be reached from those.
type cut struct {
	nodes []cutNode
	arcs  []arc // arc i^1 is the reverse of arc i; the first two are unused
	queue []int32
}

type cutNode struct {
	pull float32
	arcs int32 // a list
	// distance is 1 + the fewest arcs from a node with a positive pull, or zero.
	distance int32
}

type arc struct {
	to, next int32
	capacity float32
}

// maxWaves keeps the search linear. Stopping early gives a set that is nearly the best.
const maxWaves = 16

func (c *cut) reset() {
	c.nodes = c.nodes[:0]
	c.arcs = append(c.arcs[:0], arc{}, arc{})
}

func (c *cut) addNode() int32 {
	c.nodes = append(grow.Room(c.nodes, 1), cutNode{})
	return int32(len(c.nodes) - 1)
}

func (c *cut) pull(node int32, amount float32) { c.nodes[node].pull += amount }

// link adds the cost of choosing x without y, and that of choosing y without x.
func (c *cut) link(x, y int32, onlyX, onlyY float32) {
	i := int32(len(c.arcs))
	c.arcs = append(grow.Room(c.arcs, 1), arc{y, c.nodes[x].arcs, onlyX})
	c.nodes[x].arcs = i
	c.arcs = append(c.arcs, arc{x, c.nodes[y].arcs, onlyY})
	c.nodes[y].arcs = i + 1
}

func (c *cut) chosen(node int32) bool { return c.nodes[node].distance != 0 && c.nodes[node].pull >= 0 }

// solve returns the worth of the chosen set.
func (c *cut) solve() float32 {
	for wave := 1; c.measure(wave < maxWaves) && wave < maxWaves; wave++ {
		c.flow()
	}
	var worth float32
	for _, n := range c.queue {
		worth += max(c.nodes[n].pull, 0)
	}
	return worth
}

// measure finds the distances, past negative nodes or not, and reports whether it met one.
func (c *cut) measure(pastNegative bool) (negative bool) {
	nodes := c.nodes
	queue := c.queue[:0]
	for i := range nodes {
		nodes[i].distance = 0
		if nodes[i].pull > 0 {
			nodes[i].distance = 1
			queue = append(queue, int32(i))
		}
	}
	for i := 0; i < len(queue); i++ {
		n := &nodes[queue[i]]
		if n.pull < 0 {
			negative = true
			if !pastNegative || n.pull == forbidden {
				continue
			}
		}
		for j := n.arcs; j != 0; j = c.arcs[j].next {
			if e := &c.arcs[j]; e.capacity > 0 && nodes[e.to].distance == 0 {
				nodes[e.to].distance = n.distance + 1
				queue = append(queue, e.to)
			}
		}
	}
	c.queue = queue
	return negative
}

// flow lets each negative node, the farthest first, draw on its nearer neighbors.
func (c *cut) flow() {
	for _, i := range slices.Backward(c.queue) {
		n := &c.nodes[i]
		for j := n.arcs; j != 0 && n.pull < 0; j = c.arcs[j].next {
			back := &c.arcs[j^1]
			from := &c.nodes[c.arcs[j].to]
			canGive := back.capacity > 0 && from.distance != 0 && from.pull != forbidden
			if canGive && (from.distance < n.distance || n.pull == forbidden) {
				amount := min(-n.pull, back.capacity)
				back.capacity -= amount
				c.arcs[j].capacity += amount
				n.pull += amount
				from.pull -= amount
			}
		}
	}
}
