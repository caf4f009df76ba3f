package llvmir

import (
	"fmt"
	"slices"
	"sync"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/support/lanes"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// The printer's tables are the reader's, turned round.

var instructionWords = sync.OnceValue(func() map[op.Code]keyword {
	words := map[op.Code]keyword{op.Anyext: operation("zext", tCast, op.Zext)}
	for _, k := range keywordGroups {
		if k.kind == tIntBinary || k.kind == tFloatBinary || k.kind == tCast {
			words[op.Code(k.value)] = k
		}
	}
	return words
})

var predicateWords = sync.OnceValue(func() map[op.Code]string {
	words := map[op.Code]string{}
	for _, k := range keywordGroups {
		if k.kind == tPredicate {
			words[op.Code(k.value)] = k.text
			words[op.Code(k.value>>16)] = k.text
		}
	}
	return words
})

var intrinsicNames = sync.OnceValue(func() map[op.Code]string {
	names := map[op.Code]string{}
	for _, in := range slices.Concat(plainIntrinsics, integerIntrinsics, memoryIntrinsics) {
		if names[in.code] == "" {
			names[in.code] = in.name
		}
	}
	return names
})

// flagWords spells flags, each with a space before it.
func flagWords(flags prim.Flags) (words string) {
	for _, word := range [...]string{"nuw", "nsw", "exact", "disjoint", "nneg", "nnan", "ninf", "nsz", "contract", "reassoc", "arcp", "afn"} {
		if flags&prim.Flags(findKeyword(word).value) != 0 {
			words += " " + word
		}
	}
	return words
}

// computation spells a pure operation on integers or floats. One that IR lacks is stated by its meaning.
func (w *printer) computation(code op.Code, t irType, flags prim.Flags, x []term) string {
	floatFlags := ""
	if x[len(x)-1].typ.isFloat() {
		floatFlags = flagWords(flags & fastMath)
	}
	if k, ok := instructionWords()[code]; ok && k.kind == tCast {
		return fmt.Sprintf("%s%s %s to %s", k.text, flagWords(flags&allowedFlags(code)), x[0], t)
	} else if ok {
		return fmt.Sprintf("%s%s %s, %s", k.text, flagWords(flags&allowedFlags(code)), x[0], x[1].text)
	}
	if word, ok := predicateWords()[code]; ok && x[0].typ.isFloat() {
		return fmt.Sprintf("fcmp%s %s %s, %s", floatFlags, word, x[0], x[1].text)
	} else if ok {
		return fmt.Sprintf("icmp %s %s, %s", word, x[0], x[1].text)
	}
	if dag.IsReduction(code) {
		name, start := lanes.ReductionInIR(w.g.Ops[dag.ReductionStep(code)].Name)
		if start != "" {
			return fmt.Sprintf("call%s %s @llvm.vector.reduce.%s(%[2]s %[4]s, %[5]s)", flagWords(flags&fastMath|prim.Reassociate), t, name, start, x[0])
		}
		return fmt.Sprintf("call%s %s @llvm.vector.reduce.%s(%s)", floatFlags, t, name, x[0])
	}
	switch code {
	case op.Fpow:
		return fmt.Sprintf("call%s %s @llvm.pow(%s)", floatFlags, t, join(x...))
	case op.Fneg:
		return "fneg" + floatFlags + " " + join(x...)
	case op.Select:
		return "select" + floatFlags + " " + join(x...)
	case op.Freeze:
		return "freeze " + join(x...)
	case op.Abs, op.Ctlz, op.Cttz:
		x = append(x, term{boolType, "false"})
	case op.CtlzNonzero:
		code = op.Ctlz
		x = append(x, term{boolType, "true"})
	case op.CttzNonzero:
		code = op.Cttz
		x = append(x, term{boolType, "true"})
	case op.Uaddo, op.Saddo, op.Ssubo, op.Umulo, op.Smulo:
		pair := fmt.Sprintf("{ %s, %s }", x[0].typ, t)
		return fmt.Sprintf("extractvalue %s %s, 1", pair, w.step(voidType, callIntrinsic(pair, intrinsicNames()[code], x...)).text)
	}
	if name, ok := intrinsicNames()[code]; ok {
		return fmt.Sprintf("call%s %s @llvm.%s(%s)", floatFlags, t, name, join(x...))
	}
	return w.byMeaning(code, t, x)
}

func (w *printer) byMeaning(code op.Code, t irType, x []term) string {
	info := &w.g.Ops[code]
	// On a machine with waves, a meaning may speak of lanes, which IR cannot.
	prefersName := w.unit.options.Wave != nil && w.targetName(code) != ""
	if info.Meaning == nil || prefersName {
		return w.targetIntrinsic(code, t, x)
	}
	m := &meaningPrinter{printer: w}
	operands := make([]op.Value, len(x))
	for i := range x {
		if info.Repeats>>i&1 != 0 {
			operands[i] = m.add(spelt{term: term{typ: x[i].typ}, instruction: "freeze " + x[i].String()})
		} else {
			operands[i] = m.add(spelt{term: x[i]})
		}
	}
	result := info.Meaning(m, t.prim(), operands)
	if pending := m.values[result].instruction; pending != "" {
		return pending
	}
	return fmt.Sprintf("bitcast %s to %s", m.values[result].term, t)
}

// meaningPrinter writes each operation of a meaning when it is first used.
type meaningPrinter struct {
	printer *printer
	values  []spelt
}

type spelt struct {
	term
	instruction string // while it is not yet written
	constant    bool
}

func (m *meaningPrinter) add(s spelt) op.Value {
	m.values = append(m.values, s)
	return op.Value(len(m.values) - 1)
}

func (m *meaningPrinter) Type(v op.Value) prim.Type { return m.values[v].typ.prim() }

func (m *meaningPrinter) Int(t prim.Type, n int64) op.Value {
	return m.add(spelt{term: spellConstant(irType(t), []prim.Scalar{prim.Number(t, n)}), constant: true})
}

func (m *meaningPrinter) Op(code op.Code, t prim.Type, operands ...op.Value) op.Value {
	if code == op.Poison || code == op.Undef {
		return m.add(spelt{term: term{irType(t), m.printer.g.Ops[code].Name}})
	}
	if instructionWords()[code].kind == tCast && m.Type(operands[0]) == t {
		return operands[0]
	}
	x := make([]term, len(operands))
	for i, v := range operands {
		if s := &m.values[v]; s.instruction != "" {
			*s = spelt{term: m.printer.step(s.typ, s.instruction)}
		}
		x[i] = m.values[v].term
	}
	result := spelt{term: term{typ: irType(t)}}
	varies := func(v op.Value) bool { return !m.values[v].constant }
	switch {
	case code == op.Build && !slices.ContainsFunc(operands, varies):
		result.text = "<" + join(x...) + ">"
		result.constant = true
	case code == op.Shuffle && !varies(operands[2]):
		result.instruction = "shufflevector " + join(x...)
	case code == op.Splat:
		first := m.printer.step(result.typ, fmt.Sprintf("insertelement %s poison, %s, i32 0", result.typ, x[0]))
		result.instruction = spellShuffle(first, term{result.typ, "poison"}, make([]int, t.Lanes()))
	default:
		result.instruction = m.printer.computation(code, result.typ, 0, x)
	}
	return m.add(result)
}

// movement spells an operation that passes on its operands' lanes, be they pointers or not.
func (w *printer) movement(v dag.Value) string {
	g, t, code := w.g, w.types[v], w.g.Code(v)
	var x []term
	for _, a := range w.carried(v) {
		x = append(x, w.term(a, t.withPrim(g.Type(a))))
	}
	plain := func(i int) term { return w.term(g.Arg(v, i), irType(g.Type(g.Arg(v, i)))) }
	mask := make([]int, t.prim().Lanes())
	switch code {
	case op.Freeze:
		return w.computation(code, t, 0, x)
	case op.Select:
		return w.computation(code, t, g.Nodes[v].Flags, []term{plain(0), x[0], x[1]})
	case op.Opaque:
		if t.isFloat() {
			return callIntrinsic(t.String(), intrinsicNames()[code], x...)
		}
		if t.isVector() || t.prim().Wider(g.Module.Pointer) { // no constraint names the registers that hold these
			return w.computation(op.Freeze, t, 0, x)
		}
		return fmt.Sprintf(`call %s asm "", "=r,0"(%s)`, t, x[0])
	case op.Extract:
		return "extractelement " + join(x[0], plain(1))
	case op.Insert:
		return "insertelement " + join(x[0], x[1], plain(2))
	case op.Build:
		return w.build(v, x)
	case op.Splat:
		x[0] = w.step(t, fmt.Sprintf("insertelement %s poison, %s, i32 0", t, x[0]))
	case op.Shuffle:
		mask = g.Mask(v, mask[:0])
	default:
		first := 0
		if code == op.Subvector {
			first = int(w.staticOperand(v, 1))
		}
		for i := range mask {
			mask[i] = first + i
			if mask[i] >= len(x)*x[0].typ.prim().Lanes() {
				mask[i] = dag.PoisonLane
			}
		}
	}
	if len(x) == 1 {
		x = append(x, term{x[0].typ, "poison"})
	}
	return w.shuffle(x[0], x[1], mask)
}

// build inserts the lanes that are not constant among those that are.
func (w *printer) build(v dag.Value, x []term) string {
	g, t := w.g, w.types[v]
	lanes := make([]prim.Scalar, len(x))
	for i, a := range g.Args(v) {
		lanes[i] = prim.Undefined(t.prim(), prim.Poison)
		if g.IsConstant(a) {
			lanes[i] = g.Lane(a, 0)
		}
	}
	vector := spellConstant(t, lanes)
	text := ""
	for i, a := range g.Args(v) {
		if g.IsConstant(a) && (text != "" || i < len(x)-1) {
			continue
		}
		if text != "" {
			vector = w.step(t, text)
		}
		text = fmt.Sprintf("insertelement %s, %s, i32 %d", vector, x[i], i)
	}
	return text
}

// shuffle takes undef lanes from an undef operand, since LLVM 22 reads an undef index as poison.
func (w *printer) shuffle(a, b term, mask []int) string {
	lanes := a.typ.prim().Lanes()
	if slices.Contains(mask, dag.UndefLane) {
		undefAt := lanes
		switch {
		case a.text == "undef":
			undefAt = 0
		case b.text == "undef" || b.text == "poison" || slices.Max(mask) < lanes:
			b.text = "undef"
		default:
			t := a.typ.vector(len(mask))
			a = w.step(t, spellShuffle(a, b, mask))
			b = term{t, "undef"}
			undefAt = len(mask)
			for i := range mask {
				if mask[i] != dag.UndefLane {
					mask[i] = i
				}
			}
		}
		for i := range mask {
			if mask[i] == dag.UndefLane {
				mask[i] = undefAt
			}
		}
	}
	return spellShuffle(a, b, mask)
}

func spellShuffle(a, b term, mask []int) string {
	indices := make([]prim.Scalar, len(mask))
	for i, index := range mask {
		indices[i] = prim.Number(prim.I32, int64(index))
		if index < 0 {
			indices[i] = prim.Undefined(prim.I32, prim.Poison)
		}
	}
	return "shufflevector " + join(a, b, spellConstant(irType(prim.Vector(prim.I32, len(mask))), indices))
}
