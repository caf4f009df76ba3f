package formula

import (
	"fmt"
	"strings"

	"github.com/tdgen/tdgen/runtime/prim"
)

// script returns SMT-LIB commands that assert a condition for all values of its chosen
// variables, and the other variables, whose values make up a model.
func script(condition *Node) (text string, free []variable) {
	var outer, bound, inner strings.Builder
	depth, names := 0, names{}
	for _, n := range inUseOrder(condition) {
		names.add(n)
		switch {
		case n.Kind == Constant:
		case n.Kind == Variable && n.Chosen:
			fmt.Fprintf(&bound, "(%s %s)", names[n], sortOf(n.Width))
		case n.Kind == Variable:
			free = append(free, variable{n, names[n]})
			fmt.Fprintf(&outer, "(declare-const %s %s)\n", names[n], sortOf(n.Width))
		default:
			if n.Op == prim.Frem {
				// The solver's remainder rounds otherwise, so this one is left uninterpreted.
				fmt.Fprintf(&outer, "(declare-const rem%s %s)\n", names[n], sortOf(n.Width))
			}
			fmt.Fprintf(&inner, "(let ((%s %s))\n", names[n], names.expression(n))
			depth++
		}
	}
	body := fmt.Sprintf("%s(= %s #b1)%s", &inner, names[condition], strings.Repeat(")", depth))
	if bound.Len() > 0 {
		body = fmt.Sprintf("(forall (%s) %s)", &bound, body)
	}
	return fmt.Sprintf("%s(assert %s)\n", &outer, body), free
}

func sortOf(width int) string { return fmt.Sprintf("(_ BitVec %d)", width) }

type variable struct {
	*Node
	name string
}

// names are given in the order of use, so that conditions of one form, such as
// those for each lane of a vector, have the same script.
type names map[*Node]string

func (all names) add(n *Node) {
	all[n] = fmt.Sprint("n", len(all))
	if n.Kind == Constant {
		all[n] = literal(n.Value)
	}
}

func literal(s prim.Scalar) string { return fmt.Sprintf("(_ bv%s %d)", s.Big(), s.Type.Width()) }

var operators = map[prim.Op]string{
	prim.Add: "bvadd", prim.Sub: "bvsub", prim.Mul: "bvmul", prim.Udiv: "bvudiv", prim.Sdiv: "bvsdiv", prim.Urem: "bvurem", prim.Srem: "bvsrem",
	prim.And: "bvand", prim.Or: "bvor", prim.Xor: "bvxor", prim.Shl: "bvshl", prim.Lshr: "bvlshr", prim.Ashr: "bvashr",
	prim.Eq: "=", prim.Ult: "bvult", prim.Slt: "bvslt", prim.Foeq: "fp.eq", prim.Folt: "fp.lt",
	prim.Fadd: "fp.add RNE", prim.Fsub: "fp.sub RNE", prim.Fmul: "fp.mul RNE", prim.Fdiv: "fp.div RNE", prim.Fma: "fp.fma RNE", prim.Sqrt: "fp.sqrt RNE",
	prim.Floor: "fp.roundToIntegral RTN", prim.Ceil: "fp.roundToIntegral RTP", prim.Ftrunc: "fp.roundToIntegral RTZ",
	prim.Round: "fp.roundToIntegral RNA", prim.Roundeven: "fp.roundToIntegral RNE",
}

// format gives the bits of a float's exponent and significand.
func format(width int) string {
	if width == 32 {
		return "8 24"
	}
	return "11 53"
}

func (all names) expression(n *Node) string {
	x := n.Args[0]
	takesFloats, givesFloat := floatRoles(n.Op)
	var args []string
	for _, a := range n.Args {
		if a != nil && takesFloats {
			args = append(args, fmt.Sprintf("((_ to_fp %s) %s)", format(a.Width), all[a]))
		} else if a != nil {
			args = append(args, all[a])
		}
	}
	operator := operators[n.Op]
	switch n.Op {
	case prim.None:
		operator = "concat"
		if n.Kind == Extract {
			operator = fmt.Sprintf("(_ extract %d %d)", n.Low+n.Width-1, n.Low)
		}
	case prim.Sext:
		operator = fmt.Sprintf("(_ sign_extend %d)", n.Width-x.Width)
	case prim.Select:
		return fmt.Sprintf("(ite (= %s #b1) %s %s)", all[x], args[1], args[2])
	case prim.Ctpop, prim.Ctlz, prim.Cttz:
		return n.count(all[x])
	case prim.Frem:
		return fmt.Sprintf("rem%s", all[n])
	case prim.Fpext, prim.Fptrunc, prim.Sitofp:
		operator = fmt.Sprintf("(_ to_fp %s) RNE", format(n.Width))
	case prim.Uitofp:
		operator = fmt.Sprintf("(_ to_fp_unsigned %s) RNE", format(n.Width))
	case prim.Fptosi:
		operator = fmt.Sprintf("(_ fp.to_sbv %d) RTZ", n.Width)
	case prim.Fptoui:
		operator = fmt.Sprintf("(_ fp.to_ubv %d) RTZ", n.Width)
	}
	text := "(" + operator + " " + strings.Join(args, " ") + ")"
	switch {
	case givesFloat:
		return fmt.Sprintf("(let ((r %s)) (ite (fp.isNaN r) %s (fp.to_ieee_bv r)))", text, literal(QuietNaN(n.Width)))
	case n.Op >= prim.Eq && n.Op <= prim.Slt, n.Op == prim.Foeq, n.Op == prim.Folt:
		return "(ite " + text + " #b1 #b0)"
	}
	return text
}

func (n *Node) count(operand string) string {
	number := func(i int) string { return literal(prim.Number(prim.Int(n.Width), int64(i))) }
	bit := func(i int) string { return fmt.Sprintf("((_ extract %d %d) %s)", i, i, operand) }
	if n.Op == prim.Ctpop {
		// A balanced sum is shaped like the usual expansions, which the solver then finds far easier.
		var sum func(low, count int) string
		sum = func(low, count int) string {
			if count == 1 {
				return fmt.Sprintf("((_ zero_extend %d) %s)", n.Width-1, bit(low))
			}
			return fmt.Sprintf("(bvadd %s %s)", sum(low, count/2), sum(low+count/2, count-count/2))
		}
		return sum(0, n.Width)
	}
	var text strings.Builder
	for i := range n.Width {
		at := i
		if n.Op == prim.Ctlz {
			at = n.Width - 1 - i
		}
		fmt.Fprintf(&text, "(ite (= %s #b1) %s ", bit(at), number(i))
	}
	return text.String() + number(n.Width) + strings.Repeat(")", n.Width)
}

// inUseOrder returns what a node depends on, operands first, in an order that does not depend on IDs.
func inUseOrder(root *Node) (order []*Node) {
	seen := map[*Node]bool{nil: true}
	var visit func(n *Node)
	visit = func(n *Node) {
		if !seen[n] {
			seen[n] = true
			for _, a := range n.Args {
				visit(a)
			}
			order = append(order, n)
		}
	}
	visit(root)
	return order
}
