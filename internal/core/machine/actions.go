package machine

import (
	"math/bits"
	"sort"

	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

var expand = target.Action{How: target.Expand}

// Action says how to legalize an operation on the types that its op.Info.Key names.
func (m *Machine) Action(code op.Code, first, second prim.Type) *target.Action {
	table := m.actions[code].Load()
	if table == nil {
		table = m.indexActions(code)
	}
	if a := *table.find(first, second); a != nil {
		return a
	}
	return &expand
}

// Selects reports whether an operation can go to selection as it is.
func (m *Machine) Selects(code op.Code, first, second prim.Type) bool {
	return m.Action(code, first, second).How == target.Legal
}

// actionTable is a hash table of one operation's actions.
type actionTable []*target.Action

func (t actionTable) find(first, second prim.Type) **target.Action {
	for i := int((uint64(first)<<32 + uint64(second)) * spread >> 32 * spread >> 40); ; i++ {
		if slot := &t[i&(len(t)-1)]; *slot == nil || (*slot).Types == [2]prim.Type{first, second} {
			return slot
		}
	}
}

// indexActions waits until an operation is asked about, as a module has few of them. Threads that race here make equal tables.
func (m *Machine) indexActions(code op.Code) *actionTable {
	rows := m.Actions[sort.Search(len(m.Actions), func(i int) bool { return m.Actions[i].Op >= code }):]
	end, enabled := 0, 0
	for ; end < len(rows) && rows[end].Op == code; end++ {
		if rows[end].When.Holds(m.Enabled) {
			enabled++
		}
	}
	table := make(actionTable, 2<<bits.Len(uint(enabled)))
	for i := range rows[:end] {
		if a := &rows[i]; a.When.Holds(m.Enabled) {
			*table.find(a.Types[0], a.Types[1]) = a
		}
	}
	m.actions[code].Store(&table)
	return &table
}
