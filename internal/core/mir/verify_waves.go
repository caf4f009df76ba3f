package mir

// On a machine with waves, an operand may lie in either bank of registers, and a Nop with operands stands
// for a masked branch or a copy of the active lanes. These checks are the parts of Verify that hold there.

import (
	"errors"
	"fmt"
)

// VerifyWaveSSA checks the order of the blocks, their edges and SSA form.
func (f *Function) VerifyWaveSSA() error {
	v := verifier{Function: f, onWaves: true, inOrder: make([]bool, len(f.Blocks))}
	if err := v.order(); err != nil {
		return err
	}
	if err := v.edges(); err != nil {
		return err
	}
	return v.definitions()
}

// VerifyWaveCode checks code that has left SSA form, and whose predecessors are not kept: that its blocks
// and instructions exist, that no phi is left and, once it is allocated, no virtual register.
func (f *Function) VerifyWaveCode(allocated bool) error {
	v := verifier{Function: f, inOrder: make([]bool, len(f.Blocks))}
	if err := v.order(); err != nil {
		return err
	}
	for _, id := range f.Order {
		for i := range f.Blocks[id].Insts {
			inst := &f.Blocks[id].Insts[i]
			if !v.inBounds(inst) {
				return fmt.Errorf("b%d: the opcode or operands of instruction %d do not exist", id, i)
			}
			if inst.Op == Phi {
				return v.at(id, inst, errors.New("a phi is left"))
			}
		}
		if !allocated {
			continue
		}
		isLeft := func(_, _ int, _ *Operand) error { return errors.New("a virtual register outlived allocation") }
		if err := v.eachVirtual(id, isLeft); err != nil {
			return err
		}
	}
	return nil
}
