// Package model turns the records of a description into a checked, typed model of a target.
package model

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

// Model is a description with all names resolved and all terms typed.
type Model struct {
	// Tables is what the runtime reads, less the target's own operations, which are in Ops.
	Tables target.Description
	// Ops is indexed by opdef.Code; the first is nil. Those below FirstTargetOp are the prelude's.
	Ops           []*Op
	FirstTargetOp int
	// Insts holds the instructions from target.FirstOpcode on.
	Insts []*Inst
	// Rules is indexed by target.RuleID, like Tables.Rules.
	Rules []*Rule
	// ActionRecords holds the record of each of Tables.Actions that is not inferred.
	ActionRecords map[target.Action]*tdlang.Record
}

// builder holds what is known of the records so far.
type builder struct {
	*Model
	records *tdlang.Description
	dir     string // of the main file; places are given relative to it
	faults  tdlang.ErrorList
	waves   bool

	inPrelude map[*tdlang.Record]bool
	ops       map[*tdlang.Record]*Op
	insts     map[*tdlang.Record]*Inst
	features  map[*tdlang.Record]target.FeatureSet
	registers map[*tdlang.Record]target.Reg
	classes   map[*tdlang.Record]*Class
	modes     map[*tdlang.Record]uint8
	enums     map[*tdlang.Record]uint8
	disabled  map[*tdlang.Record]bool
	ruleNames map[string]int
}

// BuildPrelude models only the operations, and needs no target.
func BuildPrelude(records *tdlang.Description, file string) (*Model, error) {
	return build(records, file, (*builder).readOps)
}

// Build models the target that file describes. A fault gives a tdlang.ErrorList.
func Build(records *tdlang.Description, file string) (*Model, error) {
	return build(records, file,
		(*builder).readOps, (*builder).readTarget, (*builder).readRegisters, (*builder).readInsts,
		(*builder).readMachineTables, (*builder).readRules, (*builder).readLegality, (*builder).readShuffles, (*builder).readWave,
		(*builder).describePatterns)
}

// build stops after the first stage with faults, as later ones would only repeat them.
func build(records *tdlang.Description, file string, stages ...func(*builder)) (*Model, error) {
	b := &builder{Model: &Model{ActionRecords: map[target.Action]*tdlang.Record{}}, records: records, dir: filepath.Dir(file),
		inPrelude: map[*tdlang.Record]bool{}, ops: map[*tdlang.Record]*Op{}, insts: map[*tdlang.Record]*Inst{},
		features: map[*tdlang.Record]target.FeatureSet{}, registers: map[*tdlang.Record]target.Reg{},
		classes: map[*tdlang.Record]*Class{}, modes: map[*tdlang.Record]uint8{}, enums: map[*tdlang.Record]uint8{},
		disabled: map[*tdlang.Record]bool{}, ruleNames: map[string]int{}}
	b.waves = len(records.DerivedFrom("Wave")) > 0
	start := tdlang.Pos{File: file, Line: 1, Column: 1}
	end := slices.Index(records.Defs(), records.Def("EndOfPrelude"))
	if end < 0 {
		return nil, tdlang.ErrorList{tdlang.Errorf(start, `a description starts with: include "prelude/Target.td"`)}
	}
	for _, r := range records.Defs()[:end] {
		b.inPrelude[r] = true
	}
	for _, stage := range stages {
		b.guard(start, nil, func() { stage(b) })
		if len(b.faults) > 0 {
			return nil, b.faults
		}
	}
	return b.Model, nil
}

// fault abandons the record that is being read.
type fault struct {
	pos     tdlang.Pos // zero for the record's own
	message string
	notes   []tdlang.Note
}

func failf(format string, args ...any) { panic(fault{message: fmt.Sprintf(format, args...)}) }

const maxFaults = 20

func (b *builder) guard(pos tdlang.Pos, origins func() []tdlang.Note, read func()) {
	defer func() {
		switch f := recover().(type) {
		case nil:
		case fault:
			d := &tdlang.Diagnostic{Pos: pos, Message: f.message, Notes: f.notes}
			if f.pos.Line != 0 {
				d.Pos = f.pos
			}
			if origins != nil {
				d.Notes = append(d.Notes, origins()...)
			}
			repeats := func(e *tdlang.Diagnostic) bool { return e.Pos == d.Pos }
			if len(b.faults) < maxFaults && !slices.ContainsFunc(b.faults, repeats) {
				b.faults = append(b.faults, d)
			}
		default:
			panic(f)
		}
	}()
	read()
}

// each reads the records of a class. A fault in one does not stop the others.
func (b *builder) each(class string, read func(r *tdlang.Record)) {
	for _, r := range b.records.DerivedFrom(class) {
		b.guard(r.Pos(), r.Origins, func() { read(r) })
	}
}

// one reads the only record of a class.
func (b *builder) one(class string, read func(r *tdlang.Record)) {
	all := b.records.DerivedFrom(class)
	if len(all) == 0 {
		failf("the description defines no %s", class)
	}
	b.each(class, func(r *tdlang.Record) {
		if r != all[0] {
			panic(fault{message: "a description has only one " + class, notes: []tdlang.Note{{Pos: all[0].Pos(), Message: "this is the first"}}})
		}
		read(r)
	})
}

func (b *builder) place(r *tdlang.Record) string {
	file := r.Pos().File
	if b.inPrelude[r] {
		file = "prelude/" + filepath.Base(file)
	} else if _, err := os.Stat(file); err != nil && !strings.HasPrefix(file, b.dir) {
		file = filepath.ToSlash(file) // it is built in
	} else if relative, err := filepath.Rel(b.dir, file); err == nil {
		file = filepath.ToSlash(relative)
	}
	return fmt.Sprintf("%s:%d", file, r.Pos().Line)
}

// typeOf returns the type that a record of class ValueType stands for.
func typeOf(r *tdlang.Record) prim.Type {
	width, lanes := ranged(r, "Width", 0, 1024), ranged(r, "Lanes", 0, 1024)
	var t prim.Type
	switch kind := text(r, "Kind"); {
	case kind == "void":
		return prim.Void
	case kind == "int" && width > 0:
		t = prim.Int(width)
	case kind == "float" && (width == 32 || width == 64):
		t = prim.AFloat + prim.Type(width)
	case kind == "flags" && width > 0 && width <= 64 && lanes == 0:
		t = prim.AFlags + prim.Type(width)
	default:
		failf("the type %s is not supported", r)
	}
	if lanes > 0 {
		t = prim.Vector(t, lanes)
	}
	return t
}
