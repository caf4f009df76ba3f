package encode

import (
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

// Shape says which of an address mode's texts an address has.
type Shape uint8

// The shapes.
const (
	BaseShape Shape = iota
	BaseIndexShape
	IndexShape
	SymbolShape
	shapes
)

func shapeOf(address []mir.Operand) Shape {
	hasBase, hasIndex := address[0].Kind != mir.None, address[1].Kind != mir.None
	switch {
	case hasBase && hasIndex:
		return BaseIndexShape
	case hasBase:
		return BaseShape
	case hasIndex:
		return IndexShape
	}
	return SymbolShape
}

// choices returns how many variants an operand gives an instruction.
func choices(d *target.Description, o *target.Operand) int {
	switch o.Kind {
	case target.Address:
		return int(shapes)
	case target.Named:
		return len(d.Enums[o.Table].Names)
	}
	return 1
}

func variantOf(d *target.Description, info *target.Inst, varies uint16, operands []mir.Operand) (variant uint32) {
	for i := 0; varies != 0; i, varies = i+1, varies>>1 {
		switch o := &info.Operands[i]; o.Kind {
		case target.Address:
			variant = variant*uint32(shapes) + uint32(shapeOf(operands))
			operands = operands[mir.AddressParts-1:]
		case target.Named:
			variant = variant*uint32(choices(d, o)) + uint32(operands[0].Imm)
		}
		operands = operands[1:]
	}
	return variant
}
