// Package blocks makes the bytes of the assembly's blocks that tell a loader about the code:
// descriptors from their settings, and notes from their YAML.
package blocks

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/support/suggest"
	"github.com/tdgen/tdgen/runtime/target"
)

// Descriptor collects the settings of one block.
type Descriptor struct {
	block  *target.DescriptorBlock
	values []int64
	given  []bool
}

// NewDescriptor returns a descriptor whose settings have their defaults.
func NewDescriptor(block *target.DescriptorBlock) *Descriptor {
	d := &Descriptor{block, make([]int64, len(block.Settings)), make([]bool, len(block.Settings))}
	for i := range block.Settings {
		d.values[i] = block.Settings[i].Otherwise
	}
	return d
}

// Set gives a setting a value, which it reads once it knows the name.
func (d *Descriptor) Set(name string, read func() int64) error {
	at := slices.IndexFunc(d.block.Settings, func(s target.DescriptorSetting) bool { return s.Name == name })
	if at < 0 {
		names := []string{d.block.End}
		for _, s := range d.block.Settings {
			names = append(names, s.Name)
		}
		return fmt.Errorf("%s has no setting %.100q%s", d.block.Start, name, suggest.Hint(name, slices.Values(names)))
	}
	s := &d.block.Settings[at]
	value := read()
	switch {
	case d.given[at]:
		return fmt.Errorf("%s is set already", name)
	case value < s.Min || value > s.Max:
		return fmt.Errorf("%s is %d, but must be between %d and %d", name, value, s.Min, s.Max)
	}
	d.values[at] = value
	d.given[at] = true
	return nil
}

// Bytes returns the descriptor, with zeros for the distance to its function.
func (d *Descriptor) Bytes() ([]byte, error) {
	for i, s := range d.block.Settings {
		if s.Required && !d.given[i] {
			return nil, fmt.Errorf("%s needs the setting %s", d.block.Start, s.Name)
		}
	}
	out := make([]byte, d.block.Bytes)
	for _, f := range d.block.Fields {
		value := d.compute(f.Value)
		if value>>f.Width != 0 {
			return nil, fmt.Errorf("the settings give %d for the field of %d bits at bit %d", value, f.Width, f.First)
		}
		for at, rest := f.First/8, value<<(f.First%8); rest != 0; at, rest = at+1, rest>>8 {
			out[at] |= byte(rest)
		}
	}
	return out, nil
}

func (d *Descriptor) compute(steps []target.FieldStep) int64 {
	stack := make([]int64, 0, 8)
	for _, step := range steps {
		top := len(stack) - 1
		switch step.Op {
		case target.FieldNumber:
			stack = append(stack, step.Number)
		case target.FieldSetting:
			stack = append(stack, d.values[step.Number])
		default:
			stack = append(stack[:top-1], apply(step.Op, stack[top-1], stack[top]))
		}
	}
	return stack[0]
}

func apply(op target.FieldOp, a, b int64) int64 {
	switch op {
	case target.FieldAdd:
		return a + b
	case target.FieldSub:
		return a - b
	case target.FieldMul:
		return a * b
	case target.FieldDiv:
		return a / b
	}
	return max(a, b)
}
