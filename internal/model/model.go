// Package model turns the records of a description into a checked, typed model of a target.
package model

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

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
	// Proved holds the types at which rules are proved, and so may apply.
	Proved TypeSets
	// ActionRecords holds the record of each of Tables.Actions that is not inferred.
	ActionRecords map[target.Action]*tdlang.Record
	// FormRecords holds the record of each of Tables.Encodings.Forms.
	FormRecords []*tdlang.Record
	Launching   Launching

	rulesByKind map[target.RuleKind][]*Rule
	claims      func() []*Rule
	lines       *lineCache
}

// builder holds what is known of the records so far.
type builder struct {
	*Model
	records *tdlang.Description
	dir     string // of the main file; places are given relative to it
	faults  tdlang.ErrorList
	waves   bool
	fusions []*fusion
	// branchReach is that of the instructions that state none.
	branchReach int

	inPrelude  map[*tdlang.Record]bool
	ops        map[*tdlang.Record]*Op
	insts      map[*tdlang.Record]*Inst
	features   map[*tdlang.Record]target.FeatureSet
	registers  map[*tdlang.Record]target.Reg
	classes    map[*tdlang.Record]*Class
	modes      map[*tdlang.Record]uint8
	enums      map[*tdlang.Record]uint8
	fragments  map[*tdlang.Record]func() fragment
	types      map[*tdlang.Record]func() typeRecord
	disabled   map[*tdlang.Record]bool
	ruleNames  map[string]int
	shortPaths map[string]string
}

// BuildPrelude models only the operations, and needs no target.
func BuildPrelude(records *tdlang.Description, file string) (*Model, error) {
	return build(records, file, (*builder).readOps, (*builder).checkOps)
}

// Build models the target that file describes. A fault gives a tdlang.ErrorList.
func Build(records *tdlang.Description, file string) (*Model, error) {
	return build(records, file,
		(*builder).readOps,
		(*builder).checkOps,
		(*builder).readTarget,
		(*builder).readRequests,
		(*builder).readRegisters,
		(*builder).readInsts,
		(*builder).readMachineTables,
		(*builder).readRules,
		(*builder).readMemoryModel,
		(*builder).readLegality,
		(*builder).narrowFences, // which takes from a pattern only what another selects, so fences stay legal
		(*builder).checkOperands,
		(*builder).checkLibCalls,
		(*builder).readShuffles,
		(*builder).readIntrinsics,
		(*builder).readWave,
		(*builder).readObjects,
		(*builder).readInlineAssembly,
		(*builder).refuseIgnored,
		(*builder).checkRegisters,
		(*builder).checkRoles,
		(*builder).checkConventions,
		(*builder).readReservations,
		(*builder).checkOptionalRegisters,
		(*builder).readScheduling,
		(*builder).readForms,
		(*builder).planInsts,
		(*builder).measureWaveInsts,
		(*builder).sortActions,
		(*builder).listRoots,
		(*builder).describePatterns)
}

// build stops after the first stage with faults, as later ones would only repeat them.
func build(records *tdlang.Description, file string, stages ...func(*builder)) (*Model, error) {
	b := &builder{
		Model:      &Model{lines: new(lineCache), ActionRecords: map[target.Action]*tdlang.Record{}},
		records:    records,
		dir:        filepath.Dir(file),
		inPrelude:  map[*tdlang.Record]bool{},
		ops:        map[*tdlang.Record]*Op{},
		insts:      map[*tdlang.Record]*Inst{},
		features:   map[*tdlang.Record]target.FeatureSet{},
		registers:  map[*tdlang.Record]target.Reg{},
		classes:    map[*tdlang.Record]*Class{},
		modes:      map[*tdlang.Record]uint8{},
		enums:      map[*tdlang.Record]uint8{},
		disabled:   map[*tdlang.Record]bool{},
		ruleNames:  map[string]int{},
		shortPaths: map[string]string{},
	}
	b.claims = sync.OnceValue(b.deriveClaims)
	b.waves = len(records.DerivedFrom("Wave")) > 0
	start := tdlang.Pos{File: file, Line: 1, Column: 1}
	end := slices.Index(records.Defs(), records.Def("EndOfPrelude"))
	if end < 0 {
		return nil, tdlang.ErrorList{tdlang.Errorf(start, `a description starts with: include "prelude/Target.td"`)}
	}
	for _, r := range records.Defs()[:end] {
		b.inPrelude[r] = true
	}
	b.types = onDemand(records.DerivedFrom("Type"), readTypeRecord)
	b.fragments = onDemand(records.DerivedFrom("Fragment"), func(r *tdlang.Record) fragment {
		return fragment{readSignature(r), field[*tdlang.Dag](r, "Body")}
	})
	for _, stage := range stages {
		b.guard(start, nil, func() { stage(b) })
		if len(b.faults) > 0 {
			return nil, b.faults
		}
	}
	return b.Model, nil
}

// onDemand reads each record once, when it is first needed. A fault in it shows at every use.
func onDemand[T any](records []*tdlang.Record, read func(*tdlang.Record) T) map[*tdlang.Record]func() T {
	readers := map[*tdlang.Record]func() T{}
	for _, r := range records {
		readers[r] = sync.OnceValue(func() T { return read(r) })
	}
	return readers
}

func (b *builder) place(r *tdlang.Record) string {
	pos := r.Pos()
	if b.inPrelude[r] {
		return "prelude/" + filepath.Base(pos.File) + ":" + strconv.Itoa(pos.Line)
	}
	if b.shortPaths[pos.File] == "" {
		b.shortPaths[pos.File] = b.shorten(pos.File)
	}
	return b.shortPaths[pos.File] + ":" + strconv.Itoa(pos.Line)
}

func (b *builder) shorten(file string) string {
	if _, err := os.Stat(file); err != nil && !strings.HasPrefix(file, b.dir) {
		return filepath.ToSlash(file) // it is built in
	}
	if relative, err := filepath.Rel(b.dir, file); err == nil {
		return filepath.ToSlash(relative)
	}
	return file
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
	case kind == "float" && slices.Contains([]int{16, 32, 64, 80, 128}, width):
		t = prim.AFloat + prim.Type(width)
	case kind == "bfloat" && width == 16:
		t = prim.BF16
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
