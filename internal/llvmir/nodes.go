package llvmir

import (
	di "github.com/tdgen/tdgen/internal/core/debuginfo"
	"github.com/tdgen/tdgen/internal/support/grow"
)

// numberTable maps the numbers of the source to values other than zero.
type numberTable struct {
	dense  []int32
	sparse map[uint64]int32
}

// get returns zero for a number that is not in the table.
func (t *numberTable) get(number uint64) int32 {
	if number < uint64(len(t.dense)) && t.dense[number] != 0 {
		return t.dense[number]
	}
	if t.sparse == nil {
		return 0
	}
	return t.sparse[number]
}

// set takes the offset of the number too. Numbers may have gaps, and an array of them must not outgrow the text.
func (t *numberTable) set(number uint64, offset int, value int32) {
	if number > uint64(offset) {
		if t.sparse == nil {
			t.sparse = map[uint64]int32{}
		}
		t.sparse[number] = value
		return
	}
	for uint64(len(t.dense)) <= number {
		grow.Reserve(&t.dense, 16)
		t.dense = append(t.dense, 0)
	}
	t.dense[number] = value
}

// nodeTable finds numbered metadata.
type nodeTable struct {
	offsets []int32 // by ID - 1; zero for a node within another
	ids     numberTable
}

// add returns zero for all but the first of several definitions.
func (t *nodeTable) add(number uint64, offset int) di.ID {
	if t.find(number) != 0 {
		return 0
	}
	id := t.newID(offset)
	t.ids.set(number, offset, int32(id))
	return id
}

func (t *nodeTable) newID(offset int) di.ID {
	grow.Reserve(&t.offsets, 16)
	t.offsets = append(t.offsets, int32(offset))
	return di.ID(len(t.offsets))
}

// find returns zero for a number that is not defined.
func (t *nodeTable) find(number uint64) di.ID { return di.ID(t.ids.get(number)) }
