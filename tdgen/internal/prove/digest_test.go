package prove

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tdgen/tdgen/internal/model"
)

const digested = `include "RISCV.td"
def halve : Op<AnyInt, OneInt, (lshr $a, 1)>;
def small : UnsignedRange<0, 7>;
def PLUS : Inst<"plus $d, $a, $b", [(set GPR:$d, (add GPR:$a, small:$b))]> { let Selected = false; }
def pattern : Pat<(add i64:$a, UnsignedRange<0, 3>:$b), (PLUS $a, $b)>;
def combine : Combine<(nuw (shl (halve $x), imm:$n)), (and $x, -2)>, When<(eq $n, 1)>;
`

func TestDigestsCoverMeaningsAndNotNames(t *testing.T) {
	digests := func(text, name string) (all []string) {
		m, err := buildPlanted(fstest.MapFS{"Planted.td": {Data: []byte(text)}})
		if err != nil {
			t.Fatal(err)
		}
		rule := m.Rules[slices.IndexFunc(m.Rules, func(r *model.Rule) bool { return r.Name == name })]
		for _, g := range goalsOf(m, rule) {
			all = append(all, newDigester(m).of(g))
		}
		return all
	}
	for _, c := range []struct {
		rule, old, new string
		changes        bool
	}{
		{"pattern", "(add GPR", "(sub GPR", true},
		{"pattern", "<0, 7>", "<0, 2>", true},
		{"pattern", "<0, 3>", "<0, 9>", true},
		{"pattern", "PLUS", "SUM", false},
		{"combine", "(lshr $a, 1)", "(lshr $a, 2)", true},
		{"combine", "nuw", "nsw", true},
		{"combine", "(eq $n", "(ne $n", true},
		{"combine", "halve $x", "halve ScalarInt:$x", true},
		{"combine", "def small", `def Odd : Register; def ODD : RegisterClass<[IntType<24>], [Odd], ["odd"]>; def small`, true},
		{"combine", "$x", "$y", false},
	} {
		changed := strings.ReplaceAll(digested, c.old, c.new)
		if same := slices.Equal(digests(digested, c.rule), digests(changed, c.rule)); same == c.changes {
			t.Errorf("with %s for %s, the digests of %s are the same: %t", c.new, c.old, c.rule, same)
		}
	}
}
