// Package check finds the faults of a description that no single record shows: holes,
// rules that cannot fire, and rules that undo each other.
package check

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

type checker struct {
	*model.Model
	records    *tdlang.Description
	ops        map[string]*model.Op
	byRoot     map[rootKey][]*model.Rule // in the order in which they are tried
	processors []*processor
	found      tdlang.ErrorList
	reported   map[string]bool
}

type rootKey struct {
	kind target.RuleKind
	op   *model.Op
}

func newChecker(m *model.Model, records *tdlang.Description) *checker {
	c := &checker{Model: m, records: records, ops: map[string]*model.Op{}, byRoot: map[rootKey][]*model.Rule{}, reported: map[string]bool{}}
	for _, o := range m.Ops[1:] {
		c.ops[o.Name] = o
	}
	for _, kind := range []target.RuleKind{target.CombineRule, target.ExpansionRule, target.LoweringRule, target.SelectionRule} {
		for _, r := range m.RulesOf(kind) {
			key := rootKey{kind, m.Root(r)}
			c.byRoot[key] = append(c.byRoot[key], r)
		}
	}
	return c
}

// Model returns what is wrong with a model, as errors, and what is suspect, as warnings.
func Model(m *model.Model, records *tdlang.Description) tdlang.ErrorList {
	c := newChecker(m, records)
	for _, cpu := range m.Tables.CPUs {
		if !slices.ContainsFunc(c.processors, func(p *processor) bool { return p.Features == cpu.Features }) {
			c.processors = append(c.processors, c.newProcessor(cpu))
		}
	}
	c.unusedOperands()
	c.deadRules()
	c.rivalRules()
	c.cycles()
	for _, p := range c.processors {
		c.holes(p)
	}
	return c.found
}

// report notes a finding once for each topic and place, however many records a loop makes there.
func (c *checker) report(severity tdlang.Severity, topic string, at *tdlang.Record, message string, notes ...tdlang.Note) {
	if key := at.Pos().String() + topic; !c.reported[key] {
		c.reported[key] = true
		c.found = append(c.found, &tdlang.Diagnostic{Severity: severity, Pos: at.Pos(), Message: message, Notes: append(notes, at.Origins()...)})
	}
}

func noteAt(r *tdlang.Record, format string, args ...any) tdlang.Note {
	return tdlang.Note{Pos: r.Pos(), Message: fmt.Sprintf(format, args...)}
}

// key is an operation with the types on which its legality depends.
type key struct {
	op    *model.Op
	types [2]prim.Type
}

func (k key) String() string {
	switch {
	case k.types[1] != prim.Void:
		return fmt.Sprintf("%s of %s and %s", k.op.Name, k.types[0], k.types[1])
	case k.types[0] != prim.Void:
		return fmt.Sprintf("%s of %s", k.op.Name, k.types[0])
	}
	return k.op.Name
}

func keyOf(t *model.Term, typeOf func(*model.Term) prim.Type) key {
	return key{t.Op, model.KeyOf(t, typeOf, func(access *model.Term) prim.Type { return access.Memory })}
}

func concrete(t *model.Term) prim.Type { return t.Type.Type }

// processor is the tables for one set of features.
type processor struct {
	target.CPU
	types    []prim.Type
	classes  map[prim.Type]target.ClassID
	actions  map[key]target.Action
	covered  map[key]*model.Rule // by a rule that takes every such node
	libCalls map[key]bool
	resolved map[key]*hole
}

func (c *checker) newProcessor(cpu target.CPU) *processor {
	p := &processor{CPU: cpu, classes: map[prim.Type]target.ClassID{}, actions: map[key]target.Action{},
		covered: map[key]*model.Rule{}, libCalls: map[key]bool{}, resolved: map[key]*hole{}}
	for _, t := range c.Tables.Types {
		if t.When.Holds(cpu.Features) {
			if p.classes[t.Type] == 0 {
				p.types = append(p.types, t.Type)
			}
			p.classes[t.Type] = t.Class
		}
	}
	for _, a := range c.Tables.Actions {
		if a.When.Holds(cpu.Features) {
			p.actions[key{c.Ops[a.Op], a.Types}] = a
		}
	}
	for _, call := range c.Tables.LibCalls {
		p.libCalls[key{c.Ops[call.Op], call.Types}] = true
	}
	for _, r := range c.Rules {
		if r.Kind >= target.LoweringRule && r.When.Holds(cpu.Features) && r.TakesAll() {
			if k := keyOf(r.Source, concrete); p.covered[k] == nil || r.Kind == target.LoweringRule {
				p.covered[k] = r
			}
		}
	}
	return p
}

func (p *processor) holds(t prim.Type) bool {
	return t == prim.Void || t.Kind() == prim.FlagsKind || p.classes[t] != 0
}

func (p *processor) selects(k key) bool { return p.actions[k].How == target.Legal }

func (c *checker) hasWaves() bool { return c.Tables.Wave.Lanes > 0 }
