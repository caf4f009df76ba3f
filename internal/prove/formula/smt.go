package formula

import (
	"fmt"
	"strings"

	"github.com/tdgen/tdgen/runtime/prim"
)

// Script returns SMT-LIB commands that assert a condition for all values of its chosen
// variables, and the other variables, whose values make up a model.
func (b *Builder) Script(condition *Node) (script string, free []*Node) {
	var outer, bound, inner strings.Builder
	depth := 0
	for _, n := range b.Cone(condition) {
		switch {
		case n.Kind == Constant:
		case n.Kind == Variable && n.Chosen:
			fmt.Fprintf(&bound, "(%s %s)", n, sort(n.Width))
		case n.Kind == Variable:
			free = append(free, n)
			fmt.Fprintf(&outer, "(declare-const %s %s)\n", n, sort(n.Width))
		default:
			if n.Op == prim.Frem {
				// The solver's remainder rounds otherwise, so this one is left uninterpreted.
				fmt.Fprintf(&outer, "(declare-const rem%d %s)\n", n.ID, sort(n.Width))
			}
			fmt.Fprintf(&inner, "(let ((%s %s))\n", n, n.expression())
			depth++
		}
	}
	body := fmt.Sprintf("%s(= %s #b1)%s", &inner, condition, strings.Repeat(")", depth))
	if bound.Len() > 0 {
		body = fmt.Sprintf("(forall (%s) %s)", &bound, body)
	}
	return fmt.Sprintf("%s(assert %s)\n", &outer, body), free
}

func sort(width int) string { return fmt.Sprintf("(_ BitVec %d)", width) }

// String returns how a script refers to the node.
func (n *Node) String() string {
	if n.Kind == Constant {
		return literal(n.Value)
	}
	return fmt.Sprintf("n%d", n.ID)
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

func format(width int) string { return map[int]string{32: "8 24", 64: "11 53"}[width] }

func (n *Node) expression() string {
	x := n.Args[0]
	takesFloats, givesFloat := floatRoles(n.Op)
	var args []string
	for _, a := range n.Args {
		if a != nil && takesFloats {
			args = append(args, fmt.Sprintf("((_ to_fp %s) %s)", format(a.Width), a))
		} else if a != nil {
			args = append(args, a.String())
		}
	}
	operator := operators[n.Op]
	switch n.Op {
	case prim.None:
		if operator = "concat"; n.Kind == Extract {
			operator = fmt.Sprintf("(_ extract %d %d)", n.Low+n.Width-1, n.Low)
		}
	case prim.Sext:
		operator = fmt.Sprintf("(_ sign_extend %d)", n.Width-x.Width)
	case prim.Select:
		return fmt.Sprintf("(ite (= %s #b1) %s %s)", x, args[1], args[2])
	case prim.Ctpop, prim.Ctlz, prim.Cttz:
		return n.count()
	case prim.Frem:
		return fmt.Sprintf("rem%d", n.ID)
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

func (n *Node) count() string {
	number := func(i int) string { return literal(prim.Number(prim.Int(n.Width), int64(i))) }
	bit := func(i int) string { return fmt.Sprintf("((_ extract %d %d) %s)", i, i, n.Args[0]) }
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
