package calls

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/core/machine"
	"github.com/tdgen/tdgen/internal/core/module"
)

// foreignVector names a vector that other compilers would pass in registers which the description
// does not use on this processor, or returns the empty string.
func foreignVector(m *machine.Machine, s *module.Signature) string {
	for _, foreign := range m.ForeignVectors {
		if !foreign.When.Holds(m.Enabled) {
			continue
		}
		for _, p := range slices.Concat(s.Params, s.Results) {
			if p.Type.IsVector() && p.Type.Bits() > foreign.Above {
				return fmt.Sprintf("with these features, a value of type %s", p.Type)
			}
		}
	}
	return ""
}
