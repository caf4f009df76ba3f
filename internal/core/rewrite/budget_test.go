package rewrite_test

import (
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/riscv"
	"github.com/tdgen/tdgen/internal/compile"
	"github.com/tdgen/tdgen/runtime/match"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/target"
)

// flipper is two rules that undo each other, and double their work at each step.
func flipper(one, other op.Code) func(*match.Rewriter, op.Value) op.Value {
	return func(r *match.Rewriter, v op.Value) op.Value {
		rule, next := target.RuleID(0), other
		switch r.Op(v) {
		case one:
		case other:
			rule, next = 1, one
		default:
			return 0
		}
		r.Fire(rule, v)
		t, a, b := r.Type(v), r.Arg(v, 0), r.Arg(v, 1)
		return r.Build(next, t, 0, r.Build(next, t, 0, a, b), b)
	}
}

func TestRulesThatUndoEachOtherAreNamed(t *testing.T) {
	lowering, expansion := *riscv.Backend, *riscv.Backend
	description := *lowering.Description
	description.Roots = []target.Root{{Op: op.Sub, Kind: target.LoweringRule}, {Op: op.Xor, Kind: target.LoweringRule}}
	lowering.Description = &description
	lowering.Lower = flipper(op.Sub, op.Xor)
	expansion.Expand = flipper(op.Umin, op.Umax)
	rules := riscv.Backend.Description.Rules
	for operation, backend := range map[string]*match.Backend{
		"sub i64 %a, %b": &lowering,
		"call i64 @llvm.umin.i64(i64 %a, i64 %b)": &expansion,
	} {
		job := &compile.Job{Name: "f.ll", Source: []byte("define i64 @f(i64 %a, i64 %b) {\n%r = " + operation + "\nret i64 %r\n}")}
		_, err := job.Run(backend)
		for _, want := range []string{"f.ll:2:", "undo each other", rules[0].Name, rules[1].Place} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", operation, err, want)
			}
		}
	}
}
