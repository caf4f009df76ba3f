// Package machine narrows a target's description to one processor.
package machine

import (
	"slices"
	"sync"

	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// Machine is a description with its features decided. It is immutable.
type Machine struct {
	*target.Description
	Enabled target.FeatureSet
	// Classes is without the registers that the processor lacks or reserves.
	Classes []target.Class
	// AllOps describes the prelude's operations and the target's.
	AllOps []op.Info
	// LegalTypes lists the types that registers hold, from the fewest bits on.
	LegalTypes []prim.Type

	classes  hashTable // of ClassIDs
	actions  hashTable // of rows, counted from one
	libCalls hashTable // likewise
	moves    []target.Moves
}

type processor struct {
	description *target.Description
	features    target.FeatureSet
}

var (
	knownLock sync.Mutex
	known     = map[processor]*Machine{}
)

// For is New, but narrows once in a process. The description must not change afterwards.
func For(d *target.Description, features target.FeatureSet) *Machine {
	knownLock.Lock()
	defer knownLock.Unlock()
	p := processor{d, features}
	if known[p] == nil {
		known[p] = New(d, features)
	}
	return known[p]
}

// New returns the machine that has the features.
func New(d *target.Description, features target.FeatureSet) *Machine {
	actions := 0
	for i := range d.Actions {
		if d.Actions[i].When.Holds(features) {
			actions++
		}
	}
	m := &Machine{Description: d, Enabled: features, Classes: d.ClassesFor(features), AllOps: op.Table(d.Ops),
		classes:  newHashTable(len(d.Types)),
		actions:  newHashTable(actions),
		libCalls: newHashTable(len(d.LibCalls)),
		moves:    make([]target.Moves, len(d.Classes)),
	}
	for _, t := range d.Types {
		if t.When.Holds(features) {
			if !m.IsLegal(t.Type) {
				m.LegalTypes = append(m.LegalTypes, t.Type)
			}
			m.classes.set(key{first: t.Type}, int(t.Class))
		}
	}
	slices.SortStableFunc(m.LegalTypes, func(a, b prim.Type) int { return a.Bits() - b.Bits() })
	for i := range d.Actions {
		if a := &d.Actions[i]; a.When.Holds(features) {
			m.actions.set(key{a.Op, a.Types[0], a.Types[1]}, i+1)
		}
	}
	for i, c := range d.LibCalls {
		m.libCalls.set(key{c.Op, c.Types[0], c.Types[1]}, i+1)
	}
	for _, moves := range d.Moves {
		if moves.When.Holds(features) {
			m.moves[moves.Class] = moves
		}
	}
	return m
}

// ClassOf returns the class that holds t, or zero.
func (m *Machine) ClassOf(t prim.Type) target.ClassID {
	return target.ClassID(m.classes.get(key{first: t}))
}

// IsLegal reports whether t needs no legalizing: registers hold it, or it is void or flags.
func (m *Machine) IsLegal(t prim.Type) bool {
	return t == prim.Void || t.Kind() == prim.FlagsKind || m.ClassOf(t) != 0
}

var expand = target.Action{How: target.Expand}

// Action says how to legalize an operation on the types that its op.Info.Key names.
func (m *Machine) Action(code op.Code, first, second prim.Type) *target.Action {
	if row := m.actions.get(key{code, first, second}); row != 0 {
		return &m.Actions[row-1]
	}
	return &expand
}

// Selects reports whether an operation can go to selection as it is.
func (m *Machine) Selects(code op.Code, first, second prim.Type) bool {
	return m.Action(code, first, second).How == target.Legal
}

// LibCall returns the name of the routine that does an operation, or "".
func (m *Machine) LibCall(code op.Code, first, second prim.Type) string {
	if row := m.libCalls.get(key{code, first, second}); row != 0 {
		return m.LibCalls[row-1].Name
	}
	return ""
}

// ShiftsByOne reports whether there is a step of one bit for a shift.
func (m *Machine) ShiftsByOne(code op.Code, t prim.Type) bool {
	return m.LongestStep(m.Enabled, code, t, 1) == 1
}

// MovesOf returns the instructions that copy and spill values of a class.
func (m *Machine) MovesOf(class target.ClassID) *target.Moves {
	return &m.moves[m.Classes[class].Holder]
}

// Convention returns the calling convention that the IR calls name, or nil.
func (m *Machine) Convention(name string) *target.Convention {
	for i := range m.Conventions {
		if slices.Contains(m.Conventions[i].Names, name) {
			return &m.Conventions[i]
		}
	}
	return nil
}
