package stream

import (
	"fmt"
	"strings"

	"github.com/tdgen/tdgen/internal/core/module"
)

// Unmarked returns a name without the mark that only tells a compiler to leave it alone.
func Unmarked(name string) string { return strings.TrimPrefix(name, "\x01") }

// IsLocal reports whether no other file sees a symbol.
func IsLocal(s *module.Symbol) bool {
	return s.Linkage == module.Internal || s.Linkage == module.Private
}

// Refuse abandons the module at a symbol's declaration. The format says what is not supported, with a verb for the name.
func Refuse(s *module.Symbol, format, name string) {
	panic(&module.Error{Pos: s.Pos, Message: fmt.Sprintf(format+" is not supported", name)})
}
