package encode

import "github.com/tdgen/tdgen/runtime/target"

// trial is the memory for encoding what the decoder has guessed or the sampler has drawn.
type trial struct {
	trees
	program target.Program
	writer  programWriter
}

// Instruction appends an instruction in just its form, and reports whether its operands suit that.
func (e *Encoder) Instruction(code *Code, inst *Instruction) bool {
	if e.trial == nil {
		e.trial = new(trial)
	}
	t := e.trial
	t.trees.reset()
	ways := t.waysOf(e.tables, inst)
	if ways == nil {
		return false
	}
	t.writer.start(e.description, &t.program)
	e.reach = 0
	return e.whole(code, &t.program, t.writer.line(ways), nil)
}

// waysOf returns the one way of a form or a case, or nil if a number is out of its range.
func (t *trial) waysOf(tables *target.Encodings, inst *Instruction) []way {
	args := t.args.Take(len(inst.Operands))
	for i := range inst.Operands {
		o := &inst.Operands[i]
		a := binding{slot: uint8(i)}
		switch kind := &tables.Kinds[tables.Forms[inst.Form].Operands[i]]; {
		case o.Case != nil:
			a.source = fromCases
			a.cases = t.choiceSlab.New(choice{ways: t.waysOf(tables, o.Case)})
		case kind.Names != nil:
			a.value = kind.Numbers[o.Value]
		default:
			number, ok := numberOf(kind, o.Value)
			if !ok {
				return nil
			}
			a.value = int64(number)
		}
		args[i] = arg{binding: a}
	}
	return t.ways.Copy([]way{{form: inst.Form, args: args}})
}
