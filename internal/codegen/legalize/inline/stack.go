package inline

// Operands on a stack of registers lie in memory, and the template gets lines that push and pop them.
// The statement itself pops an input whose place it names, and clobbers or gives to an output. The others remain below its outputs.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/support/inlineasm"
	"github.com/tdgen/tdgen/runtime/target"
)

func (s *statement) onStack(o *operand, rows []row) bool {
	stack := &s.m.InlineAssembly.Stack
	at := slices.IndexFunc(rows, func(r row) bool { return r.Kind == target.Stacked })
	if at < 0 || !slices.Contains(stack.Types, o.Type) || s.Jumps || s.OtherSyntax {
		return false
	}
	o.Kind = target.InMemory
	o.Mode = stack.Mode
	o.isStacked = true
	o.depth = rows[at].Depth
	return true
}

// stacked returns the inputs or the outputs, from the top down.
func (s *statement) stacked(outputs bool) []int {
	var order, free []int
	for i := range s.operands {
		if o := &s.operands[i]; o.isStacked && o.IsOutput == outputs {
			order = append(order, -1)
			if o.output != nil {
				o.depth = o.output.depth
				o.output = nil
			}
			free = append(free, i)
		}
	}
	// Those that may lie anywhere go last.
	slices.SortStableFunc(free, func(a, b int) int { return s.operands[b].depth - s.operands[a].depth })
	for _, i := range free {
		o := &s.operands[i]
		if o.depth < 0 {
			o.depth = slices.Index(order, -1)
			o.liesAnywhere = true
		}
		if o.depth >= min(len(order), len(s.m.InlineAssembly.Stack.Names)) || order[o.depth] >= 0 {
			s.Failf("the operands on the stack of registers must fill it from the top")
		}
		order[o.depth] = i
	}
	return order
}

func (s *statement) passStacked() {
	stack := &s.m.InlineAssembly.Stack
	outputs := s.stacked(true)
	inputs := s.stacked(false)
	if len(inputs)+len(outputs) == 0 {
		return
	}
	var template []inlineasm.Piece
	line := func(text string) {
		template = append(template, inlineasm.Piece{Text: text, Operand: inlineasm.NoOperand})
	}
	move := func(texts []string, i int) {
		text := texts[slices.Index(stack.Types, s.operands[i].Type)]
		template = append(template, inlineasm.Piece{Text: text + " ", Operand: i})
	}
	for _, i := range slices.Backward(inputs) {
		move(stack.Pushes, i)
		line("\n\t")
	}
	for _, piece := range s.Template {
		if i := piece.Operand; i >= 0 && s.operands[i].isStacked {
			line(piece.Text + stack.Names[s.operands[i].depth])
		} else {
			template = append(template, piece)
		}
	}
	for _, i := range outputs {
		line("\n\t")
		move(stack.Pops, i)
	}
	for depth, i := range inputs {
		isClobber := func(r row) bool { return r.Kind == target.Stacked && r.Depth == depth }
		isPopped := depth < len(outputs) || slices.ContainsFunc(s.rowsFor(s.OtherClobbers), isClobber)
		if !isPopped || s.operands[i].liesAnywhere {
			line("\n\t" + stack.Discard)
		}
	}
	s.Template = template
}
