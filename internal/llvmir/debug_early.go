package llvmir

// With -g the nodes of metadata are most of the text, so they are read as they come once a definition has had a !dbg.
// Only the module's flags say whether they count. So faults wait: a node that has one is read again at the end.

import (
	di "github.com/tdgen/tdgen/internal/core/debuginfo"
	"github.com/tdgen/tdgen/internal/support/grow"
)

// startNodes returns the reader of the module's nodes, which will be about so many.
func (m *moduleParser) startNodes(count int) *nodeReader {
	if m.nodes == nil {
		m.nodes = &nodeReader{unit: m.unit, into: di.New(count)}
		m.nodes.open(m.src, m.offset())
	}
	return m.nodes
}

// readNodesEarly reads the definitions of numbered nodes that come next. At one that is at all unusual it gives up for good.
func (m *moduleParser) readNodesEarly() {
	const bytesPerNode, most = 80, 1 << 20
	count := min((len(m.src)-m.offset())/bytesPerNode, most)
	r, table := m.startNodes(count), &m.unit.nodes
	table.offsets = grow.Room(table.offsets, count)
	table.ids.dense = grow.Room(table.ids.dense, count)
	r.isEarly = true
	r.seek(m.offset())
	done := m.offset()
	defer func() { m.seek(done) }()
	var ignored error
	defer catch(&ignored)
	m.readsNodesLate = true // unless the loop comes to its end
	for r.seesNode() {
		number := r.takeNumbered()
		r.need('=')
		if r.sees('m') { // old IR says "metadata" here
			return
		}
		id := table.add(number, r.offset())
		if id == 0 {
			return
		}
		r.define(id)
		done = r.offset()
	}
	m.readsNodesLate = false
}

func (r *nodeReader) define(id di.ID) {
	r.fields = r.fields[:0]
	r.depth = 0
	n := r.node()
	r.into.Define(id, n, r.fields)
}

// finishNodes reads those that are left, and resolves forward references.
func (m *moduleParser) finishNodes() *nodeReader {
	table := &m.unit.nodes
	r := m.startNodes(len(table.offsets) + len(table.offsets)/2)
	r.isEarly = false
	for i := range table.offsets {
		id := di.ID(i + 1)
		if int(id) >= len(r.into.Nodes) || r.into.Nodes[id].Pos == 0 {
			r.seek(int(table.offsets[i]))
			r.define(id)
		}
		fields := r.into.Fields(id)
		for j := range fields {
			if f := &fields[j]; f.Form == forward {
				f.Form, f.Value = di.Reference, uint64(table.find(f.Value))
				if f.Value == 0 { // this fails, at the reference
					r.seek(int(r.into.Nodes[id].Pos - 1))
					r.define(id)
				}
			}
		}
	}
	for _, reference := range r.dropped {
		if table.find(reference.number) == 0 {
			r.undefinedNode(reference.at)
		}
	}
	return r
}
