package compile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/target"
)

// noteOtherGuard tells a module if its system does not keep the stack's guard where the description says.
func (j *Job) noteOtherGuard(mod *module.Module, guard *target.StackGuard) {
	triple := cmp.Or(j.Triple, mod.Triple)
	isNamed := func(system string) bool { return strings.Contains(triple, "-"+system) }
	if strings.Contains(triple, "-") && len(guard.Systems) > 0 && !slices.ContainsFunc(guard.Systems, isNamed) {
		mod.OtherGuard = "on the system of " + triple
	}
}
