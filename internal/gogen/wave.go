package gogen

import "github.com/dave/jennifer/jen"

// waveChecks returns what a pattern needs of banks and address spaces.
func (b *ruleBody) waveChecks() (conditions []jen.Code) {
	checks := &b.rule.Wave
	for _, t := range checks.Scalar {
		conditions = append(conditions, jen.Op("!").Add(b.m.call("InVectors", b.matched(t))))
	}
	for _, t := range checks.Vector {
		conditions = append(conditions, b.m.call("InVectors", b.matched(t)))
	}
	if checks.Space != nil {
		conditions = append(conditions, b.m.call("InSpace", jen.Id("v"), jen.Lit(checks.Space.Numbers[0])))
	}
	if checks.Volatile {
		conditions = append(conditions, jen.Op("!").Add(b.m.call("IsPlain", jen.Id("v"))))
	}
	return conditions
}
