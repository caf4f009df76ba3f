package object

import (
	"cmp"

	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

type joiner struct {
	*Object
	format   *target.Objects
	module   *module.Module
	pieces   []*Piece
	features target.FeatureSet
	nops     []string // longer ones first

	sectionTable
	symbolTable

	// These serve the evaluation of terms.
	epoch, depth int
	isExact      bool

	resized        []resized
	relocationSlab grow.Slab[Relocation]
}

// Join makes an object of pieces, in their order. They may refer to the symbols of the module.
// It panics with a *module.Error at what an object cannot hold.
func Join(d *target.Description, abi string, mod *module.Module, pieces []*Piece) *Object {
	j := &joiner{Object: &Object{Description: d}, format: &d.Objects, module: mod, pieces: pieces}
	j.declareModule()
	for _, p := range pieces {
		j.features |= p.features
		j.SourceName = cmp.Or(j.SourceName, p.sourceName)
		j.gatherSections(p)
		j.gatherSymbols(p)
	}
	j.eachMark(descriptorMark, j.bindDescriptor)
	j.applyFeatures(abi)
	j.layOut()
	j.settleSymbols()
	j.setExact(true)
	for _, s := range j.Sections {
		j.fill(s)
	}
	j.addUnwindTables()
	j.addLineTable()
	j.addAttributes()
	j.linkSections()
	j.listSymbols()
	return j.Object
}

func (j *joiner) applyFeatures(abi string) {
	for _, row := range j.format.Flags {
		if row.When.Holds(j.features) && (row.ABI == "" || row.ABI == abi) {
			j.Flags |= row.Bits
		}
	}
	for _, nop := range j.format.Nops {
		if nop.When.Holds(j.features) {
			j.nops = append(j.nops, nop.Bytes)
		}
	}
}
