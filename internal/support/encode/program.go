package encode

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/runtime/target"
)

// programWriter turns ways into steps, and their drafts into recipes.
type programWriter struct {
	flattener
	program *target.Program
	// sharing is nil unless a Planner writes, whose ways alone have inputs.
	*sharing

	// These belong to the step at hand.
	recipes []target.Recipe
	demands []demand
	needs   []need
	tests   []target.Move
	moves   []target.Move
	kept    []target.Blank
}

// demand is what a recipe asks of the operands.
type demand struct {
	needs []need
	// tests holds the loads that may fail.
	tests []target.Move
	// isWhole is set if nothing else may rule it out.
	isWhole bool
}

// need holds the keys that a recipe takes for an operand.
type need struct {
	operand uint8
	keys    keySet
}

// start empties a program, which is to be written.
func (w *programWriter) start(d *target.Description, p *target.Program) {
	w.description = d
	w.tables = &d.Encodings
	w.program = p
	p.Steps = append(p.Steps[:0], target.Step{})
	p.Recipes = p.Recipes[:0]
	p.Layouts = p.Layouts[:0]
	p.Moves = p.Moves[:0]
	p.Blanks = p.Blanks[:0]
}

// line writes the ways of a line, and returns their first step.
func (w *programWriter) line(ways []way) uint32 { return w.add(w.firstStep(ways)) }

func (w *programWriter) add(s target.Step) uint32 {
	w.program.Steps = append(w.program.Steps, s)
	return uint32(len(w.program.Steps) - 1)
}

// sequence writes lines, and returns their first step, or zero.
func (w *programWriter) sequence(lines [][]way) (first uint32) {
	for _, ways := range slices.Backward(lines) {
		s := w.firstStep(ways)
		s.Next = first
		first = w.add(s)
	}
	return first
}

// firstStep writes the ways of a line, but for their first step, which it returns.
func (w *programWriter) firstStep(ways []way) target.Step {
	isPlain := func(w *way) bool { return w.form != 0 && w.lines == nil }
	together := 1
	for together < len(ways) && isPlain(&ways[0]) && isPlain(&ways[together]) {
		together++
	}
	var other uint32
	if together < len(ways) {
		other = w.line(ways[together:])
	}
	lines := w.sequence(ways[0].lines)
	if ways[0].form == 0 {
		return target.Step{Label: ways[0].label, Lines: lines, Else: other}
	}
	var few [1]target.Step
	steps := few[:0]
	if w.sharing != nil {
		steps = w.sharedSteps(steps, ways[:together])
	} else {
		steps, _ = w.appendSteps(steps, ways[:together], 0)
	}
	for i := len(steps) - 1; ; i-- {
		steps[i].Lines, steps[i].Else = lines, other
		if i == 0 {
			return steps[0]
		}
		other = w.add(steps[i])
	}
}

// appendSteps appends steps with the recipes of some forms, of which a base is left out.
// It also returns how many of the base's low bits each recipe puts where its form's baseRun is.
func (w *programWriter) appendSteps(steps []target.Step, ways []way, base uint64) (_ []target.Step, baseBits int) {
	baseBits = 64
	isSettled := false
	for i := 0; i < len(ways) && !isSettled; i++ {
		w.eachDraft(&ways[i], func(d *draft) bool {
			if len(w.recipes) == target.MaxRecipes {
				steps = append(steps, w.takeStep(base))
			}
			asked := w.demandOf(d)
			if !w.isReached(&asked) {
				return true
			}
			r := w.recipe(d)
			if d.baseAt < 8 && len(d.bytes) <= chunkBytes {
				r.BaseShift = uint8(8 * d.baseAt)
				baseBits = min(baseBits, 64-8*d.baseAt)
			} else {
				baseBits = 0
			}
			r.Fixed[0] ^= base << r.BaseShift
			w.recipes = append(w.recipes, r)
			w.demands = append(w.demands, asked)
			isSettled = asked.isWhole && len(asked.needs) == 0
			return !isSettled
		})
	}
	if len(w.recipes) == 0 {
		w.moves = append(w.moves[:0], target.Move{Load: target.RequireWord, Value: 1}) // never
		w.kept = w.kept[:0]
		w.recipes = append(w.recipes, target.Recipe{Layout: w.layout(len(w.moves))})
	}
	return append(steps, w.takeStep(base)), baseBits
}

func (w *programWriter) takeStep(base uint64) target.Step {
	s := target.Step{Base: base, Recipes: keep(w.sharing, &w.program.Recipes, w.recipes), RecipeCount: uint8(len(w.recipes))}
	if w.sharing != nil {
		s.Sieves, s.SieveCount = w.sieves()
	}
	w.recipes = w.recipes[:0]
	w.demands = w.demands[:0]
	w.needs = w.needs[:0]
	w.tests = w.tests[:0]
	return s
}

func (w *programWriter) demandOf(d *draft) demand {
	needs, tests := len(w.needs), len(w.tests)
	for i := range d.inputs {
		in := &d.inputs[i]
		if keys := keysFor(w.needs[needs:], in.operand); keys != nil {
			keys.intersect(&in.keys)
		} else {
			w.needs = append(w.needs, need{in.operand, in.keys})
		}
		if !in.isExact {
			w.tests = append(w.tests, loadOf(in))
		}
	}
	hasReach := slices.ContainsFunc(d.blanks, func(b openBlank) bool { return FieldAt(w.description, b.Site).InPlace })
	return demand{w.needs[needs:], w.tests[tests:], d.when == target.Condition{} && len(d.zeros) == 0 && !hasReach}
}

// isReached reports whether any operands that meet a demand may get past the step's recipes so far.
func (w *programWriter) isReached(later *demand) bool {
	for i := range later.needs {
		if later.needs[i].keys.isEmpty() {
			return false
		}
	}
	for i := range w.demands {
		if w.demands[i].hides(later) {
			return false
		}
	}
	return true
}

// keysFor returns those that an operand needs, or nil if any will do.
func keysFor(needs []need, operand uint8) *keySet {
	for i := range needs {
		if needs[i].operand == operand {
			return &needs[i].keys
		}
	}
	return nil
}

// hides reports whether all operands that meet a later demand meet this one.
func (d *demand) hides(later *demand) bool {
	if !d.isWhole || slices.ContainsFunc(d.tests, func(m target.Move) bool { return !slices.Contains(later.tests, m) }) {
		return false
	}
	for i := range d.needs {
		if keys := keysFor(later.needs, d.needs[i].operand); keys == nil || !d.needs[i].keys.includes(keys) {
			return false
		}
	}
	return true
}

// recipe writes the moves and the blanks of a draft.
func (w *programWriter) recipe(d *draft) (r target.Recipe) {
	w.moves = w.moves[:0]
	if d.when != (target.Condition{}) {
		w.moves = append(w.moves, target.Move{Load: target.RequireFeatures, Masks: [2]uint64{uint64(d.when.Has), uint64(d.when.Lacks)}})
	}
	for _, n := range d.zeros {
		w.addMoves(d, n.terms, 0)
		w.moves = append(w.moves, target.Move{Load: target.RequireWord, Value: int64(n.fixed)})
	}
	for i := range d.inputs {
		if !d.inputs[i].isExact && !slices.ContainsFunc(d.placed, func(t term) bool { return t.input == i }) {
			w.moves = append(w.moves, loadOf(&d.inputs[i]))
		}
	}
	var lastChunk int
	for at := 0; ; at += chunkBytes {
		lastChunk = len(w.moves)
		w.addMoves(d, d.placed, at/8)
		var chunk [chunkBytes]byte
		copy(chunk[:], d.bytes[at:])
		r.Fixed = [2]uint64{binary.LittleEndian.Uint64(chunk[:8]), binary.LittleEndian.Uint64(chunk[8:])}
		if at+chunkBytes >= len(d.bytes) {
			break
		}
		w.moves = append(w.moves, target.Move{Load: target.Flush, Masks: r.Fixed})
	}
	w.kept = w.kept[:0]
	for i := range d.blanks {
		b := d.blanks[i].Blank
		if b.Refers == target.ToExternal {
			b.Index = w.external(b.Index)
		}
		w.kept = append(w.kept, b)
	}
	r.Size = uint16(len(d.bytes))
	r.Layout = w.layout(lastChunk)
	return r
}

// layout writes the moves and the blanks at hand. It takes in what it can of the moves from some place on, which are for the last two words.
func (w *programWriter) layout(from int) uint32 {
	var l target.Layout
	rest := w.moves[:from]
	for i := from; i < len(w.moves); i++ {
		m := w.moves[i]
		isLoadedAgain := i+1 < len(w.moves) && w.moves[i+1].Load == target.LoadAgain
		switch {
		case m.Load == target.LoadRegister && m.Masks[1] == 0 && l.RegisterCount < target.MaxRegisterFields:
			l.Registers[l.RegisterCount] = target.RegisterField{Operand: m.Operand, Shift: m.Rotate, Table: m.Index}
			l.RegisterCount++
		case m.Load == target.LoadImmediate && !isLoadedAgain && !l.HasImmediate:
			l.HasImmediate = true
			l.Immediate, l.Rotate, l.Masks = m.Operand, m.Rotate, m.Masks
		default:
			rest = append(rest, m)
		}
	}
	l.Moves, l.MoveCount = keep(w.sharing, &w.program.Moves, rest), uint16(len(rest))
	l.Blanks, l.BlankCount = keep(w.sharing, &w.program.Blanks, w.kept), uint16(len(w.kept))
	l.HasMore = len(rest)+len(w.kept) > 0
	return keep(w.sharing, &w.program.Layouts, []target.Layout{l})
}

// addMoves adds those for the terms that lie in a word and in the next.
func (w *programWriter) addMoves(d *draft, terms []term, word int) {
	for i := range d.inputs {
		in := &d.inputs[i]
		if in.source == fromRegister {
			w.addRegisterMove(in, i, terms, word, 0)
			w.addRegisterMove(in, i, terms, word, 1)
			continue
		}
		first := len(w.moves)
		for _, t := range terms {
			if t.input != i || t.word/2 != word/2 {
				continue
			}
			at := slices.IndexFunc(w.moves[first:], func(m target.Move) bool { return m.Rotate == t.rotate })
			if at < 0 {
				m := target.Move{Load: target.LoadAgain}
				if at = len(w.moves) - first; at == 0 {
					m = loadOf(in)
				}
				m.Rotate = t.rotate
				w.moves = append(w.moves, m)
			}
			w.moves[first+at].Masks[t.word%2] ^= t.mask
		}
	}
}

func loadOf(in *input) target.Move {
	m := target.Move{Load: target.LoadRanged, Operand: in.operand, Index: uint32(in.kind), Value: in.value}
	switch {
	case in.source == fromScale:
		m.Load = target.LoadScale
	case in.isExact:
		m = target.Move{Load: target.LoadImmediate, Operand: in.operand}
	}
	return m
}

// addRegisterMove makes one move of all of a register's terms in a word. Its table starts at the lowest bit, so that other fields can share it.
func (w *programWriter) addRegisterMove(in *input, index int, terms []term, word, half int) {
	var few [8]term
	own, mask := few[:0], uint64(0)
	for _, t := range terms {
		if t.input == index && t.word == word+half {
			own = append(own, t)
			mask |= t.mask
		}
	}
	if mask == 0 {
		return
	}
	m := target.Move{Load: target.LoadRegister, Operand: in.operand, Rotate: uint8(bits.TrailingZeros64(mask))}
	m.Masks[half] = mask
	w.table = w.table[:0]
	for _, n := range w.registerNumbers[in.index] {
		w.table = append(w.table, bitsOf(uint64(max(n, 0)), index, own)>>m.Rotate)
	}
	m.Index = keep(w.sharing, &w.program.Bits, w.table)
	w.moves = append(w.moves, m)
}
