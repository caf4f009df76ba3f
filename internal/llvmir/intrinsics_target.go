package llvmir

import (
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/prim"
)

// findIntrinsic looks among the common intrinsics, and then among those that the description names.
func (u *Unit) findIntrinsic(name string) *intrinsic {
	if in := findIntrinsic(name); in != nil {
		return in
	}
	for _, in := range u.options.Intrinsics {
		if isNamed(name, in.Name) {
			return &intrinsic{strings.TrimPrefix(in.Name, intrinsicPrefix), "v* .*", in.Op, targetOperation}
		}
	}
	return nil
}

// isNamed reports whether a name is that of an intrinsic, perhaps followed by types.
func isNamed(name, intrinsic string) bool {
	rest, ok := strings.CutPrefix(name, intrinsic)
	return ok && (rest == "" || rest[0] == '.' && spellsType(rest[1:]))
}

func targetOperation(p *parser, c *callSite) dag.Value {
	types := make([]prim.Type, len(p.arguments))
	for i := range p.arguments {
		types[i] = p.arguments[i].typ.prim()
	}
	hasAggregate := c.result.isComposite() || slices.Contains(types, prim.Void)
	if hasAggregate || !p.g.Ops[c.intrinsic.code].WellTyped(c.result.prim(), types) {
		p.unsupported(c.at, intrinsicPrefix+c.intrinsic.name+" with these types")
	}
	c.flags = 0
	return direct(p, c)
}
