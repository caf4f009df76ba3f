package model

import (
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

func (b *builder) readStackGuard() {
	if len(b.records.DerivedFrom("StackGuard")) == 0 {
		return
	}
	b.one("StackGuard", func(r *tdlang.Record) {
		if b.hasWaves() {
			failf("stack protectors are not supported on a machine with waves")
		}
		b.Tables.Frame.Guard = target.StackGuard{Symbol: text(r, "Symbol"), Failure: text(r, "Failure"), Systems: texts(r, "Systems")}
		if b.Tables.Frame.Guard.Failure == "" {
			failAt(r, "Failure", "Failure must name a routine")
		}
	})
}
