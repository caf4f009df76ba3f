package object

import (
	"errors"
	"slices"

	"github.com/tdgen/tdgen/internal/core/module"
)

// Operator is an operation of an assembler's expressions.
type Operator uint8

// The operators. A comparison gives -1 if it holds, and a logical operator 1.
const (
	Add Operator = iota
	Subtract
	Multiply
	Divide
	Remainder
	ShiftLeft
	ShiftRight
	Or
	OrNot
	And
	Xor
	Equal
	NotEqual
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
	LogicalAnd
	LogicalOr
)

var errDivision = errors.New("this divides by zero")

// Apply does the operation on numbers.
func (op Operator) Apply(a, b int64) (int64, error) {
	if (op == Divide || op == Remainder) && b == 0 {
		return 0, errDivision
	}
	switch op {
	case Add:
		return a + b, nil
	case Subtract:
		return a - b, nil
	case Multiply:
		return a * b, nil
	case Divide:
		return a / b, nil
	case Remainder:
		return a % b, nil
	case ShiftLeft:
		return a << uint64(b), nil
	case ShiftRight:
		return int64(uint64(a) >> uint64(b)), nil
	case Or:
		return a | b, nil
	case OrNot:
		return a | ^b, nil
	case And:
		return a & b, nil
	case Xor:
		return a ^ b, nil
	case LogicalAnd:
		return oneIf(a != 0 && b != 0), nil
	case LogicalOr:
		return oneIf(a != 0 || b != 0), nil
	}
	holds := [...]bool{Equal: a == b, NotEqual: a != b, Less: a < b, LessOrEqual: a <= b, Greater: a > b, GreaterOrEqual: a >= b}
	return -oneIf(holds[op]), nil
}

func oneIf(condition bool) int64 {
	if condition {
		return 1
	}
	return 0
}

// term is an operation whose operands depend on the layout.
type term struct {
	op          Operator
	left, right value
	pos         module.Pos

	result sum
	epoch  int // of the result
	busy   bool
}

// point is an address: an offset in a section, or an undefined symbol. The zero value is none.
type point struct {
	symbol  *Symbol // nil for a label without a name
	section *Section
	offset  int64
	weakly  bool // it was reached through a weak alias
}

func (p *point) exists() bool { return p.symbol != nil || p.section != nil }

// isIn reports whether the point lies in a section whatever the linker does.
func (p point) isIn(s *Section) bool {
	return p.section == s && (p.symbol == nil || p.symbol.isFixed())
}

// sum is a value in the layout.
type sum struct {
	plus, minus point
	addend      int64
}

func (s *sum) isNumber() bool { return !s.plus.exists() && !s.minus.exists() }

// shrinksBetween reports whether the linker may take out bytes between two offsets.
func (s *Section) shrinksBetween(a, b int64) bool {
	if len(s.shrinks) == 0 {
		return false
	}
	// Questions mostly come in the order of their places, so the last answer is tried first.
	first, from := s.lastShrink, min(a, b)
	if first >= len(s.shrinks) || s.shrinks[first] < from || first > 0 && s.shrinks[first-1] >= from {
		first, _ = slices.BinarySearch(s.shrinks, from)
		s.lastShrink = first
	}
	return first < len(s.shrinks) && s.shrinks[first] < max(a, b)
}

// cancels reports whether the distance between two points is known.
func (j *joiner) cancels(a, b point) bool {
	if a.section == nil || a.section != b.section {
		return a.symbol != nil && a.symbol == b.symbol
	}
	return !j.isExact || !a.section.shrinksBetween(a.offset, b.offset)
}

// setExact says whether distances that the linker may change count as unknown. It also forgets the results of terms.
func (j *joiner) setExact(exact bool) {
	j.isExact = exact
	j.epoch++
}

func (j *joiner) evaluate(p *Piece, v value, pos module.Pos) sum {
	var result sum
	if v.plus != 0 {
		result = j.resolve(p, v.plus, pos)
	}
	result.addend += v.addend
	if v.minus == 0 {
		return result
	}
	minus := j.resolve(p, v.minus, pos)
	if result.minus.exists() || minus.minus.exists() {
		return j.add(result, minus.negated(), pos)
	}
	// Most are the distance between two labels.
	result.addend -= minus.addend
	if j.cancels(result.plus, minus.plus) {
		return sum{addend: result.addend + result.plus.offset - minus.plus.offset}
	}
	result.minus = minus.plus
	return result
}

func (s sum) negated() sum { return sum{s.minus, s.plus, -s.addend} }

// number evaluates what must have no symbol left in it.
func (j *joiner) number(p *Piece, v value, pos module.Pos) int64 {
	return j.evaluate(p, v, pos).number(pos)
}

func (s sum) number(pos module.Pos) int64 {
	if !s.isNumber() {
		failf(pos, "this must be a number, but is not known before linking")
	}
	return s.addend
}

// add cancels the points whose distances are known. At most one of either sign may be left.
func (j *joiner) add(a, b sum, pos module.Pos) sum {
	result := sum{addend: a.addend + b.addend}
	pluses, minuses := [...]point{a.plus, b.plus}, [...]point{a.minus, b.minus}
	for i := range pluses {
		for k := range minuses {
			if j.cancels(pluses[i], minuses[k]) {
				result.addend += pluses[i].offset - minuses[k].offset
				pluses[i], minuses[k] = point{}, point{}
			}
		}
	}
	only := func(points [2]point) point {
		if !points[0].exists() {
			return points[1]
		}
		if points[1].exists() {
			failf(pos, "no relocation can add two addresses")
		}
		return points[0]
	}
	result.plus, result.minus = only(pluses), only(minuses)
	return result
}

func (j *joiner) resolve(p *Piece, r ref, pos module.Pos) sum {
	if r > 0 {
		return j.resolveSymbol(j.symbols[r])
	}
	switch l := &p.labels[-r]; {
	case l.shared != 0 && !l.superseded:
		return j.resolveSymbol(j.symbols[l.shared])
	case l.kind == placedLabel:
		return sum{plus: p.locate(l.spot)}
	case l.kind == computedLabel:
		return j.compute(p, &p.terms[l.term])
	}
	failf(pos, "this refers to a label that is not defined")
	return sum{}
}

func (j *joiner) resolveSymbol(s *Symbol) sum {
	if s.piece == nil {
		return sum{plus: point{symbol: s}}
	}
	var result sum
	switch l := &s.piece.labels[s.label]; l.kind {
	case placedLabel:
		result.plus = s.piece.locate(l.spot)
	case computedLabel:
		result = j.compute(s.piece, &s.piece.terms[l.term])
		result.plus.weakly = result.plus.weakly || s.weakAlias
		if s.weakAlias || result.plus.section == nil || result.minus.exists() {
			return result
		}
		result.plus.offset += result.addend
		result.addend = 0
	}
	result.plus.symbol = s
	return result
}

// maxDepth bounds how many definitions one value may go through.
const maxDepth = 10_000

func (j *joiner) compute(p *Piece, t *term) sum {
	switch {
	case t.epoch == j.epoch:
		return t.result
	case t.busy:
		failf(t.pos, "this definition depends on itself")
	case j.depth == maxDepth:
		failf(t.pos, "a value that goes through more than %d definitions is not supported", maxDepth)
	}
	t.busy = true
	j.depth++
	left, right := j.evaluate(p, t.left, t.pos), j.evaluate(p, t.right, t.pos)
	j.depth--
	t.busy = false
	t.epoch = j.epoch
	switch t.op {
	case Add:
		t.result = j.add(left, right, t.pos)
	case Subtract:
		t.result = j.add(left, right.negated(), t.pos)
	default:
		n, err := t.op.Apply(left.number(t.pos), right.number(t.pos))
		if err != nil && j.isExact {
			failf(t.pos, "%v", err)
		}
		t.result = sum{addend: n}
	}
	return t.result
}
