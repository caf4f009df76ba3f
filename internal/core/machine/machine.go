// Package machine narrows a target's description to one processor.
package machine

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// Machine is a description with its features decided. Its answers never change, and threads may share it.
type Machine struct {
	*target.Description
	Enabled target.FeatureSet
	// Classes is without the registers that the processor lacks or reserves.
	Classes []target.Class
	// AllOps describes the prelude's operations and the target's.
	AllOps []op.Info
	// LegalTypes lists the types that registers hold, from the fewest bits on.
	LegalTypes []prim.Type

	classes classTable
	actions []atomic.Pointer[actionTable] // by operation
	moves   []target.Moves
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
	m := &Machine{Description: d, Enabled: features, Classes: d.ClassesFor(features), AllOps: op.Table(d.Ops),
		classes: newClassTable(len(d.Types)),
		moves:   make([]target.Moves, len(d.Classes)),
	}
	m.actions = make([]atomic.Pointer[actionTable], len(m.AllOps))
	for _, t := range d.Types {
		if t.When.Holds(features) {
			if !m.IsLegal(t.Type) {
				m.LegalTypes = append(m.LegalTypes, t.Type)
			}
			*m.classes.find(t.Type) = classEntry{t.Type, t.Class}
		}
	}
	slices.SortStableFunc(m.LegalTypes, func(a, b prim.Type) int { return a.Bits() - b.Bits() })
	for _, moves := range d.Moves {
		if moves.When.Holds(features) {
			m.moves[moves.Class] = moves
		}
	}
	return m
}

// ClassOf returns the class that holds t, or zero.
func (m *Machine) ClassOf(t prim.Type) target.ClassID { return m.classes.find(t).class }

// IsLegal reports whether t needs no legalizing: registers hold it, or it is void or flags.
func (m *Machine) IsLegal(t prim.Type) bool {
	return t == prim.Void || t.Kind() == prim.FlagsKind || m.ClassOf(t) != 0
}

// LibCall returns the name of the routine that does an operation, or "".
func (m *Machine) LibCall(code op.Code, first, second prim.Type) string {
	calls := m.LibCalls
	for i := len(calls) - 1; i >= 0; i-- {
		if c := &calls[i]; c.Op == code && c.Types[0] == first && c.Types[1] == second {
			return c.Name
		}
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
