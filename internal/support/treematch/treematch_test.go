package treematch

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

// node is an operation, or a leaf. A leaf of a pattern matches anything.
type node struct {
	name string
	args []*node
}

func op(name string, args ...*node) *node { return &node{name, args} }

type byName struct{}

func (byName) Fits(p, v *node, bound map[*node]*node) bool {
	if first := bound[p]; first != nil {
		return first == v
	}
	return p.args == nil || p.name == v.name
}

func (byName) Operands(p, v *node) (patterns, values []*node, commute bool) {
	return p.args, v.args, p.name == "add"
}

func TestMatch(t *testing.T) {
	a, b, x, y, z := op("a"), op("b"), op("x"), op("y"), op("z")
	pattern := op("sub", op("add", a, b), a)
	for name, test := range map[string]struct {
		tree *node
		want []string // the values of a and b
	}{
		"as written":            {op("sub", op("add", x, y), x), []string{"x", "y"}},
		"exchanged for a later": {op("sub", op("add", x, y), y), []string{"y", "x"}},
		"another value":         {op("sub", op("add", x, y), z), nil},
		"no commuting":          {op("sub", x, op("add", x, y)), nil},
	} {
		var got []string
		if bound := Match(byName{}, pattern, test.tree); bound != nil {
			got = []string{bound[a].name, bound[b].name}
		}
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
