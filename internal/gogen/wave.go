package gogen

import "github.com/dave/jennifer/jen"

// checkWave leaves the function unless the pattern has the banks and the address space that it needs.
func (b *ruleBody) checkWave() {
	var misfits []jen.Code
	checks := &b.rule.Wave
	for _, t := range checks.Scalar {
		misfits = append(misfits, b.m.call("InVectors", b.matched(t)))
	}
	for _, t := range checks.Vector {
		misfits = append(misfits, jen.Op("!").Add(b.m.call("InVectors", b.matched(t))))
	}
	if checks.Space != nil {
		misfits = append(misfits, jen.Op("!").Add(b.m.call("InSpace", jen.Id("v"), jen.Lit(checks.Space.Numbers[0]))))
	}
	if checks.Volatile {
		misfits = append(misfits, b.m.call("IsPlain", jen.Id("v")))
	}
	if len(misfits) > 0 {
		b.add(jen.If(joined("||", misfits, nil)).Block(b.m.fail()))
	}
}
