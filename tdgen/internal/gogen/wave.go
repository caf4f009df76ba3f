package gogen

// checkWave leaves the function unless the pattern has the banks and the address space that it needs.
func (b *ruleBody) checkWave() {
	var needs []condition
	checks := &b.rule.Wave
	for _, t := range checks.Scalar {
		needs = append(needs, not(holds(b.m.call("InVectors", b.matched(t)))))
	}
	for _, t := range checks.Vector {
		needs = append(needs, holds(b.m.call("InVectors", b.matched(t))))
	}
	if checks.Space != nil {
		needs = append(needs, holds(b.m.call("InSpace", rootNode, integer(checks.Space.Numbers[0]))))
	}
	if checks.Volatile {
		needs = append(needs, not(holds(b.m.call("IsPlain", rootNode))))
	}
	b.require(needs)
}
