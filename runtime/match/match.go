// Package match is what generated matchers call. Programs use it only to hand a
// generated Backend to the package driver.
package match

import (
	"github.com/tdgen/tdgen/internal/codegen/isel"
	"github.com/tdgen/tdgen/internal/core/rewrite"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/target"
)

// UpgradeTdgenForGeneratedCodeVersion1 is what code without a stamp takes for a constant.
// That fails to compile, and the error quotes this type.
var UpgradeTdgenForGeneratedCodeVersion1 struct {
	Stale bool `fix:"run go generate"`
}

type (
	// Rewriter reads and builds graphs for combines, expansions and lowerings.
	Rewriter = rewrite.Rewriter
	// Selector reads graphs and emits instructions for selection patterns.
	Selector = isel.Selector
)

// Backend is a generated target.
type Backend struct {
	Description *target.Description
	// These return the value that stands for v, or zero if no rule applies.
	Combine, Expand, Lower func(r *Rewriter, v op.Value) op.Value
	// Select reports whether a pattern covered v.
	Select func(s *Selector, v op.Value) bool
}
