// Package check finds the faults of a description that no single record shows: holes,
// rules that cannot fire, and rules that undo each other.
package check

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/support/background"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/runtime/target/opdef"
	"github.com/tdgen/tdgen/tdlang"
)

type checker struct {
	*model.Model
	records    *tdlang.Description
	ops        map[string]*model.Op
	infos      []opdef.Info
	processors []*processor

	byRoot       map[rootKey][]*model.Rule // in the order in which they are tried
	generalRules map[key][]*model.Rule     // the lowerings, and then the patterns, that take any operands
	mentions     map[key][]*model.Rule     // those that have the key at their root
	undoable     []*model.Rule             // the expansions for which mayUndo holds
	typings      map[key]func(*model.Term) prim.Type
	examples     map[*model.Rule][]*tree
	builds       map[*model.Rule][]*model.Term
	folds        map[foldKey]*prim.Scalar

	found    tdlang.ErrorList
	reported map[string]bool
}

type rootKey struct {
	kind target.RuleKind
	op   *model.Op
}

var ruleKinds = []target.RuleKind{target.CombineRule, target.ExpansionRule, target.LoweringRule, target.SelectionRule}

func newChecker(m *model.Model, records *tdlang.Description) *checker {
	c := &checker{
		Model:        m,
		records:      records,
		ops:          map[string]*model.Op{},
		infos:        infosOf(m.Ops),
		byRoot:       map[rootKey][]*model.Rule{},
		generalRules: map[key][]*model.Rule{},
		mentions:     map[key][]*model.Rule{},
		typings:      map[key]func(*model.Term) prim.Type{},
		examples:     map[*model.Rule][]*tree{},
		builds:       map[*model.Rule][]*model.Term{},
		folds:        map[foldKey]*prim.Scalar{},
		reported:     map[string]bool{},
	}
	for _, o := range m.Ops[1:] {
		c.ops[o.Name] = o
	}
	for _, kind := range ruleKinds {
		for _, r := range m.RulesOf(kind) {
			c.index(r)
		}
	}
	c.undoable = c.undoableExpansions()
	return c
}

func (c *checker) index(r *model.Rule) {
	root := rootKey{r.Kind, c.Root(r)}
	c.byRoot[root] = append(c.byRoot[root], r)
	if r.Kind < target.LoweringRule || r.Source.Kind != model.Apply {
		return
	}
	k := keyOf(r.Source, concrete)
	c.mentions[k] = append(c.mentions[k], r)
	if r.TakesAll() {
		c.generalRules[k] = append(c.generalRules[k], r)
	}
}

// Model returns what is wrong with a model, as errors, and what is suspect, as warnings.
func Model(m *model.Model, records *tdlang.Description) tdlang.ErrorList {
	encodings := background.Start(func() tdlang.ErrorList { return Encodings(m, records) })
	return append(Rules(m, records), encodings()...)
}

// Encodings is the part of Model that looks at texts and bits: forms that clash, and what their lines really use.
func Encodings(m *model.Model, records *tdlang.Description) tdlang.ErrorList {
	c := &checker{Model: m, records: records, reported: map[string]bool{}}
	c.encodings()
	c.hiddenUses()
	c.assemblyIntrinsics()
	return c.found
}

// Rules is the rest of Model.
func Rules(m *model.Model, records *tdlang.Description) tdlang.ErrorList {
	c := newChecker(m, records)
	for _, cpu := range c.Tables.CPUs {
		if !slices.ContainsFunc(c.processors, func(p *processor) bool { return p.Features == cpu.Features }) {
			c.processors = append(c.processors, c.newProcessor(cpu))
		}
	}
	c.unusedOperands()
	c.deadRules()
	c.rivalRules()
	c.poisonedConditions()
	c.cycles()
	// Expansions that go in a circle would be reported again, as a hole at each type.
	if c.found.Err() != nil {
		return c.found
	}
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

func (c *checker) hasWaves() bool { return c.Tables.Wave.Lanes > 0 }
