package encode

import (
	"slices"

	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

// way is one reading of a line or of an operand, as a tree. The ways of a line follow each other, the best first.
type way struct {
	// form is zero for a way that has only lines, or that defines a label.
	form target.FormID
	// label is 1 + the number of a label within the instruction, or zero.
	label uint8
	args  []arg
	lines [][]way // that follow the form's own bytes
}

// arg is one reading of an operand. It gives an operand of a form its number, or fails.
type arg struct {
	binding
	text    string // as it was written
	written int64  // the value of a number
}

// binding is what counts of an arg for the bits.
type binding struct {
	source source
	// slot is the form's operand, or target.MaxFormOperands for a value that is only tested.
	slot uint8
	// tied is set where the slot is filled already, and must get the same again.
	tied bool
	// operand counts the operands of a machine instruction, with three for an address.
	operand uint8
	index   uint32
	value   int64
	cases   *choice
}

// source says where an arg finds its number.
type source uint8

// The sources. Those from fromNumber on add the arg's value to what they find.
const (
	// fromValue is the value, which is known to suit.
	fromValue source = iota
	// fromRegister is the number of the operand in the matcher's table of that index.
	fromRegister
	// fromCases is the first of the cases that applies.
	fromCases
	// fromNumber is the number in the operand, fromOperandSymbol the symbol, and fromImmediate whichever it holds.
	fromNumber
	fromOperandSymbol
	fromImmediate
	// fromScale is the scale of the operand, which is an index.
	fromScale
	// fromTarget is the block that the instruction goes to.
	fromTarget
	// fromLabel, fromExternal and fromSymbol have the index of a label, of one of Encodings.Externals, and of an assembler's symbol.
	fromLabel
	fromExternal
	fromSymbol
)

// choice holds the cases that take the same text.
type choice struct {
	ways   []way
	length int
}

// trees is the memory of ways.
type trees struct {
	args       grow.Slab[arg]
	ways       grow.Slab[way]
	choiceSlab grow.Slab[choice]
}

func (t *trees) reset() {
	t.args.Reset()
	t.ways.Reset()
	t.choiceSlab.Reset()
}

// Assembled is the text of an instruction, matched against the forms.
type Assembled struct {
	tables   *target.Encodings
	variants [][][]way // the lines of each
}

// eachWay visits the ways of some lines, and those of their own lines.
func eachWay(lines [][]way, visit func(*way)) {
	for _, ways := range lines {
		for i := range ways {
			visit(&ways[i])
			eachWay(ways[i].lines, visit)
		}
	}
}

// Forms returns the forms that may encode the lines, each once.
func (a *Assembled) Forms() (forms []target.FormID) {
	for _, lines := range a.variants {
		eachWay(lines, func(w *way) {
			if w.form != 0 && !slices.Contains(forms, w.form) {
				forms = append(forms, w.form)
			}
		})
	}
	return forms
}

// LastForms returns the form that each line of the first variant takes if no better one applies.
func (a *Assembled) LastForms() []target.FormID { return appendLastForms(nil, a.variants[0]) }

func appendLastForms(forms []target.FormID, lines [][]way) []target.FormID {
	for _, ways := range lines {
		last := &ways[len(ways)-1]
		forms = appendLastForms(append(forms, last.form), last.lines)
	}
	return forms
}
