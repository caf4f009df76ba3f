package formula

import (
	"math/big"
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
)

// A branch is one case of a split: where guard holds, a variable has a simpler value.
type branch struct {
	variable, value, guard *Node
}

// split returns cases that cover a condition, or nil if it finds none that would help.
func (d decider) split(condition *Node) []branch {
	if cases := d.byShiftAmount(condition); cases != nil {
		return cases
	}
	return d.byFewValues(condition)
}

// maxAmountBits is enough for the amount of any shift of an i128.
const maxAmountBits = 7

// byShiftAmount looks, without the solver, for a variable that a conjunct keeps small, or of which few bits are read.
func (d decider) byShiftAmount(condition *Node) []branch {
	for _, part := range d.conjuncts(condition) {
		if part.Op != prim.Ult {
			continue
		}
		v, limit := part.Args[0], part.Args[1]
		if v.Kind == Variable && limit.Kind == Constant && limit.Value.Big().Cmp(power(maxAmountBits)) <= 0 {
			return d.eachBelow(v, limit.Value.Bits())
		}
	}
	return d.byLowBits(condition)
}

func (d decider) eachBelow(v *Node, limit uint64) (cases []branch) {
	for n := range int64(limit) {
		cases = append(cases, branch{v, d.Int(v.Width, n), d.Bool(true)})
	}
	return cases
}

// byLowBits looks for a variable of which only a few low bits are read, as of the amount of a rotation.
func (d decider) byLowBits(condition *Node) []branch {
	order := inUseOrder(condition)
	read := map[*Node]int{}
	for _, n := range order {
		for _, a := range n.operands() {
			if n.Kind == Extract {
				read[a] = max(read[a], n.Low+n.Width)
			} else {
				read[a] = a.Width
			}
		}
	}
	at := slices.IndexFunc(order, func(v *Node) bool { return v.Kind == Variable && v.Width > maxAmountBits && read[v] <= maxAmountBits })
	if at < 0 {
		return nil
	}
	return d.eachBelow(order[at], 1<<read[order[at]])
}

// decideEach gives up as soon as it does on one case.
func (d decider) decideEach(condition *Node, cases []branch, splits int) (Answer, Model) {
	for _, c := range cases {
		inCase := d.substitute(d.All(condition, c.guard), substitution{c.variable: c.value})
		answer, _ := d.decide(inCase, splits)
		if answer == Sometimes {
			return d.solve(d.All(condition, c.guard, d.Op(prim.Eq, c.variable, c.value)))
		}
		if answer == Unknown {
			return Unknown, nil
		}
	}
	return Never, nil
}

// byFewValues looks for a variable that can only be a small number, a mask, or close to a power of two.
func (d decider) byFewValues(condition *Node) []branch {
	// The last conjunct says what goes wrong. The others are the premises, which are quicker to search.
	parts := d.conjuncts(condition)
	given := d.easyPart(d.All(parts[:len(parts)-1]...))
	for _, v := range inUseOrder(given) {
		if v.Kind != Variable || v.Width < 8 {
			continue
		}
		var cases []branch
		other := given
		for _, value := range d.notableValues(v.Width) {
			if !d.substitute(given, substitution{v: value}).Is(0) {
				cases = append(cases, branch{v, value, d.Bool(true)})
				other = d.All(other, d.Differ(v, value))
			}
		}
		if answer, _ := d.solve(d.propagate(other)); answer != Never {
			continue
		}
		if answer, _ := d.solve(given); answer == Never {
			return []branch{}
		}
		return cases
	}
	return nil
}

func (d decider) notableValues(width int) (values []*Node) {
	add := func(n *big.Int) {
		if value := d.Const(prim.FromBig(prim.Int(width), n)); !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	for n := range max(width, 100) + 1 {
		add(big.NewInt(int64(n)))
	}
	for i := range width {
		for _, odd := range []int64{1, 3, 5, 7, 9} {
			add(new(big.Int).Lsh(big.NewInt(odd), uint(i)))
		}
		add(new(big.Int).Add(power(i), plusOne))
		add(allOnes(i))
		add(new(big.Int).Neg(power(i)))
	}
	return values
}

// byMagnitude splits the one input of a computation on floats by its exponent or, if it is an
// integer, by its leading bits. Each case leaves the solver fixed shifts in place of variable ones.
func (d decider) byMagnitude(condition *Node) []branch {
	order := inUseOrder(condition)
	fromInteger := slices.ContainsFunc(order, func(n *Node) bool { return n.Op == prim.Sitofp || n.Op == prim.Uitofp })
	inputs := hardInputs(condition)
	if len(inputs) == 0 || !slices.ContainsFunc(order, isFloat) {
		return nil
	}
	// Later inputs are the payloads of NaNs.
	v := slices.MinFunc(inputs, func(a, b *Node) int { return a.ID - b.ID })
	switch {
	case v.Width != 64:
		return nil
	case fromInteger:
		return d.byLeadingBits(v)
	}
	return d.byExponent(v)
}

// byLeadingBits has a case for each sign, and each place of the first bit that differs from it.
func (d decider) byLeadingBits(v *Node) (cases []branch) {
	for _, sign := range []int64{0, -1} {
		cases = append(cases, branch{v, d.Int(v.Width, sign), d.Bool(true)}, branch{v, d.Int(v.Width, sign^1), d.Bool(true)})
		for low := 1; low < v.Width-1; low++ {
			cases = append(cases, branch{v, d.Join(d.Int(v.Width-low, sign^1), d.Slice(v, 0, low)), d.Bool(true)})
		}
	}
	return cases
}

// byExponent has a case for each exponent of an f64 at which it may round to an i64, one for those below and one for those above.
func (d decider) byExponent(v *Node) (cases []branch) {
	const fractionBits, exponentBits, bias = 52, 11, 1023
	const least, greatest = bias - 2, bias + 64
	number := func(n int) *Node { return d.Int(exponentBits, int64(n)) }
	for n := least; n <= greatest; n++ {
		cases = append(cases, branch{v, d.Join(d.sign(v), d.Join(number(n), d.Slice(v, 0, fractionBits))), d.Bool(true)})
	}
	exponent := d.Slice(v, fractionBits, exponentBits)
	return append(cases, branch{v, v, d.Op(prim.Ult, exponent, number(least))}, branch{v, v, d.Op(prim.Ult, number(greatest), exponent)})
}
