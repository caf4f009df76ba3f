package model

import (
	"fmt"

	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/runtime/target/opdef"
	"github.com/tdgen/tdgen/tdlang"
)

func (b *builder) readNatives() {
	tuned := map[*tdlang.Record]map[string]int{}
	b.each("Tune", func(r *tdlang.Record) {
		combine, name := ref(r, "Combine"), text(r, "Parameter")
		if _, ok := combine.Value(name).(tdlang.Int); !ok {
			failf("%s has no parameter %q", combine, name)
		}
		if tuned[combine] == nil {
			tuned[combine] = map[string]int{}
		}
		tuned[combine][name] = ranged(r, "Value", 0, 1<<20)
	})
	b.each("NativeCombine", func(r *tdlang.Record) {
		if !b.inPrelude[r] {
			failf("the runtime has only the prelude's native combines; Tune and Disable change those")
		}
		if b.disabled[r] {
			return
		}
		native := target.Native{Name: r.Name(), Rule: target.RuleID(len(b.Rules)), Before: flag(r, "Before"), After: flag(r, "After"),
			Roots: listOf(r, "Roots", func(o *tdlang.Record) opdef.Code { return b.ops[o].Code })}
		for _, f := range r.Fields() {
			if n, ok := f.Value.(tdlang.Int); ok {
				value, isTuned := tuned[r][f.Name]
				if !isTuned {
					value = int(n)
				}
				native.Params = append(native.Params, target.Param{Name: f.Name, Value: value})
			}
		}
		b.Tables.Natives = append(b.Tables.Natives, native)
		rule := &Rule{Rule: target.Rule{Kind: target.NativeRule}, Record: r, InPrelude: true}
		rule.identify(fmt.Sprint(native.Name, native.Params))
		b.addRule(rule)
	})
}
