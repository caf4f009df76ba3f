package check

import "github.com/tdgen/tdgen/tdlang"

// hiddenUses reports the sequences whose parts use a register or the flags without their saying so.
// It needs no bits. What those have shown already is not reported again.
func (c *checker) hiddenUses() {
	for _, gap := range c.Gaps() {
		if gap.IsFault {
			c.report(tdlang.Error, "hides", gap.Inst.Record, gap.Inst.Name+" is wrong: "+gap.Reason)
		}
	}
}
